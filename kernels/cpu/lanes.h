/* The few operations on vectors that compilers do not find in loops over lanes. */
#ifndef LEYDEN_CPU_LANES_H
#define LEYDEN_CPU_LANES_H

#include "cpu/variant.h"

#if LEYDEN_INSTRUCTION_SET > 0
#include <immintrin.h>
#endif

enum { ALL_LANES = (1 << LANES) - 1 };

/* A bit for each of LANES values that is below the limit, which NaN is not. */
SPECIALISED uint32_t lanes_below(const real *values, real limit)
{
#if LEYDEN_INSTRUCTION_SET == 2 && LEYDEN_DOUBLE_PAIRS
    return _mm512_cmp_pd_mask(_mm512_loadu_pd(values), _mm512_set1_pd(limit), _CMP_LT_OQ);
#elif LEYDEN_INSTRUCTION_SET == 2
    return _mm512_cmp_ps_mask(_mm512_loadu_ps(values), _mm512_set1_ps(limit), _CMP_LT_OQ);
#elif LEYDEN_INSTRUCTION_SET == 1 && LEYDEN_DOUBLE_PAIRS
    const __m256d limits = _mm256_set1_pd(limit);
    const __m256d low = _mm256_cmp_pd(_mm256_loadu_pd(values), limits, _CMP_LT_OQ);
    const __m256d high = _mm256_cmp_pd(_mm256_loadu_pd(values + 4), limits, _CMP_LT_OQ);
    return (uint32_t)(_mm256_movemask_pd(low) | _mm256_movemask_pd(high) << 4);
#elif LEYDEN_INSTRUCTION_SET == 1
    return (uint32_t)_mm256_movemask_ps(
        _mm256_cmp_ps(_mm256_loadu_ps(values), _mm256_set1_ps(limit), _CMP_LT_OQ));
#else
    static const uint32_t bits[LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32_t below = 0;
#pragma omp simd reduction(| : below)
    for (int j = 0; j < LANES; j++)
        below |= values[j] < limit ? bits[j] : 0;
    return below;
#endif
}

/* The same for BLOCK_SIZE values. */
SPECIALISED uint32_t block_below(const real *values, real limit)
{
    uint32_t below = 0;
    UNROLLED
    for (int first = 0; first < BLOCK_SIZE; first += LANES)
        below |= lanes_below(values + first, limit) << first;
    return below;
}

/* Gives each lane the one of LANES values that its index, a whole number, names. */
SPECIALISED void select_lanes(const real *values, const real *indices, real *restrict selected)
{
#if LEYDEN_INSTRUCTION_SET == 2 && !LEYDEN_DOUBLE_PAIRS
    _mm512_storeu_ps(selected, _mm512_permutexvar_ps(_mm512_cvttps_epi32(_mm512_loadu_ps(indices)),
                                                     _mm512_loadu_ps(values)));
#elif LEYDEN_INSTRUCTION_SET == 1 && !LEYDEN_DOUBLE_PAIRS
    _mm256_storeu_ps(selected,
                     _mm256_permutevar8x32_ps(_mm256_loadu_ps(values),
                                              _mm256_cvttps_epi32(_mm256_loadu_ps(indices))));
#else
#pragma omp simd
    for (int j = 0; j < LANES; j++)
        selected[j] = values[(int)indices[j]];
#endif
}

/* Four reals, anywhere in memory. */
typedef real quad __attribute__((vector_size(4 * sizeof(real)), aligned(sizeof(real)), may_alias));

/* An integer as wide as a real, so that both fill the same vectors. */
#if LEYDEN_DOUBLE_PAIRS
typedef uint64_t lane_mask;
#else
typedef uint32_t lane_mask;
#endif

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
typedef lane_mask quad_order __attribute__((vector_size(sizeof(quad))));
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (quad_order){__VA_ARGS__})
#endif

SPECIALISED void transpose(quad rows[4])
{
    const quad upper_left = SHUFFLE(rows[0], rows[1], 0, 4, 1, 5);
    const quad upper_right = SHUFFLE(rows[0], rows[1], 2, 6, 3, 7);
    const quad lower_left = SHUFFLE(rows[2], rows[3], 0, 4, 1, 5);
    const quad lower_right = SHUFFLE(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = SHUFFLE(upper_left, lower_left, 0, 1, 4, 5);
    rows[1] = SHUFFLE(upper_left, lower_left, 2, 3, 6, 7);
    rows[2] = SHUFFLE(upper_right, lower_right, 0, 1, 4, 5);
    rows[3] = SHUFFLE(upper_right, lower_right, 2, 3, 6, 7);
}

/* The sum of LANES values, in a fixed order. */
SPECIALISED real sum_of_lanes(const real *values)
{
    quad sums = *(const quad *)values;
    for (int j = 4; j < LANES; j += 4)
        sums += *(const quad *)(values + j);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

#endif
