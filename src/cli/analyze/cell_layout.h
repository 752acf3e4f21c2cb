/* Where the electrodes and the bulk of the liquid lie along z, as fractions of the box's height,
 * and where the cell starts. */
#ifndef LEYDEN_CLI_ANALYZE_CELL_LAYOUT_H
#define LEYDEN_CLI_ANALYZE_CELL_LAYOUT_H

#include "leyden.h"

#include <stdbool.h>

/* Of its atoms' centres. The ends of one that crosses a periodic boundary lie outside 0 to 1. */
typedef struct {
    double low, middle, high;
} electrode_span;

/* @param heights  of all atoms */
electrode_span find_electrode_span(const leyden_model *model, int electrode, const double *heights);

/* The middle third of the gap between electrodes that holds the most atoms. Towards a face of the
 * box, a gap ends with its last atom.
 * @param wraps  whether a gap may cross the boundary; bulk[1] may then exceed 1 */
bool find_bulk(const leyden_model *model, const electrode_span *spans, const double *heights,
               bool wraps, double bulk[2]);

/* One frame of a slab or a finite field, for finding where along z its profiles start, whatever the
 * box's origin is. All lengths are in nm. */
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
