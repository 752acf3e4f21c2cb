/* Queues the steps of conjugate gradients, and predicts where they start. */
#include "engine/electrodes/conjugate_gradients.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { DEFAULT_ITERATIONS = 1000, FIELD_ROUNDS = 30 };

/* The default tolerance in kJ/mol/e, over PME's. The charges' error is then well below PME's. */
#define TOLERANCE_RATIO 40
/* Frames whose atoms are further apart than this, in nm, are not consecutive steps. */
#define SMOOTH_MOTION 0.05
/* The error of a charging mode's potentials, as a share of them. It only scales a small correction.
 */
#define CHARGING_TOLERANCE 3e-3

void cg_choose_tolerance(cg_solver *cg)
{
    electrode_system *system = cg->system;
    const double chosen = system->queue->options->cg_tolerance;
    cg->tolerance = chosen > 0 ? chosen
                    : system->atoms->model->cg_tolerance > 0
                        ? system->atoms->model->cg_tolerance
                        : TOLERANCE_RATIO *
                              fmax(accuracy_pme_tolerance(system->atoms, system->forces->accuracy),
                                   system->queue->use_double ? 1e-10 : 1e-6);
}

/* One array holds the vectors and then the runs' sums, so that one message can have words of any.
 * Each vector has as many words as the electrodes' charges, and so can travel as they do. */
static leyden_status allocate_vectors(cg_arrays *arrays, size_t words, memory_pool *pool)
{
    double **vectors[] = {&arrays->residual, &arrays->halfway,   &arrays->preconditioned,
                          &arrays->charges,  &arrays->direction, &arrays->product};
    const size_t count = sizeof vectors / sizeof *vectors;
    double *all =
        pool_allocate(pool, LEYDEN_MEMORY_DEVICE,
                      count * words * sizeof(double) + (size_t)arrays->num_runs * sizeof(cg_sums));
    TRY(pool_status(pool));
    for (size_t i = 0; i < count; i++)
        *vectors[i] = all + i * words;
    arrays->run_sums = (cg_sums *)(all + count * words);
    return LEYDEN_SUCCESS;
}

leyden_status cg_set_up(cg_solver *cg, electrode_system *system)
{
    cg->system = system;
    const leyden_model *model = system->atoms->model;
    const leyden_options *options = system->queue->options;
    const size_t size = (size_t)system->size, count = (size_t)model->num_electrodes;
    cg->arrays.max_iterations =
        options->max_iterations > 0 ? options->max_iterations : DEFAULT_ITERATIONS;

    memory_pool *pool = &system->queue->pool;
    index_range *runs = cg->runs =
        pool_allocate(pool, LEYDEN_MEMORY_HOST, (size / RUN_SIZE + count) * sizeof *runs);
    TRY(pool_status(pool));
    int num_runs = 0;
    for (int electrode = 0, place = 0; electrode < model->num_electrodes; electrode++) {
        system->table[electrode].runs.begin = num_runs;
        for (const int end = place + model->electrodes[electrode].count; place < end;
             place = runs[num_runs++].end)
            runs[num_runs] = (index_range){place, end - place < RUN_SIZE ? end : place + RUN_SIZE};
        system->table[electrode].runs.end = num_runs;
    }

    const leyden_memory device = LEYDEN_MEMORY_DEVICE;
    cg_arrays *arrays = &cg->arrays;
    arrays->num_runs = num_runs;
    arrays->runs = pool_upload(pool, runs, (size_t)num_runs * sizeof *runs);
    arrays->electrode_sums = pool_allocate(pool, device, count * sizeof(cg_sums));
    arrays->finished_runs = pool_allocate(pool, device, sizeof(unsigned));
    arrays->num_charging_modes = count < CG_CHARGING_MODES ? (int)count : CG_CHARGING_MODES;
    arrays->charging_modes =
        pool_allocate(pool, device, arrays->num_charging_modes * size * sizeof(double));
    arrays->constraints = pool_allocate(pool, device, count * sizeof(cg_constraint));
    arrays->scalars = pool_allocate(pool, device, sizeof(cg_scalars[2])); /* one is a rehearsal's */
    cg->shares = (cg_shares){.residual.queue = system->queue,
                             .halfway.queue = system->queue,
                             .preconditioned.queue = system->queue,
                             .held_rows = pool_allocate(pool, device, size * sizeof(int))};
    for (int i = 0; i < CG_HISTORY; i++)
        cg->solutions[i] = pool_allocate(pool, device, size * sizeof(double));
    cg->saved_potentials = pool_allocate(pool, device, size * sizeof(int64_t));
    cg->solved_potentials = pool_allocate(pool, LEYDEN_MEMORY_PINNED, 2 * sizeof(double));
    cg->scalars = arrays->report = pool_allocate(pool, LEYDEN_MEMORY_PINNED, sizeof(cg_scalars));
    cg->preconditioner.pool.device = pool->device;
    cg->preconditioner.positions =
        pool_allocate(pool, LEYDEN_MEMORY_HOST, 3 * size * sizeof(double));
    return allocate_vectors(arrays, size + count, pool);
}

