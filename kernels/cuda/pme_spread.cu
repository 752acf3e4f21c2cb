// Spreads charges onto an integer grid.
#include "cuda/pme_cells.cuh"
#include "physics/slots.h"

#include <type_traits>

namespace PRECISION_NAMESPACE
{

constexpr int DIRECT_ATOMS = 32;
constexpr real LARGEST_IN_WIDE_WINDOW = 0.5; // e; see add_wide_product()

struct spread_work {
    slot_visits visits;
    int block_slots;         // that a block owns
    const uint32_t *on_grid; // null if all atoms are loaded
    const real4 *points;
    grid_map map;
    grid_patch patch; // no other line gets any charge
    real cells_per_charge;
    void *cells;

    __device__ bool may_touch_grid(int slot) const
    {
        return slot < visits.slots.end &&
               (!on_grid || on_grid[slot / BLOCK_SIZE] >> slot % BLOCK_SIZE & 1);
    }

    // Of a block that owns at most `Most` slots; -1 if it has no atom to spread.
    template <int Most> __device__ int first_slot() const
    {
        const int first = visited_slot(visits, static_cast<int>(blockIdx.x) * block_slots);
        if (first < 0 || !on_grid)
            return first;
        uint32_t near = 0;
#pragma unroll
        for (int slot = first; slot < first + Most; slot += BLOCK_SIZE)
            near |=
                slot < min(first + block_slots, visits.slots.end) ? on_grid[slot / BLOCK_SIZE] : 0;
        return near ? first : -1;
    }
};

template <int Order> struct spread_atom {
    real weights[3][Order]; // the first axis's carry the charge
    int first[3];
    bool is_charged, is_large; // the latter for a window of wide cells
};

template <int Order>
__device__ static spread_atom<Order> prepare_atom(const spread_work &work, int slot, bool is_wanted)
{
    const real4 point = is_wanted ? work.points[slot] : real4{0, 0, 0, 0};
    spread_atom<Order> atom;
    bool meets_planes = false;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const grid_place place = place_on_grid(&work.map, point, axis);
        real slopes[Order];
        atom.first[axis] = place.first;
        spline_weights(Order, place.fraction, atom.weights[axis], slopes);
    }
#pragma unroll
    for (int i = 0; i < Order; i++) {
        const bool is_own =
            is_within(work.patch.planes, wrap_once(atom.first[0] + i, work.map.size[0]));
        atom.weights[0][i] *= is_own ? point.w * work.cells_per_charge : 0;
        meets_planes = meets_planes || is_own;
    }
    bool meets_rows = length_of(work.patch.rows) == work.map.size[1];
    if (!meets_rows) {
#pragma unroll
        for (int j = 0; j < Order; j++) {
            const bool is_own =
                is_within(work.patch.rows, wrap_once(atom.first[1] + j, work.map.size[1]));
            atom.weights[1][j] = is_own ? atom.weights[1][j] : 0;
            meets_rows = meets_rows || is_own;
        }
    }
    atom.is_charged = meets_planes && meets_rows && point.w != 0;
    atom.is_large = !(fabs(point.w) <= LARGEST_IN_WIDE_WINDOW);
    return atom;
}

// Adding 1.5 * 2^23 leaves the rounded product in a float's low bits, at four times the rate of
// a conversion. A product is below 2^22: see cells_per_charge().
__device__ inline void add_product(int32_t *cell, float a, float b)
{
    constexpr float shift = 0x1.8p23F;
    atomicAdd(cell, __float_as_int(fmaf(a, b, shift)) - __float_as_int(shift));
}

__device__ inline void add_product(int64_t *cell, real a, real b)
{
    add_integer(cell, REAL_FUNCTION(llrint)(a * b));
}

// Adds the points of an atom that are k-th along c. Lanes with consecutive k share a sector.
template <int Order, typename Cell>
__device__ static void spread_plane(const spread_work &work, const spread_atom<Order> &atom, int k)
{
    const int *size = work.map.size;
    Cell *cells = static_cast<Cell *>(work.cells) + wrap_once(atom.first[2] + k, size[2]);
#pragma unroll
    for (int i = 0; i < Order; i++) {
        const int plane = wrap_once(atom.first[0] + i, size[0]) * size[1];
        const real weight = atom.weights[0][i] * atom.weights[2][k];
        if (weight == 0) // as on the planes of other ranks
            continue;
#pragma unroll
        for (int j = 0; j < Order; j++)
            add_product(cells + (plane + wrap_once(atom.first[1] + j, size[1])) * size[2], weight,
                        atom.weights[1][j]);
    }
}

