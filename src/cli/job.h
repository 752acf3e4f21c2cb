/* The ranks that run the program, and how they come to fail together, with one message. */
#ifndef LEYDEN_CLI_JOB_H
#define LEYDEN_CLI_JOB_H

#include "leyden.h"

#include <stdbool.h>

int job_rank(void);
int job_size(void);

/* Records why this rank fails. The arguments may include failure_message(). */
void record_failure(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *failure_message(void);

/* Records the cause and yields false: return FAILURE("%s has no frames", path); */
#define FAILURE(...) (record_failure(__VA_ARGS__), false)

/* Whether a call to the library succeeded. If not, records the library's message. */
static inline bool succeeded(leyden_status status)
{
    return status == LEYDEN_SUCCESS || FAILURE("%s", leyden_error_message());
}

/* Collective. Gives every rank the message of the first rank that failed, if one did. */
bool any_rank_failed(bool failed);

/* Collective. Whatever can fail on one rank alone passes through here before the next collective
 * call, so that no rank waits for one that has given up. */
static inline bool all_ranks(bool ok)
{
    return !any_rank_failed(!ok) && ok;
}

/* Zeroed memory, for a count of 0 too. NULL records a failure. */
void *allocate_array(size_t count, size_t size);

/* Makes room for the entry at index `count` of an array that only this function has allocated.
 * Returns the array, or records a failure and returns NULL, which leaves the old one valid. */
void *extend_array(void *array, size_t count, size_t size);

#endif
