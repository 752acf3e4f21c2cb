/* What curve takes from the summary that analyze wrote for a run with two electrodes. */
#ifndef LEYDEN_CLI_CURVE_RUN_SUMMARY_H
#define LEYDEN_CLI_CURVE_RUN_SUMMARY_H

#include "cli/analyze/block_average.h"

/* Charges are in uC/cm^2 and capacitances in uF/cm^2. What the file lacks is NaN. */
typedef struct {
    const char *path;
    char *names[2];
    estimate charges[2], drops[2];
    estimate atoms, area, temperature, empty_capacitance;
    estimate volts, fluctuation;
} run_summary;

/* Call run_summary_free() after failure too. */
bool read_run_summary(const char *path, run_summary *run);

/* Fails with the first thing that tells the two runs' cells apart. */
bool check_same_cell(const run_summary *first, const run_summary *second);

void run_summary_free(run_summary *run);

#endif
