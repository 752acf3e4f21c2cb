/* PME's parameters, from a model of its error and its cost. */
#ifndef LEYDEN_ENGINE_FORCES_PME_CHOICE_H
#define LEYDEN_ENGINE_FORCES_PME_CHOICE_H

#include "engine/atoms/atoms.h"

/* Kernels and collectives count a grid's points in an int. */
#define MAX_GRID_POINTS 2e9

typedef struct pme_choice {
    ewald_splitting splitting;
    double spacing; /* the widest that is accurate enough, nm; 0 if the model fixes the grid */
    int order;
} pme_choice;

/* What the choice knows of the box. All zero before the first frame. */
typedef struct pme_cell {
    double lengths[3]; /* of the vectors, with a slab's vacuum; nm */
    double volume;     /* without that vacuum */
} pme_cell;

/* `height` is the box's without vacuum. */
pme_cell describe_cell(const double_box *box, double height);

/* About the path that the slots follow in such a cell. */
column_path path_of_cell(const pme_cell *cell, int num_atoms);

/* Of a model that gives its own splitting and grid. */
pme_choice fixed_pme(const leyden_model *model);

/* Those that a matrix file of version 1 stands for. */
pme_choice first_pme(const leyden_model *model, double tolerance);

/* The cheapest parameters that meet the tolerance. The splitting's shape follows from the tolerance
 * alone. Without a cell, the range is the cutoff. */
pme_choice choose_pme(const atom_system *atoms, double tolerance, const pme_cell *cell);

/* The smallest grid for the box that transforms quickly. */
leyden_status choose_pme_grid(const leyden_model *model, const pme_choice *choice,
                              const double_box *box, pme_grid *grid);

/* With these sizes along the box's vectors, in their order. It has yet to be arranged. */
pme_grid plain_grid(const double sizes[3], int order);
/* The same points as kernels take them: with the axes in the order of the cell's path, and the
 * waves that the splitting needs. */
pme_grid arrange_grid(const pme_grid *grid, const pme_choice *choice, const pme_cell *cell,
                      int num_atoms);
/* The size along the box's first (0), second or third vector. */
int points_along(const pme_grid *grid, int vector);

/* Whether a grid that was chosen for another box is still fine enough, and not far too fine. */
bool pme_grid_suits(const pme_choice *choice, const double_box *box, const pme_grid *grid);

#endif
