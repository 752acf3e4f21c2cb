/* The way of forces from all workers to the one that is host to each atom. Only forces that are
 * not zero travel, which is a small part of what an all-reduce would move. */
#ifndef LEYDEN_ENGINE_EXCHANGE_ROUTES_H
#define LEYDEN_ENGINE_EXCHANGE_ROUTES_H

#include "engine/atoms/atoms.h"

typedef struct force_router {
    work_queue *queue;
    const atom_system *atoms;
    force_routes routes;
    staging_buffer starts, tables, rooms, sent, received;
    bool sums_magnitudes; /* the ranks' largest magnitudes alone have left the headroom in doubt */
} force_router;

typedef enum force_traffic { NO_FORCES, FORCES_TO_HOSTS, FORCES_TO_ALL } force_traffic;

/* What a host can still ask for, of the latest evaluation. */
typedef enum kept_results { NO_RESULTS, KEPT_POSITIONS, KEPT_POSITIONS_AND_FORCES } kept_results;

/* Collective. Plans for hosts whose atoms have the locations from starts[rank] on. The results that
 * are kept follow their atoms to the new hosts. */
leyden_status routes_plan(force_router *router, const int *starts, const int *location_of,
                          kept_results kept);
/* Collective. Gives all ranks the whole tally and motion, and sums forces where they are needed. */
void routes_queue(const force_router *router, force_traffic traffic);
/* Gives each message all the room that it could need. */
void routes_widen(force_router *router);
/* Gives each message the room that it needed in the latest report, and some to spare. Returns
 * whether any room has changed. */
bool routes_fit(force_router *router);
/* Whether only the magnitudes of all ranks together can tell if a force fits, or whose does not. If
 * so, routes_queue() sums them from now on. */
bool routes_start_summing_magnitudes(force_router *router);

#endif
