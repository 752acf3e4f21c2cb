/* The electrodes' charges: potentials on every rank, the solve on one, and a broadcast. */
#include "engine/context.h"

#include "engine/box.h"
#include "engine/restriction.h"
#include "physics/electrodes.h"
#include "physics/periodic.h"

static electrode_parameters parameters_of(const model_electrode *electrode)
{
    return (electrode_parameters){electrode->potential, electrode->gaussian_width,
                                  electrode->thomas_fermi_scale};
}

static leyden_status upload_rows(leyden_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    atom_arrays *atoms = &context->atoms;
    const size_t by_row = (size_t)atoms->num_electrode_atoms * sizeof(int);
    const size_t table_bytes = (size_t)model->num_electrodes * sizeof(electrode_parameters);
    int *ids = pool_allocate(&context->pool, LEYDEN_MEMORY_HOST, by_row);
    int *electrodes = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_row);
    electrode_parameters *table = pool_allocate(scratch, LEYDEN_MEMORY_HOST, table_bytes);
    TRY(pool_status(scratch));
    TRY(pool_status(&context->pool));
    context->electrodes.row_atoms = ids;
    for (int id = 0, row = 0; id < model->num_atoms; id++) {
        if (model->electrode_of[id] >= 0) {
            ids[row] = id;
            electrodes[row++] = model->electrode_of[id];
        }
    }
    for (int electrode = 0; electrode < model->num_electrodes; electrode++)
        table[electrode] = parameters_of(&model->electrodes[electrode]);
    atoms->matrix_atoms = pool_upload(&context->pool, ids, by_row);
    atoms->matrix_electrodes = pool_upload(&context->pool, electrodes, by_row);
    atoms->electrodes = pool_upload(&context->pool, table, table_bytes);
    return restriction_to_atoms(context->device, model->num_atoms, atoms->num_electrode_atoms, ids,
                                &context->electrodes.restriction);
}

leyden_status set_up_electrodes(leyden_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    if (model->num_electrodes == 0)
        return LEYDEN_SUCCESS;
    TRY(check_matrix_memory(context));
    TRY(upload_rows(context, scratch));
    atom_arrays *atoms = &context->atoms;
    electrode_state *electrodes = &context->electrodes;
    memory_pool *pool = &context->pool;
    const leyden_memory device = LEYDEN_MEMORY_DEVICE;
    const size_t vector = (size_t)atoms->num_electrode_atoms * sizeof(double);
    const size_t slots = (size_t)(atoms->num_slots - atoms->first_electrode_slot);
    atoms->potentials = pool_allocate(pool, device, slots * sizeof(int64_t));
    atoms->matrix_positions = pool_allocate(pool, device, 3 * vector);
    atoms->electrode_charges = pool_allocate(pool, device, vector);
    electrodes->equations.right_hand_side = pool_allocate(pool, device, vector);
    electrodes->equations.solution = pool_allocate(pool, device, vector + sizeof(int64_t));
    if (model->total_charge_is_fixed)
        electrodes->equations.response = electrodes->response = pool_allocate(pool, device, vector);
    electrodes->row_charges = pool_allocate(pool, LEYDEN_MEMORY_PINNED, vector);
    const size_t by_electrode = (size_t)model->num_electrodes * sizeof(double);
    context->current.potentials = pool_allocate(pool, LEYDEN_MEMORY_HOST, by_electrode);
    context->current.charges = pool_allocate(pool, LEYDEN_MEMORY_HOST, by_electrode);
    return pool_status(pool);
}

bool matrix_fits_box(const leyden_context *context)
{
    const electrode_state *electrodes = &context->electrodes;
    return context->model->num_electrodes == 0 ||
           (electrodes->has_matrix &&
            box_distance(&electrodes->matrix_box, &context->current.frame.box) <=
                context->device->options.electrode_tolerance);
}

static void solve_for_charges(leyden_context *context)
{
    const backend_table *backend = context->backend;
    const atom_arrays *atoms = &context->atoms;
    const double *field = context->model->external_field;
    electrode_state *electrodes = &context->electrodes;
    electrode_equations *equations = &electrodes->equations;
    equations->field = (uniform_field){field[0], field[1], field[2]};
    equations->total_charge = context->model->total_charge - context->electrolyte_charge;
    equations->background_potential =
        context->electrolyte_charge *
        background_coefficient(context->pme.splitting, box_volume(&context->current.frame.box));

    backend->assemble(context->state, atoms, equations);
    if (electrodes->inverse) {
        backend->apply_inverse(context->state, atoms, electrodes->inverse, equations);
    } else {
        backend->substitute(context->state, atoms->num_electrode_atoms, electrodes->factor,
                            equations->right_hand_side);
        backend->round_solution(context->state, atoms, equations);
    }
    context->kernels->place_charges(context->state, atoms, equations);
}

leyden_status solve_electrodes(leyden_context *context, const tile_pass *pass)
{
    const atom_arrays *atoms = &context->atoms;
    const int count = atoms->num_electrode_atoms;
    const bool is_solver = context->device->group.rank == SOLVER_RANK;
    use_lane(context, MAIN_LANE);
    begin_stage(context, STAGE_ELECTRODE_POTENTIALS);
    context->kernels->tile_potentials(context->state, pass);
    add_exception_potentials(context, pass);
    order_lanes(context, RECIPROCAL_LANE, MAIN_LANE);

    begin_stage(context, STAGE_ALL_REDUCE);
    TRY(all_reduce(&context->links, atoms->potentials, (size_t)count));
    begin_stage(context, STAGE_SOLVE);
    if (is_solver)
        solve_for_charges(context);
    TRY(broadcast(&context->links, atoms->electrode_charges, count, SOLVER_RANK));
    if (!is_solver)
        context->kernels->place_charges(context->state, atoms, NULL);
    return LEYDEN_SUCCESS;
}

leyden_status check_electrode(const leyden_context *context, int electrode)
{
    if (electrode < 0 || electrode >= context->model->num_electrodes)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no electrode %d: the model has %d", electrode,
                    context->model->num_electrodes);
    return LEYDEN_SUCCESS;
}

static leyden_status check_potential(leyden_context *context, int electrode, double potential)
{
    TRY(enter_context(context));
    TRY(check_electrode(context, electrode));
    if (!isfinite(potential))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the potential of electrode %d is not finite",
                    electrode);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_set_potential(leyden_context *context, int electrode, double potential)
{
    REQUIRE(context);
    const double arguments[] = {electrode, potential + 0.0};
    TRY(ranks_agree_on(&context->device->group, check_potential(context, electrode, potential),
                       extend_fingerprint(0, arguments, sizeof arguments),
                       "the electrode or the potential that they set"));
    context->model->electrodes[electrode].potential = potential;
    const electrode_parameters parameters = parameters_of(&context->model->electrodes[electrode]);
    context->backend->copy(context->state, context->atoms.electrodes + electrode, &parameters,
                           sizeof parameters);
    return LEYDEN_SUCCESS;
}
