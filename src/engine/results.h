/* What the energies and the virial of the latest evaluation have in common. */
#ifndef LEYDEN_ENGINE_RESULTS_H
#define LEYDEN_ENGINE_RESULTS_H

#include "engine/context.h"

/* The energy of the background that neutralises a charged cell. */
double background_energy(const worker_context *context);
/* The uniform field, with that of a finite field's voltage. */
leyden_status find_field(worker_context *context, double field[3]);
leyden_status find_virial(worker_context *context, double virial[9]);

#endif
