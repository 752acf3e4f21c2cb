/* The solve without a matrix; physics/conjugate_gradients.h has the algorithm. Every rank holds the
 * vectors and adds its share of each product with A, which costs one PME pass over the electrodes.
 */
#include "engine/context.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_ITERATIONS = 1000, FIELD_ROUNDS = 30, ITERATION_RECORDING = MAX_RECORDINGS - 1 };

/* The default tolerance in kJ/mol/e, over PME's. The charges' error is then well below PME's. */
#define TOLERANCE_RATIO 40
/* Frames whose atoms are further apart than this, in nm, are not consecutive steps. */
#define SMOOTH_MOTION 0.05

void choose_cg_tolerance(worker_context *context)
{
    const double chosen = context->device->options.cg_tolerance;
    context->cg.tolerance =
        chosen > 0 ? chosen
        : context->model->cg_tolerance > 0
            ? context->model->cg_tolerance
            : TOLERANCE_RATIO * fmax(pme_tolerance(context), context->use_double ? 1e-10 : 1e-6);
}

leyden_status set_up_cg(worker_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    const leyden_options *options = &context->device->options;
    const size_t size = (size_t)context->atoms.num_electrode_atoms,
                 count = (size_t)model->num_electrodes;
    cg_state *cg = &context->cg;
    choose_cg_tolerance(context);
    cg->max_iterations = options->max_iterations > 0 ? options->max_iterations : DEFAULT_ITERATIONS;

    row_run *runs =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size / RUN_SIZE + count) * sizeof *runs);
    TRY(pool_status(scratch));
    int num_runs = 0;
    for (int electrode = 0, row = 0; electrode < model->num_electrodes; electrode++) {
        context->electrodes.table[electrode].runs.begin = num_runs;
        for (const int end = row + model->electrodes[electrode].count; row < end;
             row += runs[num_runs++].count)
            runs[num_runs] = (row_run){row, end - row < RUN_SIZE ? end - row : RUN_SIZE};
        context->electrodes.table[electrode].runs.end = num_runs;
    }

    memory_pool *pool = &context->pool;
    const leyden_memory device = LEYDEN_MEMORY_DEVICE;
    cg_arrays *arrays = &cg->arrays;
    arrays->num_runs = num_runs;
    arrays->runs = pool_upload(pool, runs, (size_t)num_runs * sizeof *runs);
    arrays->partial_sums = pool_allocate(pool, device, (size_t)num_runs * CG_SUMS * sizeof(double));
    arrays->constraints = pool_allocate(pool, device, count * sizeof(cg_constraint));
    arrays->scalars = pool_allocate(pool, device, sizeof(cg_scalars));
    double **vectors[] = {&arrays->charges, &arrays->residual, &arrays->direction,
                          &arrays->product};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        *vectors[i] = pool_allocate(pool, device, size * sizeof(double));
    for (int i = 0; i < CG_HISTORY; i++)
        cg->solutions[i] = pool_allocate(pool, device, size * sizeof(double));
    cg->saved_potentials = pool_allocate(pool, device, size * sizeof(int64_t));
    cg->scalars = pool_allocate(pool, LEYDEN_MEMORY_PINNED, sizeof(cg_scalars));
    return pool_status(pool);
}

static void run_rows(worker_context *context, cg_step step)
{
    const cg_arrays *arrays = &context->cg.arrays;
    begin_stage(context, STAGE_SOLVE);
    context->kernels->cg_rows(context->state, &context->atoms, &context->electrodes.equations,
                              arrays, step, slice_of_items(context->share, arrays->num_runs, 1));
}

static void run_and_sum(worker_context *context, cg_step step)
{
    const cg_arrays *arrays = &context->cg.arrays;
    run_rows(context, step);
    sum_at_all(context, arrays->partial_sums, (int64_t)CG_SUMS * arrays->num_runs);
    context->kernels->cg_totals(context->state, &context->atoms, &context->electrodes.equations,
                                arrays, step);
}

