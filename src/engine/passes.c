/* The passes of one evaluation over loaded atoms, and the lanes that let them overlap. Work that
 * needs no electrode charge runs beside the solve. */
#include "engine/context.h"

static void fork_lanes(leyden_context *context)
{
    for (int other = MAIN_LANE + 1; other < NUM_LANES; other++)
        order_lanes(context, MAIN_LANE, (lane)other);
}

static void join_lanes(leyden_context *context)
{
    for (int other = MAIN_LANE + 1; other < NUM_LANES; other++)
        order_lanes(context, (lane)other, MAIN_LANE);
    use_lane(context, MAIN_LANE);
}

static void refresh_list(leyden_context *context, const tile_pass *pass)
{
    if (!context->current.plan.list)
        return;
    use_lane(context, MAIN_LANE);
    begin_stage(context, STAGE_NEIGHBOUR_LIST);
    context->kernels->build_list(context->state, pass, schedule_list_radius(&context->past));
    order_lanes(context, MAIN_LANE, TILE_LANE);
}

static void add_tile_forces(leyden_context *context, const tile_pass *pass, atom_set rows)
{
    if (context->model->method == LEYDEN_METHOD_NONE)
        return;
    use_lane(context, TILE_LANE);
    begin_stage(context, STAGE_TILES);
    context->kernels->tile_forces(context->state, pass, rows);
}

static void add_atom_terms(leyden_context *context, const tile_pass *pass)
{
    const double *field = context->model->external_field;
    const index_range ids = slice_of_items(context->share, context->atoms.num_atoms, RUN_SIZE);
    use_lane(context, ATOM_LANE);
    begin_stage(context, STAGE_EXCEPTIONS);
    add_exception_forces(context, pass);
    if (ids.begin < ids.end &&
        (pass->with_energy || field[0] != 0 || field[1] != 0 || field[2] != 0))
        context->backend->atom_terms(context->state, &context->atoms, ids,
                                     (uniform_field){field[0], field[1], field[2]},
                                     context->pme.splitting, pass->with_energy);
}

static leyden_status accumulate_forces(leyden_context *context, const tile_pass *pass)
{
    solve_reciprocal(context, ELECTROLYTE_ATOMS);
    refresh_list(context, pass);
    add_tile_forces(context, pass, ELECTROLYTE_ATOMS);
    if (context->atoms.num_electrode_atoms > 0) {
        TRY(solve_electrodes(context, pass));
        fork_lanes(context);
        solve_reciprocal(context, ELECTRODE_ATOMS);
        add_tile_forces(context, pass, ELECTRODE_ATOMS);
    }
    add_atom_terms(context, pass);
    return add_gyration_forces(context);
}

static leyden_status sum_over_ranks(leyden_context *context)
{
    const atom_arrays *atoms = &context->atoms;
    if (context->device->group.size == 1)
        return LEYDEN_SUCCESS;
    begin_stage(context, STAGE_ALL_REDUCE);
    const size_t words = (size_t)((int64_t *)(atoms->totals + 1) - atoms->forces);
    TRY(all_reduce(&context->links, atoms->forces, words));
    context->backend->check_headroom(context->state, atoms);
    return LEYDEN_SUCCESS;
}

static leyden_status run_passes(leyden_context *context)
{
    const int request = context->current.request;
    const tile_pass pass = {.atoms = &context->atoms,
                            .box = &context->current.frame.box,
                            .law = &context->law,
                            .slice = context->slice,
                            .with_energy = request & LEYDEN_ENERGY,
                            .skip_electrode_pairs =
                                request & LEYDEN_NO_ELECTRODE_FORCES && !(request & LEYDEN_ENERGY)};
    fork_lanes(context);
    const leyden_status status = accumulate_forces(context, &pass);
    join_lanes(context);
    TRY(status);
    TRY(sum_over_ranks(context));
    queue_results(context);
    return LEYDEN_SUCCESS;
}

/* Collectives, stage marks and the triangular solves' library calls stay out of recordings. */
static bool can_record(const leyden_context *context)
{
    return !context->backend->is_host && context->is_settled && !context->times_stages &&
           context->device->group.size == 1 && !context->electrodes.factor;
}

leyden_status queue_passes(leyden_context *context)
{
    if (!can_record(context))
        return run_passes(context);
    const int recording = context->current.request * 2 + context->current.plan.list;
    if (context->backend->replay(context->state, recording))
        return LEYDEN_SUCCESS;
    const leyden_status status = run_passes(context);
    context->backend->finish_recording(context->state, recording);
    return status;
}
