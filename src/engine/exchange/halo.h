/* The atoms that a worker needs, and the way of their positions from their hosts.
 *
 * A worker has two halos. The wide one has all that any list could reach until the next sort, and
 * serves the evaluations that build a list. The tight one has what the present list holds, and
 * serves the others. */
#ifndef LEYDEN_ENGINE_EXCHANGE_HALO_H
#define LEYDEN_ENGINE_EXCHANGE_HALO_H

#include "engine/exchange/host.h"
#include "engine/exchange/sharing.h"

/* Each holds the one before. */
typedef enum atom_extent { TIGHT_HALO, WIDE_HALO, ALL_ATOMS } atom_extent;

typedef struct halo_atoms {
    uint32_t *worked, *needed; /* the marks without the hosts' own atoms, and with them */
    uint32_t *on_grid;         /* as in atom_arrays */
    int *place_of;             /* as in a halo_job */
    int *counts;               /* a pinned copy of the counters */
    staging_buffer asked;      /* the locations that other ranks want, for one after another */
    int num_atoms;
} halo_atoms;

/* The counters: by rank the atoms wanted from it, by rank those that it asks for, and then these.
 */
enum { PIECE_COUNTERS = 0, EXCEPTION_COUNTER = 2, NUM_LAST_COUNTERS };

typedef struct worker_halo {
    work_queue *queue;
    atom_system *atoms;
    const host_exchange *host;
    const work_sharing *sharing;
    int all_exceptions; /* of the model */

    bool is_current; /* on all ranks or on none */
    halo_job job;    /* that it was planned with; its marks are those that both halos have */
    halo_atoms extents[ALL_ATOMS];
    /* This worker's exceptions, and then zeros. Their room seldom changes, so recordings last. */
    exception_pair *exceptions;
    int exception_room;

    memory_pool pool; /* for a team of this size */
    int team_size;
    int *starts, *counters;
    staging_buffer sent; /* positions */
} worker_halo;

/* halo.c finds the atoms. */

void halo_release(worker_halo *halo);

/* Whether the frame allows a halo: there are several workers, and tiles use a neighbour list. */
bool halo_is_possible(const worker_halo *halo);
/* Whether the frame's box is one that the halo was planned for. */
bool halo_fits_box(const worker_halo *halo);
/* The halo serves while no atom is further than this from where it was sorted, in nm. */
double halo_travel(const worker_halo *halo);
/* Only invalidate() calls this. */
void halo_drop(worker_halo *halo);

/* Collective. Starts the halos with the slice. A list must be built next. */
leyden_status halo_begin(worker_halo *halo, grid_reach grid);
/* Adds ids[0], ids[stride] and so on, which are on the device. */
void halo_add_atoms(const worker_halo *halo, const int *ids, int count, int stride);
/* Takes this worker's part of all exceptions, and adds its atoms. */
void halo_add_exceptions(const worker_halo *halo, const exception_pair *pairs);
/* Collective. Completes the wide halo, and asks for its positions. `bounds` is room for a table of
 * bounds. Clears `keeps_sizes` if kernels get other arguments than with the halo before. */
leyden_status halo_finish(worker_halo *halo, slot_bounds *bounds, bool *keeps_sizes);
/* Collective. Queues the search for the tight halo of a new list. Once the device has finished
 * that, and only if the list is kept, halo_ask() must follow for it. */
void halo_tighten(const worker_halo *halo, const tile_pass *pass);
/* Collective. Asks for both halos' positions again, after atoms have changed hosts. */
leyden_status halo_follow_hosts(worker_halo *halo);

/* The marks of an extent, as atom_arrays has them in `needed`. */
const uint32_t *halo_marks(const worker_halo *halo, atom_extent extent);
/* Gives atom_arrays the marks of a halo, or none if there is no halo. */
void halo_use(const worker_halo *halo, atom_extent extent);
int halo_count_atoms(const worker_halo *halo, atom_extent extent);

/* halo_messages.c brings their positions. All are collective. */

/* Queues the lists of the atoms that are wanted from each host, and the exchange of their counts.
 */
void halo_count_requests(const worker_halo *halo, atom_extent extent);
/* Once the wide halo's counts are there, makes room for the messages of both. */
leyden_status halo_reserve_messages(worker_halo *halo);
/* Once an extent's counts are there, sends its lists. */
void halo_ask(worker_halo *halo, atom_extent extent);
/* As host_gather_positions(), but brings only a halo's. */
void halo_exchange_positions(const worker_halo *halo, atom_extent extent, position_packing packing);

/* For those two files. */
void halo_run_step(const worker_halo *halo, halo_job job, halo_step step, int64_t count);

static inline size_t halo_mark_bytes(const worker_halo *halo)
{
    return (size_t)halo->atoms->arrays.num_slots / BLOCK_SIZE * sizeof(uint32_t);
}

static inline size_t halo_counter_bytes(const worker_halo *halo)
{
    return (2 * (size_t)halo->queue->team.size + NUM_LAST_COUNTERS) * sizeof(int);
}

#endif
