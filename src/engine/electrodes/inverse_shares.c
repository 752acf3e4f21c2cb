/* Divides the inverse among the workers. Patches and tiles both come in the order of a k-d tree, so
 * a rank's tiles mostly meet its own patches and their neighbours. */
#include "engine/electrodes/matrix.h"

#include "engine/electrodes/compression.h"
#include "physics/patches.h"

static index_range share_of_rank(const work_queue *queue, int count, int rank)
{
    const index_range all = {0, count};
    return shares_inverse(queue) ? even_share(all, rank, queue->team.size) : all;
}

index_range patches_of_rank(const electrode_matrix *matrix, int rank)
{
    return share_of_rank(matrix->system->queue, matrix->inverse.layout.num_patches, rank);
}

index_range tiles_of_rank(const electrode_matrix *matrix, int rank)
{
    return share_of_rank(matrix->system->queue, matrix->inverse.layout.num_tiles, rank);
}

/* The solver rank keeps all tiles, for capacitances and for constraints that change. */
leyden_status deal_tiles(electrode_matrix *matrix)
{
    work_queue *queue = matrix->system->queue;
    const ranks *group = queue->group;
    const int root = queue->options->solver_rank;
    const bool is_root = group->rank == root;
    word_range sends[group->size], receives[group->size];
    for (int rank = 0; rank < group->size; rank++) {
        const index_range tiles = tiles_of_rank(matrix, rank),
                          own = tiles_of_rank(matrix, group->rank);
        sends[rank] =
            (word_range){(int64_t)TILE_ELEMENTS * tiles.begin,
                         is_root ? (int64_t)TILE_ELEMENTS * (tiles.end - tiles.begin) : 0};
        receives[rank] =
            (word_range){0, rank == root ? (int64_t)TILE_ELEMENTS * (own.end - own.begin) : 0};
    }
    if (!is_root)
        matrix->kept = pool_allocate(&matrix->kept_pool, LEYDEN_MEMORY_DEVICE,
                                     (size_t)receives[root].count * sizeof(float));
    TRY(queue_settle(queue, pool_status(&matrix->kept_pool)));
    communicate(queue, &(collective){.kind = EXCHANGE,
                                     .data = is_root ? matrix->kept : NULL,
                                     .word_size = sizeof(float),
                                     .sends = sends,
                                     .receives = receives,
                                     .received = is_root ? NULL : matrix->kept});
    return queue_settle(queue, LEYDEN_SUCCESS);
}

/* Writes the owner of each row, and of each entry of the extended vector; -1 for its padding. */
static leyden_status find_owners(const electrode_matrix *matrix, int *entry_owners,
                                 memory_pool *scratch)
{
    electrode_system *system = matrix->system;
    const inverse_layout *layout = &matrix->inverse.layout;
    const layout_sizes bytes = sizes_of_layout(layout);
    const int *rows = pool_download(scratch, layout->rows, bytes.rows);
    const int *first_modes = pool_download(scratch, layout->first_modes, bytes.first_modes);
    TRY(pool_status(scratch));
    for (int entry = 0; entry < matrix->inverse.length; entry++)
        entry_owners[entry] = -1;
    for (int rank = 0; rank < system->queue->team.size; rank++) {
        const index_range patches = patches_of_rank(matrix, rank);
        for (int place = patches.begin * INVERSE_TILE; place < patches.end * INVERSE_TILE; place++)
            if (rows[place] >= 0)
                entry_owners[place] = system->owners.rank_of[rows[place]] = rank;
        for (int mode = first_modes[patches.begin]; mode < first_modes[patches.end]; mode++)
            entry_owners[entry_of_mode(layout, mode)] = rank;
    }
    return LEYDEN_SUCCESS;
}

/* The entries that this rank's tiles meet, and the constraints' charges after them. */
static leyden_status list_entries(const electrode_matrix *matrix, word_list *list,
                                  memory_pool *scratch)
{
    const inverse_arrays *inverse = &matrix->inverse;
    const worker_team *team = &matrix->system->queue->team;
    const int length = inverse->length, sums = matrix->system->atoms->arrays.num_electrodes;
    const index_range tiles = tiles_of_rank(matrix, team->rank);
    const tile_place *places =
        pool_download(scratch, inverse->layout.places, sizes_of_layout(&inverse->layout).places);
    int *owners = pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)length * sizeof *owners);
    bool *is_met = pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)count_stretches(length));
    TRY(allocate_word_list(list, (size_t)length + (size_t)team->size * (size_t)sums, scratch));
    TRY(find_owners(matrix, owners, scratch));
    for (int tile = tiles.begin; tile < tiles.end; tile++)
        is_met[places[tile].row] = is_met[places[tile].column] = true;
    for (int entry = 0; entry < length; entry++)
        if (is_met[entry / INVERSE_TILE] && owners[entry] >= 0)
            list_word(list, entry, owners[entry]);
    list_words_of_all(list, team, (index_range){length, length + sums});
    return LEYDEN_SUCCESS;
}

leyden_status divide_inverse(void *self, memory_pool *scratch)
{
    electrode_matrix *matrix = self;
    if (!shares_inverse(matrix->system->queue))
        return matrix_divide(matrix, scratch);
    word_list list = {0};
    TRY(word_exchange_plan(&matrix->entries, list_entries(matrix, &list, scratch), &list, scratch,
                           NULL));
    return owners_adopt(&matrix->system->owners, true, false, scratch);
}
