// The CUDA backend's table, its state, its memory and its failures.
#include "cuda/operations.cuh"

#include <cstdio>
#include <cstring>
#include <new>
#include <nvrtc.h>

namespace gpu
{

static bool fail(state &s, bool is_memory, const char *what, const char *library, const char *text,
                 int code)
{
    if (s.status == BACKEND_OK) {
        s.status = is_memory ? BACKEND_OUT_OF_MEMORY : BACKEND_FAILED;
        snprintf(s.message, sizeof s.message, "%s: %s (%s error %d)", what,
                 is_memory ? "out of memory" : text, library, code);
    }
    (void)cudaGetLastError();
    return false;
}

void fail(state &s, backend_status status, const char *message)
{
    if (s.status == BACKEND_OK) {
        s.status = status;
        snprintf(s.message, sizeof s.message, "%s", message);
    }
}

bool check(state &s, cudaError_t result, const char *what)
{
    return result == cudaSuccess || fail(s, result == cudaErrorMemoryAllocation, what, "CUDA",
                                         cudaGetErrorString(result), result);
}

bool check(state &s, cufftResult result, const char *what)
{
    return result == CUFFT_SUCCESS ||
           fail(s, result == CUFFT_ALLOC_FAILED, what, "cuFFT", "failed", result);
}

bool check(state &s, cublasStatus_t result, const char *what)
{
    return result == CUBLAS_STATUS_SUCCESS || fail(s, result == CUBLAS_STATUS_ALLOC_FAILED, what,
                                                   "cuBLAS", cublasGetStatusString(result), result);
}

bool check(state &s, cusolverStatus_t result, const char *what)
{
    return result == CUSOLVER_STATUS_SUCCESS ||
           fail(s, result == CUSOLVER_STATUS_ALLOC_FAILED, what, "cuSOLVER", "failed", result);
}

static bool finish(state &s, cudaStream_t stream, const char *what)
{
    const wait_guard &guard = s.guard;
    cudaError_t result =
        guard.may_wait_on ? cudaStreamQuery(stream) : cudaStreamSynchronize(stream);
    for (bool is_new = true; result == cudaErrorNotReady; is_new = false) {
        if (!guard.may_wait_on(guard.data, is_new)) {
            fail(s, BACKEND_FAILED, "the wait for the GPU was given up");
            return false;
        }
        result = cudaStreamQuery(stream);
    }
    s.is_lost = s.is_lost || result != cudaSuccess;
    return check(s, result, what);
}

static bool finish_stream(void *opaque)
{
    state &s = state_of(opaque);
    return finish(s, s.stream, "running kernels");
}

static bool finish_peek(void *opaque)
{
    state &s = state_of(opaque);
    return finish(s, s.peek_stream, "running kernels") && s.status == BACKEND_OK;
}

// Before a CUDA call that waits for all the device's work, out of the guard's sight.
static bool may_block(state &s)
{
    for (cudaStream_t each : s.streams)
        if (s.guard.may_wait_on && !finish(s, each, "running kernels"))
            return false;
    return true;
}

static void guard_waits(void *opaque, wait_guard guard)
{
    state_of(opaque).guard = guard;
}

static void *allocate(void *opaque, size_t bytes, bool pinned)
{
    state &s = state_of(opaque);
    void *pointer = nullptr;
    if ((pinned ? cudaHostAlloc(&pointer, bytes, cudaHostAllocMapped)
                : cudaMalloc(&pointer, bytes)) != cudaSuccess) {
        (void)cudaGetLastError();
        return nullptr;
    }
    if (pinned)
        memset(pointer, 0, bytes);
    else if (check(s, cudaMemsetAsync(pointer, 0, bytes, s.stream), "clearing memory"))
        finish(s, s.stream, "clearing memory");
    return pointer;
}

static void release(void *opaque, void *pointer, bool pinned)
{
    if (may_block(state_of(opaque)))
        (void)(pinned ? cudaFreeHost(pointer) : cudaFree(pointer));
}

bool reallocate_bytes(state &s, void **pointer, size_t bytes, const char *what)
{
    release(&s, *pointer, false);
    *pointer = bytes > 0 ? allocate(&s, bytes, false) : nullptr;
    return bytes == 0 || *pointer || check(s, cudaErrorMemoryAllocation, what);
}

static size_t free_memory(void *opaque)
{
    size_t free_bytes = 0, total_bytes = 0;
    check(state_of(opaque), cudaMemGetInfo(&free_bytes, &total_bytes), "asking for free memory");
    return free_bytes;
}

static bool is_mapped(const void *pointer)
{
    cudaPointerAttributes attributes = {};
    if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess)
        (void)cudaGetLastError();
    return attributes.type == cudaMemoryTypeHost && attributes.devicePointer == pointer;
}

static void unpin(void *opaque, void *pointer)
{
    if (may_block(state_of(opaque)) && cudaHostUnregister(pointer) != cudaSuccess)
        (void)cudaGetLastError();
}

// Some systems map registered memory at another address, which is of no use to the kernels.
static bool pin(void *pointer, size_t bytes)
{
    const bool is_registered =
        cudaHostRegister(pointer, bytes, cudaHostRegisterMapped) == cudaSuccess;
    if (is_registered && is_mapped(pointer))
        return true;
    if (is_registered)
        (void)cudaHostUnregister(pointer);
    (void)cudaGetLastError();
    return false;
}

