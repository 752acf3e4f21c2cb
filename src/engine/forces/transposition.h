/* The spectrum's way between ranks that share the PME grid: from the owners of planes to the owners
 * of sheets, and back. physics/grid_parts.h says who owns what. */
#ifndef LEYDEN_ENGINE_FORCES_TRANSPOSITION_H
#define LEYDEN_ENGINE_FORCES_TRANSPOSITION_H

#include "engine/queue/queue.h"

/* Without pencils, forces need the next few planes too, which a spline reaches. */
typedef enum spectrum_way { TO_SHEETS, BACK_FOR_POTENTIALS, BACK_FOR_FORCES } spectrum_way;

typedef struct spectrum_buffers {
    staging_buffer of_planes, of_sheets;
} spectrum_buffers;

/* Makes room for this rank's part in the queue's team. */
leyden_status reserve_spectrum(work_queue *queue, const pme_grid *grid, spectrum_buffers *buffers);
/* This rank's parts before they go to the sheets, or on a way back. */
spectrum_parts parts_of_spectrum(const worker_team *team, const pme_grid *grid,
                                 const spectrum_buffers *buffers, spectrum_way way);
/* Before the planes are transformed. Sheets that no message replaces would be filtered again and
 * again, and grow. */
void forget_sheets(work_queue *queue, const pme_grid *grid, const spectrum_buffers *buffers);
/* Collective over the whole team. */
void transpose_spectrum(work_queue *queue, const pme_grid *grid, const spectrum_buffers *buffers,
                        spectrum_way way);

#endif