/* Adds the potentials of the charges on the electrode atoms at those atoms. */
static void multiply(worker_context *context)
{
    const atom_arrays *atoms = &context->atoms;
    const tile_pass pass = describe_pass(context);
    order_lanes(context, MAIN_LANE, RECIPROCAL_LANE);
    use_lane(context, RECIPROCAL_LANE);
    spread_charges(context, ELECTRODE_ATOMS, false);
    find_grid_potentials(context, ELECTRODE_ATOMS);
    use_lane(context, MAIN_LANE);
    begin_stage(context, STAGE_ELECTRODE_POTENTIALS);
    context->kernels->tile_potentials(context->state, &pass, AMONG_ELECTRODES);
    add_exception_potentials(context, &pass, AMONG_ELECTRODES);
    sum_moments(context, ELECTRODE_ATOMS);
    order_lanes(context, RECIPROCAL_LANE, MAIN_LANE);
    communicate_for_solve(context, SUM_AT_ALL, atoms->potentials + atoms->first_electrode_slot,
                          atoms->num_electrode_atoms);
}

static void update(worker_context *context)
{
    run_and_sum(context, CG_UPDATE);
    context->backend->copy(context->state, context->cg.scalars, context->cg.arrays.scalars,
                           sizeof(cg_scalars));
}

static leyden_status iterate(worker_context *context)
{
    run_rows(context, CG_DIRECTION);
    multiply(context);
    run_and_sum(context, CG_PRODUCT);
    update(context);
    return LEYDEN_SUCCESS;
}

/* From the guess that the arrays describe. No convergence is no failure yet, but sets has_failed:
 * the evaluation's report may hold its cause. */
static leyden_status minimise(worker_context *context, double tolerance)
{
    cg_state *cg = &context->cg;
    run_and_sum(context, CG_GUESS);
    run_rows(context, CG_START);
    multiply(context);
    run_and_sum(context, CG_RESIDUAL);
    update(context);
    for (int done = 0;; done++) {
        TRY(settle(context, LEYDEN_SUCCESS));
        const double squared_error = cg->scalars->squared_error;
        cg->has_failed = !(squared_error <= tolerance * tolerance);
        if (!cg->has_failed || isnan(squared_error) || done == cg->max_iterations) {
            cg->iterations += done;
            context->current.products += done + 1;
            return LEYDEN_SUCCESS;
        }
        TRY(queue_recorded(context, ITERATION_RECORDING, iterate));
    }
}

static void guess_from(cg_arrays *arrays, const double *solution)
{
    memset(arrays->history, 0, sizeof arrays->history);
    arrays->history[0] = solution;
    arrays->history_weights[0] = 1;
}

/* The polynomial through the latest solutions, if the frames are steps of one motion. A frame that
 * is evaluated again replaces its solution, and one after a jump starts a new history. */