static bool is_pageable(const void *pointer)
{
    cudaPointerAttributes attributes = {};
    if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess)
        (void)cudaGetLastError();
    return attributes.type == cudaMemoryTypeUnregistered;
}

static void copy(void *opaque, void *target, const void *source, size_t bytes)
{
    state &s = state_of(opaque);
    // A copy to pageable memory returns only when it is done.
    if (s.guard.may_wait_on && is_pageable(target) && !finish_stream(opaque))
        return;
    check(s, cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, s.stream), "copying");
}

static void clear(void *opaque, void *target, size_t bytes)
{
    state &s = state_of(opaque);
    check(s, cudaMemsetAsync(target, 0, bytes, s.stream), "clearing memory");
}

static backend_status wait(void *opaque, char message[DESCRIPTION_SIZE])
{
    state &s = state_of(opaque);
    finish(s, s.streams[MAIN_STREAM], "running kernels");
    const backend_status status = s.is_lost ? BACKEND_LOST : s.status;
    if (status != BACKEND_OK)
        memcpy(message, s.message, sizeof s.message);
    s.status = BACKEND_OK;
    return status;
}

static bool has_failed(void *opaque)
{
    return state_of(opaque).status != BACKEND_OK;
}

static int instruction_set()
{
    return 0;
}

static void close(void *opaque)
{
    state &s = state_of(opaque);
    activate(opaque);
    if (s.solver)
        cusolverDnDestroy(s.solver);
    if (s.blas)
        cublasDestroy(s.blas);
    destroy_batch_plans(s.pme);
    void *const arrays[] = {s.pme.fft_tables,
                            s.pme.deconvolutions,
                            s.pme.influence,
                            s.pme.halfway,
                            s.pme.potentials,
                            s.pme.charges,
                            s.pme.cells,
                            s.list.pools[1].entries,
                            s.list.pools[1].headers,
                            s.list.pools[0].entries,
                            s.list.pools[0].headers,
                            s.list.unit_counts,
                            s.list.stretch_bounds,
                            s.list.segment_bounds,
                            s.list.block_bounds,
                            s.list.cluster_bounds,
                            s.sort.scratch,
                            s.sort.sorted_ids,
                            s.sort.ids,
                            s.sort.sorted_keys,
                            s.sort.keys,
                            s.finished_blocks};
    for (void *array : arrays)
        (void)cudaFree(array);
    close_streams(s);
    unload_law(s);
    delete &s;
}

static void *open(int device, context_use use, int, int, char description[DESCRIPTION_SIZE])
{
    state *s = new (std::nothrow) state();
    if (!s) {
        snprintf(description, DESCRIPTION_SIZE, "out of memory");
        return nullptr;
    }
    s->device = device;
    cudaDeviceProp properties = {};
    if (choose_context(*s, use) &&
        check(*s, cudaGetDeviceProperties(&properties, device), "querying the GPU") &&
        open_streams(*s) &&
        reallocate(*s, s->finished_blocks, sizeof(unsigned), "opening the GPU")) {
        snprintf(description, DESCRIPTION_SIZE, "GPU %d, %.200s", device, properties.name);
        return s;
    }
    memcpy(description, s->message, DESCRIPTION_SIZE);
    close(s);
    return nullptr;
}

static const operation_table *precision(void *, bool use_double)
{
    return use_double ? table_double() : table_mixed();
}

static bool dependency(int index, char description[DESCRIPTION_SIZE])
{
    int version[3] = {CUDART_VERSION / 1000, CUDART_VERSION / 10 % 100, CUDART_VERSION % 10};
    const libraryPropertyType parts[3] = {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL};
    const char *const names[] = {"CUDA", "cuFFT", "cuSOLVER", "cuBLAS", "NVRTC"};
    if (index < 0 || index > 4)
        return false;
    for (int i = 0; i < 3; i++) {
        if (index == 1)
            cufftGetProperty(parts[i], &version[i]);
        else if (index == 2)
            cusolverGetProperty(parts[i], &version[i]);
        else if (index == 3)
            cublasGetProperty(parts[i], &version[i]);
    }
    if (index == 4)
        nvrtcVersion(&version[0], &version[1]);
    snprintf(description, DESCRIPTION_SIZE, "%s %d.%d.%d", names[index], version[0], version[1],
             version[2]);
    return true;
}

static backend_table make_table()
{
    backend_table table = {};
#define SET(name) table.name = name
    SET(count_devices), SET(identify_device), SET(instruction_set), SET(open), SET(close);
    SET(precision), SET(dependency), SET(has_code_for), SET(activate), SET(deactivate), SET(wait);
    SET(allocate), SET(release), SET(free_memory), SET(copy), SET(clear), SET(pin), SET(unpin);
    SET(is_mapped), SET(follow_stream), SET(use_stream), SET(order_streams), SET(stream_handle);
    SET(replay), SET(finish_recording), SET(forget_recordings), SET(idle);
    SET(guard_waits), SET(finish_stream), SET(name_work), SET(has_failed);
    SET(current_device), SET(lead_stream), SET(peek), SET(finish_peek);
    SET(mark_stage), SET(collect_stages);
    SET(sum_rows), SET(restrict_nodes), SET(add_back);
#undef SET
    return table;
}

} // namespace gpu

const backend_table *cuda_backend(void)
{
    static const backend_table table = gpu::make_table();
    return &table;
}
