/* A cell's capacitances, in e/V, from its charge and voltage by frame. */
#include "cli/analyze/capacitance.h"

#include <math.h>
#include <stddef.h>

/* Voltages that differ by less are the same but for rounding. */
static const double NEGLIGIBLE_VOLTS = 1e-9;

/* Of charge_weight Q + volts_weight V. */
static estimate mean_of(const cell_series *series, double charge_weight, double volts_weight)
{
    block_average average = {0};
    for (int i = 0; i < series->num_frames; i++)
        block_average_add(&average, charge_weight * series->frames[i].charge +
                                        volts_weight * series->frames[i].volts);
    return block_average_result(&average);
}

/* Deviations from the series' own mean fall short of those from the true one by that mean's
 * variance, which is added back. For independent values this is the usual N/(N - 1). */
static estimate variance_of(const cell_series *series, double charge_weight, double volts_weight)
{
    const estimate mean = mean_of(series, charge_weight, volts_weight);
    block_average squares = {0};
    for (int i = 0; i < series->num_frames; i++) {
        const double deviation = charge_weight * series->frames[i].charge +
                                 volts_weight * series->frames[i].volts - mean.value;
        block_average_add(&squares, deviation * deviation);
    }
    estimate variance = block_average_result(&squares);
    variance.value += mean.error * mean.error;
    variance.is_lower_bound = variance.is_lower_bound || mean.is_lower_bound;
    return variance;
}

estimate charge_variance(const cell_series *series)
{
    return variance_of(series, 1, 0);
}

estimate voltage_temperature(const cell_series *series)
{
    return scale_estimate(variance_of(series, 0, 1),
                          series->empty_capacitance / BOLTZMANN_CONSTANT);
}

const char *integral_capacitance(const cell_series *series, estimate *capacitance)
{
    const estimate volts = mean_of(series, 0, 1);
    if (fabs(volts.value) <= fmax(3 * volts.error, NEGLIGIBLE_VOLTS))
        return "the mean voltage cannot be told from zero";
    /* To first order, the ratio's error is that of the mean of (Q - C V) / <V>. */
    const double ratio = mean_of(series, 1, 0).value / volts.value;
    *capacitance = scale_estimate(mean_of(series, 1, -ratio), 1 / volts.value);
    capacitance->value = ratio;
    return NULL;
}

static bool voltage_varies(const cell_series *series)
{
    for (int i = 1; i < series->num_frames; i++)
        if (fabs(series->frames[i].volts - series->frames[0].volts) > NEGLIGIBLE_VOLTS)
            return true;
    return false;
}

const char *differential_capacitance(const cell_series *series, estimate *capacitance)
{
    if (series->ensemble == AT_FIXED_CHARGE)
        return "the charge is held fixed, so it does not fluctuate and the fluctuation formula "
               "does not apply; run at fixed potential, or take dQ/dV between runs at two charges";
    if (series->ensemble == AT_FIXED_POTENTIAL && voltage_varies(series))
        return "the applied voltage changes from frame to frame, and the fluctuation formula "
               "holds in equilibrium at one voltage";
    if (series->temperature == 0)
        return "the fluctuation formula needs the run's temperature: give --temperature";
    if (series->num_frames < 2)
        return "one frame has no fluctuations";
    *capacitance =
        scale_estimate(charge_variance(series), 1 / (BOLTZMANN_CONSTANT * series->temperature));
    /* Charges that minimise the energy lack the thermal variance kT C0, which a thermopotentiostat
     * gives them. */
    if (series->ensemble == AT_FIXED_POTENTIAL)
        capacitance->value += series->empty_capacitance;
    return NULL;
}

double capacitance_of_pair(int count, double *matrix, const int pair[2])
{
    const size_t n = (size_t)count, a = (size_t)pair[0], b = (size_t)pair[1];
    /* Gaussian elimination of each potential that adjusts itself to keep a charge. */
    for (size_t k = 0; k < n; k++) {
        if (k == a || k == b)
            continue;
        for (size_t i = 0; i < n; i++) {
            const double factor = matrix[i * n + k] / matrix[k * n + k];
            for (size_t j = 0; i != k && j < n; j++)
                matrix[i * n + j] -= factor * matrix[k * n + j];
        }
    }
    return (matrix[a * n + a] - matrix[a * n + b] - matrix[b * n + a] + matrix[b * n + b]) / 4;
}
