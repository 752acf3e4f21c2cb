/* The integers that stand for sums of no fixed order. */
#ifndef LEYDEN_PHYSICS_FIXED_POINT_H
#define LEYDEN_PHYSICS_FIXED_POINT_H

#include "physics/inline.h"

#define FORCE_SCALE 0x1p32     /* also of potentials */
#define FRACTION_SCALE 0x1p36  /* of an exact_sum's second word */
#define SOLUTION_SCALE 0x1p44  /* of charges in the solve */
#define POTENTIAL_LIMIT 0x1p22 /* of one contribution, kJ/mol/e */
#define SOLUTION_LIMIT 0x1p9   /* of one contribution, e */
#define DIGIT_BASE 0x1p44      /* of wide numbers; a word holds the digits of 2^19 contributions */
#define WIDE_LIMIT 0x1p132     /* of one contribution to them; more than a float holds */

/* Terms that ranks may group in any way are rounded one by one to steps of the fraction, and summed
 * in one word: up to RUN_SIZE of them, each below this. A larger one is a contribution by itself.
 */
#define TERM_LIMIT 0x1p18
enum { FRACTION_BITS = 36 };
#define FRACTION_MASK (((int64_t)1 << FRACTION_BITS) - 1)

/* Headroom. A force holds up to 2^31 kJ/mol/nm, and an all-reduce would wrap without a sign. So a
 * contribution whose largest component is LARGE_FORCE or more adds magnitude_of() it to its slot's
 * magnitude. While that stays within MAGNITUDE_LIMIT, large contributions fill at most three
 * quarters of the range, in any order and on any ranks. The rest holds 2^15 small ones.
 * Past that limit the evaluation is repeated, and large contributions go to wide_forces. */
#define LARGE_FORCE 0x1p14
enum { MAGNITUDE_LIMIT = 3 << 15 };

/* `size` bounds each component's absolute value, and is NaN if one of them is. A result above
 * MAGNITUDE_LIMIT means that the contribution itself must be left out. */
FORMULA uint32_t magnitude_of(double size)
{
    return size < LARGE_FORCE * MAGNITUDE_LIMIT ? (uint32_t)(size / LARGE_FORCE) + 1
                                                : MAGNITUDE_LIMIT + 1;
}

FORMULA int64_t to_fixed(double value, double scale)
{
    return (int64_t)llrint(value * scale);
}

/* Takes one digit out of a value, which is exact. Call it for each digit from the highest down, on
 * a value below WIDE_LIMIT. */
FORMULA int64_t take_digit(double *value, int digit)
{
    const double unit = digit == 0 ? 1 : digit == 1 ? DIGIT_BASE : DIGIT_BASE * DIGIT_BASE;
    const double count = rint(*value / unit);
    *value -= count * unit;
    return (int64_t)count;
}

/* `stride` is the distance between two digits. */
FORMULA double from_digits(const int64_t *digits, int64_t stride)
{
    return ((double)digits[2 * stride] * DIGIT_BASE + (double)digits[stride]) * DIGIT_BASE +
           (double)digits[0];
}

/* The result does not depend on how the lowest digit and the fraction share the value. */
FORMULA double from_exact_sum(exact_sum sum)
{
    sum.digits[0] += sum.fraction >> FRACTION_BITS;
    sum.fraction &= FRACTION_MASK;
    return from_digits(sum.digits, 1) + (double)sum.fraction / FRACTION_SCALE;
}

/* Of one component of a slot's wide force; its digits are 3 num_slots apart. */
FORMULA int64_t *wide_force_of(const atom_arrays *atoms, int slot, int axis)
{
    return atoms->wide_forces + (int64_t)axis * atoms->num_slots + slot;
}

FORMULA size_t count_wide_words(const atom_arrays *atoms)
{
    return (size_t)3 * WIDE_DIGITS * (size_t)atoms->num_slots;
}

#endif
