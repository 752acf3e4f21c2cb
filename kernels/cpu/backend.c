/* The CPU backend's table, and its state: failures, memory and the times of stages. */
#include "cpu/accumulate.h"
#include "cpu/operations.h"

#include <fftw3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct {
    const operation_table *mixed_pairs, *double_pairs;
} variants[LEYDEN_NUM_INSTRUCTION_SETS] = {
    {&cpu_table_mixed_0, &cpu_table_double_0},
#if LEYDEN_NUM_INSTRUCTION_SETS > 1
    {&cpu_table_mixed_1, &cpu_table_double_1},
#endif
#if LEYDEN_NUM_INSTRUCTION_SETS > 2
    {&cpu_table_mixed_2, &cpu_table_double_2},
#endif
};

/* calloc() leaves fresh pages untouched, so the thread that first writes one gets it in its own
 * NUMA node. The byte before the aligned address holds its distance from calloc()'s. */
void *cpu_allocate_zeros(size_t bytes)
{
    unsigned char *start = bytes < SIZE_MAX / 2 ? calloc(bytes + CACHE_LINE, 1) : NULL;
    if (!start)
        return NULL;
    const size_t distance = CACHE_LINE - (uintptr_t)start % CACHE_LINE;
    start[distance - 1] = (unsigned char)distance;
    return start + distance;
}

void cpu_free(void *pointer)
{
    unsigned char *aligned = pointer;
    if (aligned)
        free(aligned - aligned[-1]);
}

void cpu_fail(cpu_state *state, backend_status status, const char *message)
{
    if (state->status != BACKEND_OK)
        return;
    state->status = status;
    snprintf(state->message, sizeof state->message, "%s", message);
}

void *cpu_require(cpu_state *state, size_t bytes, const char *purpose)
{
    void *memory = cpu_allocate_zeros(bytes);
    if (!memory) {
        char message[DESCRIPTION_SIZE];
        snprintf(message, sizeof message, "there is no memory for %s (%.3g GB)", purpose,
                 (double)bytes * 1e-9);
        cpu_fail(state, BACKEND_OUT_OF_MEMORY, message);
    }
    return memory;
}

void *cpu_scratch(cpu_state *state, size_t bytes)
{
    if (!state->scratch || bytes > state->scratch_bytes) {
        cpu_free(state->scratch);
        state->scratch = cpu_require(state, bytes, "scratch arrays");
        state->scratch_bytes = bytes;
    }
    return state->scratch;
}

static int count_devices(char reason[DESCRIPTION_SIZE])
{
    reason[0] = '\0';
    return 1;
}

static void identify_device(int device, char identity[DESCRIPTION_SIZE])
{
    (void)device;
    snprintf(identity, DESCRIPTION_SIZE, "cpu");
}

static void *open_state(int device, context_use use, int instruction_set, int threads,
                        char description[DESCRIPTION_SIZE])
{
    (void)device, (void)use;
    const int best = cpu_instruction_set();
    if (best < 0) {
        snprintf(description, DESCRIPTION_SIZE,
                 "LEYDEN_INSTRUCTION_SET must be portable, avx2 or avx512");
        return NULL;
    }
    cpu_state *state = calloc(1, sizeof *state);
    if (!state) {
        snprintf(description, DESCRIPTION_SIZE, "there is no memory for the CPU backend");
        return NULL;
    }
    state->threads = greater(threads, 1);
    state->instruction_set = lesser(greater(instruction_set, 0), best);
    state->stage = -1;
    cpu_describe(state->instruction_set, state->threads, description);
    return state;
}

/* A rank whose environment names no known set fails in open(), where it can say so. */
static int best_instruction_set(void)
{
    return greater(cpu_instruction_set(), 0);
}

static void close_state(void *opaque)
{
    cpu_state *state = opaque;
    if (!state)
        return;
    if (state->release_variant)
        state->release_variant(state);
    cpu_release_workers(state);
    cpu_free(state->scratch);
    free(state);
}

