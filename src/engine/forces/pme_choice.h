/* PME's parameters, from a model of its error and its cost. */
#ifndef LEYDEN_ENGINE_FORCES_PME_CHOICE_H
#define LEYDEN_ENGINE_FORCES_PME_CHOICE_H

#include "arrays.h"
#include "model/model.h"

/* Kernels and collectives count a grid's points in an int. */
#define MAX_GRID_POINTS 2e9

typedef struct pme_choice {
    double splitting; /* 1/nm */
    double spacing;   /* the widest that is accurate enough, nm; 0 if the model fixes the grid */
    int order;
} pme_choice;

/* Of a model that gives its own splitting and grid. */
pme_choice fixed_pme(const leyden_model *model);

pme_choice choose_pme(const leyden_model *model, double tolerance);

/* The smallest grid for the box that transforms quickly. */
leyden_status choose_pme_grid(const leyden_model *model, const pme_choice *choice,
                              const double_box *box, pme_grid *grid);

/* Whether a grid that was chosen for another box is still fine enough, and not far too fine. */
bool pme_grid_suits(const pme_choice *choice, const double_box *box, const pme_grid *grid);

#endif
