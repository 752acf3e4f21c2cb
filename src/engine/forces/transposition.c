/* Lays out the messages of the spectrum, and exchanges them. */
#include "engine/forces/transposition.h"

#include "physics/grid_parts.h"

static index_range planes_on_way(const worker_team *team, const pme_grid *grid, spectrum_way way,
                                 int rank)
{
    return way == TO_SHEETS ? planes_of_rank(team, grid, rank) : restored_planes(team, grid, rank);
}

/* This rank's planes, cut into the sheets of each rank. */
static spectrum_copy copy_of_planes(const worker_team *team, const pme_grid *grid, spectrum_way way)
{
    const index_range planes = planes_on_way(team, grid, way, team->rank);
    return (spectrum_copy){.planes = planes,
                           .sheets = {0, grid->size[1]},
                           .ranks = team->grid_ranks,
                           .own_rank = team->rank,
                           .kept_planes = planes,
                           .packs = way == TO_SHEETS};
}

/* This rank's sheets, plane by plane. Without pencils the messages on the way back overlap, since
 * a rank also gathers from the first few planes of the next; so the first few of all come again at
 * the end. */
static spectrum_copy copy_of_sheets(const worker_team *team, const pme_grid *grid, spectrum_way way)
{
    const int further = way == TO_PLANES && !has_pencils(team) ? grid->order - 1 : 0;
    const index_range own = planes_of_rank(team, grid, team->rank);
    return (spectrum_copy){.planes = {0, grid->size[0] + further},
                           .sheets = sheets_of_rank(team, grid, team->rank),
                           .ranks = {team->rank, team->rank + 1},
                           .own_rank = team->rank,
                           .kept_planes = {own.begin + further, own.end},
                           .packs = way == TO_PLANES};
}

/* In reals. */
static word_range message_in(const spectrum_copy *copy, const pme_grid *grid, index_range planes,
                             index_range sheets)
{
    const int64_t line = 2 * (int64_t)waves_in_line(grid);
    const int64_t count = line * length_of(planes) * length_of(sheets);
    return (word_range){count > 0 ? line * place_of_lines(copy, sheets, planes.begin) : 0, count};
}

static leyden_status reserve(work_queue *queue, const pme_grid *grid, spectrum_copy copy,
                             staging_buffer *buffer)
{
    const int64_t reals = message_in(&copy, grid, copy.planes, copy.sheets).count;
    return reserve_staging(&queue->pool, buffer, LEYDEN_MEMORY_DEVICE,
                           (size_t)reals * queue->kernels->real_size);
}

leyden_status reserve_transposition(work_queue *queue, const pme_grid *grid,
                                    spectrum_messages *messages)
{
    const worker_team *team = &queue->team;
    for (spectrum_way way = TO_SHEETS; shares_grid(team) && way <= TO_PLANES; way++) {
        TRY(reserve(queue, grid, copy_of_planes(team, grid, way), &messages->of_planes[way]));
        TRY(reserve(queue, grid, copy_of_sheets(team, grid, way), &messages->of_sheets[way]));
    }
    return LEYDEN_SUCCESS;
}

static void queue_spectrum_copy(work_queue *queue, const spectrum_copy *copy, void *messages)
{
    if (length_of(copy->planes) > 0 && length_of(copy->sheets) > 0)
        ENQUEUE(queue, forces.copy_spectrum, copy, messages);
}

void transpose_spectrum(work_queue *queue, const pme_grid *grid, const spectrum_messages *messages,
                        spectrum_way way)
{
    const worker_team *team = &queue->team;
    if (!shares_grid(team))
        return;
    const spectrum_copy copies[2] = {copy_of_planes(team, grid, way),
                                     copy_of_sheets(team, grid, way)};
    void *const buffers[2] = {messages->of_planes[way].data, messages->of_sheets[way].data};
    word_range ranges[2][team->size];
    for (int rank = 0; rank < team->size; rank++) {
        ranges[0][rank] =
            message_in(&copies[0], grid, copies[0].planes, sheets_of_rank(team, grid, rank));
        ranges[1][rank] =
            message_in(&copies[1], grid, planes_on_way(team, grid, way, rank), copies[1].sheets);
    }
    const int from = way == TO_PLANES, to = !from;
    queue_spectrum_copy(queue, &copies[from], buffers[from]);
    communicate(queue, &(collective){.kind = EXCHANGE,
                                     .data = buffers[from],
                                     .word_size = queue->kernels->real_size,
                                     .sends = ranges[from],
                                     .receives = ranges[to],
                                     .received = buffers[to]});
    queue_spectrum_copy(queue, &copies[to], buffers[to]);
}
