/* Slopes and potentials of zero charge from runs of one cell, and their tables and figure. */
#ifndef LEYDEN_CLI_CURVE_VOLTAGE_CURVE_H
#define LEYDEN_CLI_CURVE_VOLTAGE_CURVE_H

#include "cli/curve/run_summary.h"

#include <stdio.h>

typedef struct {
    int num_runs;      /* from 2 to MAX_RESULTS */
    run_summary *runs; /* by ascending voltage */
} voltage_curve;

/* Between a run and the next one. Capacitances are in uF/cm^2. */
typedef struct {
    double volts; /* in the middle */
    estimate by_slope, by_fluctuation;
    estimate of_electrodes[2]; /* NaN if the drop changes by less than three errors */
} curve_interval;

/* Sorts the runs. Fails if they are of different cells, or two are at one voltage. */
bool arrange_curve(voltage_curve *curve);

curve_interval interval_after(const run_summary *run);

/* Returns NULL, or the reason why the runs do not give the drop at which the charge is zero. */
const char *zero_charge_potential(const voltage_curve *curve, int electrode, estimate *volts);

void print_curve(const voltage_curve *curve, FILE *table);
void write_charges_csv(const voltage_curve *curve, FILE *stream);
void write_curve_csv(const voltage_curve *curve, FILE *stream);
void write_curve_figure(const voltage_curve *curve, FILE *stream);

#endif
