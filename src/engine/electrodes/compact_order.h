/* An order of the rows in which any stretch lies in a few compact regions. */
#ifndef LEYDEN_ENGINE_ELECTRODES_COMPACT_ORDER_H
#define LEYDEN_ENGINE_ELECTRODES_COMPACT_ORDER_H

#include "engine/electrodes/system.h"

/* Writes the row at each place. Each electrode keeps the places of its rows. All is in CPU memory,
 * and `positions` are by row. */
leyden_status find_compact_order(const electrode_system *system, const double_box *box,
                                 const double *positions, int *order, memory_pool *scratch);

#endif
