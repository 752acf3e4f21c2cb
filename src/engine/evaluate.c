/* One evaluation: take the frame, bring order, list and matrix up to date, queue the passes, and
 * judge what they report. */
#include "engine/context.h"

#include "physics/host_arrays.h"
#include "physics/periodic.h"
#include "physics/slots.h"

#include <string.h>

enum {
    ALL_REQUESTS = LEYDEN_FORCES | LEYDEN_ENERGY | LEYDEN_NO_ELECTRODE_FORCES | LEYDEN_POTENTIALS |
                   LEYDEN_VIRIAL
};
_Static_assert(2 * (ALL_REQUESTS + 1) < MAX_RECORDINGS,
               "two for a request, and one for an iteration");

static leyden_status accept_frame(worker_context *context, const double box[9],
                                  const void *positions, int request)
{
    evaluation *current = &context->current;
    if (request & ~ALL_REQUESTS)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no request %d", request);
    current->request = request & LEYDEN_VIRIAL ? request | LEYDEN_ENERGY : request;
    if (request & LEYDEN_VIRIAL && context->expressions.of_pairs.has_own_forces)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED, "there is no virial: an expression has forces of its "
                                              "own, which need not be a gradient");
    refresh_charges(context);
    TRY(refresh_parameters(context));
    TRY(accept_box(context, box));
    return accept_positions(context, box, positions);
}

static uint64_t frame_fingerprint(const evaluation *current)
{
    const double_box *box = &current->frame.box;
    const double shared[] = {
        current->request, box->ax,       box->bx + 0.0, box->by,
        box->cx + 0.0,    box->cy + 0.0, box->cz,       current->frame.around.height};
    return extend_fingerprint(0, shared, sizeof shared);
}

/* A row of 32 atoms reaches about a sphere 0.45 nm wider than the list's radius. An electrolyte
 * row lists half of that, and an electrode row, which comes later, all. */
leyden_status reserve_list(worker_context *context)
{
    const double_box *box = &context->current.frame.box;
    const int num_atoms = context->atoms.num_atoms;
    const double density = box->periodic ? num_atoms / box_volume(box) : 100;
    const double reach = 4 * PI / 3 * pow(schedule_list_radius(&context->past) + 0.45, 3);
    const double neighbours = fmin(1.2 * density * reach, 2.0 * num_atoms);
    const int64_t wanted = context->device->options.list_capacity;
    int64_t entries[2];
    for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++) {
        const index_range rows = rows_of(&context->atoms, context->slice, (atom_set)set);
        const double per_row = set == ELECTRODE_ATOMS ? neighbours : neighbours / 2;
        entries[set] = wanted > 0 ? wanted : (int64_t)(per_row * (rows.end - rows.begin));
    }
    forget_recordings(context);
    context->kernels->reserve_list(context->state, entries);
    TRY(settle(context, LEYDEN_SUCCESS));
    context->list_has_room = true;
    return LEYDEN_SUCCESS;
}

static void load_atoms(worker_context *context)
{
    evaluation *current = &context->current;
    const double tolerance = reference_tolerance(context);
    schedule_limits(&context->past, current->plan, &current->frame);
    current->frame.list_limit = fminf(current->frame.list_limit, jump_limit(context));
    current->frame.electrode_limit = current->plan.matrix ? INFINITY : tolerance * tolerance;
    current->frame.reach = reach_of_precision(context);
    if (current->has_new_boundary)
        current->frame.around.boundary.margin = -INFINITY;
    current->frame.measure = true;
    begin_stage(context, STAGE_LOAD);
    context->kernels->load(context->state, &context->atoms, &current->frame);
}

/* A GPU's way to CPU memory can fail, so it comes before the ranks agree, as its queued ways do.
 */
static leyden_status await_report(worker_context *context, bool has_results)
{
    const evaluation_report *report = context->report;
    const leyden_status of_links = take_link_status(context);
    if (of_links != LEYDEN_SUCCESS) {
        device_drain(context->device);
        return of_links;
    }
    TRY(device_wait(context->device));
    if (!has_results || context->backend->is_cpu || context->cg.has_failed ||
        !report_is_sound(&report->totals, &report->movement))
        return LEYDEN_SUCCESS;
    return return_bound_forces(context);
}

/* Waits for the report. The first of an evaluation says how atoms moved since the one before. */
static leyden_status read_report(worker_context *context, bool has_results)
{
    evaluation *current = &context->current;
    begin_stage(context, NO_STAGE);
    const leyden_status status = await_report(context, has_results);
    const motion *moved = &context->report->movement;
    /* Forces travel by slot, and each rank decides for itself when to sort. */
    TRY(ranks_agree_on(&context->device->group, status, extend_fingerprint(0, moved, sizeof *moved),
                       "how they order the atoms, so their devices must round differently: give "
                       "all ranks one kind of GPU and one build"));
    if (moved->bad_atom || moved->collapsed_atom)
        return explain_bad_frame(context, moved);
    if (!current->has_motion)
        current->moved = *moved;
    current->has_motion = true;
    return LEYDEN_SUCCESS;
}

