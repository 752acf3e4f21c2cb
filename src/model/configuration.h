/* The geometry of a model's stored configuration. */
#ifndef LEYDEN_MODEL_CONFIGURATION_H
#define LEYDEN_MODEL_CONFIGURATION_H

#include "model/model.h"

/* The way from one atom to the nearest image of another, in nm, and how many of each box vector
 * lead to that image. The model must have positions. */
void model_nearest_image(const leyden_model *model, int from, int to, double separation[3],
                         double shifts[3]);

#endif
