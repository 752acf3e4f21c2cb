// Builds the model that a LAMMPS instance's present styles and atoms describe. All ranks have the
// same roster, so a call that fails does so on all of them.
#include "live_model.h"

#include "neighbor.h"

#include <algorithm>
#include <map>

namespace leyden_lammps
{
namespace
{

/// Atoms of one type and in the same excluded groups meet all others alike, and form a kind.
struct Kinds {
    Kinds(LAMMPS *lmp, const Roster &roster)
    {
        const int groups = excluded_groups(lmp);
        std::map<std::pair<int, int>, int> known;
        for (const Member &member : roster.members) {
            const auto [entry, is_new] =
                known.try_emplace({member.type, member.mask & groups}, size());
            if (is_new)
                examples.push_back(&member);
            of_atom.push_back(entry->second);
        }
    }
    int size() const
    {
        return static_cast<int>(examples.size());
    }

    std::vector<const Member *> examples;
    std::vector<int> of_atom;
};

bool are_excluded(const Neighbor &lists, const Member &a, const Member &b)
{
    if (lists.nex_type > 0 && lists.ex_type[a.type][b.type])
        return true;
    for (int k = 0; k < lists.nex_group; k++)
        if ((a.mask & lists.ex1_bit[k] && b.mask & lists.ex2_bit[k]) ||
            (a.mask & lists.ex2_bit[k] && b.mask & lists.ex1_bit[k]))
            return true;
    return false;
}

/// One coefficient of the law, for each pair of kinds.
std::vector<double> table_of(LAMMPS *lmp, const PairLaw &law, const Kinds &kinds, int column,
                             double unit = 1)
{
    std::vector<double> table;
    for (const Member *a : kinds.examples)
        for (const Member *b : kinds.examples)
            table.push_back(are_excluded(*lmp->neighbor, *a, *b)
                                ? 0
                                : unit * law.coefficients(a->type, b->type)[column]);
    return table;
}

bool follows_rule(const std::vector<double> &sigmas, const std::vector<double> &epsilons, int size,
                  leyden_mixing rule)
{
    const auto is_near = [](double a, double b) { return std::abs(a - b) <= 1e-14 * b; };
    for (int a = 0; a < size; a++) {
        for (int b = 0; b < a; b++) {
            const int pair = a * size + b, first = a * (size + 1), second = b * (size + 1);
            const double sigma = rule == LEYDEN_MIXING_GEOMETRIC
                                     ? std::sqrt(sigmas[first] * sigmas[second])
                                     : (sigmas[first] + sigmas[second]) / 2;
            if (!is_near(epsilons[pair], std::sqrt(epsilons[first] * epsilons[second])) ||
                (epsilons[pair] > 0 && !is_near(sigmas[pair], sigma)))
                return false;
        }
    }
    return true;
}

void set_lennard_jones(LAMMPS *lmp, leyden_model *model, const PairLaw &law, const Kinds &kinds,
                       const Units &units)
{
    check_shared(lmp, leyden_model_set_lennard_jones_shift(model, law.is_shifted));
    const std::vector<double> epsilons = table_of(lmp, law, kinds, 0, units.energy);
    const std::vector<double> sigmas = table_of(lmp, law, kinds, 1, ANGSTROM);
    // The kernels mix faster than they read a table.
    for (const leyden_mixing rule : {LEYDEN_MIXING_GEOMETRIC, LEYDEN_MIXING_ARITHMETIC}) {
        if (!follows_rule(sigmas, epsilons, kinds.size(), rule))
            continue;
        std::vector<double> own_sigmas, own_epsilons;
        for (const int kind : kinds.of_atom) {
            own_sigmas.push_back(sigmas[kind * (kinds.size() + 1)]);
            own_epsilons.push_back(epsilons[kind * (kinds.size() + 1)]);
        }
        check_shared(lmp, leyden_model_set_mixing(model, rule));
        check_shared(lmp,
                     leyden_model_set_lennard_jones(model, own_sigmas.data(), own_epsilons.data()));
        return;
    }
    check_shared(lmp, leyden_model_set_pair_table(model, kinds.size(), kinds.of_atom.data(),
                                                  sigmas.data(), epsilons.data()));
}

void set_born(LAMMPS *lmp, leyden_model *model, const PairLaw &law, const Kinds &kinds,
              const Units &units)
{
    check_shared(lmp, leyden_model_add_pair_expression(
                          model, "A(kind1, kind2) * exp((S(kind1, kind2) - r) * B(kind1, kind2)) + "
                                 "(D(kind1, kind2) / r^2 - C(kind1, kind2)) / r^6"));
    const std::vector<double> values(kinds.of_atom.begin(), kinds.of_atom.end());
    check_shared(lmp, leyden_model_set_atom_parameter(model, 0, "kind", values.data()));
    int column = 0;
    for (const char *name : {"A", "B", "S", "C", "D"})
        check_shared(lmp, leyden_model_add_table(model, 0, name, kinds.size(), kinds.size(),
                                                 table_of(lmp, law, kinds, column++).data()));
    check_shared(lmp, leyden_model_set_expression_units(model, 0, ANGSTROM, units.energy));
    check_shared(lmp, leyden_model_set_expression_cutoff(model, 0, law.cutoff * ANGSTROM, -1));
    check_shared(lmp, leyden_model_set_expression_shift(model, 0, law.is_shifted));
}

void add_special_pairs(LAMMPS *lmp, LiveModel &live, const ForceField &field, const Roster &roster)
{
    const PairLaw &law = field.law;
    const bool is_shifted = law.is_shifted && law.is_lennard_jones && law.cutoff > 0;
    live.shifts.resize(is_shifted ? roster.size() : 0);
    for (const auto &[first, second, level] : roster.special_pairs(lmp)) {
        const double coulomb = field.coulomb_weights[level], weight = field.law_weights[level];
        check_shared(
            lmp, leyden_model_add_scaled_pair(live.model.get(), first, second, coulomb, weight));
        const Member &a = roster.members[first], &b = roster.members[second];
        if (!is_shifted || weight == 1 || are_excluded(*lmp->neighbor, a, b))
            continue;
        const PairLaw::Coefficients &pair = law.coefficients(a.type, b.type);
        const double power = std::pow(pair[1] / law.cutoff, 6);
        for (const int id : {first, second})
            live.shifts[id] -= 2 * weight * pair[0] * power * (power - 1);
    }
}

void add_four_site_waters(LAMMPS *lmp, leyden_model *model, const ForceField &field,
                          const Roster &roster)
{
    for (int id = 0; id < roster.size(); id++) {
        const tagint tag = roster.members[id].tag;
        if (roster.members[id].type != field.oxygen)
            continue;
        for (const int next : {1, 2})
            if (roster.find(tag + next) < 0 || roster.members[id + next].type != field.hydrogen)
                stop(lmp, "the two ids after the TIP4P oxygen %lld must be its hydrogens'",
                     static_cast<long long>(tag));
        check_shared(
            lmp, leyden_model_add_four_site_water(model, id, id + 1, id + 2, field.site_weight()));
    }
}

// The uncharged atoms of an excluded solid become the wall, whose inner pairs cost nothing.
bool set_wall(LAMMPS *lmp, leyden_model *model, const Roster &roster)
{
    const Neighbor &lists = *lmp->neighbor;
    for (int k = 0; k < lists.nex_group; k++) {
        const int solid = lists.ex1_bit[k];
        std::vector<int> wall;
        bool has_electrodes = solid == lists.ex2_bit[k];
        for (int id = 0; id < roster.size(); id++) {
            const Member &member = roster.members[id];
            if (member.is_electrode)
                has_electrodes &= (member.mask & solid) != 0;
            else if (member.mask & solid && member.charge == 0)
                wall.push_back(id);
        }
        if (has_electrodes && !wall.empty()) {
            check_shared(lmp,
                         leyden_model_set_wall(model, static_cast<int>(wall.size()), wall.data()));
            return true;
        }
    }
    return false;
}

bool excludes_charged_molecules(const Neighbor &lists, const Roster &roster, int rule)
{
    std::map<tagint, int> charges; // of the electrolyte, by molecule
    std::map<tagint, int> members; // the same, with the electrodes'
    for (const Member &member : roster.members) {
        if (!(member.mask & lists.ex_mol_bit[rule]) || (member.charge == 0 && !member.is_electrode))
            continue;
        members[member.molecule]++;
        if (!member.is_electrode)
            charges[member.molecule]++;
    }
    return std::any_of(charges.begin(), charges.end(), [&](const auto &entry) {
        return lists.ex_mol_intra[rule] ? members[entry.first] > 1 : members.size() > 1;
    });
}

} // namespace

std::vector<double> ForceField::key(LAMMPS *lmp) const
{
    std::vector<double> numbers;
    const auto add = [&](std::initializer_list<double> more) {
        numbers.insert(numbers.end(), more);
    };
    add({1.0 * law.is_lennard_jones, 1.0 * law.is_shifted, law.cutoff, 1.0 * has_coulomb,
         1.0 * is_slab, cutoff, 1.0 * oxygen, 1.0 * hydrogen, site_weight()});
    for (const PairLaw::Coefficients &pair : law.coefficients.all())
        numbers.insert(numbers.end(), pair.begin(), pair.end());
    numbers.insert(numbers.end(), coulomb_terms.all().begin(), coulomb_terms.all().end());
    for (int level = 1; level <= 3; level++)
        add({coulomb_weights[level], law_weights[level]});
    const Neighbor &lists = *lmp->neighbor;
    add({1.0 * lists.nex_type, 1.0 * lists.nex_group, 1.0 * lists.nex_mol});
    for (int k = 0; k < lists.nex_type; k++)
        add({1.0 * lists.ex1_type[k], 1.0 * lists.ex2_type[k]});
    for (int k = 0; k < lists.nex_group; k++)
        add({1.0 * lists.ex1_bit[k], 1.0 * lists.ex2_bit[k]});
    for (int k = 0; k < lists.nex_mol; k++)
        add({1.0 * lists.ex_mol_bit[k], 1.0 * lists.ex_mol_intra[k]});
    return numbers;
}

int excluded_groups(LAMMPS *lmp)
{
    const Neighbor &lists = *lmp->neighbor;
    int groups = 0;
    for (int k = 0; k < lists.nex_group; k++)
        groups |= lists.ex1_bit[k] | lists.ex2_bit[k];
    for (int k = 0; k < lists.nex_mol; k++)
        groups |= lists.ex_mol_bit[k];
    return groups;
}

bool check_coulomb_pairs(LAMMPS *lmp, const ForceField &field, const Roster &roster)
{
    const char *const cause = "would drop half of the Ewald sum between charged atoms, which "
                              "leyden computes whole: remove it";
    const int groups = excluded_groups(lmp);
    std::map<std::tuple<int, int, bool>, const Member *> charged; // one of each kind
    for (const Member &member : roster.members)
        if (member.is_electrode || member.charge != 0)
            charged[{member.type, member.mask & groups, member.is_electrode}] = &member;
    bool misses_electrode_pairs = false;
    for (const auto &first : charged) {
        for (const auto &second : charged) {
            const Member &a = *first.second, &b = *second.second;
            const int terms = field.coulomb_terms(a.type, b.type);
            const bool is_excluded = are_excluded(*lmp->neighbor, a, b);
            if (a.is_electrode && b.is_electrode && terms <= 1)
                misses_electrode_pairs |= is_excluded || terms == 0;
            else if (is_excluded)
                stop(lmp, "neigh_modify exclude, for types %d and %d, %s", a.type, b.type, cause);
            else if (terms != 1)
                stop(lmp,
                     "the hybrid pair style gives the charged types %d and %d %d Coulomb terms "
                     "that leyden can take, and they need one: mend their pair_coeff",
                     a.type, b.type, terms);
        }
    }
    for (int rule = 0; rule < lmp->neighbor->nex_mol; rule++)
        if (excludes_charged_molecules(*lmp->neighbor, roster, rule))
            stop(lmp, "neigh_modify exclude molecule %s", cause);
    return misses_electrode_pairs;
}

LiveModel build_model(LAMMPS *lmp, const ForceField &field, const Roster &roster,
                      const Units &units)
{
    leyden_model *model = nullptr;
    check(lmp, leyden_model_create(roster.size(), &model));
    LiveModel live;
    live.model.reset(model);
    check_shared(lmp, leyden_model_set_periodic(model, true));
    // Without charges, a reaction field is a plain cutoff.
    const leyden_method method =
        field.has_coulomb ? LEYDEN_METHOD_PME : LEYDEN_METHOD_REACTION_FIELD;
    check_shared(lmp, leyden_model_set_method(model, method, field.cutoff * ANGSTROM));
    if (field.has_coulomb) {
        std::vector<double> charges;
        for (const Member &member : roster.members)
            charges.push_back(member.is_electrode ? 0 : member.charge * units.charge);
        check_shared(lmp, leyden_model_set_charges(model, charges.data()));
        check_shared(lmp, leyden_model_set_tolerance(model, field.tolerance));
    }
    if (field.is_slab) {
        check_shared(lmp, leyden_model_set_boundary(model, LEYDEN_BOUNDARY_SLAB));
        check_shared(lmp, leyden_model_set_boundary_at_origin(model, true));
    }
    if (field.law.cutoff > 0 && field.law.is_lennard_jones) {
        check_shared(lmp,
                     leyden_model_set_lennard_jones_cutoff(model, field.law.cutoff * ANGSTROM));
        set_lennard_jones(lmp, model, field.law, Kinds(lmp, roster), units);
    } else if (field.law.cutoff > 0) {
        set_born(lmp, model, field.law, Kinds(lmp, roster), units);
    }
    add_special_pairs(lmp, live, field, roster);
    add_four_site_waters(lmp, model, field, roster);
    live.has_wall = set_wall(lmp, model, roster);
    return live;
}

} // namespace leyden_lammps
