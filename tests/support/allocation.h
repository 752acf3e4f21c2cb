/* Memory for tests, which have no use for a failed allocation. */
#ifndef TESTS_SUPPORT_ALLOCATION_H
#define TESTS_SUPPORT_ALLOCATION_H

#include <stddef.h>
#include <stdint.h>

/** Never NULL, even for a count of 0: it ends the program instead. Release it with free(). */
void *allocate_zeros(int64_t count, size_t size);

#endif
