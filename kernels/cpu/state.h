/* What the CPU backend keeps between operations. */
#ifndef LEYDEN_CPU_STATE_H
#define LEYDEN_CPU_STATE_H

#include "backend.h"

#include <omp.h>
#include <stdatomic.h>

enum { CACHE_LINE = 64 };

/* A loop over fewer light items than this takes less time than waking the other threads. */
enum { FEW_ITEMS = 512 };

/* Fixed-point forces on one slot. The fourth word makes them one vector. */
typedef uint64_t slot_sums __attribute__((vector_size(4 * sizeof(uint64_t))));

/* What one thread owns. */
typedef struct cpu_worker {
    slot_sums *forces; /* by slot; zero between operations */
    bool *touched;     /* by block: whether any of those is in use */

    /* What is left of this thread's share of a loop; see shares.h. */
    _Alignas(CACHE_LINE) atomic_int next_item;
    int end_item;
} cpu_worker;

typedef struct cpu_state {
    int threads, instruction_set;

    const worker_team *team; /* NULL until prepared */

    backend_status status;
    char message[DESCRIPTION_SIZE];

    bool times_own_turns;
    int stage;
    double stage_start, stage_seconds[MAX_STAGES];

    void *scratch;
    size_t scratch_bytes;

    cpu_worker *workers; /* NULL until prepared */

    /* These two belong to a variant, which also says how to release them. */
    struct neighbour_list *list;
    struct pme_state *pme;
    void (*release_variant)(struct cpu_state *state);
} cpu_state;

/* Zeros aligned to a cache line, or NULL. Pages that are never written take no memory. */
void *cpu_allocate_zeros(size_t bytes);
void cpu_free(void *pointer);

/* Keeps the first failure for wait(). Not for use in a parallel region, nor are the next two. */
void cpu_fail(cpu_state *state, backend_status status, const char *message);

/* As cpu_allocate_zeros(), but NULL is a failure of the state that names the purpose. */
void *cpu_require(cpu_state *state, size_t bytes, const char *purpose);

/* Memory with any content, until the operation ends. NULL is a failure of the state. */
void *cpu_scratch(cpu_state *state, size_t bytes);

static inline int lesser(int a, int b)
{
    return a < b ? a : b;
}

static inline int greater(int a, int b)
{
    return a > b ? a : b;
}

/* How many pieces of a given size cover `count` items. */
static inline int pieces_of(int count, int size)
{
    return count / size + (count % size != 0);
}

#endif
