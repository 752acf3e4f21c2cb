// The outputs of fix electrode/conp, conq and thermo, as ELECTRODE defines them.
#include "fix_electrode.h"

#include "takeover.h"

#include "atom.h"
#include "domain.h"
#include "force.h"
#include "kspace.h"

#include <numeric>

namespace leyden_lammps
{
namespace
{

// Gauss-Jordan, for the few rows of a matrix between electrodes.
std::vector<double> inverse_of(std::vector<double> matrix, int size)
{
    std::vector<double> inverse(matrix.size());
    for (int row = 0; row < size; row++)
        inverse[row * (size + 1)] = 1;
    for (int pivot = 0; pivot < size; pivot++) {
        const double diagonal = matrix[pivot * (size + 1)];
        for (int k = 0; k < size; k++) {
            matrix[pivot * size + k] /= diagonal;
            inverse[pivot * size + k] /= diagonal;
        }
        for (int row = 0; row < size; row++) {
            const double factor = row == pivot ? 0 : matrix[row * size + pivot];
            for (int k = 0; k < size; k++) {
                matrix[row * size + k] -= factor * matrix[pivot * size + k];
                inverse[row * size + k] -= factor * inverse[pivot * size + k];
            }
        }
    }
    return inverse;
}

} // namespace

void FixElectrode::take_results(const Coupling &present, bool for_ghosts)
{
    for (int electrode = 0; electrode < size(); electrode++) {
        charges[electrode] = present.charge(electrode);
        potentials[electrode] = holds_charges() ? present.potential(electrode) : applied[electrode];
    }
    if (for_ghosts)
        comm->forward_comm(this);
    warn_of_net_charge();
    if (given.has_field && heights)
        warn_of_boundary(present);
}

void FixElectrode::record(bool starts_run)
{
    takeover->record(
        {given, thomas_fermi, targets, charges, potentials, total + electrolyte_charge},
        starts_run);
}

// ELECTRODE's field leaves no voltage across the box's faces, and leyden's none across the empty
// gap. Those are one place unless an electrode atom lies between them.
void FixElectrode::warn_of_boundary(const Coupling &present)
{
    double bottom = 0;
    check_locally(lmp, leyden_get_setting(present.context(), LEYDEN_SETTING_BOTTOM, &bottom));
    const auto period_of = [&](double z) {
        return std::floor((z - bottom / ANGSTROM) / domain->zprd);
    };
    if (period_of(heights->front()) != period_of(heights->back()))
        warn(lmp, "the empty gap behind the electrodes is not at the box's faces along z, so the "
                  "charges differ from ELECTRODE's: leyden's ffield puts the voltage across the "
                  "liquid, and ELECTRODE's does so only once the cell is shifted to bring that "
                  "gap to the faces");
    heights.reset();
}

// ELECTRODE's matrix lacks the energy's terms in the cell's net charge.
void FixElectrode::warn_of_net_charge()
{
    const double net = std::accumulate(charges.begin(), charges.end(), electrolyte_charge);
    const bool is_held = holds_charges() || given.is_symmetric || given.total;
    if (has_warned || std::abs(net) < 1e-3 || (domain->zperiodic && is_held))
        return;
    has_warned = true;
    warn(lmp,
         "the cell has a net charge of %g e, so the electrodes' charges differ from ELECTRODE's, "
         "which then depend on %s",
         net, domain->zperiodic ? "its g_ewald" : "the box's origin");
}

// With a fixed total, the capacitances have no inverse. Under symm, ELECTRODE replaces their last
// row by the demand that the potentials add up to zero. In a free slab, that demand is added to
// every row: potentials that are computed from the array then meet it if their charges are neutral.
void FixElectrode::find_matrices()
{
    if (!capacitances.empty())
        return;
    capacitances.resize(size() * size());
    check_shared(lmp, leyden_get_capacitances(coupling->context(), capacitances.data()));
    for (double &entry : capacitances)
        entry *= coupling->units.volt / coupling->units.charge;
    const double first = capacitances[0];
    if (given.is_symmetric)
        std::fill_n(capacitances.end() - size(), size(), first);
    for (double &entry : capacitances)
        entry += is_free_slab() ? first : 0;
    elastances = inverse_of(capacitances, size());
}

double FixElectrode::compute_scalar()
{
    return -force->qe2f *
           std::inner_product(charges.begin(), charges.end(), potentials.begin(), 0.0);
}

double FixElectrode::compute_array(int electrode, int column)
{
    const bool is_free = domain->zperiodic && !holds_charges() && !given.total;
    if (!given.is_symmetric && !is_free && !is_free_slab())
        stop(lmp,
             "the array of fix %s needs symm on: without it, its entries depend on "
             "ELECTRODE's zero of the potential",
             style);
    if (!coupling || coupling != takeover->present())
        stop(lmp, "the array of fix %s is not known before a run", style);
    if (is_reading_settings && !has_solved)
        solve();
    find_matrices();
    if (column > size())
        return elastances[electrode * size() + column - 1 - size()];
    if (column > 0)
        return capacitances[electrode * size() + column - 1];
    // The charge at 0 V. Under symm, the last electrode's balances the others'.
    const auto at_rest = [&](int row) {
        return charges[row] - std::inner_product(potentials.begin(), potentials.end(),
                                                 &capacitances[row * size()], 0.0);
    };
    if (!given.is_symmetric || electrode < size() - 1)
        return at_rest(electrode);
    double others = 0;
    for (int row = 0; row < electrode; row++)
        others += at_rest(row);
    return -others;
}

// A finite field sees electrode atoms inside its cell, and all others unwrapped.
void FixElectrode::remove_field_energies(const Coupling &present, double *energies) const
{
    if (force->kspace->tip4pflag)
        stop(lmp, "energies by atom are not offered for TIP4P water with ffield");
    double field[3], bottom = 0;
    check_locally(lmp, leyden_get_field(present.context(), field));
    check_locally(lmp, leyden_get_setting(present.context(), LEYDEN_SETTING_BOTTOM, &bottom));
    const double strength = field[2] * ANGSTROM * present.units.charge / present.units.energy;
    std::vector<double> heights(atom->nlocal);
    for (int i = 0; i < atom->nlocal; i++) {
        double position[3];
        domain->unmap(atom->x[i], atom->image[i], position);
        heights[i] = position[2];
    }
    for (const int i : present.local_atoms().electrode_atoms)
        heights[i] -= domain->zprd * std::floor((heights[i] - bottom / ANGSTROM) / domain->zprd);
    for (int i = 0; i < atom->nlocal; i++)
        energies[i] += strength * atom->q[i] * heights[i];
}

void FixElectrode::remove_source_energies(const Coupling &present, double *energies) const
{
    if (given.has_field)
        remove_field_energies(present, energies);
    for (const int i : present.local_atoms().electrode_atoms)
        for (int electrode = 0; electrode < size() && !holds_charges(); electrode++)
            if (atom->mask[i] & bit_of(electrode))
                energies[i] += force->qe2f * atom->q[i] * potentials[electrode];
}

} // namespace leyden_lammps
