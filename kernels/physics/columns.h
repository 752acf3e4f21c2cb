/* A path through columns along z that keeps any stretch of it compact. Two columns side by side in
 * x make a band. The path goes up one band along y and down the next, so a long stretch is a slab
 * and a short one a pencil. It depends on no count of ranks. */
#ifndef LEYDEN_PHYSICS_COLUMNS_H
#define LEYDEN_PHYSICS_COLUMNS_H

#include "physics/inline.h"

enum { MAX_COLUMNS = 512, BAND_COLUMNS = 2 };

/* Without a box, the columns repeat and suit the density of water. */
#define OPEN_COLUMNS_A_NM 0.58
#define OPEN_OFFSET 64 /* nm; makes coordinates positive */

/* Columns are as wide as a cube that holds a segment, so that halving a segment six times gives
 * cubic clusters. */
FORMULA int columns_across(double length, double volume, int num_atoms)
{
    const double width = cbrt(volume * SEGMENT_SIZE / num_atoms);
    return (int)fmin(fmax(rint(length / width), 1.0), (double)MAX_COLUMNS);
}

/* A zigzag from the left column to the far right corner. An even number of rows needs a hook at the
 * start for that. */
FORMULA int place_in_band(int side, int y, int count_y)
{
    if (count_y % 2 == 0 && y < 2)
        return side ? 2 + y : 1 - y;
    return 2 * y + (side + y + count_y + 1) % 2;
}

/* A band that descends is the mirror image of one that ascends, walked backwards. The last band may
 * have a single column across. */
FORMULA int place_of_column(int x, int y, int count_x, int count_y)
{
    const int side = x % BAND_COLUMNS, before = (x - side) * count_y;
    const bool descends = x / BAND_COLUMNS % 2 == 1;
    if (x - side == count_x - 1)
        return before + (descends ? count_y - 1 - y : y);
    return before + (descends ? BAND_COLUMNS * count_y - 1 - place_in_band(1 - side, y, count_y)
                              : place_in_band(side, y, count_y));
}

#endif
