// The styles that the adapter adds to LAMMPS.
#include "styles.h"

#include "command_leyden.h"
#include "fix_electrode.h"
#include "kspace_leyden.h"
#include "pair_leyden.h"
#include "pair_zero.h"

#include "force.h"

#include <iterator>
#include <utility>

namespace leyden_lammps
{
namespace
{

struct Style {
    const char *own, *name; // LAMMPS's, and with the suffix
    Law law = Law::NONE;
};

#define NAMED(style) style, style "/leyden"

// The Coulomb term of each is the real-space half of a plain Ewald sum, and nothing else in it
// depends on charges.
const Style PAIR_STYLES[] = {
    {NAMED("lj/cut"), Law::LENNARD_JONES},
    {NAMED("lj/cut/coul/long"), Law::LENNARD_JONES},
    {NAMED("lj/cut/coul/long/cs"), Law::LENNARD_JONES},
    {NAMED("lj/cut/tip4p/long"), Law::LENNARD_JONES},
    {NAMED("born"), Law::BORN},
    {NAMED("born/coul/long"), Law::BORN},
    {NAMED("born/coul/long/cs"), Law::BORN},
    {NAMED("buck"), Law::BUCKINGHAM},
    {NAMED("buck/coul/long"), Law::BUCKINGHAM},
    {NAMED("buck/coul/long/cs"), Law::BUCKINGHAM},
    {NAMED("coul/long")},
    {NAMED("coul/long/cs")},
    {NAMED("tip4p/long")},
    {NAMED("lj/charmm/coul/long"), Law::OTHER},
    {NAMED("lj/charmmfsw/coul/long"), Law::OTHER},
    {NAMED("lj/class2/coul/long"), Law::OTHER},
    {NAMED("lj/class2/coul/long/cs"), Law::OTHER},
    {NAMED("lj/expand/coul/long"), Law::OTHER},
    {NAMED("nm/cut/coul/long"), Law::OTHER},
};

const Style KSPACE_STYLES[] = {
    {NAMED("pppm")},
    {NAMED("pppm/electrode")},
    {NAMED("pppm/tip4p")},
    {NAMED("pppm/electrode/tip4p")},
    {NAMED("pppm/cg")},
    {NAMED("ewald")},
    {NAMED("ewald/electrode")},
};

const Style FIX_STYLES[] = {
    {NAMED("electrode/conp")}, {NAMED("electrode/conq")}, {NAMED("electrode/thermo")}};

struct Adder {
    template <typename Creator>
    void operator()(const char *kind, const char *name, Creator create) const
    {
        add(kind, name, reinterpret_cast<leyden_lammps_creator>(+create), data);
    }

    leyden_lammps_adder add;
    void *data;
};

// LAMMPS does not tell a creator which style it is for, so each style has its own.
template <size_t index> Pair *create_pair(LAMMPS *lmp)
{
    return new PairLeyden(lmp, PAIR_STYLES[index].own, PAIR_STYLES[index].law);
}

template <size_t index> KSpace *create_kspace(LAMMPS *lmp)
{
    return new KSpaceLeyden(lmp, KSPACE_STYLES[index].own);
}

template <size_t... index>
void add_pairs(LAMMPS *lmp, const Adder &add, std::index_sequence<index...>)
{
    const Force::PairCreator creators[] = {create_pair<index>...};
    for (size_t k = 0; k < std::size(creators); k++)
        if (lmp->force->pair_map->count(PAIR_STYLES[k].own))
            add("pair", PAIR_STYLES[k].name, creators[k]);
}

template <size_t... index> void add_kspaces(const Adder &add, std::index_sequence<index...>)
{
    (add("kspace", KSPACE_STYLES[index].name, create_kspace<index>), ...);
}

} // namespace
} // namespace leyden_lammps

void leyden_lammps_list_styles(void *lammps, leyden_lammps_adder adder, void *data)
{
    using namespace leyden_lammps;
    const Adder add{adder, data};
    add("command", "leyden", [](LAMMPS *lmp) -> Command * { return new CommandLeyden(lmp); });
    add_pairs(static_cast<LAMMPS *>(lammps), add,
              std::make_index_sequence<std::size(PAIR_STYLES)>());
    add_kspaces(add, std::make_index_sequence<std::size(KSPACE_STYLES)>());
    for (const Style &style : FIX_STYLES)
        add("fix", style.name, [](LAMMPS *lmp, int count, char **words) -> Fix * {
            return new FixElectrode(lmp, count, words);
        });
    PairZero::install(static_cast<LAMMPS *>(lammps));
}
