/* Builds and factors the electrode matrix. */
#include "engine/electrodes/matrix.h"

#include "engine/atoms/diagnosis.h"
#include "physics/grid_parts.h"
#include "physics/periodic.h"

static const char *const task = "building the electrode matrix";

leyden_status matrix_check_memory(void *self, double reserve)
{
    const electrode_matrix *matrix = self;
    electrode_system *system = matrix->system;
    const leyden_device *device = system->queue->device;
    if (device->group.rank != device->options.solver_rank)
        return LEYDEN_SUCCESS;
    const int size = system->size;
    double needed = (double)size * size * sizeof(double);
    if (matrix->form.convert)
        needed +=
            matrix->form.bytes + (double)ENQUEUE(system->queue, electrodes.inversion_scratch, size);
    const double limit = (double)device->options.matrix_memory;
    const double free_bytes = (double)queue_free_memory(system->queue) - reserve;
    TRY(device_wait(system->queue->device));
    if (limit > 0 && needed > limit)
        return FAIL(LEYDEN_ERROR_MEMORY,
                    "the matrix for %d electrode atoms needs %.3g GB of memory, and the limit set "
                    "for it is %.3g GB: use solver: cg",
                    size, needed / 1e9, limit / 1e9);
    if (needed > free_bytes)
        return FAIL(LEYDEN_ERROR_MEMORY,
                    "the matrix for %d electrode atoms needs %.1f GB of memory, and rank %d (%s) "
                    "has %.1f GB free: use solver: cg",
                    size, needed / 1e9, device->group.rank, device->name, free_bytes / 1e9);
    return LEYDEN_SUCCESS;
}

/* Gaussians lower every element's mean by k pi (w^2 + w^2) / V, which can make the uniform mode
 * negative in electrodes that fill the box; in a slab it always is. With the total charge fixed
 * that mode is not free, so adding a constant to all elements mends it and changes no charge. */
static double uniform_shift(const electrode_matrix *matrix)
{
    electrode_system *system = matrix->system;
    const leyden_model *model = system->atoms->model;
    double widest = 0;
    for (int electrode = 0; electrode < model->num_electrodes; electrode++)
        widest = fmax(widest, leyden_model_electrode_width(model, electrode));
    const double_box *box = &system->atoms->frame.box;
    const surroundings *around = &system->atoms->frame.around;
    const double slab = around->slab_scale * box->cz * around->height;
    return model_holds_total_charge(model)
               ? 4 * PI * COULOMB_CONSTANT * widest * widest / box_volume(box) + slab
               : 0;
}

/* The uniform response serves as scratch. */
static leyden_status factor(electrode_matrix *matrix, double *dense)
{
    electrode_system *system = matrix->system;
    double *vector = matrix->uniform_response;
    const int size = system->size;
    const int failed_row = ENQUEUE(system->queue, electrodes.factor, size, dense);
    TRY(device_wait(system->queue->device));
    if (failed_row >= 0)
        return explain_singular_matrix(system->atoms, system->row_atoms[failed_row]);
    double *diagonal = system->equations.right_hand_side;
    ENQUEUE(system->queue, electrodes.read_diagonal, size, dense, diagonal);
    TRY(device_download(system->queue->device, vector, diagonal, (size_t)size * sizeof *vector));
    double largest = 0;
    for (int row = 0; row < size; row++) {
        largest = fmax(largest, vector[row]);
        if (!(vector[row] * vector[row] > matrix->form.least_pivot * largest * largest))
            return explain_singular_matrix(system->atoms, system->row_atoms[row]);
    }
    return LEYDEN_SUCCESS;
}

static leyden_status build(electrode_matrix *matrix, memory_pool *scratch)
{
    electrode_system *system = matrix->system;
    const frame_input *frame = &system->atoms->frame;
    const size_t size = (size_t)system->size;
    double *dense = matrix->form.convert
                        ? pool_allocate(scratch, LEYDEN_MEMORY_DEVICE, size * size * sizeof *dense)
                        : matrix->kept;
    TRY(pool_status(scratch));
    ENQUEUE(system->queue, electrodes.build_matrix, &system->atoms->arrays, &frame->box,
            &system->forces->tiles.law, &frame->around, uniform_shift(matrix), dense);
    TRY(device_wait(system->queue->device));
    device_progress(system->queue->device, task, 0.4);
    TRY(factor(matrix, dense));
    device_progress(system->queue->device, task, 0.6);
    if (matrix->form.convert)
        return matrix->form.convert(matrix, dense);
    for (size_t row = 0; row < size; row++)
        matrix->uniform_response[row] = 1;
    return matrix->form.apply_to_vector(matrix, matrix->uniform_response);
}

