/* Fits an exponential to the charge after a voltage step. Times are in rows until the end. */
#include "cli/dynamics/response.h"
#include "cli/job.h"

#include <math.h>

enum { FINAL_CHARGE, CHANGE, TIME, NUM_PARAMETERS };
enum { FEWEST_ROWS = 20, FEWEST_TIMES = 10, FEWEST_ERRORS = 5, NUM_REFINEMENTS = 30 };

static const double SHORTEST_TIME = 0.25, NEGLIGIBLE_CHARGE = 1e-9;

typedef struct {
    double final_charge, change, time;
    double squared_residuals;
} exponential;

/* For a given time, the other two parameters are those of a straight line. */
static exponential fit_with_time(const charge_record *record, double time)
{
    double mean_decay = 0, mean_charge = 0, decays = 0, products = 0, charges = 0;
    for (int i = 0; i < record->count; i++) {
        const double decay = exp(-i / time) - mean_decay;
        const double charge = record->rows[i].charge - mean_charge, weight = i / (i + 1.0);
        mean_decay += decay / (i + 1);
        mean_charge += charge / (i + 1);
        decays += weight * decay * decay;
        products += weight * decay * charge;
        charges += weight * charge * charge;
    }
    const double change = -products / decays;
    return (exponential){mean_charge + change * mean_decay, change, time,
                         fmax(charges + change * products, 0)};
}

static exponential better_of(exponential first, exponential second)
{
    return second.squared_residuals < first.squared_residuals ? second : first;
}

/* Tries each doubling of the time, and then ever smaller factors around the best. */
static exponential best_fit(const charge_record *record)
{
    exponential best = fit_with_time(record, SHORTEST_TIME);
    for (int i = 1; ldexp(SHORTEST_TIME, i) < record->count; i++)
        best = better_of(best, fit_with_time(record, ldexp(SHORTEST_TIME, i)));
    for (int i = 1; i <= NUM_REFINEMENTS; i++) {
        const double factor = exp2(ldexp(1, -i)), time = best.time;
        best = better_of(best, better_of(fit_with_time(record, time * factor),
                                         fit_with_time(record, time / factor)));
    }
    return best;
}

typedef struct {
    double at[NUM_PARAMETERS][NUM_PARAMETERS];
} matrix;

static matrix inverse_of_symmetric(const matrix *m)
{
    matrix inverse;
    for (int p = 0; p < NUM_PARAMETERS; p++)
        for (int q = 0; q < NUM_PARAMETERS; q++)
            inverse.at[p][q] = m->at[(p + 1) % 3][(q + 1) % 3] * m->at[(p + 2) % 3][(q + 2) % 3] -
                               m->at[(p + 1) % 3][(q + 2) % 3] * m->at[(p + 2) % 3][(q + 1) % 3];
    double determinant = 0;
    for (int q = 0; q < NUM_PARAMETERS; q++)
        determinant += m->at[0][q] * inverse.at[0][q];
    for (int p = 0; p < NUM_PARAMETERS; p++)
        for (int q = 0; q < NUM_PARAMETERS; q++)
            inverse.at[p][q] /= determinant;
    return inverse;
}

/* Thermal noise decays as the response does, so its correlation K between rows is the fitted
 * exponential. With J the derivatives by the parameters, A = J'J and B = J'KJ, their covariance is
 * the noise's variance times A^-1 B A^-1. The fit absorbs trace(A^-1 B) rows' worth of noise. */
static void find_errors(int count, const exponential *fit, double errors[NUM_PARAMETERS])
{
    matrix plain = {0}, correlated = {0};
    double earlier[NUM_PARAMETERS] = {0};
    const double kept = exp(-1 / fit->time);
    for (int i = 0; i < count; i++) {
        const double decay = exp(-i / fit->time);
        const double slopes[NUM_PARAMETERS] = {1, -decay,
                                               -fit->change * decay * i / (fit->time * fit->time)};
        for (int p = 0; p < NUM_PARAMETERS; p++)
            for (int q = 0; q < NUM_PARAMETERS; q++) {
                plain.at[p][q] += slopes[p] * slopes[q];
                correlated.at[p][q] +=
                    slopes[p] * (slopes[q] + earlier[q]) + earlier[p] * slopes[q];
            }
        for (int p = 0; p < NUM_PARAMETERS; p++)
            earlier[p] = kept * (earlier[p] + slopes[p]);
    }
    const matrix inverse = inverse_of_symmetric(&plain);
    double absorbed = 0, variances[NUM_PARAMETERS] = {0};
    for (int p = 0; p < NUM_PARAMETERS; p++)
        for (int q = 0; q < NUM_PARAMETERS; q++) {
            absorbed += inverse.at[p][q] * correlated.at[p][q];
            for (int r = 0; r < NUM_PARAMETERS; r++)
                variances[r] += inverse.at[r][p] * correlated.at[p][q] * inverse.at[q][r];
        }
    for (int p = 0; p < NUM_PARAMETERS; p++)
        errors[p] = sqrt(variances[p] * fit->squared_residuals / (count - absorbed));
}

bool fit_charging(const charge_record *record, charging_fit *fit)
{
    if (record->count < FEWEST_ROWS)
        return FAILURE("%s is too short for a charging time: it has %d rows from the step on, and "
                       "needs %d or more",
                       record->path, record->count, FEWEST_ROWS);
    const exponential best = best_fit(record);
    if (FEWEST_TIMES * best.time > record->count)
        return FAILURE("%s is too short for a charging time: it lasts %.4g ps from the step on, "
                       "and needs %d times the charging time, which seems to be %.3g ps or more",
                       record->path, record->count * record->interval, FEWEST_TIMES,
                       best.time * record->interval);
    double errors[NUM_PARAMETERS] = {0};
    if (fabs(best.change) > NEGLIGIBLE_CHARGE)
        find_errors(record->count, &best, errors);
    if (!(fabs(best.change) > FEWEST_ERRORS * errors[CHANGE] + NEGLIGIBLE_CHARGE))
        return FAILURE("%s shows no charging above its noise: the charge changes by %.2g e, with "
                       "an error of %.2g e; take a larger step",
                       record->path, best.change, errors[CHANGE]);
    if (best.time < 1)
        return FAILURE("the rows of %s are too far apart for a charging time: most of the charge "
                       "comes between the first two; record it more often",
                       record->path);
    *fit = (charging_fit){{best.final_charge, errors[FINAL_CHARGE], false},
                          {best.change, errors[CHANGE], false},
                          {best.time * record->interval, errors[TIME] * record->interval, false}};
    return true;
}
