// Stands in front of the kernel through which OpenMM reads and writes a Context's state. Every
// Context has one, which is made before the kernels of its forces, so it owns the Coupling.
#ifndef LEYDEN_HOSTS_OPENMM_STATE_KERNEL_H
#define LEYDEN_HOSTS_OPENMM_STATE_KERNEL_H

#include "coupling.h"

#include <openmm/kernels.h>

#include <cstring>
#include <iostream>

namespace leyden_openmm
{

class StateKernel : public OpenMM::UpdateStateDataKernel
{
    using Context = OpenMM::ContextImpl;
    using Vec3 = OpenMM::Vec3;
    using Vectors = std::vector<Vec3>;

    // Follows OpenMM's own part of a checkpoint, and only under a thermopotentiostat.
    struct Record {
        char mark[16] = "leyden charge 1";
        double charge = 0;
    };

  public:
    StateKernel(const OpenMM::Platform &owner, const OpenMM::Kernel &stock,
                std::shared_ptr<Coupling> coupling)
        : UpdateStateDataKernel(Name(), owner), handle_(stock),
          stock_(handle_.getAs<UpdateStateDataKernel>()), coupling_(std::move(coupling))
    {
    }

    void getForces(Context &context, Vectors &forces) override
    {
        coupling_->complete_forces();
        stock_.getForces(context, forces);
    }

    void createCheckpoint(Context &context, std::ostream &stream) override
    {
        stock_.createCheckpoint(context, stream);
        if (const std::optional<double> charge = coupling_->potentiostat_charge()) {
            Record record;
            record.charge = *charge;
            stream.write(reinterpret_cast<const char *>(&record), sizeof record);
        }
    }

    void loadCheckpoint(Context &context, std::istream &stream) override
    {
        stock_.loadCheckpoint(context, stream);
        coupling_->restore_potentiostat(stream ? read_charge(stream) : std::nullopt);
    }

    // The rest is OpenMM's own.

    void initialize(const OpenMM::System &system) override
    {
        stock_.initialize(system);
    }
    double getTime(const Context &context) const override
    {
        return stock_.getTime(context);
    }
    void setTime(Context &context, double time) override
    {
        stock_.setTime(context, time);
    }
    long long getStepCount(const Context &context) const override
    {
        return stock_.getStepCount(context);
    }
    void setStepCount(const Context &context, long long count) override
    {
        stock_.setStepCount(context, count);
    }
    void getPositions(Context &context, Vectors &positions, bool allow_periodic) override
    {
        stock_.getPositions(context, positions, allow_periodic);
    }
    void setPositions(Context &context, const Vectors &positions) override
    {
        stock_.setPositions(context, positions);
    }
    void getVelocities(Context &context, Vectors &velocities) override
    {
        stock_.getVelocities(context, velocities);
    }
    void setVelocities(Context &context, const Vectors &velocities) override
    {
        stock_.setVelocities(context, velocities);
    }
    void computeShiftedVelocities(Context &context, double shift, Vectors &velocities) override
    {
        stock_.computeShiftedVelocities(context, shift, velocities);
    }
    void getEnergyParameterDerivatives(Context &context,
                                       std::map<std::string, double> &derivatives) override
    {
        stock_.getEnergyParameterDerivatives(context, derivatives);
    }
    void getPeriodicBoxVectors(Context &context, Vec3 &a, Vec3 &b, Vec3 &c) const override
    {
        stock_.getPeriodicBoxVectors(context, a, b, c);
    }
    void setPeriodicBoxVectors(Context &context, const Vec3 &a, const Vec3 &b,
                               const Vec3 &c) override
    {
        stock_.setPeriodicBoxVectors(context, a, b, c);
    }

  private:
    // Leaves the stream as it was if no record comes next.
    static std::optional<double> read_charge(std::istream &stream)
    {
        const auto start = stream.tellg();
        Record record;
        if (stream.read(reinterpret_cast<char *>(&record), sizeof record) &&
            std::memcmp(record.mark, Record().mark, sizeof record.mark) == 0)
            return record.charge;
        stream.clear();
        stream.seekg(start);
        return std::nullopt;
    }

    OpenMM::Kernel handle_;
    UpdateStateDataKernel &stock_;
    const std::shared_ptr<Coupling> coupling_;
};

} // namespace leyden_openmm

#endif
