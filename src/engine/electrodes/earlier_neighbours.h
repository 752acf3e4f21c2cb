/* Puts points in a scattered order, and finds each one's nearest neighbours among those before it.
 *
 * The first points are few and far apart, so their neighbours span the cell. Those of the last
 * points are the adjacent ones. */
#ifndef LEYDEN_ENGINE_ELECTRODES_EARLIER_NEIGHBOURS_H
#define LEYDEN_ENGINE_ELECTRODES_EARLIER_NEIGHBOURS_H

#include "engine/queue/device.h"

enum { PATTERN_WIDTH = 48, NO_NEIGHBOUR = -1 };

/* Writes PATTERN_WIDTH indices for each point: its own, those of its neighbours from the nearest
 * on, and then NO_NEIGHBOUR. They do not depend on the number of threads. */
leyden_status find_earlier_neighbours(const double_box *box, const double *positions, int count,
                                      int *pattern, memory_pool *scratch);

#endif
