// fix electrode/conp, conq and thermo: their part of the model, and their control at each step.
#include "fix_electrode.h"

#include "needs.h"
#include "takeover.h"

#include "atom.h"
#include "domain.h"
#include "force.h"
#include "group.h"
#include "modify.h"
#include "update.h"

#include <algorithm>
#include <numeric>

namespace leyden_lammps
{

FixElectrode::FixElectrode(LAMMPS *lammps, int count, char **words)
    : Fix(lammps, count, words), given(lammps, count, words), takeover(Takeover::of(lammps)),
      noise(given.seed), charges(size()), potentials(size())
{
    if (takeover->electrodes)
        stop(lmp, "there can be only one fix electrode, and %s is one", takeover->electrodes->id);
    scalar_flag = vector_flag = extscalar = global_freq = comm_forward = 1;
    extvector = extarray = 0;
    size_vector = size_array_rows = size();
    array_flag = given.has_inverse;
    size_array_cols = 1 + 2 * size();
    virial_global_flag = 1; // for fix_modify; the electrodes' virial is in the pair style's
    std::fill_n(virial, 6, 0.0);
    for (int a = 0; a < size(); a++)
        for (int b = 0; b < a; b++)
            if (groups_overlap(lmp, bit_of(a), bit_of(b)))
                stop(lmp, "the electrodes %s and %s overlap", group->names[given.groups[a]],
                     group->names[given.groups[b]]);
    takeover->electrodes = this;
}

FixElectrode::~FixElectrode()
{
    takeover->electrodes = nullptr;
    takeover->settings_may_differ = true;
}

int FixElectrode::bit_of(int electrode) const
{
    return group->bitmask[given.groups[electrode]];
}

bool FixElectrode::is_free_slab() const
{
    return !domain->zperiodic && !holds_charges() && !given.is_symmetric && !given.total;
}

void FixElectrode::init()
{
    if (!takeover->kspace)
        stop(lmp, "fix %s needs kspace_style pppm/electrode or ewald/electrode with the suffix",
             style);
    if (given.has_field && !domain->zperiodic)
        stop(lmp, "ffield needs a box that is periodic along z");
    if (!modify->get_fix_by_style("^qeq").empty())
        stop(lmp, "fix qeq and fix %s both solve for charges", style);
    // These would see the charges of the step before. Thole's term is between Drude atoms alone.
    for (const auto &[name, create] : *force->pair_map) {
        Pair *pair = acts_on_charges(name) ? force->pair_match(name, 1, 1) : nullptr;
        if (pair && name != "thole" && !dynamic_cast<PairLeyden *>(pair))
            stop(lmp, "pair style %s acts on charges, and cannot go with fix %s", name.c_str(),
                 style);
    }
    int groups = 0;
    for (int electrode = 0; electrode < size(); electrode++)
        groups |= bit_of(electrode);
    is_mobile = !given.has_matrix && groups_overlap(lmp, groups, integrated_groups(lmp));
    capacitances.clear();
    if (update->whichflag == 2)
        warn(lmp,
             "the electrodes' charges follow the minimisation, and pe has their work against the "
             "potentials; ELECTRODE would leave the charges as they are");
}

int FixElectrode::modify_param(int count, char **words)
{
    const std::string keyword = words[0];
    if (keyword == "timer" && count >= 2)
        return 2;
    if (keyword != "tf" || count < 4)
        stop(lmp, "fix_modify of fix %s takes \"tf TYPE LENGTH VOLUME\" or \"timer on|off\"",
             style);
    const int type = utils::expand_type_int(FLERR, words[1], Atom::ATOM, lmp, true);
    const double length = utils::numeric(FLERR, words[2], false, lmp);
    const double volume = utils::numeric(FLERR, words[3], false, lmp);
    if (!(volume > 0))
        stop(lmp, "fix_modify tf takes a positive volume, not %g", volume);
    thomas_fermi[type] = length * length / volume;
    takeover->settings_may_differ = true;
    return 4;
}

bool FixElectrode::has_new_total()
{
    const double before = total;
    total = given.total ? given.total->value(lmp) : 0;
    return total != before;
}

void FixElectrode::describe(std::vector<double> &key, Interests &interests) const
{
    key.insert(key.end(), {1.0 * instance_me, total, 1.0 * is_mobile});
    for (const auto &[type, scale] : thomas_fermi)
        key.insert(key.end(), {1.0 * type, scale});
    for (int electrode = 0; electrode < size(); electrode++)
        interests.electrode_groups |= bit_of(electrode);
    interests.groups |= interests.electrode_groups;
    interests.eta = given.eta_vector;
}

void FixElectrode::set_widths(leyden_model *model, const Roster &roster) const
{
    std::vector<double> widths(roster.size()), scales(roster.size());
    for (int id = 0; id < roster.size(); id++) {
        const Member &member = roster.members[id];
        if (!member.is_electrode)
            continue;
        if (given.eta_vector >= 0 && !(member.eta > 0))
            stop(lmp, "eta must be positive, and is %g for the electrode atom %lld", member.eta,
                 static_cast<long long>(member.tag));
        if (!thomas_fermi.empty() && !thomas_fermi.count(member.type))
            stop(lmp, "fix_modify tf must name all types of the electrodes, and lacks %d",
                 member.type);
        widths[id] = given.eta_vector < 0 ? 0 : ANGSTROM / member.eta;
        scales[id] = thomas_fermi.empty() ? 0 : thomas_fermi.at(member.type) / ANGSTROM;
    }
    if (given.eta_vector >= 0)
        check_shared(lmp, leyden_model_set_gaussian_widths(model, widths.data()));
    if (!thomas_fermi.empty())
        check_shared(lmp, leyden_model_set_thomas_fermi_scales(model, scales.data()));
}

void FixElectrode::add_to(leyden_model *model, const Roster &roster, const Units &units)
{
    const double width = ANGSTROM / (given.eta_vector < 0 ? given.eta : 1);
    for (int electrode = 0; electrode < size(); electrode++) {
        std::vector<int> ids;
        for (int id = 0; id < roster.size(); id++)
            if (roster.members[id].mask & bit_of(electrode))
                ids.push_back(id);
        check_shared(lmp, leyden_model_add_electrode(model, group->names[given.groups[electrode]],
                                                     static_cast<int>(ids.size()), ids.data(), 0,
                                                     width, 0));
        if (holds_charges())
            check_shared(lmp, leyden_model_fix_electrode_charge(model, electrode, 0));
    }
    set_widths(model, roster);
    if (given.has_field)
        check_shared(lmp, leyden_model_set_boundary(model, LEYDEN_BOUNDARY_FINITE_FIELD));
    if (!holds_charges() && (given.is_symmetric || given.total || is_free_slab()))
        check_shared(lmp, leyden_model_fix_electrode_total(model, total * units.charge));
    else if (!holds_charges())
        check_shared(lmp, leyden_model_free_total_charge(model));
    check_shared(lmp, leyden_model_set_moving_electrodes(model, is_mobile));
    electrolyte_charge = 0;
    heights = {INFINITY, -INFINITY};
    for (const Member &member : roster.members) {
        const double z = member.position[2];
        if (member.is_electrode)
            heights = {std::min(z, heights->front()), std::max(z, heights->back())};
        else
            electrolyte_charge += member.charge;
    }
    applied.assign(size(), 0);
    capacitances.clear();
}

void FixElectrode::apply(const std::vector<double> &values)
{
    for (int electrode = 0; electrode < size(); electrode++)
        if (values[electrode] != applied[electrode])
            check_shared(lmp,
                         coupling->set_electrode(electrode, holds_charges(), values[electrode]));
    applied = values;
}

// An evaluation without forces, for a control that depends on this step's own charges.
void FixElectrode::solve()
{
    coupling->begin(0);
    coupling->end();
    take_results(*coupling, false);
    has_solved = true;
}

std::vector<double> FixElectrode::read_settings()
{
    std::vector<double> values;
    has_solved = false;
    is_reading_settings = true;
    for (const Setting &setting : given.settings)
        values.push_back(setting.value(lmp));
    is_reading_settings = false;
    return values;
}

// The thermopotentiostat of Deissenbeck et al., in ELECTRODE's order: the voltage is that of the
// old charges at the new positions.
std::vector<double> FixElectrode::advance(double voltage)
{
    double charge = 0;
    for (int i = 0; i < atom->nlocal; i++)
        charge += atom->q[i] * (!!(atom->mask[i] & bit_of(1)) - !!(atom->mask[i] & bit_of(0))) / 2;
    MPI_Allreduce(MPI_IN_PLACE, &charge, 1, MPI_DOUBLE, MPI_SUM, world);
    if (!std::exchange(is_time_step, false))
        return {-charge, charge};
    apply({-charge, charge});
    solve();
    find_matrices();
    const double capacitance = capacitances[0], relaxed = update->dt / given.time_constant;
    const double variance = force->boltz * given.temperature / force->qe2f * capacitance;
    charge += capacitance * (potentials[1] - potentials[0] - voltage) * std::expm1(-relaxed) +
              std::sqrt(-variance * std::expm1(-2 * relaxed)) * noise.normal();
    return {-charge, charge};
}

void FixElectrode::control(Coupling &present)
{
    coupling = &present;
    std::vector<double> values = read_settings();
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    if (given.control == ElectrodeWords::CHARGES && given.is_symmetric)
        values.back() -= sum;
    targets = values;
    if (given.control == ElectrodeWords::THERMOPOTENTIOSTAT)
        values = advance(values[1] - values[0]);
    // Potentials that were computed from the array say which charges they are for. See
    // find_matrices().
    if (is_free_slab() && !(has_solved && std::abs(sum) <= 1e-6 * (1 + std::abs(values[0]))))
        stop(lmp,
             "fix %s leaves the total charge free (symm off), and that of a slab has no minimum: "
             "ELECTRODE's depends on the box's origin and vacuum. Add \"symm on\" or \"qtotal\"",
             style);
    apply(values);
}

int FixElectrode::pack_forward_comm(int count, int *atoms, double *buffer, int, int *)
{
    for (int k = 0; k < count; k++)
        buffer[k] = atom->q[atoms[k]];
    return count;
}

void FixElectrode::unpack_forward_comm(int count, int first, double *buffer)
{
    std::copy_n(buffer, count, atom->q + first);
}

} // namespace leyden_lammps
