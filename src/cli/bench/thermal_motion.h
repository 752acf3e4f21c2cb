/* Seeded motion about a configuration, as fast as that of water at 300 K in steps of 2 fs. */
#ifndef LEYDEN_CLI_BENCH_THERMAL_MOTION_H
#define LEYDEN_CLI_BENCH_THERMAL_MOTION_H

#include "leyden.h"

#include <stdbool.h>

typedef struct thermal_motion thermal_motion;

/* Moves some atoms of a model that has a configuration, and keeps `ids`. An atom's path does not
 * depend on the others. Electrode atoms stand still, and two atoms that are 0.1 nm or more apart
 * never come closer than half their distance. NULL records a failure. */
thermal_motion *thermal_motion_create(const leyden_model *model, const int *ids, int count);

/* Writes x, y and z of each of those atoms, in nm. */
void thermal_motion_positions(const thermal_motion *motion, int frame, double *positions);

void thermal_motion_destroy(thermal_motion *motion);

/* How far some atoms of such a model are from the nearest electrode atom, in a periodic
 * box. No distance exceeds `reach`, nm. */
bool electrode_distances(const leyden_model *model, const int *ids, int count, double reach,
                         double *distances);

#endif