// A block owns DIRECT_ATOMS atoms, and a thread one plane of one atom's points.
template <int Order, typename Cell>
__global__ static void spread_directly(const __grid_constant__ spread_work work)
{
    __shared__ spread_atom<Order> atoms[DIRECT_ATOMS];
    const int thread = threadIdx.x, first_slot = work.first_slot<DIRECT_ATOMS>();
    if (first_slot < 0)
        return await_predecessor();
    const bool is_wanted = thread < DIRECT_ATOMS && work.may_touch_grid(first_slot + thread);
    await_predecessor();
    if (thread < DIRECT_ATOMS)
        atoms[thread] = prepare_atom<Order>(work, first_slot + thread, is_wanted);
    __syncthreads();
    if (atoms[thread / Order].is_charged)
        spread_plane<Order, Cell>(work, atoms[thread / Order], thread % Order);
}

#if !LEYDEN_DOUBLE_PAIRS

constexpr int WINDOW_ATOMS = PIECE_SIZE, WINDOW_CELLS = 8192, WINDOW_LINES = 768;
// Fewer electrolyte atoms make too few blocks to hide a window's latency. The electrodes' wide
// cells make the direct way dearer, so they always take windows.
constexpr int FEWEST_FOR_WINDOWS = 12000;

// A spread of few atoms, or on a part of the grid, takes as long as one block.
static int atoms_in_wide_window(const state &s, int count)
{
    return count < 2048                          ? WINDOW_ATOMS / 4
           : count < 8192 || shares_grid(s.team) ? WINDOW_ATOMS / 2
                                                 : WINDOW_ATOMS;
}

// Shared memory adds only 32 bits at full speed. So a wide cell of a window is two narrow ones,
// half the window apart, of which the second counts in these units.
constexpr int HIGH_UNIT = 1 << 20;

// Adds the integer that add_product() would. Each of its two parts is below 2^22.
__device__ inline void add_wide_product(int32_t *cell, float a, float b)
{
    constexpr float shift = 0x1.8p23F;
    const float product = __fmul_rn(a, b), high = fmaf(product, 1.0F / HIGH_UNIT, shift);
    add_product(cell, fmaf(__fsub_rn(shift, high), HIGH_UNIT, product), 1.0F);
    atomicAdd(cell + WINDOW_CELLS / 2, __float_as_int(high) - __float_as_int(shift));
}

// The part of the grid that a block's atoms touch, from the first atom's first point.
struct grid_window {
    int anchor[3], low[3], side[3];

    __device__ int offset(const int size[3], int first, int axis) const
    {
        const int d = first - anchor[axis];
        return d + (2 * d < -size[axis] ? size[axis] : 2 * d >= size[axis] ? -size[axis] : 0);
    }

    __device__ int grid_index(const int size[3], int place, int axis) const
    {
        return (anchor[axis] + low[axis] + place + size[axis]) % size[axis];
    }
};

