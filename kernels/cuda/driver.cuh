// The calls of the driver's own interface that the runtime has no equal of. They are looked up at
// run time, so that the library needs no driver to start. Without a driver each is null.
#ifndef LEYDEN_CUDA_DRIVER_CUH
#define LEYDEN_CUDA_DRIVER_CUH

#include <cuda.h>
#include <dlfcn.h>

#define DRIVER_CALLS(EACH)                                                                         \
    EACH(cuCtxGetCurrent)                                                                          \
    EACH(cuCtxSetCurrent)                                                                          \
    EACH(cuModuleLoadData) EACH(cuModuleGetFunction) EACH(cuModuleUnload) EACH(cuLaunchKernel)

namespace gpu
{

struct driver_interface {
#define DECLARE(name) decltype(&::name) name;
    DRIVER_CALLS(DECLARE)
#undef DECLARE
};

inline driver_interface look_up_driver()
{
    driver_interface found = {};
    if (void *library = dlopen("libcuda.so.1", RTLD_NOW)) {
#define LOOK_UP(name) found.name = reinterpret_cast<decltype(&::name)>(dlsym(library, #name));
        DRIVER_CALLS(LOOK_UP)
#undef LOOK_UP
    }
    return found;
}

inline const driver_interface &driver()
{
    static const driver_interface found = look_up_driver();
    return found;
}

} // namespace gpu

#endif
