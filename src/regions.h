/* Divides atoms among ranks as a domain-decomposed host would: into compact regions with equally
 * many atoms each, along the path that the workers' slices follow. The program and the engine's
 * rehearsals both compile this. */
#ifndef LEYDEN_REGIONS_H
#define LEYDEN_REGIONS_H

#include "physics/columns.h"

#include <stdint.h>
#include <stdlib.h>

enum { REGION_BINS = 1 << 20 };

/* Of a slab's widest side, at the default tolerance. */
#define USUAL_VACUUM 1.2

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
static inline int bin_on_path(const double position[3], const double box[9],
                              const column_path *path)
{
    double wrapped[3] = {position[0], position[1], position[2]}, at[3];
    if (box) {
        const double along_c = floor(position[2] / box[8]);
        wrapped[1] -= along_c * box[7];
        wrapped[0] -= along_c * box[6] + floor(wrapped[1] / box[4]) * box[3];
    }
    for (int i = 0; i < 3; i++)
        at[i] = fraction_of((wrapped[path->axes.at[i]] + path->offset) / path->lengths[i]);
    const int column =
        place_of_column(path, (int)(at[0] * path->counts[0]), (int)(at[1] * path->counts[1]));
    const int levels = REGION_BINS / (path->counts[0] * path->counts[1]);
    const int level = (int)(at[2] * levels);
    return column * levels + (column % 2 ? levels - 1 - level : level);
}

/* Writes the atoms of one region after another, each region's in ascending order. `box` is NULL
 * without periodicity. Returns false without memory. */
static inline bool divide_into_regions(int num_atoms, const double *positions, const double box[9],
                                       bool is_slab, int num_regions, int *ids)
{
    double_box sides = {0};
    if (box)
        sides = (double_box){.ax = box[0],
                             .bx = box[3],
                             .by = box[4],
                             .cx = box[6],
                             .cy = box[7],
                             .cz = box[8] + is_slab * USUAL_VACUUM * fmax(box[0], box[4]),
                             .periodic = true};
    const column_path path = choose_path(&sides, box ? box[8] : 0, num_atoms);
    int *before = calloc(REGION_BINS + 1 + (size_t)num_regions, sizeof *before);
    if (!before)
        return false;
    int *next = before + REGION_BINS + 1;
    for (int id = 0; id < num_atoms; id++)
        before[bin_on_path(positions + 3 * (size_t)id, box, &path) + 1]++;
    for (int bin = 0; bin < REGION_BINS; bin++)
        before[bin + 1] += before[bin];
    for (int region = 0; region < num_regions; region++)
        next[region] = first_of_region(num_atoms, region, num_regions);
    for (int id = 0; id < num_atoms; id++) {
        const int bin = bin_on_path(positions + 3 * (size_t)id, box, &path);
        const int64_t place = before[bin]++;
        ids[next[((place + 1) * num_regions - 1) / num_atoms]++] = id;
    }
    free(before);
    return true;
}

#endif
