/* The right answer for a system, computed slowly and with none of leyden's code. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "results.h"
#include "system.h"

/* A scale is the sum of the magnitudes of what was added up, which bounds rounding errors. */
typedef struct oracle {
    results *exact;
    double *force_scales, *potential_scales;
    double energy_scales[NUM_TERMS];
    double closest_distance; /* nm, of atoms that interact; at most 1 */
} oracle;

/** Leaves the charge of four-site water on the oxygen if its site is hidden. */
oracle *oracle_create(const test_system *system);

void oracle_destroy(oracle *answer);

#endif
