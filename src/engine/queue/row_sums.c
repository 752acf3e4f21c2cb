/* Pair reduction: the row sums of a square array. */
#include "engine/queue/device.h"

#include "engine/queue/callers_device.h"

static leyden_status sum_rows(memory_pool *pool, leyden_memory memory, row_sum_problem problem,
                              size_t entry_size)
{
    leyden_device *device = pool->device;
    const size_t size = (size_t)problem.size, stretches = (size + ROW_STRETCH - 1) / ROW_STRETCH;
    const size_t entries = size * (size_t)problem.components;
    const bool is_staged = !device_can_reach(device, memory);
    void *sums = problem.sums;
    problem.partial_sums =
        pool_allocate(pool, LEYDEN_MEMORY_DEVICE, entries * stretches * sizeof(double));
    if (is_staged) {
        problem.pairs = pool_upload(pool, problem.pairs, size * entries * entry_size);
        problem.sums = pool_allocate(pool, LEYDEN_MEMORY_DEVICE, entries * entry_size);
    }
    TRY(pool_status(pool));
    device->backend->sum_rows(device->state, &problem);
    return device_download(device, sums, problem.sums, is_staged ? entries * entry_size : 0);
}

leyden_status leyden_sum_rows(leyden_device *device, leyden_memory memory, leyden_type type,
                              int size, int components, int with_diagonal, const void *pairs,
                              void *sums)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(device);
    TRY(check_memory_and_type(memory, type));
    if (size < 0 || size > 1 << 28)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "an array of pairs cannot have %d rows", size);
    if (components != 1 && components != 3)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a pair has 1 or 3 components, not %d", components);
    if (size == 0)
        return LEYDEN_SUCCESS;
    REQUIRE(pairs);
    REQUIRE(sums);
    const row_sum_problem problem = {.size = size,
                                     .components = components,
                                     .is_float = type == LEYDEN_FLOAT,
                                     .with_diagonal = with_diagonal != 0,
                                     .pairs = pairs,
                                     .sums = sums};
    memory_pool pool = {.device = device};
    const leyden_status status = sum_rows(&pool, memory, problem, size_of_type(type));
    pool_release(&pool);
    return status;
}
