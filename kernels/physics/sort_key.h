/* The coarse order of atoms in space: along the path through the columns. */
#ifndef LEYDEN_PHYSICS_SORT_KEY_H
#define LEYDEN_PHYSICS_SORT_KEY_H

#include "physics/columns.h"
#include "physics/periodic.h"
#include "physics/real.h"

enum { COLUMN_LEVELS = 1024 };

typedef struct column_grid {
    int count_x, count_y;
    real per_x, per_y, per_z; /* columns or levels a nm */
    real offset;              /* nm; makes coordinates positive */
} column_grid;

FORMULA column_grid choose_columns(const double_box *box, int num_atoms)
{
    if (!box->periodic) {
        const real per_nm = (real)OPEN_COLUMNS_A_NM;
        const column_grid open = {MAX_COLUMNS, MAX_COLUMNS, per_nm, per_nm, 8, OPEN_OFFSET};
        return open;
    }
    const int count_x = columns_across(box->ax, box_volume(box), num_atoms);
    const int count_y = columns_across(box->by, box_volume(box), num_atoms);
    const column_grid grid = {count_x,
                              count_y,
                              (real)((count_x - 0.01) / box->ax),
                              (real)((count_y - 0.01) / box->by),
                              (real)((COLUMN_LEVELS - 0.01) / box->cz),
                              0};
    return grid;
}

FORMULA uint32_t cell_along(real coordinate, real per_nm, int count)
{
    return (uint32_t)((uint64_t)real_abs(coordinate * per_nm) % (uint64_t)count);
}

/* Four bits put the electrolyte first and keep electrodes apart, 18 give the column and 10 the
 * level. Consecutive columns are neighbours, and run in opposite directions. */
FORMULA uint32_t sort_key(const atom_arrays *atoms, const column_grid *grid, int id)
{
    const real4 point = ((const real4 *)atoms->points)[atoms->slot_of[id]];
    const int row = atoms->matrix_row_of[id];
    const uint32_t body = row < 0 ? 0 : 1 + (uint32_t)atoms->matrix_electrodes[row] % 15;
    const uint32_t x = cell_along(point.x + grid->offset, grid->per_x, grid->count_x);
    const uint32_t y = cell_along(point.y + grid->offset, grid->per_y, grid->count_y);
    const uint32_t z = cell_along(point.z + grid->offset, grid->per_z, COLUMN_LEVELS);
    const uint32_t column = (uint32_t)place_of_column((int)x, (int)y, grid->count_x, grid->count_y);
    return body << 28 | column << 10 | (column % 2 ? COLUMN_LEVELS - 1 - z : z);
}

#endif
