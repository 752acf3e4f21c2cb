// A context at work in a LAMMPS instance, in LAMMPS's units. The suffix's styles and the `leyden`
// command both compute through it.
#ifndef LEYDEN_LAMMPS_COUPLING_H
#define LEYDEN_LAMMPS_COUPLING_H

#include "keywords.h"
#include "local_atoms.h"

#include <cmath>
#include <memory>

namespace leyden_lammps
{

template <typename Handle, void (*destroy)(Handle *)> struct Destroyer {
    void operator()(Handle *handle) const
    {
        destroy(handle);
    }
};
template <typename Handle, void (*destroy)(Handle *)>
using Owned = std::unique_ptr<Handle, Destroyer<Handle, destroy>>;
using Model = Owned<leyden_model, leyden_model_destroy>;

/// The sizes of LAMMPS's units, in leyden's. Lengths are in angstroms.
struct Units {
    double energy, time;
    double charge = 1; // less in a dielectric
    double volt = LEYDEN_VOLT;

    static bool are_supported(LAMMPS *lmp);
    /// Stops if they are not supported.
    static Units of(LAMMPS *lmp);
};

/// Keywords that free themselves.
struct Keywords : keywords {
    /// @param first  the model's file, which the others follow
    Keywords(LAMMPS *lmp, int count, char *const *first);
    Keywords(const Keywords &) = delete;
    ~Keywords()
    {
        keywords_free(this);
    }
};

/// The part of a request that LAMMPS's flags for energy and virial call for.
int request_for(int energy_flags, int virial_flags);

/// All calls that are not const are collective.
class Coupling
{
  public:
    Coupling(LAMMPS *lmp, const leyden_model *model, const keywords &given, const Units &sizes);

    /// Prints which workers compute.
    void announce() const;

    /// @return false if the roster is out of date
    bool follow_atoms(const Roster &roster);

    void begin(int wanted);
    /// Adds the forces, if they were requested, and writes the electrode atoms' charges.
    void end();

    /// Sets a potential in volts, or a charge.
    leyden_status set_electrode(int electrode, bool is_charge, double value);

    // Results of the latest evaluation.
    bool has(int part) const
    {
        return (request & part) != 0;
    }
    double energy(leyden_term term) const;
    double charge(int electrode) const;
    double potential(int electrode) const;
    /// On rank 0 alone, since LAMMPS sums over the ranks.
    void add_virial(double virial[6]) const;
    void add_atom_energies(double *energies) const;
    void add_atom_virials(double **virials) const;

    leyden_context *context() const
    {
        return owned_context.get();
    }
    const LocalAtoms &local_atoms() const
    {
        return atoms;
    }
    const instance &ranks() const
    {
        return lammps;
    }

    const Units units;

  private:
    instance lammps;
    Owned<leyden_watch, leyden_watch_destroy> watch;
    Owned<leyden_context, leyden_context_destroy> owned_context;
    LocalAtoms atoms;
    const int num_atoms;
    const bool has_boundary;
    double bottom = NAN; // nm, as the context knows it
    int request = 0;
};

} // namespace leyden_lammps

#endif
