// What the rest of an input needs of the pair style.
#include "needs.h"

#include "roster.h"

#include "atom.h"
#include "bond.h"
#include "compute.h"
#include "domain.h"
#include "fix.h"
#include "force.h"
#include "modify.h"
#include "update.h"

#include <algorithm>
#include <cmath>

namespace leyden_lammps
{
namespace
{

constexpr double STRETCH = 1.25;  // of a bonded term during a run, beside LAMMPS's skin
constexpr double LEAST_REACH = 2; // angstroms; LAMMPS sizes its bins for sorting by it

const char *const SIGNS_OF_CHARGES[] = {"coul", "tip4p",  "dipole", "thole", "reax",
                                        "comb", "amoeba", "hippo",  "smtbq"};

// These use no ghost atom beyond a bonded term, and no force on an atom outside their group.
bool keeps_to_its_group(const Fix &fix)
{
    return is_among(fix.style, {"nve*",
                                "nvt*",
                                "npt*",
                                "nph*",
                                "langevin*",
                                "temp/*",
                                "press/*",
                                "shake*",
                                "rattle",
                                "setforce",
                                "momentum",
                                "recenter",
                                "viscous",
                                "wall/lj*",
                                "wall/reflect",
                                "wall/harmonic",
                                "electrode/*",
                                "store/force",
                                "property/atom",
                                "STORE*",
                                "balance",
                                "drude*",
                                "tgn*",
                                "gravity",
                                "lineforce",
                                "planeforce",
                                "rigid",
                                "rigid/nve",
                                "rigid/nvt",
                                "package*",
                                "OMP"});
}

bool looks_at_pairs(const Fix &fix)
{
    return !keeps_to_its_group(fix) &&
           !is_among(fix.style, {"addforce", "aveforce", "efield*", "spring*", "ave/*", "print",
                                 "halt", "vector", "store/state", "deform", "move", "box/relax",
                                 "indent", "wall/region", "dt/reset", "GROUP", "MINIMIZE"});
}

bool looks_at_pairs(const Compute &compute)
{
    return !is_among(compute.style, {"temp*",
                                     "pressure",
                                     "pe",
                                     "pe/atom",
                                     "ke*",
                                     "reduce*",
                                     "property/atom",
                                     "property/chunk",
                                     "chunk/*",
                                     "com",
                                     "com/chunk",
                                     "msd*",
                                     "vacf*",
                                     "gyration*",
                                     "dipole*",
                                     "displace/atom",
                                     "stress/atom",
                                     "heat/flux",
                                     "bond*",
                                     "angle*",
                                     "dihedral*",
                                     "improper*",
                                     "vcm/chunk",
                                     "slice",
                                     "momentum",
                                     "pair"});
}

// The farthest that the terms of one sort reach from the atoms that hold them. Collective.
double extent_of(LAMMPS *lmp, const Roster &roster, const int *counts,
                 std::initializer_list<tagint **> columns)
{
    const Atom &atom = *lmp->atom;
    double extent = 0;
    for (int i = 0; counts && i < atom.nlocal; i++) {
        for (int term = 0; term < counts[i]; term++) {
            for (tagint **column : columns) {
                const int id = roster.find(column[i][term]);
                double way[3] = {};
                for (int axis = 0; id >= 0 && axis < 3; axis++)
                    way[axis] = roster.members[id].position[axis] - atom.x[i][axis];
                lmp->domain->minimum_image(FLERR, way);
                extent = std::max(extent, std::hypot(way[0], way[1], way[2]));
            }
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, &extent, 1, MPI_DOUBLE, MPI_MAX, lmp->world);
    return extent;
}

double longest_rest_length(LAMMPS *lmp)
{
    LAMMPS_NS::Bond *style = lmp->force->bond;
    double length = 0;
    for (int type = 1; style && style->allocated && type <= lmp->atom->nbondtypes; type++)
        if (style->setflag[type])
            length = std::max(length, style->equilibrium_distance(type));
    return length;
}

// LAMMPS warns if its ghost atoms reach less far than this many rest lengths.
double rest_lengths_wanted(const Force &force)
{
    const bool has_four_atoms = force.dihedral || force.improper;
    if (force.newton_bond)
        return has_four_atoms ? 2.25 : 1.5;
    return has_four_atoms ? 3.125 : force.angle ? 2.25 : 1.5;
}

// A bond counts several times, for the clusters of fix shake and for terms that have yet to
// straighten. It may also be far from its rest length as yet.
double bonded_reach(LAMMPS *lmp)
{
    const Atom &atom = *lmp->atom;
    const Roster roster(lmp, {});
    const int bonds_in_term = atom.ndihedrals > 0 || atom.nimpropers > 0 ? 3 : 2;
    const double bonds = extent_of(lmp, roster, atom.num_bond, {atom.bond_atom});
    const double angles = extent_of(lmp, roster, atom.num_angle,
                                    {atom.angle_atom1, atom.angle_atom2, atom.angle_atom3});
    const double dihedrals = extent_of(
        lmp, roster, atom.num_dihedral,
        {atom.dihedral_atom1, atom.dihedral_atom2, atom.dihedral_atom3, atom.dihedral_atom4});
    const double impropers = extent_of(
        lmp, roster, atom.num_improper,
        {atom.improper_atom1, atom.improper_atom2, atom.improper_atom3, atom.improper_atom4});
    return std::max({bonds_in_term * bonds, STRETCH * std::max({angles, dihedrals, impropers}),
                     rest_lengths_wanted(*lmp->force) * longest_rest_length(lmp)});
}

} // namespace

bool is_among(const std::string &style, std::initializer_list<const char *> names)
{
    return std::any_of(names.begin(), names.end(), [&](const std::string &name) {
        const size_t length = name.size() - 1;
        return name[length] == '*' ? style.compare(0, length, name, 0, length) == 0 : style == name;
    });
}

bool acts_on_charges(const std::string &pair_style)
{
    return std::any_of(
        std::begin(SIGNS_OF_CHARGES), std::end(SIGNS_OF_CHARGES),
        [&](const char *sign) { return pair_style.find(sign) != std::string::npos; });
}

double needed_reach(LAMMPS *lmp)
{
    const Atom &atom = *lmp->atom;
    // Outside a run, the caller is a command such as delete_atoms, which builds a list of its own.
    if (lmp->update->whichflag == 0 || lmp->force->bond_match("quartic"))
        return INFINITY;
    for (const Fix *fix : lmp->modify->get_fix_list())
        if (looks_at_pairs(*fix))
            return INFINITY;
    for (const Compute *compute : lmp->modify->get_compute_list())
        if (looks_at_pairs(*compute))
            return INFINITY;
    return atom.molecular == Atom::MOLECULAR ? std::max(LEAST_REACH, bonded_reach(lmp))
                                             : LEAST_REACH;
}

double reach_of_scaled_pairs(LAMMPS *lmp)
{
    const Atom &atom = *lmp->atom;
    int bonds = 0;
    for (int level = 1; level <= 3; level++)
        if (lmp->force->special_lj[level] != 0 && lmp->force->special_lj[level] != 1)
            bonds = level;
    if (bonds == 0 || atom.molecular != Atom::MOLECULAR)
        return 0;
    return bonds * STRETCH * extent_of(lmp, Roster(lmp, {}), atom.num_bond, {atom.bond_atom});
}

bool strains_ghosts(LAMMPS *lmp)
{
    return !lmp->modify->get_fix_by_style("^numdiff/virial").empty() ||
           !lmp->modify->get_compute_by_style("^born/matrix").empty();
}

bool groups_overlap(LAMMPS *lmp, int first, int second)
{
    const int *masks = lmp->atom->mask;
    int found = std::any_of(masks, masks + lmp->atom->nlocal,
                            [&](int mask) { return mask & first && mask & second; });
    MPI_Allreduce(MPI_IN_PLACE, &found, 1, MPI_INT, MPI_MAX, lmp->world);
    return found;
}

int integrated_groups(LAMMPS *lmp)
{
    int groups = 0;
    for (const Fix *fix : lmp->modify->get_fix_list())
        groups |= fix->time_integrate ? fix->groupbit : 0;
    return groups;
}

bool uses_forces_on(LAMMPS *lmp, int groups)
{
    int readers = integrated_groups(lmp);
    for (const Fix *fix : lmp->modify->get_fix_list()) {
        if (!keeps_to_its_group(*fix))
            return true;
        readers |= is_among(fix->style, {"store/force"}) ? fix->groupbit : 0;
    }
    return lmp->update->whichflag != 1 || groups_overlap(lmp, groups, readers);
}

void refuse_foreign_steps(LAMMPS *lmp)
{
    const char *integrator = lmp->update->integrate_style;
    if (lmp->kokkos)
        stop(lmp, "KOKKOS and its /kk styles cannot run beside leyden: remove \"-k on\"");
    for (const char *package : {"gpu", "intel"})
        if (lmp->modify->get_fix_by_id(std::string("package_") + package))
            stop(lmp, "package %s and its /%s styles cannot run beside leyden: remove them",
                 package, package);
    if (lmp->update->whichflag == 1 && is_among(integrator, {"respa*", "verlet/*"}))
        stop(lmp, "run_style %s is not supported: use run_style verlet", integrator);
    if (lmp->domain->dimension != 3)
        stop(lmp, "dimension 2 is not supported");
}

} // namespace leyden_lammps
