/* A model's pair law in the one form that the kernels compute. */
#ifndef LEYDEN_ENGINE_FORCES_PAIR_LAW_H
#define LEYDEN_ENGINE_FORCES_PAIR_LAW_H

#include "arrays.h"
#include "model/model.h"

/* `splitting` is PME's, or all zero. */
leyden_status make_pair_law(const leyden_model *model, ewald_splitting splitting, bool use_double,
                            pair_law *law);
/* Changes a law of PME to another range of the same shape, which keeps its number of terms. */
void set_splitting(pair_law *law, ewald_splitting splitting);

#endif
