// Creates a context for a LAMMPS instance, and passes boxes, positions and results between them.
#include "coupling.h"

#include "atom.h"
#include "domain.h"
#include "force.h"
#include "universe.h"
#include "update.h"

#include <cstring>

namespace leyden_lammps
{
namespace
{

void pass_on_warning(const char *message, void *lmp)
{
    warn(static_cast<LAMMPS *>(lmp), "%s", in_angstroms(message).c_str());
}

// Under `lmp -m 0`, the job's other ranks are `leyden serve`.
void find_service(LAMMPS *lmp, const keywords &given)
{
    int job_size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &job_size);
    if (!given.seeks_service || lmp->universe->nprocs == job_size)
        return;
    if (lmp->universe->nworlds > 1)
        stop(lmp, "a service cannot serve several partitions");
    if (leyden_connect(lmp->world, given.timeout) != LEYDEN_SUCCESS)
        stop(lmp, "%s; if the job's other ranks are not leyden serve, add \"service no\"",
             leyden_error_message());
}

// A node's ranks take the listed GPUs in turn.
void deal_gpus(LAMMPS *lmp, const keywords &given)
{
    if (given.num_gpus == 0)
        return;
    MPI_Comm node;
    int place = 0;
    MPI_Comm_split_type(lmp->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
    check(lmp, leyden_options_set_gpu(given.options, given.gpus[place % given.num_gpus]));
}

} // namespace

bool Units::are_supported(LAMMPS *lmp)
{
    return !strcmp(lmp->update->unit_style, "real") || !strcmp(lmp->update->unit_style, "metal");
}

Units Units::of(LAMMPS *lmp)
{
    if (!are_supported(lmp))
        stop(lmp, "units %s are not supported: use real or metal", lmp->update->unit_style);
    return strcmp(lmp->update->unit_style, "real") ? Units{LEYDEN_VOLT, 1} : Units{4.184, 1e-3};
}

Keywords::Keywords(LAMMPS *lmp, int count, char *const *first) : keywords()
{
    const instance lammps{lmp};
    keywords_read(&lammps, count, first, this);
}

int request_for(int energy_flags, int virial_flags)
{
    int request = 0;
    if (energy_flags)
        request |= LEYDEN_ENERGY;
    if (virial_flags & (VIRIAL_PAIR | VIRIAL_FDOTR))
        request |= LEYDEN_ENERGY | LEYDEN_VIRIAL;
    if (energy_flags & ENERGY_ATOM)
        request |= LEYDEN_ATOM_ENERGIES;
    if (virial_flags & (VIRIAL_ATOM | VIRIAL_CENTROID))
        request |= LEYDEN_ATOM_VIRIALS;
    return request;
}

Coupling::Coupling(LAMMPS *lmp, const leyden_model *model, const keywords &given,
                   const Units &sizes)
    : units(sizes), lammps{lmp}, num_atoms(leyden_model_num_atoms(model)),
      has_boundary(leyden_model_boundary(model) != LEYDEN_BOUNDARY_PERIODIC)
{
    find_service(lmp, given);
    deal_gpus(lmp, given);
    check(lmp, leyden_options_set_warning_handler(given.options, pass_on_warning, lmp));
    check_shared(lmp, leyden_watch_create(given.options, lmp->world, &lammps.watch));
    watch.reset(lammps.watch);
    check(lmp, leyden_options_set_watch(given.options, lammps.watch));
    leyden_context *created = nullptr;
    check_shared(lmp, leyden_context_create(model, given.options, lmp->world, &created));
    owned_context.reset(created);
    check_locally(lmp, leyden_options_set_watch(given.options, nullptr));
    check_locally(lmp, leyden_set_array_unit(created, LEYDEN_ARRAY_POSITIONS, ANGSTROM));
    check_locally(lmp,
                  leyden_set_array_unit(created, LEYDEN_ARRAY_FORCES, units.energy / ANGSTROM));
    check_locally(lmp, leyden_set_force_mode(created, LEYDEN_ADD));
}

void Coupling::announce() const
{
    const int workers = leyden_context_num_workers(context());
    say(lammps.lmp, "version %s; %d atoms on %d %s%s (%s)", leyden_version(), num_atoms, workers,
        workers == 1 ? "worker" : "workers", leyden_service_size() > 0 ? " of the service" : "",
        leyden_context_device_name(context()));
}

bool Coupling::follow_atoms(const Roster &roster)
{
    return atoms.follow(lammps, roster, context());
}

void Coupling::begin(int wanted)
{
    LAMMPS *lmp = lammps.lmp;
    const Domain &domain = *lmp->domain;
    double origin[3], box[9] = {};
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = domain.boxlo[axis] * ANGSTROM;
        box[4 * axis] = (domain.boxhi[axis] - domain.boxlo[axis]) * ANGSTROM;
    }
    if (domain.triclinic) {
        box[3] = domain.xy * ANGSTROM;
        box[6] = domain.xz * ANGSTROM;
        box[7] = domain.yz * ANGSTROM;
    }
    if (has_boundary && origin[2] != bottom) {
        check_shared(lmp, leyden_set_origin(context(), origin));
        bottom = origin[2];
    }
    request = wanted;
    const double *positions = lmp->atom->nlocal > 0 ? lmp->atom->x[0] : nullptr;
    check_shared(lmp, leyden_evaluate_begin(context(), box, positions, request));
}

