/* How much work this rank's stages had in the latest evaluation: bytes to move, pairs to compute.
 */
#include "engine/context.h"

static double solve_bytes(const worker_context *context)
{
    const double size = context->atoms.num_electrode_atoms, triangle = size * (size + 1) / 2;
    if (context->electrodes.own_tiles)
        return triangle * sizeof(float) /
               (context->sharing.shares_solve ? context->sharing.team.size : 1);
    return context->electrodes.factor ? 2 * triangle * sizeof(double) : 0;
}

static double transform_bytes(const worker_context *context)
{
    const worker_team *team = &context->sharing.team;
    const int transformers = team->shares_grid && context->backend->is_cpu ? team->size : 1;
    if (transformers == 1 && team->rank != team->grid_rank)
        return 0;
    const int *size = context->grid.size;
    const int waves_along_c = size[2] / 2 + 1;
    const double lines = (double)size[0] * size[1];
    const double points = lines * size[2], waves = lines * waves_along_c;
    const double reals = 2 * (points + 2 * waves) + waves;
    const int convolutions =
        (context->atoms.num_electrodes > 0 ? 2 : 1) + context->current.products;
    return convolutions * reals * (double)context->kernels->real_size / transformers;
}

leyden_status worker_get_stage_bytes(worker_context *context, int index, int64_t *bytes)
{
    REQUIRE(context);
    REQUIRE(bytes);
    if (!leyden_stage_name(index))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no stage %d", index);
    TRY(enter_results(context, 0));
    *bytes = 0;
    if (index == STAGE_SOLVE)
        *bytes = (int64_t)solve_bytes(context);
    else if (index == STAGE_PME_TRANSFORMS)
        *bytes = (int64_t)transform_bytes(context);
    return LEYDEN_SUCCESS;
}

static leyden_status count_tile_pairs(worker_context *context, memory_pool *scratch,
                                      pair_counts *counts)
{
    const tile_pass pass = describe_pass(context);
    pair_counts *sums = pool_upload(scratch, counts, sizeof *counts);
    TRY(pool_status(scratch));
    context->kernels->count_pairs(context->state, &pass, ELECTROLYTE_ATOMS, sums);
    context->kernels->count_pairs(context->state, &pass, ELECTRODE_ATOMS, sums);
    return device_download(context->device, counts, sums, sizeof *counts);
}

leyden_status worker_count_pairs(worker_context *context, int64_t *computed, int64_t *within_cutoff)
{
    REQUIRE(context);
    REQUIRE(computed);
    REQUIRE(within_cutoff);
    TRY(enter_results(context, 0));
    pair_counts counts = {0, 0};
    if (context->model->method != LEYDEN_METHOD_NONE) {
        memory_pool scratch = {.device = context->device};
        const leyden_status status = count_tile_pairs(context, &scratch, &counts);
        pool_release(&scratch);
        TRY(status);
    }
    *computed = counts.computed;
    *within_cutoff = counts.within_cutoff;
    return LEYDEN_SUCCESS;
}
