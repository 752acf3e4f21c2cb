// The module for OpenMM's OpenCL platform, whose memory leyden cannot use.
#include "device_arrays.h"

#include <openmm/opencl/OpenCLContext.h>
#include <openmm/opencl/OpenCLKernelFactory.h>

using namespace leyden_openmm;

static std::unique_ptr<PlatformArrays> make_arrays(OpenMM::ContextImpl &context)
{
    const auto *data =
        static_cast<OpenMM::OpenCLPlatform::PlatformData *>(context.getPlatformData());
    return std::make_unique<DeviceArrays>(context.getSystem(), *data->contexts.front());
}

extern "C" void leyden_openmm_serve_opencl()
{
    serve_platform("OpenCL", std::make_unique<OpenMM::OpenCLKernelFactory>(), make_arrays);
}
