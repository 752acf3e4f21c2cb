// The module for OpenMM's CPU platform.
#include "platform_arrays.h"

#include <openmm/cpu/CpuKernelFactory.h>

extern "C" void leyden_openmm_serve_cpu()
{
    leyden_openmm::serve_platform("CPU", std::make_unique<OpenMM::CpuKernelFactory>(),
                                  leyden_openmm::make_cpu_arrays);
}
