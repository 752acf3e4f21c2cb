/* The runs of a scaling study, measured and projected, and what follows from their times. */
#ifndef LEYDEN_CLI_SCALING_SWEEP_H
#define LEYDEN_CLI_SCALING_SWEEP_H

#include "cli/bench/links.h"
#include "cli/bench/rank_stages.h"

enum { MAX_SWEEP_RUNS = 512, MAX_SWEEP_RANKS = 65536, WORD_SIZE = 32, NAME_SIZE = 1024 };

typedef struct {
    const char *file;       /* the same pointer in all runs of one file */
    char system[NAME_SIZE]; /* without its folders */
    char device[NAME_SIZE];
    char backend[WORD_SIZE], precision[WORD_SIZE];
    char sharing[WORD_SIZE];
    double cutoff;
    int atoms, ranks, workers;
    double ms;
    rank_link link;    /* has a name if the run is projected */
    bool is_byproduct; /* a single rank that came with projections, and yields to a duplicate */
    rank_stages stages;

    /* From complete_sweep(): */
    double speed_up, efficiency;
    double deviation; /* of a projected time from the measured one, as a fraction; else NaN */
} sweep_run;

/* Starts as {0}. */
typedef struct {
    sweep_run *runs;
    int num_runs;
    bool is_weak;
    int num_left_out; /* runs of a weak sweep's files with other atoms for each worker */
} scaling_sweep;

/* Adds the runs of a text that bench wrote. It needs no null after it. The sweep keeps `file`. */
bool add_bench_result(const char *file, const char *text, size_t size, scaling_sweep *sweep);

/* Checks that the runs make one sweep, and sorts them: the measured ones by their workers, then the
 * projected ones by link. The first is the base of all speed-ups. */
bool complete_sweep(scaling_sweep *sweep);

void sweep_free(scaling_sweep *sweep);

static inline bool is_projected(const sweep_run *run)
{
    return *run->link.name != '\0';
}

/* Whether a run of a complete sweep is the first that is measured, or the first for its link. */
bool starts_series(const scaling_sweep *sweep, const sweep_run *run);

/* Whether an earlier run has the same times by stage, as one rehearsal serves several links. */
bool repeats_stages(const scaling_sweep *sweep, const sweep_run *run);

/* ---- The reports of a complete sweep. The caller checks the streams for errors. ---- */

void print_sweep(const scaling_sweep *sweep, FILE *table);

/* A row for each run. */
void write_sweep_csv(const scaling_sweep *sweep, FILE *stream);

/* A row for each worker of each run. */
void write_stages_csv(const scaling_sweep *sweep, FILE *stream);

void write_sweep_figure(const scaling_sweep *sweep, FILE *stream);

#endif
