/* A copy of a model that has room for more atoms. */
#ifndef LEYDEN_MODEL_REPLICATE_H
#define LEYDEN_MODEL_REPLICATE_H

#include "model/model.h"

/* The extra atoms come last, with zeros in every array but those that mark "none" with -1. */
leyden_status model_copy_with_extra_atoms(const leyden_model *model, int num_extra_atoms,
                                          leyden_model **copy);

#endif
