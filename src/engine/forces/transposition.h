/* The spectrum's way between ranks that share the PME grid: from the owners of planes to the owners
 * of sheets, and back. physics/grid_parts.h says who owns what. */
#ifndef LEYDEN_ENGINE_FORCES_TRANSPOSITION_H
#define LEYDEN_ENGINE_FORCES_TRANSPOSITION_H

#include "engine/queue/queue.h"

typedef enum spectrum_way { TO_SHEETS, TO_PLANES } spectrum_way;

/* The messages of this rank's planes and those of its sheets, by the way that they go. */
typedef struct spectrum_messages {
    staging_buffer of_planes[2], of_sheets[2];
} spectrum_messages;

/* Makes room for the messages of this rank's part in the queue's team. */
leyden_status reserve_transposition(work_queue *queue, const pme_grid *grid,
                                    spectrum_messages *messages);
/* Collective over the whole team. Brings a rank its sheets, or else its restored planes. */
void transpose_spectrum(work_queue *queue, const pme_grid *grid, const spectrum_messages *messages,
                        spectrum_way way);

#endif
