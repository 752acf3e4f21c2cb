/* How a cell's charge follows its voltage in time: after a step, and by frequency. */
#ifndef LEYDEN_CLI_DYNAMICS_RESPONSE_H
#define LEYDEN_CLI_DYNAMICS_RESPONSE_H

#include "cli/analyze/capacitance.h"

/* Evenly spaced rows at one voltage. */
typedef struct {
    const char *path;
    double interval; /* ps */
    int count;
    const cell_state *rows;
} charge_record;

/* Q(t) = final_charge - change exp(-t / time), in e and ps. */
typedef struct {
    estimate final_charge, change, time;
} charging_fit;

/* Fails if the record does not show the charging from its start to its end. */
bool fit_charging(const charge_record *record, charging_fit *fit);

enum { MAX_FREQUENCIES = 96 };

/* The liquid's response, without the empty cell's capacitance that is in parallel with it. */
typedef struct {
    estimate capacitance, resistance, time; /* e/V, Mohm and ps */
    double window;                          /* ps: the longest lag of the autocorrelation */
    int count;
    double frequencies[MAX_FREQUENCIES];                        /* GHz */
    estimate real[MAX_FREQUENCIES], imaginary[MAX_FREQUENCIES]; /* nS */
} admittance_spectrum;

/* Fails if the record is too short, or its rows too far apart, for the charge's correlation time.
 * @param temperature  K */
bool find_admittance(const charge_record *record, double temperature,
                     admittance_spectrum *spectrum);

#endif
