/* A model's pair law in the one form that the kernels compute. Ewald's smooth part is an entire
 * function of r^2, so a short Chebyshev interpolant stands for it in every pair. */
#include "engine/forces/pair_law.h"

#include "engine/forces/splitting.h"
#include "status.h"

#include <math.h>

#define LONG_PI 3.14159265358979323846264338327950288L

/* Up to this shape, the short polynomial's error is below a tenth of the force at the range. */
#define SHORT_POLYNOMIAL_SHAPE 11.8
/* Up to this alpha * cutoff, the long ones' is below what their precision resolves. They are that
 * good for the compact splitting at any tolerance. */
#define FLOAT_POLYNOMIAL_REACH 4.5
#define DOUBLE_POLYNOMIAL_REACH 6.0

/* The monomials in t of the interpolant through Chebyshev nodes. */
static void fit_screening(ewald_splitting splitting, int power, int count, double *terms)
{
    long double sum[LONG_DOUBLE_POLYNOMIAL] = {0}, values[LONG_DOUBLE_POLYNOMIAL];
    const long double scale = smooth_part(splitting, power, 0);
    for (int node = 0; node < count; node++) {
        const long double z = (cosl(LONG_PI * (node + 0.5L) / count) + 1) / 2;
        values[node] = smooth_part(splitting, power, z) / scale;
    }
    long double chebyshev[LONG_DOUBLE_POLYNOMIAL + 1][LONG_DOUBLE_POLYNOMIAL + 1] = {{1}, {0, 1}};
    for (int degree = 0; degree < count; degree++) {
        for (int i = 0; degree >= 2 && i <= degree; i++)
            chebyshev[degree][i] =
                (i > 0 ? 2 * chebyshev[degree - 1][i - 1] : 0) - chebyshev[degree - 2][i];
        long double weight = 0;
        for (int node = 0; node < count; node++)
            weight += cosl(degree * LONG_PI * (node + 0.5L) / count) * values[node];
        weight *= (degree == 0 ? 1.0L : 2.0L) / count;
        if (fabsl(weight) < 1e-17L) /* rounding alone, which the monomials would magnify */
            continue;
        for (int i = 0; i <= degree; i++)
            sum[i] += weight * chebyshev[degree][i];
    }
    for (int i = 0; i < count; i++)
        terms[i] = (double)(scale * sum[i]);
}

void set_splitting(pair_law *law, ewald_splitting splitting)
{
    law->splitting = splitting;
    law->coulomb_cutoff = splitting.range;
    law->argument_scale = 2 / (splitting.range * splitting.range);
    fit_screening(splitting, 0, law->num_terms, law->energy_terms);
    fit_screening(splitting, 1, law->num_terms, law->force_terms);
}

static leyden_status screen_by_ewald(pair_law *law, bool use_double)
{
    const double reach = law->splitting.alpha * law->splitting.range;
    const double limit = use_double ? DOUBLE_POLYNOMIAL_REACH : FLOAT_POLYNOMIAL_REACH;
    const double shape = law->splitting.shape;
    if (shape == 0 && reach > limit)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "PME's splitting times the cutoff is %.3g, and %s precision resolves no more "
                    "than %g: give a tolerance instead",
                    reach, use_double ? "double" : "mixed", limit);
    if (!use_double && (shape == 0 || shape > SHORT_POLYNOMIAL_SHAPE))
        law->num_terms = LONG_FLOAT_POLYNOMIAL;
    set_splitting(law, law->splitting);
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

leyden_status make_pair_law(const leyden_model *model, ewald_splitting splitting, bool use_double,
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
