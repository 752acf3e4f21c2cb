/* One evaluation: its five stages, and the judgement of what they report. */
#include "engine/stages.h"

#include "engine/atoms/box.h"
#include "engine/atoms/diagnosis.h"
#include "physics/host_arrays.h"

/* A GPU records the last three stages, and from then on launches them as one. */
static leyden_status queue_passes(worker_context *context)
{
    const int recording = plan_recording(&context->current.plan, &context->electrodes);
    if (queue_replay(&context->queue, recording))
        return LEYDEN_SUCCESS;
    find_electrode_potentials(context);
    TRY(solve_electrodes(context));
    accumulate_forces(context);
    queue_end_recording(&context->queue, recording);
    return LEYDEN_SUCCESS;
}

/* Queues one attempt. */
static leyden_status evaluate(worker_context *context)
{
    TRY(exchange_positions(context));
    TRY(refresh_tiles(context));
    TRY(queue_passes(context));
    queue_guest_results(context);
    find_tight_halo(context);
    return LEYDEN_SUCCESS;
}

/* This rank's checks of what the host gives, and its uploads of what has changed. */
static leyden_status accept_frame(worker_context *context, const double box[9],
                                  const void *positions, int request)
{
    evaluation_plan *plan = &context->current.plan;
    atom_system *atoms = &context->atoms;
    TRY(plan_request(plan, request, atoms, &context->forces));
    if (plan->with_shares)
        TRY(forces_reserve_shares(&context->forces));
    atoms_refresh_charges(atoms);
    atoms_refresh_field(atoms);
    TRY(expressions_refresh_parameters(&context->forces.expressions));
    const double_box earlier_box = atoms->frame.box;
    const double earlier_height = atoms->frame.around.height;
    TRY(boundary_accept_box(&context->boundary, box, context->forces.reciprocal.choice.splitting));
    if (box_distance(&earlier_box, &atoms->frame.box) > 0 ||
        earlier_height != atoms->frame.around.height)
        invalidate(context, BOX_CHANGED);
    if (host_plan_delivery(&context->host, plan->zero_electrodes) || atoms->arrays.wide_forces)
        invalidate(context, BUFFERS_CHANGED);
    atoms_narrow_forces(atoms);
    TRY(host_reserve_return(&context->host));
    return host_accept_positions(&context->host, box, positions);
}

/* The ranks agree while the positions travel. That wait does not count as this one's work. */
static leyden_status agree_on_frame(worker_context *context, leyden_status status)
{
    work_queue *queue = &context->queue;
    const frame_input *frame = &context->atoms.frame;
    const double_box *box = &frame->box;
    const double shared[] = {context->current.plan.request,
                             box->ax,
                             box->bx + 0.0,
                             box->by,
                             box->cx + 0.0,
                             box->cy + 0.0,
                             box->cz,
                             frame->around.height};
    queue_start_agreeing(queue, status, extend_fingerprint(0, shared, sizeof shared));
    receive_positions(context, status == LEYDEN_SUCCESS);
    const trace_step waiting = {.kind = queue->group->size > 1 ? COLLECTIVE_STEP : WORK_STEP,
                                .stage = STAGE_EXCHANGE};
    const int before = begin_step(queue, waiting, false);
    status = queue_finish_agreeing(queue, status, "the box or the request that they evaluate");
    resume_step(queue, before);
    return status;
}

static leyden_status return_forces(worker_context *context)
{
    const evaluation_plan *plan = &context->current.plan;
    return plan->with_forces ? host_return_forces(&context->host, plan->zero_electrodes)
                             : LEYDEN_SUCCESS;
}

static leyden_status await_attempt(worker_context *context)
{
    work_queue *queue = &context->queue;
    const evaluation_report *report = context->atoms.report;
    if (context->current.plan.is_in_stream) {
        host_follow_stream(&context->host);
        queue_results(context);
    }
    begin_stage(queue, NO_STAGE);
    TRY(read_report(context, queue_wait_together(queue)));
    if (queue->traits.is_asynchronous && report_is_sound(&report->totals, &report->movement) &&
        electrodes_verdict(&context->electrodes) == LEYDEN_SUCCESS)
        TRY(queue_fail_alone(queue, return_forces(context)));
    if (context->current.plan.traffic == FORCES_TO_HOSTS && routes_fit(&context->host.router))
        invalidate(context, BUFFERS_CHANGED);
    return LEYDEN_SUCCESS;
}

static bool has_overflowed(const worker_context *context)
{
    return context->atoms.report->totals.overflows && queue_has_whole_sums(&context->queue);
}

/* An attempt is repeated if its plan fell short, a list or a message was full, the headroom is in
 * doubt, or a force does not fit. The second and third may depend on the slices, so they change
 * neither the plan nor any bit. */
