/* The passes of one evaluation over loaded atoms, and the lanes that let them overlap. Work that
 * needs no electrode charge runs beside the solve. */
#include "engine/context.h"

#include "physics/electrodes.h"
#include "physics/slots.h"

/* Rows for each thread that a CPU takes from its backlog between two looks at a collective. */
enum { BACKLOG_ROWS = 12 };

tile_pass describe_pass(const worker_context *context)
{
    const int request = context->current.request;
    return (tile_pass){.atoms = &context->atoms,
                       .box = &context->current.frame.box,
                       .law = &context->law,
                       .slice = context->slice,
                       .with_energy = request & LEYDEN_ENERGY,
                       .with_virial = request & LEYDEN_VIRIAL,
                       .skip_electrode_pairs =
                           request & LEYDEN_NO_ELECTRODE_FORCES && !(request & LEYDEN_ENERGY)};
}

static void fork_lanes(worker_context *context)
{
    for (int other = MAIN_LANE + 1; other < NUM_LANES; other++)
        order_lanes(context, MAIN_LANE, (lane)other);
}

static void join_lanes(worker_context *context)
{
    for (int other = MAIN_LANE + 1; other < NUM_LANES; other++)
        order_lanes(context, (lane)other, MAIN_LANE);
    use_lane(context, MAIN_LANE);
}

static void refresh_list(worker_context *context, const tile_pass *pass)
{
    if (!context->current.plan.list)
        return;
    use_lane(context, MAIN_LANE);
    begin_stage(context, STAGE_NEIGHBOUR_LIST);
    context->kernels->build_list(context->state, pass, schedule_list_radius(&context->past));
    order_lanes(context, MAIN_LANE, TILE_LANE);
}

static void add_tile_forces(worker_context *context, const tile_pass *pass, atom_set rows)
{
    if (context->model->method == LEYDEN_METHOD_NONE)
        return;
    use_lane(context, TILE_LANE);
    begin_step(context,
               (trace_step){.kind = WORK_STEP,
                            .stage = STAGE_TILES,
                            .is_of_electrodes = rows == ELECTRODE_ATOMS},
               false);
    context->kernels->tile_forces(context->state, pass, rows);
}

static void work_off(worker_context *context, int most)
{
    index_range *backlog = &context->sharing.backlog;
    const int end = backlog->end - backlog->begin < most ? backlog->end : backlog->begin + most;
    tile_pass pass = describe_pass(context);
    pass.slice = (tile_slice){first_tile_of_row(backlog->begin),
                              first_tile_of_row(end) - first_tile_of_row(backlog->begin)};
    const int before =
        begin_step(context, (trace_step){.kind = WORK_STEP, .stage = STAGE_TILES}, true);
    context->kernels->tile_forces(context->state, &pass, ELECTROLYTE_ATOMS);
    resume_step(context, before);
    backlog->begin = end;
}

bool work_on_backlog(void *data)
{
    worker_context *context = data;
    const bool has_rows = context->sharing.backlog.begin < context->sharing.backlog.end;
    if (has_rows)
        work_off(context, BACKLOG_ROWS * context->device->bound.threads);
    return has_rows;
}

/* What a GPU does by the priorities of its lanes, CPUs that wait for each other do by hand. */
static void start_electrolyte_tiles(worker_context *context, const tile_pass *pass)
{
    refresh_list(context, pass);
    if (context->backend->is_cpu && context->device->group.size > 1)
        context->sharing.backlog = rows_of(&context->atoms, context->slice, ELECTROLYTE_ATOMS);
    else
        add_tile_forces(context, pass, ELECTROLYTE_ATOMS);
}

static void add_atom_terms(worker_context *context, atom_output output)
{
    const surroundings *around = &context->current.frame.around;
    const index_range ids = slice_of_items(context->share, context->atoms.num_atoms, RUN_SIZE);
    if (ids.begin < ids.end && (output != ATOM_FORCES || has_atom_forces(around)))
        context->backend->atom_terms(context->state, &context->atoms, ids, around, output);
}