/* Loads the frame only to see what it needs. */
static leyden_status look(worker_context *context)
{
    context->current.has_motion = false;
    load_atoms(context);
    context->backend->deliver(context->state, &context->atoms, NULL, context->report);
    return read_report(context, false);
}

static leyden_status renew_boundary(worker_context *context)
{
    evaluation *current = &context->current;
    if (current->has_jumped && current->frame.around.boundary.is_wrapped) {
        current->frame.around.boundary.is_wrapped = false;
        TRY(look(context));
    }
    const bool was_wrapped = current->frame.around.boundary.is_wrapped;
    TRY(review_boundary(context));
    return was_wrapped || current->frame.around.boundary.is_wrapped ? look(context)
                                                                    : LEYDEN_SUCCESS;
}

static leyden_status renew_accuracy(worker_context *context)
{
    evaluation *current = &context->current;
    frame_input *frame = &current->frame;
    TRY(review_accuracy(context));
    frame->around = surroundings_of(context, &frame->box, frame->around.height);
    TRY(fit_grid_to_box(context));
    current->plan = schedule_plan(&context->past, &frame->box, false);
    current->plan.matrix = !reference_fits_box(context);
    return look(context);
}

/* Acts on what the load has reported. */
static leyden_status amend_plan(worker_context *context)
{
    evaluation *current = &context->current;
    current->has_jumped |= current->moved.since_list > jump_limit(context);
    if (boundary_is_due(context))
        TRY(renew_boundary(context));
    if (accuracy_is_due(context))
        TRY(renew_accuracy(context));
    current->plan =
        schedule_amend(&context->past, &current->frame.box, current->plan, &current->moved);
    return LEYDEN_SUCCESS;
}

static void sort_atoms(worker_context *context)
{
    frame_input *frame = &context->current.frame;
    begin_stage(context, STAGE_SORT);
    context->kernels->sort(context->state, &context->atoms, &frame->box);
    frame->measure = false;
    context->kernels->load(context->state, &context->atoms, frame);
}

/* With `look_first`, the plan is checked against the frame before anything is spent on it. */
static leyden_status attempt(worker_context *context, bool look_first)
{
    const rebuild_plan *plan = &context->current.plan;
    if (look_first) {
        TRY(look(context));
        TRY(amend_plan(context));
    } else {
        load_atoms(context);
    }
    if (plan->matrix && !context->current.has_new_matrix)
        context->electrodes.has_reference = false;
    TRY(refresh_electrodes(context));
    context->current.has_new_matrix = plan->matrix;
    if (plan->list || context->past.cutoff == 0)
        TRY(rebalance(context));
    if (plan->list && !context->list_has_room)
        TRY(reserve_list(context));
    if (plan->sort)
        sort_atoms(context);
    if (context->atoms.wide_forces)
        context->backend->clear(context->state, context->atoms.wide_forces,
                                count_wide_words(&context->atoms) * sizeof(int64_t));
    return queue_passes(context);
}

static leyden_status start(worker_context *context)
{
    evaluation *current = &context->current;
    TRY(exchange_positions(context));
    TRY(fit_grid_to_box(context));
    const electrode_state *electrodes = &context->electrodes;
    const bool needs_matrix = !reference_fits_box(context);
    current->has_jumped = context->model->boundary != LEYDEN_BOUNDARY_PERIODIC &&
                          !(context->boundary.is_placed && context->past.is_current);
    current->has_motion = current->has_new_matrix = current->has_new_boundary = false;
    current->moved = (motion){0};
    const bool look_first = context->backend->is_cpu || !context->past.is_current || needs_matrix ||
                            electrodes->is_restless || current->has_jumped ||
                            electrodes->solver == LEYDEN_SOLVER_CG || accuracy_is_due(context);
    current->plan = schedule_plan(&context->past, &current->frame.box, !look_first);
    current->plan.matrix = needs_matrix;
    context->cg.has_failed = false;
    if (context->atoms.wide_forces)
        forget_recordings(context);
    context->atoms.wide_forces = NULL;
    return attempt(context, look_first);
}

static void record(worker_context *context)
{
    evaluation *current = &context->current;
    remember_solution(context);
    context->electrodes.is_restless =
        current->moved.electrodes_moved || (current->has_jumped && context->past.is_current);
    schedule_record(&context->past, &current->frame.box, current->plan, &current->moved);
    context->electrodes.age += context->electrodes.age < INT32_MAX;
    context->is_settled = true;
    context->evaluations++;
    context->sorts += current->plan.sort;
    context->list_builds += current->plan.list;
    memcpy(current->sums, context->report->totals.sums, sizeof current->sums);
    memcpy(current->virial, context->report->totals.virial, sizeof current->virial);
    for (int electrode = 0; electrode < context->model->num_electrodes; electrode++) {
        const electrode_parameters *own = &context->electrodes.table[electrode];
        current->potentials[electrode] = own->charge_is_fixed ? NAN : own->potential;
    }
    current->has_results = !context->rehearsal.is_on;
}

