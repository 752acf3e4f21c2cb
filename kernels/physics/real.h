/* The pair precision. A file that includes this is compiled twice, with LEYDEN_DOUBLE_PAIRS as 0
 * and as 1, and names what it exports with PRECISE(). */
#ifndef LEYDEN_PHYSICS_REAL_H
#define LEYDEN_PHYSICS_REAL_H

#include "physics/inline.h"

#if LEYDEN_DOUBLE_PAIRS
typedef double real;
#define PRECISE(name) name##_double
#define REAL_FUNCTION(name) name
enum { LONG_POLYNOMIAL = LONG_DOUBLE_POLYNOMIAL };
#else
typedef float real;
#define PRECISE(name) name##_mixed
#define REAL_FUNCTION(name) name##f
enum { LONG_POLYNOMIAL = LONG_FLOAT_POLYNOMIAL };
#endif

#define real_abs REAL_FUNCTION(fabs)
#define real_erf REAL_FUNCTION(erf)
#define real_erfc REAL_FUNCTION(erfc)
#define real_exp REAL_FUNCTION(exp)
#define real_floor REAL_FUNCTION(floor)
#define real_rint REAL_FUNCTION(rint)
#define real_sqrt REAL_FUNCTION(sqrt)

typedef struct __attribute__((aligned(2 * sizeof(real)))) real2 {
    real x, y;
} real2;

typedef struct real3 {
    real x, y, z;
} real3;

typedef struct __attribute__((aligned(16))) real4 {
    real x, y, z, w;
} real4;

/* For numbers that are not NaN; these vectorise where fmax and fmin do not. */
FORMULA real real_max(real a, real b)
{
#ifdef __CUDA_ARCH__
    return REAL_FUNCTION(fmax)(a, b);
#else
    return a > b ? a : b;
#endif
}

FORMULA real real_min(real a, real b)
{
#ifdef __CUDA_ARCH__
    return REAL_FUNCTION(fmin)(a, b);
#else
    return a < b ? a : b;
#endif
}

/* The CPU divides, because its estimate of 1/sqrt differs between makers and so would the bits. */
FORMULA real inverse_sqrt(real x)
{
#ifdef __CUDA_ARCH__
    return REAL_FUNCTION(rsqrt)(x);
#else
    return 1 / real_sqrt(x);
#endif
}

FORMULA real3 separation(real4 a, real4 b)
{
    const real3 d = {a.x - b.x, a.y - b.y, a.z - b.z};
    return d;
}

FORMULA real squared_norm(real3 d)
{
    return d.x * d.x + d.y * d.y + d.z * d.z;
}

#endif
