// The integers of PME's charge grid.
#ifndef LEYDEN_CUDA_PME_CELLS_CUH
#define LEYDEN_CUDA_PME_CELLS_CUH

#include "cuda/accumulate.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/grid_parts.h"
#include "physics/splines.h"

namespace PRECISION_NAMESPACE
{

// The electrolyte takes 32-bit cells in mixed precision. Electrode charges are small and have no
// bound that is known in advance, so they take 64.
inline bool has_narrow_cells(atom_set set)
{
    return !LEYDEN_DOUBLE_PAIRS && set == ELECTROLYTE_ATOMS;
}

// A narrow cell holds 256 of the largest charge, and one atom adds less than 0.3 of its own.
inline double cells_per_charge(atom_set set, double largest_charge)
{
    if (set == ELECTRODE_ATOMS)
        return SOLUTION_SCALE;
    int exponent = 0;
    frexp(fmax(largest_charge, 1e-20), &exponent);
    return ldexp(1, (has_narrow_cells(set) ? 23 : 52) - exponent);
}

// A cell in the upper half of its range is an error. Charge is smooth on the grid, so a cell that
// wrapped has such neighbours.
template <typename Cell> __device__ inline bool is_nearly_full(Cell value)
{
    constexpr Cell limit = Cell(1) << (8 * sizeof(Cell) - 2);
    return value >= limit || value <= -limit;
}

// Of two neighbouring points: their cells, and the charges that those are added to.
template <typename Cell> struct fetched_cells {
    struct __align__(2 * sizeof(Cell)) pair
    {
        Cell x, y;
    }
    cells;
    real2 before;
};

template <typename Cell>
__device__ inline fetched_cells<Cell> fetch_cells(const spread_cells &spread, int64_t index)
{
    using pair = typename fetched_cells<Cell>::pair;
    return {spread.cells ? static_cast<const pair *>(spread.cells)[index] : pair{0, 0},
            spread.before ? static_cast<const real2 *>(spread.before)[index] : real2{0, 0}};
}

// Returns the two points' charges. The cells are left empty for the next spread.
template <typename Cell>
__device__ inline real2 take_cells(const spread_cells &spread, int64_t index,
                                   const fetched_cells<Cell> &fetched, tally *totals)
{
    const auto [x, y] = fetched.cells;
    const real unit = static_cast<real>(spread.unit);
    const real2 sum = {fetched.before.x + unit * static_cast<real>(x),
                       fetched.before.y + unit * static_cast<real>(y)};
    if (x || y)
        static_cast<typename fetched_cells<Cell>::pair *>(spread.cells)[index] = {0, 0};
    if (spread.sums)
        static_cast<real2 *>(spread.sums)[index] = sum;
    if (is_nearly_full(x) || is_nearly_full(y))
        flag_overflow(totals);
    return sum;
}

inline int64_t num_points(const pme_grid &grid)
{
    return static_cast<int64_t>(grid.size[0]) * grid.size[1] * grid.size[2];
}

__host__ __device__ inline int64_t num_waves(const pme_grid &grid, index_range sheets)
{
    return static_cast<int64_t>(grid.size[0]) * length_of(sheets) * grid.waves;
}

// Its frequency indices along a, b and c, and its place in the spectrum.
struct wave_index {
    int i, j, k;
    int64_t place;
};

// One of the waves of some sheets.
__device__ inline wave_index wave_of_sheets(const pme_grid &grid, index_range sheets, int64_t item)
{
    const int waves = grid.waves, line = static_cast<int>(item / waves);
    const int i = line / length_of(sheets), j = sheets.begin + line % length_of(sheets);
    const int k = static_cast<int>(item % waves);
    return {i, j, k, (static_cast<int64_t>(i) * grid.size[1] + j) * waves + k};
}

// Notes what a spread has left in the cells. The next convolution takes them in passing.
void note_cells(state &s, atom_set set, double unit, bool add);

// Takes them now, into the charges, or with the electrodes' into the potentials. Returns that grid.
void *take_charges(state &s);

__device__ inline int wrap_once(int index, int size)
{
    return index >= size ? index - size : index;
}

} // namespace PRECISION_NAMESPACE

#endif
