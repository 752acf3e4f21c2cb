/* Memory for tests, which have no use for a failed allocation. */
#include "allocation.h"

#include <stdio.h>
#include <stdlib.h>

void *allocate_zeros(int64_t count, size_t size)
{
    void *memory = calloc(count > 0 ? (size_t)count : 1, size);
    if (memory == NULL) {
        perror("test");
        abort();
    }
    return memory;
}
