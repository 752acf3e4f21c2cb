/* What the test programs' main function offers to their tests. */
#ifndef TESTS_SUPPORT_MAIN_H
#define TESTS_SUPPORT_MAIN_H

#include <leyden.h>

/** The backend that LEYDEN_TEST_BACKEND names. */
leyden_backend test_backend(void);

/** Sleeps until all ranks of the job have called it. If a test has failed on this rank, others may
 *  be waiting for it inside a collective call, so it prints the failure and ends the job. */
void meet_all_ranks(void);

#endif
