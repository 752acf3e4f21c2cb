/* Keeps the traces of a rehearsal, and balances its slices by them. */
#include "engine/profile/rehearsal.h"

#include "engine/profile/simulation.h"
#include "regions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REHEARSED = 64, MAX_REHEARSED_RANKS = 1024 };

void rehearsal_release(team_rehearsal *rehearsal)
{
    free(rehearsal->traces);
    free(rehearsal->counts);
    rehearsal->traces = NULL;
    free(rehearsal->ids);
    ownership_destroy(&rehearsal->owners);
    rehearsal->counts = rehearsal->ids = NULL;
}

/* Compares the quickest passes of either kind, since the first overlapped ones are being recorded.
 */
static void find_overlap(trace *traces, int count)
{
    double timed = INFINITY, overlapped = INFINITY;
    for (const trace *record = traces; record < traces + count; record++) {
        double sum = 0;
        for (int index = 0; index < record->count; index++) {
            sum += is_work_of_passes(&record->steps[index]) ? record->seconds[index] : 0;
            if (record->steps[index].kind == OVERLAPPED_STEP) {
                timed = fmin(timed, sum);
                overlapped = fmin(overlapped, record->seconds[index]);
            }
        }
    }
    for (int i = 0; i < count; i++)
        traces[i].overlap = overlapped < timed ? 1 - overlapped / timed : 0;
}

void rehearsal_keep_trace(team_rehearsal *rehearsal)
{
    if (!rehearsal->counts)
        return;
    const int rank = rehearsal->queue->team.rank, kept = rehearsal->counts[rank]++ - 1;
    if (kept < 0)
        want_timing(rehearsal->queue, true);
    if (kept < 0 || kept >= MAX_REHEARSED)
        return;
    trace *traces = rehearsal->traces + (size_t)rank * MAX_REHEARSED;
    traces[kept] = rehearsal->queue->timer.record;
    find_overlap(traces, kept + 1);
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

static leyden_status deal_atoms(team_rehearsal *rehearsal, int size, memory_pool *scratch)
{
    const atom_system *atoms = rehearsal->sharing->atoms;
    const double_box box = atoms->frame.box;
    const double vectors[9] = {
        box.ax, 0, 0, box.bx, box.by, 0, box.cx, box.cy, atoms->frame.around.height};
    const int count = atoms->num_host_atoms;
    const double *positions = fetch_positions(atoms, scratch);
    TRY(pool_status(scratch));
    ownership *owners = &rehearsal->owners;
    owners->starts = calloc((size_t)size + 1, sizeof(int));
    owners->location_of = calloc((size_t)count, sizeof(int));
    rehearsal->ids = calloc((size_t)count, sizeof(int));
    if (!owners->starts || !owners->location_of || !rehearsal->ids ||
        !divide_into_regions(count, positions, box.periodic ? vectors : NULL,
                             atoms->model->boundary == LEYDEN_BOUNDARY_SLAB, size, rehearsal->ids))
        return OUT_OF_MEMORY;
    for (int rank = 0; rank <= size; rank++)
        owners->starts[rank] = first_of_region(count, rank, size);
    for (int location = 0; location < count; location++)
        owners->location_of[rehearsal->ids[location]] = location;
    return LEYDEN_SUCCESS;
}

static leyden_status open_rehearsal(team_rehearsal *rehearsal, int size)
{
    rehearsal_release(rehearsal);
    rehearsal->counts = calloc((size_t)size, sizeof(int));
    rehearsal->traces = calloc((size_t)size * MAX_REHEARSED, sizeof(trace));
    if (!rehearsal->counts || !rehearsal->traces)
        return OUT_OF_MEMORY;
    memory_pool scratch = {.device = rehearsal->queue->device};
    const leyden_status status = deal_atoms(rehearsal, size, &scratch);
    pool_release(&scratch);
    TRY(status);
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
    return host_mimic(rehearsal->host, &rehearsal->owners, rehearsal->ids);
}

leyden_status rehearsal_play(team_rehearsal *rehearsal, int num_ranks, int rank)
{
    const leyden_status status =
        num_ranks > 0 ? take_part(rehearsal, num_ranks, rank) : LEYDEN_SUCCESS;
    const bool is_on = num_ranks > 0 && status == LEYDEN_SUCCESS;
    queue_rehearse(rehearsal->queue, is_on);
    if (!is_on) {
        rehearsal_release(rehearsal);
        TRY(host_mimic(rehearsal->host, NULL, NULL));
        TRY(sharing_form_team(rehearsal->sharing, 0, 1));
    }
    return status;
}

/* Real ranks would all have repeated such an evaluation, and only once in a long run. */
static bool has_grown(const team_rehearsal *rehearsal, int evaluation)
{
    for (int rank = 0; rank < rehearsal->queue->team.size; rank++)
        if (rehearsal->traces[(size_t)rank * MAX_REHEARSED + evaluation].has_grown)
            return true;
    return false;
}

leyden_status rehearsal_project(const team_rehearsal *rehearsal, double latency, double bandwidth,
                                double *seconds)
{
    const int common = count_common(rehearsal);
    int count = 0;
    for (int i = 0; i < common; i++)
        count += !has_grown(rehearsal, i);
    if (!(latency >= 0 && bandwidth > 0) || !isfinite(latency))
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "a link cannot have a latency of %g s and a bandwidth of %g bytes a second",
                    latency, bandwidth);
    if (count < 1)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "rehearse each rank for two evaluations or more before a projection");
    *seconds = 0;
    for (int i = 0; i < common; i++) {
        if (has_grown(rehearsal, i))
            continue;
        double one = 0;
        TRY(simulate_evaluation(rehearsal->traces + i, MAX_REHEARSED, rehearsal->queue->team.size,
                                !rehearsal->queue->traits.is_asynchronous,
                                (link_model){latency, bandwidth}, &one));
        *seconds += one / count;
    }
    return LEYDEN_SUCCESS;
}
