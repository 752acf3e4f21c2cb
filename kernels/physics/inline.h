/* What lets C and CUDA compile the same formulas. */
#ifndef LEYDEN_PHYSICS_INLINE_H
#define LEYDEN_PHYSICS_INLINE_H

#include "arrays.h"

#include <math.h>

#ifdef __CUDACC__
#define FORMULA static __host__ __device__ __forceinline__
#else
#define FORMULA static inline __attribute__((always_inline, unused))
#endif

#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNROLLED
#elif defined(__clang__) /* which would otherwise unroll in part, before it knows the count */
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

#define PI 3.14159265358979323846
#define TWO_OVER_ROOT_PI 1.12837916709551257390
#define COULOMB_CONSTANT 138.93545764438198 /* kJ nm/(mol e^2) */

typedef struct double_vector {
    double x, y, z;
} double_vector;

FORMULA double_vector vector_at(const double *vectors, int64_t index)
{
    const double_vector v = {vectors[3 * index], vectors[3 * index + 1], vectors[3 * index + 2]};
    return v;
}

FORMULA void store_vector(double *vectors, int64_t index, double_vector v)
{
    vectors[3 * index] = v.x;
    vectors[3 * index + 1] = v.y;
    vectors[3 * index + 2] = v.z;
}

FORMULA double_vector difference(double_vector a, double_vector b)
{
    const double_vector d = {a.x - b.x, a.y - b.y, a.z - b.z};
    return d;
}

/* a + weight b */
FORMULA double_vector add_scaled(double_vector a, double weight, double_vector b)
{
    const double_vector sum = {a.x + weight * b.x, a.y + weight * b.y, a.z + weight * b.z};
    return sum;
}

FORMULA double squared_length(double_vector v)
{
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

#endif
