/* The oracle for pair forces: a plain loop over all pairs of atoms. */
#ifndef TESTS_SUPPORT_DOUBLE_LOOP_H
#define TESTS_SUPPORT_DOUBLE_LOOP_H

#include "oracle.h"
#include "system.h"

/** Entry i * num_atoms + j holds the LEYDEN_PAIR_ parts that a special pair takes over from the
 *  ordinary interaction. The caller frees it. */
unsigned char *tabulate_replaced_parts(const test_system *system);

/** Adds Lennard-Jones with its dispersion correction, special pairs, and Coulomb except where the
 *  Ewald sum has it. Charges are read from the answer. */
void add_double_loop(const test_system *system, const unsigned char *replaced, oracle *answer);

#endif
