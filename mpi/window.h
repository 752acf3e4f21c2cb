/* Memory that ranks of one node share: an MPI-3 shared window. */
#ifndef LEYDEN_MPI_WINDOW_H
#define LEYDEN_MPI_WINDOW_H

#include "mpi/ranks.h"

typedef struct shared_window {
    void *data; /* this rank's address of it, at the start of a page; NULL if it is closed */
    MPI_Win handle;
} shared_window;

/* Collective. Rank 0 gives the memory, all of which exists on return. `num_alike` groups of the
 * node may ask for as much at the same time. If the node has no room or MPI makes no such windows,
 * every rank gets the reason as an error, and the watch stays intact. */
leyden_status window_open(const ranks *group, size_t bytes, int num_alike, shared_window *window);

/* Collective, unless the window is closed. MPI_Finalize() takes back one that is still open. */
leyden_status window_close(const ranks *group, shared_window *window);

/* A rank sees what another has written if the writer calls this and then sends a message, and the
 * reader calls it after that message or one that follows from it. The window may be closed. */
void window_synchronize(const shared_window *window);

#endif
