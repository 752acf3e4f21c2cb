/* Ewald's splitting of 1/r into a short-ranged part for the pairs and a smooth part for the grid:
 * the smooth part's spectrum. docs/theory.md has the formulas. */
#ifndef LEYDEN_PHYSICS_SPLITTING_H
#define LEYDEN_PHYSICS_SPLITTING_H

#include "physics/inline.h"

/* A function of a squared wave number, and its derivative by that. */
typedef struct spectrum_point {
    double value, slope;
} spectrum_point;

/* sinh(s)/s at z = s^2, which for a negative z is sin(|s|)/|s|. */
FORMULA spectrum_point hyperbolic_sinc(double z)
{
    const double s = sqrt(fabs(z));
    spectrum_point point = {1 + z / 6 * (1 + z / 20 * (1 + z / 42)),
                            (1 + z / 10 * (1 + z / 28 * (1 + z / 54))) / 6};
    if (s > 0.05) {
        point.value = (z > 0 ? sinh(s) : sin(s)) / s;
        point.slope = ((z > 0 ? cosh(s) : cos(s)) - point.value) / (2 * z);
    }
    return point;
}

/* The share of Coulomb's 4 pi / k^2 that the grid carries, at k2 = k^2 in 1/nm^2. */
FORMULA spectrum_point smooth_share(ewald_splitting splitting, double k2)
{
    if (splitting.shape == 0) {
        const double rate = -1 / (4 * splitting.alpha * splitting.alpha), value = exp(rate * k2);
        const spectrum_point gaussian = {value, rate * value};
        return gaussian;
    }
    const double area = splitting.range * splitting.range;
    const spectrum_point window = hyperbolic_sinc(splitting.shape * splitting.shape - area * k2);
    const spectrum_point share = {splitting.scale * window.value,
                                  -splitting.scale * area * window.slope};
    return share;
}

#endif
