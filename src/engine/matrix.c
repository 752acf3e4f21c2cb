/* Builds and factors the electrode matrix, on the solver rank alone. Double precision keeps the
 * Cholesky factor; mixed precision keeps half of the inverse, in floats. */
#include "engine/context.h"

#include "engine/restriction.h"
#include "physics/periodic.h"
#include "physics/slots.h"

_Static_assert(SOLVER_RANK == RECIPROCAL_RANK, "the matrix is built from PME's influence function");

enum { BUILDS_BEFORE_WARNING = 4 };

/* A pivot below this share of the largest leaves no correct digit in the charges. */
#define LEAST_MIXED_PIVOT 1e-6
#define LEAST_DOUBLE_PIVOT 1e-12

static const char *const task = "building the electrode matrix";

static double packed_bytes(int size)
{
    return (double)first_tile_of_row((size + INVERSE_TILE - 1) / INVERSE_TILE) * INVERSE_TILE *
           INVERSE_TILE * sizeof(float);
}

leyden_status check_matrix_memory(leyden_context *context)
{
    const leyden_device *device = context->device;
    if (device->group.rank != SOLVER_RANK)
        return LEYDEN_SUCCESS;
    const int size = context->atoms.num_electrode_atoms;
    double needed = (double)size * size * sizeof(double);
    if (!context->use_double)
        needed += fmax(packed_bytes(size),
                       (double)context->backend->inversion_scratch(context->state, size));
    const double limit = (double)device->options.matrix_memory;
    const double free_bytes = (double)context->backend->free_memory(context->state);
    if (limit > 0 && needed > limit)
        return FAIL(LEYDEN_ERROR_MEMORY,
                    "the matrix for %d electrode atoms needs %.3g GB of memory, and the limit set "
                    "for it is %.3g GB",
                    size, needed / 1e9, limit / 1e9);
    if (needed > free_bytes)
        return FAIL(LEYDEN_ERROR_MEMORY,
                    "the matrix for %d electrode atoms needs %.1f GB of memory, and rank %d (%s) "
                    "has %.1f GB free: use smaller electrodes or a larger device",
                    size, needed / 1e9, SOLVER_RANK, device->name, free_bytes / 1e9);
    return LEYDEN_SUCCESS;
}

/* Gaussians lower every element's mean by k pi (w^2 + w^2) / V, which can make the uniform mode
 * negative in electrodes that fill the box. With the total charge fixed that mode is not free, so
 * adding a constant to all elements mends it and changes no charge. */
static double uniform_shift(const leyden_context *context)
{
    const leyden_model *model = context->model;
    double widest = 0;
    for (int electrode = 0; electrode < model->num_electrodes; electrode++)
        widest = fmax(widest, model->electrodes[electrode].gaussian_width);
    const double volume = box_volume(&context->current.frame.box);
    return model->total_charge_is_fixed ? 4 * PI * COULOMB_CONSTANT * widest * widest / volume : 0;
}

/* `vector` is host memory for one number a row. */
static leyden_status factor(leyden_context *context, double *matrix, double *vector)
{
    const int size = context->atoms.num_electrode_atoms;
    const int failed_row = context->backend->factor(context->state, size, matrix);
    TRY(device_wait(context->device));
    if (failed_row >= 0)
        return explain_singular_matrix(context, failed_row);
    double *diagonal = context->electrodes.equations.right_hand_side;
    context->backend->read_diagonal(context->state, size, matrix, diagonal);
    TRY(device_download(context->device, vector, diagonal, (size_t)size * sizeof *vector));
    const double least = context->use_double ? LEAST_DOUBLE_PIVOT : LEAST_MIXED_PIVOT;
    double largest = 0;
    for (int row = 0; row < size; row++) {
        largest = fmax(largest, vector[row]);
        if (!(vector[row] * vector[row] > least * largest * largest))
            return explain_singular_matrix(context, row);
    }
    return LEYDEN_SUCCESS;
}

