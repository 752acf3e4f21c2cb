// A rank's atoms as a context knows them. A usual step only compares LAMMPS's arrays with copies.
#ifndef LEYDEN_LAMMPS_LOCAL_ATOMS_H
#define LEYDEN_LAMMPS_LOCAL_ATOMS_H

#include "roster.h"

namespace leyden_lammps
{

class LocalAtoms
{
  public:
    /// Tells the context of atoms that migrated or were wrapped. Collective.
    /// @return false if the roster is out of date; the context then knows nothing new
    bool follow(const instance &lammps, const Roster &roster, leyden_context *context);

    /// Copies the solved charges into LAMMPS's array.
    /// @param unit  LAMMPS's unit of charge, in leyden's
    void write_charges(LAMMPS *lmp, leyden_context *context, double unit);

    std::vector<int> ids;             // leyden's
    std::vector<int> electrode_atoms; // local indices

  private:
    bool identify(const Atom &atom, const Roster &roster);
    void send_images(LAMMPS *lmp, leyden_context *context);

    bool is_known = false; // to the context
    std::vector<tagint> tags;
    std::vector<imageint> images;
    std::vector<int> types, masks, flags;
    std::vector<double> charges, solved_charges;
};

} // namespace leyden_lammps

#endif
