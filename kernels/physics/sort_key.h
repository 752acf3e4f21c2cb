/* The coarse order of atoms in space: along the path through the columns. */
#ifndef LEYDEN_PHYSICS_SORT_KEY_H
#define LEYDEN_PHYSICS_SORT_KEY_H

#include "physics/columns.h"
#include "physics/real.h"

enum { COLUMN_LEVELS = 1024, PATH_BITS = 28 };

typedef struct column_grid {
    column_path path;
    real cells_a_nm[3];
} column_grid;

FORMULA column_grid round_path(const column_path *path)
{
    const column_grid grid = {*path,
                              {(real)((path->counts[0] - 0.01) / path->lengths[0]),
                               (real)((path->counts[1] - 0.01) / path->lengths[1]),
                               (real)((COLUMN_LEVELS - 0.01) / path->lengths[2])}};
    return grid;
}

/* Along one of the path's axes, which has `count` cells. */
FORMULA int cell_along(const column_grid *grid, real4 point, int along, int count)
{
    const int axis = grid->path.axes.at[along];
    const real coordinate = axis == 0 ? point.x : axis == 1 ? point.y : point.z;
    return (
        int)((uint64_t)real_abs((coordinate + (real)grid->path.offset) * grid->cells_a_nm[along]) %
             (uint64_t)count);
}

/* Four bits put the electrolyte first and keep electrodes apart, 18 give the column and 10 the
 * level. Consecutive columns are neighbours, and run in opposite directions. */
FORMULA uint32_t sort_key(const atom_arrays *atoms, const column_grid *grid, int id)
{
    const real4 point = ((const real4 *)atoms->points)[atoms->slot_of[id]];
    const int row = atoms->matrix_row_of[id], *counts = grid->path.counts;
    const uint32_t body = row < 0 ? 0 : 1 + (uint32_t)atoms->matrix_electrodes[row] % 15;
    const int column = place_of_column(&grid->path, cell_along(grid, point, 0, counts[0]),
                                       cell_along(grid, point, 1, counts[1]));
    const int level = cell_along(grid, point, 2, COLUMN_LEVELS);
    return body << PATH_BITS |
           (uint32_t)(column * COLUMN_LEVELS + (column % 2 ? COLUMN_LEVELS - 1 - level : level));
}

/* The electrodes' whole segments then take turns, in the order in which the path meets them, so
 * that a share of their slots lies where the same share of the electrolyte's does. The keys are of
 * the segments' middle atoms. */
FORMULA bool segment_precedes(uint32_t key, int segment, uint32_t other_key, int other)
{
    const uint32_t on_path = (1U << PATH_BITS) - 1;
    key &= on_path;
    other_key &= on_path;
    return key < other_key || (key == other_key && segment < other);
}

#endif
