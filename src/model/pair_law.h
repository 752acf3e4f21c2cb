/* The limits and names of the pair law's settings. */
#ifndef LEYDEN_MODEL_PAIR_LAW_H
#define LEYDEN_MODEL_PAIR_LAW_H

#include "model/model.h"

/* Points along one box vector. A fixed grid must hold one spline of order 5. */
enum { MIN_FIXED_GRID = 5, MAX_FIXED_GRID = 65536 };

/* For messages about a model that is not periodic along z in the plain way: "a slab". */
const char *model_boundary_name(const leyden_model *model);

#endif