static leyden_status mend_attempt(worker_context *context, bool *repeats)
{
    const evaluation_report *report = context->atoms.report;
    *repeats = true;
    if (report->movement.stale)
        return amend_plan(context);
    if (report->totals.full_lists) {
        note_growth(&context->queue);
        invalidate(context, LIST_OUTGROWN);
        return LEYDEN_SUCCESS;
    }
    if (routes_start_summing_magnitudes(&context->host.router))
        return LEYDEN_SUCCESS;
    if (has_overflowed(context) && !context->atoms.arrays.wide_forces) {
        invalidate(context, BUFFERS_CHANGED);
        return atoms_widen_forces(&context->atoms);
    }
    *repeats = false;
    return LEYDEN_SUCCESS;
}

static void accept_results(worker_context *context)
{
    evaluation *current = &context->current;
    atom_system *atoms = &context->atoms;
    electrodes_accept(&context->electrodes, current->moved.electrodes_moved ||
                                                (current->has_jumped && atoms->past.is_current));
    schedule_record(&atoms->past, &atoms->frame.box, current->plan.rebuilds, &current->moved);
    context->atoms_loaded += halo_count_atoms(&context->halo, current->extent);
    queue_allow_recordings(&context->queue);
    current->has_results = queue_has_whole_sums(&context->queue);
}

/* Waits for the load alone, which is the first thing that the device does. If that found the plan
 * to be enough, the rest can be left to the device. */
static bool may_run_ahead(worker_context *context)
{
    const bool is_planned = context->current.runs_ahead;
    context->current.runs_ahead = false;
    return is_planned && queue_finish_peek(&context->queue) &&
           !context->host.unawaited->early.stale;
}

/* The load has followed the evaluation before this one, so that one's report is in. */
static leyden_status run_ahead(worker_context *context)
{
    TRY(host_catch_up(&context->host));
    context->current.moved = context->host.unawaited->early;
    host_run_ahead(&context->host);
    accept_results(context);
    return LEYDEN_SUCCESS;
}

/* Stages that are timed run one after another. A rehearsal learns here how much sooner they end
 * when they are not. */
static leyden_status time_overlap(worker_context *context)
{
    work_queue *queue = &context->queue;
    const evaluation_plan *plan = &context->current.plan;
    cg_solver *cg = &context->electrodes.cg;
    if (!queue_times_overlap(queue) || plan->rebuilds.list || plan->is_in_stream)
        return LEYDEN_SUCCESS;
    const int products = cg->products;
    const int64_t iterations = cg->iterations;
    load_received_atoms(context, LOAD_ONLY);
    begin_overlapped_step(queue);
    const leyden_status status = queue_passes(context);
    end_overlapped_step(queue);
    cg->products = products;
    cg->iterations = iterations;
    return queue_settle(queue, status);
}

static leyden_status finish(worker_context *context)
{
    if (may_run_ahead(context))
        return run_ahead(context);
    for (;;) {
        bool repeats = false;
        TRY(await_attempt(context));
        TRY(mend_attempt(context, &repeats));
        if (!repeats)
            break;
        context->repeats++;
        if (context->queue.group->size > 1) /* some may have resized their messages */
            invalidate(context, BUFFERS_CHANGED);
        TRY(evaluate(context));
    }
    if (context->atoms.report->totals.split_pairs) {
        load_all_atoms(context);
        return explain_split_pair(&context->atoms);
    }
    if (has_overflowed(context))
        return explain_overflow(&context->atoms);
    TRY(electrodes_verdict(&context->electrodes));
    adopt_tight_halo(context);
    if (!context->queue.traits.is_asynchronous)
        TRY(return_forces(context));
    context->current.totals = context->atoms.report->totals;
    TRY(time_overlap(context));
    accept_results(context);
    return LEYDEN_SUCCESS;
}

static leyden_status conclude(worker_context *context, leyden_status status)
{
    work_queue *queue = &context->queue;
    context->current.is_under_way = false;
    if (status != LEYDEN_SUCCESS) {
        invalidate(context, EVALUATION_FAILED);
        atoms_queue_report(&context->atoms);
        device_drain(queue->device);
    }
    const bool was_sampled = queue->timer.is_on && sharing_wants_sample(&context->sharing);
    finish_timing(queue);
    if (status == LEYDEN_SUCCESS) {
        sharing_note_evaluation(&context->sharing, was_sampled ? &queue->timer.record : NULL);
        rehearsal_keep_trace(&context->rehearsal);
    }
    return status;
}

leyden_status worker_evaluate_begin(worker_context *context, const double box[9],
                                    const void *positions, int request)
{
    work_queue *queue = &context->queue;
    TRY(enter_context(context));
    invalidate(context, EVALUATION_BEGAN);
    context->current = (evaluation){0};
    start_timing(queue, sharing_wants_sample(&context->sharing));
    begin_stage(queue, STAGE_EXCHANGE);
    leyden_status status = agree_on_frame(context, accept_frame(context, box, positions, request));
    if (status == LEYDEN_SUCCESS)
        status = evaluate(context);
    if (status != LEYDEN_SUCCESS)
        return conclude(context, status);
    begin_stage(queue, NO_STAGE);
    context->current.is_under_way = true;
    return LEYDEN_SUCCESS;
}

leyden_status worker_evaluate_end(worker_context *context)
{
    if (!context->current.is_under_way)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "no evaluation is under way");
    queue_activate(&context->queue);
    return conclude(context, finish(context));
}
