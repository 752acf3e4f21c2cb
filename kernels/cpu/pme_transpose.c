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

static void copy_lines(const pme_state *pme, const spectrum_copy *copy, index_range sheets,
                       int plane, FFTW(complex) * messages)
{
    const int waves = waves_in_line(&pme->grid);
    FFTW(complex) *packed = messages + waves * place_of_lines(copy, sheets, plane);
    FFTW(complex) *lines = pme->spectrum + plane % pme->grid.size[0] * pme->spectrum_plane;
    for (int j = sheets.begin; j < sheets.end; j++, packed += waves) {
        FFTW(complex) *line = lines + j * pme->spectrum_line;
        memcpy(copy->packs ? packed : line, copy->packs ? line : packed,
               (size_t)waves * sizeof *line);
    }
}

/* A thread owns whole planes. */
void VARIANT(copy_spectrum)(void *opaque, const spectrum_copy *copy, void *messages)
{
    const cpu_state *state = opaque;
    if (!state->pme)
        return;
#pragma omp parallel for num_threads(state->threads) schedule(static)
    for (int plane = copy->planes.begin; plane < copy->planes.end; plane++)
        for (int rank = copy->ranks.begin; rank < copy->ranks.end; rank++)
            if (!stays_on_rank(copy, rank, plane))
                copy_lines(state->pme, copy, copied_sheets(copy, rank), plane, messages);
}
