/* The solver of mixed precision: one product with the inverse, in the form of kernels/inverse.h.
 * The ranks may share its tiles. */
#include "engine/electrodes/matrix.h"

#include "engine/electrodes/compression.h"
#include "physics/compression.h"

/* Sums the rows on the way. */
static leyden_status invert(electrode_matrix *matrix, double *factor)
{
    const electrode_system *system = matrix->system;
    work_queue *queue = system->queue;
    double *sums = system->equations.right_hand_side;
    ENQUEUE(queue, electrodes.invert, system->size, factor);
    TRY(leyden_sum_rows(queue->device, LEYDEN_MEMORY_DEVICE, LEYDEN_DOUBLE, system->size, 1, 1,
                        factor, sums));
    ENQUEUE(queue, electrodes.pack_inverse, system->size, factor, matrix->kept);
    return device_download(queue->device, matrix->uniform_response, sums,
                           (size_t)system->size * sizeof *sums);
}

static void extend(const electrode_matrix *matrix, const double *given, index_range patches)
{
    const electrode_system *system = matrix->system;
    ENQUEUE(system->queue, electrodes.extend_vector, &system->atoms->arrays, &system->equations,
            &matrix->inverse, given, patches);
}

/* The solver rank has all tiles, and another rank only those of the range. */
static void multiply(const electrode_matrix *matrix, index_range range)
{
    const electrode_system *system = matrix->system;
    const float *tiles = matrix->kept;
    const size_t skipped = matrix->uniform_response ? (size_t)TILE_ELEMENTS * range.begin : 0;
    ENQUEUE(system->queue, electrodes.apply_inverse, &system->atoms->arrays, &system->equations,
            &matrix->inverse, tiles + skipped, range);
}

static void collect(const electrode_matrix *matrix, double *result, index_range patches)
{
    const electrode_system *system = matrix->system;
    ENQUEUE(system->queue, electrodes.collect_charges, &system->atoms->arrays, &system->equations,
            &matrix->inverse, result, patches);
}

static void find_charges(const electrode_matrix *matrix)
{
    const work_queue *queue = matrix->system->queue;
    const index_range patches = patches_of_rank(matrix, queue->team.rank);
    extend(matrix, NULL, patches);
    if (shares_inverse(queue))
        fetch_words(&matrix->entries, matrix->inverse.vector);
    multiply(matrix, tiles_of_rank(matrix, queue->team.rank));
    if (shares_inverse(queue))
        add_words_back(&matrix->entries, matrix->inverse.solution);
    if (queue_has_whole_sums(queue))
        collect(matrix, NULL, patches);
}

static leyden_status apply_to_vector(const electrode_matrix *matrix, double *vector)
{
    const electrode_system *system = matrix->system;
    const inverse_layout *layout = &matrix->inverse.layout;
    double *on_device = system->equations.right_hand_side;
    const size_t bytes = (size_t)system->size * sizeof *vector;
    queue_copy(system->queue, on_device, vector, bytes);
    extend(matrix, on_device, (index_range){0, layout->num_patches});
    multiply(matrix, (index_range){0, layout->num_tiles});
    collect(matrix, on_device, (index_range){0, layout->num_patches});
    return device_download(system->queue->device, vector, on_device, bytes);
}

static void select_inverse(void *self)
{
    electrode_matrix *matrix = self;
    const double tiles = (double)first_tile_of_row(count_stretches(matrix->system->size));
    matrix->form = (matrix_form){.bytes = tiles * TILE_ELEMENTS * sizeof(float),
                                 .least_pivot = 1e-6,
                                 .convert = invert,
                                 .find_charges = find_charges,
                                 .apply_to_vector = apply_to_vector};
}

/* In the following, a layout's arrays are in CPU memory. */

static leyden_status lay_out_densely(int size, inverse_layout *layout, memory_pool *scratch)
{
    const int patches = count_stretches(size);
    *layout =
        (inverse_layout){.num_patches = patches, .num_tiles = (int)first_tile_of_row(patches)};
    TRY(allocate_layout(layout, scratch));
    for (int place = 0; place < count_places(layout); place++)
        layout->rows[place] = place < size ? place : -1;
    for (int row = 0, tile = 0; row < patches; row++)
        for (int column = 0; column <= row; column++)
            layout->places[tile++] = (tile_place){row, column};
    return LEYDEN_SUCCESS;
}

/* On the solver rank. The compressed tiles take the place of the dense ones, if there are any. */
static leyden_status choose_layout(electrode_matrix *matrix, inverse_layout *layout,
                                   memory_pool *scratch)
{
    memory_pool pool = {.device = scratch->device};
    float *tiles = NULL;
    const leyden_status status =
        matrix->is_short_lived
            ? LEYDEN_SUCCESS
            : compress_inverse(matrix->system, matrix->kept, layout, &tiles, &pool, scratch);
    if (status == LEYDEN_SUCCESS && tiles) {
        pool_release(&matrix->kept_pool);
        matrix->kept_pool = pool;
        matrix->kept = tiles;
        return LEYDEN_SUCCESS;
    }
    pool_release(&pool);
    TRY(status);
    return lay_out_densely(matrix->system->size, layout, scratch);
}

