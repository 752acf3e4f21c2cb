/* Chooses the solver, and keeps it up to date. */
#include "engine/electrodes/electrodes.h"

#include "engine/atoms/box.h"
#include "engine/queue/restriction.h"

#include <math.h>

/* After this many matrices, the electrodes or the box count as moving. */
enum { PATIENT_BUILDS = 3 };

/* The patience doubles whenever a return to the matrix has lasted less than WORTHWHILE times it. */
enum { LEAST_PATIENCE = 20, MOST_PATIENCE = 1 << 20, WORTHWHILE = 10 };

/* How far electrodes move, in nm, before a thermopotentiostat's capacitance is found again. It is
 * about a hundredth of their distance, and more than most thermal vibrations. */
#define CAPACITANCE_TOLERANCE 0.02

/* `auto` leaves room beside the matrix for the neighbour list, which is allocated later. */
#define LIST_BYTES_PER_ATOM 1024.0

static const solver_table no_solver = {.kind = LEYDEN_SOLVER_AUTO, .can_be_recorded = true};

leyden_status electrodes_set_up(electrode_set *electrodes, atom_system *atoms,
                                const force_field *forces, memory_pool *scratch)
{
    work_queue *queue = atoms->queue;
    const int count = atoms->model->num_electrodes;
    electrode_system *system = &electrodes->system;
    *electrodes = (electrode_set){.count = count,
                                  .system = {.queue = queue, .atoms = atoms, .forces = forces},
                                  .matrix = {.system = system,
                                             .entries.queue = queue,
                                             .pool.device = queue->device,
                                             .kept_pool.device = queue->device,
                                             .response_pool.device = queue->device},
                                  .solver = &no_solver,
                                  .solver_reason = "there are no electrodes"};
    if (count == 0)
        return LEYDEN_SUCCESS;
    TRY(system_set_up(system, scratch));
    electrodes->history.patience = LEAST_PATIENCE;
    electrodes->row_charges = pool_allocate(&queue->pool, LEYDEN_MEMORY_PINNED,
                                            ((size_t)system->size + count) * sizeof(double));
    electrodes->charges = pool_allocate(&queue->pool, LEYDEN_MEMORY_HOST, count * sizeof(double));
    electrodes->potentials =
        pool_allocate(&queue->pool, LEYDEN_MEMORY_HOST, count * sizeof(double));
    return cg_set_up(&electrodes->cg, system);
}

static void release_solver(const electrode_set *electrodes)
{
    if (electrodes->solver && electrodes->solver->release)
        electrodes->solver->release(electrodes->solver_state);
}

void electrodes_release(electrode_set *electrodes)
{
    release_solver(electrodes);
    leyden_restriction_destroy(electrodes->system.restriction);
}

static leyden_solver requested_solver(const electrode_set *electrodes)
{
    const electrode_system *system = &electrodes->system;
    const leyden_solver option = system->queue->options->solver;
    return option != LEYDEN_SOLVER_AUTO ? option : system->atoms->model->solver;
}

/* Releases the solver that was in use, so that its memory counts as free. */
static void use_solver(electrode_set *electrodes, leyden_solver kind, const char *reason)
{
    electrode_system *system = &electrodes->system;
    release_solver(electrodes);
    if (kind == LEYDEN_SOLVER_CG) {
        electrodes->solver = &iterative_solver;
        electrodes->solver_state = &electrodes->cg;
    } else {
        electrodes->solver = system->queue->use_double ? &factor_solver : &inverse_solver;
        electrodes->solver_state = &electrodes->matrix;
    }
    electrodes->solver_reason = reason;
    if (electrodes->solver->select)
        electrodes->solver->select(electrodes->solver_state);
}

static leyden_status check_memory(const electrode_set *electrodes, double reserve)
{
    const electrode_system *system = &electrodes->system;
    if (!electrodes->solver->check_memory)
        return LEYDEN_SUCCESS;
    return ranks_agree(system->queue->group,
                       electrodes->solver->check_memory(electrodes->solver_state, reserve));
}

static double bytes_beside_matrix(const electrode_system *system)
{
    return reciprocal_memory(&system->forces->reciprocal) +
           LIST_BYTES_PER_ATOM * system->atoms->model->num_atoms / system->queue->group->size +
           system->queue->traits.library_bytes;
}

/* Only a lack of memory makes `auto` leave the matrix. Other failures are passed on. */
static leyden_status fall_back(electrode_set *electrodes, leyden_status status)
{
    if (status != LEYDEN_ERROR_MEMORY || requested_solver(electrodes) != LEYDEN_SOLVER_AUTO)
        return status;
    use_solver(electrodes, LEYDEN_SOLVER_CG, "the matrix does not fit in memory");
    return LEYDEN_SUCCESS;
}

