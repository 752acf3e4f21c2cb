/* Waits that end when a rank fails. */
#include "mpi/watch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* In seconds. A shorter wait spends nothing on the watch, and a longer one than the second naps. */
#define LISTEN_AFTER 1e-3
#define NAP_AFTER 0.1

enum { NAP_NANOSECONDS = 100000 };

static _Thread_local leyden_breakdown last_breakdown;

leyden_breakdown leyden_last_breakdown(void)
{
    return last_breakdown;
}

leyden_status mpi_status(int code)
{
    if (code == MPI_SUCCESS)
        return LEYDEN_SUCCESS;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, text, &length);
    return FAIL(LEYDEN_ERROR_COMMUNICATION, "MPI failed: %s", text);
}

bool mpi_has_ended(void)
{
    int finished = 0;
    MPI_Finalized(&finished);
    return finished;
}

void release_communicator(MPI_Comm *comm)
{
    if (*comm != MPI_COMM_NULL && !mpi_has_ended())
        MPI_Comm_free(comm);
}

int translate_rank(MPI_Comm from, int rank, MPI_Comm to)
{
    MPI_Group source = MPI_GROUP_NULL, target = MPI_GROUP_NULL;
    MPI_Comm_group(from, &source);
    MPI_Comm_group(to, &target);
    int translated = MPI_UNDEFINED;
    MPI_Group_translate_ranks(source, 1, &rank, target, &translated);
    MPI_Group_free(&target);
    MPI_Group_free(&source);
    return translated;
}

leyden_status watch_status(const leyden_watch *watch)
{
    if (!is_broken(watch))
        return LEYDEN_SUCCESS;
    last_breakdown = watch->breakdown;
    return FAIL(LEYDEN_ERROR_COMMUNICATION, "%s", watch->verdict);
}

leyden_status keep_watch(leyden_watch *watch, rank_state state, double waited)
{
    if (!watch || is_broken(watch) || waited < LISTEN_AFTER)
        return watch_status(watch);
    if (state != RANK_IS_IDLE && waited > watch->timeout)
        call_roll(watch, state, waited, "");
    else
        answer_roll(watch, state, waited);
    if (waited > NAP_AFTER)
        nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    return watch_status(watch);
}

leyden_status raise_alarm(leyden_watch *watch, rank_state state)
{
    if (!watch)
        return LEYDEN_ERROR_COMMUNICATION;
    if (!is_broken(watch))
        call_roll(watch, state, 0, leyden_error_message());
    return watch_status(watch);
}

leyden_status check_mpi_code(leyden_watch *watch, int code)
{
    if (mpi_status(code) == LEYDEN_SUCCESS || !watch)
        return mpi_status(code);
    set_error_message("rank %d: %s", watch->ranks[watch->rank].world_rank, leyden_error_message());
    return raise_alarm(watch, RANK_LOST_LINK);
}

leyden_status await_requests(leyden_watch *watch, int count, MPI_Request *requests)
{
    if (!watch)
        return mpi_status(MPI_Waitall(count, requests, MPI_STATUSES_IGNORE));
    for (const double start = MPI_Wtime();;) {
        int is_done = 0;
        TRY(check_mpi_code(watch, MPI_Testall(count, requests, &is_done, MPI_STATUSES_IGNORE)));
        if (is_done)
            return watch_status(watch);
        TRY(keep_watch(watch, RANK_AWAITS_RANKS, MPI_Wtime() - start));
    }
}

leyden_status await_posted(leyden_watch *watch, int code)
{
    TRY(check_mpi_code(watch, code));
    return await_requests(watch, 1, &watch->request);
}

leyden_status leyden_watch_wait(leyden_watch *watch, MPI_Request *request)
{
    REQUIRE(request);
    return await_requests(watch, 1, request);
}

leyden_watch *watch_share(leyden_watch *watch)
{
    if (watch)
        watch->users++;
    return watch;
}

void leyden_watch_destroy(leyden_watch *watch)
{
    if (!watch || --watch->users > 0 || is_broken(watch))
        return;
    if (watch->owns_channel)
        release_communicator(&watch->channel);
    free(watch->ranks);
    free(watch);
}

