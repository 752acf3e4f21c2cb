/* The grid's way between the ranks' pencils, where they spread and gather, and the whole planes
 * that they transform. physics/grid_parts.h says who owns what. */
#ifndef LEYDEN_ENGINE_FORCES_PENCILS_H
#define LEYDEN_ENGINE_FORCES_PENCILS_H

#include "engine/queue/queue.h"

typedef enum pencil_way { FROM_PENCILS, TO_PENCILS } pencil_way; /* of charges; of potentials */

/* What this rank sends and what it receives, by the way that it goes. */
typedef struct pencil_messages {
    staging_buffer sent[2], received[2];
} pencil_messages;

/* Makes room for the messages of this rank's part in the queue's team. */
leyden_status reserve_pencils(work_queue *queue, const pme_grid *grid, pencil_messages *messages);
/* Collective over the whole team, if it has pencils. Brings a rank the charges of its planes, or
 * else the potentials that it gathers from. */
void exchange_pencils(work_queue *queue, const pme_grid *grid, const pencil_messages *messages,
                      pencil_way way);

#endif
