/* How the charges answer to an electrode's potential in the empty cell. That lets one product with
 * the inverse of the matrix meet any constraints on charge. */
#include "engine/electrodes/matrix.h"

#include <math.h>
#include <string.h>

static int constraint_of(const electrode_system *system, int row)
{
    return system->table[electrode_of_row(system, row)].constraint;
}

static bool one_constraint_has_all(const electrode_matrix *matrix)
{
    electrode_system *system = matrix->system;
    for (int electrode = 0; electrode < system->atoms->model->num_electrodes; electrode++)
        if (system->table[electrode].constraint != 0)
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
static leyden_status solve_drives(electrode_matrix *matrix, double height, memory_pool *scratch,
                                  double *charges)
{
    electrode_system *system = matrix->system;
    const size_t size = (size_t)system->size;
    if (one_constraint_has_all(matrix)) {
        memcpy(charges, matrix->uniform_response, size * sizeof *charges);
        return LEYDEN_SUCCESS;
    }
    surroundings around = system->atoms->frame.around;
    around.height = height;
    const double *positions =
        pool_download(scratch, system->atoms->arrays.matrix_positions, 3 * size * sizeof(double));
    TRY(pool_status(scratch));
    for (int electrode = 0; electrode < system->atoms->model->num_electrodes; electrode++)
        if (system->table[electrode].constraint >= 0)
            add_unit_potential(system, &around, electrode, positions,
                               charges + size * system->table[electrode].constraint);
    for (int k = 0; k < system->equations.num_constraints; k++)
        TRY(matrix->form.apply_to_vector(matrix, charges + size * k));
    return LEYDEN_SUCCESS;
}

/* With S[k][j] the charge that multiplier k gives constraint j, the elastances are S^-1, and the
 * responses are S^-1 times the answers. */
static leyden_status find_responses(electrode_matrix *matrix, double height, memory_pool *scratch)
{
    electrode_system *system = matrix->system;
    electrode_equations *equations = &system->equations;
    const size_t size = (size_t)system->size, count = (size_t)equations->num_constraints;
    double *answers = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * size * sizeof(double));
    double *responses = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * size * sizeof(double));
    double *sums = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * count * sizeof(double));
    double *elastances = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * count * sizeof(double));
    TRY(pool_status(scratch));
    TRY(solve_drives(matrix, height, scratch, answers));
    for (size_t k = 0; k < count; k++)
        for (int row = 0; row < (int)size; row++)
            if (constraint_of(system, row) >= 0)
                sums[k * count + constraint_of(system, row)] += answers[k * size + row];
    if (!invert_small_matrix(count, sums, elastances))
        return FAIL(LEYDEN_ERROR_SINGULAR,
                    "no potentials give the electrodes the charges that they are held at");
    for (size_t j = 0; j < count; j++)
        for (size_t k = 0; k < count; k++)
            for (size_t row = 0; row < size; row++)
                responses[j * size + row] += elastances[j * count + k] * answers[k * size + row];
    memory_pool *pool = &matrix->response_pool;
    equations->responses = pool_upload(pool, responses, count * size * sizeof(double));
    equations->elastances = pool_upload(pool, elastances, count * count * sizeof(double));
    return pool_status(pool);
}

/* To the ranks that share the solve. */
static leyden_status hand_out_responses(electrode_matrix *matrix)
{
    electrode_system *system = matrix->system;
    electrode_equations *equations = &system->equations;
    memory_pool *pool = &matrix->response_pool;
    const int64_t count = equations->num_constraints, size = system->size;
    if (!matrix->uniform_response) {
        equations->responses =
            pool_allocate(pool, LEYDEN_MEMORY_DEVICE, (size_t)(count * size) * sizeof(double));
        equations->elastances =
            pool_allocate(pool, LEYDEN_MEMORY_DEVICE, (size_t)(count * count) * sizeof(double));
    }
    TRY(queue_settle(system->queue, pool_status(pool)));
    if (count > 0) {
        communicate_for_solve(system->queue, BROADCAST, equations->responses, count * size);
        communicate_for_solve(system->queue, BROADCAST, equations->elastances, count * count);
    }
    return queue_settle(system->queue, LEYDEN_SUCCESS);
}

leyden_status matrix_constrain(void *self, double height)
{
    electrode_matrix *matrix = self;
    electrode_system *system = matrix->system;
    pool_release(&matrix->response_pool);
    memory_pool scratch = {.device = system->queue->device};
    const leyden_status status = queue_settle(
        system->queue,
        matrix->uniform_response ? find_responses(matrix, height, &scratch) : LEYDEN_SUCCESS);
    pool_release(&scratch);
    TRY(status);
    return shares_inverse(system->queue) ? hand_out_responses(matrix) : LEYDEN_SUCCESS;
}
