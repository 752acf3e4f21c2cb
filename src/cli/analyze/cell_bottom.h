/* Where along z the profiles of a slab or a finite field start, whatever the box's origin is. */
#ifndef LEYDEN_CLI_ANALYZE_CELL_BOTTOM_H
#define LEYDEN_CLI_ANALYZE_CELL_BOTTOM_H

#include <stdbool.h>

/* All lengths are in nm. */
typedef struct {
    int num_atoms;
    const double *positions; /* of the charges, as the library gives them */
    int anchor;              /* an electrode atom; -1 without one */
    double origin, height;   /* the box's, along z */
    double boundary;         /* LEYDEN_SETTING_BOTTOM */
    bool is_slab;
} cell_frame;

/* Starts as zeros. */
typedef struct {
    bool is_begun;
    double bottom, offset;   /* the latest frame's, and how far that is above its origin */
    double anchor_z, height; /* likewise */
} cell_bottom;

/* The first frame takes its origin if that lies in the same gap as the library's boundary, and else
 * that boundary. Later ones stay with frozen electrodes, or else with the origin, as far as the gap
 * allows: a bottom that jumps would blur the profiles. */
double follow_bottom(cell_bottom *track, const cell_frame *frame);

#endif
