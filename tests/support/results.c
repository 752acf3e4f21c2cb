/* Storage for the results of one evaluation. */
#include "results.h"

#include "allocation.h"

#include <stdlib.h>

results *results_create(int num_atoms)
{
    results *values = allocate_zeros(1, sizeof *values);
    values->num_atoms = num_atoms;
    values->forces = allocate_zeros(num_atoms, sizeof *values->forces);
    values->charges = allocate_zeros(num_atoms, sizeof *values->charges);
    values->potentials = allocate_zeros(num_atoms, sizeof *values->potentials);
    values->atom_energies = allocate_zeros(num_atoms, sizeof *values->atom_energies);
    return values;
}

void results_destroy(results *values)
{
    free(values->atom_energies);
    free(values->potentials);
    free(values->charges);
    free(values->forces);
    free(values);
}
