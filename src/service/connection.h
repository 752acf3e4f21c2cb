/* A host program's connection to a service, and how calls cross it. */
#ifndef LEYDEN_SERVICE_CONNECTION_H
#define LEYDEN_SERVICE_CONNECTION_H

#include "engine/queue/options.h"
#include "model/model.h"
#include "mpi/link.h"
#include "service/call.h"

/* It travels up to the end of its path. */
typedef struct call_message {
    int context;
    call asked;
    char path[PATH_SIZE];
} call_message;

enum {
    CALL_TAG = 1,
    LINK_LAYOUT = sizeof(call_message) + sizeof(leyden_options) + sizeof(leyden_model)
};

/* Sends a call on the context of that number from the first host; does nothing on the others. */
leyden_status link_send(int context, const call *asked, leyden_watch *watch);

/* A path that names the same file in a process with another working directory. */
leyden_status make_absolute(const char *path, char absolute[PATH_SIZE]);

/* A host program's one link. It is NULL without a service, and after its end. */
const service_link *connected_link(void);

/* Whether the service computes for a context on this communicator that asks for so many workers.
 * Not collective. */
bool service_covers(MPI_Comm comm, int workers);

/* Collective. Gives each rank its end of a link, and makes the leader's end its connection. */
leyden_status connect_followers(MPI_Comm comm, service_link *link);

#endif
