/* The smooth parts in real space, as series without cancellation. */
#include "engine/forces/splitting.h"

#include "physics/inline.h"

#define LONG_PI 3.14159265358979323846264338327950288L

/* erf(x)/x for power 0, and its derivative over -x for power 1, at z = x^2. Both are
 * 2^(power + 1)/sqrt(pi) times the integral of u^(2 power) exp(-z u^2) from 0 to 1. */
static long double gaussian_series(int power, long double z)
{
    long double term = 1.0L / (2 * power + 1), sum = term;
    for (int n = 1; term > 1e-22L * sum; n++) {
        term *= 2 * z / (2 * power + 2 * n + 1);
        sum += term;
    }
    return (power ? 4 : 2) / sqrtl(LONG_PI) * expl(-z) * sum;
}

/* The same for the window I0(shape sqrt(1 - z)), which is a series in 1 - z. Integration by
 * parts gives each moment, the integral of u^(2 power) (1 - z u^2)^n, from the one before. */
static long double compact_series(long double shape, int power, long double z)
{
    long double weight = 1, rim = 1, moment = 1.0L / (2 * power + 1), sum = power ? 0 : 1;
    for (int n = 1; n < shape || weight > 1e-24L * sum; n++) {
        const long double earlier = moment;
        weight *= shape * shape / (4 * n * n);
        rim *= 1 - z;
        moment = (rim + 2 * n * earlier) / (2 * n + 2 * power + 1);
        sum += weight * (power ? 2 * n * earlier : moment);
    }
    return sum;
}

long double smooth_part(ewald_splitting splitting, int power, long double z)
{
    const long double alpha = splitting.alpha, range = splitting.range;
    if (splitting.shape == 0)
        return powl(alpha, 2 * power + 1) *
               gaussian_series(power, alpha * alpha * range * range * z);
    return splitting.scale * compact_series(splitting.shape, power, z) / powl(range, 2 * power + 1);
}

ewald_splitting gaussian_splitting(double alpha, double range)
{
    return (ewald_splitting){.alpha = alpha, .range = range};
}

ewald_splitting compact_splitting(double shape, double range)
{
    ewald_splitting splitting = {.range = range, .shape = shape, .scale = shape / sinh(shape)};
    splitting.alpha = (double)smooth_part(splitting, 0, 0) / TWO_OVER_ROOT_PI;
    return splitting;
}
