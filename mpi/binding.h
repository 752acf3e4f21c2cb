/* Which backend the ranks use, and which device and how many threads each takes. */
#ifndef LEYDEN_MPI_BINDING_H
#define LEYDEN_MPI_BINDING_H

#include "backend.h"
#include "mpi/ranks.h"

typedef struct binding {
    leyden_backend kind;
    const backend_table *backend;
    int device, instruction_set, threads;
    bool shares_gpus;  /* some two ranks have the same GPU */
    bool shares_cores; /* this node's ranks outnumber their cores */
    bool lacks_code;   /* the CPU stands in for a GPU that the build cannot use */
    char fallback_reason[DESCRIPTION_SIZE];
} binding;

/* Collective. `gpu` is NO_GPU, and `threads` is 0, to let the binding choose. */
leyden_status bind_rank(const ranks *group, leyden_backend wanted, int gpu, int threads,
                        binding *bound);

/* Collective. Where the group's `num_workers` workers on this node start among its GPUs, so that
 * they avoid those of the job's other communicators. It may be more than there are GPUs. */
leyden_status find_first_gpu(const ranks *group, int num_workers, int *first);

/* Has bind_rank() take this GPU for this rank, on the communicator and on its duplicates. */
leyden_status reserve_gpu(MPI_Comm comm, int device);

/* The CUDA backend, or NULL in a build without it. */
const backend_table *optional_cuda_backend(void);

#endif
