/* Messages between two ranks. */
#include "mpi/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* In seconds. A GPU's step may be shorter than the shortest sleep, and its workers need no core
 * but their own. CPU workers want every core that they can get. */
#define GPU_SPIN 1e-2
#define CPU_SPIN 1e-4
#define LONGEST_SLEEP 1e-3

/* A sleep is this share of the wait so far, which bounds the delay that it adds. */
#define SLEEP_SHARE 0.02

patience patience_for(leyden_backend backend, leyden_watch *watch)
{
    return (patience){backend == LEYDEN_BACKEND_CUDA ? GPU_SPIN : CPU_SPIN, INFINITY, watch};
}

leyden_status await_message(const ranks *group, int source, int *tag, patience wait, bool *has_come)
{
    const double start = MPI_Wtime();
    MPI_Status message;
    int found = 0;
    for (double waited = 0; !found && waited <= wait.limit;) {
        TRY(keep_watch(wait.watch, RANK_AWAITS_RANKS, waited));
        if (waited > wait.spin) {
            const double seconds = fmin(SLEEP_SHARE * waited, LONGEST_SLEEP);
            nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
        }
        /* A probe that finds nothing may be the one that takes the message in. */
        for (int probe = 0; probe < 2 && !found; probe++)
            TRY(mpi_status(MPI_Iprobe(source, *tag, group->comm, &found, &message)));
        waited = MPI_Wtime() - start;
    }
    if (found)
        *tag = message.MPI_TAG;
    if (has_come)
        *has_come = found;
    return LEYDEN_SUCCESS;
}

leyden_status send_message(const ranks *group, int target, int tag, const void *data, size_t bytes)
{
    return WATCHED(group->watch, MPI_Send, MPI_Isend, data, (int)bytes, MPI_BYTE, target, tag,
                   group->comm);
}

leyden_status receive_message(const ranks *group, int source, int tag, void *data, size_t bytes)
{
    MPI_Request request = MPI_REQUEST_NULL;
    TRY(mpi_status(MPI_Irecv(data, (int)bytes, MPI_BYTE, source, tag, group->comm, &request)));
    return await_requests(group->watch, 1, &request);
}

struct outbox {
    outbox *earlier;
    MPI_Request request;
    char content[];
};

void post_message(outbox **box, const ranks *group, int target, int tag, const void *data,
                  size_t bytes)
{
    outbox *posted = malloc(sizeof *posted + bytes);
    if (!posted)
        return;
    if (MPI_Isend(memcpy(posted->content, data, bytes), (int)bytes, MPI_BYTE, target, tag,
                  group->comm, &posted->request) != MPI_SUCCESS)
        posted->request = MPI_REQUEST_NULL;
    posted->earlier = *box;
    *box = posted;
}

leyden_status outbox_flush(outbox **box, leyden_watch *watch)
{
    for (outbox *latest = *box; latest; latest = *box) {
        TRY(await_requests(watch, 1, &latest->request));
        *box = latest->earlier;
        free(latest);
    }
    return LEYDEN_SUCCESS;
}

/* A send that no rank will take cannot be called back, so its memory stays with MPI. */
void outbox_abandon(outbox **box)
{
    for (outbox *latest = *box; latest && !mpi_has_ended(); latest = *box) {
        *box = latest->earlier;
        int is_sent = 0;
        MPI_Test(&latest->request, &is_sent, MPI_STATUS_IGNORE);
        if (is_sent)
            free(latest);
        else
            MPI_Request_free(&latest->request);
    }
}
