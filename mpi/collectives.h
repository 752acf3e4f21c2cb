/* Collectives on device memory, in the order of the device's work: NCCL for CUDA, MPI for the CPU.
 * All are in place, and do nothing on one rank. */
#ifndef LEYDEN_MPI_COLLECTIVES_H
#define LEYDEN_MPI_COLLECTIVES_H

#include "mpi/binding.h"

typedef struct collectives collectives;

typedef struct collective_table {
    leyden_status (*open)(collectives *links, const binding *bound);
    void (*close)(collectives *links);
    leyden_status (*sum)(const collectives *links, int64_t *values, size_t count);
    leyden_status (*broadcast)(const collectives *links, double *values, int count, int root);
    leyden_status (*gather_vectors)(const collectives *links, double *vectors, const int *starts);
} collective_table;

struct collectives {
    const collective_table *table; /* NULL on one rank */
    const ranks *group;
    void *stream, *handle;
};

leyden_status collectives_open(const ranks *group, const binding *bound, void *stream,
                               collectives *links);
void collectives_close(collectives *links);

/* Integers sum to the same bits in any order. So does a double to which other ranks add zeros. */
leyden_status all_reduce(const collectives *links, void *words, size_t count);

leyden_status broadcast(const collectives *links, double *values, int count, int root);

/* Rank r gives 3-vectors starts[r] to starts[r + 1] - 1, and every rank gets them all. */
leyden_status all_gather(const collectives *links, double *vectors, const int *starts);

/* Names the libraries behind the collectives by index; false past the last. */
bool collectives_dependency(int index, char description[DESCRIPTION_SIZE]);

const collective_table *mpi_collectives(void);
const collective_table *nccl_collectives(void); /* this and the next in builds with CUDA */
void describe_nccl(char description[DESCRIPTION_SIZE]);

#endif
