/* The steps that compress the dense inverse M. Each has independent items, one for a thread.
 *
 *   MEASURE_TILES    a pair of patches: the squared Frobenius norm of their block of M
 *   PROBE_FAR_FIELD  a place: adds its row of M in one far patch times the probes to its answers
 *   MULTIPLY_MODES   a place and a patch that is far and earlier: that part of M times the modes
 *   FILL_TILES       an element of the tiles that are kept */
#ifndef LEYDEN_PHYSICS_COMPRESSION_H
#define LEYDEN_PHYSICS_COMPRESSION_H

#include "inverse.h"
#include "physics/slots.h"

FORMULA int64_t pair_index(int first, int second)
{
    return first > second ? first_tile_of_row(first) + second : first_tile_of_row(second) + first;
}

FORMULA float element_at(const compression_arrays *work, int first_place, int second_place)
{
    const int a = work->layout.rows[first_place], b = work->layout.rows[second_place];
    if (a < 0 || b < 0)
        return 0;
    const unsigned row = (unsigned)(a > b ? a : b), column = (unsigned)(a > b ? b : a);
    const int64_t tile = first_tile_of_row(row / INVERSE_TILE) + column / INVERSE_TILE;
    return work
        ->dense[(tile * INVERSE_TILE + row % INVERSE_TILE) * INVERSE_TILE + column % INVERSE_TILE];
}

FORMULA void measure_tile(const compression_arrays *work, int64_t pair)
{
    const int row = row_of_tile(pair), column = (int)(pair - first_tile_of_row(row));
    double sum = 0;
    for (int i = 0; i < INVERSE_TILE; i++) {
        for (int j = 0; j < INVERSE_TILE; j++) {
            const double element =
                element_at(work, row * INVERSE_TILE + i, column * INVERSE_TILE + j);
            sum += element * element;
        }
    }
    work->squared_norms[pair] = sum;
}

/* The part of a place's row that lies in a patch, times the probes. */
FORMULA probe_values multiply_probes(const compression_arrays *work, int place, int patch)
{
    float elements[INVERSE_TILE];
    for (int i = 0; i < INVERSE_TILE; i++)
        elements[i] = element_at(work, place, patch * INVERSE_TILE + i);
    const probe_values *probes = work->probes + (int64_t)patch * INVERSE_TILE;
    probe_values sums = {{0}};
    for (int i = 0; i < INVERSE_TILE; i++) {
        UNROLLED
        for (int k = 0; k < NUM_PROBES; k++)
            sums.of[k] += elements[i] * probes[i].of[k];
    }
    return sums;
}

FORMULA void probe_far_field(const compression_arrays *work, int place)
{
    if (work->is_near[pair_index(place / INVERSE_TILE, work->probed_patch)])
        return;
    const probe_values sums = multiply_probes(work, place, work->probed_patch);
    for (int k = 0; k < NUM_PROBES; k++)
        work->answers[(int64_t)place * NUM_PROBES + k] += (double)sums.of[k];
}

FORMULA int64_t count_places(const inverse_layout *layout)
{
    return (int64_t)layout->num_patches * INVERSE_TILE;
}

FORMULA void multiply_modes(const compression_arrays *work, int place, int patch)
{
    const int own = place / INVERSE_TILE;
    if (patch >= own || work->is_near[pair_index(own, patch)])
        return;
    const probe_values sums = multiply_probes(work, place, patch);
    const int first = work->layout.first_modes[patch], end = work->layout.first_modes[patch + 1];
    for (int k = 0; k < MOST_MODES; k++)
        if (first + k < end)
            work->mode_answers[(first + k) * count_places(&work->layout) + place] = sums.of[k];
}

/* Both orders of the modes give the same bits, so the operator is symmetric. */
FORMULA float mode_coupling(const compression_arrays *work, int first, int second)
{
    const int64_t later = first > second ? first : second, earlier = first + second - later;
    if (later >= work->layout.num_modes)
        return 0;
    const int patch = work->mode_patches[later];
    if (work->is_near[pair_index(patch, work->mode_patches[earlier])])
        return 0;
    const float *mode = work->layout.modes + later * INVERSE_TILE;
    const float *answer =
        work->mode_answers + earlier * count_places(&work->layout) + (int64_t)patch * INVERSE_TILE;
    double sum = 0;
    for (int i = 0; i < INVERSE_TILE; i++)
        sum += (double)mode[i] * (double)answer[i];
    return (float)sum;
}

FORMULA void fill_element(const compression_arrays *work, int64_t index)
{
    const tile_place place = work->layout.places[index / TILE_ELEMENTS];
    const int within = (int)(index % TILE_ELEMENTS), places = (int)count_places(&work->layout);
    const int row = place.row * INVERSE_TILE + within / INVERSE_TILE;
    const int column = place.column * INVERSE_TILE + within % INVERSE_TILE;
    work->tiles[index] = row < places ? element_at(work, row, column)
                                      : mode_coupling(work, row - places, column - places);
}

FORMULA int64_t count_compression_items(const inverse_layout *layout, compression_step step)
{
    if (step == MEASURE_TILES)
        return first_tile_of_row(layout->num_patches);
    if (step == FILL_TILES)
        return (int64_t)layout->num_tiles * TILE_ELEMENTS;
    return count_places(layout) * (step == MULTIPLY_MODES ? layout->num_patches : 1);
}

FORMULA void compress_item(const compression_arrays *work, compression_step step, int64_t item)
{
    const int64_t places = count_places(&work->layout);
    if (step == MEASURE_TILES)
        measure_tile(work, item);
    else if (step == PROBE_FAR_FIELD)
        probe_far_field(work, (int)item);
    else if (step == MULTIPLY_MODES)
        multiply_modes(work, (int)(item % places), (int)(item / places));
    else
        fill_element(work, item);
}

#endif
