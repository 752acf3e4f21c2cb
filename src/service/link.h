/* The link between a host program and a service: how they meet, and how calls cross it. */
#ifndef LEYDEN_SERVICE_LINK_H
#define LEYDEN_SERVICE_LINK_H

#include "engine/queue/options.h"
#include "mpi/watch.h"
#include "service/call.h"

/* For MPI_Comm_split() of the world. Hosts that split it themselves use small numbers. */
enum { HOST_COLOUR = 0, SERVICE_COLOUR = 0x4c59 };

/* The first thing that each side hears of the other. Every version must keep this layout. */
enum { GREETING_TAG = 0x4c59 };
typedef struct greeting {
    char version[32];
    int32_t num_ranks;
    int32_t layout; /* of what travels as bytes */
} greeting;

enum { CALL_TAG = 1 };

typedef struct service_link {
    MPI_Comm comm; /* the hosts, and then the service */
    int rank, num_hosts, num_workers;
    bool is_led; /* the host is a leader, and its followers take the place of the service */
} service_link;

/* Collective over the world, in which `side` is the hosts or the service, and the other ranks are
 * the other one. If there are none, the link has no workers. The service waits without a limit. */
leyden_status link_open(MPI_Comm side, bool is_host, double timeout, service_link *link);
/* Collective. Rank 0 becomes the leader. A communicator of one rank gives a link without workers.
 */
leyden_status link_open_led(MPI_Comm comm, service_link *link);
void link_close(service_link *link);

/* Sends a call on the context of that number from the first host; does nothing on the others. */
leyden_status link_send(const service_link *link, int context, const call *asked,
                        leyden_watch *watch);

/* On the service. The call's path is kept in `path`. */
leyden_status link_receive(const service_link *link, int *context, call *asked,
                           char path[PATH_SIZE]);

/* A path that names the same file in a process with another working directory. */
leyden_status make_absolute(const char *path, char absolute[PATH_SIZE]);

/* A host program's one link. It is NULL without a service, and after its end. */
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
