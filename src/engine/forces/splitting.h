/* Ewald's two splittings, and the smooth part of 1/r that each leaves to the grid. */
#ifndef LEYDEN_ENGINE_FORCES_SPLITTING_H
#define LEYDEN_ENGINE_FORCES_SPLITTING_H

#include "arrays.h"

/* The smooth part is erf(alpha r)/r, and what that lacks of 1/r beyond the range is dropped. */
ewald_splitting gaussian_splitting(double alpha, double range);
/* The smooth part is exactly 1/r from the range on. */
ewald_splitting compact_splitting(double shape, double range);

/* The smooth part for power 0, and its derivative over -r for power 1, at z = (r / range)^2. */
long double smooth_part(ewald_splitting splitting, int power, long double z);

#endif
