/* Where some atoms lie along a periodic z axis, and the gaps between them. Heights that differ by
 * whole periods are the same height. */
#ifndef LEYDEN_MODEL_HEIGHT_PROFILE_H
#define LEYDEN_MODEL_HEIGHT_PROFILE_H

#include "leyden.h"

#include <stdbool.h>

/* The heights from `start` to `start + width`. `start` is the z of the atom below the gap, as it
 * was given. */
typedef struct z_gap {
    double start, width;
    double end_as_given; /* the z of the atom above it, which may be whole periods away */
} z_gap;

/* Atoms closer than about 0.01 nm along z share a layer, so narrower gaps may go unseen. */
typedef struct height_profile {
    double period;
    int num_atoms, num_layers;
    struct height_layer *layers;
} height_profile;

/* Takes the atoms whose entry in `kinds` is from `first_kind` to `last_kind`. */
leyden_status profile_create(double period, int num_atoms, const double *positions,
                             const int *kinds, int first_kind, int last_kind,
                             height_profile *profile);
void profile_release(height_profile *profile);

/* How far `z` is above `base`: from 0 to less than the period. */
double height_above(double period, double base, double z);
bool gap_holds(double period, z_gap gap, double z);
double middle_of_gap(z_gap gap);

/* The next two need a profile with atoms. */

/* The gap that holds a height, or else the one just above it. */
z_gap profile_gap_at(const height_profile *profile, double z);

/* The widest of the gaps whose middle is in `range`, or of all if that is NULL. It has no width if
 * there is none. `next_width`, which may be NULL, receives the width of the second widest. */
z_gap profile_widest_gap(const height_profile *profile, const z_gap *range, double *next_width);

int profile_count_in(const height_profile *profile, z_gap range);

#endif
