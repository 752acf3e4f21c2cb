/* Waits that end when a rank fails.
 *
 * A rank that has waited too long, or whose device is lost, starts a roll call, and each rank that
 * is in a wait joins it. The watch is then broken for good, with one verdict on all of them. MPI
 * cannot take back a collective, so memory that an abandoned one may write to is never freed.
 *
 * A watch may be NULL, and then waits are MPI's own. */
#ifndef LEYDEN_MPI_WATCH_H
#define LEYDEN_MPI_WATCH_H

#include "status.h"

#include <stdbool.h>

enum { CAUSE_SIZE = 512, NODE_NAME_SIZE = 64 };

/* In the order of how much it explains: a lost device also makes its peers' links fail. */
typedef enum rank_state {
    RANK_IS_SILENT,
    RANK_IS_IDLE, /* a service between calls */
    RANK_AWAITS_RANKS,
    RANK_AWAITS_DEVICE,
    RANK_LOST_LINK,
    RANK_LOST_DEVICE
} rank_state;

typedef struct roll_answer {
    rank_state state;
    double waited;
    char cause[CAUSE_SIZE];
} roll_answer;

typedef struct watched_rank {
    int world_rank; /* the launcher's number for it */
    char node[NODE_NAME_SIZE];
    rank_state state; /* this and the next, by its answer */
    double waited;
} watched_rank;

struct leyden_watch {
    MPI_Comm channel;
    bool owns_channel;
    int rank, size, users;
    double timeout; /* seconds, or INFINITY */
    MPI_Request request;

    watched_rank *ranks;
    roll_answer own;
    void *abandoned; /* the memory of the collective that was under way */
    leyden_breakdown breakdown;
    char verdict[MESSAGE_SIZE];
};

/* Collective, and the first wait for all ranks of `comm`. Gives `shared` if there is one, else a
 * new watch with the least of the ranks' timeouts, and NULL if none has any. A timeout of 0 stands
 * for the environment's. */
leyden_status watch_open(MPI_Comm comm, leyden_watch *shared, double timeout, leyden_watch **watch);

/* Collective. Replaces NULL by a watch without a timeout. */
leyden_status watch_require(MPI_Comm comm, leyden_watch **watch);

/* One more user, who calls leyden_watch_destroy(). */
leyden_watch *watch_share(leyden_watch *watch);

static inline bool is_broken(const leyden_watch *watch)
{
    return watch && watch->breakdown != LEYDEN_INTACT;
}

/* The verdict, if there is one. */
leyden_status watch_status(const leyden_watch *watch);

/* To be called again and again in a wait that has lasted `waited` seconds. */
leyden_status keep_watch(leyden_watch *watch, rank_state state, double waited);

/* Breaks the watch for a cause that this rank knows: the present error message. */
leyden_status raise_alarm(leyden_watch *watch, rank_state state);

leyden_status await_requests(leyden_watch *watch, int count, MPI_Request *requests);

/* An MPI call in its blocking or its immediate form. The two do not match each other, so all ranks
 * of a collective have a watch, or none has. */
#define WATCHED(watch, blocking, immediate, ...)                                                   \
    (!(watch)           ? mpi_status(blocking(__VA_ARGS__))                                        \
     : is_broken(watch) ? watch_status(watch)                                                      \
                        : await_posted(watch, immediate(__VA_ARGS__, &(watch)->request)))
leyden_status await_posted(leyden_watch *watch, int code);

leyden_status mpi_status(int code);
/* The same, and a failure breaks the watch. */
leyden_status check_mpi_code(leyden_watch *watch, int code);
bool mpi_has_ended(void);
int translate_rank(MPI_Comm from, int rank, MPI_Comm to); /* MPI_UNDEFINED if it is not there */

/* Frees a communicator, unless it is MPI_COMM_NULL or MPI has ended. */
void release_communicator(MPI_Comm *comm);

/* roll_call.c: both leave the verdict in the watch */
void call_roll(leyden_watch *watch, rank_state state, double waited, const char *cause);
/* Does nothing unless another rank has called the roll. */
void answer_roll(leyden_watch *watch, rank_state state, double waited);

#endif
