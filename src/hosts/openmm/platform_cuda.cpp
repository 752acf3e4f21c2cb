// The module for OpenMM's CUDA platform. leyden works in its CUDA context, and on its arrays.
#include "device_arrays.h"

#include <openmm/cuda/CudaContext.h>
#include <openmm/cuda/CudaKernelFactory.h>

using namespace leyden_openmm;

namespace
{

class CudaArrays : public DeviceArrays
{
  public:
    CudaArrays(const OpenMM::System &system, OpenMM::CudaContext &cuda)
        : DeviceArrays(system, cuda), cuda_(cuda)
    {
    }

    void set_default_options(leyden_options *options) const override
    {
        DeviceArrays::set_default_options(options);
        check(leyden_options_set_gpu(options, LEYDEN_CURRENT_GPU));
    }

  private:
    bool share_device(leyden_context *context) override
    {
        const leyden_device *device = leyden_context_device(context);
        if (!device) // a service computes
            return false;
        if (leyden_device_backend(device) == LEYDEN_BACKEND_CUDA) {
            check(leyden_set_stream(context, cuda_.getCurrentStream()));
            return true;
        }
        const std::string reason = leyden_device_fallback_reason(device);
        if (!reason.empty())
            tell_user("the pair forces are computed on the CPU, which is slow: " + reason);
        return false;
    }

    void *device_address(OpenMM::ArrayInterface &array) override
    {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers
        return reinterpret_cast<void *>(cuda_.unwrap(array).getDevicePointer());
    }

    OpenMM::CudaContext &cuda_;
};

std::unique_ptr<PlatformArrays> make_arrays(OpenMM::ContextImpl &context)
{
    const auto *data = static_cast<OpenMM::CudaPlatform::PlatformData *>(context.getPlatformData());
    return std::make_unique<CudaArrays>(context.getSystem(), *data->contexts.front());
}

} // namespace

extern "C" void leyden_openmm_serve_cuda()
{
    serve_platform("CUDA", std::make_unique<OpenMM::CudaKernelFactory>(), make_arrays);
}
