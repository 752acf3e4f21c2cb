/* Boxes, as kernels take them, and how far two differ. */
#ifndef LEYDEN_ENGINE_ATOMS_BOX_H
#define LEYDEN_ENGINE_ATOMS_BOX_H

#include "arrays.h"

/* The vectors as they are given. */
double_box make_box(const double vectors[9]);

/* The same lattice with the least tilt. */
double_box reduce_box(double_box box);

/* The largest difference in any component, in nm. */
double box_distance(const double_box *a, const double_box *b);

/* The linear map that takes one box's vectors to the other's; the identity without periodicity. */
double_box box_map(const double_box *from, const double_box *to);

/* A bound on the relative change of any distance under such a map. */
double strain_of(const double_box *map);

#endif
