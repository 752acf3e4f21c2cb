/* The atoms that one of several workers needs, and their way to it from their hosts.
 *
 * Every worker has the order of all atoms, and their points at the latest sort. From those it finds
 * all that it can come to need before the next sort, and tells each host which of its atoms to
 * send. A worker without a halo gets all positions. */
#ifndef LEYDEN_ENGINE_EXCHANGE_HALO_H
#define LEYDEN_ENGINE_EXCHANGE_HALO_H

#include "engine/exchange/host.h"
#include "engine/exchange/sharing.h"

typedef struct worker_halo {
    work_queue *queue;
    atom_system *atoms;
    const host_exchange *host;
    const work_sharing *sharing;
    int all_exceptions; /* of the model */

    bool is_current; /* on all ranks or on none */
    halo_job job;    /* that it was planned with */
    int num_atoms;
    /* This worker's exceptions, and then zeros. Their room seldom changes, so recordings last. */
    exception_pair *exceptions;
    int exception_room;

    memory_pool pool; /* for a team of this size */
    int team_size;
    uint32_t *worked, *needed; /* the marks without the hosts' own atoms, and with them */
    int *starts;
    /* By rank the atoms wanted from it, by rank those that it asks for, and the exceptions. */
    int *counters, *counts;     /* on the device; a pinned copy */
    staging_buffer asked, sent; /* locations and positions, for one rank after another */
} worker_halo;

void halo_release(worker_halo *halo);

/* Whether the frame allows a halo: there are several workers, and tiles use a neighbour list. */
bool halo_is_possible(const worker_halo *halo);
/* Whether the frame's box is one that the halo was planned for. */
bool halo_fits_box(const worker_halo *halo);
/* The halo serves while no atom is further than this from where it was sorted, in nm. */
double halo_travel(const worker_halo *halo);
/* Only invalidate() calls this. */
void halo_drop(worker_halo *halo);

/* Collective. Starts a halo with the slice, its neighbours, the electrodes and what the grid can
 * reach. A list must be built next. `bounds` is room for a table of bounds. */
leyden_status halo_begin(worker_halo *halo, grid_reach grid, slot_bounds *bounds);
/* Adds ids[0], ids[stride] and so on, which are on the device. */
void halo_add_atoms(const worker_halo *halo, const int *ids, int count, int stride);
/* Takes this worker's part of all exceptions, and adds its atoms. */
void halo_add_exceptions(const worker_halo *halo, const exception_pair *pairs);
/* Collective. Adds the hosts' own atoms and the parents of sites, and asks for the positions. Call
 * it again after atoms have changed hosts. */
leyden_status halo_finish(worker_halo *halo);

/* Collective. Follows host_pack_positions(), and makes the halo's positions the frame's source. */
void halo_exchange_positions(const worker_halo *halo);

#endif
