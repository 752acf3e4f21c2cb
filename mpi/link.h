/* The link between two programs of one job, a host and a service, and the moments that end it. */
#ifndef LEYDEN_MPI_LINK_H
#define LEYDEN_MPI_LINK_H

#include "mpi/ranks.h"

/* For MPI_Comm_split() of the world. Hosts that split it themselves use small numbers. */
enum { HOST_COLOUR = 0, SERVICE_COLOUR = 0x4c59 };

/* The first thing that each side hears of the other. Every version must keep this layout. */
enum { GREETING_TAG = 0x4c59 };
typedef struct greeting {
    char version[32];
    int32_t num_ranks;
    int32_t layout; /* of what travels as bytes */
} greeting;

typedef struct service_link {
    ranks all; /* the hosts, and then the service; it has neither a node nor a watch */
    int num_hosts, num_workers;
    bool is_led; /* the host is a leader, and its followers take the place of the service */
} service_link;

/* Collective over the world, in which `side` is the hosts or the service, and the other ranks are
 * the other one. If there are none, the link has no workers. The service waits without a limit.
 * The two sides must have the same version and `layout`. */
leyden_status link_open(MPI_Comm side, bool is_host, int layout, double timeout,
                        service_link *link);
/* Collective. Rank 0 becomes the leader. One rank alone gets a link without workers. */
leyden_status link_open_led(MPI_Comm comm, service_link *link);
void link_close(service_link *link);

/* Both are collective over the world. */
leyden_status split_world(int colour, MPI_Comm *side);
leyden_status await_world(void);

bool have_same_ranks(MPI_Comm one, MPI_Comm other);

/* Calls `on_end` when a communicator is freed; for MPI_COMM_SELF, when MPI starts to finalize. */
typedef struct end_hook {
    MPI_Comm comm;
    int key;
    void (*on_end)(void); /* NULL while the hook is not set */
} end_hook;

leyden_status hook_set(end_hook *hook, MPI_Comm comm, void (*on_end)(void));
/* Leaves MPI no pointer into this library, which a plugin's host may be about to unload. */
void hook_remove(end_hook *hook);

#endif
