/* The oracle's linear equations for electrode charges, with every constraint as a row of its own.
 */
#ifndef TESTS_SUPPORT_CHARGE_EQUATIONS_H
#define TESTS_SUPPORT_CHARGE_EQUATIONS_H

#include "results.h"
#include "system.h"

/* The unknowns are the charges of `count` atoms, each electrode's potential, and a potential that
 * is common to all of them. A row has an entry for each of these `size`, and its right-hand side.
 */
typedef struct charge_equations {
    int count, size;
    int *atoms;
    double *entries;
} charge_equations;

/** Empty equations, for the caller to add the Coulomb terms to. Zeroes the electrodes' charges. */
charge_equations charge_equations_create(const test_system *system, double *charges);

void charge_equations_destroy(charge_equations *equations);

/** Row a says that the potential at atoms[a] is its electrode's plus the common one. */
double *charge_equation(const charge_equations *equations, int a);

/** Adds all other terms, and gives the charges, the electrodes' potentials and a finite field. */
void charge_equations_solve(const charge_equations *equations, const test_system *system,
                            results *exact);

#endif