static void add_small_terms(worker_context *context, const tile_pass *pass)
{
    use_lane(context, ATOM_LANE);
    begin_stage(context, STAGE_EXCEPTIONS);
    add_exception_forces(context, pass);
    if (context->current.frame.around.is_slab)
        sum_moments(context, ELECTRODE_ATOMS);
    add_atom_terms(context, pass->with_energy ? ATOM_FORCES_AND_ENERGIES : ATOM_FORCES);
}

static leyden_status accumulate_forces(worker_context *context, const tile_pass *pass)
{
    const bool has_electrodes = context->atoms.num_electrodes > 0;
    if (context->backend->is_cpu)
        start_electrolyte_tiles(context, pass);
    use_lane(context, RECIPROCAL_LANE);
    spread_charges(context, ELECTROLYTE_ATOMS, false);
    if (has_electrodes)
        find_grid_potentials(context, ELECTRODE_ATOMS);
    else
        find_grid_forces(context);
    if (!context->backend->is_cpu) /* whose chain of short kernels is queued first */
        start_electrolyte_tiles(context, pass);
    if (has_electrodes) {
        TRY(solve_electrodes(context, pass));
        context->timing.is_after_solve = true;
        fork_lanes(context);
        use_lane(context, RECIPROCAL_LANE);
        if (context->electrodes.solver == LEYDEN_SOLVER_CG) /* which has used the grid */
            spread_charges(context, ELECTROLYTE_ATOMS, false);
        spread_charges(context, ELECTRODE_ATOMS, true);
        find_grid_forces(context);
        add_tile_forces(context, pass, ELECTRODE_ATOMS);
    }
    if (context->sharing.backlog.begin < context->sharing.backlog.end)
        work_off(context, context->sharing.backlog.end);
    add_small_terms(context, pass);
    add_gyration_forces(context);
    return LEYDEN_SUCCESS;
}

static void find_atom_potentials(worker_context *context, const tile_pass *pass)
{
    const atom_arrays *atoms = &context->atoms;
    begin_stage(context, STAGE_TILES);
    context->backend->clear(context->state, atoms->potentials,
                            (size_t)atoms->num_slots * sizeof(int64_t));
    if (context->model->method != LEYDEN_METHOD_NONE)
        context->kernels->tile_potentials(context->state, pass, AMONG_ALL);
    begin_stage(context, STAGE_EXCEPTIONS);
    add_exception_potentials(context, pass, AMONG_ALL);
    sum_moments(context, ELECTROLYTE_ATOMS);
    sum_moments(context, ELECTRODE_ATOMS);
    add_atom_terms(context, ATOM_POTENTIALS);
    add_grid_potentials(context, ELECTROLYTE_ATOMS);
    add_grid_potentials(context, ELECTRODE_ATOMS);
    sum_at_all(context, atoms->potentials, atoms->num_slots);
}

static leyden_status run_passes(worker_context *context)
{
    const tile_pass pass = describe_pass(context);
    if (context->current.frame.around.is_slab)
        sum_moments(context, ELECTROLYTE_ATOMS);
    fork_lanes(context);
    const leyden_status status = accumulate_forces(context, &pass);
    context->sharing.backlog = (index_range){0, 0};
    join_lanes(context);
    TRY(status);
    if (context->current.request & LEYDEN_POTENTIALS)
        find_atom_potentials(context, &pass);
    route_results(context);
    queue_results(context);
    return LEYDEN_SUCCESS;
}

/* Conjugate gradients wait for the device, so they record single iterations instead. */
leyden_status queue_passes(worker_context *context)
{
    if (context->electrodes.solver == LEYDEN_SOLVER_CG)
        return run_passes(context);
    return queue_recorded(context, context->current.request * 2 + context->current.plan.list,
                          run_passes);
}
