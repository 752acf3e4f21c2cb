/* Keeps the traces of a rehearsal, and balances its slices by them. */
#include "engine/profile/rehearsal.h"

#include "engine/profile/simulation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REHEARSED = 64, MAX_REHEARSED_RANKS = 1024 };

void rehearsal_release(team_rehearsal *rehearsal)
{
    free(rehearsal->traces);
    free(rehearsal->counts);
    rehearsal->traces = NULL;
    rehearsal->counts = rehearsal->starts = NULL;
}

void rehearsal_keep_trace(team_rehearsal *rehearsal)
{
    if (!rehearsal->counts)
        return;
    const int rank = rehearsal->queue->team.rank, kept = rehearsal->counts[rank]++ - 1;
    if (kept < 0)
        want_timing(rehearsal->queue, true);
    else if (kept < MAX_REHEARSED)
        rehearsal->traces[(size_t)rank * MAX_REHEARSED + kept] = rehearsal->queue->timer.record;
}

/* The evaluations that every rank has a trace of. */
static int count_common(const team_rehearsal *rehearsal)
{
    int count = rehearsal->counts ? MAX_REHEARSED : 0;
    for (int rank = 0; count > 0 && rank < rehearsal->queue->team.size; rank++)
        count = rehearsal->counts[rank] - 1 < count ? rehearsal->counts[rank] - 1 : count;
    return count;
}

static void start_round(team_rehearsal *rehearsal)
{
    const int size = rehearsal->queue->team.size, count = count_common(rehearsal);
    for (int rank = 0; rank < size && count > 0; rank++) {
        const trace *traces = rehearsal->traces + (size_t)rank * MAX_REHEARSED;
        rank_load *least = &rehearsal->sharing->loads[rank];
        for (int i = 0; i < count; i++)
            *least = i == 0 ? sharing_load_of(rehearsal->sharing, traces)
                            : lesser_load(*least, sharing_load_of(rehearsal->sharing, traces + i));
    }
    if (count > 0 && rehearsal->queue->options->balances)
        rehearsal->sharing->rebalancings += sharing_move_bounds(rehearsal->sharing);
    memset(rehearsal->counts, 0, (size_t)size * sizeof(int));
}

static leyden_status open_rehearsal(team_rehearsal *rehearsal, int size)
{
    rehearsal_release(rehearsal);
    rehearsal->counts = calloc(2 * (size_t)size + 1, sizeof(int));
    rehearsal->traces = calloc((size_t)size * MAX_REHEARSED, sizeof(trace));
    if (!rehearsal->counts || !rehearsal->traces)
        return OUT_OF_MEMORY;
    rehearsal->starts = rehearsal->counts + size;
    for (int rank = 0; rank <= size; rank++)
        rehearsal->starts[rank] =
            (int)((int64_t)rehearsal->sharing->atoms->num_host_atoms * rank / size);
    return sharing_form_team(rehearsal->sharing, 0, size);
}

leyden_status rehearsal_check(const team_rehearsal *rehearsal, int num_ranks, int rank)
{
    if (rehearsal->queue->group->size > 1)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a rehearsal needs a context of one rank");
    if (num_ranks == 0)
        return LEYDEN_SUCCESS;
    if (num_ranks < 0 || num_ranks > MAX_REHEARSED_RANKS || rank < 0 || rank >= num_ranks)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "cannot play rank %d of %d: a rehearsal has from 1 to %d ranks", rank,
                    num_ranks, MAX_REHEARSED_RANKS);
    if (rehearsal->sharing->atoms->past.evaluations == 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "evaluate once before a rehearsal");
    return LEYDEN_SUCCESS;
}

static leyden_status take_part(team_rehearsal *rehearsal, int num_ranks, int rank)
{
    if (!rehearsal->counts || rehearsal->queue->team.size != num_ranks)
        TRY(open_rehearsal(rehearsal, num_ranks));
    else if (rank == 0)
        start_round(rehearsal);
    rehearsal->counts[rank] = 0;
    sharing_become(rehearsal->sharing, rank);
    return host_mimic(rehearsal->host, rehearsal->starts);
}

leyden_status rehearsal_play(team_rehearsal *rehearsal, int num_ranks, int rank)
{
    const leyden_status status =
        num_ranks > 0 ? take_part(rehearsal, num_ranks, rank) : LEYDEN_SUCCESS;
    const bool is_on = num_ranks > 0 && status == LEYDEN_SUCCESS;
    queue_rehearse(rehearsal->queue, is_on);
    if (!is_on) {
        rehearsal_release(rehearsal);
        TRY(host_mimic(rehearsal->host, NULL));
        TRY(sharing_form_team(rehearsal->sharing, 0, 1));
    }
    return status;
}

leyden_status rehearsal_project(const team_rehearsal *rehearsal, double latency, double bandwidth,
                                double *seconds)
{
    const int count = count_common(rehearsal);
    if (!(latency >= 0 && bandwidth > 0) || !isfinite(latency))
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "a link cannot have a latency of %g s and a bandwidth of %g bytes a second",
                    latency, bandwidth);
    if (count < 1)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "rehearse each rank for two evaluations or more before a projection");
    *seconds = 0;
    for (int i = 0; i < count; i++) {
        double one = 0;
        TRY(simulate_evaluation(rehearsal->traces + i, MAX_REHEARSED, rehearsal->queue->team.size,
                                !rehearsal->queue->traits.is_asynchronous,
                                (link_model){latency, bandwidth}, &one));
        *seconds += one / count;
    }
    return LEYDEN_SUCCESS;
}
