// All that differs between OpenMM's platforms: where a Context keeps its positions and forces.
#ifndef LEYDEN_HOSTS_OPENMM_PLATFORM_ARRAYS_H
#define LEYDEN_HOSTS_OPENMM_PLATFORM_ARRAYS_H

#include "library.h"

#include <openmm/KernelFactory.h>

namespace leyden_openmm
{

class PlatformArrays
{
  public:
    virtual ~PlatformArrays() = default;

    // Why leyden cannot serve this Context at all. Empty if it can.
    virtual std::string refusal() const
    {
        return "";
    }

    // Chooses the backend and the precision that suit the platform.
    virtual void set_default_options(leyden_options *options) const = 0;

    // Says that leyden takes over periodic forces, while the Context is being made.
    virtual void keep_atoms_wrapped(double /* cutoff */)
    {
    }

    // Has the calls below use a new leyden context.
    virtual void attach(leyden_context *context) = 0;

    // Takes part in OpenMM's computation of forces and energy. The energy is either returned, or
    // handed to OpenMM when that computation ends.
    virtual double contribute(const double box[9], int request) = 0;

    // Evaluates outside such a computation, and so without forces.
    virtual void evaluate(const double box[9], int request) = 0;

    // Ends an evaluation that an exception in another force has left open.
    virtual void abandon_evaluation()
    {
    }

    // The particle that is leyden's local atom `index`.
    virtual int particle_at(int index) const
    {
        return index;
    }

    // Make the platform's device the current one, and the earlier one again.
    virtual void enter_device()
    {
    }
    virtual void leave_device()
    {
    }
};

class OnDevice
{
  public:
    explicit OnDevice(PlatformArrays &arrays) : arrays_(arrays)
    {
        arrays_.enter_device();
    }
    OnDevice(const OnDevice &) = delete;
    OnDevice &operator=(const OnDevice &) = delete;
    ~OnDevice()
    {
        arrays_.leave_device();
    }

  private:
    PlatformArrays &arrays_;
};

inline double energy_if_requested(leyden_context *context, int request)
{
    double energy = 0;
    if (request & LEYDEN_ENERGY)
        check(leyden_get_energy(context, LEYDEN_TERM_TOTAL, &energy));
    return energy;
}

using ArraysMaker = std::unique_ptr<PlatformArrays> (*)(OpenMM::ContextImpl &context);

// For the Reference and CPU platforms.
std::unique_ptr<PlatformArrays> make_cpu_arrays(OpenMM::ContextImpl &context);

// Puts leyden's kernels in front of a platform's own, which `stock` makes.
void serve_platform(const std::string &name, std::unique_ptr<OpenMM::KernelFactory> stock,
                    ArraysMaker make_arrays);

} // namespace leyden_openmm

#endif
