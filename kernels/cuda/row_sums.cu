// Pair reduction: the row sums of a square array, in two stages.
#include "cuda/accumulate.cuh"
#include "cuda/operations.cuh"
#include "physics/host_arrays.h"

namespace gpu
{

// Stage one. A block owns one stretch of one row and writes one partial sum a component.
// Stretches are fixed by the row's length alone, so the result does not depend on the launch.
__global__ static void sum_row_stretches(const __grid_constant__ row_sum_problem problem)
{
    const int64_t row = blockIdx.x;
    const int stretch = blockIdx.y, end = min((stretch + 1) * ROW_STRETCH, problem.size);
    for (int component = 0; component < problem.components; component++) {
        double sum = 0;
        for (int column = stretch * ROW_STRETCH + threadIdx.x; column < end; column += THREADS)
            if (problem.with_diagonal || column != row)
                sum += read_entry(problem.pairs, problem.is_float,
                                  (row * problem.size + column) * problem.components + component);
        sum = block_sum(sum);
        if (threadIdx.x == 0)
            problem.partial_sums[(row * gridDim.y + stretch) * problem.components + component] =
                sum;
    }
}

// Stage two. A thread owns one component of one row, and adds its partial sums in order.
__global__ static void sum_partial_sums(const __grid_constant__ row_sum_problem problem,
                                        int stretches)
{
    const int64_t entry = thread_index(), row = entry / problem.components;
    if (row >= problem.size)
        return;
    double sum = 0;
    for (int stretch = 0; stretch < stretches; stretch++)
        sum += problem.partial_sums[(row * stretches + stretch) * problem.components +
                                    entry % problem.components];
    write_entry(problem.sums, problem.is_float, entry, sum);
}

void sum_rows(void *opaque, const row_sum_problem *problem)
{
    state &s = state_of(opaque);
    const int stretches = blocks_for(problem->size, ROW_STRETCH);
    launch(s, sum_row_stretches, dim3(problem->size, stretches), THREADS, *problem);
    launch_each(s, sum_partial_sums, static_cast<int64_t>(problem->size) * problem->components,
                *problem, stretches);
}

} // namespace gpu
