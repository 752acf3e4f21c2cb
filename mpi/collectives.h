/* Collectives on device memory, in the order of the device's work: NCCL for CUDA, MPI for the CPU.
 * They do nothing on one rank. */
#ifndef LEYDEN_MPI_COLLECTIVES_H
#define LEYDEN_MPI_COLLECTIVES_H

#include "mpi/binding.h"

typedef struct collectives collectives;

/* What a CPU does while it waits: one short piece of work, or false if there is none left. Either
 * all ranks give such work to a collective, or none does. */
typedef struct idle_work {
    bool (*do_some)(void *data);
    void *data;
} idle_work;

typedef struct collective_table {
    leyden_status (*open)(collectives *links, const binding *bound);
    void (*close)(collectives *links);
    leyden_status (*check)(const collectives *links);
    leyden_status (*run)(const collectives *links, const collective *what, void *stream,
                         const idle_work *meanwhile);
} collective_table;

struct collectives {
    const collective_table *table; /* NULL on one rank */
    const ranks *group;
    void *handle;
};

leyden_status collectives_open(const ranks *group, const binding *bound, collectives *links);
/* If the watch is broken, this ends the collectives that are under way. */
void collectives_close(collectives *links);

/* Reports a failure of collectives that are queued. */
leyden_status collectives_check(const collectives *links);

/* `meanwhile` may be NULL. */
leyden_status run_collective(const collectives *links, const collective *what, void *stream,
                             const idle_work *meanwhile);

static inline void *word_at(const collective *what, void *words, int64_t index)
{
    return (char *)words + (size_t)index * what->word_size;
}

/* Names the libraries behind the collectives by index; false past the last. */
bool collectives_dependency(int index, char description[DESCRIPTION_SIZE]);

const collective_table *mpi_collectives(void);
const collective_table *nccl_collectives(void); /* this and the next in builds with CUDA */
void describe_nccl(char description[DESCRIPTION_SIZE]);

#endif