static leyden_status broadcast_layout(const work_queue *queue, inverse_layout *layout,
                                      memory_pool *scratch)
{
    const ranks *group = queue->group;
    const int root = queue->options->solver_rank;
    int counts[] = {layout->num_patches, layout->num_modes, layout->num_tiles};
    TRY(ranks_broadcast(group, counts, sizeof counts, root));
    layout->num_patches = counts[0], layout->num_modes = counts[1], layout->num_tiles = counts[2];
    TRY(ranks_agree(group,
                    group->rank == root ? LEYDEN_SUCCESS : allocate_layout(layout, scratch)));
    const layout_sizes bytes = sizes_of_layout(layout);
    TRY(ranks_broadcast(group, layout->rows, bytes.rows, root));
    TRY(ranks_broadcast(group, layout->first_modes, bytes.first_modes, root));
    TRY(ranks_broadcast(group, layout->modes, bytes.modes, root));
    return ranks_broadcast(group, layout->places, bytes.places, root);
}

/* A mode is uniform on one electrode and zero elsewhere, or has no charge but for rounding. */
static void find_entry_charges(const electrode_system *system, const inverse_layout *layout,
                               entry_charge *entries)
{
    const int places = (int)count_places(layout);
    for (int place = 0; place < places; place++)
        if (layout->rows[place] >= 0)
            entries[place] = (entry_charge){1, electrode_of_row(system, layout->rows[place])};
    for (int64_t patch = 0; patch < layout->num_patches; patch++) {
        for (int64_t mode = layout->first_modes[patch]; mode < layout->first_modes[patch + 1];
             mode++) {
            for (int i = 0; i < INVERSE_TILE; i++) {
                const double value = layout->modes[mode * INVERSE_TILE + i];
                entries[places + mode].charge += value;
                if (value != 0)
                    entries[places + mode].electrode = entries[patch * INVERSE_TILE + i].electrode;
            }
        }
    }
}

static leyden_status install(electrode_matrix *matrix, const inverse_layout *layout,
                             memory_pool *scratch)
{
    electrode_system *system = matrix->system;
    inverse_arrays *inverse = &matrix->inverse;
    memory_pool *pool = &matrix->pool;
    inverse->length = (layout->num_patches + count_stretches(layout->num_modes)) * INVERSE_TILE;
    const size_t length = (size_t)inverse->length;
    entry_charge *entries = pool_allocate(scratch, LEYDEN_MEMORY_HOST, length * sizeof *entries);
    TRY(pool_status(scratch));
    find_entry_charges(system, layout, entries);
    inverse->layout = upload_layout(layout, pool);
    inverse->entry_charges = pool_upload(pool, entries, length * sizeof *entries);
    const size_t words = length + (size_t)system->atoms->model->num_electrodes;
    inverse->vector = pool_allocate(pool, LEYDEN_MEMORY_DEVICE, words * sizeof(double));
    inverse->solution = pool_allocate(pool, LEYDEN_MEMORY_DEVICE, words * sizeof(int64_t));
    TRY(pool_status(pool));
    system->equations.constrained_sums = inverse->solution + length;
    return LEYDEN_SUCCESS;
}

static leyden_status prepare_product(electrode_matrix *matrix, memory_pool *scratch)
{
    work_queue *queue = matrix->system->queue;
    const bool is_root = queue->group->rank == queue->options->solver_rank;
    const bool is_shared = shares_inverse(queue) && queue->group->size > 1;
    inverse_layout layout = {0};
    TRY(queue_settle(queue, is_root ? choose_layout(matrix, &layout, scratch) : LEYDEN_SUCCESS));
    if (is_shared)
        TRY(broadcast_layout(queue, &layout, scratch));
    TRY(queue_settle(queue, layout.rows ? install(matrix, &layout, scratch) : LEYDEN_SUCCESS));
    return is_shared ? deal_tiles(matrix) : LEYDEN_SUCCESS;
}

static leyden_status build(void *self)
{
    electrode_matrix *matrix = self;
    TRY(matrix_build(matrix));
    memory_pool scratch = {.device = matrix->system->queue->device};
    const leyden_status status = prepare_product(matrix, &scratch);
    pool_release(&scratch);
    return name_purpose("the compression of the electrode matrix", status);
}

/* Of a dense inverse only the triangle counts. The modes are read twice. */
static double solve_bytes(const void *self)
{
    const electrode_matrix *matrix = self;
    const work_queue *queue = matrix->system->queue;
    const inverse_layout *layout = &matrix->inverse.layout;
    const double size = matrix->system->size;
    const double elements =
        layout->num_modes > 0 ? (double)layout->num_tiles * TILE_ELEMENTS : size * (size + 1) / 2;
    const int parts = shares_inverse(queue) ? queue->team.size : 1;
    return matrix->kept
               ? (elements + 2.0 * layout->num_modes * INVERSE_TILE) * sizeof(float) / parts
               : 0;
}

const solver_table inverse_solver = {.kind = LEYDEN_SOLVER_MATRIX,
                                     .can_be_recorded = true,
                                     .select = select_inverse,
                                     .check_memory = matrix_check_memory,
                                     .build = build,
                                     .constrain = matrix_constrain,
                                     .divide = divide_inverse,
                                     .release = matrix_release,
                                     .solve = matrix_solve,
                                     .solve_vector = matrix_solve_vector,
                                     .solve_bytes = solve_bytes};
