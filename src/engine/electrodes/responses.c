/* How the charges answer to an electrode's potential in the empty cell. That gives the capacitance
 * matrix, and lets one product with the matrix meet any constraints on charge. */
#include "engine/context.h"

#include "engine/queue/restriction.h"
#include "physics/surroundings.h"

#include <string.h>

/* The right-hand side of a unit potential on one electrode, with the field that it implies. A
 * total that is held makes the zero of z arbitrary, and the middle of the cell rounds best. */
static void add_drive(const worker_context *context, const surroundings *around, int electrode,
                      const double *positions, double *vector)
{
    const electrode_state *electrodes = &context->electrodes;
    const bool is_held = total_is_held(context->model);
    for (int row = 0; row < context->atoms.num_electrode_atoms; row++) {
        vector[row] += context->model->electrode_of[electrodes->row_atoms[row]] == electrode;
        if (!around->has_finite_field)
            continue;
        const double z = wrapped_height(around, vector_at(positions, row).z);
        vector[row] -=
            side_of(around, electrode) * (is_held ? from_middle(around, z) : z) / around->height;
    }
}

static int constraint_of(const worker_context *context, int row)
{
    const electrode_state *electrodes = &context->electrodes;
    return electrodes->table[context->model->electrode_of[electrodes->row_atoms[row]]].constraint;
}

static bool one_constraint_has_all(const worker_context *context)
{
    for (int electrode = 0; electrode < context->model->num_electrodes; electrode++)
        if (context->electrodes.table[electrode].constraint != 0)
            return false;
    return true;
}

/* Gauss-Jordan elimination with pivoting, which spoils `matrix`. LAPACK's bits would depend on its
 * threads. `inverse` comes as zeros. Returns false if the matrix is singular. */
static bool invert_small_matrix(size_t size, double *matrix, double *inverse)
{
    double *const sides[] = {matrix, inverse};
    for (size_t i = 0; i < size; i++)
        inverse[i * size + i] = 1;
    for (size_t column = 0; column < size; column++) {
        size_t best = column;
        for (size_t row = column; row < size; row++)
            best =
                fabs(matrix[row * size + column]) > fabs(matrix[best * size + column]) ? row : best;
        const double pivot = matrix[best * size + column];
        if (!(fabs(pivot) > 0))
            return false;
        for (size_t i = 0; i < 2 * size; i++) {
            double *entries = sides[i / size] + i % size;
            const double scaled = entries[best * size] / pivot;
            entries[best * size] = entries[column * size];
            entries[column * size] = scaled;
        }
        for (size_t row = 0; row < size; row++) {
            const double factor = row == column ? 0 : matrix[row * size + column];
            for (size_t i = 0; i < size; i++) {
                matrix[row * size + i] -= factor * matrix[column * size + i];
                inverse[row * size + i] -= factor * inverse[column * size + i];
            }
        }
    }
    return true;
}

/* Row k of `charges` becomes the answer to a unit multiplier of constraint k. */
static leyden_status solve_drives(worker_context *context, memory_pool *scratch, double *charges)
{
    const electrode_state *electrodes = &context->electrodes;
    const size_t size = (size_t)context->atoms.num_electrode_atoms;
    if (one_constraint_has_all(context)) {
        memcpy(charges, electrodes->uniform_response, size * sizeof *charges);
        return LEYDEN_SUCCESS;
    }
    const surroundings around =
        surroundings_of(context, &electrodes->matrix_box, electrodes->matrix_box.cz);
    const double *positions =
        pool_download(scratch, context->atoms.matrix_positions, 3 * size * sizeof(double));
    TRY(pool_status(scratch));
    for (int electrode = 0; electrode < context->model->num_electrodes; electrode++)
        if (electrodes->table[electrode].constraint >= 0)
            add_drive(context, &around, electrode, positions,
                      charges + size * electrodes->table[electrode].constraint);
    for (int k = 0; k < electrodes->equations.num_constraints; k++)
        TRY(solve_vector_by_matrix(context, charges + size * k));
    return LEYDEN_SUCCESS;
}

/* With S[k][j] the charge that multiplier k gives constraint j, the elastances are S^-1, and the
 * responses are S^-1 times the answers. */
static leyden_status find_responses(worker_context *context, memory_pool *scratch)
{
    electrode_equations *equations = &context->electrodes.equations;
    const size_t size = (size_t)context->atoms.num_electrode_atoms,
                 count = (size_t)equations->num_constraints;
    double *answers = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * size * sizeof(double));
    double *responses = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * size * sizeof(double));
    double *sums = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * count * sizeof(double));
    double *elastances = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * count * sizeof(double));
    TRY(pool_status(scratch));
    TRY(solve_drives(context, scratch, answers));
    for (size_t k = 0; k < count; k++)
        for (int row = 0; row < (int)size; row++)
            if (constraint_of(context, row) >= 0)
                sums[k * count + constraint_of(context, row)] += answers[k * size + row];
    if (!invert_small_matrix(count, sums, elastances))
        return FAIL(LEYDEN_ERROR_SINGULAR,
                    "no potentials give the electrodes the charges that they are held at");
    for (size_t j = 0; j < count; j++)
        for (size_t k = 0; k < count; k++)
            for (size_t row = 0; row < size; row++)
                responses[j * size + row] += elastances[j * count + k] * answers[k * size + row];
    memory_pool *pool = &context->electrodes.response_pool;
    equations->responses = pool_upload(pool, responses, count * size * sizeof(double));
    equations->elastances = pool_upload(pool, elastances, count * count * sizeof(double));
    return pool_status(pool);
}