/* Until it has a channel of its own, a watch calls the roll on `comm`. */
static leyden_watch *draft_watch(MPI_Comm comm, double timeout)
{
    int rank = 0, size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    leyden_watch *watch = malloc(sizeof *watch);
    watched_rank *all = watch ? calloc((size_t)size, sizeof *all) : NULL;
    if (!all) {
        free(watch);
        return NULL;
    }
    *watch = (leyden_watch){
        .channel = comm, .rank = rank, .size = size, .users = 1, .timeout = timeout, .ranks = all};
    for (int other = 0; other < size; other++)
        all[other].world_rank = translate_rank(comm, other, MPI_COMM_WORLD);
    return watch;
}

static leyden_status open_channel(leyden_watch *watch)
{
    MPI_Comm channel = MPI_COMM_NULL;
    TRY(mpi_status(MPI_Comm_dup(watch->channel, &channel)));
    MPI_Comm_set_errhandler(channel, MPI_ERRORS_RETURN);
    watch->channel = channel;
    watch->owns_channel = true;
    char node[MPI_MAX_PROCESSOR_NAME] = "";
    int length = 0;
    MPI_Get_processor_name(node, &length);
    (void)snprintf(watch->ranks[watch->rank].node, NODE_NAME_SIZE, "%.*s", NODE_NAME_SIZE - 1,
                   node);
    return await_posted(watch,
                        MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, watch->ranks,
                                       sizeof *watch->ranks, MPI_BYTE, channel, &watch->request));
}

/* Negative if the variable is set to something else than a time. */
static double timeout_of_environment(void)
{
    const char *text = getenv("LEYDEN_TIMEOUT");
    if (!text || !*text)
        return INFINITY;
    char *end = NULL;
    const double seconds = strtod(text, &end);
    if (*end || !(seconds >= 0))
        return -1;
    return seconds > 0 ? seconds : INFINITY;
}

/* What ranks compare before they have a watch in common; each gets the least of each. */
enum { TERM_TIMEOUT, TERM_HAS_MEMORY, TERM_SHARES, TERM_DOES_NOT_SHARE, NUM_TERMS };

static leyden_status compare_terms(MPI_Comm comm, leyden_watch *meanwhile, double terms[NUM_TERMS])
{
    TRY(watch_status(meanwhile));
    MPI_Request request = MPI_REQUEST_NULL;
    TRY(mpi_status(
        MPI_Iallreduce(MPI_IN_PLACE, terms, NUM_TERMS, MPI_DOUBLE, MPI_MIN, comm, &request)));
    TRY(await_requests(meanwhile, 1, &request));
    if (terms[TERM_TIMEOUT] < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "LEYDEN_TIMEOUT must be a number of seconds, or 0 for no limit");
    if (terms[TERM_SHARES] == terms[TERM_DOES_NOT_SHARE])
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "the ranks differ in their options: only some have a watch");
    return terms[TERM_HAS_MEMORY] ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
}

static leyden_status open_watch(MPI_Comm comm, leyden_watch *shared, double timeout,
                                bool is_required, leyden_watch **watch)
{
    static _Thread_local double terms[NUM_TERMS]; /* outlives a collective that is abandoned */
    const bool has_deadline = shared || (timeout > 0 && isfinite(timeout));
    leyden_watch *draft = shared ? watch_share(shared) : draft_watch(comm, timeout);
    terms[TERM_TIMEOUT] = timeout;
    terms[TERM_HAS_MEMORY] = draft != NULL;
    terms[TERM_SHARES] = shared != NULL;
    terms[TERM_DOES_NOT_SHARE] = shared == NULL;
    leyden_status status = compare_terms(comm, has_deadline ? draft : NULL, terms);
    const bool is_wanted = shared || is_required || isfinite(terms[TERM_TIMEOUT]);
    if (status == LEYDEN_SUCCESS && draft && is_wanted && !shared) {
        draft->timeout = terms[TERM_TIMEOUT];
        status = open_channel(draft);
    }
    *watch = status == LEYDEN_SUCCESS && is_wanted ? draft : NULL;
    if (!*watch)
        leyden_watch_destroy(draft);
    return status;
}

leyden_status watch_open(MPI_Comm comm, leyden_watch *shared, double timeout, leyden_watch **watch)
{
    return open_watch(comm, shared, timeout > 0 ? timeout : timeout_of_environment(), false, watch);
}

leyden_status watch_require(MPI_Comm comm, leyden_watch **watch)
{
    return *watch ? LEYDEN_SUCCESS : open_watch(comm, NULL, INFINITY, true, watch);
}
