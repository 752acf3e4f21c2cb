/* The last three stages of an evaluation, and the streams that let their work overlap. */
#include "engine/stages.h"

static void refresh_list(worker_context *context, const tile_pass *pass)
{
    if (context->current.plan.rebuilds.list)
        tiles_build_list(&context->forces.tiles, pass);
}

static void add_pair_potentials(worker_context *context, const tile_pass *pass, bool with_guess)
{
    use_stream(&context->queue, MAIN_STREAM);
    if (context->current.plan.has_electrodes)
        forces_add_pair_potentials(&context->forces, pass, ELECTROLYTE_AT_ELECTRODES);
    if (with_guess) {
        forces_add_pair_potentials(&context->forces, pass, AMONG_ELECTRODES);
        sum_own_moments(&context->forces.exceptions, ELECTRODE_ATOMS);
    }
}

/* Without electrodes, this is the only pass of PME. Returns whether the solver has put a guess on
 * the electrode atoms, which it makes while the electrolyte is spread. */
static bool start_grid(worker_context *context, const tile_pass *pass)
{
    work_queue *queue = &context->queue;
    const reciprocal_space *space = &context->forces.reciprocal;
    use_stream(queue, RECIPROCAL_STREAM);
    reciprocal_spread(space, ELECTROLYTE_ATOMS, false);
    use_stream(queue, MAIN_STREAM);
    const bool with_guess = electrodes_predict(&context->electrodes, &context->current.moved);
    use_stream(queue, RECIPROCAL_STREAM);
    if (with_guess) {
        order_streams(queue, MAIN_STREAM, RECIPROCAL_STREAM);
        reciprocal_spread(space, ELECTRODE_ATOMS, true);
    }
    if (context->current.plan.has_electrodes)
        reciprocal_find_potentials(space);
    else
        reciprocal_find_forces(space, pass);
    return with_guess;
}

/* A GPU gets what the solve waits for first, before tiles fill it. A CPU needs its tiles first, to
 * have work while it waits for other ranks. */
void find_electrode_potentials(worker_context *context)
{
    work_queue *queue = &context->queue;
    const evaluation_plan *plan = &context->current.plan;
    const tile_pass pass = plan_pass(plan, &context->forces);
    if (plan->is_slab)
        sum_moments(&context->forces.exceptions, ELECTROLYTE_ATOMS);
    tiles_prepare_frame(&context->forces.tiles);
    fork_streams(queue);
    if (queue->traits.is_asynchronous) {
        const bool with_guess = start_grid(context, &pass);
        refresh_list(context, &pass);
        add_pair_potentials(context, &pass, with_guess);
        tiles_start_electrolyte(&context->forces.tiles, &pass);
    } else {
        refresh_list(context, &pass);
        tiles_start_electrolyte(&context->forces.tiles, &pass);
        const bool with_guess = start_grid(context, &pass);
        add_pair_potentials(context, &pass, with_guess);
    }
    use_stream(queue, MAIN_STREAM);
    if (plan->has_electrodes)
        order_streams(queue, RECIPROCAL_STREAM, MAIN_STREAM);
}

leyden_status solve_electrodes(worker_context *context)
{
    const evaluation *current = &context->current;
    if (!current->plan.has_electrodes)
        return LEYDEN_SUCCESS;
    const tile_pass pass = plan_pass(&current->plan, &context->forces);
    const leyden_status status = electrodes_solve(&context->electrodes, &pass);
    note_end_of_solve(&context->queue);
    if (status != LEYDEN_SUCCESS) {
        tiles_finish_electrolyte(&context->forces.tiles);
        join_streams(&context->queue);
    }
    return status;
}

/* The second pass of PME stays in the solve's stream, where it can start early. */
static void add_forces_of_electrodes(worker_context *context, const tile_pass *pass)
{
    const reciprocal_space *space = &context->forces.reciprocal;
    fork_streams(&context->queue);
    use_stream(&context->queue, MAIN_STREAM);
    reciprocal_spread(space, ELECTRODE_ATOMS, true);
    reciprocal_find_forces(space, pass);
    tiles_add_forces(&context->forces.tiles, pass, ELECTRODE_ATOMS);
}

static void add_small_terms(worker_context *context, const tile_pass *pass)
{
    const exception_terms *terms = &context->forces.exceptions;
    use_stream(&context->queue,
               context->current.plan.has_electrodes ? RECIPROCAL_STREAM : MAIN_STREAM);
    begin_stage(&context->queue, STAGE_EXCEPTIONS);
    exceptions_add_forces(terms, &context->halo, pass);
    if (context->current.plan.is_slab)
        sum_moments(terms, ELECTRODE_ATOMS);
    add_single_atom_terms(terms, pass->with_energy ? ATOM_FORCES_AND_ENERGIES : ATOM_FORCES);
}

void accumulate_forces(worker_context *context)
{
    force_field *forces = &context->forces;
    const evaluation_plan *plan = &context->current.plan;
    const tile_pass pass = plan_pass(plan, forces);
    if (plan->has_electrodes)
        add_forces_of_electrodes(context, &pass);
    tiles_finish_electrolyte(&forces->tiles);
    add_small_terms(context, &pass);
    gyration_add_forces(&forces->gyration, forces->expressions.gyration_uniforms,
                        plan->with_virial);
    join_streams(&context->queue);
    if (plan->with_potentials)
        forces_find_all_potentials(forces, &pass);
    if (plan->with_shares)
        forces_find_shares(forces, &pass, plan->request & LEYDEN_ATOM_VIRIALS);
    queue_expect_last_exchange(&context->queue);
    routes_queue(&context->host.router, plan->traffic);
    if (!plan->is_in_stream)
        queue_results(context);
}

void queue_results(worker_context *context)
{
    const bool has_converged = electrodes_verdict(&context->electrodes) == LEYDEN_SUCCESS;
    host_queue_results(&context->host, context->current.plan.with_forces && has_converged);
}

void queue_guest_results(worker_context *context)
{
    const evaluation_plan *plan = &context->current.plan;
    context->host.queued_for_guests = 0;
    if (context->host.num_guests == 0 || plan->is_in_stream)
        return;
    host_queue_for_guests(&context->host, plan->with_forces, plan->zero_electrodes);
    electrodes_queue_fetch(&context->electrodes);
}
