/* A model's expressions, as the rest of the model and the readers need them. */
#ifndef LEYDEN_MODEL_EXPRESSIONS_H
#define LEYDEN_MODEL_EXPRESSIONS_H

#include "model/model.h"

/* The most parameters of a model, and the most variables or functions of one expression. */
enum { MAX_EXPRESSION_NAMES = 256 };

/* The index of a global parameter, or -1. */
int model_find_parameter(const leyden_model *model, const char *name);

/* Where a pair expression ends, in nm; 0 if the method has no cutoff. */
double model_expression_cutoff(const leyden_model *model, const model_expression *expression);

/* Refuses unknown names, cyclic definitions, indices outside their tables, an energy that tells the
 * two atoms apart, and settings that do not suit the method. */
leyden_status model_check_expression(const leyden_model *model, int index);

#endif
