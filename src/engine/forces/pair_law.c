/* A model's pair law in the one form that the kernels compute. Ewald's erf(alpha r)/r is an entire
 * function of r^2, so a short Chebyshev interpolant replaces erfc and exp in every pair. */
#include "engine/forces/pair_law.h"

#include "status.h"

#include <math.h>

#define LONG_PI 3.14159265358979323846264338327950288L

/* Largest alpha * cutoff at which the short polynomial's error is below a hundredth of the force
 * that the cutoff drops, and at which the long ones' is below what their precision resolves. */
#define SHORT_POLYNOMIAL_REACH 2.8
#define FLOAT_POLYNOMIAL_REACH 4.5
#define DOUBLE_POLYNOMIAL_REACH 6.0

/* erf(x)/x for power 0, and its derivative over -x for power 1, at z = x^2. Both are
 * 2^(power + 1)/sqrt(pi) times the integral of t^(2 power) exp(-z t^2) from 0 to 1, whose series
 * has no cancellation. */
static long double screening(int power, long double z)
{
    long double term = 1.0L / (2 * power + 1), sum = term;
    for (int n = 1; term > 1e-22L * sum; n++) {
        term *= 2 * z / (2 * power + 2 * n + 1);
        sum += term;
    }
    return (power ? 4 : 2) / sqrtl(LONG_PI) * expl(-z) * sum;
}

/* The monomials in t of the interpolant through Chebyshev nodes, for z = reach^2 (t + 1) / 2. */
static void fit_screening(int power, double reach, double scale, int count, double *terms)
{
    long double sum[LONG_DOUBLE_POLYNOMIAL] = {0};
    long double chebyshev[LONG_DOUBLE_POLYNOMIAL + 1][LONG_DOUBLE_POLYNOMIAL + 1] = {{1}, {0, 1}};
    for (int degree = 0; degree < count; degree++) {
        for (int i = 0; degree >= 2 && i <= degree; i++)
            chebyshev[degree][i] =
                (i > 0 ? 2 * chebyshev[degree - 1][i - 1] : 0) - chebyshev[degree - 2][i];
        long double weight = 0;
        for (int node = 0; node < count; node++) {
            const long double angle = LONG_PI * (node + 0.5L) / count;
            weight +=
                cosl(degree * angle) * screening(power, reach * reach * (cosl(angle) + 1) / 2);
        }
        weight *= (degree == 0 ? 1.0L : 2.0L) / count;
        if (fabsl(weight) < 1e-17L) /* rounding alone, which the monomials would magnify */
            continue;
        for (int i = 0; i <= degree; i++)
            sum[i] += weight * chebyshev[degree][i];
    }
    for (int i = 0; i < count; i++)
        terms[i] = scale * (double)sum[i];
}

static leyden_status screen_by_ewald(pair_law *law, bool use_double)
{
    const double alpha = law->splitting, reach = alpha * law->cutoff;
    const double limit = use_double ? DOUBLE_POLYNOMIAL_REACH : FLOAT_POLYNOMIAL_REACH;
    if (reach > limit)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "PME's splitting times the cutoff is %.3g, and %s precision resolves no more "
                    "than %g: give a tolerance instead",
                    reach, use_double ? "double" : "mixed", limit);
    if (!use_double && reach > SHORT_POLYNOMIAL_REACH)
        law->num_terms = LONG_FLOAT_POLYNOMIAL;
    fit_screening(0, reach, alpha, law->num_terms, law->energy_terms);
    fit_screening(1, reach, alpha * alpha * alpha, law->num_terms, law->force_terms);
    return LEYDEN_SUCCESS;
}

/* The energy 1/r + k r^2 - c, which is zero at the cutoff. */
static void screen_by_reaction_field(pair_law *law, double dielectric)
{
    const double cutoff = law->cutoff;
    const double k = (1 - 3 / (2 * dielectric + 1)) / (2 * cutoff * cutoff * cutoff);
    const double c = 1 / cutoff + k * cutoff * cutoff;
    law->force_terms[0] = 2 * k;
    law->energy_terms[0] = c - k / law->argument_scale;
    law->energy_terms[1] = -k / law->argument_scale;
}

leyden_status make_pair_law(const leyden_model *model, double splitting, bool use_double,
                            pair_law *law)
{
    *law = (pair_law){.cutoff = INFINITY,
                      .coulomb_cutoff = INFINITY,
                      .lennard_jones_cutoff = INFINITY,
                      .switching_distance = INFINITY,
                      .mixes_geometrically = model->mixing == LEYDEN_MIXING_GEOMETRIC,
                      .splitting = splitting,
                      .num_terms = use_double ? LONG_DOUBLE_POLYNOMIAL : SHORT_POLYNOMIAL};
    if (model->cutoff == 0)
        return LEYDEN_SUCCESS;
    law->cutoff = model->cutoff;
    law->coulomb_cutoff = model->cutoff;
    law->lennard_jones_cutoff = model_lennard_jones_cutoff(model);
    law->switching_distance =
        model->switching_distance < 0 ? law->lennard_jones_cutoff : model->switching_distance;
    law->lennard_jones_is_shaped = law->switching_distance < law->cutoff;
    law->is_shifted = model->shifts_lennard_jones;
    law->argument_scale = 2 / (law->cutoff * law->cutoff);
    if (model->method == LEYDEN_METHOD_PME)
        return screen_by_ewald(law, use_double);
    screen_by_reaction_field(law, model->dielectric);
    return LEYDEN_SUCCESS;
}
