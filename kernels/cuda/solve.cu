// The electrode charges from the tiles of the inverse, each of which serves both triangles.
#include "cuda/accumulate.cuh"
#include "cuda/operations.cuh"
#include "physics/compression.h"
#include "physics/patches.h"

#include <algorithm>

namespace gpu
{

constexpr int TILE = INVERSE_TILE, WARPS = THREADS / WARP, WARP_ROWS = TILE / WARPS;
static_assert(TILE == 4 * WARP && THREADS == 2 * TILE);

static unsigned num_tiles(int size)
{
    return static_cast<unsigned>(first_tile_of_row(blocks_for(size, TILE)));
}

// A block owns one tile.
__global__ static void pack_tiles(int size, const double *matrix, float *tiles)
{
    const int64_t tile_row = row_of_tile(blockIdx.x);
    const int64_t tile_column = blockIdx.x - first_tile_of_row(tile_row);
    float *tile = tiles + static_cast<int64_t>(blockIdx.x) * TILE * TILE;
    for (int i = threadIdx.x; i < TILE * TILE; i += THREADS) {
        const int64_t row = tile_row * TILE + i / TILE, column = tile_column * TILE + i % TILE;
        tile[i] = row < size && column < size ? static_cast<float>(matrix[row * size + column]) : 0;
    }
}

void pack_inverse(void *opaque, int size, const double *matrix, float *tiles)
{
    launch(state_of(opaque), pack_tiles, num_tiles(size), THREADS, size, matrix, tiles);
}

// A thread owns one item. Blocks are small, because one step has only an item for each row.
template <compression_step Step>
__global__ static void compress_items(const __grid_constant__ compression_arrays work)
{
    if (thread_index() < count_compression_items(&work.layout, Step))
        compress_item(&work, Step, thread_index());
}

void compress_inverse(void *opaque, const compression_arrays *work, compression_step step)
{
    const auto kernel = step == MEASURE_TILES     ? compress_items<MEASURE_TILES>
                        : step == PROBE_FAR_FIELD ? compress_items<PROBE_FAR_FIELD>
                        : step == MULTIPLY_MODES  ? compress_items<MULTIPLY_MODES>
                                                  : compress_items<FILL_TILES>;
    launch(state_of(opaque), kernel,
           blocks_for(count_compression_items(&work->layout, step), 2 * WARP), 2 * WARP, *work);
}

struct solve_work {
    atom_arrays atoms;
    electrode_equations equations;
    inverse_arrays inverse;
};

// A block owns one patch. A thread of its first half finds the value at one place, while the second
// half clears the solution. A warp then owns every eighth mode, which it has loaded meanwhile.
__global__ static void __launch_bounds__(THREADS, 3)
    extend_patches(const __grid_constant__ solve_work work, const double *given,
                   index_range patches)
{
    constexpr int WARP_MODES = MOST_MODES / WARPS;
    static_assert(MOST_MODES % WARPS == 0);
    __shared__ double values[TILE];
    const inverse_arrays &inverse = work.inverse;
    const inverse_layout &layout = inverse.layout;
    const int thread = threadIdx.x, lane = lane_index(),
              patch = patches.begin + static_cast<int>(blockIdx.x);
    const bool has_patch = patch < patches.end;
    const int place = patch * TILE + thread % TILE;
    const index_range modes = has_patch ? modes_of(&layout, patch) : index_range{0, 0};
    const int first = modes.begin + thread / WARP;
    float4 shapes[WARP_MODES] = {};
#pragma unroll
    for (int i = 0; i < WARP_MODES; i++)
        if (first + i * WARPS < modes.end)
            shapes[i] =
                reinterpret_cast<const float4 *>(layout.modes)[(first + i * WARPS) * WARP + lane];

    await_predecessor();
    if (thread >= TILE)
        for (int word = place - patches.begin * TILE;
             word < inverse.length + work.atoms.num_electrodes;
             word += static_cast<int>(gridDim.x) * TILE)
            inverse.solution[word] = 0;
    else if (has_patch)
        inverse.vector[place] = values[thread] =
            value_at(&work.atoms, &work.equations, &layout, given, place);
    __syncthreads();

    const double *own = values + 4 * lane;
#pragma unroll
    for (int i = 0; i < WARP_MODES; i++) {
        if (first + i * WARPS < modes.end) {
            const float4 s = shapes[i];
            const double amplitude =
                warp_sum(s.x * own[0] + s.y * own[1] + s.z * own[2] + s.w * own[3]);
            if (lane == 0)
                inverse.vector[entry_of_mode(&layout, first + i * WARPS)] = amplitude;
        }
    }
}

void extend_vector(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
                   const inverse_arrays *inverse, const double *given, index_range patches)
{
    launch_chained(state_of(opaque), extend_patches, std::max(patches.end - patches.begin, 1),
                   THREADS, 0, solve_work{*atoms, *equations, *inverse}, given, patches);
}

// Zero and an overflow if the contribution does not fit.
__device__ static double checked_amount(const atom_arrays &atoms, double amount)
{
    if (fabs(amount) < SOLUTION_LIMIT)
        return amount;
    flag_overflow(atoms.totals);
    return 0;
}

// Called by a whole block, whose threads each give a charge to a constraint, or to none with -1.
__device__ static void add_to_constraints(int64_t *sums, int count, int constraint, int64_t charge)
{
    for (int k = 0; k < count; k++) {
        if (count > 2 && !__syncthreads_or(constraint == k))
            continue;
        const int64_t sum = block_sum<int64_t>(constraint == k ? charge : 0);
        if (threadIdx.x == 0 && sum != 0)
            add_integer(sums + k, sum);
    }
}

// Halves the number of sums that a lane holds at each step, until lanes 2i and 2i + 1 have row i's.
__device__ static float sum_rows_over_lanes(float (&sums)[WARP_ROWS])
{
    static_assert(2 * WARP_ROWS == WARP);
#pragma unroll
    for (int kept = WARP_ROWS / 2; kept > 0; kept /= 2) {
        const bool is_upper = lane_index() & 2 * kept;
#pragma unroll
        for (int i = 0; i < WARP_ROWS / 2; i++) {
            if (i < kept) {
                const float given = is_upper ? sums[i] : sums[i + kept];
                sums[i] = (is_upper ? sums[i + kept] : sums[i]) +
                          __shfl_xor_sync(ALL_LANES, given, 2 * kept);
            }
        }
    }
    return sums[0] + __shfl_xor_sync(ALL_LANES, sums[0], 1);
}

// A block owns one tile, a warp 16 of its rows and a lane four columns of those, all loaded at
// once. The tile's products with both stretches of the vector are summed in floats, and then added
// as integers.
__global__ static void __launch_bounds__(THREADS, 2)
    multiply_tiles(const __grid_constant__ solve_work work, const float4 *tiles, int first_tile)
{
    __shared__ __align__(16) float given[2 * TILE], by_column[WARPS][TILE], by_row[TILE];
    const int thread = threadIdx.x, warp = thread / WARP, lane = lane_index();
    const inverse_arrays &inverse = work.inverse;
    const tile_place place = inverse.layout.places[first_tile + blockIdx.x];
    const float4 *own =
        tiles + (static_cast<int64_t>(blockIdx.x) * TILE + warp * WARP_ROWS) * WARP + lane;
    float4 elements[WARP_ROWS];
#pragma unroll
    for (int i = 0; i < WARP_ROWS; i++)
        elements[i] = __ldcs(own + i * WARP);

    const int entry = (thread < TILE ? place.row : place.column) * TILE + thread % TILE;
    const entry_charge unit = inverse.entry_charges[entry];
    await_predecessor();
    given[thread] = static_cast<float>(inverse.vector[entry]);
    const int constraint = work.atoms.electrodes[unit.electrode].constraint;
    __syncthreads();

    const float4 across = reinterpret_cast<const float4 *>(given + TILE)[lane];
    float4 columns = {0, 0, 0, 0};
    float rows[WARP_ROWS];
#pragma unroll
    for (int i = 0; i < WARP_ROWS; i++) {
        const float4 e = elements[i];
        const float down = given[warp * WARP_ROWS + i];
        rows[i] = e.x * across.x + e.y * across.y + e.z * across.z + e.w * across.w;
        columns = {columns.x + e.x * down, columns.y + e.y * down, columns.z + e.z * down,
                   columns.w + e.w * down};
    }
    const float row_sum = sum_rows_over_lanes(rows);
    if (lane % 2 == 0)
        by_row[warp * WARP_ROWS + lane / 2] = row_sum;
    reinterpret_cast<float4 *>(by_column[warp])[lane] = columns;
    __syncthreads();

    float sum = thread < TILE ? by_row[thread] : 0;
    if (thread >= TILE && place.row != place.column)
        for (int other = 0; other < WARPS; other++)
            sum += by_column[other][thread - TILE];
    const double amount = checked_amount(work.atoms, sum);
    if (amount != 0)
        add_integer(inverse.solution + entry, to_fixed(amount, SOLUTION_SCALE));
    add_to_constraints(inverse.solution + inverse.length, work.equations.num_constraints,
                       constraint, to_fixed(unit.charge * amount, SOLUTION_SCALE));
}

void apply_inverse(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
                   const inverse_arrays *inverse, const float *tiles, index_range range)
{
    launch_chained(state_of(opaque), multiply_tiles, range.end - range.begin, THREADS, 0,
                   solve_work{*atoms, *equations, *inverse},
                   reinterpret_cast<const float4 *>(tiles), range.begin);
}

// A thread owns one row.
__global__ static void assemble_rows(const __grid_constant__ atom_arrays atoms,
                                     const __grid_constant__ electrode_equations equations)
{
    const int row = static_cast<int>(thread_index());
    if (row < atoms.num_electrode_atoms)
        equations.right_hand_side[row] = right_hand_side(&atoms, &equations, row);
}

void assemble(void *opaque, const atom_arrays *atoms, const electrode_equations *equations)
{
    launch_each(state_of(opaque), assemble_rows, atoms->num_electrode_atoms, *atoms, *equations);
}

// A thread owns one row.
__global__ static void round_rows(const __grid_constant__ atom_arrays atoms,
                                  const __grid_constant__ electrode_equations equations)
{
    const int row = static_cast<int>(thread_index());
    int64_t charge = 0;
    int constraint = -1;
    if (row < atoms.num_electrode_atoms) {
        charge = to_fixed(checked_amount(atoms, equations.right_hand_side[row]), SOLUTION_SCALE);
        constraint = constraint_of_row(&atoms, row);
        equations.solution[row] = charge;
    }
    add_to_constraints(equations.constrained_sums, equations.num_constraints, constraint, charge);
}

void round_solution(void *opaque, const atom_arrays *atoms, const electrode_equations *equations)
{
    state &s = state_of(opaque);
    check(s,
          cudaMemsetAsync(equations->constrained_sums, 0, atoms->num_electrodes * sizeof(int64_t),
                          s.stream),
          "solving for the electrode charges");
    launch_each(s, round_rows, atoms->num_electrode_atoms, *atoms, *equations);
}

} // namespace gpu
