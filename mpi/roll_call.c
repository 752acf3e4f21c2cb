/* Finds out which rank has failed, by messages alone, since no collective would end.
 *
 * Each rank that can tells all others what it is doing. The lowest of those that answered then
 * sends its verdict to all, so that they have one message, and so has a rank that wakes up later.
 */
#include "mpi/watch.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Seconds for answers to come, and again for the verdict. */
#define GRACE 1.0

enum { ANSWER_TAG = 0x4c5a, VERDICT_TAG, MOST_NAMED = 8, NAP_NANOSECONDS = 1000000 };

/* Returns the sender, or -1 if nothing has come. */
static int receive(const leyden_watch *watch, int tag, void *data, int bytes)
{
    MPI_Status message;
    int found = 0;
    if (MPI_Iprobe(MPI_ANY_SOURCE, tag, watch->channel, &found, &message) != MPI_SUCCESS ||
        !found ||
        MPI_Recv(data, bytes, MPI_BYTE, message.MPI_SOURCE, tag, watch->channel,
                 MPI_STATUS_IGNORE) != MPI_SUCCESS)
        return -1;
    return message.MPI_SOURCE;
}

/* The data lie in the watch, which is never freed once it is broken. */
static void tell_all(const leyden_watch *watch, int tag, const void *data, int bytes)
{
    for (int rank = 0; rank < watch->size; rank++) {
        MPI_Request request = MPI_REQUEST_NULL;
        if (rank != watch->rank &&
            MPI_Isend(data, bytes, MPI_BYTE, rank, tag, watch->channel, &request) == MPI_SUCCESS)
            MPI_Request_free(&request);
    }
}

static bool hear_verdict(leyden_watch *watch)
{
    if (receive(watch, VERDICT_TAG, watch->verdict, sizeof watch->verdict) >= 0)
        watch->breakdown = LEYDEN_BROKEN;
    return is_broken(watch);
}

static bool nap_until(double deadline)
{
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    return MPI_Wtime() < deadline;
}

__attribute__((format(printf, 2, 3))) static void append(leyden_watch *watch, const char *format,
                                                         ...)
{
    const size_t length = strlen(watch->verdict);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(watch->verdict + length, sizeof watch->verdict - length, format, arguments);
    va_end(arguments);
}

static int count_ranks(const leyden_watch *watch, rank_state state)
{
    int count = 0;
    for (int rank = 0; rank < watch->size; rank++)
        count += watch->ranks[rank].state == state;
    return count;
}

/* "ranks 2 on n1, 5 on n2". Returns whether they are several. */
static bool name_ranks(leyden_watch *watch, rank_state state)
{
    const int count = count_ranks(watch, state);
    append(watch, count > 1 ? "ranks" : "rank");
    for (int rank = 0, named = 0; rank < watch->size && named < MOST_NAMED; rank++) {
        const watched_rank *other = &watch->ranks[rank];
        if (other->state == state)
            append(watch, "%s %d%s%s", named++ ? "," : "", other->world_rank,
                   *other->node ? " on " : "", other->node);
    }
    if (count > MOST_NAMED)
        append(watch, " and %d more", count - MOST_NAMED);
    return count > 1;
}

/* A rank that has only just begun to wait is one that the others have waited for. */
static void count_latecomers_as_silent(leyden_watch *watch)
{
    for (int rank = 0; rank < watch->size; rank++) {
        watched_rank *other = &watch->ranks[rank];
        if (other->state != RANK_IS_IDLE && other->waited < watch->timeout / 2)
            other->state = RANK_IS_SILENT;
    }
}

/* `worst` is the answer that explains the most. */
static void judge(leyden_watch *watch, const roll_answer *worst)
{
    if (worst->state < RANK_LOST_LINK && count_ranks(watch, RANK_IS_SILENT) == 0)
        count_latecomers_as_silent(watch);
    const bool some_are_silent = count_ranks(watch, RANK_IS_SILENT) > 0;
    if (worst->state == RANK_LOST_DEVICE || (worst->state == RANK_LOST_LINK && !some_are_silent)) {
        append(watch, "%s", worst->cause);
    } else if (some_are_silent) {
        append(watch, name_ranks(watch, RANK_IS_SILENT) ? " do not answer" : " does not answer");
        if (worst->state == RANK_LOST_LINK)
            append(watch, "; %s", worst->cause);
        else
            append(watch,
                   " within the timeout of %g s: killed, stopped, stuck, or only busy for longer, "
                   "as in building a large electrode matrix, which needs a longer timeout",
                   watch->timeout);
    } else if (worst->state == RANK_AWAITS_DEVICE) {
        append(watch, "the GPU's work on ");
        name_ranks(watch, RANK_AWAITS_DEVICE);
        append(watch,
               " has not ended within the timeout of %g s: a GPU or a link is stuck, or only busy "
               "for longer",
               watch->timeout);
    } else {
        append(watch,
               "all ranks answer, but have waited for each other for %g s: they make different "
               "calls, or a link is stuck",
               watch->timeout);
    }
}

static void hear_answers(leyden_watch *watch, roll_answer *worst)
{
    int worst_rank = watch->rank;
    *worst = watch->own;
    const double deadline = MPI_Wtime() + GRACE;
    do {
        roll_answer answer;
        for (int rank; (rank = receive(watch, ANSWER_TAG, &answer, sizeof answer)) >= 0;) {
            watch->ranks[rank].state = answer.state;
            watch->ranks[rank].waited = answer.waited;
            if (answer.state > worst->state ||
                (answer.state == worst->state && rank < worst_rank)) {
                *worst = answer;
                worst_rank = rank;
            }
        }
    } while (!hear_verdict(watch) && count_ranks(watch, RANK_IS_SILENT) > 0 && nap_until(deadline));
}

static bool is_lowest_to_answer(const leyden_watch *watch)
{
    int rank = 0;
    while (watch->ranks[rank].state == RANK_IS_SILENT)
        rank++;
    return rank == watch->rank;
}

void call_roll(leyden_watch *watch, rank_state state, double waited, const char *cause)
{
    watch->ranks[watch->rank].state = watch->own.state = state;
    watch->ranks[watch->rank].waited = watch->own.waited = waited;
    (void)snprintf(watch->own.cause, sizeof watch->own.cause, "%s", cause);
    tell_all(watch, ANSWER_TAG, &watch->own, sizeof watch->own);
    roll_answer worst;
    hear_answers(watch, &worst);
    const double deadline = MPI_Wtime() + (is_lowest_to_answer(watch) ? 0 : 2 * GRACE);
    while (!is_broken(watch) && !hear_verdict(watch) && nap_until(deadline))
        continue;
    if (is_broken(watch))
        return;
    judge(watch, &worst);
    watch->breakdown = LEYDEN_BROKEN_REPORTING;
    tell_all(watch, VERDICT_TAG, watch->verdict, (int)strlen(watch->verdict) + 1);
}

void answer_roll(leyden_watch *watch, rank_state state, double waited)
{
    int is_called = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, ANSWER_TAG, watch->channel, &is_called, MPI_STATUS_IGNORE);
    if (is_called)
        call_roll(watch, state, waited, "");
}
