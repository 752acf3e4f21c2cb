/* Each worker's time by stage and its traffic, and how evenly the work is spread. */
#include "cli/bench/rank_stages.h"

#include "cli/job.h"

#include <math.h>
#include <string.h>

enum { RANKS_IN_A_ROW = 8 };

const traffic_count traffic_counts[NUM_TRAFFIC_COUNTS] = {
    {"rank_atoms_loaded", "atoms loaded", LEYDEN_STATISTIC_ATOMS_LOADED},
    {"rank_bytes_received", "bytes received", LEYDEN_STATISTIC_BYTES_RECEIVED}};

bool rank_stages_allocate(int num_ranks, rank_stages *times)
{
    *times = (rank_stages){.num_ranks = num_ranks};
    while (leyden_stage_name(times->num_stages))
        times->num_stages++;
    times->ms = allocate_array((size_t)num_ranks * ((size_t)times->num_stages + NUM_TRAFFIC_COUNTS),
                               sizeof *times->ms);
    return times->ms != NULL;
}

double *stages_of_rank(const rank_stages *times, int rank)
{
    return times->ms + (size_t)rank * (size_t)times->num_stages;
}

double *traffic_of_ranks(const rank_stages *times, int count)
{
    return stages_of_rank(times, times->num_ranks) + (size_t)count * (size_t)times->num_ranks;
}

double most_traffic(const rank_stages *times, int count)
{
    double most = NAN;
    for (int rank = 0; times->has_traffic && rank < times->num_ranks; rank++)
        most = fmax(most, traffic_of_ranks(times, count)[rank]);
    return most;
}

bool rank_stages_take(const leyden_context *context, int evaluations, int rank, rank_stages *times)
{
    double *ms = stages_of_rank(times, rank);
    for (int stage = 0; stage < times->num_stages; stage++) {
        if (!succeeded(leyden_get_stage_time(context, stage, &ms[stage])))
            return false;
        ms[stage] *= 1e3 / evaluations;
    }
    return true;
}

bool is_waiting_stage(int stage)
{
    const char *name = leyden_stage_name(stage);
    return strcmp(name, "exchange") == 0 || strcmp(name, "all_reduce") == 0;
}

double work_of_rank(const rank_stages *times, int rank)
{
    double work = 0;
    for (int stage = 0; stage < times->num_stages; stage++)
        work += is_waiting_stage(stage) ? 0 : stages_of_rank(times, rank)[stage];
    return work;
}

double imbalance_of(const rank_stages *times)
{
    double most = 0, total = 0;
    for (int rank = 0; rank < times->num_ranks; rank++) {
        most = fmax(most, work_of_rank(times, rank));
        total += work_of_rank(times, rank);
    }
    return total > 0 ? fmax(most * times->num_ranks / total - 1, 0) : 0;
}

bool stage_took_time(const rank_stages *times, int stage)
{
    for (int rank = 0; rank < times->num_ranks; rank++)
        if (stages_of_rank(times, rank)[stage] > 0)
            return true;
    return false;
}

static void print_ranks(const rank_stages *times, const char *title, int first, int end,
                        FILE *table)
{
    fprintf(table, "\n%-24s", title);
    for (int rank = first; rank < end; rank++)
        fprintf(table, " %9d", rank);
    for (int stage = 0; stage < times->num_stages; stage++) {
        if (!stage_took_time(times, stage))
            continue;
        fprintf(table, "\n  %-22s", leyden_stage_name(stage));
        for (int rank = first; rank < end; rank++)
            fprintf(table, " %9.4f", stages_of_rank(times, rank)[stage]);
    }
    fprintf(table, "\n  %-22s", "work, without waits");
    for (int rank = first; rank < end; rank++)
        fprintf(table, " %9.4f", work_of_rank(times, rank));
    for (int count = 0; times->has_traffic && count < NUM_TRAFFIC_COUNTS; count++) {
        fprintf(table, "\n%-24s", traffic_counts[count].title);
        for (int rank = first; rank < end; rank++)
            fprintf(table, " %9.0f", traffic_of_ranks(times, count)[rank]);
    }
    fputc('\n', table);
}

void rank_stages_print(const rank_stages *times, const char *title, FILE *table)
{
    for (int first = 0; first < times->num_ranks; first += RANKS_IN_A_ROW) {
        const int end = first + RANKS_IN_A_ROW;
        print_ranks(times, title, first, end < times->num_ranks ? end : times->num_ranks, table);
    }
}

void rank_stages_write(const rank_stages *times, const char *key, json_writer *json)
{
    json_open(json, key, '[');
    for (int rank = 0; rank < times->num_ranks; rank++) {
        json_open(json, NULL, '{');
        for (int stage = 0; stage < times->num_stages; stage++)
            json_put_number(json, leyden_stage_name(stage), stages_of_rank(times, rank)[stage]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

const char *sharing_name(int sharing)
{
    if (sharing & LEYDEN_SHARE_SOLVE)
        return sharing & LEYDEN_SHARE_GRID ? "solve,grid" : "solve";
    return sharing & LEYDEN_SHARE_GRID ? "grid" : "none";
}
