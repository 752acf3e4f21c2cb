/* The one boundary between the engine and a device.
 *
 * Operations may only queue their work. They return no status: a failure sticks to the state, later
 * operations stay safe to call, and wait() reports it. So the engine reaches every collective,
 * whatever happens on one rank. No result may depend on the thread count or on the slice. */
#ifndef LEYDEN_BACKEND_H
#define LEYDEN_BACKEND_H

#include "operations/atoms.h"
#include "operations/electrodes.h"
#include "operations/exchange.h"
#include "operations/forces.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum backend_status {
    BACKEND_OK,
    BACKEND_OUT_OF_MEMORY,
    BACKEND_FAILED,
    BACKEND_LOST /* queued work will never run */
} backend_status;

/* Asked again and again while a device is waited for; false gives up, which fails the state. */
typedef struct wait_guard {
    bool (*may_wait_on)(void *data, bool is_new_wait);
    void *data;
} wait_guard;

/* Work in different streams may overlap. */
typedef enum work_stream {
    MAIN_STREAM,
    RECIPROCAL_STREAM,
    TILE_STREAM,
    ELECTRODE_TILE_STREAM,
    NUM_STREAMS
} work_stream;

enum { MAX_RECORDINGS = 129, MAX_STAGES = 640, DESCRIPTION_SIZE = 256 };

/* What a GPU's state does with the CUDA context that is current when it is opened. */
typedef enum context_use {
    IGNORE_CURRENT_CONTEXT,
    WORK_IN_CURRENT_CONTEXT,
    /* The host's stream is of that context, and the state works in the GPU's primary one. NCCL
     * makes the primary context current, so it cannot work in another. */
    WORK_BESIDE_CURRENT_CONTEXT
} context_use;

/* The computations of one precision, by the part of the engine that asks for them. */
typedef struct operation_table {
    size_t real_size; /* bytes of a float or a double */
    atom_operations atoms;
    force_operations forces;
    electrode_operations electrodes;
    exchange_operations exchange;
} operation_table;

/* What engine/queue needs: devices, memory, streams, recordings and timing. */
typedef struct backend_table {
    /* True if device memory is CPU memory and operations finish before they return. */
    bool is_cpu;

    /* The number of devices in sight; if 0, `reason` says why. */
    int (*count_devices)(char reason[DESCRIPTION_SIZE]);
    /* Text that is the same for two ranks of a node only if they share the device. */
    void (*identify_device)(int device, char identity[DESCRIPTION_SIZE]);
    /* Whether this build's kernels run on the device; if not, `reason` says what to do. It may make
     * the device current, and a negative one is the current one. NULL where is_cpu. */
    bool (*has_code_for)(int device, char reason[DESCRIPTION_SIZE]);
    /* The number of the device that is current for this thread. NULL where is_cpu. */
    int (*current_device)(void);
    /* The best instruction set here, from 0. Ranks open with the least of theirs. */
    int (*instruction_set)(void);
    /* Returns the state, or NULL. `description` names the device, or else the failure. */
    void *(*open)(int device, context_use use, int instruction_set, int threads,
                  char description[DESCRIPTION_SIZE]);
    void (*close)(void *state);
    const operation_table *(*precision)(void *state, bool use_double);
    /* Names the backend's libraries by index; false past the last. */
    bool (*dependency)(int index, char description[DESCRIPTION_SIZE]);

    /* Makes the device current for this thread. */
    void (*activate)(void *state);
    /* Gives the thread back what was current before the backend first changed it. NULL where
     * is_cpu. */
    void (*deactivate)(void);
    /* Finishes the main stream's work, then reports and forgets the first failure. */
    backend_status (*wait)(void *state, char message[DESCRIPTION_SIZE]);
    /* Whether a failure is known already, without waiting. */
    bool (*has_failed)(void *state);

    /* Zeros aligned to 64 bytes, or NULL, which is no failure of the state. */
    void *(*allocate)(void *state, size_t bytes, bool pinned);
    void (*release)(void *state, void *pointer, bool pinned);
    size_t (*free_memory)(void *state);
    /* Between any kinds of memory. A source in ordinary CPU memory may be reused at once. */
    void (*copy)(void *state, void *target, const void *source, size_t bytes);
    void (*clear)(void *state, void *target, size_t bytes);

    /* Streams, recordings and mapped memory. All of these are NULL where is_cpu. */
    /* Whether kernels can use this CPU memory where it is. */
    bool (*is_mapped)(const void *pointer);
    /* Makes that so until unpin(), or returns false, which is no failure of the state. */
    bool (*pin)(void *pointer, size_t bytes);
    void (*unpin)(void *state, void *pointer);
    /* What the main stream gets from now on starts after what a stream of the host's has now. */
    void (*follow_stream)(void *state, void *stream);
    /* What a stream of the host's gets from now on starts after what the main stream has now. */
    void (*lead_stream)(void *state, void *stream);
    /* Copies to pinned memory once the main stream's present work is done, without holding up its
     * later work. The second waits for that copy alone, and returns false if anything has failed.
     */
    void (*peek)(void *state, void *target, const void *source, size_t bytes);
    bool (*finish_peek)(void *state);
    void (*use_stream)(void *state, work_stream which);
    /* What `then` gets from now on starts after what `first` has now. */
    void (*order_streams)(void *state, work_stream first, work_stream then);
    /* The CUDA stream that is in use, for collectives. */
    void *(*stream_handle)(void *state);
    /* Keeps that stream busy for a time, in place of a collective. */
    void (*idle)(void *state, double seconds);
    /* Queues a recording and returns true, or starts to record it and returns false. */
    bool (*replay)(void *state, int recording);
    void (*finish_recording)(void *state, int recording); /* and queues it */
    void (*forget_recordings)(void *state);

    /* Watching a device; all three are NULL where is_cpu. */
    /* From now on waits poll the device and the guard, those in copy() and release() too. */
    void (*guard_waits)(void *state, wait_guard guard);
    /* Finishes the work of the stream in use; false if the device is lost or the guard gave up. */
    bool (*finish_stream)(void *state);
    /* For a profiler: work from here on has this name, or with NULL none. */
    void (*name_work)(void *state, const char *name);

    /* Work from here on belongs to a stage below MAX_STAGES, or to none if that is negative. */
    void (*mark_stage)(void *state, int stage);
    /* From now on a stage's time leaves out the turns that other processes have on its core. NULL
     * unless is_cpu. */
    void (*time_own_turns)(void *state);
    /* After wait(): adds the marked times to `seconds` and forgets them. */
    void (*collect_stages)(void *state, double seconds[MAX_STAGES]);

    /* The public building blocks, which need no context. */
    void (*sum_rows)(void *state, const row_sum_problem *problem);
    /* gather_entry() on each entry, and add_back_target() on each target. */
    void (*restrict_nodes)(void *state, const restriction_tables *tables, bool is_float,
                           const void *nodes, void *elements);
    void (*add_back)(void *state, const restriction_tables *tables, bool is_float,
                     const void *elements, void *nodes);
} backend_table;

static inline index_range even_share(index_range items, int part, int parts)
{
    const int64_t count = items.end - items.begin;
    const index_range share = {items.begin + (int)(count * part / parts),
                               items.begin + (int)(count * (part + 1) / parts)};
    return share;
}

const backend_table *cpu_backend(void);
const backend_table *cuda_backend(void); /* in builds with CUDA */

#ifdef __cplusplus
}
#endif

#endif
