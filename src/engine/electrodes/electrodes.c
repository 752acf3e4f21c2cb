/* The electrodes' charges: which solver finds them, when it must start anew, and one solve. */
#include "engine/context.h"

#include "engine/atoms/box.h"
#include "engine/queue/restriction.h"

#include <math.h>
#include <stdio.h>

/* After this many matrices, the electrodes or the box count as moving. */
enum { PATIENT_BUILDS = 3 };

/* The patience doubles whenever a return to the matrix has lasted less than WORTHWHILE times it. */
enum { LEAST_PATIENCE = 20, MOST_PATIENCE = 1 << 20, WORTHWHILE = 10 };

/* nm that electrodes move before a thermopotentiostat's capacitance is found again. It is about a
 * hundredth of their distance, and more than most thermal vibrations. */
#define CAPACITANCE_TOLERANCE 0.02

/* Bytes that `auto` leaves free beside the matrix, for what is allocated after it is chosen. */
#define LIST_BYTES_PER_ATOM 1024.0
#define GPU_LIBRARY_BYTES 0.25e9
#define NCCL_BYTES 1e9

static leyden_status upload_rows(worker_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    atom_arrays *atoms = &context->atoms;
    const size_t size = (size_t)atoms->num_electrode_atoms;
    int *ids = context->electrodes.row_atoms =
        pool_allocate(&context->pool, LEYDEN_MEMORY_HOST, size * sizeof(int));
    int *electrodes = pool_allocate(scratch, LEYDEN_MEMORY_HOST, size * sizeof(int));
    double *hardnesses = pool_allocate(scratch, LEYDEN_MEMORY_HOST, size * sizeof(double));
    const int *row_of =
        pool_download(scratch, atoms->matrix_row_of, (size_t)model->num_atoms * sizeof(int));
    TRY(pool_status(scratch));
    TRY(pool_status(&context->pool));
    for (int id = 0; id < model->num_atoms; id++) {
        if (row_of[id] >= 0) {
            ids[row_of[id]] = id;
            electrodes[row_of[id]] = model->electrode_of[id];
            hardnesses[row_of[id]] = model->hardnesses ? model->hardnesses[id] : 0;
        }
    }
    atoms->matrix_atoms = pool_upload(&context->pool, ids, size * sizeof(int));
    atoms->matrix_electrodes = pool_upload(&context->pool, electrodes, size * sizeof(int));
    atoms->hardnesses = pool_upload(&context->pool, hardnesses, size * sizeof(double));
    return restriction_to_atoms(context->device, model->num_atoms, atoms->num_electrode_atoms, ids,
                                &context->electrodes.restriction);
}

leyden_status set_up_electrodes(worker_context *context, memory_pool *scratch)
{
    const size_t count = (size_t)context->model->num_electrodes;
    if (count == 0)
        return LEYDEN_SUCCESS;
    TRY(upload_rows(context, scratch));
    atom_arrays *atoms = &context->atoms;
    electrode_state *electrodes = &context->electrodes;
    memory_pool *pool = &context->pool;
    const leyden_memory device = LEYDEN_MEMORY_DEVICE, host = LEYDEN_MEMORY_HOST;
    const size_t by_row = (size_t)atoms->num_electrode_atoms * sizeof(double);
    const size_t by_electrode = count * sizeof(double);
    atoms->matrix_positions = pool_allocate(pool, device, 3 * by_row);
    atoms->electrode_charges = pool_allocate(pool, device, by_row + by_electrode);
    atoms->electrodes = pool_allocate(pool, device, count * sizeof(electrode_parameters));
    electrodes->equations.right_hand_side = pool_allocate(pool, device, by_row);
    electrodes->equations.solution = pool_allocate(pool, device, by_row + sizeof(int64_t));
    electrodes->equations.targets = pool_allocate(pool, device, by_electrode);
    electrodes->constrained_sums = pool_allocate(pool, device, count * sizeof(int64_t));
    electrodes->row_charges = pool_allocate(pool, LEYDEN_MEMORY_PINNED, by_row + by_electrode);
    electrodes->table = pool_allocate(pool, host, count * sizeof(electrode_parameters));
    electrodes->targets = pool_allocate(pool, host, by_electrode);
    context->current.potentials = pool_allocate(pool, host, by_electrode);
    context->current.charges = pool_allocate(pool, host, by_electrode);
    electrodes->patience = LEAST_PATIENCE;
    TRY(pool_status(pool));
    return set_up_cg(context, scratch);
}

static leyden_solver requested_solver(const worker_context *context)
{
    const leyden_solver option = context->device->options.solver;
    return option != LEYDEN_SOLVER_AUTO ? option : context->model->solver;
}