/* Collective. A matrix that a file keeps is worth any set-up. The solver rank's file counts. */
static leyden_status weigh_set_up(const electrode_system *system, bool *is_too_long)
{
    const work_queue *queue = system->queue;
    const bool is_large = system->size > queue->traits.most_matrix_rows;
    *is_too_long = is_large && !queue->options->matrix_file[0];
    return is_large ? ranks_broadcast(queue->group, is_too_long, sizeof *is_too_long,
                                      queue->options->solver_rank)
                    : LEYDEN_SUCCESS;
}

/* Wherever the matrix can be built, its compressed inverse is faster than conjugate gradients. */
leyden_status electrodes_choose_solver(electrode_set *electrodes)
{
    electrode_system *system = &electrodes->system;
    if (electrodes->count == 0)
        return LEYDEN_SUCCESS;
    const leyden_solver requested = requested_solver(electrodes);
    cg_choose_tolerance(&electrodes->cg);
    if (requested != LEYDEN_SOLVER_AUTO) {
        use_solver(electrodes, requested, "it was asked for");
        return check_memory(electrodes, 0);
    }
    bool is_too_long = false;
    TRY(weigh_set_up(system, &is_too_long));
    if (system->atoms->model->electrodes_move)
        use_solver(electrodes, LEYDEN_SOLVER_CG, "electrode atoms move");
    else if (electrodes->history.references > PATIENT_BUILDS)
        use_solver(electrodes, LEYDEN_SOLVER_CG, "electrode atoms or the box keep moving");
    else if (is_too_long)
        use_solver(electrodes, LEYDEN_SOLVER_CG, "the matrix would take too long to build");
    else
        use_solver(electrodes, LEYDEN_SOLVER_MATRIX,
                   "the electrodes stand still and their matrix fits in memory");
    return fall_back(electrodes, check_memory(electrodes, bytes_beside_matrix(system)));
}

/* Whether `auto` has left the matrix, and it is time to see if things have come to rest. */
static bool may_return_to_matrix(const electrode_set *electrodes)
{
    const electrode_system *system = &electrodes->system;
    return requested_solver(electrodes) == LEYDEN_SOLVER_AUTO &&
           !system->atoms->model->electrodes_move &&
           electrodes->history.references > PATIENT_BUILDS &&
           electrodes->history.age >= electrodes->history.patience;
}

bool electrodes_have_come_to_rest(const electrode_set *electrodes)
{
    return electrodes->has_reference && may_return_to_matrix(electrodes);
}

double electrodes_tolerance(const electrode_set *electrodes)
{
    const electrode_system *system = &electrodes->system;
    const double tolerance = system->queue->options->electrode_tolerance;
    if (electrodes->solver->kind == LEYDEN_SOLVER_MATRIX || may_return_to_matrix(electrodes))
        return tolerance;
    return fmax(tolerance, system->atoms->model->thermopotentiostat.time_constant > 0
                               ? CAPACITANCE_TOLERANCE
                               : PRECONDITIONER_TOLERANCE);
}

bool electrodes_fit_box(const electrode_set *electrodes)
{
    const electrode_system *system = &electrodes->system;
    return system->atoms->model->num_electrodes == 0 ||
           (electrodes->has_reference &&
            box_distance(&electrodes->reference_box, &system->atoms->frame.box) <=
                electrodes_tolerance(electrodes));
}

static leyden_status refresh_owners(electrode_set *electrodes)
{
    electrode_system *system = &electrodes->system;
    if (system->owners.is_current || system->queue->team.size == 1)
        return LEYDEN_SUCCESS;
    memory_pool scratch = {.device = system->queue->device};
    const leyden_status status = electrodes->solver->divide(electrodes->solver_state, &scratch);
    pool_release(&scratch);
    return name_purpose("the messages of the solve", status);
}

leyden_status electrodes_adopt_reference(electrode_set *electrodes)
{
    electrode_system *system = &electrodes->system;
    electrodes->reference_box = system->atoms->frame.box;
    electrodes->reference_height = system->atoms->frame.around.height;
    describe_controls(system);
    upload_controls(system);
    electrodes->matrix.is_short_lived = electrodes->history.references > PATIENT_BUILDS;
    leyden_status status = electrodes->solver->build(electrodes->solver_state);
    if (status != LEYDEN_SUCCESS && electrodes->solver->kind == LEYDEN_SOLVER_MATRIX) {
        TRY(fall_back(electrodes, status));
        status = electrodes->solver->build(electrodes->solver_state);
    }
    TRY(status);
    TRY(refresh_owners(electrodes));
    electrodes->has_reference = true;
    return LEYDEN_SUCCESS;
}

