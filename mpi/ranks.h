/* The ranks of a communicator, how they come to one verdict, and their messages. */
#ifndef LEYDEN_MPI_RANKS_H
#define LEYDEN_MPI_RANKS_H

#include "mpi/watch.h"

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

/* What one rank brings to an agreement. */
typedef struct rank_opinion {
    bool has_failed;
    uint64_t fingerprint;
    bool flag;
} rank_opinion;

enum { AGREEMENT_WORDS = 4 };

/* ranks_agree_on() in two halves, with other work between them. MPI writes to it meanwhile, and for
 * good if the watch breaks. */
typedef struct agreement {
    rank_opinion own;
    bool is_pending;
    bool is_flagged; /* afterwards: by any rank */
    int code;        /* MPI's */
    int64_t least[AGREEMENT_WORDS];
    MPI_Request request;
} agreement;

void ranks_start_agreeing(const ranks *group, agreement *pending, rank_opinion own);
/* Lets MPI move a pending agreement along. Not collective. */
void advance_agreement(agreement *pending);
/* A rank that said that it had failed gives its status and its message here. */
leyden_status ranks_finish_agreeing(const ranks *group, agreement *pending, leyden_status status,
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

/* Fills in the rank and the size of a group that has only its communicator. */
void ranks_adopt(ranks *group);

MPI_Datatype make_item_type(size_t item_size); /* for the caller to free */
leyden_status add_up_counts(int size, const int *counts, int most,
                            int *starts); /* size + 1 starts */

/* Those that share this rank's memory; not to be closed. */
ranks ranks_of_node(const ranks *group);

/* Continues a fingerprint, which may start from 0, with some bytes. */
uint64_t extend_fingerprint(uint64_t fingerprint, const void *data, size_t bytes);

/* messages.c: between two ranks */

/* How to wait for a message without keeping a core from ranks that work. MPI's own waits spin. */
typedef struct patience {
    double spin;  /* seconds before the first sleep */
    double limit; /* seconds before giving up; INFINITY for never */
    leyden_watch *watch;
} patience;

/* For the next message of workers on this backend, or of their hosts. */
patience patience_for(leyden_backend backend, leyden_watch *watch);

/* Waits until a message can be received. `tag` may be MPI_ANY_TAG, and receives the message's.
 * Past the limit it succeeds, and leaves `has_come` false; that may be NULL without a limit. */
leyden_status await_message(const ranks *group, int source, int *tag, patience wait,
                            bool *has_come);

leyden_status send_message(const ranks *group, int target, int tag, const void *data, size_t bytes);
leyden_status receive_message(const ranks *group, int source, int tag, void *data, size_t bytes);

/* A list of messages that are on their way; NULL is the empty one. */
typedef struct outbox outbox;

/* Sends a copy, and does not wait for it to be received. A message that fails is dropped. */
void post_message(outbox **box, const ranks *group, int target, int tag, const void *data,
                  size_t bytes);
leyden_status outbox_flush(outbox **box, leyden_watch *watch);
void outbox_abandon(outbox **box);

#endif
