// The words of fix electrode/conp, conq and thermo.
#ifndef LEYDEN_LAMMPS_ELECTRODE_WORDS_H
#define LEYDEN_LAMMPS_ELECTRODE_WORDS_H

#include "messages.h"

#include <optional>
#include <vector>

namespace leyden_lammps
{

/// The value of an equal-style variable, as rank 0 finds it. Collective.
double read_variable(const instance &lammps, const std::string &name);

/// A number, or v_name.
struct Setting {
    double number = 0;
    std::string variable;

    double value(LAMMPS *lmp) const
    {
        return variable.empty() ? number : read_variable({lmp}, variable);
    }
};

struct ElectrodeWords {
    /// @param words  those of the fix command, from its id on
    ElectrodeWords(LAMMPS *lmp, int count, char **words);

    enum { POTENTIALS, CHARGES, THERMOPOTENTIOSTAT } control;
    std::vector<int> groups;
    std::vector<Setting> settings; // for each group, in volts or e
    double eta = 0;                // 1/angstrom
    int eta_vector = -1;           // the custom vector that replaces it
    bool is_symmetric = false, has_field = false, has_inverse = true, has_matrix = true;
    std::optional<Setting> total;
    double temperature = 0, time_constant = 0;
    int seed = 1;
};

} // namespace leyden_lammps

#endif
