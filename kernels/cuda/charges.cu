// Either solver's work on the rows of the electrode equations.
#include "cuda/accumulate.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/conjugate_gradients.h"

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
    cg_step step;
};

// A block owns one run, and a thread one row.
__global__ static void step_runs(const __grid_constant__ cg_work work, index_range own_runs)
{
    const int index = blockIdx.x, member = threadIdx.x;
    const row_run run = work.cg.runs[index];
    cg_sums sums = {};
    if (member < run.count)
        sums = cg_row(&work.atoms, &work.equations, &work.cg, work.step, run.first_row + member);
    const bool is_own = index >= own_runs.begin && index < own_runs.end;
#pragma unroll
    for (int i = 0; i < CG_SUMS; i++) {
        const double sum = block_sum(sums.terms[i]);
        if (member == 0)
            work.cg.partial_sums[CG_SUMS * index + i] = is_own ? sum : 0;
    }
}

// One thread adds in index order; the block first brings the partial sums near, if they fit.
__global__ static void finish_step(const __grid_constant__ cg_work work)
{
    constexpr int NEAR_SUMS = 4096;
    __shared__ double near[NEAR_SUMS];
    cg_arrays cg = work.cg;
    const int count = CG_SUMS * cg.num_runs;
    if (count <= NEAR_SUMS) {
        for (int i = threadIdx.x; i < count; i += THREADS)
            near[i] = cg.partial_sums[i];
        cg.partial_sums = near;
    }
    __syncthreads();
    if (threadIdx.x == 0)
        cg_finish(&work.atoms, &work.equations, &cg, work.step);
}

void cg_rows(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
             const cg_arrays *cg, cg_step step, index_range own_runs)
{
    launch(state_of(opaque), step_runs, cg->num_runs, THREADS,
           cg_work{*atoms, *equations, *cg, step}, own_runs);
}

// A warp owns one row, since some rows of the transpose have hundreds of entries.
__global__ static void multiply_sparse(const __grid_constant__ atom_arrays atoms,
                                       const __grid_constant__ cg_arrays cg, bool is_transpose)
{
    const int row = static_cast<int>(thread_index() / WARP);
    if (row >= atoms.num_electrode_atoms)
        return;
    const double sum = warp_sum(sparse_terms(&atoms, &cg, is_transpose, row, lane_index(), WARP));
    if (lane_index() == 0)
        (is_transpose ? cg.preconditioned : cg.halfway)[row] = sum;
}

void cg_precondition(void *opaque, const atom_arrays *atoms, const cg_arrays *cg)
{
    const int64_t threads = static_cast<int64_t>(atoms->num_electrode_atoms) * WARP;
    launch_each(state_of(opaque), multiply_sparse, threads, *atoms, *cg, false);
    launch_each(state_of(opaque), multiply_sparse, threads, *atoms, *cg, true);
}

void cg_totals(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
               const cg_arrays *cg, cg_step step)
{
    launch(state_of(opaque), finish_step, 1, THREADS, cg_work{*atoms, *equations, *cg, step});
}

} // namespace PRECISION_NAMESPACE