static void use_solver(worker_context *context, leyden_solver solver, const char *reason)
{
    electrode_state *electrodes = &context->electrodes;
    electrodes->solver = solver;
    (void)snprintf(electrodes->solver_reason, sizeof electrodes->solver_reason, "%s", reason);
}

static double bytes_beside_matrix(const worker_context *context)
{
    const leyden_model *model = context->model;
    const int num_ranks = context->device->group.size;
    pme_grid grid = context->grid;
    if (grid.order == 0 && model->has_box) {
        const double_box box = make_box(model->box);
        (void)choose_pme_grid(model, &context->pme, &box, &grid);
    }
    const double libraries = GPU_LIBRARY_BYTES + (num_ranks > 1) * NCCL_BYTES;
    return grid_bytes(context, &grid) + LIST_BYTES_PER_ATOM * model->num_atoms / num_ranks +
           (context->backend->is_cpu ? 0 : libraries);
}

/* Only a lack of memory makes `auto` leave the matrix. Other failures are passed on. */
static leyden_status fall_back(worker_context *context, leyden_status status)
{
    if (status != LEYDEN_ERROR_MEMORY || requested_solver(context) != LEYDEN_SOLVER_AUTO)
        return status;
    release_matrix(context);
    use_solver(context, LEYDEN_SOLVER_CG, "the matrix does not fit in memory");
    return LEYDEN_SUCCESS;
}

leyden_status choose_solver(worker_context *context)
{
    const leyden_solver requested = requested_solver(context);
    release_matrix(context); /* so that its memory counts as free */
    if (context->model->num_electrodes == 0) {
        use_solver(context, LEYDEN_SOLVER_AUTO, "there are no electrodes");
    } else if (requested != LEYDEN_SOLVER_AUTO) {
        use_solver(context, requested, "it was asked for");
        if (requested == LEYDEN_SOLVER_MATRIX)
            return ranks_agree(&context->device->group, check_matrix_memory(context, 0));
    } else if (context->model->electrodes_move) {
        use_solver(context, LEYDEN_SOLVER_CG, "electrode atoms move");
    } else if (context->electrodes.references > PATIENT_BUILDS) {
        use_solver(context, LEYDEN_SOLVER_CG, "electrode atoms or the box keep moving");
    } else {
        use_solver(context, LEYDEN_SOLVER_MATRIX,
                   "the electrodes stand still and their matrix fits in memory");
        const leyden_status status = check_matrix_memory(context, bytes_beside_matrix(context));
        return fall_back(context, ranks_agree(&context->device->group, status));
    }
    return LEYDEN_SUCCESS;
}

/* Whether `auto` has left the matrix, and it is time to see if things have come to rest. */
static bool may_return_to_matrix(const worker_context *context)
{
    const electrode_state *electrodes = &context->electrodes;
    return requested_solver(context) == LEYDEN_SOLVER_AUTO && !context->model->electrodes_move &&
           electrodes->references > PATIENT_BUILDS && electrodes->age >= electrodes->patience;
}

double reference_tolerance(const worker_context *context)
{
    const double tolerance = context->device->options.electrode_tolerance;
    if (context->electrodes.solver == LEYDEN_SOLVER_MATRIX || may_return_to_matrix(context))
        return tolerance;
    return context->model->thermopotentiostat.time_constant > 0
               ? fmax(tolerance, CAPACITANCE_TOLERANCE)
               : INFINITY;
}

bool reference_fits_box(const worker_context *context)
{
    const electrode_state *electrodes = &context->electrodes;
    return context->model->num_electrodes == 0 ||
           (electrodes->has_reference &&
            box_distance(&electrodes->matrix_box, &context->current.frame.box) <=
                reference_tolerance(context));
}

leyden_status adopt_reference(worker_context *context)
{
    electrode_state *electrodes = &context->electrodes;
    forget_recordings(context);
    electrodes->has_responses = false;
    describe_controls(context);
    upload_controls(context);
    if (electrodes->solver == LEYDEN_SOLVER_MATRIX)
        TRY(fall_back(context, refresh_matrix(context)));
    electrodes->has_reference = true;
    return LEYDEN_SUCCESS;
}

