/* Compares results, within limits that follow from the precision and the tolerance. */
#ifndef TESTS_SUPPORT_COMPARISON_H
#define TESTS_SUPPORT_COMPARISON_H

#include "oracle.h"
#include "results.h"
#include "system.h"

/** Forces, charges, potentials, radii and every term of the energy are the oracle's. */
void assert_matches_oracle(const results *actual, const oracle *answer, const test_system *system,
                           leyden_precision precision);

/** Two of leyden's results differ by rounding alone. The oracle gives only the scales. */
void assert_equal_to_rounding(const results *actual, const results *expected, const oracle *answer,
                              const test_system *system, leyden_precision precision);

/** The same where either may come from conjugate gradients at tight_cg_tolerance(). */
void assert_equal_to_convergence(const results *actual, const results *expected,
                                 const oracle *answer, const test_system *system,
                                 leyden_precision precision);

void assert_same_bits(const results *actual, const results *expected);

/** Evaluates the system's present configuration in two contexts. */
void assert_next_frames_have_the_same_bits(leyden_context *context, leyden_context *reference,
                                           const test_system *system);

/** Evaluates a context's next frame and holds it to the oracle. */
void assert_next_frame_is_right(leyden_context *context, const test_system *system,
                                leyden_precision precision);

/** Holds a fresh context of each precision to the oracle. */
void assert_right_in_both_precisions(const test_system *system);

/** The same with each solver. */
void assert_right_in_every_variant(const test_system *system);

#endif
