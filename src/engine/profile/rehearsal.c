/* One rank plays each of several in turn, and their traces give the time that they would take. */
#include "engine/context.h"

#include "engine/profile/simulation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REHEARSED = 64, MAX_REHEARSED_RANKS = 1024 };

void release_rehearsal(worker_context *context)
{
    rehearsal_state *rehearsal = &context->rehearsal;
    free(rehearsal->traces);
    free(rehearsal->counts);
    *rehearsal = (rehearsal_state){0};
}

void keep_trace(worker_context *context)
{
    rehearsal_state *rehearsal = &context->rehearsal;
    const int rank = context->sharing.team.rank, kept = rehearsal->counts[rank]++ - 1;
    if (kept < 0)
        memset(context->timing.stage_seconds, 0, sizeof context->timing.stage_seconds);
    else if (kept < MAX_REHEARSED)
        rehearsal->traces[(size_t)rank * MAX_REHEARSED + kept] = context->timing.record;
}

/* The evaluations that every rank has a trace of. */
static int count_common(const worker_context *context)
{
    int count = context->rehearsal.is_on ? MAX_REHEARSED : 0;
    for (int rank = 0; count > 0 && rank < context->sharing.team.size; rank++)
        count = context->rehearsal.counts[rank] - 1 < count ? context->rehearsal.counts[rank] - 1
                                                            : count;
    return count;
}

static void start_round(worker_context *context)
{
    const int size = context->sharing.team.size, count = count_common(context);
    for (int rank = 0; rank < size && count > 0; rank++) {
        const trace *traces = context->rehearsal.traces + (size_t)rank * MAX_REHEARSED;
        rank_load *least = &context->sharing.loads[rank];
        for (int i = 0; i < count; i++)
            *least = i == 0 ? sampled_load(context, traces)
                            : lesser_load(*least, sampled_load(context, traces + i));
    }
    if (count > 0 && context->device->options.balances)
        context->sharing.rebalancings += move_bounds(context);
    memset(context->rehearsal.counts, 0, (size_t)size * sizeof(int));
}

static leyden_status open_rehearsal(worker_context *context, int size)
{
    rehearsal_state *rehearsal = &context->rehearsal;
    release_rehearsal(context);
    rehearsal->counts = calloc(2 * (size_t)size + 1, sizeof(int));
    rehearsal->traces = calloc((size_t)size * MAX_REHEARSED, sizeof(trace));
    if (!rehearsal->counts || !rehearsal->traces)
        return OUT_OF_MEMORY;
    rehearsal->starts = rehearsal->counts + size;
    for (int rank = 0; rank <= size; rank++)
        rehearsal->starts[rank] = (int)((int64_t)context->num_host_atoms * rank / size);
    TRY(reserve_staging(context, &context->host.all_positions, LEYDEN_MEMORY_DEVICE,
                        sizeof(double[3]) * (size_t)context->num_host_atoms));
    TRY(form_team(context, 0, size));
    rehearsal->is_on = true;
    return LEYDEN_SUCCESS;
}

static leyden_status check_rehearsal(worker_context *context, int num_ranks, int rank)
{
    TRY(enter_context(context));
    if (context->device->group.size > 1)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a rehearsal needs a context of one rank");
    if (num_ranks == 0)
        return LEYDEN_SUCCESS;
    if (num_ranks < 0 || num_ranks > MAX_REHEARSED_RANKS || rank < 0 || rank >= num_ranks)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "cannot play rank %d of %d: a rehearsal has from 1 to %d ranks", rank,
                    num_ranks, MAX_REHEARSED_RANKS);
    if (context->evaluations == 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "evaluate once before a rehearsal");
    if (context->electrodes.solver == LEYDEN_SOLVER_CG)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED, "conjugate gradients cannot be projected, as a rank "
                                              "alone does not converge: use the matrix");
    return LEYDEN_SUCCESS;
}

static leyden_status take_part(worker_context *context, int num_ranks, int rank)
{
    if (!context->rehearsal.is_on || context->sharing.team.size != num_ranks)
        TRY(open_rehearsal(context, num_ranks));
    else if (rank == 0)
        start_round(context);
    context->sharing.team.rank = rank;
    context->rehearsal.counts[rank] = 0;
    take_slice(context);
    return plan_routes(context, context->rehearsal.starts);
}

leyden_status worker_rehearse(worker_context *context, int num_ranks, int rank)
{
    TRY(check_rehearsal(context, num_ranks, rank));
    if (num_ranks == 0 && !context->rehearsal.is_on)
        return LEYDEN_SUCCESS;
    context->current.has_results = context->past.is_current = false;
    const leyden_status status =
        num_ranks > 0 ? take_part(context, num_ranks, rank) : LEYDEN_SUCCESS;
    if (num_ranks == 0 || status != LEYDEN_SUCCESS) {
        release_rehearsal(context);
        TRY(form_team(context, 0, 1));
    }
    context->timing.is_wanted = context->rehearsal.is_on;
    context->pme_box = (double_box){0};
    find_own_tiles(context);
    forget_recordings(context);
    return status;
}

leyden_status worker_get_projection(worker_context *context, double latency, double bandwidth,
                                    double *seconds)
{
    REQUIRE(seconds);
    const int count = count_common(context);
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
        TRY(simulate_evaluation(context->rehearsal.traces + i, MAX_REHEARSED,
                                context->sharing.team.size, context->backend->is_cpu,
                                (link_model){latency, bandwidth}, &one));
        *seconds += one / count;
    }
    return LEYDEN_SUCCESS;
}
