/* What the energies and the virial of the latest evaluation have in common. */
#ifndef LEYDEN_ENGINE_RESULTS_H
#define LEYDEN_ENGINE_RESULTS_H

#include "engine/context.h"

/* The energy of the background that neutralises a charged cell. */
double background_energy(const worker_context *context);
/* The uniform field, with that of a finite field's voltage. */
leyden_status find_field(worker_context *context, double field[3]);
leyden_status find_virial(worker_context *context, double virial[9]);
/* Adds what the shapes of sites do to the virial. The components for the site with an id start at
 * virials[stride * id]. */
leyden_status correct_for_shapes(worker_context *context, memory_pool *scratch, double *virials,
                                 size_t stride);
/* Writes the energies or the virials of the atoms at some places of this rank's list, where its
 * guests' follow its own. */
leyden_status find_atom_shares(worker_context *context, delivered_quantity quantity,
                               index_range places, double *values);

#endif
