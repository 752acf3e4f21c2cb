/* The integers that stand for sums of no fixed order. */
#ifndef LEYDEN_PHYSICS_FIXED_POINT_H
#define LEYDEN_PHYSICS_FIXED_POINT_H

#include "physics/inline.h"

#define FORCE_SCALE 0x1p32     /* also of potentials */
#define FRACTION_SCALE 0x1p36  /* of an exact_sum's second word */
#define SOLUTION_SCALE 0x1p44  /* of charges in the solve */
#define POTENTIAL_LIMIT 0x1p22 /* of one contribution, kJ/mol/e */
#define SOLUTION_LIMIT 0x1p9   /* of one contribution, e */
#define ENERGY_LIMIT 0x1p44    /* of one contribution, kJ/mol */

/* Headroom. A force holds up to 2^31 kJ/mol/nm, and an all-reduce would wrap without a sign. So a
 * contribution whose largest component is LARGE_FORCE or more adds magnitude_of() it to its slot's
 * magnitude. While that stays within MAGNITUDE_LIMIT, large contributions fill at most three
 * quarters of the range, in any order and on any ranks. The rest holds 2^15 small ones. */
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

/* The value must be below ENERGY_LIMIT. */
FORMULA exact_sum to_exact_sum(double value)
{
    const double whole = rint(value);
    const exact_sum sum = {(int64_t)whole, to_fixed(value - whole, FRACTION_SCALE)};
    return sum;
}

FORMULA double from_exact_sum(exact_sum sum)
{
    return (double)sum.whole + (double)sum.fraction / FRACTION_SCALE;
}

#endif