/* To the ranks that share the solve. */
static leyden_status hand_out_responses(worker_context *context)
{
    electrode_equations *equations = &context->electrodes.equations;
    memory_pool *pool = &context->electrodes.response_pool;
    const int64_t count = equations->num_constraints, size = context->atoms.num_electrode_atoms;
    if (!context->electrodes.uniform_response) {
        equations->responses =
            pool_allocate(pool, LEYDEN_MEMORY_DEVICE, (size_t)(count * size) * sizeof(double));
        equations->elastances =
            pool_allocate(pool, LEYDEN_MEMORY_DEVICE, (size_t)(count * count) * sizeof(double));
    }
    TRY(settle(context, pool_status(pool)));
    if (count > 0) {
        communicate_for_solve(context, BROADCAST, equations->responses, count * size);
        communicate_for_solve(context, BROADCAST, equations->elastances, count * count);
    }
    return settle(context, LEYDEN_SUCCESS);
}

leyden_status refresh_responses(worker_context *context)
{
    electrode_state *electrodes = &context->electrodes;
    electrode_equations *equations = &electrodes->equations;
    forget_recordings(context);
    describe_controls(context);
    electrodes->has_controls = false;
    equations->constrained_sums = one_constraint_has_all(context)
                                      ? equations->solution + context->atoms.num_electrode_atoms
                                      : electrodes->constrained_sums;
    pool_release(&electrodes->response_pool);
    memory_pool scratch = {.device = context->device};
    const bool has_matrix = electrodes->uniform_response != NULL;
    leyden_status status =
        settle(context, has_matrix ? find_responses(context, &scratch) : LEYDEN_SUCCESS);
    pool_release(&scratch);
    if (status == LEYDEN_SUCCESS && context->sharing.shares_solve &&
        electrodes->solver == LEYDEN_SOLVER_MATRIX)
        status = hand_out_responses(context);
    electrodes->has_responses = status == LEYDEN_SUCCESS;
    return status;
}

/* Overwrites a right-hand side by its charges, with their sum held at zero if the model holds it.
 */
static leyden_status solve_vector(worker_context *context, double *vector)
{
    const double *uniform = context->electrodes.uniform_response;
    const int size = context->atoms.num_electrode_atoms;
    if (context->electrodes.solver == LEYDEN_SOLVER_CG)
        return solve_vector_by_cg(context, vector);
    if (!uniform)
        return LEYDEN_SUCCESS;
    TRY(solve_vector_by_matrix(context, vector));
    double sum = 0, uniform_sum = 0;
    for (int row = 0; row < size; row++) {
        sum += vector[row];
        uniform_sum += uniform[row];
    }
    for (int row = 0; row < size && total_is_held(context->model); row++)
        vector[row] -= uniform[row] * sum / uniform_sum;
    return LEYDEN_SUCCESS;
}

static leyden_status fill_capacitances(worker_context *context, memory_pool *scratch,
                                       double *capacitances)
{
    const size_t count = (size_t)context->model->num_electrodes,
                 size = (size_t)context->atoms.num_electrode_atoms;
    const size_t bytes = size * sizeof(double);
    double *gathered = pool_allocate(scratch, LEYDEN_MEMORY_DEVICE, 3 * bytes);
    double *vector = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    if (gathered)
        queue_restriction(context->electrodes.restriction, context->atoms.positions, gathered);
    const double *positions = pool_download(scratch, gathered, 3 * bytes);
    TRY(ranks_agree(&context->device->group, pool_status(scratch)));
    memset(capacitances, 0, count * count * sizeof *capacitances);
    for (size_t j = 0; j < count; j++) {
        memset(vector, 0, bytes);
        add_drive(context, &context->current.frame.around, (int)j, positions, vector);
        TRY(ranks_agree(&context->device->group, solve_vector(context, vector)));
        for (size_t row = 0; row < size; row++)
            capacitances[context->model->electrode_of[context->electrodes.row_atoms[row]] * count +
                         j] += vector[row];
    }
    return ranks_broadcast(&context->device->group, capacitances,
                           count * count * sizeof *capacitances,
                           context->device->options.solver_rank);
}

leyden_status find_capacitances(worker_context *context, double *capacitances)
{
    memory_pool scratch = {.device = context->device};
    const leyden_status status = fill_capacitances(context, &scratch, capacitances);
    pool_release(&scratch);
    return status;
}
