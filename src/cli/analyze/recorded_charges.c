/* Compares the charges that a trajectory records with those that analyze solves for.
 *
 * With the atoms in their places, a pair's charge is C0 V plus a part that the liquid induces. So a
 * recorded charge that exceeds the solved one by dQ goes with a voltage that is higher by dQ/C0. */
#include "cli/analyze/recorded_charges.h"

#include "cli/job.h"

#include <math.h>

static const double POSITION_ROUNDING = 1e-3; /* nm */
static const double CHARGE_ROUNDING = 0.0051; /* e: of two decimals */
static const double FINEST_DIGIT = 2e-8;      /* e: rounding below this counts for nothing */

/* Of an electrode's charge, and of the root mean square of its atoms' charges: what two codes'
 * Ewald sums may differ by, with a wide margin. */
static const double TOTAL_MISFIT = 2e-3, ATOM_MISFIT = 0.25;

/* Moving a charge q by dz changes the voltage by q dz / (eps0 A). */
double rounding_volts(const input_files *inputs)
{
    const double *charges = leyden_model_charges(inputs->model);
    double squares = 0;
    for (int atom = 0; atom < leyden_model_num_atoms(inputs->model); atom++)
        squares += charges[atom] * charges[atom];
    return 4 * M_PI * LEYDEN_COULOMB_CONSTANT / LEYDEN_VOLT * sqrt(squares) * POSITION_ROUNDING /
           (inputs->box[0] * inputs->box[4]);
}

/* Of an atom of the tiled model. */
static double recorded_charge(const input_files *inputs, int atom)
{
    return leyden_trajectory_charges(
        inputs->trajectory)[atom % leyden_trajectory_num_atoms(inputs->trajectory)];
}

/* e: the largest power of ten that the electrode atoms' recorded charges are all multiples of. 0 if
 * any is missing, or if all are zero, as from a program that knows no charges. */
static double find_last_digit(const input_files *inputs)
{
    double digit = 0.01, sum = 0;
    for (int electrode = 0; electrode < leyden_model_num_electrodes(inputs->model); electrode++) {
        int count = 0;
        const int *atoms = leyden_model_electrode_atoms(inputs->file_model, electrode, &count);
        for (int i = 0; i < count; i++) {
            const double charge = recorded_charge(inputs, atoms[i]);
            sum += fabs(charge);
            while (digit > FINEST_DIGIT && fabs(remainder(charge, digit)) > 1e-3 * FINEST_DIGIT)
                digit /= 10;
        }
    }
    return sum > 0 ? digit : 0;
}

/* Sums over the atoms of all electrodes. */
typedef struct {
    int count;
    double excess, solved; /* e, of the pair's Q */
    double squared_charges, squared_misfits;
} electrode_sums;

/* The solved charges are rounded as the record's are, which loses those of a metal's inner layers.
 * @param side  1 or -1 for the pair's electrodes, and 0 for others */
static void add_electrode(const input_files *inputs, int electrode, int side, const double *charges,
                          double digit, electrode_sums *sums)
{
    int count = 0;
    const int *atoms = leyden_model_electrode_atoms(inputs->model, electrode, &count);
    for (int i = 0; i < count; i++) {
        const double own = recorded_charge(inputs, atoms[i]);
        const double misfit = own - digit * round(charges[atoms[i]] / digit);
        sums->excess += side * misfit / 2;
        sums->solved += side * charges[atoms[i]] / 2;
        sums->squared_charges += own * own;
        sums->squared_misfits += misfit * misfit;
    }
    sums->count += count;
}