// A block owns up to WINDOW_ATOMS atoms, which a sort has left close together. It sums their
// charges in shared memory, and adds that window to the grid with an eighth of the sectors. Atoms
// that are too scattered for a window go to the grid directly; the integers are the same either
// way.
template <int Order, typename Cell>
__global__ static void __launch_bounds__(WINDOW_ATOMS / 2 * Order)
    spread_through_window(const __grid_constant__ spread_work work)
{
    constexpr bool is_wide = sizeof(Cell) > sizeof(int32_t);
    constexpr int room = is_wide ? WINDOW_CELLS / 2 : WINDOW_CELLS;
    constexpr int threads = WINDOW_ATOMS / 2 * Order, warps = WINDOW_ATOMS / WARP;
    __shared__ spread_atom<Order> atoms[WINDOW_ATOMS];
    __shared__ __align__(16) int32_t cells[WINDOW_CELLS];
    __shared__ int line_starts[WINDOW_LINES], lows[3][warps], highs[3][warps];
    const int *size = work.map.size;
    const int thread = threadIdx.x, first_slot = work.first_slot<WINDOW_ATOMS>();
    if (first_slot < 0)
        return await_predecessor();
    const bool is_wanted = thread < work.block_slots && work.may_touch_grid(first_slot + thread);

    await_predecessor();
    grid_window window;
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
        window.anchor[axis] = place_on_grid(&work.map, work.points[first_slot], axis).first;
    bool is_charged = false;
    if (thread < WINDOW_ATOMS) {
        const spread_atom<Order> atom = prepare_atom<Order>(work, first_slot + thread, is_wanted);
        is_charged = atom.is_charged;
        atoms[thread] = atom;
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            const int offset = is_charged ? window.offset(size, atom.first[axis], axis) : 0;
            const int low = group_min(offset), high = group_max(offset);
            if (lane_index() == 0) {
                lows[axis][thread / WARP] = low;
                highs[axis][thread / WARP] = high;
            }
        }
    } else {
        for (int i = thread - WINDOW_ATOMS; i < WINDOW_CELLS / 4; i += threads - WINDOW_ATOMS)
            reinterpret_cast<int4 *>(cells)[i] = make_int4(0, 0, 0, 0);
    }
    if (!__syncthreads_or(is_charged))
        return;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        int low = 0, high = 0;
        for (int warp = 0; warp < warps; warp++) {
            low = min(low, lows[axis][warp]);
            high = max(high, highs[axis][warp]);
        }
        window.low[axis] = low;
        window.side[axis] = high - low + Order;
    }
    const int *side = window.side;
    const int lines = side[0] * side[1];
    const bool fits = lines <= WINDOW_LINES && side[2] <= threads && lines * side[2] <= room;

    for (int item = thread; item < work.block_slots * Order; item += threads) {
        const spread_atom<Order> &atom = atoms[item / Order];
        const int k = item % Order;
        if (!atom.is_charged)
            continue;
        if (!fits || (is_wide && atom.is_large)) {
            spread_plane<Order, Cell>(work, atom, k);
            continue;
        }
        int start = 0;
#pragma unroll
        for (int axis = 0; axis < 3; axis++)
            start =
                start * side[axis] + window.offset(size, atom.first[axis], axis) - window.low[axis];
        float across[Order];
#pragma unroll
        for (int j = 0; j < Order; j++)
            across[j] = atom.weights[1][j];
#pragma unroll
        for (int i = 0; i < Order; i++) {
            const float weight = atom.weights[0][i] * atom.weights[2][k];
#pragma unroll
            for (int j = 0; j < Order; j++) {
                int32_t *cell = cells + start + k + (i * side[1] + j) * side[2];
                if constexpr (is_wide)
                    add_wide_product(cell, weight, across[j]);
                else
                    add_product(cell, weight, across[j]);
            }
        }
    }
    if (!fits)
        return;
    for (int line = thread; line < lines; line += threads)
        line_starts[line] = (window.grid_index(size, line / side[1], 0) * size[1] +
                             window.grid_index(size, line % side[1], 1)) *
                            size[2];
    __syncthreads();

    const int lines_at_once = threads / side[2], k = thread % side[2];
    if (thread >= lines_at_once * side[2])
        return;
    Cell *column = static_cast<Cell *>(work.cells) + window.grid_index(size, k, 2);
#pragma unroll 4
    for (int line = thread / side[2]; line < lines; line += lines_at_once) {
        const int32_t *cell = cells + line * side[2] + k;
        if constexpr (is_wide) {
            if (const int64_t value = cell[0] + static_cast<int64_t>(cell[room]) * HIGH_UNIT)
                add_integer(column + line_starts[line], value);
        } else if (const int32_t value = cell[0]) {
            atomicAdd(column + line_starts[line], value);
        }
    }
}

#endif

void spread_charges(void *opaque, const atom_arrays *atoms, atom_set set, bool add,
                    double largest_charge)
{
    state &s = state_of(opaque);
    pme_state &pme = s.pme;
    take_charges(s);
    const double scale = cells_per_charge(set, largest_charge);

    const auto launch_spread = [&](auto kernel, int piece, int threads) {
        const spread_work work = {visits_of(atoms, set),
                                  piece,
                                  atoms->needed ? atoms->on_grid : nullptr,
                                  static_cast<const real4 *>(atoms->points),
                                  make_grid_map(&pme.box, &pme.grid),
                                  spread_patch(s.team, &pme.grid, set),
                                  static_cast<real>(scale),
                                  pme.cells};
        launch_chained(s, kernel, blocks_for(work.visits.count, piece), threads, 0, work);
    };
    with_spline_order(pme.grid.order, [&](auto order) {
#if !LEYDEN_DOUBLE_PAIRS
        const int count = length_of(slots_of(atoms, set));
        if (set == ELECTRODE_ATOMS)
            return launch_spread(spread_through_window<order(), int64_t>,
                                 atoms_in_wide_window(s, count), WINDOW_ATOMS / 2 * order());
        if (count >= FEWEST_FOR_WINDOWS)
            return launch_spread(spread_through_window<order(), int32_t>, WINDOW_ATOMS,
                                 WINDOW_ATOMS / 2 * order());
#endif
        using cell = std::conditional_t<LEYDEN_DOUBLE_PAIRS, int64_t, int32_t>;
        launch_spread(spread_directly<order(), cell>, DIRECT_ATOMS, DIRECT_ATOMS * order());
    });
    note_cells(s, set, 1 / scale, add);
}

} // namespace PRECISION_NAMESPACE
