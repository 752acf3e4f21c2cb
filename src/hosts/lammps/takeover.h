// What the styles with the suffix /leyden share in one LAMMPS instance.
#ifndef LEYDEN_LAMMPS_TAKEOVER_H
#define LEYDEN_LAMMPS_TAKEOVER_H

#include "live_model.h"
#include "pair_leyden.h"
#include "run_record.h"

namespace leyden_lammps
{

class FixElectrode;
class KSpaceLeyden;

/// Keeps a context whose model is what LAMMPS's styles and atoms say now. The model is built at an
/// evaluation, when all commands have been read, so their order does not matter.
class Takeover
{
  public:
    explicit Takeover(LAMMPS *lammps) : lmp(lammps)
    {
    }
    /// The instance's own, which lives as long as one of its styles.
    static std::shared_ptr<Takeover> of(LAMMPS *lmp);

    void start_run();
    void begin(int eflag, int vflag);
    /// Adds the forces to the atoms, and the energy and the virial to a pair style's tallies.
    void end(Pair &tallies);
    /// Writes what the keyword `record` asks for at this step, if anything.
    void record(const ElectrodeReport &report, bool starts_run);

    /// The context as it is now, or none.
    const Coupling *present() const
    {
        return coupling.get();
    }

    // The styles enter and remove themselves.
    std::vector<PairLeyden *> pairs;
    KSpaceLeyden *kspace = nullptr;
    FixElectrode *electrodes = nullptr;
    bool settings_may_differ = true;

  private:
    ForceField read_force_field() const;
    void read_options();
    void follow_settings();
    void follow_atoms();
    void rebuild();
    void send_charges(const Roster &before);
    void add_energies(Pair &tallies) const;

    LAMMPS *const lmp;
    std::string option_words;
    std::unique_ptr<Keywords> options;
    ForceField field;
    Units units{};
    std::vector<double> key; // of the settings that the context has
    double tolerance = 0;    // likewise
    Interests interests;
    Roster roster;
    LiveModel live;
    std::unique_ptr<Coupling> coupling;
    SeriesFile series;
    int builds_in_run = 0;
    bool is_new_run = true, is_pending = false, needs_electrode_forces = true;
};

} // namespace leyden_lammps

#endif
