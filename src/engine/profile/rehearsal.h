/* One rank plays each of several in turn, and their traces give the time that they would take. */
#ifndef LEYDEN_ENGINE_PROFILE_REHEARSAL_H
#define LEYDEN_ENGINE_PROFILE_REHEARSAL_H

#include "engine/exchange/host.h"
#include "engine/exchange/sharing.h"

typedef struct team_rehearsal {
    work_queue *queue;
    work_sharing *sharing;
    host_exchange *host;
    int *counts;      /* by rank, its evaluations, of which the first is not kept; NULL while off */
    ownership owners; /* each rank is host to a region of the atoms */
    int *ids;         /* by location */
    trace *traces;    /* the kept evaluations of each rank */
} team_rehearsal;

/* Refuses unless rehearsal_play() may be called with these arguments. */
leyden_status rehearsal_check(const team_rehearsal *rehearsal, int num_ranks, int rank);
/* Makes the following evaluations those of one rank of a team. No ranks, or a failure, end that. */
leyden_status rehearsal_play(team_rehearsal *rehearsal, int num_ranks, int rank);
void rehearsal_release(team_rehearsal *rehearsal);

/* Keeps the trace of the evaluation that has just succeeded, if a rehearsal is on. */
void rehearsal_keep_trace(team_rehearsal *rehearsal);
/* The mean time of an evaluation by the whole team, over links of this latency and bandwidth. */
leyden_status rehearsal_project(const team_rehearsal *rehearsal, double latency, double bandwidth,
                                double *seconds);

#endif
