/* The way from the rows to the extended vector of inverse.h, and back. */
#ifndef LEYDEN_PHYSICS_PATCHES_H
#define LEYDEN_PHYSICS_PATCHES_H

#include "inverse.h"
#include "physics/electrodes.h"

/* A dense inverse does without the table, whose latency would count in a small solve. */
FORMULA int row_at(const atom_arrays *atoms, const inverse_layout *layout, int place)
{
    if (layout->num_modes > 0)
        return layout->rows[place];
    return place < atoms->num_electrode_atoms ? place : -1;
}

FORMULA index_range modes_of(const inverse_layout *layout, int patch)
{
    index_range modes = {0, 0};
    if (layout->num_modes > 0) {
        modes.begin = layout->first_modes[patch];
        modes.end = layout->first_modes[patch + 1];
    }
    return modes;
}

FORMULA int entry_of_mode(const inverse_layout *layout, int mode)
{
    return layout->num_patches * INVERSE_TILE + mode;
}

/* `given` is by row, or NULL for the right-hand side of the equations. */
FORMULA double value_at(const atom_arrays *atoms, const electrode_equations *equations,
                        const inverse_layout *layout, const double *given, int place)
{
    const int row = row_at(atoms, layout, place);
    return row < 0 ? 0 : given ? given[row] : right_hand_side(atoms, equations, row);
}

/* The solution at a place, with the part of its patch's modes. */
FORMULA double solution_at(const inverse_arrays *inverse, int place)
{
    const inverse_layout *layout = &inverse->layout;
    const index_range modes = modes_of(layout, place / INVERSE_TILE);
    const float *values = layout->modes + place % INVERSE_TILE;
    double sum = (double)inverse->solution[place];
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
    for (int mode = modes.begin; mode < modes.end; mode++)
        sum += (double)values[(int64_t)mode * INVERSE_TILE] *
               (double)inverse->solution[entry_of_mode(layout, mode)];
    return sum / SOLUTION_SCALE;
}

#endif
