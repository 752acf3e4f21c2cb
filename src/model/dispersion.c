/* The mean Lennard-Jones energy that the cutoff and the switch leave out, at uniform density:
 *
 *     E V = 8 pi N^2 (<eps sigma^12> I(12) - <eps sigma^6> I(6)),
 *     I(n) = the integral of (1 - S(r)) r^(2 - n) dr, with S = 0 beyond the cutoff.
 *
 * As in OpenMM's NonbondedForce, the means run over the N (N + 1) / 2 pairs i <= j and take no
 * notice of exceptions. Hidden sites do not count as atoms. */
#include "model/model.h"
#include "status.h"

#include <math.h>
#include <stdlib.h>

enum { REPULSION = 12, ATTRACTION = 6, SWITCH_INTERVALS = 4096 };

static const double pi = 3.14159265358979323846;

/* Each of the next three gives twice the sum of eps sigma^power over the pairs i <= j.
 *
 * Arithmetic mixing lets the sum factor by the binomial theorem, so it takes one pass over the
 * atoms however many kinds there are. No term is negative, so nothing cancels. */
static double sum_arithmetic_pairs(const leyden_model *model, int power)
{
    double moments[REPULSION + 1] = {0}; /* sums of sqrt(eps) (sigma / 2)^k */
    double diagonal = 0;
    for (int atom = 0; atom < model->num_atoms; atom++) {
        const double root = sqrt(model->epsilons[atom]);
        double term = root;
        moments[0] += term;
        for (int k = 1; k <= power; k++) {
            term *= model->sigmas[atom] / 2;
            moments[k] += term;
        }
        diagonal += root * term;
    }

    double ordered_pairs = 0, binomial = 1;
    for (int k = 0; k <= power; k++) {
        ordered_pairs += binomial * moments[k] * moments[power - k];
        binomial = binomial * (power - k) / (k + 1);
    }
    return ordered_pairs + ldexp(diagonal, power);
}

static double sum_geometric_pairs(const leyden_model *model, int power)
{
    double sum = 0, diagonal = 0;
    for (int atom = 0; atom < model->num_atoms; atom++) {
        const double factor = sqrt(model->epsilons[atom]) * pow(model->sigmas[atom], 0.5 * power);
        sum += factor;
        diagonal += factor * factor;
    }
    return sum * sum + diagonal;
}

static double sum_table_pairs(const leyden_model *model, const double *populations, int power)
{
    double sum = 0;
    for (int row = 0; row < model->num_types; row++) {
        for (int column = 0; column < model->num_types; column++) {
            const int entry = row * model->num_types + column;
            sum += populations[row] * (populations[column] + (row == column)) *
                   model->pair_epsilons[entry] * pow(model->pair_sigmas[entry], power);
        }
    }
    return sum;
}

static double sum_pairs(const leyden_model *model, const double *populations, int power)
{
    if (model->num_types > 0)
        return sum_table_pairs(model, populations, power);
    return model->mixing == LEYDEN_MIXING_GEOMETRIC ? sum_geometric_pairs(model, power)
                                                    : sum_arithmetic_pairs(model, power);
}

/* Simpson's rule in log r. The closed form loses most of its digits when the switch is narrow. */
static double switched_integral(double start, double cutoff, int power)
{
    const double step = log(cutoff / start) / SWITCH_INTERVALS;
    double sum = 0;
    for (int i = 1; i <= SWITCH_INTERVALS; i++) {
        const double past_start = start * expm1(i * step);
        const double x = past_start / (cutoff - start);
        const double removed = x * x * x * (10 + x * (6 * x - 15));
        const double weight = i == SWITCH_INTERVALS ? 1 : 2 + 2 * (i % 2);
        sum += weight * removed * pow(start + past_start, 3 - power);
    }
    return sum * step / 3;
}

static double missing_energy(const leyden_model *model, const double *populations, int power)
{
    const double cutoff = model_lennard_jones_cutoff(model);
    double integral = pow(cutoff, 3 - power) / (power - 3);
    if (model->switching_distance >= 0)
        integral += switched_integral(model->switching_distance, cutoff, power);
    return sum_pairs(model, populations, power) * integral;
}

/* E V, with a weight on each of its two terms. */
static leyden_status weigh_tail(const leyden_model *model, double repulsion, double attraction,
                                double *coefficient)
{
    *coefficient = 0;
    if (!model->dispersion_correction || !model->periodic || model->cutoff == 0)
        return LEYDEN_SUCCESS;
    double *populations = calloc((size_t)model->num_types + 1, sizeof *populations);
    if (!populations)
        return OUT_OF_MEMORY;
    for (int atom = 0; model->num_types > 0 && atom < model->num_atoms; atom++)
        populations[model->types[atom]]++;
    const double count = model_num_host_atoms(model);
    const double value = 8 * pi * count / (count + 1) *
                         (repulsion * missing_energy(model, populations, REPULSION) -
                          attraction * missing_energy(model, populations, ATTRACTION));
    free(populations);
    if (!isfinite(value))
        return FAIL(LEYDEN_ERROR_MODEL, "the dispersion correction is not finite: check sigma, "
                                        "epsilon and the switching distance");
    *coefficient = value;
    return LEYDEN_SUCCESS;
}

leyden_status model_dispersion_coefficient(const leyden_model *model, double *coefficient)
{
    return weigh_tail(model, 1, 1, coefficient);
}

/* A third of the mean of r times the missing force. What a switch leaves out starts from zero, so
 * by parts that is the energy. Past a sharp cutoff, shifted or not, r^-n gives n / 3 times its own.
 */
leyden_status model_dispersion_virial(const leyden_model *model, double *coefficient)
{
    if (model->switching_distance >= 0)
        return weigh_tail(model, 1, 1, coefficient);
    return weigh_tail(model, REPULSION / 3.0, ATTRACTION / 3.0, coefficient);
}