static void extrapolate(worker_context *context)
{
    static const double weights[CG_HISTORY][CG_HISTORY] = {
        {1}, {2, -1}, {3, -3, 1}, {4, -6, 4, -1}};
    cg_state *cg = &context->cg;
    const double step =
        fabs(sqrt((double)context->current.moved.since_list) - context->past.since_list);
    const bool is_smooth = context->past.is_current && step < SMOOTH_MOTION;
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

static void copy_potentials(worker_context *context, bool restore)
{
    int64_t *own = context->atoms.potentials + context->atoms.first_electrode_slot,
            *saved = context->cg.saved_potentials;
    context->backend->copy(context->state, restore ? own : saved, restore ? saved : own,
                           (size_t)context->atoms.num_electrode_atoms * sizeof *own);
}

static leyden_status solve_once(worker_context *context, double tolerance)
{
    context->backend->assemble(context->state, &context->atoms, &context->electrodes.equations);
    TRY(minimise(context, tolerance));
    run_rows(context, CG_SOLUTION);
    return LEYDEN_SUCCESS;
}

/* The voltage's error is the mismatch over its slope, and the slope is small: about the share of
 * the box that lies between the electrodes' backs. Rounding sets a floor. */
static double tolerance_of_mismatch(const worker_context *context)
{
    const cg_state *cg = &context->cg;
    const double least = fmin(cg->tolerance, context->use_double ? 1e-8 : 1e-4);
    return cg->next.slope == 0 ? cg->tolerance
                               : fmax(cg->tolerance * fmin(fabs(cg->next.slope), 1), least);
}

/* In a finite field, the potential of an electrode at a fixed charge sets the field too, which
 * makes the equations unsymmetric. So it is guessed until the solve returns the guess. The mismatch
 * is linear in it, and its slope is measured once. */
static leyden_status solve_with_unknown_field(worker_context *context, electrode_parameters *held)
{
    const electrode_parameters *table = context->electrodes.table;
    const atom_arrays *atoms = &context->atoms;
    cg_state *cg = &context->cg;
    double earlier = 0;
    copy_potentials(context, false);
    for (int round = 0; round < FIELD_ROUNDS; round++) {
        held->potential = cg->next.guess;
        upload_controls(context);
        copy_potentials(context, true);
        const double tolerance = tolerance_of_mismatch(context);
        TRY(solve_once(context, tolerance));
        double solved[2] = {0, 0};
        TRY(ranks_agree(&context->device->group,
                        device_download(context->device, solved,
                                        atoms->electrode_charges + atoms->num_electrode_atoms,
                                        sizeof solved)));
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

leyden_status solve_by_cg(worker_context *context)
{
    electrode_parameters *table = context->electrodes.table;
    context->current.products = 0;
    extrapolate(context);
    for (int electrode = 0; electrode < 2 && context->current.frame.around.has_finite_field;
         electrode++)
        if (table[electrode].charge_is_fixed)
            return solve_with_unknown_field(context, &table[electrode]);
    return solve_once(context, context->cg.tolerance);
}

void remember_solution(worker_context *context)
{
    cg_state *cg = &context->cg;
    if (context->electrodes.solver != LEYDEN_SOLVER_CG)
        return;
    cg->past = cg->next;
    context->backend->copy(context->state, cg->solutions[cg->past.newest],
                           context->atoms.electrode_charges,
                           (size_t)context->atoms.num_electrode_atoms * sizeof(double));
}

leyden_status explain_no_convergence(const worker_context *context)
{
    const cg_state *cg = &context->cg;
    if (isnan(cg->scalars->squared_error))
        return FAIL(
            LEYDEN_ERROR_SINGULAR,
            "the electrode matrix is singular or not positive definite: narrow the Gaussians, "
            "lower the tolerance or fix the total charge");
    return FAIL(LEYDEN_ERROR_CONVERGENCE,
                "conjugate gradients did not converge in %d iterations: the potentials are off by "
                "%.3g kJ/mol/e, and the tolerance is %.3g; raise either, or use solver: matrix",
                cg->max_iterations, sqrt(cg->scalars->squared_error), cg->tolerance);
}

/* Borrows the electrode atoms, and leaves the latest evaluation's results as they were. */
leyden_status solve_vector_by_cg(worker_context *context, double *vector)
{
    electrode_state *electrodes = &context->electrodes;
    cg_state *cg = &context->cg;
    const size_t bytes = (size_t)context->atoms.num_electrode_atoms * sizeof *vector;
    const int products = context->current.products, is_held = total_is_held(context->model);
    const int64_t iterations = cg->iterations;
    for (int electrode = 0; electrode < context->model->num_electrodes; electrode++)
        electrodes->table[electrode].constraint = is_held ? 0 : -1;
    electrodes->targets[0] = 0;
    electrodes->equations.num_constraints = is_held;
    upload_controls(context);
    forget_recordings(context);
    copy_potentials(context, false);
    context->backend->copy(context->state, electrodes->equations.right_hand_side, vector, bytes);
    guess_from(&cg->arrays, NULL);

    /* The vector is of order 1, so this is a relative error. */
    leyden_status status = minimise(context, fmin(cg->tolerance / LEYDEN_VOLT, 1e-5));
    if (status == LEYDEN_SUCCESS)
        status = cg->has_failed
                     ? explain_no_convergence(context)
                     : device_download(context->device, vector, cg->arrays.charges, bytes);
    copy_potentials(context, true);
    context->kernels->place_charges(context->state, &context->atoms, NULL);
    describe_controls(context);
    electrodes->has_controls = cg->has_failed = false;
    context->current.products = products;
    cg->iterations = iterations;
    return status;
}
