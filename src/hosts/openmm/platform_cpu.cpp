// The module for OpenMM's CPU platform.
#include "platform_arrays.h"

#include <openmm/cpu/CpuKernelFactory.h>
#include <openmm/kernels.h>
#include <openmm/reference/ReferenceKernelFactory.h>

using namespace OpenMM;

namespace
{

// The platform has its minimiser from the Reference platform.
class StockFactory : public KernelFactory
{
  public:
    KernelImpl *createKernelImpl(std::string name, const Platform &platform,
                                 ContextImpl &context) const override
    {
        return name == MinimizeKernel::Name()
                   ? ReferenceKernelFactory().createKernelImpl(name, platform, context)
                   : CpuKernelFactory().createKernelImpl(name, platform, context);
    }
};

} // namespace

extern "C" void leyden_openmm_serve_cpu()
{
    leyden_openmm::serve_platform("CPU", std::make_unique<StockFactory>(),
                                  leyden_openmm::make_cpu_arrays);
}
