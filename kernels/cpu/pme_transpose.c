/* What ranks that share the grid need beside the transforms: which atoms are on their planes, and
 * the spectrum's way from planes to sheets and back. */
#include "cpu/pme.h"

#include <string.h>

__attribute__((noinline)) void VARIANT(place_on_planes)(const grid_map *map, const real4 *points,
                                                        int *restrict planes,
                                                        real *restrict fractions)
{
    const grid_map own = *map;
#pragma omp simd
    for (int atom = 0; atom < BLOCK_SIZE; atom++) {
        const grid_place place =
            place_on_grid(&own, (real4){points[atom].x, points[atom].y, points[atom].z, 0}, 0);
        planes[atom] = place.first;
        fractions[atom] = place.fraction;
    }
}

uint32_t VARIANT(points_on_planes)(const pme_state *pme, const real4 *points, index_range planes)
{
    const int size = pme->grid.size[0], count = planes.end - planes.begin;
    if (count >= size)
        return UINT32_MAX;
    const int begin = (planes.begin + size) % size;
    int first[BLOCK_SIZE];
    real fractions[BLOCK_SIZE];
    VARIANT(place_on_planes)(&pme->map, points, first, fractions);
    uint32_t mask = 0;
#pragma omp simd reduction(| : mask)
    for (int atom = 0; atom < BLOCK_SIZE; atom++)
        mask |= (uint32_t)(first[atom] - begin + (first[atom] < begin ? size : 0) < count) << atom;
    return mask;
}

typedef struct spectrum_part {
    index_range planes, sheets;
} spectrum_part;

static spectrum_part part_between(const pme_state *pme, bool to_sheets, int source, int target)
{
    if (source == target)
        return (spectrum_part){{0, 0}, {0, 0}};
    if (to_sheets)
        return (spectrum_part){share_of_axis(pme, 0, source), share_of_axis(pme, 1, target)};
    return (spectrum_part){gathered_planes(pme, target), share_of_axis(pme, 1, source)};
}

/* In reals. */
static int64_t row_length(const pme_state *pme, spectrum_part part)
{
    return 2 * pme->spectrum_line * (part.sheets.end - part.sheets.begin);
}

static void copy_part(const pme_state *pme, spectrum_part part, real *packed, bool packs)
{
    const int64_t length = row_length(pme, part);
    for (int i = part.planes.begin; i < part.planes.end; i++, packed += length) {
        real *row = pme->spectrum[i % pme->grid.size[0] * pme->spectrum_plane +
                                  part.sheets.begin * pme->spectrum_line];
        memcpy(packs ? packed : row, packs ? row : packed, (size_t)length * sizeof *row);
    }
}

/* A thread owns the parts of some ranks. */
void VARIANT(transpose_spectrum)(const cpu_state *state, bool to_sheets)
{
    const pme_state *pme = state->pme;
    const worker_team *team = pme->team;
    word_range ranges[2][team->size];
    spectrum_part parts[2][team->size];
    for (int way = 0; way < 2; way++) {
        for (int64_t rank = 0, begin = 0; rank < team->size; begin += ranges[way][rank++].count) {
            const spectrum_part part = parts[way][rank] = part_between(
                pme, to_sheets, way ? (int)rank : team->rank, way ? team->rank : (int)rank);
            ranges[way][rank] =
                (word_range){begin, row_length(pme, part) * (part.planes.end - part.planes.begin)};
        }
    }
#pragma omp parallel for num_threads(state->threads) schedule(static, 1)
    for (int rank = 0; rank < team->size; rank++)
        copy_part(pme, parts[0][rank], (real *)pme->sent + ranges[0][rank].begin, true);
    team->communicate(team->queue, &(collective){.kind = EXCHANGE,
                                                 .data = pme->sent,
                                                 .word_size = sizeof(real),
                                                 .sends = ranges[0],
                                                 .receives = ranges[1],
                                                 .received = pme->received});
#pragma omp parallel for num_threads(state->threads) schedule(static, 1)
    for (int rank = 0; rank < team->size; rank++)
        copy_part(pme, parts[1][rank], (real *)pme->received + ranges[1][rank].begin, false);
}
