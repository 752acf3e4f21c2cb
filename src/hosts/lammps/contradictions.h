// Holds a run file to the LAMMPS input that names it. Each function is collective, and stops LAMMPS
// with an error if the two disagree.
#ifndef LEYDEN_LAMMPS_CONTRADICTIONS_H
#define LEYDEN_LAMMPS_CONTRADICTIONS_H

#include "coupling.h"

namespace leyden_lammps
{

/// The atoms' number, ids, types and charges. Marks the roster's electrode atoms.
void compare_atoms(LAMMPS *lmp, const leyden_model *model, const keywords &given, Roster &roster);

/// The bonds, special_bonds, and the coefficients that pair_style zero has ignored.
void compare_pairs(LAMMPS *lmp, const leyden_model *model, const keywords &given,
                   const Roster &roster);

/// The boundary, and the styles, fixes and computes that cannot go with a run file.
void compare_styles(LAMMPS *lmp, const leyden_model *model, const keywords &given);

/// An output must not be one of the model's files, nor `input` if that is given.
void refuse_to_overwrite(LAMMPS *lmp, const leyden_model *model, const char *keyword,
                         const char *path, const char *input = nullptr);

} // namespace leyden_lammps

#endif
