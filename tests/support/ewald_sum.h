/* The oracle for periodic electrostatics: a plain Ewald sum with Gaussian electrodes. */
#ifndef TESTS_SUPPORT_EWALD_SUM_H
#define TESTS_SUPPORT_EWALD_SUM_H

#include "results.h"
#include "system.h"

/** Solves for the electrode atoms' entries in exact->charges, the electrodes' potentials and a
 *  finite field. Adds the Coulomb energy, forces and potentials of all pairs that are not replaced.
 *
 *  The sum is converged to about 1e-9. But if the system fixes PME's splitting, the real-space
 *  part ends at the cutoff, as it must in PME.
 *
 *  @param replaced  from tabulate_replaced_parts() */
void add_ewald_sum(const test_system *system, const unsigned char *replaced, results *exact);

#endif
