// The fix that the `leyden` command creates: a model from a file, its controls and its results.
#include "fix_run_file.h"

#include "contradictions.h"
#include "electrode_words.h"
#include "needs.h"
#include "pair_wrapper.h"

#include "atom.h"
#include "compute.h"
#include "domain.h"
#include "force.h"
#include "group.h"
#include "modify.h"
#include "neighbor.h"
#include "update.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace leyden_lammps
{
namespace
{

int find_electrode(LAMMPS *lmp, const leyden_model *model, const char *file,
                   const std::string &name)
{
    std::string names;
    for (int electrode = 0; electrode < leyden_model_num_electrodes(model); electrode++) {
        if (name == leyden_model_electrode_name(model, electrode))
            return electrode;
        names += text_of("%s\"%s\"", electrode ? ", " : "",
                         leyden_model_electrode_name(model, electrode));
    }
    stop(lmp, "there is no electrode \"%s\"; %s has %s", name.c_str(), file,
         names.empty() ? "none" : names.c_str());
}

bool has_parameter(const leyden_model *model, const std::string &name)
{
    for (int i = 0; leyden_model_parameter_name(model, i); i++)
        if (name == leyden_model_parameter_name(model, i))
            return true;
    return false;
}

} // namespace

FixRunFile::FixRunFile(LAMMPS *lammps, int count, char **words)
    : Fix(lammps, count, words), given(lammps, count - 3, words + 3), roster(lammps, {})
{
    const Units units = Units::of(lmp);
    read_model();
    refuse_to_overwrite(lmp, model.get(), "checkpoint", given.checkpoint);
    refuse_to_overwrite(lmp, model.get(), "matrix_file", given.matrix_file, given.restart);
    compare_atoms(lmp, model.get(), given, roster);
    coupling = std::make_unique<Coupling>(lmp, model.get(), given, units);
    follow_atoms();
    if (given.restart)
        check_shared(lmp, leyden_read_checkpoint(coupling->context(), given.restart));
    coupling->announce();
    prepare_controls();

    const int electrodes = leyden_model_num_electrodes(model.get());
    size_vector = 2 * electrodes + leyden_model_num_gyration_groups(model.get());
    for (int term = LEYDEN_TERM_LENNARD_JONES; leyden_term_name(leyden_term(term)); term++)
        size_vector++;
    results.resize(size_vector);
    scalar_flag = vector_flag = extscalar = extvector = global_freq = 1;
    energy_global_flag = energy_peratom_flag = thermo_energy = 1;
    virial_global_flag = virial_peratom_flag = thermo_virial = 1;
    for (int electrode = 0; electrode < electrodes; electrode++)
        say(lmp, "f_leyden[%d] is the charge of %s, and f_leyden[%d] its potential",
            2 * electrode + 1, leyden_model_electrode_name(model.get(), electrode),
            2 * electrode + 2);
}

// The file's selections may name LAMMPS's static groups.
void FixRunFile::read_model()
{
    std::vector<const char *> names;
    std::vector<int> sizes;
    std::vector<int64_t> tags;
    for (int index = 0; index < Group::MAX_GROUP; index++) {
        if (!group->names[index] || group->dynamic[index])
            continue;
        const size_t before = tags.size();
        for (const Member &member : roster.members)
            if (member.mask & group->bitmask[index])
                tags.push_back(member.tag);
        names.push_back(group->names[index]);
        sizes.push_back(static_cast<int>(tags.size() - before));
    }
    leyden_model *read = nullptr;
    const leyden_status status =
        leyden_model_read_with_groups(given.words[0], static_cast<int>(names.size()), names.data(),
                                      sizes.data(), tags.data(), &read);
    model.reset(read);
    stop_if_any({lmp}, status == LEYDEN_SUCCESS ? "" : leyden_error_message());
    for (int i = 0; leyden_model_warning(read, i); i++)
        warn(lmp, "%s", leyden_model_warning(read, i));
    if (given.tolerance > 0)
        check(lmp, leyden_model_set_tolerance(read, given.tolerance));
    // LAMMPS never wraps the atoms of such a box, so one that is far from the others has escaped.
    if (leyden_model_boundary(read) == LEYDEN_BOUNDARY_SLAB && !domain->zperiodic)
        check(lmp, leyden_model_set_boundary_at_origin(read, true));
}

void FixRunFile::follow_atoms()
{
    while (!coupling->follow_atoms(roster)) {
        roster = Roster(lmp, {});
        compare_atoms(lmp, model.get(), given, roster);
        compare_pairs(lmp, model.get(), given, roster);
    }
}

void FixRunFile::prepare_controls()
{
    for (control *setting = given.controls; setting < given.controls + given.num_controls;
         setting++) {
        if (setting->kind != CONTROL_PARAMETER)
            setting->electrode = find_electrode(lmp, model.get(), given.words[0], setting->name);
        else if (!has_parameter(model.get(), setting->name))
            stop(lmp, "%s has no parameter \"%s\"", given.words[0], setting->name);
        for (const control *other = given.controls; other < setting; other++)
            if (other->kind == setting->kind && !strcmp(other->name, setting->name))
                stop(lmp, "%s %s is given two values", setting->keyword, setting->name);
        if (!setting->variable)
            apply(*setting);
    }
}

void FixRunFile::apply(const control &setting)
{
    const leyden_status status =
        setting.kind == CONTROL_PARAMETER
            ? leyden_set_parameter(coupling->context(), setting.name, setting.value)
            : coupling->set_electrode(setting.electrode, setting.kind == CONTROL_CHARGE,
                                      setting.value);
    if (status != LEYDEN_SUCCESS)
        stop(lmp, "%s %s: %s", setting.keyword, setting.name, leyden_error_message());
}

int FixRunFile::setmask()
{
    using namespace FixConst;
    return PRE_FORCE | PRE_REVERSE | MIN_PRE_FORCE | MIN_PRE_REVERSE;
}

void FixRunFile::init()
{
    if (update->whichflag == 0) // a command such as write_data
        return;
    compare_styles(lmp, model.get(), given);
    roster = Roster(lmp, {});
    compare_atoms(lmp, model.get(), given, roster);
    compare_pairs(lmp, model.get(), given, roster);

    // Nothing reads the list of pair_style zero.
    if (is_among(force->pair_style, {"zero"}) && neighbor->nrequest > 0 &&
        neighbor->find_request(force->pair) == neighbor->requests[neighbor->nrequest - 1])
        withdraw_last_request(*neighbor);

    int electrode_groups = 0;
    for (const Member &member : roster.members)
        electrode_groups |= member.is_electrode ? member.mask : 0;
    const bool may_coast = !given.has_electrode_forces && update->whichflag == 1;
    moving_groups = may_coast ? electrode_groups & integrated_groups(lmp) : 0;
    atom_tallies = 0;
    for (const Compute *compute : modify->get_compute_list())
        atom_tallies |= (compute->peatomflag ? LEYDEN_ATOM_ENERGIES : 0) |
                        (compute->pressatomflag ? LEYDEN_ATOM_VIRIALS : 0);
}

// An integrator may hold electrodes that fix setforce keeps still, so their velocities decide.
void FixRunFile::refuse_moving_electrodes() const
{
    std::string complaint;
    for (const int i : coupling->local_atoms().electrode_atoms)
        if (atom->mask[i] & moving_groups &&
            std::hypot(atom->v[i][0], atom->v[i][1], atom->v[i][2]) > 0)
            complaint = text_of("electrode_forces no is for electrodes that stand still, and atom "
                                "%lld moves: remove the keyword",
                                static_cast<long long>(atom->tag[i]));
    stop_if_any({lmp}, complaint);
}

int FixRunFile::choose_request() const
{
    const bigint now = update->ntimestep;
    int request = LEYDEN_FORCES | (given.has_electrode_forces ? 0 : LEYDEN_NO_ELECTRODE_FORCES);
    if (update->eflag_global == now || given.always_has_energy)
        request |= LEYDEN_ENERGY;
    if (update->vflag_global == now)
        request |= LEYDEN_ENERGY | LEYDEN_VIRIAL;
    if (update->eflag_atom == now)
        request |= atom_tallies & LEYDEN_ATOM_ENERGIES;
    if (update->vflag_atom == now)
        request |= atom_tallies & LEYDEN_ATOM_VIRIALS;
    return request;
}

void FixRunFile::begin(bool is_dynamics)
{
    // The thermopotentiostat leaves a step only once the next has begun. So a new run, or one from
    // a checkpoint, sets up with the charges that the last step had.
    is_time_step = is_dynamics && update->ntimestep == step + 1;
    if (is_time_step && leyden_model_has_thermopotentiostat(model.get()))
        check_shared(lmp,
                     leyden_advance(coupling->context(), step, update->dt * coupling->units.time));
    step = update->ntimestep;
    for (control *setting = given.controls; setting < given.controls + given.num_controls;
         setting++) {
        if (!setting->variable)
            continue;
        const double value = read_variable(coupling->ranks(), setting->variable);
        if (std::exchange(setting->value, value) != value)
            apply(*setting);
    }
    follow_atoms();
    if (moving_groups)
        refuse_moving_electrodes();
    coupling->begin(choose_request());
}

// What a step did not compute is NaN, so that nothing can read an earlier step's value.
void FixRunFile::take_results()
{
    auto next = results.begin();
    for (int electrode = 0; electrode < leyden_model_num_electrodes(model.get()); electrode++) {
        *next++ = coupling->charge(electrode);
        *next++ = coupling->potential(electrode);
    }
    for (int index = 0; index < leyden_model_num_gyration_groups(model.get()); index++) {
        check_locally(lmp, leyden_get_radius_of_gyration(coupling->context(), index, &*next));
        *next++ /= ANGSTROM;
    }
    const bool has_energy = coupling->has(LEYDEN_ENERGY);
    energy = has_energy ? coupling->energy(LEYDEN_TERM_TOTAL) : NAN;
    for (int term = LEYDEN_TERM_LENNARD_JONES; next != results.end(); term++)
        *next++ = has_energy ? coupling->energy(leyden_term(term)) : NAN;
    std::fill_n(virial, 6, coupling->has(LEYDEN_VIRIAL) ? 0 : NAN);
    if (coupling->has(LEYDEN_VIRIAL))
        coupling->add_virial(virial);
}

void FixRunFile::pre_reverse(int eflag, int vflag)
{
    ev_init(eflag, vflag);
    coupling->end();
    take_results();
    if (eflag_atom && coupling->has(LEYDEN_ATOM_ENERGIES))
        coupling->add_atom_energies(eatom);
    if (vflag_atom && coupling->has(LEYDEN_ATOM_VIRIALS))
        coupling->add_atom_virials(vatom);
    if (is_time_step && given.checkpoint && step % given.checkpoint_interval == 0)
        write_checkpoint(given.checkpoint);
}

void FixRunFile::write_checkpoint(const std::string &path)
{
    std::string numbered = path;
    if (const size_t star = path.find('*'); star != std::string::npos)
        numbered.replace(star, 1, std::to_string(update->ntimestep));
    refuse_to_overwrite(lmp, model.get(), "the checkpoint", numbered.c_str());
    check_shared(lmp, leyden_write_checkpoint(coupling->context(), numbered.c_str()));
}

} // namespace leyden_lammps
