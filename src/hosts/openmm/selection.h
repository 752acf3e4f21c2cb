// Decides which of a System's forces leyden takes.
#ifndef LEYDEN_HOSTS_OPENMM_SELECTION_H
#define LEYDEN_HOSTS_OPENMM_SELECTION_H

#include "pair_forces.h"

#include <functional>

namespace leyden_openmm
{

// Makes a leyden context for some forces, in place of an earlier one. If it throws, the earlier one
// stays.
using Attempt = std::function<void(const ForceList &forces, const Extras &extras)>;

// Makes attempts, of which the last that succeeds has the forces that leyden takes. All forces of
// one class are taken, or none, and a line tells the user of each class that is left. Throws if the
// extras need such a class.
//
// `refusal` is a reason to take nothing, or empty.
void select_forces(const OpenMM::System &system, const Extras &wanted, const std::string &refusal,
                   const Attempt &attempt);

} // namespace leyden_openmm

#endif
