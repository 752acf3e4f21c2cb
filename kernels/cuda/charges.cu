// Either solver's work on the rows of the electrode equations.
#include "cuda/accumulate.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/conjugate_gradients.h"

#include <algorithm>
#include <utility>

namespace PRECISION_NAMESPACE
{

// A thread owns one row.
__global__ static void place_rows(const __grid_constant__ atom_arrays atoms,
                                  const __grid_constant__ electrode_equations equations)
{
    const int row = static_cast<int>(thread_index());
    if (row < atoms.num_electrode_atoms)
        place_solution(&atoms, equations.solution ? &equations : nullptr, row);
}

void place_charges(void *opaque, const atom_arrays *atoms, const electrode_equations *equations)
{
    launch_each(state_of(opaque), place_rows, atoms->num_electrode_atoms, *atoms,
                equations ? *equations : electrode_equations());
}

// A block owns one patch, and a thread one place.
__global__ static void collect_patches(const __grid_constant__ atom_arrays atoms,
                                       const __grid_constant__ electrode_equations equations,
                                       const __grid_constant__ inverse_arrays inverse,
                                       double *result, int first_place)
{
    await_predecessor();
    collect_solution(&atoms, &equations, &inverse, result,
                     first_place + static_cast<int>(thread_index()));
}

void collect_charges(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
                     const inverse_arrays *inverse, double *result, index_range patches)
{
    launch_chained(state_of(opaque), collect_patches, length_of(patches), INVERSE_TILE, 0, *atoms,
                   *equations, *inverse, result, patches.begin * INVERSE_TILE);
}

struct cg_work {
    atom_arrays atoms;
    electrode_equations equations;
    cg_arrays cg;
    cg_job job;
};

constexpr int WARPS = THREADS / WARP;
static_assert(THREADS == RUN_SIZE && WARPS == CG_SUMS);

// Called by a whole block.
__device__ static void store_sums(cg_sums &total, const cg_sums &sums)
{
    __shared__ double by_warp[WARPS][CG_SUMS];
#pragma unroll
    for (int i = 0; i < CG_SUMS; i++) {
        const double sum = warp_sum(sums.terms[i]);
        if (lane_index() == 0)
            by_warp[threadIdx.x / WARP][i] = sum;
    }
    __syncthreads();
    if (threadIdx.x < CG_SUMS) {
        double sum = 0;
        for (const auto &part : by_warp)
            sum += part[threadIdx.x];
        total.terms[threadIdx.x] = sum;
        __threadfence();
    }
}

// Called by a whole block. Returns whether all others have stored their sums.
__device__ static bool is_last_block(const cg_arrays &cg)
{
    __shared__ bool is_last;
    __syncthreads();
    if (threadIdx.x == 0) {
        is_last = atomicInc(cg.finished_runs, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    return is_last;
}

// A block owns one run, and a thread one row. In the block that ends last, a warp then adds up one
// of the sums for each electrode, in an order that does not depend on which block that is. A job
// without runs has one block for that alone.
template <cg_step Step>
__global__ static void __launch_bounds__(THREADS) step_runs(const __grid_constant__ cg_work work)
{
    const cg_arrays &cg = work.cg;
    const int index = work.job.runs.begin + static_cast<int>(blockIdx.x);
    const int member = threadIdx.x, term = member / WARP;
    const bool has_run = index < work.job.runs.end;
    const listed_rows run = has_run ? rows_of_run(&cg, &work.job, index) : listed_rows();
    const int row = member < run.count ? run.rows[member] : -1;
    await_predecessor();
    cg_sums sums = {};
    if (row >= 0)
        sums = cg_row(&work.atoms, &work.equations, &cg, Step, row);
    if (has_sums(Step) && has_run)
        store_sums(cg.run_sums[index], sums);
    if (!has_sums(Step) || !work.job.finishes || (has_run && !is_last_block(cg)))
        return;
    for (int electrode = 0; electrode < work.atoms.num_electrodes; electrode++) {
        const index_range runs = work.atoms.electrodes[electrode].runs;
        double sum = 0;
#pragma unroll 4
        for (int other = runs.begin + lane_index(); other < runs.end; other += WARP)
            sum += __ldcg(&cg.run_sums[other].terms[term]);
        sum = warp_sum(sum);
        if (lane_index() == 0)
            cg.electrode_sums[electrode].terms[term] = sum;
    }
    __syncthreads();
    if (member == 0)
        cg_finish(&work.atoms, &work.equations, &cg, Step);
}

template <size_t... Steps> static auto kernel_of(cg_step step, std::index_sequence<Steps...>)
{
    void (*const kernels[])(cg_work) = {step_runs<static_cast<cg_step>(Steps)>...};
    return kernels[step];
}

void cg_rows(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
             const cg_arrays *cg, const cg_job *job)
{
    launch_chained(state_of(opaque),
                   kernel_of(job->step, std::make_index_sequence<CG_SOLUTION + 1>()),
                   std::max<int>(length_of(job->runs), job->finishes), THREADS, 0,
                   cg_work{*atoms, *equations, *cg, *job});
}

// Some rows of the transpose have hundreds of entries.
template <bool Transpose> constexpr int ROW_LANES = Transpose ? 16 : 8;
constexpr int ENTRIES_IN_FLIGHT = 4; // of one lane

// A group of lanes owns one row. The matrix does not change, so its first entries are loaded while
// the kernel before this one still runs.
template <bool Transpose>
__global__ static void multiply_sparse(const __grid_constant__ atom_arrays atoms,
                                       const __grid_constant__ cg_arrays cg, index_range places)
{
    constexpr int lanes = ROW_LANES<Transpose>;
    const sparse_matrix matrix = Transpose ? cg.transpose : cg.factor;
    const int place = places.begin + static_cast<int>(thread_index() / lanes);
    const int row = cg.order[min(place, places.end - 1)], member = lane_index() % lanes;
    const int64_t end = matrix.starts[row + 1];
    sparse_entry entries[ENTRIES_IN_FLIGHT];
    const auto fetch = [&](int64_t first) {
#pragma unroll
        for (int i = 0; i < ENTRIES_IN_FLIGHT; i++)
            entries[i] =
                first + i * lanes < end ? matrix.entries[first + i * lanes] : sparse_entry{row, 0};
    };
    int64_t first = matrix.starts[row] + member;
    fetch(first);
    await_predecessor();
    double sum = 0;
    for (; first < end; fetch(first += ENTRIES_IN_FLIGHT * lanes)) {
#pragma unroll
        for (const sparse_entry entry : entries)
            sum += sparse_term(&atoms, &cg, Transpose, entry);
    }
#pragma unroll
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    if (member == 0 && place < places.end)
        (Transpose ? cg.preconditioned : cg.halfway)[row] = sum;
}

void cg_precondition(void *opaque, const atom_arrays *atoms, const cg_arrays *cg, bool is_transpose,
                     index_range places)
{
    const int64_t lanes = is_transpose ? ROW_LANES<true> : ROW_LANES<false>;
    launch_chained(state_of(opaque), is_transpose ? multiply_sparse<true> : multiply_sparse<false>,
                   blocks_for(lanes * length_of(places)), THREADS, 0, *atoms, *cg, places);
}

} // namespace PRECISION_NAMESPACE
