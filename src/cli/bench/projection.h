/* bench --project: one rank plays each of several, and the library projects their time. */
#ifndef LEYDEN_CLI_BENCH_PROJECTION_H
#define LEYDEN_CLI_BENCH_PROJECTION_H

#include "cli/bench/playlist.h"
#include "cli/bench/rank_stages.h"

typedef struct {
    rank_stages stages;
    int sharing;
    int companions;       /* CPU ranks that worked beside the one that was timed */
    double ms[MAX_LINKS]; /* for one evaluation */
} projected_run;

typedef struct {
    double measured_ms; /* on the one real rank */
    int evaluations;    /* that count, of each rank */
    int num_links, num_runs;
    rank_link links[MAX_LINKS];
    projected_run runs[1 + MAX_PROJECTED_COUNTS]; /* the first has one rank, as a check */
} projection;

/* Leaves the context without results. Call projection_free() after failure too. */
bool project(host_program *host, const frame_playlist *playlist, double measured_ms,
             projection *result);
void projection_free(projection *result);

void projection_print(const projection *result, FILE *table);
void projection_write(const projection *result, json_writer *json);

#endif
