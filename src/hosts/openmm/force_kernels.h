// leyden's kernels for OpenMM's three classes of pair force. They only pass calls on to a Coupling.
#ifndef LEYDEN_HOSTS_OPENMM_FORCE_KERNELS_H
#define LEYDEN_HOSTS_OPENMM_FORCE_KERNELS_H

#include "coupling.h"

#include <openmm/internal/ConstantPotentialForceImpl.h>
#include <openmm/internal/NonbondedForceImpl.h>
#include <openmm/kernels.h>

#include <algorithm>

namespace leyden_openmm
{

template <typename Interface> class ForceKernel : public Interface
{
  public:
    ForceKernel(const OpenMM::Platform &owner, std::shared_ptr<Coupling> coupling)
        : Interface(Interface::Name(), owner), coupling_(std::move(coupling))
    {
    }

  protected:
    void serve(const OpenMM::Force &force)
    {
        const ForceList taken = coupling_->taken();
        if (std::find(taken.begin(), taken.end(), &force) == taken.end())
            throw Error("another plugin computes a " + force.getName() +
                        " that is not in the System: make this Context without leyden");
        computes_all_ = &force == taken.front();
    }

    double compute(bool include_forces, bool include_energy)
    {
        return computes_all_ ? coupling_->compute(include_forces, include_energy) : 0;
    }

    const std::shared_ptr<Coupling> coupling_;

  private:
    bool computes_all_ = false;
};

// leyden chooses its own splitting, grid and order of splines. A script is given OpenMM's choice,
// which has the same accuracy with the splines that setPMEParameters() implies.
struct PmeParameters {
    double alpha = 0;
    int grid[3] = {};

    void get(double &splitting, int &nx, int &ny, int &nz) const
    {
        if (alpha == 0)
            throw Error("getPMEParametersInContext: this Context does not use that kind of PME");
        splitting = alpha;
        nx = grid[0];
        ny = grid[1];
        nz = grid[2];
    }
};

class NonbondedKernel : public ForceKernel<OpenMM::CalcNonbondedForceKernel>
{
  public:
    using Force = OpenMM::NonbondedForce;
    using ForceKernel::ForceKernel;

    void initialize(const OpenMM::System &system, const Force &force) override
    {
        serve(force);
        if (force.getNonbondedMethod() == Force::PME)
            OpenMM::NonbondedForceImpl::calcPMEParameters(system, force, pme_.alpha, pme_.grid[0],
                                                          pme_.grid[1], pme_.grid[2], false);
    }

    // Reciprocal space is in the force's own group, or else there is none.
    double execute(OpenMM::ContextImpl &, bool include_forces, bool include_energy,
                   bool include_direct, bool) override
    {
        return include_direct ? compute(include_forces, include_energy) : 0;
    }

    void copyParametersToContext(OpenMM::ContextImpl &, const Force &force, int first_particle,
                                 int last_particle, int first_exception,
                                 int last_exception) override
    {
        coupling_->update([&](PairForces &forces) {
            return forces.update(force, {first_particle, last_particle},
                                 {first_exception, last_exception});
        });
    }

    void getPMEParameters(double &alpha, int &nx, int &ny, int &nz) const override
    {
        pme_.get(alpha, nx, ny, nz);
    }

    void getLJPMEParameters(double &alpha, int &nx, int &ny, int &nz) const override
    {
        PmeParameters().get(alpha, nx, ny, nz);
    }

  private:
    PmeParameters pme_;
};

class ConstantPotentialKernel : public ForceKernel<OpenMM::CalcConstantPotentialForceKernel>
{
  public:
    using Force = OpenMM::ConstantPotentialForce;
    using ForceKernel::ForceKernel;

    void initialize(const OpenMM::System &system, const Force &force) override
    {
        serve(force);
        OpenMM::ConstantPotentialForceImpl::calcPMEParameters(
            system, force, pme_.alpha, pme_.grid[0], pme_.grid[1], pme_.grid[2]);
    }

    double execute(OpenMM::ContextImpl &, bool include_forces, bool include_energy) override
    {
        return compute(include_forces, include_energy);
    }

    void copyParametersToContext(OpenMM::ContextImpl &, const Force &force, int first_particle,
                                 int last_particle, int first_exception, int last_exception,
                                 int first_electrode, int last_electrode) override
    {
        coupling_->update([&](PairForces &forces) {
            return forces.update(force, {first_particle, last_particle},
                                 {first_exception, last_exception},
                                 {first_electrode, last_electrode});
        });
    }

    void getPMEParameters(double &alpha, int &nx, int &ny, int &nz) const override
    {
        pme_.get(alpha, nx, ny, nz);
    }

    void getCharges(OpenMM::ContextImpl &, std::vector<double> &charges) override
    {
        charges = coupling_->charges();
    }

  private:
    PmeParameters pme_;
};

class CustomNonbondedKernel : public ForceKernel<OpenMM::CalcCustomNonbondedForceKernel>
{
  public:
    using Force = OpenMM::CustomNonbondedForce;
    using ForceKernel::ForceKernel;

    void initialize(const OpenMM::System &, const Force &force) override
    {
        serve(force);
    }

    double execute(OpenMM::ContextImpl &, bool include_forces, bool include_energy) override
    {
        return compute(include_forces, include_energy);
    }

    void copyParametersToContext(OpenMM::ContextImpl &, const Force &force, int first_particle,
                                 int last_particle) override
    {
        coupling_->update([&](PairForces &forces) {
            return forces.update(force, {first_particle, last_particle});
        });
    }
};

} // namespace leyden_openmm

#endif
