/* The ranks of a communicator, and how they come to one verdict. */
#ifndef LEYDEN_MPI_RANKS_H
#define LEYDEN_MPI_RANKS_H

#include "mpi/watch.h"

#include <stdbool.h>

typedef struct ranks {
    MPI_Comm comm, node; /* leyden's own: all ranks, and those that share this one's memory */
    int rank, size, node_rank, node_size;
    leyden_watch *watch; /* over these ranks or more; NULL for none */
} ranks;

/* All of these are collective. */

/* `shared` and `timeout` are as for watch_open(). */
leyden_status ranks_open(MPI_Comm comm, leyden_watch *shared, double timeout, ranks *group);
void ranks_close(ranks *group);

/* Gives every rank the status and message of the lowest rank that failed. */
leyden_status ranks_agree(const ranks *group, leyden_status status);

/* As ranks_agree(), and fails if the ranks' fingerprints of `what` differ. */
leyden_status ranks_agree_on(const ranks *group, leyden_status status, uint64_t fingerprint,
                             const char *what);

/* Combines the ranks' values in place. */
leyden_status ranks_reduce(const ranks *group, void *values, int count, MPI_Datatype type,
                           MPI_Op operation);
leyden_status ranks_minimum(const ranks *group, int *value);

/* Each rank has filled its own item, and gets all. */
leyden_status ranks_gather(const ranks *group, void *items, size_t item_size);

/* Sends CPU memory from one rank to all. */
leyden_status ranks_broadcast(const ranks *group, void *data, size_t bytes, int root);

/* Joins each rank's `count` items in rank order. `starts` gets size + 1 offsets, in items, and
 * `all` an array for the caller to free. */
leyden_status ranks_concatenate(const ranks *group, const void *items, int count, size_t item_size,
                                int *starts, void **all);

/* MPI_Comm_split(), which has no form with a deadline, once all ranks are known to have come. */
leyden_status ranks_split(const ranks *group, int colour, int key, MPI_Comm *part);

/* Not collective. */

leyden_status check_communicator(MPI_Comm comm);

/* Those that share this rank's memory; not to be closed. */
ranks ranks_of_node(const ranks *group);

/* Continues a fingerprint, which may start from 0, with some bytes. */
uint64_t extend_fingerprint(uint64_t fingerprint, const void *data, size_t bytes);

#endif
