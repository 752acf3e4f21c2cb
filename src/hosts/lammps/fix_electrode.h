// fix electrode/conp, conq and thermo with the suffix /leyden.
#ifndef LEYDEN_LAMMPS_FIX_ELECTRODE_H
#define LEYDEN_LAMMPS_FIX_ELECTRODE_H

#include "coupling.h"
#include "electrode_words.h"
#include "marsaglia.h"

#include "fix.h"

#include <map>

namespace leyden_lammps
{

class Takeover;

/// Names the electrodes, sets their potentials or charges, and gives ELECTRODE's outputs. The
/// charges are solved for in the evaluation that the pair style begins.
class FixElectrode : public Fix
{
  public:
    FixElectrode(LAMMPS *lammps, int count, char **words);
    ~FixElectrode() override;

    int setmask() override
    {
        return FixConst::PRE_FORCE | FixConst::END_OF_STEP;
    }
    void init() override;
    void setup_pre_force(int) override
    {
        is_time_step = true;
    }
    void pre_force(int) override
    {
        is_time_step = true;
    }
    void setup(int) override
    {
        record(true);
    }
    void end_of_step() override
    {
        record(false);
    }
    int modify_param(int count, char **words) override;
    double compute_scalar() override;
    double compute_vector(int electrode) override
    {
        return potentials[electrode];
    }
    double compute_array(int electrode, int column) override;
    int pack_forward_comm(int count, int *atoms, double *buffer, int, int *) override;
    void unpack_forward_comm(int count, int first, double *buffer) override;

    // For the takeover, in the order of their calls. All are collective.
    bool has_new_total();
    /// Appends the numbers that differ if the electrodes would.
    void describe(std::vector<double> &key, Interests &interests) const;
    void add_to(leyden_model *model, const Roster &roster, const Units &units);
    /// Sets this evaluation's potentials or charges.
    void control(Coupling &present);
    void take_results(const Coupling &present, bool for_ghosts);
    /// Takes the terms of the potentials and the field from energies by atom.
    void remove_source_energies(const Coupling &present, double *energies) const;

  private:
    int size() const
    {
        return static_cast<int>(given.groups.size());
    }
    int bit_of(int electrode) const;
    bool holds_charges() const
    {
        return given.control != ElectrodeWords::POTENTIALS;
    }
    bool is_free_slab() const;
    void set_widths(leyden_model *model, const Roster &roster) const;
    void record(bool starts_run);
    void warn_of_net_charge();
    void warn_of_boundary(const Coupling &present);
    void remove_field_energies(const Coupling &present, double *energies) const;
    void apply(const std::vector<double> &values);
    void solve();
    void find_matrices();
    std::vector<double> read_settings();
    std::vector<double> advance(double voltage);

    const ElectrodeWords given;
    const std::shared_ptr<Takeover> takeover;
    std::map<int, double> thomas_fermi; // by type: the length squared over the volume, 1/angstrom
    Marsaglia noise;
    double total = 0, electrolyte_charge = 0;
    bool is_time_step = false, is_mobile = false, has_warned = false;
    std::optional<std::array<double, 2>> heights; // the electrodes' range, until it is checked

    Coupling *coupling = nullptr;                              // that of the latest evaluation
    std::vector<double> targets, applied, charges, potentials; // the first is what the input sets
    std::vector<double> capacitances, elastances; // as ELECTRODE's array has them; empty until read
    bool is_reading_settings = false, has_solved = false;
};

} // namespace leyden_lammps

#endif
