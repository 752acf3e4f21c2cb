/* All that one evaluation gives, from leyden or from the oracles. */
#ifndef TESTS_SUPPORT_RESULTS_H
#define TESTS_SUPPORT_RESULTS_H

#include "system.h"

enum { NUM_TERMS = LEYDEN_TERM_HARDNESS + 1 };

/* Atoms are in the order of their ids. */
typedef struct results {
    int num_atoms;
    double (*forces)[3];
    double *charges, *potentials;
    double *atom_energies; /* the oracles alone fill these */
    double energies[NUM_TERMS];
    double electrode_charges[MAX_TEST_ELECTRODES], electrode_potentials[MAX_TEST_ELECTRODES];
    double field[3];
    double radii[MAX_TEST_GROUPS];
} results;

/** All zero. */
results *results_create(int num_atoms);

void results_destroy(results *values);

#endif
