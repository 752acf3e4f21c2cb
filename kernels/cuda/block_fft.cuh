// Fourier transforms of many lines in one block's shared memory, in place. The forward transform
// leaves frequency k at a digit-reversed place, and the backward one expects it there. A line's
// arithmetic depends on its length alone.
#ifndef LEYDEN_CUDA_BLOCK_FFT_CUH
#define LEYDEN_CUDA_BLOCK_FFT_CUH

#include "cuda/threads.cuh"
#include "physics/real.h"

namespace PRECISION_NAMESPACE
{

constexpr int MAX_RADIX = 10, MAX_FFT_PASSES = 6;

// Divides by a multiplication. The dividend times the divisor must be below 2^31.
struct divisor {
    int value;
    uint32_t magic;

    divisor() = default;
    explicit divisor(int by) : value(by), magic(((1U << 31) - 1) / by + 1)
    {
    }

    __device__ int divide(int x) const
    {
        return static_cast<int>(__umulhi(2U * x, magic));
    }
};

// A pass splits each of `groups` stretches of a line into `radix` stretches of length `gap`.
struct fft_pass {
    int radix, groups;
    divisor gap;
};

struct fft_plan {
    int length, num_passes; // the latter is -1 if the length has no such factors
    fft_pass passes[MAX_FFT_PASSES];
};

inline fft_plan plan_fft(int length)
{
    fft_plan plan = {length, 0, {}};
    for (int rest = length; rest > 1;) {
        int radix = MAX_RADIX;
        while (rest % radix != 0)
            radix--;
        if (radix == 1 || plan.num_passes == MAX_FFT_PASSES)
            return {length, -1, {}};
        plan.passes[plan.num_passes++] = {radix, length / rest, divisor(rest / radix)};
        rest /= radix;
    }
    return plan;
}

__device__ inline int place_of_frequency(const fft_plan &plan, int frequency)
{
    int place = 0;
    for (int pass = 0; pass < plan.num_passes; pass++) {
        place += frequency % plan.passes[pass].radix * plan.passes[pass].gap.value;
        frequency /= plan.passes[pass].radix;
    }
    return place;
}

// a b, or else a times the conjugate of b
template <bool Plain> __device__ inline real2 rotate(real2 a, real2 b)
{
    const real y = Plain ? b.y : -b.y;
    return {a.x * b.x - a.y * y, a.x * y + a.y * b.x};
}

// The cosines and sines of 2 pi k / Radix, by their series, so that they are constants.
template <int Radix> struct unit_roots {
    real cosines[Radix] = {}, sines[Radix] = {};

    __host__ __device__ constexpr unit_roots()
    {
        for (int k = 0; k < Radix; k++) {
            const double angle = 2 * PI * (2 * k > Radix ? k - Radix : k) / Radix;
            double cosine = 1, sine = 1;
            for (int n = 30; n > 0; n -= 2) {
                cosine = 1 - cosine * angle * angle / (n * (n - 1));
                sine = 1 - sine * angle * angle / (n * (n + 1));
            }
            const int quarter = 4 * k % Radix == 0 ? 4 * k / Radix : -1;
            cosines[k] = static_cast<real>(quarter < 0 ? cosine : (quarter == 0) - (quarter == 2));
            sines[k] =
                static_cast<real>(quarter < 0 ? angle * sine : (quarter == 1) - (quarter == 3));
        }
    }
};

__device__ inline void add_multiple(real2 &sum, real weight, real2 value)
{
    if (weight != 0)
        sum = {sum.x + weight * value.x, sum.y + weight * value.y};
}

// A whole transform in registers. Inputs j and Radix - j are taken together, and so are outputs.
template <int Radix, bool Forward> __device__ inline void transform_values(real2 (&x)[Radix])
{
    constexpr unit_roots<Radix> roots;
    constexpr int half = Radix / 2;
    real2 sums[half + 1], differences[half + 1];
#pragma unroll
    for (int j = 0; j <= half; j++) {
        const real2 a = x[j], b = x[(Radix - j) % Radix];
        sums[j] = 2 * j % Radix == 0 ? a : real2{a.x + b.x, a.y + b.y};
        differences[j] = {a.x - b.x, a.y - b.y};
    }
#pragma unroll
    for (int k = 0; k <= half; k++) {
        real2 even = sums[0], odd = {0, 0};
#pragma unroll
        for (int j = 1; j <= half; j++) {
            add_multiple(even, roots.cosines[j * k % Radix], sums[j]);
            add_multiple(odd, (Forward ? 1 : -1) * roots.sines[j * k % Radix], differences[j]);
        }
        x[k] = even;
        if (2 * k % Radix != 0) {
            x[k] = {even.x + odd.y, even.y - odd.x};
            x[Radix - k] = {even.x - odd.y, even.y + odd.x};
        }
    }
}

// Neighbouring threads take neighbouring lines, so `line_stride` should be odd.
struct fft_lines {
    real2 *values;
    divisor count;
    int line_stride, element_stride;
    const real2 *roots; // exp(-2 pi i k / length) is at k root_stride
    int root_stride;
};

// A thread owns one butterfly at a time.
template <int Radix, bool Forward>
__device__ inline void run_butterflies(const fft_lines &lines, const fft_pass &pass)
{
    const int gap = pass.gap.value, step = gap * lines.element_stride;
    const int items = pass.groups * gap * lines.count.value;
#pragma unroll 1
    for (int item = threadIdx.x; item < items; item += blockDim.x) {
        const int butterfly = lines.count.divide(item), line = item - butterfly * lines.count.value;
        const int group = pass.gap.divide(butterfly), offset = butterfly - group * gap;
        const int turn = offset * pass.groups * lines.root_stride;
        real2 *first = lines.values + line * lines.line_stride +
                       (group * gap * Radix + offset) * lines.element_stride;
        real2 x[Radix];
#pragma unroll
        for (int j = 0; j < Radix; j++)
            x[j] = first[j * step];
        if constexpr (Forward)
            transform_values<Radix, true>(x);
        if (gap > 1) {
#pragma unroll
            for (int j = 1; j < Radix; j++)
                x[j] = rotate<Forward>(x[j], lines.roots[j * turn]);
        }
        if constexpr (!Forward)
            transform_values<Radix, false>(x);
#pragma unroll
        for (int j = 0; j < Radix; j++)
            first[j * step] = x[j];
    }
}

template <bool Forward, int Radix = MAX_RADIX>
__device__ inline void run_pass(const fft_lines &lines, const fft_pass &pass)
{
    if (pass.radix == Radix)
        run_butterflies<Radix, Forward>(lines, pass);
    else if constexpr (Radix > 2)
        run_pass<Forward, Radix - 1>(lines, pass);
}

// Called by a whole block. It begins and ends with a barrier. The result is not normalised.
template <bool Forward>
__device__ inline void transform_lines(const fft_lines &lines, const fft_plan &plan)
{
    __syncthreads();
#pragma unroll 1
    for (int pass = 0; pass < plan.num_passes; pass++) {
        run_pass<Forward>(lines, plan.passes[Forward ? pass : plan.num_passes - 1 - pass]);
        __syncthreads();
    }
}

} // namespace PRECISION_NAMESPACE

#endif
