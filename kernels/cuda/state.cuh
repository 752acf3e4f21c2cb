// What the CUDA backend keeps for one device, and how its operations launch and fail.
#ifndef LEYDEN_CUDA_STATE_CUH
#define LEYDEN_CUDA_STATE_CUH

#include "backend.h"
#include "cuda/threads.cuh"

#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cufft.h>
#include <cusolverDn.h>

namespace gpu
{

constexpr int MAX_MARKS = 16384; // conjugate gradients make some dozens an iteration

struct sort_state {
    uint32_t *keys, *sorted_keys;
    int *ids, *sorted_ids;
    void *scratch;
    size_t scratch_bytes;
};

// What sizes a pool, in units.
struct pool_history {
    int allocated;
    double expected; // for the present slice
    double surplus;  // what a list needs over what is expected; 0 until one has been full
};

struct list_state {
    void *cluster_bounds, *block_bounds, *segment_bounds, *stretch_bounds;
    unit_pool pools[2];
    int *unit_counts; // by atom_set; past the capacity if the pool was too small
    pool_history histories[2];
    int64_t growths;
};

// The charges of the next convolution: integers that a spread has left, and those of a grid.
struct spread_cells {
    void *cells; // null if there are none
    bool is_narrow;
    double unit;
    const void *before; // null if the cells stand alone
    void *sums;         // where the two together are to stay, or null
    index_range planes; // of the cells
};

// Whether the kernels of pme_planes.cu and pme_sheets.cu serve the grid's planes, and its sheets.
// Else cuFFT does.
struct served_stages {
    bool has_planes, has_sheets;
    bool fits_planes; // in one block each
    int strip_width;  // of the sheets
    int processors;
};

enum batch_plan { PLANES_FORWARD, PLANES_BACKWARD, ALONG_A, NUM_BATCH_PLANS };

struct pme_state {
    pme_grid grid;
    double_box box;
    ewald_splitting splitting;
    void *cells; // integer charges; zero except from a spread until they are taken
    spread_cells spread;
    void *charges; // of the electrolyte
    void *potentials, *influence;
    void *halfway;          // a whole spectrum, between the transforms along c and b, or for cuFFT
    double *deconvolutions; // along a, then b, then c
    served_stages stages;
    void *fft_tables;
    cufftHandle plans[NUM_BATCH_PLANS];
    bool has_plan[NUM_BATCH_PLANS];
    tally *totals;
};

inline void destroy_batch_plans(pme_state &pme)
{
    for (int which = 0; which < NUM_BATCH_PLANS; which++) {
        if (pme.has_plan[which])
            cufftDestroy(pme.plans[which]);
        pme.has_plan[which] = false;
    }
}

// The driver's handles of the kernels that were compiled for expressions.
struct compiled_kernels {
    void *module;
    void *functions[2][2]; // by atom_set, and with the energy or not
};

struct state {
    int device;
    const worker_team *team;
    cudaStream_t streams[NUM_STREAMS], stream;
    cudaStream_t peek_stream;
    cudaEvent_t order_event;
    CUcontext own_context;  // null for the device's primary one
    CUcontext host_context; // null unless the host's stream is of another
    cudaEvent_t host_event; // of that context
    cudaGraphExec_t recordings[MAX_RECORDINGS];

    cudaEvent_t marks[MAX_MARKS];
    int marked_stages[MAX_MARKS], num_marks;

    backend_status status;
    char message[DESCRIPTION_SIZE];
    wait_guard guard;
    bool is_lost;
    uint64_t profiler_range; // 0 for none

    bool packs_kernels;      // see launch_as()
    bool chains_launches;    // see launch_chained()
    bool follows_collective; // the next launch, which NCCL's work is not made to overlap
    unsigned *finished_blocks;
    sort_state sort;
    list_state list;
    pme_state pme;
    compiled_kernels law;
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
};

inline state &state_of(void *opaque)
{
    return *static_cast<state *>(opaque);
}

// Each keeps the first failure for wait(), and returns whether the call succeeded.
bool check(state &s, cudaError_t result, const char *what);
bool check(state &s, cufftResult result, const char *what);
bool check(state &s, cublasStatus_t result, const char *what);
bool check(state &s, cusolverStatus_t result, const char *what);

void fail(state &s, backend_status status, const char *message);

// Zeroed memory for the backend's own use, in place of what `pointer` had. Failure sticks.
bool reallocate_bytes(state &s, void **pointer, size_t bytes, const char *what);

template <typename Item> bool reallocate(state &s, Item *&pointer, size_t bytes, const char *what)
{
    return reallocate_bytes(s, reinterpret_cast<void **>(&pointer), bytes, what);
}

inline unsigned blocks_for(int64_t items, int per_block = THREADS)
{
    return static_cast<unsigned>((items + per_block - 1) / per_block);
}

// Kernels share a multiprocessor only if they divide its memory alike between cache and shared
// memory. In a small system that matters more than the cache, so all then divide it as tiles do.
template <typename... Parameters, typename... Arguments>
void launch_as(state &s, void (*kernel)(Parameters...), cudaLaunchConfig_t config, bool is_chained,
               Arguments &&...arguments)
{
    if (config.gridDim.x == 0 || s.status != BACKEND_OK)
        return;
    cudaLaunchAttribute attributes[2] = {};
    config.stream = s.stream;
    config.attrs = attributes;
    if (is_chained && s.chains_launches && !s.follows_collective) {
        attributes[config.numAttrs].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[config.numAttrs++].val.programmaticStreamSerializationAllowed = 1;
    }
#if CUDART_VERSION >= 12080
    if (s.packs_kernels) {
        attributes[config.numAttrs].id = cudaLaunchAttributePreferredSharedMemoryCarveout;
        attributes[config.numAttrs++].val.sharedMemCarveout = cudaSharedmemCarveoutMaxShared;
    }
#endif
    s.follows_collective = false;
    check(s, cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

// Queues a kernel in the stream in use, unless its grid is empty or the state has failed.
template <typename Kernel, typename... Arguments>
void launch(state &s, Kernel kernel, dim3 grid, dim3 block, Arguments &&...arguments)
{
    launch_as(s, kernel, {grid, block, 0, nullptr, nullptr, 0}, false, arguments...);
}

// The same for a kernel that may start while the one before it in the stream still runs, which
// hides its launch. Each of its threads must call await_predecessor() before it writes to device
// memory, reads anything that that kernel may write, or returns.
template <typename Kernel, typename... Arguments>
void launch_chained(state &s, Kernel kernel, dim3 grid, dim3 block, size_t shared_bytes,
                    Arguments &&...arguments)
{
    launch_as(s, kernel, {grid, block, shared_bytes, nullptr, nullptr, 0}, true, arguments...);
}

// launch() with one thread an item.
template <typename Kernel, typename... Arguments>
void launch_each(state &s, Kernel kernel, int64_t items, Arguments &&...arguments)
{
    launch(s, kernel, blocks_for(items), THREADS, arguments...);
}

} // namespace gpu

#endif
