/* A host program's one connection to a service. */
#ifndef LEYDEN_SERVICE_CONNECTION_H
#define LEYDEN_SERVICE_CONNECTION_H

#include "service/link.h"

/* NULL without a service, and after its end. */
const service_link *connected_link(void);

/* Whether the service computes for a context on this communicator that asks for so many workers.
 * Not collective. */
bool service_covers(MPI_Comm comm, int workers);

/* Sends a call to the service or the followers, as link_send() does. */
leyden_status send_to_service(int context, const call *asked, leyden_watch *watch);

/* Collective. Gives each rank its end of a link, and makes the leader's end its connection. */
leyden_status connect_followers(MPI_Comm comm, service_link *link);

/* A name for a new context, the same on all hosts. */
int next_context_number(void);

#endif
