/* How a reader records the forces that it leaves to the host. */
#ifndef LEYDEN_MODEL_HOST_FORCES_H
#define LEYDEN_MODEL_HOST_FORCES_H

#include "model/model.h"

/* Copies the kind's name, unless the model has it already. */
leyden_status model_add_host_force(leyden_model *model, const char *kind);

#endif
