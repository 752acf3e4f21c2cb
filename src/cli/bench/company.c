/* Forks the copies, which then share the model, the frames and the electrode matrix with this
 * process. A context of one rank evaluates without MPI, so they never call it. */
#define _GNU_SOURCE /* NOLINT: the C library's switch for sched_getaffinity */
#include "cli/bench/company.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    host_program *host;
    const frame_playlist *playlist;
    int num_ranks, rank;
    pid_t parent;
} companion;

static void *play_on(void *data)
{
    const companion *own = data;
    bool ok = leyden_rehearse(own->host->context, own->num_ranks, own->rank) == LEYDEN_SUCCESS;
    for (int64_t step = 0; ok && getppid() == own->parent; step++)
        ok = playlist_play(own->host, own->playlist, own->playlist->num_frames, step, 1, NULL);
    return NULL;
}

/* OpenMP's threads do not survive a fork. A new thread gets new ones. */
static _Noreturn void be_companion(companion own)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, play_on, &own) == 0)
        pthread_join(thread, NULL);
    _exit(0);
}

/* 0 if the user has not said, and a rank takes all cores. */
static double threads_of_rank(const command_line *arguments)
{
    leyden_options *options = NULL;
    double threads = 0;
    if (options_from_arguments(arguments, &options))
        (void)leyden_options_get(options, "threads", &threads);
    leyden_options_destroy(options);
    const char *usual = getenv("OMP_NUM_THREADS");
    return threads == 0 && usual ? strtod(usual, NULL) : threads;
}

static int ranks_that_fit(const host_program *host)
{
    cpu_set_t cores;
    const double threads = threads_of_rank(host->arguments);
    if (leyden_context_backend(host->context) != LEYDEN_BACKEND_CPU || !(threads >= 1) ||
        sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return (int)(CPU_COUNT(&cores) / threads);
}

void company_start(host_program *host, const frame_playlist *playlist, int num_ranks,
                   company *others)
{
    const int fitting = ranks_that_fit(host);
    const pid_t parent = getpid();
    others->count = 0;
    for (int rank = 1; rank < num_ranks && rank < fitting && rank <= MOST_COMPANIONS; rank++) {
        const pid_t process = fork();
        if (process == 0)
            be_companion((companion){host, playlist, num_ranks, rank, parent});
        if (process < 0)
            return;
        others->processes[others->count++] = process;
    }
}

void company_end(const company *others)
{
    for (int i = 0; i < others->count; i++)
        kill(others->processes[i], SIGKILL);
    for (int i = 0; i < others->count; i++)
        waitpid(others->processes[i], NULL, 0);
}
