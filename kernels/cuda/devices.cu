// The GPUs in sight, and which of them is current for the calling thread.
#include "cuda/driver.cuh"
#include "cuda/operations.cuh"

#include <cstdio>

namespace gpu
{

// The runtime's current device follows from the driver's current context, and the caller's need not
// be a primary one.
static thread_local CUcontext callers_context;
static thread_local bool has_callers_context;

static CUcontext current_context()
{
    CUcontext context = nullptr;
    if (driver().cuCtxGetCurrent)
        (void)driver().cuCtxGetCurrent(&context);
    return context;
}

static void keep_callers_context()
{
    if (!has_callers_context && driver().cuCtxGetCurrent) {
        callers_context = current_context();
        has_callers_context = true;
    }
}

static cudaError_t select_device(int device)
{
    keep_callers_context();
    return cudaSetDevice(device);
}

bool enter_context(state &s, CUcontext context)
{
    if (!context)
        return check(s, select_device(s.device), "selecting the GPU");
    keep_callers_context();
    if (driver().cuCtxSetCurrent(context) == CUDA_SUCCESS)
        return true;
    fail(s, BACKEND_FAILED, "the host's CUDA context no longer exists");
    return false;
}

bool choose_context(state &s, context_use use)
{
    keep_callers_context();
    s.own_context = use == WORK_IN_CURRENT_CONTEXT ? callers_context : nullptr;
    if (!enter_context(s, s.own_context))
        return false;
    if (use == WORK_BESIDE_CURRENT_CONTEXT && callers_context != current_context())
        s.host_context = callers_context;
    return true;
}

int current_device()
{
    int device = 0;
    (void)cudaGetDevice(&device);
    return device;
}

void activate(void *opaque)
{
    state &s = state_of(opaque);
    enter_context(s, s.own_context);
}

void deactivate()
{
    if (has_callers_context)
        (void)driver().cuCtxSetCurrent(callers_context);
    has_callers_context = false;
}

int count_devices(char reason[DESCRIPTION_SIZE])
{
    int count = 0, version = 0;
    const cudaError_t result = cudaGetDeviceCount(&count);
    (void)cudaDriverGetVersion(&version);
    if (result == cudaSuccess && count > 0)
        return count;
    if (version == 0)
        snprintf(reason, DESCRIPTION_SIZE, "there is no CUDA driver");
    else
        snprintf(reason, DESCRIPTION_SIZE, "there is no usable GPU (%s)",
                 cudaGetErrorString(result));
    (void)cudaGetLastError();
    return 0;
}

void identify_device(int device, char identity[DESCRIPTION_SIZE])
{
    cudaDeviceProp properties = {};
    (void)cudaGetDeviceProperties(&properties, device);
    for (int i = 0; i < 16; i++)
        snprintf(identity + 2 * i, 3, "%02x", static_cast<unsigned char>(properties.uuid.bytes[i]));
}

// It is compiled for the same architectures as every other kernel.
__global__ static void do_nothing()
{
}

// A GPU that fails in another way is left for open() to report.
bool has_code_for(int device, char reason[DESCRIPTION_SIZE])
{
    cudaFuncAttributes attributes = {};
    keep_callers_context();
    cudaError_t result = device < 0 ? cudaSuccess : select_device(device);
    device = current_device();
    if (result == cudaSuccess)
        result = cudaFuncGetAttributes(&attributes, do_nothing);
    (void)cudaGetLastError();
    if (result != cudaErrorNoKernelImageForDevice && result != cudaErrorInvalidDeviceFunction &&
        result != cudaErrorUnsupportedPtxVersion)
        return true;
    cudaDeviceProp properties = {};
    (void)cudaGetDeviceProperties(&properties, device);
    snprintf(reason, DESCRIPTION_SIZE,
             "this build has no code for GPU %d, %.100s: build leyden with "
             "-DCMAKE_CUDA_ARCHITECTURES=%d%d",
             device, properties.name, properties.major, properties.minor);
    return false;
}

} // namespace gpu
