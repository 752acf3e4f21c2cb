/* Where along z the profiles of a slab or a finite field start, whatever the box's origin is. */
#include "cli/analyze/cell_layout.h"

#include <math.h>
#include <stddef.h>

/* nm. An atom on the face must not be wrapped by the rounding of its height. */
static const double MARGIN = 1e-11;

/* nm: what a trajectory's rounding may move a frozen atom by. */
static const double STILL = 1.001e-3;

/* The ends of the empty gap around the boundary, measured from it. */
static void find_gap(const cell_frame *frame, double gap[2])
{
    gap[0] = -INFINITY;
    gap[1] = INFINITY;
    for (size_t atom = 0; atom < (size_t)frame->num_atoms; atom++) {
        double above = frame->positions[3 * atom + 2] - frame->boundary;
        if (!frame->is_slab)
            above -= frame->height * floor(above / frame->height);
        gap[0] = fmax(gap[0], above - frame->height);
        gap[1] = fmin(gap[1], above);
    }
}

double follow_bottom(cell_bottom *track, const cell_frame *frame)
{
    const double anchor_z =
        frame->anchor < 0 ? NAN : frame->positions[3 * (size_t)frame->anchor + 2];
    const double step = anchor_z - track->anchor_z, rest = remainder(step, frame->height);
    const bool is_frozen =
        track->is_begun && fabs(rest) <= STILL && fabs(frame->height - track->height) <= MARGIN;
    /* The library may join a wrapped slab a box higher or lower than in the frame before. */
    const double jump = frame->is_slab ? step - rest : 0;
    const double wanted = is_frozen ? track->bottom + jump : frame->origin + track->offset;

    double gap[2];
    find_gap(frame, gap);
    /* A finite field's cell is the same a box higher, and a slab's is not. */
    const double distance = wanted - frame->boundary;
    const double images = frame->is_slab ? 0 : round(distance / frame->height);
    const double near = distance - images * frame->height;
    const double correction = fmin(fmax(near, gap[0] + MARGIN), gap[1] - MARGIN) - near;
    double bottom = frame->boundary;
    if (track->is_begun || fabs(correction) <= STILL)
        bottom = wanted + correction;

    *track = (cell_bottom){true, bottom, bottom - frame->origin, anchor_z, frame->height};
    return bottom;
}