static leyden_status renew_reference(worker_context *context)
{
    electrode_state *electrodes = &context->electrodes;
    const bool gives_up =
        electrodes->solver == LEYDEN_SOLVER_MATRIX && electrodes->references == PATIENT_BUILDS;
    begin_stage(context, STAGE_MATRIX);
    queue_restriction(electrodes->restriction, context->atoms.positions,
                      context->atoms.matrix_positions);
    electrodes->matrix_box = context->current.frame.box;
    electrodes->matrix_height = context->current.frame.around.height;
    electrodes->empty_capacitance = 0;
    if (gives_up) {
        electrodes->references++;
        electrodes->patience = electrodes->age / WORTHWHILE >= electrodes->patience
                                   ? LEAST_PATIENCE
                                   : electrodes->patience;
        context->cg.past = (cg_memory){0};
        if (requested_solver(context) == LEYDEN_SOLVER_AUTO)
            TRY(choose_solver(context));
        device_warn(
            context->device,
            "the electrode matrix has been rebuilt again and again, which is slow: electrode "
            "atoms or the box keep moving by more than %g nm; %s",
            context->device->options.electrode_tolerance,
            electrodes->solver == LEYDEN_SOLVER_CG ? "conjugate gradients take over"
                                                   : "use solver: cg");
    }
    electrodes->age = 0;
    TRY(adopt_reference(context));
    electrodes->references += electrodes->references < PATIENT_BUILDS;
    return LEYDEN_SUCCESS;
}

/* One matrix is ventured: the next motion leaves it again. */
static leyden_status return_to_matrix(worker_context *context)
{
    electrode_state *electrodes = &context->electrodes;
    electrodes->references = PATIENT_BUILDS - 1;
    electrodes->patience *= electrodes->patience < MOST_PATIENCE ? 2 : 1;
    electrodes->has_reference = false;
    return choose_solver(context);
}

leyden_status refresh_electrodes(worker_context *context)
{
    electrode_state *electrodes = &context->electrodes;
    if (context->model->num_electrodes == 0)
        return LEYDEN_SUCCESS;
    if (electrodes->has_reference && may_return_to_matrix(context))
        TRY(return_to_matrix(context));
    if (!electrodes->has_reference)
        TRY(renew_reference(context));
    if (!electrodes->has_responses)
        TRY(refresh_responses(context));
    if (!electrodes->has_controls) {
        if (context->model->thermopotentiostat.time_constant == 0)
            TRY(model_check_total_charge(context->model));
        describe_controls(context);
        upload_controls(context);
    }
    electrodes->equations.around = context->current.frame.around;
    return LEYDEN_SUCCESS;
}

static void solve_by_matrix(worker_context *context)
{
    const backend_table *backend = context->backend;
    const atom_arrays *atoms = &context->atoms;
    const electrode_state *electrodes = &context->electrodes;
    const electrode_equations *equations = &electrodes->equations;
    backend->assemble(context->state, atoms, equations);
    if (electrodes->factor) {
        backend->substitute(context->state, atoms->num_electrode_atoms, electrodes->factor,
                            equations->right_hand_side);
        backend->round_solution(context->state, atoms, equations);
    } else {
        backend->apply_inverse(context->state, atoms, electrodes->own_tiles,
                               tiles_of_rank(context, context->sharing.team.rank), equations);
    }
    if (context->sharing.shares_solve)
        communicate_for_solve(context, SUM_AT_ALL, equations->solution,
                              atoms->num_electrode_atoms + 1);
    if (equations->constrained_sums == electrodes->constrained_sums)
        backend->sum_constraints(context->state, atoms, equations);
    /* A rehearsal has a part of the sums only, and goes on with the last real charges. */
    context->kernels->place_charges(context->state, atoms,
                                    context->rehearsal.is_on ? NULL : equations);
}

leyden_status solve_electrodes(worker_context *context, const tile_pass *pass)
{
    const atom_arrays *atoms = &context->atoms;
    const int count = atoms->num_electrode_atoms;
    const bool is_iterative = context->electrodes.solver == LEYDEN_SOLVER_CG;
    const bool all_solve = is_iterative || context->sharing.shares_solve;
    use_lane(context, MAIN_LANE);
    begin_stage(context, STAGE_ELECTRODE_POTENTIALS);
    context->kernels->tile_potentials(context->state, pass, ELECTROLYTE_AT_ELECTRODES);
    add_exception_potentials(context, pass, ELECTROLYTE_AT_ELECTRODES);
    order_lanes(context, RECIPROCAL_LANE, MAIN_LANE);

    begin_stage(context, STAGE_SOLVE);
    communicate_for_solve(context, all_solve ? SUM_AT_ALL : SUM_AT_ROOT,
                          atoms->potentials + atoms->first_electrode_slot, count);
    if (is_iterative)
        return solve_by_cg(context);
    if (all_solve || is_solver(context))
        solve_by_matrix(context);
    if (all_solve)
        return LEYDEN_SUCCESS;
    communicate_for_solve(context, BROADCAST, atoms->electrode_charges,
                          count + atoms->num_electrodes);
    if (!is_solver(context))
        context->kernels->place_charges(context->state, atoms, NULL);
    return LEYDEN_SUCCESS;
}
