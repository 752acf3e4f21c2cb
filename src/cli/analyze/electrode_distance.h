/* How far atoms are from the nearest electrode atom, in a periodic box. */
#ifndef LEYDEN_CLI_ANALYZE_ELECTRODE_DISTANCE_H
#define LEYDEN_CLI_ANALYZE_ELECTRODE_DISTANCE_H

#include "leyden.h"

#include <stdbool.h>

/* For a range of the atoms of a model that has a configuration. No distance exceeds `reach`, nm. */
bool electrode_distances(const leyden_model *model, int first_atom, int count, double reach,
                         double *distances);

#endif
