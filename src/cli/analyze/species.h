/* Sorts a model's atoms into the species whose densities analyze gives, and names those. */
#ifndef LEYDEN_CLI_ANALYZE_SPECIES_H
#define LEYDEN_CLI_ANALYZE_SPECIES_H

#include "cli/analyze/water_molecules.h"

/* The electrolyte and the electrodes may each have so many. The last takes all further atoms. */
enum { MAX_SPECIES = 64, SPECIES_NAME_SIZE = 128 };

typedef struct {
    int count;
    int num_in_electrolyte;                         /* these come first */
    char names[2 * MAX_SPECIES][SPECIES_NAME_SIZE]; /* UTF-8 */
} species_list;

/* @param widths      by atom; 0 outside the electrodes
 * @param species_of  receives each atom's */
void list_species(const leyden_model *model, const double *widths, const water_molecule *waters,
                  int num_waters, species_list *list, int *species_of);

#endif
