/* A host program's one connection to a service. */
#ifndef LEYDEN_SERVICE_CONNECTION_H
#define LEYDEN_SERVICE_CONNECTION_H

#include "service/link.h"

/* NULL without a service, and after its end. */
const service_link *connected_link(void);

/* Whether the service computes for contexts on this communicator. Not collective. */
bool service_covers(MPI_Comm comm);

/* A name for a new context, the same on all hosts. */
int next_context_number(void);

#endif
