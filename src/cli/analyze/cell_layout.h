/* Where the electrodes and the bulk of the liquid lie along z, as fractions of the box's height. */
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

#endif
