/* The few pairs of an electrode row whose Gaussians overlap. The tiles treat all charges as points,
 * and these pairs get their difference one at a time. */
#ifndef LEYDEN_CPU_OVERLAPS_H
#define LEYDEN_CPU_OVERLAPS_H

#include "cpu/tile_atoms.h"

typedef struct overlap {
    int i, j; /* the atom of the row, and the lane */
    real3 separation;
    pair_term term; /* per unit of k q q */
} overlap;

enum { MAX_OVERLAPS = BLOCK_SIZE * LANES };

static inline real widest_of_row(const atom_arrays *atoms, const row_atoms *row)
{
    real widest = 0;
    for (int i = 0; i < BLOCK_SIZE; i++)
        widest = real_max(widest, ((const real *)atoms->squared_widths)[row->first_slot + i]);
    return widest;
}

/* A bit for each atom of the row whose Gaussian overlaps a lane's, within the cutoff. */
static inline uint32_t overlapping_atoms(real_box box, real squared_cutoff, const row_atoms *row,
                                         const real *row_widths, const lane_atoms *lanes, int j,
                                         real lane_width)
{
    uint32_t found = 0;
    for (int i = 0; i < BLOCK_SIZE; i++) {
        const real r2 = squared_norm(pair_separation(&box, false, row, i, lanes, j));
        found |=
            (uint32_t)(gaussians_overlap(r2, row_widths[i] + lane_width) & (r2 < squared_cutoff))
            << i;
    }
    return found;
}

/* Writes the overlaps of a row, whose largest squared width is given, with a packet; returns how
 * many. Most lanes are ruled out by the row's bounds. */
static inline int find_overlaps(const atom_arrays *atoms, const real_box *box, real squared_cutoff,
                                const row_atoms *row, real widest, const packet *source,
                                const lane_atoms *lanes, overlap *overlaps)
{
    const real *widths = atoms->squared_widths, *row_widths = widths + row->first_slot;
    int count = 0;
    for (int j = 0; j < LANES; j++) {
        const real width = widths[source->slots[j]];
        const real3 offset = {lanes->x[j], lanes->y[j], lanes->z[j]};
        if ((row->one_shift || !box->triclinic) &&
            !gaussians_overlap(squared_gap(offset, row->shape.half), widest + width))
            continue;
        uint32_t found = overlapping_atoms(*box, squared_cutoff, row, row_widths, lanes, j, width);
        for (found &= source->reach & ~source->forbidden[j]; found; found &= found - 1) {
            const int i = __builtin_ctz(found);
            const real3 d = pair_separation(box, row->one_shift, row, i, lanes, j);
            const real r2 = squared_norm(d);
            overlaps[count++] =
                (overlap){i, j, d, gaussian_term(r2, inverse_sqrt(r2), row_widths[i] + width)};
        }
    }
    return count;
}

#endif
