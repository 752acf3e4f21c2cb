// Offers leyden all of a System's pair forces, and then as many classes of them as it accepts.
#include "selection.h"

#include <algorithm>

using namespace OpenMM;

namespace leyden_openmm
{
namespace
{

struct ForceClass {
    std::string name;
    ForceList forces;
    bool is_needed; // by the extras
};

template <typename Kind> ForceList forces_of_class(const System &system)
{
    ForceList forces;
    for (int i = 0; i < system.getNumForces(); i++)
        if (dynamic_cast<const Kind *>(&system.getForce(i)))
            forces.push_back(&system.getForce(i));
    return forces;
}

bool has_ewald_sum(const Force *force)
{
    return dynamic_cast<const NonbondedForce &>(*force).getNonbondedMethod() >=
           NonbondedForce::Ewald;
}

// A script makes other Contexts beside the one that the extras are meant for, as Modeller does.
Extras extras_that_apply(Extras extras, const ForceList &constant_potential,
                         const ForceList &nonbonded)
{
    if (!constant_potential.empty())
        return extras;
    const bool is_slab = extras.boundary == LEYDEN_BOUNDARY_SLAB &&
                         std::any_of(nonbonded.begin(), nonbonded.end(), has_ewald_sum);
    return is_slab ? Extras{LEYDEN_BOUNDARY_SLAB, {}, {}} : Extras{};
}

// What leyden's reader lets pass, because a host of its own would not ask for it.
std::string find_obstacle(const ForceList &forces)
{
    const int group = forces.front()->getForceGroup();
    for (const Force *force : forces) {
        if (force->getForceGroup() != group)
            return "leyden computes one force group, and the pair forces are in groups " +
                   std::to_string(group) + " and " + std::to_string(force->getForceGroup());
        const auto *nonbonded = dynamic_cast<const NonbondedForce *>(force);
        if (nonbonded && has_ewald_sum(force) && nonbonded->getReciprocalSpaceForceGroup() >= 0 &&
            nonbonded->getReciprocalSpaceForceGroup() != group)
            return "its reciprocal space is in a force group of its own";
        const auto *custom = dynamic_cast<const CustomNonbondedForce *>(force);
        if (custom && custom->getNumEnergyParameterDerivatives() > 0)
            return "leyden does not compute energy parameter derivatives";
    }
    return "";
}

// Gives the reason for which leyden refuses the forces, or nothing if it has taken them.
std::string offer(const ForceList &forces, const Extras &extras, const Attempt &attempt)
{
    std::string obstacle = find_obstacle(forces);
    try {
        if (obstacle.empty())
            attempt(forces, extras);
    } catch (const Error &error) {
        if (error.status != LEYDEN_ERROR_UNSUPPORTED && error.status != LEYDEN_ERROR_MODEL)
            throw;
        obstacle = error.reason;
    }
    return obstacle;
}

ForceList joined(ForceList first, const ForceList &second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace

void select_forces(const System &system, const Extras &wanted, const std::string &refusal,
                   const Attempt &attempt)
{
    const ForceList constant_potential = forces_of_class<ConstantPotentialForce>(system);
    const ForceList nonbonded = forces_of_class<NonbondedForce>(system);
    const ForceList custom = forces_of_class<CustomNonbondedForce>(system);
    const ForceList all = joined(joined(constant_potential, nonbonded), custom);
    const Extras extras = extras_that_apply(wanted, constant_potential, nonbonded);
    if (all.empty() || (refusal.empty() && offer(all, extras, attempt).empty()))
        return;

    // OpenMM's own kernels would reach across a slab's faces.
    const bool is_slab = extras.boundary == LEYDEN_BOUNDARY_SLAB;
    const bool has_extras =
        extras.control_charges() ||
        extras.boundary.value_or(LEYDEN_BOUNDARY_PERIODIC) != LEYDEN_BOUNDARY_PERIODIC;
    const ForceClass classes[] = {{"ConstantPotentialForce", constant_potential, has_extras},
                                  {"NonbondedForce", nonbonded, is_slab},
                                  {"CustomNonbondedForce", custom, is_slab}};
    ForceList taken;
    for (const ForceClass &next : classes) {
        if (next.forces.empty())
            continue;
        const ForceList forces = joined(taken, next.forces);
        const std::string reason = refusal.empty() ? offer(forces, extras, attempt) : refusal;
        if (reason.empty())
            taken = forces;
        else if (next.is_needed)
            throw Error("what enable() asks for needs leyden to compute the " + next.name +
                        ", and it cannot: " + reason);
        else
            tell_user("OpenMM keeps the " + next.name + ": " + reason);
    }
}

} // namespace leyden_openmm
