/* What ranks compare, to tell whether they hold the same model. */
#ifndef LEYDEN_MODEL_FINGERPRINT_H
#define LEYDEN_MODEL_FINGERPRINT_H

#include "model/model.h"

/* model_hash(), and with it what places the boundary. No file stores it. */
uint64_t model_fingerprint(const leyden_model *model);

#endif
