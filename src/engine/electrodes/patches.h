/* Groups the rows into compact patches of INVERSE_TILE, by a k-d tree. */
#ifndef LEYDEN_ENGINE_ELECTRODES_PATCHES_H
#define LEYDEN_ENGINE_ELECTRODES_PATCHES_H

#include "engine/electrodes/system.h"

/* Writes the row at each place, in CPU memory. The last patch ends in padding of -1. */
leyden_status find_patches(const electrode_system *system, int *rows, memory_pool *scratch);

#endif
