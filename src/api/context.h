/* A context as its hosts see it.
 *
 * If every rank is both a host and a worker, the public calls go straight to the engine. Otherwise
 * the collective calls go through a relay, and the others to the rank's worker or to its guest
 * state. */
#ifndef LEYDEN_API_CONTEXT_H
#define LEYDEN_API_CONTEXT_H

#include "engine/queue/callers_device.h"
#include "service/relay.h"

struct leyden_context {
    relay *relay; /* NULL if hosts and workers are the same; otherwise it owns the next two */
    worker_context *worker; /* NULL on a guest */
    result_record *record;
    workforce workers;
};

/* Performs a call of the kind CALL_SETTER on a worker. */
leyden_status apply_setter(worker_context *worker, const call *setter);

#endif
