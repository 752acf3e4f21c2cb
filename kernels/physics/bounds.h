/* Periodic images and bounding boxes, in the pair precision. */
#ifndef LEYDEN_PHYSICS_BOUNDS_H
#define LEYDEN_PHYSICS_BOUNDS_H

#include "physics/periodic.h"
#include "physics/real.h"

/* A full block whose half sides are all below this, in nm, is collapsed: its atoms are on top of
 * each other. Searching a whole system of those would list every pair. */
#define COLLAPSED_EXTENT 1e-4

/* The half sides of a block that a worker does not hold. Nothing reaches such a box, and it adds
 * nothing to a box around several. */
#define ABSENT_EXTENT (-1e9)
/* A box around several blocks depends on which of them a worker holds. It is widened by this, in
 * nm, so that its rounding never decides what is listed. */
#define ENCLOSURE_SLACK 1e-3

typedef struct real_box {
    real ax, bx, by, cx, cy, cz;
    real inverse_ax, inverse_by, inverse_cz;
    bool periodic, triclinic;
} real_box;

FORMULA real_box round_box(const double_box *box)
{
    const real_box rounded = {(real)box->ax,         (real)box->bx,         (real)box->by,
                              (real)box->cx,         (real)box->cy,         (real)box->cz,
                              (real)box->inverse_ax, (real)box->inverse_by, (real)box->inverse_cz,
                              box->periodic,         box->triclinic};
    return rounded;
}

/* As minimum_image(). */
FORMULA real3 nearest_image(const real_box *box, real3 d)
{
    REDUCE_TO_BRICK(real, real_rint, box, d);
    return d;
}

/* Whether one periodic shift serves an atom at `offset` from a centre: whatever is within the
 * cutoff of that atom is then the image nearest to the centre. */
FORMULA bool one_shift_serves(const real_box *box, real3 offset, real cutoff)
{
    const real half = (real)0.49999;
    return !box->periodic || (real_abs(offset.x) + cutoff < half * box->ax &&
                              real_abs(offset.y) + cutoff < half * box->by &&
                              real_abs(offset.z) + cutoff < half * box->cz);
}

/* The squared distance from the point d to a box of the given half sides around the origin. */
FORMULA real squared_gap(real3 d, real3 half)
{
    const real3 gap = {real_max(real_abs(d.x) - half.x, 0), real_max(real_abs(d.y) - half.y, 0),
                       real_max(real_abs(d.z) - half.z, 0)};
    return squared_norm(gap);
}

/* Below radius^2, this is at most the squared distance from any image of d to such a box; else none
 * is within `radius`. In a tilted cell, an axis counts only if no other image along the axes before
 * it is in reach, for that one would shift it. */
FORMULA real least_squared_gap(const real_box *box, real3 d, real3 half, real radius)
{
    d = nearest_image(box, d);
    if (box->triclinic) {
        if (box->cz - real_abs(d.z) - half.z <= radius)
            d.x = d.y = 0;
        else if (box->by - real_abs(d.y) - half.y <= radius)
            d.x = 0;
    }
    return squared_gap(d, half);
}

FORMULA bool may_be_within(const real_box *box, real3 d, real3 half, real radius)
{
    return least_squared_gap(box, d, half, radius) < radius * radius;
}

#endif