static const operation_table *precision(void *opaque, bool use_double)
{
    const int set = ((const cpu_state *)opaque)->instruction_set;
    return use_double ? variants[set].double_pairs : variants[set].mixed_pairs;
}

static bool dependency(int index, char description[DESCRIPTION_SIZE])
{
    switch (index) {
    case 0:
        snprintf(description, DESCRIPTION_SIZE, "OpenMP %d", _OPENMP);
        return true;
    case 1:
        snprintf(description, DESCRIPTION_SIZE, "%s", fftw_version);
        return true;
    case 2:
        cpu_describe_blas(description);
        return true;
    default:
        return false;
    }
}

static void activate(void *opaque)
{
    (void)opaque;
}

static backend_status report_failure(void *opaque, char message[DESCRIPTION_SIZE])
{
    cpu_state *state = opaque;
    const backend_status status = state->status;
    if (status != BACKEND_OK)
        memcpy(message, state->message, DESCRIPTION_SIZE);
    state->status = BACKEND_OK;
    return status;
}

static bool has_failed(void *opaque)
{
    return ((const cpu_state *)opaque)->status != BACKEND_OK;
}

static void *allocate(void *opaque, size_t bytes, bool pinned)
{
    (void)opaque;
    (void)pinned;
    return cpu_allocate_zeros(bytes);
}

static void release(void *opaque, void *pointer, bool pinned)
{
    (void)opaque;
    (void)pinned;
    cpu_free(pointer);
}

/* A thread owns one stretch of a large copy, because one core cannot fill the memory channels. */
static void copy(void *opaque, void *target, const void *source, size_t bytes)
{
    enum { LARGE_COPY_BYTES = 1 << 22 }; /* below this, waking the other threads gains nothing */
    const cpu_state *state = opaque;
    const int threads = state->threads;
    const uintptr_t to = (uintptr_t)target, from = (uintptr_t)source;
    const bool overlaps = (to > from ? to - from : from - to) < bytes;
    if (bytes < LARGE_COPY_BYTES || overlaps) {
        if (bytes > 0)
            memmove(target, source, bytes);
        return;
    }
    const size_t share = bytes / (size_t)threads;
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int thread = 0; thread < threads; thread++) {
        const size_t first = (size_t)thread * share;
        memcpy((char *)target + first, (const char *)source + first,
               thread == threads - 1 ? bytes - first : share);
    }
}

static void clear(void *opaque, void *target, size_t bytes)
{
    (void)opaque;
    memset(target, 0, bytes);
}

static void mark_stage(void *opaque, int stage)
{
    cpu_state *state = opaque;
    struct timespec time = {0};
    (void)clock_gettime(state->times_own_turns ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &time);
    const double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (state->stage >= 0 && state->stage < MAX_STAGES)
        state->stage_seconds[state->stage] += now - state->stage_start;
    state->stage = stage;
    state->stage_start = now;
}

static void time_own_turns(void *opaque)
{
    ((cpu_state *)opaque)->times_own_turns = true;
}

static void collect_stages(void *opaque, double seconds[MAX_STAGES])
{
    cpu_state *state = opaque;
    mark_stage(state, -1);
    for (int stage = 0; stage < MAX_STAGES; stage++) {
        seconds[stage] += state->stage_seconds[stage];
        state->stage_seconds[stage] = 0;
    }
}

const backend_table *cpu_backend(void)
{
    static const backend_table table = {
        .is_cpu = true,
        .count_devices = count_devices,
        .identify_device = identify_device,
        .instruction_set = best_instruction_set,
        .open = open_state,
        .close = close_state,
        .precision = precision,
        .dependency = dependency,
        .activate = activate,
        .wait = report_failure,
        .has_failed = has_failed,
        .allocate = allocate,
        .release = release,
        .free_memory = cpu_free_memory,
        .copy = copy,
        .clear = clear,
        .mark_stage = mark_stage,
        .time_own_turns = time_own_turns,
        .collect_stages = collect_stages,
        .sum_rows = cpu_sum_rows,
        .restrict_nodes = cpu_restrict_nodes,
        .add_back = cpu_add_back,
    };
    return &table;
}
