/* Finds the molecules of water in a model, whatever its files call their atoms. */
#ifndef LEYDEN_CLI_ANALYZE_WATER_MOLECULES_H
#define LEYDEN_CLI_ANALYZE_WATER_MOLECULES_H

#include "cli/inputs.h"

typedef struct {
    int oxygen, hydrogens[2];
} water_molecule;

/* By the model's excluded pairs and charges, and the shapes in the present frame.
 * @param charge_positions  as the library gives them, for the places of virtual sites
 * @param waters            has room for a third of the number of atoms */
bool find_waters(const input_files *inputs, const double *charge_positions, water_molecule *waters,
                 int *count);

/* Of the angle between +z and the line from the oxygen to the middle of the hydrogens. */
double water_cosine(const input_files *inputs, const water_molecule *water);

#endif
