/* Combines what parts of the atoms say about a frame. */
#ifndef LEYDEN_PHYSICS_MOTION_H
#define LEYDEN_PHYSICS_MOTION_H

#include "physics/inline.h"

/* Takes the maximum of every field but the checksum, of which each rank has the whole. */
FORMULA void fold_motion(motion *total, motion part)
{
    total->since_list = part.since_list > total->since_list ? part.since_list : total->since_list;
    total->since_sort = part.since_sort > total->since_sort ? part.since_sort : total->since_sort;
    total->electrodes_moved |= part.electrodes_moved;
    total->bad_atom = part.bad_atom > total->bad_atom ? part.bad_atom : total->bad_atom;
    total->collapsed_atom =
        part.collapsed_atom > total->collapsed_atom ? part.collapsed_atom : total->collapsed_atom;
    total->at_boundary |= part.at_boundary;
    total->far_out |= part.far_out;
    total->stale |= part.stale;
}

#endif
