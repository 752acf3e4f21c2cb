/* Divides atoms among ranks as a domain-decomposed host would: into compact regions with equally
 * many atoms each, along the path that the workers' slices follow. The program and the engine's
 * rehearsals both compile this. */
#ifndef LEYDEN_REGIONS_H
#define LEYDEN_REGIONS_H

#include "physics/columns.h"

#include <stdint.h>
#include <stdlib.h>

enum { REGION_BINS = 1 << 20 };

static inline int first_of_region(int num_atoms, int region, int num_regions)
{
    return (int)((int64_t)num_atoms * region / num_regions);
}

/* 0 for a value that is not finite. */
static inline double fraction_of(double value)
{
    const double fraction = value - floor(value);
    return fraction >= 0 && fraction < 1 ? fraction : 0;
}

/* Where a position is along the path, once it is wrapped into the box. */
static inline int bin_on_path(const double position[3], const double box[9], int count_x,
                              int count_y)
{
    double at[3];
    if (box) {
        const double along_c = floor(position[2] / box[8]);
        const double y = position[1] - along_c * box[7];
        at[0] = (position[0] - along_c * box[6] - floor(y / box[4]) * box[3]) / box[0];
        at[1] = y / box[4];
        at[2] = position[2] / box[8];
    } else {
        for (int axis = 0; axis < 3; axis++)
            at[axis] = (position[axis] + OPEN_OFFSET) * OPEN_COLUMNS_A_NM / MAX_COLUMNS;
    }
    const int column = place_of_column((int)(fraction_of(at[0]) * count_x),
                                       (int)(fraction_of(at[1]) * count_y), count_x, count_y);
    const int levels = REGION_BINS / (count_x * count_y);
    const int level = (int)(fraction_of(at[2]) * levels);
    return column * levels + (column % 2 ? levels - 1 - level : level);
}

/* Writes the atoms of one region after another, each region's in ascending order. `box` is NULL
 * without periodicity. Returns false without memory. */
static inline bool divide_into_regions(int num_atoms, const double *positions, const double box[9],
                                       int num_regions, int *ids)
{
    const double volume = box ? box[0] * box[4] * box[8] : 0;
    const int count_x = box ? columns_across(box[0], volume, num_atoms) : MAX_COLUMNS;
    const int count_y = box ? columns_across(box[4], volume, num_atoms) : MAX_COLUMNS;
    int *before = calloc(REGION_BINS + 1 + (size_t)num_regions, sizeof *before);
    if (!before)
        return false;
    int *next = before + REGION_BINS + 1;
    for (int id = 0; id < num_atoms; id++)
        before[bin_on_path(positions + 3 * (size_t)id, box, count_x, count_y) + 1]++;
    for (int bin = 0; bin < REGION_BINS; bin++)
        before[bin + 1] += before[bin];
    for (int region = 0; region < num_regions; region++)
        next[region] = first_of_region(num_atoms, region, num_regions);
    for (int id = 0; id < num_atoms; id++) {
        const int bin = bin_on_path(positions + 3 * (size_t)id, box, count_x, count_y);
        const int64_t place = before[bin]++;
        ids[next[((place + 1) * num_regions - 1) / num_atoms]++] = id;
    }
    free(before);
    return true;
}

#endif
