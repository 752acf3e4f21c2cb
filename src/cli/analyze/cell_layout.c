/* Where the electrodes and the bulk of the liquid lie along z, as fractions of the box's height. */
#include "cli/analyze/cell_layout.h"

#include "cli/job.h"

#include <math.h>

/* An atom of an electrode's outer layer is not in the gap, however its height was rounded. */
static const double MARGIN = 1e-9;

electrode_span find_electrode_span(const leyden_model *model, int electrode, const double *heights)
{
    int count = 0;
    const int *atoms = leyden_model_electrode_atoms(model, electrode, &count);
    const bool is_periodic = leyden_model_boundary(model) != LEYDEN_BOUNDARY_SLAB;
    /* The mean on a circle says which images of the atoms belong together. */
    double sine = 0, cosine = 0;
    for (int i = 0; is_periodic && i < count; i++) {
        sine += sin(2 * M_PI * heights[atoms[i]]);
        cosine += cos(2 * M_PI * heights[atoms[i]]);
    }
    const double centre = is_periodic ? atan2(sine, cosine) / (2 * M_PI) : 0;

    electrode_span span = {INFINITY, 0, -INFINITY};
    for (int i = 0; i < count; i++) {
        const double height = heights[atoms[i]];
        const double near = is_periodic ? height - round(height - centre) : height;
        span.low = fmin(span.low, near);
        span.high = fmax(span.high, near);
        span.middle += near / count;
    }
    const double shift = is_periodic ? floor(span.middle + MARGIN) : 0;
    return (electrode_span){span.low - shift, span.middle - shift, span.high - shift};
}

typedef struct {
    double low, high;
    int num_atoms;
} gap;

/* From `start` up to the next electrode; empty if one reaches across `start`. */
static gap gap_above(const leyden_model *model, const electrode_span *spans, const double *heights,
                     bool wraps, double start, bool starts_at_face)
{
    double end = INFINITY;
    for (int i = 0; i < leyden_model_num_electrodes(model); i++)
        for (int image = wraps ? -1 : 0; image <= (wraps ? 2 : 0); image++)
            if (spans[i].high + image > start + MARGIN)
                end = fmin(end, spans[i].low + image);

    gap found = {start, end, 0};
    double lowest = INFINITY, highest = start;
    for (int atom = 0; atom < leyden_model_num_atoms(model); atom++) {
        const double height = heights[atom] + (wraps && heights[atom] < start);
        if (height > start + MARGIN && height < end - MARGIN) {
            found.num_atoms++;
            lowest = fmin(lowest, height);
            highest = fmax(highest, height);
        }
    }
    if (starts_at_face)
        found.low = lowest;
    if (isinf(end))
        found.high = highest;
    return found;
}

bool find_bulk(const leyden_model *model, const electrode_span *spans, const double *heights,
               bool wraps, double bulk[2])
{
    const int num_electrodes = leyden_model_num_electrodes(model);
    gap best = {0};
    for (int i = wraps && num_electrodes > 0 ? 0 : -1; i < num_electrodes; i++) {
        const gap next = gap_above(model, spans, heights, wraps, i < 0 ? 0 : spans[i].high, i < 0);
        const bool is_wider = next.high - next.low > best.high - best.low;
        if (next.high > next.low &&
            (next.num_atoms > best.num_atoms || (next.num_atoms == best.num_atoms && is_wider)))
            best = next;
    }
    const double third = (best.high - best.low) / 3, shift = floor(best.low + third);
    bulk[0] = best.low + third - shift;
    bulk[1] = best.high - third - shift;
    return third > 0 ||
           FAILURE(
               "no range of z is free of electrodes: say where the bulk is with --bulk LOW:HIGH");
}
