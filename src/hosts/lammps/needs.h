// What the rest of an input needs of the pair style. A fix or compute that is not known here is
// taken to need everything, so an unknown one costs time and never a wrong number.
#ifndef LEYDEN_LAMMPS_NEEDS_H
#define LEYDEN_LAMMPS_NEEDS_H

#include "messages.h"

#include <initializer_list>

namespace leyden_lammps
{

/// Whether a style has one of the names. A name that ends in * stands for all that begin so.
bool is_among(const std::string &style, std::initializer_list<const char *> names);

/// Whether a pair style's name shows a term that depends on charges.
bool acts_on_charges(const std::string &pair_style);

/// The pair cutoff, in angstroms, with which LAMMPS keeps enough ghost atoms for this run. It is
/// infinite if something may look at pairs. Collective, as are the next two.
double needed_reach(LAMMPS *lmp);

/// The groups, as bits of the mask, whose atoms a fix moves.
int integrated_groups(LAMMPS *lmp);

/// Whether a step without output may use the forces on atoms of these groups.
bool uses_forces_on(LAMMPS *lmp, int groups);

/// How far apart, in angstroms, two atoms may come whose short-range law special_bonds scales by
/// a fraction. Collective.
double reach_of_scaled_pairs(LAMMPS *lmp);

/// Whether a fix or compute may strain the atoms and their ghosts, and leave the box as it is.
bool strains_ghosts(LAMMPS *lmp);

/// Whether any atom is in both sets of groups.
bool groups_overlap(LAMMPS *lmp, int first, int second);

/// Stops for the integrators and accelerators that cannot take leyden's forces.
void refuse_foreign_steps(LAMMPS *lmp);

} // namespace leyden_lammps

#endif