void Coupling::end()
{
    LAMMPS *lmp = lammps.lmp;
    check_shared(lmp, leyden_evaluate_end(context()));
    if (!has(LEYDEN_FORCES))
        return;
    if (lmp->atom->nlocal > 0)
        check_locally(lmp, leyden_get_forces(context(), lmp->atom->f[0]));
    atoms.write_charges(lmp, context(), units.charge);
}

leyden_status Coupling::set_electrode(int electrode, bool is_charge, double value)
{
    return is_charge ? leyden_set_electrode_charge(context(), electrode, value * units.charge)
                     : leyden_set_potential(context(), electrode, value * units.volt);
}

double Coupling::energy(leyden_term term) const
{
    double value = 0;
    check_locally(lammps.lmp, leyden_get_energy(context(), term, &value));
    return value / units.energy;
}

double Coupling::charge(int electrode) const
{
    double value = 0;
    check_locally(lammps.lmp, leyden_get_electrode(context(), electrode, &value, nullptr));
    return value / units.charge;
}

double Coupling::potential(int electrode) const
{
    double value = 0;
    check_locally(lammps.lmp, leyden_get_electrode(context(), electrode, nullptr, &value));
    return value / units.volt;
}

void Coupling::add_virial(double virial[6]) const
{
    if (lammps.lmp->comm->me != 0)
        return;
    static const int components[6] = {0, 4, 8, 1, 2, 5}; // xx, yy, zz, xy, xz, yz
    double tensor[9];
    check_locally(lammps.lmp, leyden_get_virial(context(), tensor));
    for (int k = 0; k < 6; k++)
        virial[k] += tensor[components[k]] / units.energy;
}

void Coupling::add_atom_energies(double *energies) const
{
    std::vector<double> own(atoms.ids.size() + 1);
    check_locally(lammps.lmp, leyden_get_atom_energies(context(), own.data()));
    for (size_t i = 0; i < atoms.ids.size(); i++)
        energies[i] += own[i] / units.energy;
}

void Coupling::add_atom_virials(double **virials) const
{
    std::vector<double> own(6 * atoms.ids.size() + 1);
    check_locally(lammps.lmp, leyden_get_atom_virials(context(), own.data()));
    for (size_t i = 0; i < atoms.ids.size(); i++)
        for (int k = 0; k < 6; k++)
            virials[i][k] += own[6 * i + k] / units.energy;
}

} // namespace leyden_lammps
