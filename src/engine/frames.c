/* The first two stages of an evaluation: they bring a frame to the device, and renew whatever it
 * has outgrown. */
#include "engine/stages.h"

#include "engine/atoms/diagnosis.h"
#include "physics/motion.h"

#include <math.h>

static void suit_pme_to_frame(worker_context *context)
{
    const frame_input *frame = &context->atoms.frame;
    adopt_cell(context, describe_cell(&frame->box, frame->around.height));
    boundary_set_frame(&context->boundary, frame->box, frame->around.height,
                       context->forces.reciprocal.choice.splitting);
}

static leyden_status fit_grid_to_box(worker_context *context)
{
    reciprocal_space *space = &context->forces.reciprocal;
    if (reciprocal_needs_grid(space)) {
        suit_pme_to_frame(context);
        pme_grid grid;
        TRY(choose_pme_grid(context->atoms.model, &space->choice, &context->atoms.frame.box,
                            &grid));
        TRY(adopt_grid(context, grid));
    }
    reciprocal_follow_box(space);
    return LEYDEN_SUCCESS;
}

static bool accuracy_is_due(const worker_context *context)
{
    return (context->current.moved.far_out && !context->queue.use_double) ||
           (context->current.plan.has_electrodes && context->forces.accuracy.amplification == 0);
}

leyden_status exchange_positions(worker_context *context)
{
    evaluation *current = &context->current;
    const atom_system *atoms = &context->atoms;
    if (current->has_positions)
        return LEYDEN_SUCCESS;
    TRY(take_link_status(&context->queue));
    if (!halo_fits_box(&context->halo))
        invalidate(context, HALO_OUTGROWN);
    TRY(fit_grid_to_box(context));
    current->has_positions = true;
    current->has_jumped = atoms->model->boundary != LEYDEN_BOUNDARY_PERIODIC &&
                          !(context->boundary.is_placed && atoms->past.is_current);
    plan_rebuilds(&current->plan, atoms, &context->electrodes,
                  current->has_jumped || accuracy_is_due(context));
    current->runs_ahead = plan_needs_no_wait(&current->plan) && host_can_run_ahead(&context->host);
    return LEYDEN_SUCCESS;
}

static float jump_limit(const worker_context *context)
{
    return context->current.has_new_boundary ? INFINITY : boundary_jump_limit(&context->boundary);
}

static float halo_limit(const worker_context *context)
{
    const double travel = halo_travel(&context->halo);
    return context->halo.is_current && !context->current.plan.rebuilds.sort
               ? (float)(travel * travel)
               : INFINITY;
}

/* The load reports the frame as stale if it passes a limit within which the plan is enough. */
static void load_atoms(worker_context *context)
{
    const rebuild_plan rebuilds = context->current.plan.rebuilds;
    const double tolerance = electrodes_tolerance(&context->electrodes);
    frame_input *frame = &context->atoms.frame;
    schedule_limits(&context->atoms.past, rebuilds, frame);
    frame->list_limit = fminf(frame->list_limit, jump_limit(context));
    frame->sort_limit = fminf(frame->sort_limit, halo_limit(context));
    frame->electrode_limit = rebuilds.matrix ? INFINITY : tolerance * tolerance;
    frame->reach = accuracy_reach(&context->atoms);
    if (context->current.has_new_boundary)
        frame->around.boundary.margin = -INFINITY;
    load_and_measure(context);
}

/* The first report of an evaluation says how atoms moved since the one before. */
static leyden_status take_motion(worker_context *context)
{
    evaluation *current = &context->current;
    const motion *moved = &context->atoms.report->movement;
    if (moved->collapsed_atom)
        load_all_atoms(context);
    if (moved->bad_atom || moved->collapsed_atom)
        return explain_bad_frame(&context->atoms, moved);
    if (!current->has_motion)
        current->moved = *moved;
    current->has_motion = true;
    return LEYDEN_SUCCESS;
}

leyden_status read_report(worker_context *context, leyden_status status)
{
    TRY(status);
    TRY(host_catch_up(&context->host));
    /* Forces travel by slot, and each rank sorts for itself. */
    if (context->current.plan.rebuilds.sort)
        TRY(ranks_agree_on(context->queue.group, LEYDEN_SUCCESS,
                           (uint64_t)context->atoms.report->movement.order << 1,
                           "how they order the atoms, so their devices must round differently: "
                           "give all ranks one kind of GPU and one build"));
    return take_motion(context);
}

/* Gives the report the motion that all ranks have seen, and all ranks the first failure. */
static leyden_status combine_motion(worker_context *context, leyden_status status)
{
    const ranks *group = context->queue.group;
    motion *moved = &context->atoms.report->movement;
    struct {
        motion moved;
        int has_failed;
    } seen[group->size];
    if (group->size == 1)
        return status;
    seen[group->rank].moved = *moved;
    seen[group->rank].has_failed = status != LEYDEN_SUCCESS;
    TRY(ranks_gather(group, seen, sizeof *seen));
    for (int rank = 0; rank < group->size; rank++) {
        if (seen[rank].has_failed)
            return ranks_agree(group, status);
        fold_motion(moved, seen[rank].moved);
    }
    return LEYDEN_SUCCESS;
}

