/* The calls that measure the work of evaluations, and that project it to more ranks. */
#include "engine/context.h"

#include "engine/exchange/duties.h"

leyden_status worker_set_stage_timing(worker_context *context, int enabled)
{
    TRY(enter_context(context));
    want_timing(&context->queue, enabled);
    return LEYDEN_SUCCESS;
}

leyden_status worker_get_stage_bytes(worker_context *context, int index, int64_t *bytes)
{
    REQUIRE(bytes);
    if (!leyden_stage_name(index))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no stage %d", index);
    TRY(enter_results(context, 0));
    const electrode_set *electrodes = &context->electrodes;
    const int convolutions = grid_passes(&context->atoms.arrays) + electrodes->cg.products;
    *bytes = 0;
    if (index == STAGE_SOLVE && electrodes->solver->solve_bytes)
        *bytes = (int64_t)electrodes->solver->solve_bytes(electrodes->solver_state);
    if (index == STAGE_PME_TRANSFORMS)
        *bytes = (int64_t)(convolutions * reciprocal_transform_bytes(&context->forces.reciprocal));
    return LEYDEN_SUCCESS;
}

leyden_status worker_count_pairs(worker_context *context, int64_t *computed, int64_t *within_cutoff)
{
    REQUIRE(computed);
    REQUIRE(within_cutoff);
    TRY(enter_results(context, 0));
    const tile_pass pass = plan_pass(&context->current.plan, &context->forces);
    pair_counts counts;
    TRY(tiles_count_pairs(&context->forces.tiles, &pass, &counts));
    *computed = counts.computed;
    *within_cutoff = counts.within_cutoff;
    return LEYDEN_SUCCESS;
}

leyden_status worker_rehearse(worker_context *context, int num_ranks, int rank)
{
    TRY(enter_context(context));
    TRY(rehearsal_check(&context->rehearsal, num_ranks, rank));
    if (num_ranks == 0 && !context->rehearsal.counts)
        return LEYDEN_SUCCESS;
    invalidate(context, TEAM_CHANGED);
    TRY(rehearsal_play(&context->rehearsal, num_ranks, rank));
    if (num_ranks > 0 && context->electrodes.count > 0)
        cg_start_rehearsal(&context->electrodes.cg);
    const leyden_status status = reciprocal_follow_team(&context->forces.reciprocal);
    if (status != LEYDEN_SUCCESS)
        (void)rehearsal_play(&context->rehearsal, 0, 0);
    return status;
}

leyden_status worker_get_projection(worker_context *context, double latency, double bandwidth,
                                    double *seconds)
{
    REQUIRE(seconds);
    return rehearsal_project(&context->rehearsal, latency, bandwidth, seconds);
}
