/* Restrictions as the engine uses them. */
#ifndef LEYDEN_ENGINE_QUEUE_RESTRICTION_H
#define LEYDEN_ENGINE_QUEUE_RESTRICTION_H

#include "engine/queue/device.h"

/* From the 3-vectors of all atoms, by id, to those of some. */
leyden_status restriction_to_atoms(leyden_device *device, int num_atoms, int count, const int *ids,
                                   leyden_restriction **restriction);

/* leyden_restriction_apply() on doubles in device memory, without waiting. */
void queue_restriction(const leyden_restriction *restriction, const double *nodes,
                       double *elements);

#endif
