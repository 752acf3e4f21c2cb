// Holds a run file to the LAMMPS input that names it.
#include "contradictions.h"

#include "needs.h"
#include "pair_zero.h"

#include "atom.h"
#include "compute.h"
#include "domain.h"
#include "fix.h"
#include "force.h"
#include "modify.h"
#include "update.h"

#include <algorithm>
#include <filesystem>

namespace leyden_lammps
{
namespace
{

constexpr double CHARGE_TOLERANCE = 1e-6; // e; forgives a file with fewer digits

using Weights = std::pair<double, double>; // of Coulomb and of Lennard-Jones

bool is_near(double a, double b)
{
    return std::abs(a - b) <= 1e-4 * std::abs(b);
}

// A model from any other file than a run file has no types, and its atoms count from 1 in LAMMPS.
bool is_run_file(const leyden_model *model)
{
    return leyden_model_file_type(model, 0) > 0;
}

void compare_bonds(LAMMPS *lmp, const leyden_model *model, const char *file, const Roster &roster)
{
    std::map<std::pair<int, int>, Weights> scaled;
    int atoms[2];
    double weights[2];
    for (int i = 0; leyden_model_scaled_pair(model, i, atoms, weights); i++)
        scaled[{atoms[0], atoms[1]}] = {weights[0], weights[1]};

    // An input that leaves special_bonds to the run file keeps LAMMPS's default.
    const Force &force = *lmp->force;
    bool has_weights = false;
    for (int level = 1; level <= 3; level++)
        has_weights |= force.special_lj[level] != 0 || force.special_coul[level] != 0;
    const auto stop_for_bonds = [&](int first, int second) {
        stop(lmp,
             "LAMMPS and %s differ in the bonds or special_bonds between atoms %lld and %lld: name "
             "a file from write_data as its structure, and give both the same special_bonds",
             file, static_cast<long long>(roster.members[first].tag),
             static_cast<long long>(roster.members[second].tag));
    };
    std::map<int, Weights> by_level;
    std::vector<bool> is_bonded(roster.size());
    for (const auto &[first, second, level] : roster.special_pairs(lmp)) {
        is_bonded[first] = is_bonded[second] = true;
        const auto entry = scaled.extract({first, second});
        const Weights found = entry ? entry.mapped() : Weights{1, 1};
        if (found != by_level.try_emplace(level, found).first->second)
            stop_for_bonds(first, second);
        if (has_weights && !(is_near(found.first, force.special_coul[level]) &&
                             is_near(found.second, force.special_lj[level])))
            stop(lmp,
                 "special_bonds gives 1-%d pairs lj %g and coul %g, and %s gives them %g and %g",
                 level + 1, force.special_lj[level], force.special_coul[level], file, found.second,
                 found.first);
    }
    // LAMMPS does not list the farthest pairs if they have their full weights.
    if (force.special_lj[3] == 1 && force.special_coul[3] == 1)
        for (const auto &[pair, found] : scaled)
            if (is_bonded[pair.first] && is_bonded[pair.second] && found != Weights{1, 1})
                stop_for_bonds(pair.first, pair.second);
    // A run file's rigid water has pairs that no bond shows.
    if (!scaled.empty() && lmp->atom->nbonds != leyden_model_file_bonds(model))
        stop_for_bonds(scaled.begin()->first.first, scaled.begin()->first.second);
}

void compare_coefficients(LAMMPS *lmp, const leyden_model *model, const char *file,
                          const Roster &roster, const PairZero &style)
{
    std::map<int, int> example; // an atom of each type
    for (int id = 0; id < roster.size(); id++)
        example[roster.members[id].type] = id;
    const double unit = Units::of(lmp).energy,
                 other_unit = unit == LEYDEN_VOLT ? 4.184 : LEYDEN_VOLT;
    for (const auto &[types, given] : style.ignored) {
        if (!example.count(types.first) || !example.count(types.second))
            continue;
        double sigma = 0, epsilon = 0;
        check_shared(lmp, leyden_model_pair_coefficients(model, example[types.first],
                                                         example[types.second], &sigma, &epsilon));
        const double own_epsilon = strtod(given.words[0].c_str(), nullptr);
        const bool has_sigma = is_near(strtod(given.words[1].c_str(), nullptr) * ANGSTROM, sigma);
        if (epsilon > 0 && has_sigma && is_near(own_epsilon * other_unit, epsilon))
            stop(lmp,
                 "LAMMPS reads the pair coefficients in units %s, and %s reads the same "
                 "numbers in other units",
                 lmp->update->unit_style, file);
        // A run file may override its structure, and its expressions cannot be compared.
        if (given.is_from_data_file || leyden_model_num_expressions(model) > 0)
            continue;
        if (!is_near(own_epsilon * unit, epsilon) || (epsilon > 0 && !has_sigma))
            stop(lmp,
                 "pair_coeff gives types %d and %d epsilon %s and sigma %s, and %s gives them "
                 "%g and %g: move it to pair_coefficients there",
                 types.first, types.second, given.words[0].c_str(), given.words[1].c_str(), file,
                 epsilon / unit, sigma / ANGSTROM);
    }
}

void refuse_pair_style(LAMMPS *lmp, const keywords &given, const std::string &style)
{
    if (acts_on_charges(style))
        stop(lmp, "pair_style %s has a Coulomb term, which would count twice: use pair_style zero",
             style.c_str());
    const auto is_of = [&](const std::string &family) {
        return is_among(style, {family.c_str(), (family + "/*").c_str()});
    };
    if (!is_of("none") && !is_of("zero") &&
        std::none_of(given.allowed_pairs, given.allowed_pairs + given.num_allowed_pairs, is_of))
        stop(lmp,
             "pair_style %s would add to leyden's pair forces: use pair_style zero, or "
             "\"allow_pair %s\" if the run file leaves those pairs out",
             style.c_str(), style.c_str());
}

void refuse_pair_styles(LAMMPS *lmp, const keywords &given)
{
    Force &force = *lmp->force;
    if (!is_among(force.pair_style, {"hybrid*"}))
        return refuse_pair_style(lmp, given, force.pair_style);
    for (const auto &entry : *force.pair_map)
        if (!is_among(entry.first, {"hybrid*"}) && force.pair_match(entry.first, 1, 1))
            refuse_pair_style(lmp, given, entry.first);
}

// These call the pair style, which is not where a run file's forces are.
void refuse_users_of_pairs(LAMMPS *lmp)
{
    const char *const remedy = "would not see a run file's forces: use -sf leyden in its place";
    for (const Fix *fix : lmp->modify->get_fix_list()) {
        if (is_among(fix->style, {"electrode/*"}))
            stop(lmp,
                 "fix %s (%s) solves for the charges too: remove it, and list its electrodes "
                 "in the run file",
                 fix->id, fix->style);
        if (is_among(fix->style, {"gcmc", "widom", "atom/swap", "mol/swap", "neighbor/swap",
                                  "sgcmc", "bond/swap", "charge/regulation", "numdiff*"}))
            stop(lmp, "fix %s (%s) %s", fix->id, fix->style, remedy);
    }
    for (const Compute *compute : lmp->modify->get_compute_list())
        if (is_among(compute->style, {"group/group", "stress/mop*", "stress/cartesian",
                                      "stress/cylinder", "stress/spherical", "pair/local", "fep*",
                                      "born/matrix", "centroid/stress/atom"}))
            stop(lmp, "compute %s (%s) %s", compute->id, compute->style, remedy);
}

void refuse_boundary(LAMMPS *lmp, const leyden_model *model, const char *file)
{
    const bool is_slab = leyden_model_boundary(model) == LEYDEN_BOUNDARY_SLAB;
    const bool in_plane = leyden_model_is_periodic(model);
    std::string has = "f f f", needs = has;
    for (int axis = 0; axis < 3; axis++) {
        has[2 * axis] = lmp->domain->periodicity[axis] ? 'p' : 'f';
        needs[2 * axis] = in_plane && !(is_slab && axis == 2) ? 'p' : 'f';
    }
    if (has != needs)
        stop(lmp, "LAMMPS has boundary %s, and %s needs boundary %s%s", has.c_str(), file,
             needs.c_str(),
             is_slab    ? ", as it is a slab"
             : in_plane ? " unless it says \"boundary: slab\""
                        : "");
}

} // namespace

void compare_atoms(LAMMPS *lmp, const leyden_model *model, const keywords &given, Roster &roster)
{
    const char *file = given.words[0];
    if (roster.size() != leyden_model_num_atoms(model))
        stop(lmp, "LAMMPS has %d atoms and %s has %d: name a file from write_data as its structure",
             roster.size(), file, leyden_model_num_atoms(model));
    for (int electrode = 0; electrode < leyden_model_num_electrodes(model); electrode++) {
        int count = 0;
        const int *ids = leyden_model_electrode_atoms(model, electrode, &count);
        for (int k = 0; k < count; k++)
            roster.members[ids[k]].is_electrode = true;
    }
    const double *charges = leyden_model_charges(model);
    for (int id = 0; id < roster.size(); id++) {
        const Member &member = roster.members[id];
        const long long tag = member.tag;
        const long long own = is_run_file(model) ? leyden_model_file_id(model, id) : id + 1;
        const int type = leyden_model_file_type(model, id);
        if (tag != own)
            stop(lmp, "LAMMPS has an atom with id %lld where %s has %lld", tag, file, own);
        if (type > 0 && type != member.type)
            stop(lmp, "atom %lld has type %d in LAMMPS and type %d in %s", tag, member.type, type,
                 file);
        if (lmp->atom->q_flag && !member.is_electrode &&
            !(std::abs(member.charge - charges[id]) <= CHARGE_TOLERANCE))
            stop(lmp, "atom %lld has charge %.9g in LAMMPS and charge %.9g in %s", tag,
                 member.charge, charges[id], file);
    }
}

void compare_pairs(LAMMPS *lmp, const leyden_model *model, const keywords &given,
                   const Roster &roster)
{
    if (!is_run_file(model))
        return;
    if (lmp->atom->molecular == Atom::MOLECULAR)
        compare_bonds(lmp, model, given.words[0], roster);
    if (const auto *zero = dynamic_cast<PairZero *>(lmp->force->pair_match("zero", 1, 1)))
        compare_coefficients(lmp, model, given.words[0], roster, *zero);
}

void compare_styles(LAMMPS *lmp, const leyden_model *model, const keywords &given)
{
    refuse_foreign_steps(lmp);
    refuse_users_of_pairs(lmp);
    if (lmp->force->kspace)
        stop(lmp, "kspace_style %s would count the Coulomb energy twice: remove it",
             lmp->force->kspace_style);
    refuse_pair_styles(lmp, given);
    refuse_boundary(lmp, model, given.words[0]);
    if (lmp->force->dielectric != 1)
        stop(lmp, "dielectric %g does not reach leyden: remove it, and scale the charges",
             lmp->force->dielectric);
}

void refuse_to_overwrite(LAMMPS *lmp, const leyden_model *model, const char *keyword,
                         const char *path, const char *input)
{
    std::vector<const char *> inputs = {input};
    for (int i = 0; leyden_model_source(model, i); i++)
        inputs.push_back(leyden_model_source(model, i));
    std::string complaint;
    std::error_code missing;
    for (const char *other : inputs)
        if (path && other && std::filesystem::equivalent(path, other, missing))
            complaint = text_of("%s %s would overwrite the input %s", keyword, path, other);
    stop_if_any({lmp}, complaint);
}

} // namespace leyden_lammps
