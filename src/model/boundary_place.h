/* Where the boundary of a slab or a finite field lies along z. docs/electrodes.md has the rules. */
#ifndef LEYDEN_MODEL_BOUNDARY_PLACE_H
#define LEYDEN_MODEL_BOUNDARY_PLACE_H

#include "arrays.h"
#include "model/model.h"

typedef struct boundary_frame {
    const double *positions; /* x, y and z of each of the model's atoms */
    double height, origin;   /* of the host's box, along z */
} boundary_frame;

static inline int top_electrode(const boundary_place *place)
{
    return place->first_side < 0;
}

/* Finds the boundary from one frame alone. If no box of the frame's height holds a slab, this is
 * LEYDEN_ERROR_GEOMETRY, without a message, and `escaped_atom` receives the atom to blame. */
leyden_status place_boundary(const leyden_model *model, const boundary_frame *frame,
                             boundary_place *place, int *escaped_atom);

/* The same for a frame that follows on from an earlier one. The boundary moves out of the atoms'
 * way, and every atom stays on its side of it. A wrapped slab's positions must be joined. */
leyden_status follow_boundary(const leyden_model *model, const boundary_frame *frame,
                              boundary_place *place, int *escaped_atom);

#endif
