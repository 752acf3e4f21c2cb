/* A device does one step at a time: the first that is ready in an urgent stream, or else the first
 * in the tiles' and exceptions' streams, which the others interrupt. A collective starts when all
 * ranks have reached it and the one before has ended. A GPU works on meanwhile, and a CPU, which
 * moves the data itself, does not. */
#include "engine/profile/simulation.h"

#include <math.h>
#include <stdlib.h>

/* Trees for the latency, and the least traffic through one rank's link for the bandwidth. */
double collective_seconds(link_model links, int num_ranks, collective_kind kind, double bytes)
{
    const double levels = ceil(log2(num_ranks)), others = (num_ranks - 1.0) / num_ranks;
    const double steps = kind == SUM_AT_ALL                          ? 2 * levels
                         : kind == EXCHANGE || kind == GATHER_AT_ALL ? 1
                                                                     : levels;
    const double moved = kind == SUM_AT_ALL ? 2 * others : kind == GATHER_AT_ALL ? others : 1;
    return num_ranks > 1 ? steps * links.latency + moved * bytes / links.bandwidth : 0;
}

typedef struct rank_progress {
    const trace *record;
    double left[MAX_STAGES];  /* seconds; negative once a step is done */
    int needs[MAX_STAGES][2]; /* earlier steps, or -1 */
    int running, collective;  /* the ready steps of either kind, or -1 */
} rank_progress;

/* A CPU has no streams, but puts off the electrolyte's tiles. */
static work_stream stream_of(work_stream own, bool is_cpu)
{
    return is_cpu && own != TILE_STREAM ? MAIN_STREAM : own;
}

static void start_rank(rank_progress *rank, const trace *record, bool is_cpu)
{
    int latest[NUM_STREAMS] = {-1, -1, -1, -1}, latest_collective = -1;
    rank->record = record;
    for (int index = 0; index < record->count; index++) {
        const trace_step *step = &record->steps[index];
        rank->left[index] = step->kind == WORK_STEP ? record->seconds[index] : 0;
        rank->left[index] *= is_work_of_passes(step) ? 1 - record->overlap : 1;
        rank->needs[index][0] = latest[stream_of(step->stream, is_cpu)];
        rank->needs[index][1] = step->kind == ORDER_STEP ? latest[stream_of(step->follows, is_cpu)]
                                : step->kind == COLLECTIVE_STEP ? latest_collective
                                                                : -1;
        latest[stream_of(step->stream, is_cpu)] = index;
        latest_collective = step->kind == COLLECTIVE_STEP ? index : latest_collective;
    }
}

static bool is_urgent(const trace_step *step, bool is_cpu)
{
    const work_stream own = stream_of(step->stream, is_cpu);
    return own == MAIN_STREAM || own == RECIPROCAL_STREAM;
}

/* Ends the steps that have no time left, and finds what is ready. */
static void choose_steps(rank_progress *rank, bool is_cpu)
{
    const trace_step *steps = rank->record->steps;
    rank->running = rank->collective = -1;
    for (int index = 0; index < rank->record->count; index++) {
        const int *needs = rank->needs[index];
        if (rank->left[index] < 0 || (needs[0] >= 0 && rank->left[needs[0]] >= 0) ||
            (needs[1] >= 0 && rank->left[needs[1]] >= 0))
            continue;
        if (steps[index].kind == COLLECTIVE_STEP)
            rank->collective = index;
        else if (rank->left[index] == 0)
            rank->left[index] = -1;
        else if (rank->running < 0 ||
                 (is_urgent(&steps[index], is_cpu) && !is_urgent(&steps[rank->running], is_cpu)))
            rank->running = index;
    }
}

/* The time of the collective that all ranks have reached, or infinity. */
static double start_collective(const rank_progress *ranks, int num_ranks, link_model links)
{
    double seconds = 0;
    for (const rank_progress *rank = ranks; rank < ranks + num_ranks; rank++) {
        if (rank->collective < 0)
            return INFINITY;
        const trace_step *step = &rank->record->steps[rank->collective];
        seconds =
            fmax(seconds, collective_seconds(links, num_ranks, step->collective, step->bytes));
    }
    return seconds;
}

static double run_ranks(rank_progress *ranks, int num_ranks, bool is_cpu, link_model links)
{
    double now = 0, in_transit = INFINITY;
    for (;;) {
        for (int rank = 0; rank < num_ranks; rank++)
            choose_steps(&ranks[rank], is_cpu);
        if (isinf(in_transit))
            in_transit = start_collective(ranks, num_ranks, links);
        const int working = is_cpu && !isinf(in_transit) ? 0 : num_ranks;
        double passed = in_transit;
        for (const rank_progress *rank = ranks; rank < ranks + working; rank++)
            passed = rank->running < 0 ? passed : fmin(passed, rank->left[rank->running]);
        if (isinf(passed))
            return now;
        now += passed;
        in_transit -= passed;
        for (rank_progress *rank = ranks; rank < ranks + working; rank++)
            if (rank->running >= 0)
                rank->left[rank->running] -= passed;
        for (rank_progress *rank = ranks; in_transit == 0 && rank < ranks + num_ranks; rank++)
            rank->left[rank->collective] = -1;
        in_transit = in_transit == 0 ? INFINITY : in_transit;
    }
}

leyden_status simulate_evaluation(const trace *traces, size_t stride, int num_ranks, bool is_cpu,
                                  link_model links, double *seconds)
{
    for (int rank = 0; num_ranks > 1 && rank < num_ranks; rank++)
        if (trace_is_full(traces + stride * (size_t)rank))
            return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                        "an evaluation has too many steps to be projected: give frames of "
                        "consecutive steps, on which conjugate gradients need few iterations");
    rank_progress *ranks = calloc((size_t)num_ranks, sizeof *ranks);
    if (!ranks)
        return OUT_OF_MEMORY;
    for (int rank = 0; rank < num_ranks; rank++)
        start_rank(&ranks[rank], traces + stride * (size_t)rank, is_cpu);
    *seconds = run_ranks(ranks, num_ranks, is_cpu, links);
    bool has_ended = true;
    for (int rank = 0; rank < num_ranks; rank++)
        has_ended &= ranks[rank].collective < 0;
    free(ranks);
    return has_ended ? LEYDEN_SUCCESS
                     : FAIL(LEYDEN_ERROR_ARGUMENT,
                            "the ranks were not rehearsed on the same frames and requests");
}