/* A^-1 1 over its sum: where one more unit of total charge goes. `matrix` holds the inverse in
 * mixed precision, and else the factor. */
static leyden_status find_response(leyden_context *context, const double *matrix, double *vector)
{
    double *response = context->electrodes.response;
    if (!response)
        return LEYDEN_SUCCESS;
    const int size = context->atoms.num_electrode_atoms;
    const size_t bytes = (size_t)size * sizeof *vector;
    if (context->use_double) {
        for (int row = 0; row < size; row++)
            vector[row] = 1;
        context->backend->copy(context->state, response, vector, bytes);
        context->backend->substitute(context->state, size, matrix, response);
    } else {
        TRY(leyden_sum_rows(context->device, LEYDEN_MEMORY_DEVICE, LEYDEN_DOUBLE, size, 1, 1,
                            matrix, response));
    }
    TRY(device_download(context->device, vector, response, bytes));
    double sum = 0;
    for (int row = 0; row < size; row++)
        sum += vector[row];
    for (int row = 0; row < size; row++)
        vector[row] /= sum;
    context->backend->copy(context->state, response, vector, bytes);
    return LEYDEN_SUCCESS;
}

static leyden_status build(leyden_context *context, memory_pool *scratch)
{
    electrode_state *electrodes = &context->electrodes;
    const int size = context->atoms.num_electrode_atoms;
    const size_t vector_bytes = (size_t)size * sizeof(double);
    pool_release(&electrodes->matrix_pool);
    electrodes->factor = NULL;
    electrodes->inverse = NULL;
    TRY(check_matrix_memory(context));
    memory_pool *home = context->use_double ? &electrodes->matrix_pool : scratch;
    double *matrix = pool_allocate(home, LEYDEN_MEMORY_DEVICE, (size_t)size * vector_bytes);
    double *vector = pool_allocate(scratch, LEYDEN_MEMORY_HOST, vector_bytes);
    TRY(pool_status(home));
    TRY(pool_status(scratch));

    context->kernels->build_matrix(context->state, &context->atoms, &context->current.frame.box,
                                   &context->law, uniform_shift(context), matrix);
    TRY(device_wait(context->device));
    device_progress(context->device, task, 0.4);
    TRY(factor(context, matrix, vector));
    device_progress(context->device, task, 0.6);
    if (context->use_double) {
        electrodes->factor = matrix;
    } else {
        context->backend->invert(context->state, size, matrix);
        TRY(device_wait(context->device));
        electrodes->inverse = pool_allocate(&electrodes->matrix_pool, LEYDEN_MEMORY_DEVICE,
                                            (size_t)packed_bytes(size));
        TRY(pool_status(&electrodes->matrix_pool));
        context->backend->pack_inverse(context->state, size, matrix, electrodes->inverse);
    }
    return find_response(context, matrix, vector);
}

leyden_status refresh_matrix(leyden_context *context)
{
    electrode_state *electrodes = &context->electrodes;
    begin_stage(context, STAGE_MATRIX);
    forget_recordings(context);
    electrodes->has_matrix = false;
    queue_restriction(electrodes->restriction, context->atoms.positions,
                      context->atoms.matrix_positions);
    memory_pool scratch = {.device = context->device};
    device_progress(context->device, task, 0);
    const bool is_solver = context->device->group.rank == SOLVER_RANK;
    const leyden_status status =
        settle(context, is_solver ? build(context, &scratch) : LEYDEN_SUCCESS);
    device_progress(context->device, task, 1);
    pool_release(&scratch);
    TRY(status);
    electrodes->has_matrix = true;
    electrodes->matrix_box = context->current.frame.box;
    if (++context->matrix_builds == BUILDS_BEFORE_WARNING)
        device_warn(
            context->device,
            "the electrode matrix has been rebuilt %d times, which is slow: electrode atoms "
            "or the box keep moving by more than %g nm",
            BUILDS_BEFORE_WARNING - 1, context->device->options.electrode_tolerance);
    return LEYDEN_SUCCESS;
}
