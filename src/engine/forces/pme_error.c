/* PME's error for charges at random places. docs/theory.md has the formulas. */
#include "engine/forces/pme_error.h"

#include "engine/forces/splitting.h"
#include "physics/splitting.h"

/* The height of the spectrum's tail. Random charges would do best with three times as much. But
 * water has more charge at those wavelengths, and the tail's errors add up in the virial. */
#define TAIL_PER_TOLERANCE 1.2

double main_lobe(ewald_splitting splitting)
{
    return splitting.shape > 0 ? hypot(splitting.shape, PI) / splitting.range : 8 * splitting.alpha;
}

kernel_profile profile_kernel(ewald_splitting splitting)
{
    kernel_profile profile = {splitting, main_lobe(splitting) / PROFILE_WAVES, {0}, {0}};
    for (int i = 0; i < PROFILE_WAVES; i++) {
        for (int j = 0; j < PROFILE_WAVES; j++) {
            const double along = (i + 0.5) * profile.step, across = (j + 0.5) * profile.step;
            const double k2 = along * along + across * across;
            const double kernel = 4 * PI * smooth_share(splitting, k2).value / k2;
            const double ring = 2 * PI * across * profile.step * kernel * kernel;
            profile.plain[i] += ring;
            profile.weighted[i] += ring * k2;
        }
    }
    return profile;
}

/* From the nearest aliases along each axis. */
static double aliasing_error(const kernel_profile *profile, double spacing, int order)
{
    double sum = 0;
    for (int i = 0; i < PROFILE_WAVES; i++) {
        const double wave = (i + 0.5) * profile->step;
        for (int side = -1; side <= 1; side += 2) {
            const double alias = wave + side * 2 * PI / spacing, ratio = wave / alias;
            const double factor = ratio * ratio < 1 ? ratio * ratio : 1;
            const double excess = alias * alias > wave * wave ? alias * alias - wave * wave : 0;
            double share = 1;
            for (int k = 0; k < order; k++)
                share *= factor;
            sum += share * (2 * profile->weighted[i] + excess * profile->plain[i]);
        }
    }
    return 3 * 2 * sum * profile->step / (8 * PI * PI * PI);
}

/* The first term is that of the pairs beyond the cutoff (Kolafa and Perram). */
double error_of_openmm(double tolerance)
{
    const double alpha = sqrt(-log(2 * tolerance));
    const kernel_profile profile = profile_kernel(gaussian_splitting(alpha, 1));
    const double spacing = 1.5 * pow(tolerance, 0.2) / alpha;
    return 16 * tolerance * tolerance + aliasing_error(&profile, spacing, OPENMM_ORDER);
}

/* Solves shape / sinh(shape) = the tail's height. */
double shape_for_tolerance(double tolerance)
{
    double shape = 10;
    for (int i = 0; i < 8; i++)
        shape = asinh(shape / (TAIL_PER_TOLERANCE * tolerance));
    return shape;
}

/* The grid must hold the spectrum's main lobe. It misses the tail beyond its Nyquist frequency. */
double widest_mesh(const kernel_profile *profile, int order, double allowed)
{
    const double tail = profile->splitting.scale;
    double fine = 1e-5, coarse = PI / (PROFILE_WAVES * profile->step);
    for (int i = 0; i < 14; i++) {
        const double spacing = sqrt(fine * coarse);
        const double error =
            4 * tail * tail * spacing / PI + aliasing_error(profile, spacing, order);
        *(error <= allowed ? &fine : &coarse) = spacing;
    }
    return fine;
}
