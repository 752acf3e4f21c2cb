/* The solver of mixed precision: one product with the inverse, whose lower triangle is kept as
 * tiles of floats. The ranks may share the tiles. */
#include "engine/electrodes/matrix.h"

#include "physics/fixed_point.h"
#include "physics/slots.h"

#include <string.h>

enum { TILE_ENTRIES = INVERSE_TILE * INVERSE_TILE };

static int64_t count_tiles(const electrode_system *system)
{
    return first_tile_of_row((system->size + INVERSE_TILE - 1) / INVERSE_TILE);
}

static index_range tiles_of_rank(const electrode_system *system, int rank)
{
    const index_range all = {0, (int)count_tiles(system)};
    return shares_solve(system->queue) ? even_share(all, rank, system->queue->team.size) : all;
}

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

static void apply(const electrode_matrix *matrix)
{
    const electrode_system *system = matrix->system;
    const index_range own = tiles_of_rank(system, system->queue->team.rank);
    const float *whole = matrix->kept;
    ENQUEUE(system->queue, electrodes.apply_inverse, &system->atoms->arrays,
            whole ? whole + (size_t)TILE_ENTRIES * own.begin : matrix->dealt_tiles, own,
            &system->equations);
}

static leyden_status apply_to_vector(const electrode_matrix *matrix, double *vector)
{
    const electrode_system *system = matrix->system;
    const electrode_equations *equations = &system->equations;
    const size_t bytes = (size_t)system->size * sizeof *vector;
    const index_range all = {0, (int)count_tiles(system)};
    queue_copy(system->queue, equations->right_hand_side, vector, bytes);
    queue_clear(system->queue, equations->solution, bytes + sizeof(int64_t));
    ENQUEUE(system->queue, electrodes.apply_inverse, &system->atoms->arrays, matrix->kept, all,
            equations);
    TRY(device_download(system->queue->device, vector, equations->solution, bytes));
    for (int row = 0; row < system->size; row++) {
        int64_t fixed = 0;
        memcpy(&fixed, &vector[row], sizeof fixed);
        vector[row] = (double)fixed / SOLUTION_SCALE;
    }
    return LEYDEN_SUCCESS;
}

static void select_inverse(void *self)
{
    electrode_matrix *matrix = self;
    matrix->form =
        (matrix_form){.bytes = (double)count_tiles(matrix->system) * TILE_ENTRIES * sizeof(float),
                      .least_pivot = 1e-6,
                      .convert = invert,
                      .apply = apply,
                      .apply_to_vector = apply_to_vector};
}

/* The solver rank keeps the whole inverse, for capacitances and for constraints that change. */
static leyden_status build_and_deal(void *self)
{
    electrode_matrix *matrix = self;
    work_queue *queue = matrix->system->queue;
    const ranks *group = queue->group;
    const int root = queue->options->solver_rank;
    TRY(matrix_build(matrix));
    if (!shares_solve(queue) || group->size == 1)
        return LEYDEN_SUCCESS;
    word_range sends[group->size], receives[group->size];
    for (int rank = 0; rank < group->size; rank++) {
        const index_range tiles = tiles_of_rank(matrix->system, rank),
                          own = tiles_of_rank(matrix->system, group->rank);
        sends[rank] = (word_range){
            (int64_t)TILE_ENTRIES * tiles.begin,
            group->rank == root ? (int64_t)TILE_ENTRIES * (tiles.end - tiles.begin) : 0};
        receives[rank] =
            (word_range){0, rank == root ? (int64_t)TILE_ENTRIES * (own.end - own.begin) : 0};
    }
    if (group->rank != root)
        matrix->dealt_tiles = pool_allocate(&matrix->pool, LEYDEN_MEMORY_DEVICE,
                                            (size_t)receives[root].count * sizeof(float));
    TRY(queue_settle(queue, pool_status(&matrix->pool)));
    communicate(queue, &(collective){.kind = EXCHANGE,
                                     .data = matrix->kept,
                                     .word_size = sizeof(float),
                                     .sends = sends,
                                     .receives = receives,
                                     .received = matrix->dealt_tiles});
    return queue_settle(queue, LEYDEN_SUCCESS);
}

static double solve_bytes(const void *self)
{
    const electrode_matrix *matrix = self;
    const work_queue *queue = matrix->system->queue;
    const double size = matrix->system->size;
    const int parts = shares_solve(queue) ? queue->team.size : 1;
    return matrix->kept || matrix->dealt_tiles ? size * (size + 1) / 2 * sizeof(float) / parts : 0;
}

const solver_table inverse_solver = {.kind = LEYDEN_SOLVER_MATRIX,
                                     .can_be_recorded = true,
                                     .select = select_inverse,
                                     .check_memory = matrix_check_memory,
                                     .build = build_and_deal,
                                     .constrain = matrix_constrain,
                                     .release = matrix_release,
                                     .solve = matrix_solve,
                                     .solve_vector = matrix_solve_vector,
                                     .solve_bytes = solve_bytes};
