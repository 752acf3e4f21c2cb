/* Waiting for a message without keeping a core from ranks that work. */
#include "mpi/watch.h"

#include <math.h>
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

leyden_status await_message(MPI_Comm comm, int source, int *tag, patience wait, bool *has_come)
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
            TRY(mpi_status(MPI_Iprobe(source, *tag, comm, &found, &message)));
        waited = MPI_Wtime() - start;
    }
    if (found)
        *tag = message.MPI_TAG;
    if (has_come)
        *has_come = found;
    return LEYDEN_SUCCESS;
}
