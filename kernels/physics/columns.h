/* A path through space that keeps any stretch of it compact. It depends on no count of ranks.
 *
 * The box is cut into layers across its longest side, and each layer into columns along the
 * shortest. The path snakes through one layer, column by column, and comes back through the next.
 * So a long stretch is a slab, and a short one a pencil. */
#ifndef LEYDEN_PHYSICS_COLUMNS_H
#define LEYDEN_PHYSICS_COLUMNS_H

#include "physics/inline.h"

enum { MAX_COLUMNS = 512 };

/* Without a box, the columns repeat and suit the density of water. */
#define OPEN_COLUMNS_A_NM 0.58
#define OPEN_OFFSET 64 /* nm; makes coordinates positive */

/* No cut across a side shorter than this, in nm, spares a worker any atoms. */
#define SHORT_SIDE 6.0
/* Sides within this ratio keep their order, so that a barostat does not turn a cube's path. */
#define LONGER_SIDE 1.3

/* x, y and z as 0, 1 and 2, from the longest side to the shortest. */
FORMULA axis_order order_axes(double x, double y, double z)
{
    const double sides[3] = {fmax(x, SHORT_SIDE), fmax(y, SHORT_SIDE), fmax(z, SHORT_SIDE)};
    axis_order order = {{0, 1, 2}};
    for (int axis = 1; axis < 3; axis++) {
        int place = axis;
        for (; place > 0 && sides[axis] > LONGER_SIDE * sides[order.at[place - 1]]; place--)
            order.at[place] = order.at[place - 1];
        order.at[place] = axis;
    }
    return order;
}

/* The sides are the box vectors' lengths, as the grid has them. A slab's vacuum counts against c,
 * because the ranks with its planes would leave the atoms to the others. */
FORMULA axis_order order_axes_of_box(const double_box *box, double height)
{
    const double b = hypot(box->bx, box->by), c = hypot(hypot(box->cx, box->cy), box->cz);
    const double filled = height * box->by / b;
    return order_axes(box->ax, b, filled * filled / c);
}

/* Columns are as wide as a cube that holds a segment, so that halving a segment six times gives
 * cubic clusters. `height` is the box's without a slab's vacuum. */
FORMULA column_path choose_path(const double_box *box, double height, int num_atoms)
{
    column_path path = {{{0, 1, 2}}, {MAX_COLUMNS, MAX_COLUMNS}, {0, 0, 0}, OPEN_OFFSET};
    const double open = MAX_COLUMNS / OPEN_COLUMNS_A_NM, sides[3] = {box->ax, box->by, box->cz};
    if (!box->periodic) {
        path.lengths[0] = path.lengths[1] = open;
        path.lengths[2] = 2 * OPEN_OFFSET;
        return path;
    }
    const double width = cbrt(box->ax * box->by * height * SEGMENT_SIZE / num_atoms);
    path.axes = order_axes_of_box(box, height);
    path.offset = 0;
    for (int i = 0; i < 3; i++)
        path.lengths[i] = sides[path.axes.at[i]];
    for (int i = 0; i < 2; i++)
        path.counts[i] = (int)fmin(fmax(rint(path.lengths[i] / width), 1.0), (double)MAX_COLUMNS);
    return path;
}

FORMULA int place_of_column(const column_path *path, int layer, int column)
{
    return layer * path->counts[1] + (layer % 2 ? path->counts[1] - 1 - column : column);
}

#endif
