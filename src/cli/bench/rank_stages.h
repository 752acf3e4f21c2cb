/* Each worker's time by stage and its traffic, and how evenly the work is spread. */
#ifndef LEYDEN_CLI_BENCH_RANK_STAGES_H
#define LEYDEN_CLI_BENCH_RANK_STAGES_H

#include "cli/output/json.h"
#include "leyden.h"

/* What a worker handles in a mean evaluation, which needs no stopwatch. */
typedef struct {
    const char *key, *title;
    leyden_statistic statistic;
} traffic_count;

enum { NUM_TRAFFIC_COUNTS = 2 };
extern const traffic_count traffic_counts[NUM_TRAFFIC_COUNTS];

typedef struct {
    int num_ranks, num_stages;
    double *ms; /* [rank][stage], for one evaluation, and then the traffic; the owner frees it */
    bool has_traffic; /* projections and older results have none */
} rank_stages;

/* All zero, for the library's stages. */
bool rank_stages_allocate(int num_ranks, rank_stages *times);

double *stages_of_rank(const rank_stages *times, int rank);

/* One of the traffic_counts, by rank. */
double *traffic_of_ranks(const rank_stages *times, int count);

/* The most of that on any rank; NaN if there is none. */
double most_traffic(const rank_stages *times, int count);

/* Takes one rank's times from a context that has timed so many evaluations. */
bool rank_stages_take(const leyden_context *context, int evaluations, int rank, rank_stages *times);

/* Whether a stage holds the waits for other ranks, and so does not count as work. */
bool is_waiting_stage(int stage);

/* On any rank. */
bool stage_took_time(const rank_stages *times, int stage);

/* The time that a rank works, in ms. */
double work_of_rank(const rank_stages *times, int rank);

/* The busiest rank's work over the mean, less 1. */
double imbalance_of(const rank_stages *times);

/* With a column for each rank, and a row for each stage that took time. */
void rank_stages_print(const rank_stages *times, const char *title, FILE *table);

void rank_stages_write(const rank_stages *times, const char *key, json_writer *json);

/* For a value of LEYDEN_STATISTIC_SHARING: "none", "solve", "grid" or "solve,grid". */
const char *sharing_name(int sharing);

#endif
