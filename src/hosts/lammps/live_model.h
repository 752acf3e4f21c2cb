// The model that a LAMMPS instance's present styles and atoms describe.
#ifndef LEYDEN_LAMMPS_LIVE_MODEL_H
#define LEYDEN_LAMMPS_LIVE_MODEL_H

#include "coupling.h"
#include "pair_law.h"

namespace leyden_lammps
{

/// What a model takes from the pair and kspace styles, in LAMMPS's units.
struct ForceField {
    PairLaw law;
    bool has_coulomb = false, is_slab = false;
    TypeTable<unsigned char> coulomb_terms; // how many styles give each pair of types one
    double cutoff = 0, tolerance = 0;
    std::array<double, 4> coulomb_weights{}, law_weights{};
    int oxygen = 0, hydrogen = 0;                         // the types of four-site water, if any
    double site_distance = 0, bond_length = 0, angle = 0; // its shape; the last in radians

    /// Of each hydrogen.
    double site_weight() const
    {
        return oxygen > 0 ? site_distance / (2 * bond_length * std::cos(angle / 2)) : 0;
    }

    /// Numbers that differ if the model would, apart from its tolerance. They include the
    /// exclusions of neigh_modify.
    std::vector<double> key(LAMMPS *lmp) const;
};

struct LiveModel {
    Model model;
    bool has_wall = false;
    /// By id: the energy that a shift takes from scaled pairs in LAMMPS, and not in leyden.
    std::vector<double> shifts;
};

/// The groups that neigh_modify exclude names, as bits of the mask.
int excluded_groups(LAMMPS *lmp);

/// Stops if LAMMPS would leave a pair of charges without its real-space term, or give it two.
/// @return whether that happens within the electrodes, which leyden computes whole all the same
bool check_coulomb_pairs(LAMMPS *lmp, const ForceField &field, const Roster &roster);

/// Builds all but the electrodes. Collective.
LiveModel build_model(LAMMPS *lmp, const ForceField &field, const Roster &roster,
                      const Units &units);

} // namespace leyden_lammps

#endif
