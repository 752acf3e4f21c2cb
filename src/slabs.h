/* Divides atoms among ranks as a domain-decomposed host would: into slabs along x, with equally
 * many atoms each. The program and the engine's rehearsals both compile this. */
#ifndef LEYDEN_SLABS_H
#define LEYDEN_SLABS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { SLAB_BINS = 1 << 16 };

static inline int first_of_slab(int num_atoms, int slab, int num_slabs)
{
    return (int)((int64_t)num_atoms * slab / num_slabs);
}

/* The bin of a position that is wrapped into the box. Without a box, the bins span 256 nm. */
static inline int bin_along_x(const double position[3], const double box[9])
{
    double fraction = position[0] / 256 + 0.5;
    if (box) {
        const double along_c = floor(position[2] / box[8]);
        const double along_b = floor((position[1] - along_c * box[7]) / box[4]);
        fraction = (position[0] - along_c * box[6] - along_b * box[3]) / box[0];
    }
    fraction -= floor(fraction);
    return fraction >= 0 && fraction < 1 ? (int)(fraction * SLAB_BINS) : 0;
}

/* Writes the atoms of one slab after another, each slab's in ascending order. `box` is NULL without
 * periodicity. Returns false without memory. */
static inline bool divide_into_slabs(int num_atoms, const double *positions, const double box[9],
                                     int num_slabs, int *ids)
{
    int *before = calloc(SLAB_BINS + 1 + (size_t)num_slabs, sizeof *before);
    if (!before)
        return false;
    int *next = before + SLAB_BINS + 1;
    for (int id = 0; id < num_atoms; id++)
        before[bin_along_x(positions + 3 * (size_t)id, box) + 1]++;
    for (int bin = 0; bin < SLAB_BINS; bin++)
        before[bin + 1] += before[bin];
    for (int slab = 0; slab < num_slabs; slab++)
        next[slab] = first_of_slab(num_atoms, slab, num_slabs);
    for (int id = 0; id < num_atoms; id++) {
        const int64_t place = before[bin_along_x(positions + 3 * (size_t)id, box)]++;
        ids[next[((place + 1) * num_slabs - 1) / num_atoms]++] = id;
    }
    free(before);
    return true;
}

#endif
