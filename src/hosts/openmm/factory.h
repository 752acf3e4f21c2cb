// Says whether new Contexts get leyden's kernels, and finds the Contexts that have them.
#ifndef LEYDEN_HOSTS_OPENMM_FACTORY_H
#define LEYDEN_HOSTS_OPENMM_FACTORY_H

#include "coupling.h"

namespace leyden_openmm
{

// Without settings, new Contexts get OpenMM's own kernels.
void use_for_new_contexts(std::optional<Settings> settings);

// For a forked process, which must not speak to its parent's followers. From now on, new Contexts
// get OpenMM's kernels whatever the settings.
void leave_job();

// Null for a Context that was made while leyden was disabled.
std::shared_ptr<Coupling> coupling_of(OpenMM::Context &context);

void close_all_couplings();

} // namespace leyden_openmm

#endif
