/* The limits of the pair law's settings. */
#ifndef LEYDEN_MODEL_PAIR_LAW_H
#define LEYDEN_MODEL_PAIR_LAW_H

#include "model/model.h"

/* Points along one box vector. A fixed grid must hold one spline of order 5. */
enum { MIN_FIXED_GRID = 5, MAX_FIXED_GRID = 65536 };

#endif
