/* Periodic images, in double precision. */
#ifndef LEYDEN_PHYSICS_PERIODIC_H
#define LEYDEN_PHYSICS_PERIODIC_H

#include "physics/inline.h"

/* Subtracts whole c, b and a vectors from d, in that order, with `rounding` choosing how many. */
#define REDUCE_TO_BRICK(type, rounding, box, d)                                                    \
    do {                                                                                           \
        const type along_c = rounding((d).z * (box)->inverse_cz);                                  \
        (d).x -= along_c * (box)->cx;                                                              \
        (d).y -= along_c * (box)->cy;                                                              \
        (d).z -= along_c * (box)->cz;                                                              \
        const type along_b = rounding((d).y * (box)->inverse_by);                                  \
        (d).x -= along_b * (box)->bx;                                                              \
        (d).y -= along_b * (box)->by;                                                              \
        (d).x -= rounding((d).x * (box)->inverse_ax) * (box)->ax;                                  \
    } while (0)

/* The image of d in the brick of sides ax, by and cz around the origin. The brick tiles space, so
 * this is the nearest image whenever one is within half the brick's shortest side. */
FORMULA double_vector minimum_image(const double_box *box, double_vector d)
{
    REDUCE_TO_BRICK(double, rint, box, d);
    return d;
}

/* Whether two positions are within a cutoff by another image than their own. */
FORMULA bool spans_box(const double_box *box, double squared_cutoff, double_vector a,
                       double_vector b)
{
    const double nearest = squared_length(minimum_image(box, difference(a, b)));
    return nearest < squared_cutoff && nearest < squared_length(difference(a, b));
}

/* The image of a position in the brick that has a corner at the origin. */
FORMULA double_vector wrap_position(const double_box *box, double_vector position)
{
    REDUCE_TO_BRICK(double, floor, box, position);
    return position;
}

/* u.x a + u.y b + u.z c */
FORMULA double_vector combine_vectors(const double_box *box, double_vector u)
{
    const double_vector v = {u.x * box->ax + u.y * box->bx + u.z * box->cx,
                             u.y * box->by + u.z * box->cy, u.z * box->cz};
    return v;
}

/* The inverse of combine_vectors(). */
FORMULA double_vector fractional_coordinates(const double_box *box, double_vector v)
{
    double_vector u;
    u.z = v.z * box->inverse_cz;
    u.y = (v.y - u.z * box->cy) * box->inverse_by;
    u.x = (v.x - u.z * box->cx - u.y * box->bx) * box->inverse_ax;
    return u;
}

FORMULA double box_volume(const double_box *box)
{
    return box->ax * box->by * box->cz;
}

/* The gradient of the fractional coordinate along a (0), b (1) or c (2). */
FORMULA double_vector reciprocal_vector(const double_box *box, int vector)
{
    double_vector m = {vector == 0 ? box->inverse_ax : 0, 0, 0};
    m.y = ((vector == 1) - m.x * box->bx) * box->inverse_by;
    m.z = ((vector == 2) - m.x * box->cx - m.y * box->cy) * box->inverse_cz;
    return m;
}

#endif
