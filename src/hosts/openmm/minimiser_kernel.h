// Stands in front of OpenMM's minimiser. A new structure often has atoms so close that their forces
// do not fit leyden's integer sums. OpenMM's own kernels then part them, and leyden goes on.
#ifndef LEYDEN_HOSTS_OPENMM_MINIMISER_KERNEL_H
#define LEYDEN_HOSTS_OPENMM_MINIMISER_KERNEL_H

#include <openmm/Kernel.h>
#include <openmm/kernels.h>

namespace leyden_openmm
{

class MinimiserKernel : public OpenMM::MinimizeKernel
{
  public:
    MinimiserKernel(const OpenMM::Platform &owner, const OpenMM::Kernel &stock)
        : MinimizeKernel(Name(), owner), stock_(stock)
    {
    }

    void initialize(const OpenMM::System &system) override;
    void execute(OpenMM::ContextImpl &context, double tolerance, int max_iterations,
                 OpenMM::MinimizationReporter *reporter) override;

    // Whether this thread is parting atoms, so that a Context which it makes must not use leyden.
    static bool needs_stock_kernels();

  private:
    OpenMM::Kernel stock_;
};

} // namespace leyden_openmm

#endif