static leyden_status build(void *self)
{
    cg_solver *cg = self;
    const bool was_built = cg->preconditioner.is_built;
    bool is_kept = true;
    const leyden_status status = preconditioner_refresh(&cg->preconditioner, cg->system, &is_kept);
    cg->past.has_charging_modes &= is_kept;
    if (!was_built || !is_kept)
        owners_drop(&cg->system->owners);
    TRY(status);
    cg->arrays.order = cg->preconditioner.device_order;
    cg->arrays.factor = cg->preconditioner.factor;
    cg->arrays.transpose = cg->preconditioner.transpose;
    return LEYDEN_SUCCESS;
}

static void release(void *self)
{
    cg_solver *cg = self;
    preconditioner_release(&cg->preconditioner);
}

void cg_start_rehearsal(cg_solver *cg)
{
    cg->efforts.replayed = 0;
    if (cg->system->queue->team.size == 1)
        cg->efforts.logged = 0;
}

static int rehearsed_iterations(const effort_log *efforts)
{
    const int64_t known = efforts->logged < LOGGED_SOLVES ? efforts->logged : LOGGED_SOLVES;
    return efforts->iterations[known > 0 ? efforts->replayed % known : 0];
}

/* Adds the potentials of the charges on the electrode atoms at those atoms. */
static void multiply(const cg_solver *cg)
{
    electrode_system *system = cg->system;
    work_queue *queue = system->queue;
    const force_field *forces = system->forces;
    order_streams(queue, MAIN_STREAM, RECIPROCAL_STREAM);
    use_stream(queue, RECIPROCAL_STREAM);
    reciprocal_spread(&forces->reciprocal, ELECTRODE_ATOMS, false);
    reciprocal_find_potentials(&forces->reciprocal);
    use_stream(queue, MAIN_STREAM);
    forces_add_pair_potentials(forces, cg->pass, AMONG_ELECTRODES);
    sum_own_moments(&forces->exceptions, ELECTRODE_ATOMS);
    order_streams(queue, RECIPROCAL_STREAM, MAIN_STREAM);
    begin_stage(queue, STAGE_SOLVE);
    owners_sum_potentials(&system->owners);
}

static void iterate(cg_solver *cg, int recording)
{
    electrode_system *system = cg->system;
    if (queue_replay(system->queue, recording))
        return;
    cg_precondition(cg);
    cg_run_step(cg, CG_PRECONDITIONED);
    cg_run_step(cg, CG_DIRECTION);
    multiply(cg);
    cg_run_step(cg, CG_PRODUCT);
    cg_run_step(cg, CG_UPDATE);
    queue_end_recording(system->queue, recording);
}

/* Puts the guess that the arrays describe on the electrode atoms. */
static void place_guess(cg_solver *cg, double tolerance, bool corrects_totals)
{
    cg->arrays.tolerance = tolerance;
    cg->arrays.corrects_totals = corrects_totals;
    cg_run_step(cg, CG_GUESS);
    cg_run_step(cg, CG_START);
}

/* For the right-hand side that is in the equations. */
static void find_first_residual(cg_solver *cg, double tolerance, bool corrects_totals)
{
    place_guess(cg, tolerance, corrects_totals);
    multiply(cg);
    cg_run_step(cg, CG_RESIDUAL);
}

/* From the first residual. No convergence is no failure yet, but sets has_failed:
 * the evaluation's report may hold its cause. An iteration in vain costs more than a wait, so the
 * first wait comes after the fewer iterations of the last two solves. */
