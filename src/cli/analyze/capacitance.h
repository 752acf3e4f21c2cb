/* A cell's capacitances, in e/V, from its charge and voltage by frame. */
#ifndef LEYDEN_CLI_ANALYZE_CAPACITANCE_H
#define LEYDEN_CLI_ANALYZE_CAPACITANCE_H

#include "cli/analyze/block_average.h"

#define BOLTZMANN_CONSTANT 8.617333262145e-5 /* eV/K */

/* Voltages that were read from a table and differ by less are the same but for its digits. */
#define NEGLIGIBLE_TABLE_VOLTS 1e-6

/* Of the second of two electrodes against the first. */
typedef struct {
    double charge; /* e: half the difference, which is the variable conjugate to the voltage */
    double volts;
} cell_state;

typedef enum { AT_FIXED_POTENTIAL, UNDER_THERMOPOTENTIOSTAT, AT_FIXED_CHARGE } cell_ensemble;

typedef struct {
    cell_ensemble ensemble;
    double temperature;       /* K; 0 if it is not known */
    double empty_capacitance; /* e/V */
    int num_frames;
    const cell_state *frames;
} cell_series;

/* Each returns NULL, or the reason why the series does not give that capacitance. */
const char *integral_capacitance(const cell_series *series, estimate *capacitance);
const char *differential_capacitance(const cell_series *series, estimate *capacitance);

/* e^2 */
estimate charge_variance(const cell_series *series);

/* K: the temperature at which a thermopotentiostat gives the series' variance of the voltage. */
estimate voltage_temperature(const cell_series *series);

/* The derivative of cell_state's charge by its voltage.
 * @param matrix    the capacitance matrix, count x count; it is overwritten
 * @param pair      the two electrodes. All others keep their charges. */
double capacitance_of_pair(int count, double *matrix, const int pair[2]);

#endif
