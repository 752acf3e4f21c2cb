/* Every periodic image within a reach, however many boxes that spans. */
#ifndef LEYDEN_PHYSICS_IMAGES_H
#define LEYDEN_PHYSICS_IMAGES_H

#include "physics/periodic.h"

FORMULA double shortest_side(const double_box *box)
{
    return fmin(box->ax, fmin(box->by, box->cz));
}

/* Whether a pair may have more than one image within the cutoff. The margin is for a slab, whose
 * vacuum may make its height two cutoffs up to rounding. */
FORMULA bool box_is_narrow(const double_box *box, double cutoff)
{
    return box->periodic && 2 * cutoff > (1 + 1e-12) * shortest_side(box);
}

typedef struct image_counter {
    int now, last;
} image_counter;

/* Goes through the lattice vectors `shift` for which d - shift is within `reach` along each axis.
 * Without periodicity that is the zero vector, whatever the reach. */
typedef struct image_walk {
    double_vector d, reach, shift;
    image_counter a, b, c;
} image_walk;

FORMULA image_counter count_images(double d, double reach, double inverse_side)
{
    const image_counter counter = {(int)ceil((d - reach) * inverse_side) - 1,
                                   (int)floor((d + reach) * inverse_side)};
    return counter;
}

/* The walk stands before its first image. */
FORMULA image_walk start_images(const double_box *box, double_vector d, double_vector reach)
{
    if (!box->periodic)
        reach.x = reach.y = reach.z = 0;
    const image_walk walk = {d,      reach,  {0, 0, 0},
                             {0, 0}, {0, 0}, count_images(d.z, reach.z, box->inverse_cz)};
    return walk;
}

/* Returns false after the last image. */
FORMULA bool next_image(const double_box *box, image_walk *walk)
{
    while (walk->a.now >= walk->a.last) {
        while (walk->b.now >= walk->b.last) {
            if (walk->c.now >= walk->c.last)
                return false;
            walk->c.now++;
            walk->b =
                count_images(walk->d.y - walk->c.now * box->cy, walk->reach.y, box->inverse_by);
        }
        walk->b.now++;
        walk->a = count_images(walk->d.x - walk->c.now * box->cx - walk->b.now * box->bx,
                               walk->reach.x, box->inverse_ax);
    }
    walk->a.now++;
    const double_vector counts = {(double)walk->a.now, (double)walk->b.now, (double)walk->c.now};
    walk->shift = combine_vectors(box, counts);
    return true;
}

#endif
