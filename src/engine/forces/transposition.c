/* Lays out the messages of the spectrum, and exchanges them. */
#include "engine/forces/transposition.h"

#include "physics/grid_parts.h"

static bool overlaps(const worker_team *team, spectrum_way way)
{
    return way == BACK_FOR_FORCES && shares_grid(team) && !has_pencils(team);
}

static index_range planes_on_way(const worker_team *team, const pme_grid *grid, spectrum_way way,
                                 int rank)
{
    const index_range planes = planes_of_rank(team, grid, rank);
    return overlaps(team, way) ? reach_of_splines(grid, 0, planes) : planes;
}

spectrum_parts parts_of_spectrum(const worker_team *team, const pme_grid *grid,
                                 const spectrum_buffers *buffers, spectrum_way way)
{
    return (spectrum_parts){.planes = planes_on_way(team, grid, way, team->rank),
                            .ranks = team->grid_ranks,
                            .own_rank = team->rank,
                            .further = overlaps(team, way) ? grid->order - 1 : 0,
                            .of_planes = buffers->of_planes.data,
                            .of_sheets = buffers->of_sheets.data};
}

static int64_t reals_in(const pme_grid *grid, int64_t lines)
{
    return 2 * lines * grid->waves;
}

static leyden_status reserve(work_queue *queue, const pme_grid *grid, int planes, int sheets,
                             staging_buffer *buffer)
{
    const size_t reals = (size_t)reals_in(grid, (int64_t)planes * sheets);
    return reserve_staging(&queue->pool, buffer, LEYDEN_MEMORY_DEVICE,
                           reals * queue->kernels->real_size);
}

leyden_status reserve_spectrum(work_queue *queue, const pme_grid *grid, spectrum_buffers *buffers)
{
    const worker_team *team = &queue->team;
    const spectrum_parts most = parts_of_spectrum(team, grid, buffers, BACK_FOR_FORCES);
    if (shares_grid(team))
        TRY(reserve(queue, grid, length_of(most.planes), grid->size[1], &buffers->of_planes));
    return reserve(queue, grid, grid->size[0] + most.further,
                   length_of(sheets_of_rank(team, grid, team->rank)), &buffers->of_sheets);
}

void forget_sheets(work_queue *queue, const pme_grid *grid, const spectrum_buffers *buffers)
{
    const worker_team *team = &queue->team;
    const int64_t lines =
        (int64_t)grid->size[0] * length_of(sheets_of_rank(team, grid, team->rank));
    if (lines > 0 && shares_grid(team) && queue_skips_messages(queue))
        queue_clear(queue, buffers->of_sheets.data,
                    (size_t)reals_in(grid, lines) * queue->kernels->real_size);
}

void transpose_spectrum(work_queue *queue, const pme_grid *grid, const spectrum_buffers *buffers,
                        spectrum_way way)
{
    const worker_team *team = &queue->team;
    if (!shares_grid(team))
        return;
    const spectrum_parts parts = parts_of_spectrum(team, grid, buffers, way);
    const int64_t own_sheets = length_of(sheets_of_rank(team, grid, team->rank));
    word_range of_planes[team->size], of_sheets[team->size];
    for (int rank = 0; rank < team->size; rank++) {
        const index_range sheets = sheets_of_rank(team, grid, rank);
        const index_range planes = planes_on_way(team, grid, way, rank);
        of_planes[rank] =
            (word_range){reals_in(grid, place_of_lines(&parts, sheets, parts.planes.begin)),
                         reals_in(grid, (int64_t)length_of(parts.planes) * length_of(sheets))};
        of_sheets[rank] = (word_range){reals_in(grid, planes.begin * own_sheets),
                                       reals_in(grid, length_of(planes) * own_sheets)};
    }
    const bool goes_out = way == TO_SHEETS;
    communicate(queue, &(collective){.kind = EXCHANGE,
                                     .data = goes_out ? parts.of_planes : parts.of_sheets,
                                     .word_size = queue->kernels->real_size,
                                     .sends = goes_out ? of_planes : of_sheets,
                                     .receives = goes_out ? of_sheets : of_planes,
                                     .received = goes_out ? parts.of_sheets : parts.of_planes});
}
