/* Which rank does which part of the work.
 *
 * Each rank has a slice of the tiles. The first slices come from a rough model of the costs, and
 * measured times correct them when a neighbour list is built. */
#ifndef LEYDEN_ENGINE_EXCHANGE_SHARING_H
#define LEYDEN_ENGINE_EXCHANGE_SHARING_H

#include "engine/atoms/atoms.h"
#include "engine/exchange/balance.h"
#include "engine/exchange/slices.h"

typedef struct work_sharing {
    work_queue *queue;
    const atom_system *atoms;
    work_share share; /* this rank's */
    tile_slice slice;

    memory_pool pool;
    double *bounds, *balanced; /* of the shares, by rank and one more; room for the next bounds */
    rank_load *loads;          /* by rank; this rank's follows its samples */
    int countdown;             /* evaluations until the next samples are complete */
    int rounds, samples;       /* rounds of sampling so far; samples in this round */
    int64_t rebalancings;
} work_sharing;

/* Assigns roles and initial slices to `size` workers, of which this is `rank`. `queue` and `atoms`
 * must be set. */
leyden_status sharing_form_team(work_sharing *sharing, int rank, int size);
/* Takes the role and the slice of another rank of the same team. */
void sharing_become(work_sharing *sharing, int rank);
void sharing_release(work_sharing *sharing);

/* A rank also measures the motion of its slice's atoms, and takes their own terms. */
tile_slice sharing_slice_of(const work_sharing *sharing, int rank);

/* Whether each rank applies a part of the inverse of the electrode matrix, if there is one. */
bool shares_inverse(const work_queue *queue);

/* Whether the next evaluation is to be timed for the balance. */
bool sharing_wants_sample(const work_sharing *sharing);
/* Counts an evaluation that has succeeded. `sample` is its trace if it was sampled, or NULL. */
void sharing_note_evaluation(work_sharing *sharing, const trace *sample);
/* The load that one timed evaluation shows. */
rank_load sharing_load_of(const work_sharing *sharing, const trace *record);
/* Moves the bounds by the loads, if that gains enough. Returns whether it did. */
bool sharing_move_bounds(work_sharing *sharing);
/* Collective. Moves the slices if the samples are complete and show that this gains time. */
leyden_status sharing_rebalance(work_sharing *sharing, bool *has_moved);

#endif
