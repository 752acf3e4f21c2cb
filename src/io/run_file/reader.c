/* Memory that lives as long as the reading of a run file. */
#include "io/run_file/reader.h"

#include <stdlib.h>

struct run_allocation {
    struct run_allocation *older;
    void *memory;
};

void *run_allocate(run_reader *reader, size_t count, size_t size)
{
    struct run_allocation *allocation = malloc(sizeof *allocation);
    void *memory = calloc(count ? count : 1, size);
    if (!allocation || !memory) {
        free(memory);
        free(allocation);
        set_error_message("%s: no memory for %zu values", reader->root->path, count);
        return NULL;
    }
    *allocation = (struct run_allocation){reader->allocations, memory};
    reader->allocations = allocation;
    return memory;
}

void run_free_allocations(run_reader *reader)
{
    while (reader->allocations) {
        struct run_allocation *allocation = reader->allocations;
        reader->allocations = allocation->older;
        free(allocation->memory);
        free(allocation);
    }
}