static leyden_status minimise(cg_solver *cg, int recording)
{
    electrode_system *system = cg->system;
    const double tolerance = cg->arrays.tolerance;
    cg_run_step(cg, CG_UPDATE);
    const int most = cg_is_rehearsed(cg) ? rehearsed_iterations(&cg->efforts) : INT_MAX;
    int queued = 0;
    for (; queued < cg->recent[0] && queued < cg->recent[1] && queued < most; queued++)
        iterate(cg, recording);
    for (;; queued++) {
        TRY(queue_wait_for_sums(system->queue));
        if (cg_is_rehearsed(cg) ? queued >= most : cg->scalars->has_ended)
            break;
        iterate(cg, recording);
    }
    if (cg_is_rehearsed(cg))
        *cg->scalars = (cg_scalars){.iterations = queued};
    cg->has_failed = !(cg->scalars->squared_error <= tolerance * tolerance);
    cg->iterations += cg->scalars->iterations;
    cg->products += queued + !cg->is_predicted;
    cg->recent[1] = cg->recent[0];
    cg->recent[0] =
        system->queue->traits.is_asynchronous && !cg->has_failed ? cg->scalars->iterations : 0;
    return LEYDEN_SUCCESS;
}

static void guess_from(cg_arrays *arrays, const double *solution)
{
    memset(arrays->history, 0, sizeof arrays->history);
    arrays->history[0] = solution;
    arrays->history_weights[0] = 1;
}

/* The polynomial through the latest solutions, if the frames are steps of one motion. A frame that
 * is evaluated again replaces its solution, and one after a jump starts a new history. */
static void extrapolate(cg_solver *cg, const motion *moved)
{
    electrode_system *system = cg->system;
    static const double weights[CG_HISTORY][CG_HISTORY] = {
        {1}, {2, -1}, {3, -3, 1}, {4, -6, 4, -1}};
    const double step = fabs(sqrt((double)moved->since_list) - system->atoms->past.since_list);
    const bool is_smooth = system->atoms->past.is_current && step < SMOOTH_MOTION;
    const int known = cg->past.num_solutions,
              used = known > 1 && !(is_smooth && step > 0) ? 1 : known;
    guess_from(&cg->arrays, NULL);
    for (int age = 0; age < used; age++) {
        cg->arrays.history[age] = cg->solutions[(cg->past.newest + CG_HISTORY - age) % CG_HISTORY];
        cg->arrays.history_weights[age] = weights[used - 1][age];
    }
    cg->next = cg->past;
    if (!is_smooth || step > 0 || known == 0) {
        cg->next.newest = (cg->past.newest + 1) % CG_HISTORY;
        cg->next.num_solutions = is_smooth ? known + (known < CG_HISTORY) : 1;
    }
}

static void copy_potentials(cg_solver *cg, bool restore)
{
    electrode_system *system = cg->system;
    int64_t *own = system->atoms->arrays.potentials + system->atoms->arrays.first_electrode_slot,
            *saved = cg->saved_potentials;
    queue_copy(system->queue, restore ? own : saved, restore ? saved : own,
               (size_t)system->size * sizeof *own);
}

/* The first electrode that is held at a charge, or NULL. */
static electrode_parameters *held_electrode(const electrode_system *system)
{
    for (int electrode = 0; electrode < system->atoms->model->num_electrodes; electrode++)
        if (system->table[electrode].charge_is_fixed)
            return &system->table[electrode];
    return NULL;
}

static leyden_status solve_once(cg_solver *cg, double tolerance)
{
    electrode_system *system = cg->system;
    if (cg->is_predicted) {
        cg_run_step(cg, CG_JOINT_RESIDUAL);
    } else {
        ENQUEUE(system->queue, electrodes.assemble, &system->atoms->arrays, &system->equations);
        find_first_residual(cg, tolerance, !held_electrode(system));
    }
    TRY(minimise(cg, ITERATION_RECORDING));
    if (!cg_is_rehearsed(cg)) /* else the last real charges stay */
        cg_run_step(cg, CG_SOLUTION);
    owners_share_charges(&system->owners, system->atoms->arrays.electrode_charges);
    if (system->queue->team.size > 1)
        ENQUEUE(system->queue, electrodes.place_charges, &system->atoms->arrays, NULL);
    return LEYDEN_SUCCESS;
}

/* The voltage's error is the mismatch over its slope, and the slope is small: about the share of
 * the box that lies between the electrodes' backs. Rounding sets a floor. */
static double tolerance_of_mismatch(const cg_solver *cg)
{
    electrode_system *system = cg->system;
    const double least = fmin(cg->tolerance, system->queue->use_double ? 1e-8 : 1e-4);
    return cg->next.slope == 0 ? cg->tolerance
                               : fmax(cg->tolerance * fmin(fabs(cg->next.slope), 1), least);
}

/* In a finite field, the potential of an electrode at a fixed charge sets the field too, which
 * makes the equations unsymmetric. So it is guessed until the solve returns the guess. The mismatch
 * is linear in it, and its slope is measured once. */
