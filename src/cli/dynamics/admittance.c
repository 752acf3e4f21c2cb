/* The admittance from the autocorrelation of the charge; docs/dynamics.md has the formulas. Each
 * result is a mean over time origins, so block averages give its error. */
#include "cli/dynamics/response.h"
#include "cli/job.h"

#include <complex.h>
#include <math.h>

/* One e/V/ps in nS, and its inverse in Mohm. */
static const double NANOSIEMENS = 160.2176634, MEGOHMS = 1e3 / 160.2176634;
static const double GIGAHERTZ_PER_RADIAN_PER_PS = 159.15494309189535;

/* The window ends after so many correlation times, once the correlation is below the remainder. */
static const double TIMES_IN_A_WINDOW = 6, REMAINDER = 0.05;
static const double LEAST_NEIGHBOUR_CORRELATION = 0.5, NEGLIGIBLE_VARIANCE = 1e-18;
enum { FEWEST_WINDOWS = 20, FEWEST_ROWS = 200, FREQUENCIES_IN_A_DECADE = 8 };

typedef struct {
    const charge_record *record;
    double mean;
    int window; /* rows */
} fluctuations;

static double deviation(const fluctuations *of, int row)
{
    return of->record->rows[row].charge - of->mean;
}

static double covariance(const fluctuations *of, int lag)
{
    const int count = of->record->count - lag;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += deviation(of, i) * deviation(of, i + lag);
    return sum / count;
}

static bool choose_window(fluctuations *of)
{
    const charge_record *record = of->record;
    const double variance = covariance(of, 0);
    if (!(variance > NEGLIGIBLE_VARIANCE))
        return FAILURE("the charge in %s does not fluctuate, so it gives no spectrum",
                       record->path);
    const double between_rows = covariance(of, 1) / variance;
    if (!(between_rows >= LEAST_NEIGHBOUR_CORRELATION))
        return FAILURE(
            "the rows of %s are too far apart for a spectrum: the charge keeps a correlation of "
            "%.2f from one to the next, and needs %g; record it more often",
            record->path, between_rows, LEAST_NEIGHBOUR_CORRELATION);
    double time = 0.5;
    for (of->window = 1; of->window <= record->count / FEWEST_WINDOWS; of->window++) {
        const double correlation = covariance(of, of->window) / variance;
        time += correlation;
        if (of->window >= TIMES_IN_A_WINDOW * time && fabs(correlation) < REMAINDER)
            return true;
    }
    return FAILURE(
        "%s is too short for a spectrum: it lasts %.4g ps, and needs %g or more times the charge's "
        "correlation time, which is at least %.3g ps; run longer, or --skip any charging",
        record->path, record->count * record->interval, TIMES_IN_A_WINDOW * FEWEST_WINDOWS,
        time * record->interval);
}

/* A weighted sum of the variance and the autocorrelation's integral, by trapezia, over rows. */
static estimate moment(const fluctuations *of, double variance_weight, double integral_weight)
{
    block_average average = {0};
    double sum = 0;
    for (int i = 0; i < of->window; i++)
        sum += deviation(of, i);
    for (int i = 0; i + of->window < of->record->count; i++) {
        const double first = deviation(of, i), gain = deviation(of, i + of->window) - first;
        block_average_add(&average,
                          first * (variance_weight * first + integral_weight * (sum + gain / 2)));
        sum += gain;
    }
    return block_average_result(&average);
}

static void find_circuit(const fluctuations *of, double energy, admittance_spectrum *spectrum)
{
    const estimate variance = moment(of, 1, 0);
    const double rows = moment(of, 0, 1).value / variance.value;
    const double per_moment = of->record->interval / variance.value;
    spectrum->capacitance = scale_estimate(variance, 1 / energy);
    spectrum->time = scale_estimate(moment(of, -rows, 1), per_moment);
    spectrum->time.value = rows * of->record->interval;
    spectrum->resistance = scale_estimate(moment(of, -2 * rows, 1),
                                          MEGOHMS * per_moment / spectrum->capacitance.value);
    spectrum->resistance.value = MEGOHMS * spectrum->time.value / spectrum->capacitance.value;
}

static double increment(const fluctuations *of, int row)
{
    return deviation(of, row + 1) - deviation(of, row);
}

/* The autocorrelation is taken as straight between lags, whose transform is then exact. The sum
 * over the window slides from one origin to the next.
 * @param phase  radians from one row to the next */
static void add_frequency(const fluctuations *of, double phase, double energy,
                          admittance_spectrum *spectrum)
{
    const double interval = of->record->interval;
    const double complex turn = cexp(-I * phase), whole_turn = cexp(-I * phase * of->window);
    const double complex factor = (turn - 1) * NANOSIEMENS / (energy * interval);
    double complex sum = 0;
    for (int lag = of->window - 1; lag >= 0; lag--)
        sum = sum * turn + increment(of, lag);
    /* The terms oscillate and largely cancel, so short blocks would overstate the error. */
    const int shortest_block = of->window / 2 + 1;
    block_average real = {0}, imaginary = {0};
    double complex block = 0;
    for (int i = 0; i + of->window + 1 < of->record->count; i++) {
        block += factor * deviation(of, i) * sum / shortest_block;
        if ((i + 1) % shortest_block == 0) {
            block_average_add(&real, creal(block));
            block_average_add(&imaginary, cimag(block));
            block = 0;
        }
        sum = (sum - increment(of, i) + whole_turn * increment(of, i + of->window)) * conj(turn);
    }
    spectrum->frequencies[spectrum->count] = GIGAHERTZ_PER_RADIAN_PER_PS * phase / interval;
    spectrum->real[spectrum->count] = block_average_result(&real);
    spectrum->imaginary[spectrum->count++] = block_average_result(&imaginary);
}

bool find_admittance(const charge_record *record, double temperature, admittance_spectrum *spectrum)
{
    if (record->count < FEWEST_ROWS)
        return FAILURE("%s is too short for a spectrum: it has %d rows, and needs %d or more",
                       record->path, record->count, FEWEST_ROWS);
    fluctuations of = {.record = record};
    for (int i = 0; i < record->count; i++)
        of.mean += record->rows[i].charge / record->count;
    if (!choose_window(&of))
        return false;
    const double energy = BOLTZMANN_CONSTANT * temperature;
    *spectrum = (admittance_spectrum){.window = of.window * record->interval};
    find_circuit(&of, energy, spectrum);
    for (int i = 0; i < MAX_FREQUENCIES; i++) {
        const double phase = 0.5 / of.window * pow(10, (double)i / FREQUENCIES_IN_A_DECADE);
        if (phase <= 1)
            add_frequency(&of, phase, energy, spectrum);
    }
    return true;
}
