/* The built-in pair law. A "force" is -(dE/dr)/r, which times r1 - r2 is the force on atom 1. */
#ifndef LEYDEN_PHYSICS_PAIR_LAW_H
#define LEYDEN_PHYSICS_PAIR_LAW_H

#include "physics/real.h"

/* Past this (r/w)^2, a Gaussian is a point charge to the last digit or so. */
#define GAUSSIAN_REACH (LEYDEN_DOUBLE_PAIRS ? 36 : 16)
/* Below this r/w, the Gaussian term cancels the point charges' to fewer digits than a force needs.
 * It is then NaN, which reports the atoms as on top of each other. */
#define GAUSSIAN_CORE (LEYDEN_DOUBLE_PAIRS ? 1e-4 : 1e-2)

typedef struct real_law {
    real cutoff, squared_cutoff, squared_coulomb_cutoff;
    real squared_lennard_jones_cutoff, switching_distance, inverse_switching_width;
    bool lennard_jones_is_shaped;
    real inverse_squared_shift;      /* of the distance; 0 without a shift */
    real product_weight, sum_weight; /* of two sizes in their sigma */
    int num_types;
    const lennard_jones_entry *table;
    real splitting, argument_scale; /* the first is alpha */
    bool is_compact, has_short_polynomial;
    real force_terms[LONG_POLYNOMIAL], energy_terms[LONG_POLYNOMIAL]; /* padded with zeros */
} real_law;

typedef struct pair_term {
    real force, energy;
} pair_term;

FORMULA real_law round_law(const pair_law *law)
{
    const double width = law->lennard_jones_cutoff - law->switching_distance;
    real_law rounded;
    rounded.cutoff = (real)law->cutoff;
    rounded.squared_cutoff = (real)(law->cutoff * law->cutoff);
    rounded.squared_coulomb_cutoff = (real)(law->coulomb_cutoff * law->coulomb_cutoff);
    rounded.squared_lennard_jones_cutoff =
        (real)(law->lennard_jones_cutoff * law->lennard_jones_cutoff);
    rounded.switching_distance = (real)law->switching_distance;
    rounded.inverse_switching_width = width > 0 ? (real)(1 / width) : 0;
    rounded.lennard_jones_is_shaped = law->lennard_jones_is_shaped;
    rounded.inverse_squared_shift =
        law->is_shifted ? (real)(1 / (law->lennard_jones_cutoff * law->lennard_jones_cutoff)) : 0;
    rounded.product_weight = law->mixes_geometrically ? 1 : 0;
    rounded.sum_weight = 1 - rounded.product_weight;
    rounded.num_types = law->num_types;
    rounded.table = law->table;
    rounded.splitting = (real)law->splitting.alpha;
    rounded.is_compact = law->splitting.shape > 0;
    rounded.has_short_polynomial = law->num_terms == SHORT_POLYNOMIAL;
    rounded.argument_scale = (real)law->argument_scale;
    for (int i = 0; i < LONG_POLYNOMIAL; i++) {
        rounded.force_terms[i] = (real)law->force_terms[i];
        rounded.energy_terms[i] = (real)law->energy_terms[i];
    }
    return rounded;
}

FORMULA real polynomial(const real *terms, int count, real t)
{
    real value = terms[count - 1];
    UNROLLED
    for (int i = count - 2; i >= 0; i--)
        value = value * t + terms[i];
    return value;
}

/* Coulomb between point charges within its cutoff, per unit of k q q: plain, with a reaction
 * field, or Ewald's short-ranged part. num_terms should be a constant. */
FORMULA pair_term coulomb_term(const real_law *law, int num_terms, real r2, real inverse_r)
{
    const real t = law->argument_scale * r2 - 1;
    const pair_term term = {inverse_r * (inverse_r * inverse_r) -
                                polynomial(law->force_terms, num_terms, t),
                            inverse_r - polynomial(law->energy_terms, num_terms, t)};
    return term;
}

FORMULA bool gaussians_overlap(real r2, real squared_width)
{
    return r2 < GAUSSIAN_REACH * squared_width;
}

/* erfc(x), given exp(-x^2). For floats within GAUSSIAN_REACH it is a minimax fit with an error
 * below 1e-8, at a quarter of the library's cost. */
FORMULA real gaussian_tail(real x, real gaussian)
{
#if LEYDEN_DOUBLE_PAIRS
    (void)gaussian;
    return erfc(x);
#else
    const float terms[] = {0.18766048F,  0.267316F,    -0.137589952F, 0.932643017F,
                           -0.95353972F, 0.926303186F, -0.222793003F};
    const float root = inverse_sqrt(1 + 0.345F * x), t = root * root;
    return gaussian * t * polynomial(terms, sizeof terms / sizeof *terms, t);
#endif
}

/* What Gaussians add to point charges, per unit of k q q: -erfc(r/w)/r, with w^2 the sum of the
 * two squared widths. */
FORMULA pair_term gaussian_term(real r2, real inverse_r, real squared_width)
{
    const real inverse_width = inverse_sqrt(squared_width);
    const real x = r2 * inverse_r * inverse_width;
    const real gaussian = real_exp(-x * x);
    const real energy =
        x < (real)GAUSSIAN_CORE ? (real)NAN : -gaussian_tail(x, gaussian) * inverse_r;
    const real slope = (real)TWO_OVER_ROOT_PI * inverse_width * gaussian;
    const pair_term term = {(energy - slope) * inverse_r * inverse_r, energy};
    return term;
}

