// What the tile kernel computes beside Coulomb. A law says what it holds of an atom; one with
// expressions derives from short_range_law and adds the evaluate() that law_source.c writes.
#ifndef LEYDEN_CUDA_SHORT_RANGE_LAW_CUH
#define LEYDEN_CUDA_SHORT_RANGE_LAW_CUH

#include "cuda/threads.cuh"
#include "physics/operations.h"
#include "physics/pair_law.h"

namespace PRECISION_NAMESPACE
{

// A lane keeps the values of eight atoms in registers. Past this many for each, it keeps their
// slots and reads the values through the cache.
constexpr int MAX_HELD_VALUES = 6;

struct expression_inputs {
    real_uniforms uniforms;
    const real *table;
};

template <lennard_jones_form Form, bool Expressions, int Values, bool Vectors>
struct short_range_law {
    static constexpr lennard_jones_form form = Form;
    static constexpr bool has_expressions = Expressions, has_vectors = Vectors;
    static constexpr bool holds_values = Values <= MAX_HELD_VALUES;
    static constexpr int first_value = Form == WITHOUT_LENNARD_JONES ? 0 : 2;
    static constexpr int words = first_value + (holds_values ? Values : 2);

    // The slot is two words, so that each is a whole number that a float holds.
    struct alignas(words % 2 == 0 ? 2 * sizeof(real) : sizeof(real)) atom {
        real word[words > 0 ? words : 2];
    };

    __device__ static atom load(const atom_arrays &atoms, int slot)
    {
        atom own = {};
        if constexpr (first_value > 0) {
            const real2 lennard_jones = static_cast<const real2 *>(atoms.lennard_jones)[slot];
            own.word[0] = lennard_jones.x;
            own.word[1] = Expressions ? real_max(lennard_jones.y, 0) : lennard_jones.y;
        }
        if constexpr (holds_values) {
#pragma unroll
            for (int i = first_value; i < words; i++)
                own.word[i] = static_cast<const real *>(
                    atoms.slot_values)[static_cast<int64_t>(slot) * Values + i - first_value];
        } else {
            own.word[first_value] = static_cast<real>(slot / BLOCK_SIZE);
            own.word[first_value + 1] = static_cast<real>(slot % BLOCK_SIZE);
        }
        return own;
    }

    __device__ static const real *values(const atom_arrays &atoms, const atom &own)
    {
        if constexpr (holds_values) {
            return own.word + first_value;
        } else {
            const int64_t slot = static_cast<int>(own.word[first_value]) * BLOCK_SIZE +
                                 static_cast<int>(own.word[first_value + 1]);
            return static_cast<const real *>(atoms.slot_values) + slot * Values;
        }
    }
};

using built_in_law = short_range_law<PLAIN, false, 0, false>;

} // namespace PRECISION_NAMESPACE

#endif
