// Either solver's work on the rows of the electrode equations.
#include "cuda/accumulate.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/conjugate_gradients.h"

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
                                       double *result)
{
    await_predecessor();
    collect_solution(&atoms, &equations, &inverse, result, static_cast<int>(thread_index()));
}

void collect_charges(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
                     const inverse_arrays *inverse, double *result)
{
    launch_chained(state_of(opaque), collect_patches, inverse->layout.num_patches, INVERSE_TILE, 0,
                   *atoms, *equations, *inverse, result);
}

struct cg_work {
    atom_arrays atoms;
    electrode_equations equations;
    cg_arrays cg;
};

constexpr int WARPS = THREADS / WARP;
static_assert(THREADS == RUN_SIZE && WARPS == CG_SUMS);

// Called by a whole block. Stores its run's sums, and returns whether all other runs have theirs.
__device__ static bool is_last_to_sum(const cg_arrays &cg, const cg_sums &sums)
{
    __shared__ double by_warp[WARPS][CG_SUMS];
    __shared__ bool is_last;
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
        cg.run_sums[blockIdx.x].terms[threadIdx.x] = sum;
        __threadfence();
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        is_last = atomicInc(cg.finished_runs, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    return is_last;
}

// A block owns one run, and a thread one row. In the block that ends last, a warp then adds up one
// of the sums for each electrode, in an order that does not depend on which block that is.
template <cg_step Step>
__global__ static void __launch_bounds__(THREADS) step_runs(const __grid_constant__ cg_work work)
{
    const cg_arrays &cg = work.cg;
    const row_run run = cg.runs[blockIdx.x];
    const int member = threadIdx.x, term = member / WARP;
    await_predecessor();
    cg_sums sums = {};
    if (member < run.count)
        sums = cg_row(&work.atoms, &work.equations, &cg, Step, run.first_row + member);
    if (!has_sums(Step) || !is_last_to_sum(cg, sums))
        return;
    for (int electrode = 0; electrode < work.atoms.num_electrodes; electrode++) {
        const index_range runs = work.atoms.electrodes[electrode].runs;
        double sum = 0;
#pragma unroll 4
        for (int index = runs.begin + lane_index(); index < runs.end; index += WARP)
            sum += __ldcg(&cg.run_sums[index].terms[term]);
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
             const cg_arrays *cg, cg_step step)
{
    launch_chained(state_of(opaque), kernel_of(step, std::make_index_sequence<CG_SOLUTION + 1>()),
                   cg->num_runs, THREADS, 0, cg_work{*atoms, *equations, *cg});
}

// A warp owns one row, since some rows of the transpose have hundreds of entries.
__global__ static void multiply_sparse(const __grid_constant__ atom_arrays atoms,
                                       const __grid_constant__ cg_arrays cg, bool is_transpose,
                                       index_range rows)
{
    const int row = rows.begin + static_cast<int>(thread_index() / WARP);
    await_predecessor();
    if (row >= rows.end)
        return;
    const double sum = warp_sum(sparse_terms(&atoms, &cg, is_transpose, row, lane_index(), WARP));
    if (lane_index() == 0)
        (is_transpose ? cg.preconditioned : cg.halfway)[row] = sum;
}

void cg_precondition(void *opaque, const atom_arrays *atoms, const cg_arrays *cg, bool is_transpose,
                     index_range rows)
{
    launch_chained(state_of(opaque), multiply_sparse, blocks_for(rows.end - rows.begin, WARPS),
                   THREADS, 0, *atoms, *cg, is_transpose, rows);
}

} // namespace PRECISION_NAMESPACE
