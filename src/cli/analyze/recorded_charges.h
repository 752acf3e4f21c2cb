/* Compares the charges that a trajectory records with those that analyze solves for, which tells
 * whether the run had the system's conditions, and else what its voltage was. */
#ifndef LEYDEN_CLI_ANALYZE_RECORDED_CHARGES_H
#define LEYDEN_CLI_ANALYZE_RECORDED_CHARGES_H

#include "cli/analyze/cell_summary.h"

/* Well above what another code's Ewald sum does to a voltage. */
#define EWALD_MISFIT_VOLTS 0.05

/* Three standard deviations of what positions with two decimals in angstroms do to the voltage that
 * goes with a charge. */
double rounding_volts(const input_files *inputs);

/* Starts as zeros. Sums are over the frames that record the electrodes' charges. */
typedef struct {
    int num_frames;
    double excess, squared_excess; /* V: the recorded charges' voltage, less the solved one */
    double noise;                  /* V: what rounding may do to that in one frame */
    double digit_noise;            /* V: the part of that which is from the charges' last digit */
    double bias;                   /* V: what another code's Ewald sum may do to it in all */
    double squared_charges, squared_misfits, squared_rounding; /* e^2, over electrode atoms */
} charge_comparison;

/* Fails if the frame's electrolyte has other charges than the model's.
 * @param charges            as solved for, of all atoms
 * @param empty_capacitance  of the pair, e/V */
bool compare_charges(charge_comparison *comparison, const input_files *inputs,
                     const double *charges, const electrode_pair *pair, double empty_capacitance);

/* Fails if no steady voltage explains the record.
 * @param excess  receives by how many volts the run's voltage was above the one that was solved
 *                for; 0 if they agree */
bool judge_charges(const charge_comparison *comparison, const command_line *arguments,
                   double *excess);

#endif
