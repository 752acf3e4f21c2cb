// Writes a run's electrostatics as a run file with its structure, and its electrodes' series.
#include "run_record.h"

#include "needs.h"

#include "atom.h"
#include "domain.h"
#include "force.h"
#include "group.h"
#include "update.h"

#include <cerrno>
#include <cstring>
#include <functional>

namespace leyden_lammps
{
namespace
{

constexpr int DIGITS = 15;

// All ranks stop if rank 0 cannot write.
void write_on_first_rank(const instance &lammps, std::ofstream &file, const std::string &path,
                         const std::function<void(std::ostream &)> &write)
{
    std::string complaint;
    if (lammps.lmp->comm->me == 0) {
        if (!file.is_open())
            file.open(path);
        file.precision(DIGITS);
        if (file)
            write(file);
        if (!file.flush())
            complaint = text_of("record cannot write %s: %s", path.c_str(), strerror(errno));
    }
    stop_if_any(lammps, complaint);
}

// ---- The structure ----

void write_box(std::ostream &out, const Domain &domain)
{
    for (int axis = 0; axis < 3; axis++) {
        const char name = "xyz"[axis];
        out << domain.boxlo[axis] << ' ' << domain.boxhi[axis] << ' ' << name << "lo " << name
            << "hi\n";
    }
    if (domain.triclinic)
        out << domain.xy << ' ' << domain.xz << ' ' << domain.yz << " xy xz yz\n";
}

// The masses tell the elements, and the bonds the molecules.
void write_structure(std::ostream &out, LAMMPS *lmp, const Roster &roster,
                     const std::vector<SpecialPair> &bonds)
{
    const Atom &atom = *lmp->atom;
    out << "LAMMPS data file by leyden, units = " << lmp->update->unit_style << "\n\n"
        << roster.size() << " atoms\n"
        << atom.ntypes << " atom types\n"
        << bonds.size() << " bonds\n1 bond types\n\n";
    write_box(out, *lmp->domain);
    if (atom.mass && !atom.rmass) {
        out << "\nMasses\n\n";
        for (int type = 1; type <= atom.ntypes; type++)
            out << type << ' ' << atom.mass[type] << '\n';
    }
    out << "\nAtoms # full\n\n";
    for (const Member &member : roster.members)
        out << member.tag << ' ' << member.molecule << ' ' << member.type << ' ' << member.charge
            << ' ' << member.position[0] << ' ' << member.position[1] << ' ' << member.position[2]
            << '\n';
    out << (bonds.empty() ? "" : "\nBonds\n\n");
    for (size_t i = 0; i < bonds.size(); i++)
        out << i + 1 << " 1 " << roster.members[bonds[i].first].tag << ' '
            << roster.members[bonds[i].second].tag << '\n';
}

// ---- The run file ----

std::string in_quotes(const std::string &text)
{
    std::string quoted = "'";
    for (const char character : text)
        quoted.append(character == '\'' ? 2 : 1, character);
    return quoted + "'";
}

// @param tags  in ascending order
void write_ids(std::ostream &out, const std::vector<tagint> &tags)
{
    out << "ids: [";
    for (size_t first = 0, last = 0; first < tags.size(); first = ++last) {
        while (last + 1 < tags.size() && tags[last + 1] == tags[last] + 1)
            last++;
        out << (first > 0 ? ", " : "") << tags[first];
        if (last > first)
            out << '-' << tags[last];
    }
    out << ']';
}

void write_electrode(std::ostream &out, LAMMPS *lmp, const Roster &roster,
                     const ElectrodeReport &report, size_t electrode)
{
    const ElectrodeWords &given = report.given;
    const int group = given.groups[electrode];
    std::vector<tagint> tags;
    std::map<std::pair<double, double>, std::vector<tagint>> parts; // by eta and screening
    for (const Member &member : roster.members) {
        if (!(member.mask & lmp->group->bitmask[group]))
            continue;
        tags.push_back(member.tag);
        parts[{given.eta_vector < 0 ? given.eta : member.eta,
               report.thomas_fermi.empty() ? 0 : report.thomas_fermi.at(member.type)}]
            .push_back(member.tag);
    }
    out << "  - name: " << in_quotes(lmp->group->names[group]) << "\n    ";
    write_ids(out, tags);
    out << (given.control == ElectrodeWords::CHARGES ? "\n    charge: " : "\n    potential: ")
        << report.targets[electrode] << "\n    eta: " << parts.begin()->first.first << '\n';
    if (parts.size() == 1 && report.thomas_fermi.empty())
        return;
    out << "    parts:\n";
    for (const auto &[metal, members] : parts) {
        out << "      - {eta: " << metal.first << ", ";
        // Only the length squared over the volume counts.
        if (metal.second > 0)
            out << "thomas_fermi: {length: " << std::sqrt(metal.second) << ", atomic_volume: 1}, ";
        write_ids(out, members);
        out << "}\n";
    }
}

void write_control(std::ostream &out, const ForceField &field, const ElectrodeReport &report)
{
    const ElectrodeWords &given = report.given;
    if (field.is_slab)
        out << "boundary: slab\nboundary_at_origin: true\n";
    else
        out << "boundary: " << (given.has_field ? "finite-field\n" : "periodic\n");
    if (given.control == ElectrodeWords::CHARGES)
        return;
    if (given.control == ElectrodeWords::THERMOPOTENTIOSTAT)
        out << "symm: on\nthermopotentiostat: {temperature: " << given.temperature
            << ", time_constant: " << given.time_constant << "}\n";
    else if (given.total)
        out << "total_charge: " << report.cell_charge << '\n';
    else
        out << (given.is_symmetric || field.is_slab ? "symm: on\n" : "total_charge: free\n");
}

void write_electrolyte(std::ostream &out, const ForceField &field)
{
    out << "cutoff: " << field.cutoff << "\ntolerance: " << field.tolerance
        << "\nlennard_jones: off\nspecial_bonds: {coulomb: [" << field.coulomb_weights[1] << ", "
        << field.coulomb_weights[2] << ", " << field.coulomb_weights[3] << "]}\n";
    if (field.oxygen > 0)
        out << "tip4p: {oxygen: " << field.oxygen << ", hydrogen: " << field.hydrogen
            << ", distance: " << field.site_distance << ", bond_length: " << field.bond_length
            << ", angle: " << field.angle * 180 / M_PI << "}\n";
}

// Frames may leave out the electrodes if they stand still, and the wall.
void write_solid(std::ostream &out, const Roster &roster, int moving_groups)
{
    std::vector<tagint> wall;
    bool electrodes_move = false;
    for (const Member &member : roster.members) {
        const bool moves = (member.mask & moving_groups) != 0;
        electrodes_move |= member.is_electrode && moves;
        if (!member.is_electrode && !moves && member.charge == 0)
            wall.push_back(member.tag);
    }
    out << "moving_electrodes: " << (electrodes_move ? "true\n" : "false\n");
    if (wall.empty())
        return;
    out << "wall: {";
    write_ids(out, wall);
    out << "}\n";
}

} // namespace

void record_model(const instance &lammps, const std::string &prefix, const ForceField &field,
                  const Roster &roster, const ElectrodeReport &report)
{
    LAMMPS *lmp = lammps.lmp;
    if (lmp->force->dielectric != 1)
        stop(lmp, "record needs a dielectric of 1, since a run file has no other");
    const int moving_groups = integrated_groups(lmp);
    std::vector<SpecialPair> bonds;
    for (const SpecialPair &pair : roster.special_pairs(lmp))
        if (pair.level == 1)
            bonds.push_back(pair);

    const std::string structure = prefix + "-model.data";
    std::ofstream data, run_file;
    write_on_first_rank(lammps, data, structure,
                        [&](std::ostream &out) { write_structure(out, lmp, roster, bonds); });
    write_on_first_rank(lammps, run_file, prefix + "-model.yaml", [&](std::ostream &out) {
        out << "# The electrostatics of a LAMMPS run, for leyden analyze. They give the run's\n"
               "# charges and potentials, but not its energies and forces.\n"
            << "structure: " << in_quotes(structure.substr(structure.rfind('/') + 1))
            << "\nunits: " << lmp->update->unit_style << '\n';
        write_electrolyte(out, field);
        write_control(out, field, report);
        write_solid(out, roster, moving_groups);
        out << "electrodes:\n";
        for (size_t electrode = 0; electrode < report.targets.size(); electrode++)
            write_electrode(out, lmp, roster, report, electrode);
    });
}

// The name of a group has only letters, digits and underscores, so it needs no quotes.
void SeriesFile::add_row(const instance &lammps, const std::string &prefix,
                         const ElectrodeReport &report)
{
    LAMMPS *lmp = lammps.lmp;
    const bigint step = lmp->update->ntimestep;
    std::string columns = "frame,step";
    for (const int group : report.given.groups)
        columns += text_of(",charge of %s (e),potential of %s (V)", lmp->group->names[group],
                           lmp->group->names[group]);
    const bool has_path = path == prefix + "-series.csv";
    if (!has_path || columns != heading || step < last_step) {
        if (has_path)
            warn(lmp, "%s starts anew, because the step went back or the electrodes are others",
                 path.c_str());
        *this = SeriesFile();
        path = prefix + "-series.csv";
        heading = columns;
    }
    if (step == last_step)
        return;
    write_on_first_rank(lammps, file, path, [&](std::ostream &out) {
        out << (num_rows == 0 ? heading + '\n' : "") << num_rows << ',' << step;
        for (size_t electrode = 0; electrode < report.charges.size(); electrode++)
            out << ',' << report.charges[electrode] << ',' << report.potentials[electrode];
        out << '\n';
    });
    last_step = step;
    num_rows++;
}

} // namespace leyden_lammps
