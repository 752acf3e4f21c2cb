/* Builds and factors the electrode matrix, on the solver rank alone. Double precision keeps the
 * Cholesky factor; mixed precision keeps half of the inverse, in floats. */
#include "engine/context.h"

#include "physics/fixed_point.h"
#include "physics/periodic.h"
#include "physics/slots.h"

#include <string.h>

/* A pivot below this share of the largest leaves no correct digit in the charges. */
#define LEAST_MIXED_PIVOT 1e-6
#define LEAST_DOUBLE_PIVOT 1e-12

static const char *const task = "building the electrode matrix";

enum { TILE_ENTRIES = INVERSE_TILE * INVERSE_TILE };

static index_range all_tiles(int size)
{
    return (index_range){0, (int)first_tile_of_row((size + INVERSE_TILE - 1) / INVERSE_TILE)};
}

static double packed_bytes(int size)
{
    return (double)first_tile_of_row((size + INVERSE_TILE - 1) / INVERSE_TILE) * TILE_ENTRIES *
           sizeof(float);
}

index_range tiles_of_rank(const worker_context *context, int rank)
{
    const index_range all = all_tiles(context->atoms.num_electrode_atoms);
    return context->sharing.shares_solve ? even_share(all, rank, context->sharing.team.size) : all;
}

void find_own_tiles(worker_context *context)
{
    electrode_state *electrodes = &context->electrodes;
    if (electrodes->inverse)
        electrodes->own_tiles =
            electrodes->inverse +
            (size_t)TILE_ENTRIES * tiles_of_rank(context, context->sharing.team.rank).begin;
}

