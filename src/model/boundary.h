/* What a model does along z. */
#ifndef LEYDEN_MODEL_BOUNDARY_H
#define LEYDEN_MODEL_BOUNDARY_H

#include "model/model.h"

/* For messages about a model that is not periodic along z in the plain way: "a slab". */
const char *model_boundary_name(const leyden_model *model);

/* Makes an OpenMM System a finite field if its external field is one, and else periodic. Call it
 * whenever the field, the electrodes or the configuration change. Other models stay as they are. */
void model_infer_boundary(leyden_model *model);

/* The electrode that must be the upper one, if the external field along z is the two electrodes'
 * voltage over the box's height in an OpenMM System; else -1. */
int model_top_by_field(const leyden_model *model);

#endif