static leyden_status solve_with_unknown_field(cg_solver *cg, electrode_parameters *held)
{
    electrode_system *system = cg->system;
    const electrode_parameters *table = system->table;
    const atom_arrays *atoms = &system->atoms->arrays;
    double earlier = 0;
    copy_potentials(cg, false);
    for (int round = 0; round < FIELD_ROUNDS; round++) {
        held->potential = cg->next.guess;
        upload_controls(system);
        copy_potentials(cg, true);
        const double tolerance = tolerance_of_mismatch(cg);
        TRY(solve_once(cg, tolerance));
        double *solved = cg->solved_potentials;
        queue_copy(system->queue, solved, atoms->electrode_charges + atoms->num_electrode_atoms,
                   2 * sizeof *solved);
        TRY(queue_wait_for_sums(system->queue));
        const double mismatch = solved[0] - solved[1] - (table[0].potential - table[1].potential);
        if (cg->has_failed || (cg->next.slope != 0 && fabs(mismatch) <= tolerance))
            return LEYDEN_SUCCESS;
        if (cg->next.slope == 0 && round > 0)
            cg->next.slope = (mismatch - earlier) / LEYDEN_VOLT;
        cg->next.guess += cg->next.slope == 0 ? LEYDEN_VOLT : -mismatch / cg->next.slope;
        earlier = mismatch;
        guess_from(&cg->arrays, atoms->electrode_charges);
    }
    cg->has_failed = true;
    return LEYDEN_SUCCESS;
}

static void accept(void *self)
{
    cg_solver *cg = self;
    electrode_system *system = cg->system;
    if (cg_is_rehearsed(cg))
        cg->efforts.replayed++;
    else
        cg->efforts.iterations[cg->efforts.logged++ % LOGGED_SOLVES] =
            cg->products - !cg->is_predicted;
    cg->past = cg->next;
    queue_copy(system->queue, cg->solutions[cg->past.newest],
               system->atoms->arrays.electrode_charges, (size_t)system->size * sizeof(double));
}

static leyden_status verdict(const void *self)
{
    const cg_solver *cg = self;
    if (!cg->has_failed)
        return LEYDEN_SUCCESS;
    if (isnan(cg->scalars->squared_error))
        return FAIL(
            LEYDEN_ERROR_SINGULAR,
            "the electrode matrix is singular or not positive definite: narrow the Gaussians, "
            "lower the tolerance or fix the total charge");
    return FAIL(LEYDEN_ERROR_CONVERGENCE,
                "conjugate gradients did not converge in %d iterations: the potentials are off by "
                "%.3g kJ/mol/e, and the tolerance is %.3g; raise either, or use solver: matrix",
                cg->arrays.max_iterations, sqrt(cg->scalars->squared_error), cg->tolerance);
}

/* Overwrites a right-hand side in CPU memory by its charges. Borrows the electrode atoms and the
 * controls. The controls differ from those that the recorded iteration holds, so it is not used. */
static leyden_status solve_aside(cg_solver *cg, double tolerance, double *vector)
{
    electrode_system *system = cg->system;
    const size_t bytes = (size_t)system->size * sizeof *vector;
    const int products = cg->products, is_held = model_holds_total_charge(system->atoms->model);
    const int64_t iterations = cg->iterations;
    for (int electrode = 0; electrode < system->atoms->model->num_electrodes; electrode++)
        system->table[electrode].constraint = is_held ? 0 : -1;
    system->targets[0] = 0;
    system->equations.num_constraints = is_held;
    upload_controls(system);
    copy_potentials(cg, false);
    queue_copy(system->queue, system->equations.right_hand_side, vector, bytes);
    const cg_arrays own = cg->arrays;
    guess_from(&cg->arrays, NULL);
    find_first_residual(cg, tolerance, false);
    leyden_status status = minimise(cg, NO_RECORDING);
    if (status == LEYDEN_SUCCESS) {
        owners_share_charges(&system->owners, cg->arrays.charges);
        status = device_download(system->queue->device, vector, cg->arrays.charges, bytes);
    }
    copy_potentials(cg, true);
    ENQUEUE(system->queue, electrodes.place_charges, &system->atoms->arrays, NULL);
    describe_controls(system);
    upload_controls(system);
    cg->arrays = own;
    cg->products = products;
    cg->iterations = iterations;
    return status;
}

