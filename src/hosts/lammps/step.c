/* The callback of `fix external`: one evaluation, in dynamics, minimisation or their set-up. */
#include "coupling.h"

#include <inttypes.h>
#include <string.h>

void write_checkpoint(const coupling *link, const char *path)
{
    const int64_t *step = lammps_extract_global(link->lammps.handle, "ntimestep");
    const char *star = strchr(path, '*');
    char numbered[2 * TEXT_SIZE];
    if (star)
        (void)snprintf(numbered, sizeof numbered, "%.*s%" PRId64 "%s", (int)(star - path), path,
                       *step, star + 1);
    refuse_to_overwrite_model(link, "the checkpoint", star ? numbered : path);
    check_shared(&link->lammps, leyden_write_checkpoint(link->context, star ? numbered : path));
}

/* `run pre no` has no set-up, and its first evaluation is a step. */
static void begin_run(coupling *link, bool is_set_up)
{
    refuse_at_run(link);
    check_variables(link);
    if (is_set_up)
        link->tallies = find_tallies(link->lammps.handle);
}

/* These two notes start at step 0, wanted or not. */
static void warn_of_atom_terms(coupling *link, int64_t step)
{
    const tally_steps *tallies = link->tallies;
    if (tallies && step > 0 && !link->has_warned_of_atom_terms &&
        (tallies->energy_by_atom == step || tallies->virial_by_atom == step)) {
        warn(&link->lammps, "per-atom energies and stresses leave out leyden's terms");
        link->has_warned_of_atom_terms = true;
    }
}

static int choose_request(const coupling *link, int64_t step)
{
    const tally_steps *tallies = link->tallies;
    int request = LEYDEN_FORCES;
    if (!link->given.has_electrode_forces)
        request |= LEYDEN_NO_ELECTRODE_FORCES;
    if (!tallies || tallies->energy == step || link->given.always_has_energy)
        request |= LEYDEN_ENERGY;
    if (!tallies || tallies->virial == step)
        request |= LEYDEN_ENERGY | LEYDEN_VIRIAL;
    return request;
}

static void follow_box(coupling *link, double box[9])
{
    double origin[3];
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = link->lower_corner[axis] * ANGSTROM;
        box[4 * axis] = (link->upper_corner[axis] - link->lower_corner[axis]) * ANGSTROM;
    }
    box[3] = *link->xy * ANGSTROM;
    box[6] = *link->xz * ANGSTROM;
    box[7] = *link->yz * ANGSTROM;
    if (origin[2] != link->bottom &&
        leyden_model_boundary(link->model) != LEYDEN_BOUNDARY_PERIODIC) {
        check_shared(&link->lammps, leyden_set_origin(link->context, origin));
        link->bottom = origin[2];
    }
}

void compute_forces(void *data, int64_t step, int count, void *ids, double **positions,
                    double **forces)
{
    (void)ids;
    coupling *link = data;
    const instance *lammps = &link->lammps;
    const int64_t first_step = step - (int64_t)lammps_get_thermo(lammps->handle, "elapsed");
    const bool is_set_up = step == first_step;
    const bool is_time_step = !is_set_up && step == link->step + 1 &&
                              lammps_is_running(lammps->handle) == LAMMPS_IS_IN_DYNAMICS;
    if (is_set_up || first_step != link->first_step)
        begin_run(link, is_set_up);
    warn_of_atom_terms(link, step);

    /* The thermopotentiostat leaves a step only once the next has begun. So a new run, or one from
     * a checkpoint, sets up with the charges that the last step had. */
    if (is_time_step && leyden_model_has_thermopotentiostat(link->model))
        check_shared(lammps,
                     leyden_advance(link->context, link->step, *link->time_step * link->time_unit));
    link->step = step;
    link->first_step = first_step;

    double box[9] = {0};
    const int request = choose_request(link, step);
    follow_variables(link);
    follow_atoms(link);
    follow_box(link, box);
    check_shared(lammps,
                 leyden_evaluate(link->context, box, count > 0 ? positions[0] : NULL, request));
    if (count > 0)
        check_locally(lammps, leyden_get_forces(link->context, forces[0]));
    write_charges(link);
    write_results(link, request);
    if (is_time_step && link->given.checkpoint && step % link->given.checkpoint_interval == 0)
        write_checkpoint(link, link->given.checkpoint);
}