/* Whether only the magnitudes of all ranks together can tell if a force fits, or whose does not. */
static bool needs_magnitudes(const worker_context *context)
{
    const tally *totals = &context->report->totals;
    return context->device->group.size > 1 && !context->host.sums_magnitudes &&
           (totals->overflows || totals->largest_magnitude > MAGNITUDE_LIMIT);
}

/* Gives large forces sums of their own, for the rest of this evaluation. */
static leyden_status widen_forces(worker_context *context)
{
    staging_buffer *buffer = &context->host.wide_forces;
    TRY(settle(context, reserve_staging(context, buffer, LEYDEN_MEMORY_DEVICE,
                                        count_wide_words(&context->atoms) * sizeof(int64_t))));
    forget_recordings(context);
    context->atoms.wide_forces = buffer->data;
    return LEYDEN_SUCCESS;
}

static bool needs_wide_forces(const worker_context *context)
{
    return context->report->totals.overflows && !context->atoms.wide_forces &&
           !context->rehearsal.is_on;
}

/* Repeats the attempt if its plan fell short, a list or a message was full, the headroom is in
 * doubt, or a force does not fit. The second and third may depend on the slices, so they change
 * neither the plan nor any bit. */
static leyden_status finish(worker_context *context)
{
    const evaluation_report *report = context->report;
    TRY(read_report(context, true));
    fit_routes(context);
    while (report->movement.stale || report->totals.full_lists || needs_magnitudes(context) ||
           needs_wide_forces(context)) {
        if (report->movement.stale)
            TRY(amend_plan(context));
        else if (report->totals.full_lists)
            context->list_has_room = false;
        else if (needs_magnitudes(context))
            context->host.sums_magnitudes = true;
        else
            TRY(widen_forces(context));
        context->repeats++;
        TRY(attempt(context, false));
        TRY(read_report(context, true));
        fit_routes(context);
    }
    if (report->totals.split_pairs)
        return explain_split_pair(context);
    if (report->totals.overflows && !context->rehearsal.is_on)
        return explain_overflow(context);
    if (context->cg.has_failed)
        return explain_no_convergence(context);
    if (context->backend->is_cpu)
        TRY(return_bound_forces(context));
    record(context);
    return LEYDEN_SUCCESS;
}

/* After a failure, the order and the list may be those of the frame that failed. */
static leyden_status conclude(worker_context *context, leyden_status status)
{
    context->current.is_under_way = false;
    if (status != LEYDEN_SUCCESS) {
        context->past.is_current = context->host.sums_magnitudes = false;
        context->backend->deliver(context->state, &context->atoms, NULL, context->report);
    }
    begin_stage(context, NO_STAGE);
    const bool was_sampled = context->timing.is_on && wants_sample(context);
    if (status != LEYDEN_SUCCESS || context->timing.is_on)
        device_drain(context->device);
    finish_timing(context);
    if (status == LEYDEN_SUCCESS)
        note_evaluation(context, was_sampled);
    if (status == LEYDEN_SUCCESS && context->rehearsal.is_on)
        keep_trace(context);
    return status;
}

/* The wait for the other ranks to arrive is no work of this one's. */
static trace_step waiting_step(const worker_context *context)
{
    return (trace_step){.kind = context->device->group.size > 1 ? COLLECTIVE_STEP : WORK_STEP,
                        .stage = STAGE_EXCHANGE};
}

leyden_status worker_evaluate_begin(worker_context *context, const double box[9],
                                    const void *positions, int request)
{
    REQUIRE(context);
    evaluation *current = &context->current;
    TRY(enter_context(context));
    current->has_results = current->has_electrode_charges = current->has_groups = false;
    start_timing(context);
    begin_stage(context, STAGE_EXCHANGE);
    leyden_status status = accept_frame(context, box, positions, request);
    const int accepting = begin_step(context, waiting_step(context), false);
    status = ranks_agree_on(&context->device->group, status, frame_fingerprint(current),
                            "the box or the request that they evaluate");
    resume_step(context, accepting);
    if (status == LEYDEN_SUCCESS)
        status = start(context);
    if (status != LEYDEN_SUCCESS)
        return conclude(context, status);
    begin_stage(context, NO_STAGE);
    current->is_under_way = true;
    return LEYDEN_SUCCESS;
}

leyden_status worker_evaluate_end(worker_context *context)
{
    REQUIRE(context);
    if (!context->current.is_under_way)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "no evaluation is under way");
    context->backend->activate(context->state);
    return conclude(context, finish(context));
}

leyden_status worker_evaluate(worker_context *context, const double box[9], const void *positions,
                              int request)
{
    TRY(worker_evaluate_begin(context, box, positions, request));
    return worker_evaluate_end(context);
}