FORMULA pair_term add_terms(pair_term a, pair_term b)
{
    const pair_term sum = {a.force + b.force, a.energy + b.energy};
    return sum;
}

/* -erf(alpha r)/r. Near zero, where the closed form cancels, it is the Taylor series. */
FORMULA pair_term gaussian_exclusion_term(real splitting, real r2)
{
    const real x2 = splitting * splitting * r2, scale = (real)TWO_OVER_ROOT_PI * splitting;
    pair_term term = {0, 0};
    if (x2 < (real)0.25) {
        real power = 1; /* (-x^2)^n / n! */
        UNROLLED
        for (int n = 0; n < (LEYDEN_DOUBLE_PAIRS ? 12 : 6); n++) {
            term.energy += power * (1 / (real)(2 * n + 1));
            term.force += power * (2 / (real)(2 * n + 3));
            power *= x2 * (-1 / (real)(n + 1));
        }
        term.energy *= -scale;
        term.force *= -scale * splitting * splitting;
    } else {
        const real inverse_r = inverse_sqrt(r2);
        term.energy = -real_erf(splitting * r2 * inverse_r) * inverse_r;
        term.force = (term.energy + scale * real_exp(-x2)) * inverse_r * inverse_r;
    }
    return term;
}

/* Takes an excluded pair, at any distance, out of the reciprocal sum; per unit of k q q. */
FORMULA pair_term reciprocal_exclusion_term(const real_law *law, real r2)
{
    if (!law->is_compact)
        return gaussian_exclusion_term(law->splitting, r2);
    if (r2 < law->squared_coulomb_cutoff)
        return law->has_short_polynomial ? coulomb_term(law, SHORT_POLYNOMIAL, r2, 0)
                                         : coulomb_term(law, LONG_POLYNOMIAL, r2, 0);
    const real inverse_r = inverse_sqrt(r2);
    const pair_term whole = {-inverse_r * inverse_r * inverse_r, -inverse_r};
    return whole;
}

/* 4 epsilon ((sigma/r)^12 - (sigma/r)^6) */
FORMULA pair_term lennard_jones_term(real sigma, real four_epsilon, real inverse_r2)
{
    const real s2 = sigma * sigma * inverse_r2, s6 = s2 * s2 * s2;
    const real attraction = four_epsilon * s6;
    const pair_term term = {attraction * ((12 * s6 - 6) * inverse_r2), attraction * (s6 - 1)};
    return term;
}

/* Applies Lennard-Jones's own cutoff and the switch 1 - 10 x^3 + 15 x^4 - 6 x^5, where x goes from
 * 0 at the switching distance to 1 at that cutoff. */
FORMULA pair_term shape_lennard_jones(const real_law *law, pair_term term, real r2, real inverse_r)
{
    const real x =
        real_max(r2 * inverse_r - law->switching_distance, 0) * law->inverse_switching_width;
    const real value = 1 + x * x * x * (-10 + x * (15 - 6 * x));
    const real slope = x * x * (-30 + x * (60 - 30 * x)) * law->inverse_switching_width;
    const bool inside = r2 < law->squared_lennard_jones_cutoff;
    const pair_term shaped = {inside ? term.force * value - term.energy * slope * inverse_r : 0,
                              inside ? term.energy * value : 0};
    return shaped;
}

typedef enum lennard_jones_form {
    WITHOUT_LENNARD_JONES,
    PLAIN,
    SHAPED,
    TABULATED
} lennard_jones_form;

FORMULA lennard_jones_form form_of_law(const real_law *law)
{
    return law->table ? TABULATED : law->lennard_jones_is_shaped ? SHAPED : PLAIN;
}

/* Lennard-Jones between two atoms of given size (x) and strength (y). Either mixing rule is one
 * multiply-add of the first size, so a loop should hold the second atom fixed. The plain form needs
 * no inverse_r, and so no root. */
FORMULA pair_term lennard_jones_by_square(const real_law *law, lennard_jones_form form, real2 a,
                                          real2 b, real r2, real inverse_r, real inverse_r2)
{
    real sigma = a.x * (law->product_weight * b.x + law->sum_weight) + law->sum_weight * b.x;
    real four_epsilon = a.y * b.y;
    if (form == TABULATED) {
        const int entry = (int)b.x * law->num_types + (int)a.x;
        sigma = (real)law->table[entry].sigma;
        four_epsilon *= (real)law->table[entry].four_epsilon;
    }
    pair_term term = lennard_jones_term(sigma, four_epsilon, inverse_r2);
    term.energy -= lennard_jones_term(sigma, four_epsilon, law->inverse_squared_shift).energy;
    return form == PLAIN ? term : shape_lennard_jones(law, term, r2, inverse_r);
}

FORMULA pair_term lennard_jones_pair(const real_law *law, lennard_jones_form form, real2 a, real2 b,
                                     real r2, real inverse_r)
{
    return lennard_jones_by_square(law, form, a, b, r2, inverse_r, inverse_r * inverse_r);
}

#endif
