// A copy of the forces that leyden takes from a System, with the parameters that one Context has.
#ifndef LEYDEN_HOSTS_OPENMM_PAIR_FORCES_H
#define LEYDEN_HOSTS_OPENMM_PAIR_FORCES_H

#include "library.h"
#include "settings.h"

#include <openmm/ConstantPotentialForce.h>
#include <openmm/CustomNonbondedForce.h>
#include <openmm/NonbondedForce.h>
#include <openmm/System.h>

#include <set>
#include <vector>

namespace leyden_openmm
{

using ForceList = std::vector<const OpenMM::Force *>;

// The indices that OpenMM says may have changed; none if first > last.
struct Range {
    int first, last;
};

// What an update has changed, in the terms of leyden's setters.
struct Changes {
    std::vector<int> atoms;
    std::vector<double> charges;      // e, of those atoms
    std::map<int, double> potentials; // kJ/mol/e, by electrode
    std::optional<OpenMM::Vec3> field;
    bool need_new_model = false; // something has changed that has no setter
};

class PairForces
{
  public:
    PairForces(const OpenMM::System &system, const ForceList &forces, const Extras &extras);

    ModelHandle make_model();

    // Each takes from the script's force what OpenMM's own kernel would take.
    Changes update(const OpenMM::NonbondedForce &force, Range particles, Range exceptions);
    Changes update(const OpenMM::ConstantPotentialForce &force, Range particles, Range exceptions,
                   Range electrodes);
    Changes update(const OpenMM::CustomNonbondedForce &force, Range particles);

    void hold_charge(int electrode, double charge);

    // Replaces the charges outside the electrodes by the force's own, which are not rounded.
    void restore_fixed_charges(std::vector<double> &charges) const;

    // The System's forces that these are copies of.
    const ForceList &originals() const
    {
        return originals_;
    }
    const Extras &extras() const
    {
        return extras_;
    }
    // The script's System may have grown since.
    int num_particles() const
    {
        return system_.getNumParticles();
    }
    int num_electrodes() const
    {
        return static_cast<int>(electrodes_.size());
    }
    bool electrodes_are_frozen() const
    {
        return electrodes_are_frozen_;
    }
    // nm; 0 if the forces are not periodic.
    double periodic_cutoff() const
    {
        return periodic_cutoff_;
    }

  private:
    struct Electrode {
        std::set<int> atoms;
        double potential, width, thomas_fermi_scale;
    };

    template <typename Force> Force *add_copy(const OpenMM::Force *force);
    void read_electrodes();
    void choose_boundary(leyden_model *model);
    void update_electrodes(const OpenMM::ConstantPotentialForce &force, Range electrodes,
                           Changes &changes);
    void update_field(const OpenMM::ConstantPotentialForce &force, Changes &changes);

    ForceList originals_;
    Extras extras_;
    OpenMM::System system_; // owns the copies, in the order of their originals
    OpenMM::NonbondedForce *nonbonded_ = nullptr;
    OpenMM::ConstantPotentialForce *constant_potential_ = nullptr;
    std::vector<Electrode> electrodes_; // newer than those of constant_potential_
    Electrode incoming_{};              // keeps its set's memory from one update to the next
    std::vector<bool> in_electrode_;
    bool electrodes_are_frozen_ = false;
    double periodic_cutoff_ = 0;
};

} // namespace leyden_openmm

#endif
