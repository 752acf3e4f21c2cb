// Keeps a context up to date with LAMMPS's styles and atoms, and evaluates it for them.
#include "takeover.h"

#include "fix_electrode.h"
#include "kspace_leyden.h"
#include "needs.h"

#include "angle.h"
#include "atom.h"
#include "bond.h"
#include "force.h"
#include "input.h"
#include "neighbor.h"
#include "output.h"
#include "update.h"
#include "variable.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>

namespace leyden_lammps
{
namespace
{

constexpr int MANY_BUILDS = 20;
constexpr double TOLERANCE_SLACK = 1.25; // a barostat or new charges need no new context within it
constexpr double FLOAT_ACCURACY = 5e-8;  // relative, as kspace_style takes it; floats give no more

void read_four_site_water(LAMMPS *lmp, PairLeyden &pair, ForceField &field)
{
    field.angle = lmp->force->angle->equilibrium_angle(pair.setting<int>("typeA"));
    field.bond_length = lmp->force->bond->equilibrium_distance(pair.setting<int>("typeB"));
    field.oxygen = pair.setting<int>("typeO");
    field.hydrogen = pair.setting<int>("typeH");
    field.site_distance = pair.setting<double>("qdist");
}

} // namespace

std::shared_ptr<Takeover> Takeover::of(LAMMPS *lmp)
{
    static std::mutex lock;
    static std::map<LAMMPS *, std::weak_ptr<Takeover>> known;
    const std::lock_guard<std::mutex> guard(lock);
    std::shared_ptr<Takeover> found = known[lmp].lock();
    if (!found)
        known[lmp] = found = std::make_shared<Takeover>(lmp);
    return found;
}

void Takeover::start_run()
{
    is_new_run = settings_may_differ = true;
    is_pending = false; // an error may have ended the last run
    builds_in_run = 0;
}

ForceField Takeover::read_force_field() const
{
    const int types = lmp->atom->ntypes;
    ForceField found;
    found.coulomb_terms = TypeTable<unsigned char>(types);
    found.coulomb_weights = found.law_weights = {1, 1, 1, 1};
    for (PairLeyden *pair : pairs) {
        if (pair->gives_law) {
            found.law = pair->law();
            found.law_weights = pair->law_weights;
        }
        if (!pair->gives_coulomb)
            continue;
        if (!pair->compute_flag ||
            (found.has_coulomb && found.coulomb_weights != pair->coulomb_weights))
            stop(lmp, "pair_modify must treat all Coulomb styles alike, and turn none of them off");
        found.has_coulomb = true;
        found.coulomb_weights = pair->coulomb_weights;
        found.cutoff = std::max(found.cutoff, pair->setting<double>("cut_coul"));
        for (int a = 1; a <= types; a++)
            for (int b = a; b <= types; b++)
                found.coulomb_terms(a, b) += pair->covered(a, b);
        if (pair->tip4pflag)
            read_four_site_water(lmp, *pair, found);
    }
    // Without any pair that has an energy, any cutoff serves.
    found.cutoff = std::max({found.cutoff, found.law.cutoff, 1.0});
    if (found.law.cutoff > (1 - 1e-12) * found.cutoff) // one cutoff for both is faster
        found.law.cutoff = found.cutoff;
    if (kspace) {
        found.is_slab = kspace->slabflag != 0;
        found.tolerance =
            options->tolerance > 0 ? options->tolerance : kspace->tolerance(found.cutoff);
    }
    return found;
}

void Takeover::read_options()
{
    Variable &variables = *lmp->input->variable;
    const char *text = variables.retrieve("leyden_options");
    std::string line = text ? text : "";
    if (kspace && kspace->accuracy < FLOAT_ACCURACY * kspace->two_charge_force &&
        line.find("precision") == std::string::npos)
        line += " precision double";
    if (options && line == option_words)
        return;
    std::vector<std::string> words = utils::split_words("leyden_options " + line);
    options = std::make_unique<Keywords>(lmp, static_cast<int>(words.size()),
                                         LAMMPS::argv_pointers(words).data());
    if (options->num_controls > 0 || options->num_allowed_pairs > 0 || options->checkpoint ||
        options->restart || options->always_has_energy || !options->has_electrode_forces)
        stop(lmp,
             "leyden_options has a keyword that goes with a run file alone: potential, charge, "
             "parameter, allow_pair, checkpoint, restart, energy or electrode_forces");
    option_words = line;
    coupling.reset();
}

void Takeover::follow_settings()
{
    read_options();
    if (options->record && !electrodes && is_new_run)
        warn(lmp, "this run has no fix electrode, so it is not recorded");
    field = read_force_field();
    units = Units::of(lmp);
    // This takes in a dielectric, and LAMMPS's own roundings of the constants.
    units.charge =
        std::sqrt(lmp->force->qqrd2e * units.energy * ANGSTROM / LEYDEN_COULOMB_CONSTANT);
    units.volt = lmp->force->qe2f * units.energy / units.charge;
    interests = {excluded_groups(lmp), 0, -1, lmp->neighbor->nex_mol > 0};
    std::vector<double> now = field.key(lmp);
    now.push_back(units.charge);
    if (electrodes)
        electrodes->describe(now, interests);
    if (now != key || tolerance > TOLERANCE_SLACK * field.tolerance ||
        field.tolerance > TOLERANCE_SLACK * tolerance)
        coupling.reset();
    key = now;
    settings_may_differ = false;
}

void Takeover::rebuild()
{
    coupling.reset();
    if (roster.size() == 0)
        return;
    if (field.has_coulomb && check_coulomb_pairs(lmp, field, roster) && builds_in_run == 0)
        warn(lmp, "the Coulomb terms between electrode atoms count, though neigh_modify exclude or "
                  "the hybrid pair style leaves them out; without them the charges would be wrong");
    live = build_model(lmp, field, roster, units);
    if (electrodes)
        electrodes->add_to(live.model.get(), roster, units);
    coupling = std::make_unique<Coupling>(lmp, live.model.get(), *options, units);
    live.model.reset();
    tolerance = field.tolerance;
    if (builds_in_run == 0)
        coupling->announce();
    if (builds_in_run == 0 && field.has_coulomb)
        say(lmp, "the tolerance of PME is %.2g", tolerance);
    if (++builds_in_run == MANY_BUILDS)
        warn(lmp, "atoms, bonds or coefficients keep changing, and each change sets leyden up "
                  "anew; this run may be faster without the suffix");
}

void Takeover::send_charges(const Roster &before)
{
    if (!field.has_coulomb)
        return;
    check_coulomb_pairs(lmp, field, roster);
    std::vector<int> ids;
    std::vector<double> charges;
    for (int id = 0; lmp->comm->me == 0 && id < roster.size(); id++) {
        const Member &member = roster.members[id];
        if (!member.is_electrode && member.charge != before.members[id].charge) {
            ids.push_back(id);
            charges.push_back(member.charge * units.charge);
        }
    }
    check_shared(lmp, leyden_set_charges(coupling->context(), static_cast<int>(ids.size()),
                                         ids.data(), charges.data()));
}

void Takeover::follow_atoms()
{
    if (coupling && coupling->follow_atoms(roster))
        return;
    const Roster before = std::exchange(roster, Roster(lmp, interests));
    if (coupling && !live.has_wall && roster.has_atoms_of(before))
        send_charges(before);
    else
        rebuild();
    if (coupling && !coupling->follow_atoms(roster))
        stop(lmp, "an atom's charge is not a number");
}

void Takeover::begin(int eflag, int vflag)
{
    if (is_pending)
        stop(lmp, "a fix or compute calls the pair style without kspace, and leyden computes both");
    if (electrodes && electrodes->has_new_total())
        settings_may_differ = true;
    if (settings_may_differ)
        follow_settings();
    follow_atoms();
    if (std::exchange(is_new_run, false))
        needs_electrode_forces = !electrodes || uses_forces_on(lmp, interests.electrode_groups);
    is_pending = true;
    if (!coupling)
        return;
    int request = LEYDEN_FORCES | request_for(eflag, vflag);
    if (!needs_electrode_forces && !eflag && !vflag && lmp->output->next != lmp->update->ntimestep)
        request |= LEYDEN_NO_ELECTRODE_FORCES;
    if (electrodes)
        electrodes->control(*coupling);
    coupling->begin(request);
}

void Takeover::record(const ElectrodeReport &report, bool starts_run)
{
    if (!coupling || !options->record)
        return;
    if (starts_run)
        record_model(coupling->ranks(), options->record, field, Roster(lmp, interests), report);
    if (lmp->update->ntimestep % options->record_interval == 0)
        series.add_row(coupling->ranks(), options->record, report);
}

void Takeover::add_energies(Pair &tallies) const
{
    const double short_range = coupling->energy(LEYDEN_TERM_LENNARD_JONES) +
                               coupling->energy(LEYDEN_TERM_PAIR_EXPRESSIONS) +
                               std::accumulate(live.shifts.begin(), live.shifts.end(), 0.0);
    double coulomb =
        coupling->energy(LEYDEN_TERM_COULOMB) + coupling->energy(LEYDEN_TERM_THOMAS_FERMI);
    // ELECTRODE leaves these out of pe, but a minimiser needs the energy whose gradient it follows.
    if (lmp->update->whichflag == 2)
        coulomb += coupling->energy(LEYDEN_TERM_ELECTRODE_POTENTIAL) +
                   coupling->energy(LEYDEN_TERM_EXTERNAL_FIELD);
    tallies.eng_vdwl += short_range;
    tallies.eng_coul += coulomb;
    // compute pair reads the parts of a hybrid.
    for (PairLeyden *pair : pairs) {
        if (pair != &tallies && pair->gives_law)
            pair->eng_vdwl += short_range;
        if (pair != &tallies && pair->gives_coulomb)
            pair->eng_coul += std::exchange(coulomb, 0);
    }
}

void Takeover::end(Pair &tallies)
{
    if (!std::exchange(is_pending, false))
        stop(lmp, "a fix or compute calls kspace without the pair style, and leyden computes both");
    if (!coupling)
        return;
    coupling->end();
    if (electrodes)
        electrodes->take_results(*coupling, std::any_of(pairs.begin(), pairs.end(), [](auto *pair) {
            return pair->keeps_ghosts();
        }));
    if (tallies.eflag_global && lmp->comm->me == 0)
        add_energies(tallies);
    if (coupling->has(LEYDEN_VIRIAL))
        coupling->add_virial(tallies.virial);
    if (coupling->has(LEYDEN_ATOM_VIRIALS))
        coupling->add_atom_virials(tallies.vatom);
    if (coupling->has(LEYDEN_ATOM_ENERGIES)) {
        coupling->add_atom_energies(tallies.eatom);
        const std::vector<int> &ids = coupling->local_atoms().ids;
        for (size_t i = 0; i < ids.size() && !live.shifts.empty(); i++)
            tallies.eatom[i] += live.shifts[ids[i]];
        if (electrodes && lmp->update->whichflag != 2)
            electrodes->remove_source_energies(*coupling, tallies.eatom);
    }
}

} // namespace leyden_lammps
