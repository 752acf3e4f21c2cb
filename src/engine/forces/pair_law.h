/* A model's pair law in the one form that the kernels compute. */
#ifndef LEYDEN_ENGINE_FORCES_PAIR_LAW_H
#define LEYDEN_ENGINE_FORCES_PAIR_LAW_H

#include "arrays.h"
#include "model/model.h"

/* `splitting` is PME's, or 0. */
leyden_status make_pair_law(const leyden_model *model, double splitting, bool use_double,
                            pair_law *law);

#endif
