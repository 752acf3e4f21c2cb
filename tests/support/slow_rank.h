/* Makes slices move when a test wants them to. */
#ifndef TESTS_SUPPORT_SLOW_RANK_H
#define TESTS_SUPPORT_SLOW_RANK_H

#include "team.h"

/** Stands in for the stopwatch: at the next list, one rank seems ten times slower than the rest. */
void pretend_to_be_slow(const team *crew, int slow_rank);

#endif
