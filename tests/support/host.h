/* Drives leyden as a host on one rank would, and fails the test if a call fails. */
#ifndef TESTS_SUPPORT_HOST_H
#define TESTS_SUPPORT_HOST_H

#include "results.h"
#include "system.h"

/* Loop tests take their index as a leyden_precision. */
enum { NUM_PRECISIONS = 2, FORCES_AND_ENERGY = LEYDEN_FORCES | LEYDEN_ENERGY };

/** Options for the backend under test, with one thread. */
leyden_options *host_options(leyden_precision precision);

/** A device of the backend under test, for this rank alone. */
leyden_device *host_device(void);

/** A context that has no local atoms yet. Destroys the options. */
leyden_context *host_context_on(const test_system *system, leyden_options *options, MPI_Comm comm);

/** A context for this rank alone, with all atoms in the order of their ids. Destroys the options.
 */
leyden_context *host_context(const test_system *system, leyden_options *options);

/** Makes all atoms local, in the order of their ids. */
void host_own_all_atoms(leyden_context *context, int num_atoms);

/** The latest evaluation's results; forces and charges are the local atoms', in local order. */
results *host_results(leyden_context *context, const test_system *system);

/** Evaluates forces and energy in the system's present configuration. */
results *host_evaluate(leyden_context *context, const test_system *system);

/** The same, in a context of its own. */
results *host_evaluate_afresh(const test_system *system, leyden_precision precision);

int64_t host_statistic(const leyden_context *context, leyden_statistic statistic);

#endif