/* Loads the frame only to see what it needs. */
static leyden_status look(worker_context *context)
{
    work_queue *queue = &context->queue;
    context->current.has_motion = false;
    load_atoms(context);
    atoms_queue_report(&context->atoms);
    begin_stage(queue, NO_STAGE);
    leyden_status status = queue_wait(queue);
    if (status == LEYDEN_SUCCESS)
        status = host_catch_up(&context->host);
    if (queue->team.size > 1)
        begin_step(queue,
                   (trace_step){.kind = COLLECTIVE_STEP,
                                .stage = STAGE_ALL_REDUCE,
                                .collective = GATHER_AT_ALL},
                   false);
    status = combine_motion(context, status);
    begin_stage(queue, NO_STAGE);
    TRY(status);
    return take_motion(context);
}

static leyden_status renew_boundary(worker_context *context)
{
    evaluation *current = &context->current;
    bool *is_joined = &context->atoms.frame.around.boundary.is_wrapped;
    load_all_atoms(context);
    if (current->has_jumped && *is_joined) {
        *is_joined = false;
        TRY(look(context));
    }
    const bool was_joined = *is_joined;
    const boundary_place before = context->boundary.place, *after = &context->boundary.place;
    TRY(boundary_review(&context->boundary, current->has_jumped));
    current->has_new_boundary = true;
    if (after->first_side != before.first_side)
        invalidate(context, ELECTRODES_SWAPPED);
    else if (after->bottom != before.bottom)
        invalidate(context, current->plan.is_slab ? SLAB_BOUNDARY_MOVED : FIELD_BOUNDARY_MOVED);
    return was_joined || *is_joined ? look(context) : LEYDEN_SUCCESS;
}

static leyden_status renew_accuracy(worker_context *context)
{
    const atom_system *atoms = &context->atoms;
    const bool was_double = context->queue.use_double;
    accuracy_choice choice;
    load_all_atoms(context);
    TRY(accuracy_review(atoms, &choice));
    TRY(adopt_accuracy(context, choice));
    accuracy_warn(atoms, choice, was_double);
    boundary_set_frame(&context->boundary, atoms->frame.box, atoms->frame.around.height,
                       context->forces.reciprocal.choice.splitting);
    TRY(fit_grid_to_box(context));
    plan_rebuilds(&context->current.plan, atoms, &context->electrodes, true);
    return look(context);
}

leyden_status amend_plan(worker_context *context)
{
    evaluation *current = &context->current;
    const atom_system *atoms = &context->atoms;
    current->has_jumped |= current->moved.since_list > jump_limit(context);
    if (atoms->model->boundary != LEYDEN_BOUNDARY_PERIODIC && !current->has_new_boundary &&
        (current->has_jumped || current->moved.at_boundary))
        TRY(renew_boundary(context));
    if (accuracy_is_due(context))
        TRY(renew_accuracy(context));
    current->plan.rebuilds =
        schedule_amend(&atoms->past, &atoms->frame.box, current->plan.rebuilds, &current->moved);
    if (current->moved.since_sort > halo_limit(context))
        invalidate(context, HALO_OUTGROWN);
    return LEYDEN_SUCCESS;
}

static leyden_status refresh_solver(worker_context *context)
{
    evaluation *current = &context->current;
    electrode_set *electrodes = &context->electrodes;
    if (current->plan.rebuilds.matrix && !current->has_new_reference)
        invalidate(context, REFERENCE_OUTGROWN);
    if (electrodes_have_come_to_rest(electrodes)) {
        invalidate(context, REFERENCE_OUTGROWN);
        TRY(electrodes_return_to_matrix(electrodes));
    }
    current->has_new_reference = current->plan.rebuilds.matrix;
    if (electrodes->count > 0 && !electrodes->has_reference)
        load_all_atoms(context);
    TRY(electrodes_refresh(electrodes));
    if (!electrodes_suit_halo(electrodes))
        invalidate(context, HALO_OUTGROWN);
    return LEYDEN_SUCCESS;
}

/* Slices move only when a list is built, or at any time if there is no list. */
static leyden_status refresh_slices(worker_context *context)
{
    const bool builds_list = context->current.plan.rebuilds.list;
    bool have_moved = false;
    if (builds_list || context->atoms.past.cutoff == 0)
        TRY(sharing_rebalance(&context->sharing, &have_moved));
    if (have_moved) {
        invalidate(context, SLICES_MOVED);
        routes_widen(&context->host.router);
    }
    if (!builds_list || context->forces.tiles.list_has_room)
        return LEYDEN_SUCCESS;
    invalidate(context, BUFFERS_CHANGED);
    return tiles_reserve_list(&context->forces.tiles);
}

leyden_status refresh_tiles(worker_context *context)
{
    const evaluation_plan *plan = &context->current.plan;
    if (plan->looks_first && !context->current.has_motion) {
        TRY(look(context));
        TRY(amend_plan(context));
    } else {
        load_atoms(context);
    }
    if (context->current.runs_ahead)
        queue_peek(&context->queue, &context->host.unawaited->early, context->atoms.arrays.movement,
                   sizeof(motion));
    TRY(refresh_solver(context));
    TRY(refresh_slices(context));
    return refresh_order(context);
}