/* A hash of all that the matrix depends on, beyond the rounding of one device or another. */
static leyden_status find_key(electrode_matrix *matrix, memory_pool *scratch, uint64_t *key)
{
    electrode_system *system = matrix->system;
    const leyden_model *model = system->atoms->model;
    const double_box *box = &system->atoms->frame.box;
    const int size = system->size;
    const pme_grid *grid = &system->forces->reciprocal.grid;
    const size_t bytes = (size_t)3 * size * sizeof(double);
    const double *positions = pool_download(scratch, system->atoms->arrays.matrix_positions, bytes);
    TRY(pool_status(scratch));
    const double settings[] = {box->ax,
                               box->bx,
                               box->by,
                               box->cx,
                               box->cy,
                               box->cz,
                               points_along(grid, 0),
                               points_along(grid, 1),
                               points_along(grid, 2),
                               grid->order,
                               system->forces->tiles.law.splitting.alpha,
                               system->forces->tiles.law.coulomb_cutoff,
                               system->atoms->frame.around.slab_scale,
                               uniform_shift(matrix),
                               system->queue->use_double,
                               system->queue->device->bound.kind};
    *key = extend_fingerprint(extend_fingerprint(0, settings, sizeof settings), positions, bytes);
    const double kept[] = {grid->vectors.at[2], grid->waves};
    if (grid->waves < all_waves_of_line(grid))
        *key = extend_fingerprint(*key, kept, sizeof kept);
    for (int row = 0; row < size; row++) {
        const atom_metal metal = model_metal_of(model, system->row_atoms[row]);
        const double own[] = {metal.gaussian_width, metal.thomas_fermi_scale, metal.hardness};
        *key = extend_fingerprint(*key, own, sizeof own);
    }
    return LEYDEN_SUCCESS;
}

static leyden_status read_or_build(electrode_matrix *matrix, memory_pool *scratch, int *was_built)
{
    electrode_system *system = matrix->system;
    memory_pool *pool = &matrix->pool;
    const int size = system->size;
    const size_t bytes = (size_t)matrix->form.bytes;
    TRY(matrix_check_memory(matrix, 0));
    matrix->uniform_response =
        pool_allocate(pool, LEYDEN_MEMORY_HOST, (size_t)size * sizeof(double));
    matrix->kept = pool_allocate(&matrix->kept_pool, LEYDEN_MEMORY_DEVICE, bytes);
    TRY(pool_status(pool));
    TRY(pool_status(&matrix->kept_pool));
    if (!system->queue->options->matrix_file[0])
        return build(matrix, scratch);
    uint64_t key = 0;
    TRY(find_key(matrix, scratch, &key));
    *was_built = !read_matrix_file(matrix, key, bytes);
    if (*was_built) {
        TRY(build(matrix, scratch));
        write_matrix_file(matrix, key, bytes);
    }
    return LEYDEN_SUCCESS;
}

void matrix_release(void *self)
{
    electrode_matrix *matrix = self;
    pool_release(&matrix->response_pool);
    pool_release(&matrix->kept_pool);
    pool_release(&matrix->pool);
    matrix->kept = matrix->uniform_response = NULL;
    matrix->inverse = (inverse_arrays){0};
}

leyden_status matrix_build(void *self)
{
    electrode_matrix *matrix = self;
    electrode_system *system = matrix->system;
    leyden_device *device = system->queue->device;
    const int root = device->options.solver_rank;
    memory_pool scratch = {.device = device};
    struct {
        int was_built;
        char warning[MESSAGE_SIZE];
    } news = {1, ""};
    matrix_release(matrix);
    owners_drop(&system->owners);
    device_progress(device, task, 0);
    device->withheld_warning = news.warning;
    const leyden_status status = queue_settle(
        system->queue, device->group.rank == root ? read_or_build(matrix, &scratch, &news.was_built)
                                                  : LEYDEN_SUCCESS);
    device->withheld_warning = NULL;
    device_progress(device, task, 1);
    pool_release(&scratch);
    TRY(status);
    TRY(ranks_broadcast(&device->group, &news, sizeof news, root));
    if (news.warning[0])
        device_warn(device, "%s", news.warning);
    matrix->builds += news.was_built;
    return LEYDEN_SUCCESS;
}
