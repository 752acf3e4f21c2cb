/* Drives leyden as a host on one rank would, and fails the test if a call fails. */
#ifndef TESTS_SUPPORT_HOST_H
#define TESTS_SUPPORT_HOST_H

#include "results.h"
#include "system.h"

/* Loop tests take their index as a leyden_precision. */
enum { NUM_PRECISIONS = 2, FORCES_AND_ENERGY = LEYDEN_FORCES | LEYDEN_ENERGY };

/** Options for the backend under test, with one thread. */
leyden_options *host_options(leyden_precision precision);

/* A variant is a precision with a solver. The first NUM_PRECISIONS have the matrix. */
enum { FIRST_CG_VARIANT = NUM_PRECISIONS, NUM_VARIANTS = 2 * NUM_PRECISIONS };

leyden_precision variant_precision(int variant);

/** kJ/mol/e: some ten times the rounding of a potential of 1000 kJ/mol/e in floats, and far less
 *  than any PME tolerance of these tests leaves in doubles. */
double tight_cg_tolerance(leyden_precision precision);

/** Like host_options(), and asks for one solver; conjugate gradients are tight. */
leyden_options *variant_options(int variant);

/** The same, with conjugate gradients that stop at a tolerance in kJ/mol/e. */
leyden_options *variant_options_within(int variant, double cg_tolerance);

/** A device of the backend under test, for this rank alone. */
leyden_device *host_device(void);

/** A context that has no local atoms yet. Destroys the options. */
leyden_context *host_context_on(const test_system *system, leyden_options *options, MPI_Comm comm);

/** A context for this rank alone, with all atoms in the order of their ids. Destroys the options.
 */
leyden_context *host_context(const test_system *system, leyden_options *options);

/** Makes all atoms local, in the order of their ids. */
void host_own_all_atoms(leyden_context *context, int num_atoms);

/** Forces and energy, and potentials if the system says so. */
int host_request(const test_system *system);

/** The latest evaluation's results; forces and charges are the local atoms', in local order. */
results *host_results(leyden_context *context, const test_system *system);

/** Evaluates forces and energy in the system's present configuration. */
results *host_evaluate(leyden_context *context, const test_system *system);

/** The same, in a context of its own. */
results *host_evaluate_afresh(const test_system *system, leyden_precision precision);

results *host_evaluate_variant(const test_system *system, int variant);

/** The status of creating a context, which is then destroyed. */
leyden_status host_try_model(const test_system *system);

int64_t host_statistic(const leyden_context *context, leyden_statistic statistic);

#endif
