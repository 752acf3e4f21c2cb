// Sums within a warp, and how they enter the fixed-point buffers.
#ifndef LEYDEN_CUDA_ACCUMULATE_CUH
#define LEYDEN_CUDA_ACCUMULATE_CUH

#include "cuda/threads.cuh"
#include "physics/fixed_point.h"
#include "physics/virial.h"

namespace gpu
{

__device__ inline int lane_index()
{
    return threadIdx.x % WARP;
}

__device__ inline int count_below(unsigned lanes, int lane)
{
    return __popc(lanes & ((1U << lane) - 1));
}

// Every lane gets the sum, formed in one fixed order.
template <typename Number> __device__ inline Number warp_sum(Number value)
{
#pragma unroll
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

// Over aligned groups of `width` lanes.
template <typename Number> __device__ inline Number group_max(Number value, int width = WARP)
{
#pragma unroll
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        if (distance < width)
            value = max(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
}

template <typename Number> __device__ inline Number group_min(Number value, int width = WARP)
{
    return -group_max(-value, width);
}

__device__ inline void add_integer(int64_t *sum, int64_t value)
{
    atomicAdd(reinterpret_cast<unsigned long long *>(sum), static_cast<unsigned long long>(value));
}

__device__ inline void flag_overflow(tally *totals)
{
    totals->overflows = 1;
}

// Returns whether the contribution may be added.
__device__ inline bool claim_headroom(const atom_arrays &atoms, int slot, double size)
{
    const uint32_t magnitude = magnitude_of(size);
    const uint32_t total = atomicAdd(&atoms.magnitudes[slot], magnitude) + magnitude;
    // The tally's word starts from zero, so its lower half holds the maximum.
    uint32_t *largest = reinterpret_cast<uint32_t *>(&atoms.totals->largest_magnitude);
    if (total > __ldcg(largest))
        atomicMax(largest, total);
    if (total > MAGNITUDE_LIMIT)
        flag_overflow(atoms.totals);
    return magnitude <= MAGNITUDE_LIMIT;
}

__device__ inline int64_t fixed_force(float value)
{
    return __float2ll_rn(value * static_cast<float>(FORCE_SCALE));
}

__device__ inline int64_t fixed_force(double value)
{
    return __double2ll_rn(value * FORCE_SCALE);
}

// Adds the whole part of a value below WIDE_LIMIT, and returns the rest.
__device__ inline double add_digits(int64_t *digits, int64_t stride, double value)
{
#pragma unroll 1
    for (int digit = WIDE_DIGITS - 1; digit >= 0; digit--)
        add_integer(digits + digit * stride, take_digit(&value, digit));
    return value;
}

// This and add_large_value() are rare, and inlined they would cost the kernels several percent.
__device__ __noinline__ inline void add_large_force(const atom_arrays &atoms, int slot, double x,
                                                    double y, double z)
{
    const double size = isnan(x + y + z) ? INFINITY : fmax(fabs(x), fmax(fabs(y), fabs(z)));
    const bool is_wide = atoms.wide_forces && size < WIDE_LIMIT;
    if (!is_wide && !claim_headroom(atoms, slot, size))
        return;
#pragma unroll 1
    for (int64_t axis = 0; axis < 3; axis++, x = y, y = z) {
        if (is_wide)
            x = add_digits(wide_force_of(&atoms, slot, static_cast<int>(axis)),
                           int64_t{3} * atoms.num_slots, x);
        add_integer(atoms.forces + axis * atoms.num_slots + slot, fixed_force(x));
    }
}

template <typename Real>
__device__ inline void add_force(const atom_arrays &atoms, int slot, Real x, Real y, Real z)
{
    const Real sum = fabs(x) + fabs(y) + fabs(z);
    if (sum == 0)
        return;
    if (!(sum < static_cast<Real>(LARGE_FORCE)))
        return add_large_force(atoms, slot, x, y, z);
    add_integer(atoms.forces + slot, fixed_force(x));
    add_integer(atoms.forces + (atoms.num_slots + slot), fixed_force(y));
    add_integer(atoms.forces + (2 * atoms.num_slots + slot), fixed_force(z));
}

template <typename Real>
__device__ inline void add_potential(const atom_arrays &atoms, int slot, Real potential)
{
    if (potential == 0)
        return;
    if (fabs(potential) < static_cast<Real>(POTENTIAL_LIMIT))
        add_integer(atoms.potentials + slot, fixed_force(potential));
    else
        claim_headroom(atoms, slot, INFINITY);
}

// For a value of DIGIT_BASE or more, or one that is not a number.
__device__ __noinline__ inline void add_large_value(tally *totals, exact_sum *target, double value)
{
    if (fabs(value) < WIDE_LIMIT)
        add_integer(&target->fraction,
                    to_fixed(add_digits(target->digits, 1, value), FRACTION_SCALE));
    else
        flag_overflow(totals);
}

// Called by a whole warp, whose lanes' values form one floating-point sum.
__device__ inline void add_warp_sum(tally *totals, exact_sum *target, double value)
{
    value = warp_sum(value);
    if (lane_index() != 0 || value == 0)
        return;
    if (!(fabs(value) < DIGIT_BASE))
        return add_large_value(totals, target, value);
    add_integer(&target->digits[0], take_digit(&value, 0));
    add_integer(&target->fraction, to_fixed(value, FRACTION_SCALE));
}

__device__ inline void add_warp_sum(tally *totals, tally_sum which, double value)
{
    add_warp_sum(totals, &totals->sums[which], value);
}

// Called by a whole warp, whose lanes each have a term for each of some consecutive totals. A lane
// adds one word, so that the atomics are one request.
template <int Count>
__device__ inline void add_warp_terms(tally *totals, exact_sum *targets,
                                      const double (&terms)[Count])
{
    const int which = lane_index() / 2;
    long long sum = 0;
#pragma unroll
    for (int i = 0; i < Count; i++) {
        const bool is_small = fabs(terms[i]) < TERM_LIMIT;
        if (!is_small)
            add_large_value(totals, targets + i, terms[i]);
        const long long all = warp_sum(is_small ? __double2ll_rn(terms[i] * FRACTION_SCALE) : 0LL);
        if (i == which)
            sum = all;
    }
    const bool is_fraction = lane_index() % 2;
    if (sum != 0)
        add_integer(is_fraction ? &targets[which].fraction : &targets[which].digits[0],
                    is_fraction ? sum & FRACTION_MASK : sum >> FRACTION_BITS);
}

// Called by a whole block of THREADS threads; each gets the sum, formed in one fixed order.
template <typename Number> __device__ inline Number block_sum(Number value)
{
    __shared__ Number warp_sums[THREADS / WARP];
    value = warp_sum(value);
    __syncthreads();
    if (lane_index() == 0)
        warp_sums[threadIdx.x / WARP] = value;
    __syncthreads();
    Number sum = 0;
    for (const Number part : warp_sums)
        sum += part;
    return sum;
}

// Called by a whole warp, whose lanes' values form one floating-point sum. A lane adds one word, so
// that the twelve atomics are one request.
__device__ inline void add_warp_virial(tally *totals, const virial_sum &sum)
{
    const int which = lane_index() / 2;
    double value = 0;
#pragma unroll
    for (int component = 0; component < NUM_VIRIAL_COMPONENTS; component++) {
        const double total = warp_sum(sum.components[component]);
        if (component == which)
            value = total;
    }
    if (value == 0)
        return;
    exact_sum &target = totals->virial[which];
    const bool is_fraction = lane_index() % 2;
    if (!(fabs(value) < DIGIT_BASE))
        return is_fraction ? void() : add_large_value(totals, &target, value);
    const int64_t whole = take_digit(&value, 0);
    add_integer(is_fraction ? &target.fraction : &target.digits[0],
                is_fraction ? to_fixed(value, FRACTION_SCALE) : whole);
}

} // namespace gpu

#endif
