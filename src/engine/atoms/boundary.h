/* What the cell does along z: it is periodic, a slab with vacuum above it, or a finite field. */
#ifndef LEYDEN_ENGINE_ATOMS_BOUNDARY_H
#define LEYDEN_ENGINE_ATOMS_BOUNDARY_H

#include "engine/atoms/atoms.h"

typedef struct cell_boundary {
    atom_system *atoms;
    double origin[3];
    boundary_place place;
    bool is_placed; /* `place` was found from the atoms, and the origin has not changed since */
    bool has_told_of_wrapping, has_told_of_narrow_box;
    int top_by_field; /* model_top_by_field() before any potential was set */
} cell_boundary;

void boundary_set_up(cell_boundary *boundary, atom_system *atoms, const leyden_model *original);

/* Checks the host's box, and makes it the frame's, with the least tilt and with a slab's vacuum. */
leyden_status boundary_accept_box(cell_boundary *boundary, const double box[9],
                                  ewald_splitting splitting);
/* Gives the frame a box that has a slab's vacuum already, and the surroundings that follow from it.
 * `height` is that of the host's box, and `splitting` is PME's. */
void boundary_set_frame(const cell_boundary *boundary, double_box box, double height,
                        ewald_splitting splitting);

/* The squared displacement beyond which a frame cannot follow on from the one before, so that its
 * boundary must be found anew. It is infinite for a periodic cell. */
float boundary_jump_limit(const cell_boundary *boundary);
/* Collective. Places the boundary by the loaded atoms. After a jump, those must have been loaded as
 * the host gave them, without joining a wrapped slab. */
leyden_status boundary_review(cell_boundary *boundary, bool has_jumped);

#endif
