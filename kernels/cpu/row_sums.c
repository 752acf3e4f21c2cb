/* Row sums of a square array of scalars or vectors. */
#include "cpu/operations.h"
#include "cpu/state.h"
#include "physics/host_arrays.h"

enum { CHAINS = 4 }; /* sums that advance side by side, to hide the latency of an addition */

/* One component's sum over some columns of a row. */
static double sum_columns(const row_sum_problem *problem, int row, int component, int begin,
                          int end)
{
    const int64_t step = problem->components;
    const int64_t start = (int64_t)row * problem->size * step + component;
    double sums[CHAINS] = {0};
    int column = begin;
    for (; column + CHAINS <= end; column += CHAINS)
        for (int chain = 0; chain < CHAINS; chain++)
            sums[chain] +=
                read_entry(problem->pairs, problem->is_float, start + (column + chain) * step);
    for (; column < end; column++)
        sums[0] += read_entry(problem->pairs, problem->is_float, start + column * step);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* A diagonal that is left out is never read, for it may hold anything. */
static double sum_stretch(const row_sum_problem *problem, int row, int component, int stretch)
{
    const int begin = stretch * ROW_STRETCH;
    const int end = begin + lesser(ROW_STRETCH, problem->size - begin);
    if (problem->with_diagonal || row < begin || row >= end)
        return sum_columns(problem, row, component, begin, end);
    return sum_columns(problem, row, component, begin, row) +
           sum_columns(problem, row, component, row + 1, end);
}

/* A thread owns whole rows: first their stretches' partial sums, then the sums of those. */
void cpu_sum_rows(void *opaque, const row_sum_problem *problem)
{
    const cpu_state *state = opaque;
    const int size = problem->size, stretches = pieces_of(size, ROW_STRETCH);
    const int64_t components = problem->components;
    const bool many = (int64_t)size * size > FEW_ITEMS;
#pragma omp parallel for num_threads(state->threads) if (many) schedule(static)
    for (int row = 0; row < size; row++) {
        double *partial = problem->partial_sums + row * components * stretches;
        for (int stretch = 0; stretch < stretches; stretch++)
            for (int component = 0; component < components; component++)
                partial[stretch * components + component] =
                    sum_stretch(problem, row, component, stretch);
        for (int component = 0; component < components; component++) {
            double sum = 0;
            for (int stretch = 0; stretch < stretches; stretch++)
                sum += partial[stretch * components + component];
            write_entry(problem->sums, problem->is_float, row * components + component, sum);
        }
    }
}