leyden_status check_matrix_memory(worker_context *context, double reserve)
{
    const leyden_device *device = context->device;
    if (device->group.rank != device->options.solver_rank)
        return LEYDEN_SUCCESS;
    const int size = context->atoms.num_electrode_atoms;
    double needed = (double)size * size * sizeof(double);
    if (!context->use_double)
        needed +=
            packed_bytes(size) + (double)context->backend->inversion_scratch(context->state, size);
    const double limit = (double)device->options.matrix_memory;
    const double free_bytes = (double)context->backend->free_memory(context->state) - reserve;
    TRY(device_wait(context->device));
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
static double uniform_shift(const worker_context *context)
{
    const leyden_model *model = context->model;
    double widest = 0;
    for (int electrode = 0; electrode < model->num_electrodes; electrode++)
        widest = fmax(widest, model->electrodes[electrode].gaussian_width);
    const double_box *box = &context->current.frame.box;
    const surroundings *around = &context->current.frame.around;
    const double slab = around->slab_scale * box->cz * around->height;
    return total_is_held(model)
               ? 4 * PI * COULOMB_CONSTANT * widest * widest / box_volume(box) + slab
               : 0;
}

/* `vector` is CPU memory for one number a row. */
static leyden_status factor(worker_context *context, double *matrix, double *vector)
{
    const int size = context->atoms.num_electrode_atoms;
    const int failed_row = context->backend->factor(context->state, size, matrix);
    TRY(device_wait(context->device));
    if (failed_row >= 0)
        return explain_singular_matrix(context, context->electrodes.row_atoms[failed_row]);
    double *diagonal = context->electrodes.equations.right_hand_side;
    context->backend->read_diagonal(context->state, size, matrix, diagonal);
    TRY(device_download(context->device, vector, diagonal, (size_t)size * sizeof *vector));
    const double least = context->use_double ? LEAST_DOUBLE_PIVOT : LEAST_MIXED_PIVOT;
    double largest = 0;
    for (int row = 0; row < size; row++) {
        largest = fmax(largest, vector[row]);
        if (!(vector[row] * vector[row] > least * largest * largest))
            return explain_singular_matrix(context, context->electrodes.row_atoms[row]);
    }
    return LEYDEN_SUCCESS;
}

leyden_status solve_vector_by_matrix(worker_context *context, double *vector)
{
    const electrode_state *electrodes = &context->electrodes;
    const electrode_equations *equations = &electrodes->equations;
    const int size = context->atoms.num_electrode_atoms;
    const size_t bytes = (size_t)size * sizeof *vector;
    context->backend->copy(context->state, equations->right_hand_side, vector, bytes);
    if (electrodes->factor) {
        context->backend->substitute(context->state, size, electrodes->factor,
                                     equations->right_hand_side);
        return device_download(context->device, vector, equations->right_hand_side, bytes);
    }
    context->backend->clear(context->state, equations->solution, bytes + sizeof(int64_t));
    context->backend->apply_inverse(context->state, &context->atoms, electrodes->inverse,
                                    all_tiles(size), equations);
    TRY(device_download(context->device, vector, equations->solution, bytes));
    for (int row = 0; row < size; row++) {
        int64_t fixed = 0;
        memcpy(&fixed, &vector[row], sizeof fixed);
        vector[row] = (double)fixed / SOLUTION_SCALE;
    }
    return LEYDEN_SUCCESS;
}

/* Turns the factor into the packed inverse, and sums its rows on the way. */
static leyden_status invert(worker_context *context, double *matrix)
{
    electrode_state *electrodes = &context->electrodes;
    const int size = context->atoms.num_electrode_atoms;
    double *sums = electrodes->equations.right_hand_side;
    context->backend->invert(context->state, size, matrix);
    TRY(leyden_sum_rows(context->device, LEYDEN_MEMORY_DEVICE, LEYDEN_DOUBLE, size, 1, 1, matrix,
                        sums));
    context->backend->pack_inverse(context->state, size, matrix, electrodes->inverse);
    return device_download(context->device, electrodes->uniform_response, sums,
                           (size_t)size * sizeof *sums);
}

static leyden_status build(worker_context *context, memory_pool *scratch)
{
    electrode_state *electrodes = &context->electrodes;
    const frame_input *frame = &context->current.frame;
    const size_t size = (size_t)context->atoms.num_electrode_atoms;
    double *matrix = electrodes->factor;
    if (!matrix)
        matrix = pool_allocate(scratch, LEYDEN_MEMORY_DEVICE, size * size * sizeof *matrix);
    TRY(pool_status(scratch));
    context->kernels->build_matrix(context->state, &context->atoms, &frame->box, &context->law,
                                   &frame->around, uniform_shift(context), matrix);
    TRY(device_wait(context->device));
    device_progress(context->device, task, 0.4);
    TRY(factor(context, matrix, electrodes->uniform_response));
    device_progress(context->device, task, 0.6);
    if (!context->use_double)
        return invert(context, matrix);
    for (size_t row = 0; row < size; row++)
        electrodes->uniform_response[row] = 1;
    return solve_vector_by_matrix(context, electrodes->uniform_response);
}

/* A hash of all that the matrix depends on, beyond the rounding of one device or another. */
static leyden_status find_key(worker_context *context, memory_pool *scratch, uint64_t *key)
{
    const leyden_model *model = context->model;
    const double_box *box = &context->current.frame.box;
    const int size = context->atoms.num_electrode_atoms, *grid = context->grid.size;
    const size_t bytes = (size_t)3 * size * sizeof(double);
    const double *positions = pool_download(scratch, context->atoms.matrix_positions, bytes);
    TRY(pool_status(scratch));
    const double settings[] = {box->ax,
                               box->bx,
                               box->by,
                               box->cx,
                               box->cy,
                               box->cz,
                               grid[0],
                               grid[1],
                               grid[2],
                               context->grid.order,
                               context->law.splitting,
                               context->law.cutoff,
                               context->current.frame.around.slab_scale,
                               uniform_shift(context),
                               context->use_double,
                               context->device->bound.kind};
    *key = extend_fingerprint(extend_fingerprint(0, settings, sizeof settings), positions, bytes);
    for (int row = 0; row < size; row++) {
        const int id = context->electrodes.row_atoms[row];
        const model_electrode *electrode = &model->electrodes[model->electrode_of[id]];
        const double own[] = {electrode->gaussian_width, electrode->thomas_fermi_scale,
                              model->hardnesses ? model->hardnesses[id] : 0};
        *key = extend_fingerprint(*key, own, sizeof own);
    }
    return LEYDEN_SUCCESS;
}

static leyden_status read_or_build(worker_context *context, memory_pool *scratch, int *was_built)
{
    electrode_state *electrodes = &context->electrodes;
    memory_pool *pool = &electrodes->matrix_pool;
    const int size = context->atoms.num_electrode_atoms;
    const size_t bytes =
        context->use_double ? (size_t)size * size * sizeof(double) : (size_t)packed_bytes(size);
    TRY(check_matrix_memory(context, 0));
    electrodes->uniform_response =
        pool_allocate(pool, LEYDEN_MEMORY_HOST, (size_t)size * sizeof(double));
    void *kept = pool_allocate(pool, LEYDEN_MEMORY_DEVICE, bytes);
    TRY(pool_status(pool));
    electrodes->factor = context->use_double ? kept : NULL;
    electrodes->inverse = context->use_double ? NULL : kept;
    if (!context->device->options.matrix_file[0])
        return build(context, scratch);
    uint64_t key = 0;
    TRY(find_key(context, scratch, &key));
    *was_built = !read_matrix_file(context, key, kept, bytes);
    if (*was_built) {
        TRY(build(context, scratch));
        write_matrix_file(context, key, kept, bytes);
    }
    return LEYDEN_SUCCESS;
}

void release_matrix(worker_context *context)
{
    electrode_state *electrodes = &context->electrodes;
    pool_release(&electrodes->matrix_pool);
    electrodes->factor = electrodes->uniform_response = NULL;
    electrodes->inverse = electrodes->own_tiles = NULL;
}

/* The solver rank keeps the whole inverse, for capacitances and for constraints that change. */
static leyden_status deal_inverse(worker_context *context)
{
    const ranks *group = &context->device->group;
    electrode_state *electrodes = &context->electrodes;
    const int root = context->device->options.solver_rank;
    find_own_tiles(context);
    if (!context->sharing.shares_solve || group->size == 1)
        return LEYDEN_SUCCESS;
    word_range sends[group->size], receives[group->size];
    for (int rank = 0; rank < group->size; rank++) {
        const index_range tiles = tiles_of_rank(context, rank),
                          own = tiles_of_rank(context, group->rank);
        sends[rank] = (word_range){
            (int64_t)TILE_ENTRIES * tiles.begin,
            group->rank == root ? (int64_t)TILE_ENTRIES * (tiles.end - tiles.begin) : 0};
        receives[rank] =
            (word_range){0, rank == root ? (int64_t)TILE_ENTRIES * (own.end - own.begin) : 0};
    }
    if (group->rank != root)
        electrodes->own_tiles = pool_allocate(&electrodes->matrix_pool, LEYDEN_MEMORY_DEVICE,
                                              (size_t)receives[root].count * sizeof(float));
    TRY(settle(context, pool_status(&electrodes->matrix_pool)));
    communicate(context, &(collective){.kind = EXCHANGE,
                                       .data = electrodes->inverse,
                                       .word_size = sizeof(float),
                                       .sends = sends,
                                       .receives = receives,
                                       .received = electrodes->own_tiles});
    return settle(context, LEYDEN_SUCCESS);
}

leyden_status refresh_matrix(worker_context *context)
{
    leyden_device *device = context->device;
    const int root = device->options.solver_rank;
    memory_pool scratch = {.device = device};
    struct {
        int was_built;
        char warning[MESSAGE_SIZE];
    } news = {1, ""};
    release_matrix(context);
    device_progress(device, task, 0);
    device->withheld_warning = news.warning;
    const leyden_status status = settle(
        context, device->group.rank == root ? read_or_build(context, &scratch, &news.was_built)
                                            : LEYDEN_SUCCESS);
    device->withheld_warning = NULL;
    device_progress(device, task, 1);
    pool_release(&scratch);
    TRY(status);
    TRY(ranks_broadcast(&device->group, &news, sizeof news, root));
    if (news.warning[0])
        device_warn(device, "%s", news.warning);
    context->matrix_builds += news.was_built;
    return deal_inverse(context);
}