/* The vector is of order 1, so the tolerance is a relative error. */
static leyden_status solve_vector(void *self, const tile_pass *pass, double *vector)
{
    cg_solver *cg = self;
    cg->pass = pass;
    TRY(solve_aside(cg, fmin(cg->tolerance / LEYDEN_VOLT, 1e-5), vector));
    return verdict(cg);
}

static double charge_of(const electrode_system *system, int electrode, const double *charges)
{
    double sum = 0;
    for (int row = 0; row < system->size; row++)
        sum += electrode_of_row(system, row) == electrode ? charges[row] : 0;
    return sum;
}

/* Mode k is the answer to a unit potential on electrode k, made orthonormal under A to the modes
 * before it. A mode's product with that answer under A is just its charge on that electrode. A held
 * total leaves one mode fewer, and a mode whose solve fails stays zero. */
static leyden_status fill_charging_modes(cg_solver *cg, double *modes)
{
    const electrode_system *system = cg->system;
    const leyden_model *model = system->atoms->model;
    const int size = system->size, free = model->num_electrodes - model_holds_total_charge(model);
    for (int k = 0; k < cg->arrays.num_charging_modes && k < free; k++) {
        double *mode = modes + (size_t)k * size;
        for (int row = 0; row < size; row++)
            mode[row] = electrode_of_row(system, row) == k;
        const double share = (double)model->electrodes[k].count / size;
        TRY(ranks_agree(system->queue->group,
                        solve_aside(cg, CHARGING_TOLERANCE * sqrt(share), mode)));
        for (const double *earlier = modes; earlier < mode; earlier += size) {
            const double overlap = charge_of(system, k, earlier);
            for (int row = 0; row < size; row++)
                mode[row] -= overlap * earlier[row];
        }
        const double square = cg->has_failed ? 0 : charge_of(system, k, mode);
        for (int row = 0; row < size; row++)
            mode[row] = square > 0 ? mode[row] / sqrt(square) : 0;
    }
    return LEYDEN_SUCCESS;
}

static leyden_status find_charging_modes(cg_solver *cg)
{
    work_queue *queue = cg->system->queue;
    const size_t bytes = (size_t)cg->arrays.num_charging_modes * cg->system->size * sizeof(double);
    memory_pool scratch = {.device = queue->device};
    double *modes = pool_allocate(&scratch, LEYDEN_MEMORY_HOST, bytes);
    leyden_status status = ranks_agree(queue->group, pool_status(&scratch));
    if (status == LEYDEN_SUCCESS)
        status = fill_charging_modes(cg, modes);
    if (status == LEYDEN_SUCCESS)
        queue_copy(queue, cg->arrays.charging_modes, modes, bytes);
    cg->next.has_charging_modes = status == LEYDEN_SUCCESS;
    pool_release(&scratch);
    return status;
}

/* The modes would break the constraint of an electrode that is held at a charge. */
static bool lacks_charging_modes(const cg_solver *cg)
{
    return !cg->next.has_charging_modes && !held_electrode(cg->system) &&
           queue_has_whole_sums(cg->system->queue);
}

static bool has_unknown_field(const electrode_system *system)
{
    return system->atoms->frame.around.has_finite_field && held_electrode(system);
}

/* The guess shares the electrolyte's pass, unless the solve needs the electrolyte's potentials by
 * themselves or other solves come first. */
static bool predict(void *self, const motion *moved)
{
    cg_solver *cg = self;
    extrapolate(cg, moved);
    cg->is_predicted = !lacks_charging_modes(cg) && !has_unknown_field(cg->system);
    if (cg->is_predicted)
        place_guess(cg, cg->tolerance, !held_electrode(cg->system));
    return cg->is_predicted;
}

static leyden_status solve(void *self, const tile_pass *pass)
{
    cg_solver *cg = self;
    electrode_system *system = cg->system;
    cg->pass = pass;
    owners_sum_potentials(&system->owners);
    if (lacks_charging_modes(cg))
        TRY(find_charging_modes(cg));
    return has_unknown_field(system) && !cg_is_rehearsed(cg)
               ? solve_with_unknown_field(cg, held_electrode(system))
               : solve_once(cg, cg->tolerance);
}

const solver_table iterative_solver = {.kind = LEYDEN_SOLVER_CG,
                                       .is_iterative = true,
                                       .build = build,
                                       .divide = cg_divide,
                                       .follow_halo = cg_follow_halo,
                                       .release = release,
                                       .predict = predict,
                                       .solve = solve,
                                       .verdict = verdict,
                                       .accept = accept,
                                       .solve_vector = solve_vector};
