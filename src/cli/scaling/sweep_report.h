/* What leyden scaling makes of a complete sweep. The caller checks the streams for errors. */
#ifndef LEYDEN_CLI_SCALING_SWEEP_REPORT_H
#define LEYDEN_CLI_SCALING_SWEEP_REPORT_H

#include "cli/scaling/sweep.h"

void print_sweep(const scaling_sweep *sweep, FILE *table);

/* A row for each run. */
void write_sweep_csv(const scaling_sweep *sweep, FILE *stream);

/* A row for each worker of each run. */
void write_stages_csv(const scaling_sweep *sweep, FILE *stream);

void write_sweep_figure(const scaling_sweep *sweep, FILE *stream);

#endif
