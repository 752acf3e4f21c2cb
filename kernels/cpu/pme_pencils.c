/* What ranks that share the grid need beside the transforms: which atoms are on their pencils, and
 * the copies of the pencils' lines to and from messages. */
#include "cpu/pme.h"

#include <string.h>

SPECIALISED void place_block(const grid_map *map, int axis, const real4 *points,
                             int *restrict first, real *restrict fractions)
{
    const grid_map own = *map;
#pragma omp simd
    for (int atom = 0; atom < BLOCK_SIZE; atom++) {
        const grid_place place =
            place_on_grid(&own, (real4){points[atom].x, points[atom].y, points[atom].z, 0}, axis);
        first[atom] = place.first;
        fractions[atom] = place.fraction;
    }
}

__attribute__((noinline)) void VARIANT(place_on_planes)(const grid_map *map, const real4 *points,
                                                        int *restrict planes,
                                                        real *restrict fractions)
{
    place_block(map, 0, points, planes, fractions);
}

__attribute__((noinline)) void VARIANT(place_on_rows)(const grid_map *map, const real4 *points,
                                                      int *restrict rows, real *restrict fractions)
{
    place_block(map, 1, points, rows, fractions);
}

static uint32_t points_in_range(const pme_state *pme, const real4 *points, int axis,
                                index_range range)
{
    const int size = pme->grid.size[axis], count = length_of(range);
    if (count >= size)
        return UINT32_MAX;
    const int begin = (range.begin + size) % size;
    int first[BLOCK_SIZE];
    real fractions[BLOCK_SIZE];
    (axis == 0 ? VARIANT(place_on_planes) : VARIANT(place_on_rows))(&pme->map, points, first,
                                                                    fractions);
    uint32_t mask = 0;
#pragma omp simd reduction(| : mask)
    for (int atom = 0; atom < BLOCK_SIZE; atom++)
        mask |= (uint32_t)(first[atom] - begin + (first[atom] < begin ? size : 0) < count) << atom;
    return mask;
}

uint32_t VARIANT(points_on_patch)(const pme_state *pme, const real4 *points, grid_patch patch)
{
    const uint32_t on_planes = points_in_range(pme, points, 0, patch.planes);
    return on_planes ? on_planes & points_in_range(pme, points, 1, patch.rows) : 0;
}

/* A thread owns whole lines. */
void VARIANT(copy_lines)(void *opaque, const line_copy *copy, void *messages)
{
    const cpu_state *state = opaque;
    const pme_state *pme = state->pme;
    if (!pme)
        return;
    const int rows = pme->grid.size[1], length = pme->grid.size[2];
    real *values = copy->is_of_potentials ? pme->potentials : pme->charges;
#pragma omp parallel num_threads(state->threads)
    for (int patch = 0; patch < copy->count; patch++) {
        const int count = lines_in(copy->patches[patch]);
#pragma omp for schedule(static) nowait
        for (int item = 0; item < count; item++) {
            const int index = line_of_patch(&pme->grid, copy->patches[patch], item);
            real *line = values + index / rows * pme->plane + index % rows * pme->line;
            real *packed = (real *)messages + copy->starts[patch] + (int64_t)item * length;
            memcpy(copy->packs ? packed : line, copy->packs ? line : packed,
                   (size_t)length * sizeof *line);
            if (copy->is_of_potentials && !copy->packs)
                continue_line(pme, line);
        }
    }
}
