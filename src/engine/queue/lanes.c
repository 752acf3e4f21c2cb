/* The order and the timing of queued work. Timed stages all run in the main lane. */
#include "engine/context.h"

#include <string.h>

void start_timing(worker_context *context)
{
    timing_state *timing = &context->timing;
    timing->is_on = timing->is_wanted || wants_sample(context);
    timing->is_after_solve = false;
    timing->record.count = 0;
    timing->step = -1;
}

/* The device must have finished. */
void finish_timing(worker_context *context)
{
    timing_state *timing = &context->timing;
    if (!timing->is_on)
        return;
    trace *record = &timing->record;
    context->backend->collect_stages(context->state, record->seconds);
    for (int index = 0; timing->is_wanted && index < record->count; index++)
        if (record->steps[index].kind == WORK_STEP ||
            (record->steps[index].kind == COLLECTIVE_STEP && !context->rehearsal.is_on))
            timing->stage_seconds[record->steps[index].stage] += record->seconds[index];
    timing->is_on = false;
}

void resume_step(worker_context *context, int step)
{
    if (context->timing.is_on)
        context->backend->mark_stage(context->state, context->timing.step = step);
}

int begin_step(worker_context *context, trace_step step, bool may_join)
{
    timing_state *timing = &context->timing;
    const int before = timing->step;
    if (!context->backend->is_cpu)
        context->backend->name_work(context->state, leyden_stage_name((int)step.stage));
    step.lane = timing->lane;
    step.is_after_solve = timing->is_after_solve;
    if (timing->is_on)
        resume_step(context,
                    step.stage == NO_STAGE ? -1 : add_step(&timing->record, step, may_join));
    return before;
}

void begin_stage(worker_context *context, stage which)
{
    begin_step(context, (trace_step){.kind = WORK_STEP, .stage = which}, false);
}

static bool has_lanes(const worker_context *context)
{
    return !context->backend->is_cpu && !context->timing.is_on;
}

void use_lane(worker_context *context, lane which)
{
    context->timing.lane = which;
    if (has_lanes(context))
        context->backend->use_lane(context->state, which);
}

void order_lanes(worker_context *context, lane first, lane then)
{
    if (has_lanes(context))
        context->backend->order_lanes(context->state, first, then);
    if (context->rehearsal.is_on)
        add_step(&context->timing.record,
                 (trace_step){.kind = ORDER_STEP, .lane = then, .follows = first}, false);
}

void forget_recordings(worker_context *context)
{
    context->is_settled = false;
    if (!context->backend->is_cpu)
        context->backend->forget_recordings(context->state);
}

/* Collectives, stage marks and the triangular solves' library calls stay out of recordings. */
static bool can_record(const worker_context *context)
{
    return has_lanes(context) && context->is_settled && context->device->group.size == 1 &&
           !context->electrodes.factor;
}

leyden_status queue_recorded(worker_context *context, int recording,
                             leyden_status (*work)(worker_context *))
{
    if (!can_record(context))
        return work(context);
    if (context->backend->replay(context->state, recording))
        return LEYDEN_SUCCESS;
    const leyden_status status = work(context);
    context->backend->finish_recording(context->state, recording);
    return status;
}

leyden_status worker_set_stage_timing(worker_context *context, int enabled)
{
    REQUIRE(context);
    TRY(enter_context(context));
    context->timing.is_wanted = enabled || context->rehearsal.is_on;
    if (enabled)
        memset(context->timing.stage_seconds, 0, sizeof context->timing.stage_seconds);
    return LEYDEN_SUCCESS;
}

const char *leyden_stage_name(int index)
{
    static const char *const names[NUM_STAGES] = {
        "exchange",   "load",       "sort",           "neighbour_list", "tiles",
        "exceptions", "pme_spread", "pme_transforms", "pme_gather",     "electrode_potentials",
        "matrix",     "solve",      "gyration",       "all_reduce",     "delivery"};
    return index >= 0 && index < NUM_STAGES ? names[index] : NULL;
}
