// The kernels that are compiled at run time: making, loading and launching them.
#include "cuda/driver.cuh"
#include "cuda/law_compiler.h"
#include "cuda/operations.cuh"

namespace gpu
{

static int architecture_of(state &s)
{
    int major = 0, minor = 0;
    check(s, cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, s.device),
          "querying the GPU");
    check(s, cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, s.device),
          "querying the GPU");
    return 10 * major + minor;
}

char *write_law(void *opaque, const atom_arrays *atoms, const pair_law *law, bool use_double)
{
    state &s = state_of(opaque);
    char *source = write_law_source(architecture_of(s), atoms, law, use_double);
    if (!source)
        fail(s, BACKEND_OUT_OF_MEMORY, "out of memory");
    return source;
}

void *compile_law(void *opaque, const char *source, size_t *bytes)
{
    state &s = state_of(opaque);
    char failure[DESCRIPTION_SIZE] = "";
    void *binary = compile_law_source(architecture_of(s), source, bytes, failure);
    if (!binary)
        fail(s, BACKEND_FAILED, failure);
    return binary;
}

void unload_law(state &s)
{
    if (s.law.module)
        (void)driver().cuModuleUnload(static_cast<CUmodule>(s.law.module));
    s.law = {};
}

// A model without electrodes has no kernels for them.
bool load_law(void *opaque, const void *binary)
{
    state &s = state_of(opaque);
    unload_law(s);
    CUmodule module = nullptr;
    if (!driver().cuModuleLoadData || driver().cuModuleLoadData(&module, binary) != CUDA_SUCCESS)
        return false;
    s.law.module = module;
    for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++) {
        for (int energy = 0; energy <= 1; energy++) {
            CUfunction function = nullptr;
            if (driver().cuModuleGetFunction(&function, module, law_kernel_names[set][energy]) ==
                CUDA_SUCCESS)
                s.law.functions[set][energy] = function;
        }
    }
    return s.law.functions[ELECTROLYTE_ATOMS][0] != nullptr;
}

// The driver and the runtime number their errors alike.
void launch_compiled(state &s, void *function, unsigned blocks, void **arguments)
{
    if (blocks == 0 || s.status != BACKEND_OK)
        return;
    const CUresult result = driver().cuLaunchKernel(static_cast<CUfunction>(function), blocks, 1, 1,
                                                    WARP, 1, 1, 0, s.stream, arguments, nullptr);
    check(s, static_cast<cudaError_t>(result), "launching the expressions' kernel");
}

} // namespace gpu
