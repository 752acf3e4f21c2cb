/* How near the stages of an evaluation come to what the device can do. */
#ifndef LEYDEN_CLI_BENCH_THROUGHPUT_H
#define LEYDEN_CLI_BENCH_THROUGHPUT_H

#include "cli/host.h"
#include "cli/output/json.h"

enum { NUM_STREAMING_STAGES = 2 };

typedef struct {
    int64_t amount; /* in one evaluation, on all ranks */
    double per_second;
} work_rate;

typedef struct {
    double copy_bytes_per_second; /* on rank 0; NaN if its device has no room for the copy */
    work_rate bytes[NUM_STREAMING_STAGES];
    work_rate pairs;
    int64_t pairs_within_cutoff;
} throughput;

/* Collective. Sets the latest evaluation's work against each stage's time, and times a copy. */
bool throughput_measure(const host_program *host, const double *stage_ms, throughput *result);

void throughput_print(const throughput *rates, FILE *table);
void throughput_write(const throughput *rates, json_writer *json);

#endif