static leyden_status renew_reference(electrode_set *electrodes)
{
    electrode_system *system = &electrodes->system;
    const bool gives_up = electrodes->solver->kind == LEYDEN_SOLVER_MATRIX &&
                          electrodes->history.references == PATIENT_BUILDS;
    begin_stage(system->queue, STAGE_MATRIX);
    queue_restriction(system->restriction, system->atoms->arrays.positions,
                      system->atoms->arrays.matrix_positions);
    electrodes->empty_capacitance = 0;
    if (gives_up) {
        electrodes->history.references++;
        if (electrodes->history.age / WORTHWHILE >= electrodes->history.patience)
            electrodes->history.patience = LEAST_PATIENCE;
        electrodes->cg.past = (cg_memory){0};
        if (requested_solver(electrodes) == LEYDEN_SOLVER_AUTO)
            TRY(electrodes_choose_solver(electrodes));
        device_warn(
            system->queue->device,
            "the electrode matrix has been rebuilt again and again, which is slow: electrode "
            "atoms or the box keep moving by more than %g nm; %s",
            system->queue->options->electrode_tolerance,
            electrodes->solver->kind == LEYDEN_SOLVER_CG ? "conjugate gradients take over"
                                                         : "use solver: cg");
    }
    electrodes->history.age = 0;
    TRY(electrodes_adopt_reference(electrodes));
    electrodes->history.references += electrodes->history.references < PATIENT_BUILDS;
    return LEYDEN_SUCCESS;
}

leyden_status electrodes_return_to_matrix(electrode_set *electrodes)
{
    electrodes->history.references = PATIENT_BUILDS - 1;
    electrodes->history.patience *= electrodes->history.patience < MOST_PATIENCE ? 2 : 1;
    return electrodes_choose_solver(electrodes);
}

leyden_status electrodes_refresh(electrode_set *electrodes)
{
    electrode_system *system = &electrodes->system;
    if (electrodes->count == 0)
        return LEYDEN_SUCCESS;
    if (!electrodes->has_reference)
        TRY(renew_reference(electrodes));
    TRY(refresh_owners(electrodes));
    if (!electrodes->has_controls)
        describe_controls(system);
    if (!electrodes->has_responses && electrodes->solver->constrain)
        TRY(electrodes->solver->constrain(electrodes->solver_state, electrodes->reference_height));
    electrodes->has_responses = true;
    if (!electrodes->has_controls) {
        if (system->atoms->model->thermopotentiostat.time_constant == 0)
            TRY(model_check_total_charge(system->atoms->model));
        upload_controls(system);
    }
    electrodes->has_controls = true;
    system->equations.around = system->atoms->frame.around;
    return LEYDEN_SUCCESS;
}

bool electrodes_suit_halo(const electrode_set *electrodes)
{
    return electrodes->count == 0 || electrodes->system.owners.suit_halo;
}

void electrodes_declare_needs(const electrode_set *electrodes, const worker_halo *halo)
{
    if (electrodes->count > 0)
        owners_declare_needs(&electrodes->system.owners, halo);
}

leyden_status electrodes_follow_halo(electrode_set *electrodes, const worker_halo *halo,
                                     bool *keeps_sizes)
{
    if (electrodes->count == 0)
        return LEYDEN_SUCCESS;
    memory_pool scratch = {.device = electrodes->system.queue->device};
    listed_rows held = {0};
    leyden_status status =
        owners_follow_halo(&electrodes->system.owners, halo, &scratch, &held, keeps_sizes);
    if (status == LEYDEN_SUCCESS && electrodes->solver->follow_halo)
        status =
            electrodes->solver->follow_halo(electrodes->solver_state, held, &scratch, keeps_sizes);
    pool_release(&scratch);
    return name_purpose("the messages of the solve", status);
}

bool electrodes_share_solve(const electrode_set *electrodes)
{
    const work_queue *queue = electrodes->system.queue;
    return electrodes->count > 0 && queue->team.size > 1 &&
           (electrodes->solver->is_iterative || shares_inverse(queue));
}

bool electrodes_predict(electrode_set *electrodes, const motion *moved)
{
    return electrodes->solver->predict &&
           electrodes->solver->predict(electrodes->solver_state, moved);
}

leyden_status electrodes_solve(electrode_set *electrodes, const tile_pass *pass)
{
    electrode_system *system = &electrodes->system;
    electrodes->cg.products = 0;
    begin_stage(system->queue, STAGE_SOLVE);
    return electrodes->solver->solve(electrodes->solver_state, pass);
}

leyden_status electrodes_verdict(const electrode_set *electrodes)
{
    return electrodes->solver->verdict ? electrodes->solver->verdict(electrodes->solver_state)
                                       : LEYDEN_SUCCESS;
}

void electrodes_accept(electrode_set *electrodes, bool is_restless)
{
    electrode_system *system = &electrodes->system;
    if (electrodes->solver->accept)
        electrodes->solver->accept(electrodes->solver_state);
    electrodes->history.is_restless = is_restless;
    electrodes->history.age += electrodes->history.age < INT32_MAX;
    for (int electrode = 0; electrode < electrodes->count; electrode++) {
        const electrode_parameters *own = &system->table[electrode];
        electrodes->potentials[electrode] = own->charge_is_fixed ? NAN : own->potential;
    }
}
