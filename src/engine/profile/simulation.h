/* How long ranks would take together, from the traces that each gave alone. */
#ifndef LEYDEN_ENGINE_PROFILE_SIMULATION_H
#define LEYDEN_ENGINE_PROFILE_SIMULATION_H

#include "engine/queue/trace.h"
#include "status.h"

typedef struct link_model {
    double latency, bandwidth; /* seconds, and bytes a second into or out of a rank */
} link_model;

double collective_seconds(link_model links, int num_ranks, collective_kind kind, double bytes);

/* `traces` has one for each rank, `stride` apart, all with the same collectives. */
leyden_status simulate_evaluation(const trace *traces, size_t stride, int num_ranks, bool is_cpu,
                                  link_model links, double *seconds);

#endif