/* The library leaves this to its caller if the run file has "charges". */
static bool check_electrolyte(const input_files *inputs)
{
    const double *charges = leyden_model_charges(inputs->file_model);
    const double *recorded = leyden_trajectory_charges(inputs->trajectory);
    const int num_recorded = leyden_trajectory_num_atoms(inputs->trajectory);
    int num_misfits = 0;
    bool is_blank = true;
    for (int atom = 0; atom < num_recorded; atom++) {
        num_misfits += fabs(recorded[atom] - charges[atom]) > CHARGE_ROUNDING;
        is_blank &= !(fabs(recorded[atom]) > 0);
    }
    for (int electrode = 0; electrode < leyden_model_num_electrodes(inputs->model); electrode++) {
        int count = 0;
        const int *atoms = leyden_model_electrode_atoms(inputs->file_model, electrode, &count);
        for (int i = 0; i < count; i++)
            num_misfits -= fabs(recorded[atoms[i]] - charges[atoms[i]]) > CHARGE_ROUNDING;
    }
    return is_blank || num_misfits == 0 ||
           FAILURE("%s, frame %d: %d atoms of the electrolyte have other charges than in %s: "
                   "analyze a run with the charges that it had",
                   inputs_path_of_frame(inputs, inputs->frame), inputs->frame, num_misfits,
                   inputs->arguments->system);
}

bool compare_charges(charge_comparison *comparison, const input_files *inputs,
                     const double *charges, const electrode_pair *pair, double empty_capacitance)
{
    if (!leyden_trajectory_charges(inputs->trajectory))
        return true;
    if (!check_electrolyte(inputs))
        return false;
    const double digit = find_last_digit(inputs);
    if (digit == 0)
        return true;
    electrode_sums sums = {0};
    for (int i = 0; i < leyden_model_num_electrodes(inputs->model); i++)
        add_electrode(inputs, i, (i == pair->electrodes[1]) - (i == pair->electrodes[0]), charges,
                      digit, &sums);
    comparison->num_frames++;
    comparison->squared_charges += sums.squared_charges;
    comparison->squared_misfits += sums.squared_misfits;
    comparison->squared_rounding += sums.count * digit * digit;
    if (pair->refusal)
        return true;
    const double excess = sums.excess / empty_capacitance;
    const double rounding = sqrt(sums.count) * digit / 2 / empty_capacitance;
    comparison->excess += excess;
    comparison->squared_excess += excess * excess;
    comparison->noise += rounding_volts(inputs) + rounding;
    comparison->digit_noise += rounding;
    comparison->bias += TOTAL_MISFIT * fabs(sums.solved) / empty_capacitance;
    return true;
}

bool judge_charges(const charge_comparison *comparison, const command_line *arguments,
                   double *excess)
{
    const double count = comparison->num_frames;
    *excess = 0;
    if (count == 0)
        return true;
    const double mean = comparison->excess / count, noise = comparison->noise / count;
    const double scatter = sqrt(fmax(comparison->squared_excess / count - mean * mean, 0));
    if (scatter > EWALD_MISFIT_VOLTS + noise)
        return FAILURE("the trajectory's electrode charges depart from those of %s by a voltage "
                       "that varies by %.2g V between frames: give the run's own control of its "
                       "electrodes, or its record with --series, or --skip its first part",
                       arguments->system, scatter);
    if (fabs(mean) > EWALD_MISFIT_VOLTS + comparison->bias / count + noise / sqrt(count)) {
        *excess = mean;
        return comparison->digit_noise / count <= EWALD_MISFIT_VOLTS ||
               FAILURE("the trajectory's electrode charges are those of another voltage than %s "
                       "gives, by about %.1f V, and have too few digits to tell it: give the "
                       "run's own potentials or charges",
                       arguments->system, mean);
    }
    const double misfit = sqrt(comparison->squared_misfits),
                 size = sqrt(comparison->squared_charges);
    return misfit <= ATOM_MISFIT * size + sqrt(comparison->squared_rounding) ||
           FAILURE("the charges of the trajectory's electrode atoms differ by %.0f%% from those "
                   "that %s gives them: give the run's own electrodes, boundary and total charge",
                   100 * misfit / size, arguments->system);
}
