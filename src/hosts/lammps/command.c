/* The `leyden` command: creates a context, and the fix through which LAMMPS calls it. */
#include "command.h"

#include "coupling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* At most one for each LAMMPS instance of the process. */
static coupling *couplings;

static coupling **place_of(const void *handle)
{
    coupling **place = &couplings;
    while (*place && (*place)->lammps.handle != handle)
        place = &(*place)->next;
    return place;
}

static void destroy_coupling(coupling **place)
{
    coupling *link = *place;
    if (!link)
        return;
    *place = link->next;
    free_atoms(&link->atoms);
    leyden_context_destroy(link->context);
    leyden_watch_destroy(link->lammps.watch);
    free(link->is_electrode_atom);
    leyden_model_destroy(link->model);
    keywords_free(&link->given);
    free(link);
}

static void look_at_lammps(coupling *link)
{
    const instance *lammps = &link->lammps;
    void *handle = lammps->handle;
    const char *units = lammps_extract_global(handle, "units");
    const bool is_real = strcmp(units, "real") == 0;
    if (!is_real && strcmp(units, "metal") != 0)
        stop(lammps, "units %s are not supported: use real or metal", units);
    if (lammps_extract_setting(handle, "box_exist") != 1)
        stop(lammps, "there are no atoms yet: put the command after read_data or read_restart");
    if (lammps_extract_setting(handle, "bigint") != sizeof(int64_t))
        stop(lammps, "LAMMPS must be built with LAMMPS_SIZES smallbig, its default, or bigbig");
    link->energy_unit = is_real ? 4.184 : LEYDEN_VOLT;
    link->time_unit = is_real ? 1e-3 : 1;
    link->atoms = (local_atoms){.id_bytes = lammps_extract_setting(handle, "tagint"),
                                .image_bytes = lammps_extract_setting(handle, "imageint"),
                                .count = -1};
    link->lower_corner = lammps_extract_global(handle, "boxlo");
    link->upper_corner = lammps_extract_global(handle, "boxhi");
    link->xy = lammps_extract_global(handle, "xy");
    link->xz = lammps_extract_global(handle, "xz");
    link->yz = lammps_extract_global(handle, "yz");
    link->time_step = lammps_extract_global(handle, "dt");
}

static void prepare_model(coupling *link)
{
    leyden_model *model = link->model = read_model(&link->lammps, link->given.words[0]);
    for (int i = 0; leyden_model_warning(model, i); i++)
        warn(&link->lammps, "%s", leyden_model_warning(model, i));
    if (link->given.tolerance > 0)
        check(&link->lammps, leyden_model_set_tolerance(model, link->given.tolerance));
    /* LAMMPS never wraps the atoms of such a box, so one that is far from the others has escaped.
     */
    const int *periodic = lammps_extract_global(link->lammps.handle, "periodicity");
    if (leyden_model_boundary(model) == LEYDEN_BOUNDARY_SLAB && !periodic[2])
        check(&link->lammps, leyden_model_set_boundary_at_origin(model, true));
    link->is_electrode_atom = allocate(leyden_model_num_atoms(model), sizeof(bool));
    for (int electrode = 0; electrode < leyden_model_num_electrodes(model); electrode++) {
        int count = 0;
        const int *atoms = leyden_model_electrode_atoms(model, electrode, &count);
        for (int i = 0; i < count; i++)
            link->is_electrode_atom[atoms[i]] = true;
    }
}

static void pass_on_warning(const char *message, void *lammps)
{
    warn(lammps, "%s", message);
}

/* A node's ranks take the listed GPUs in turn. */
static void deal_gpus(const coupling *link)
{
    const keywords *given = &link->given;
    if (given->num_gpus == 0)
        return;
    MPI_Comm node;
    int place = 0;
    MPI_Comm_split_type(link->lammps.comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
    check(&link->lammps,
          leyden_options_set_gpu(given->options, given->gpus[place % given->num_gpus]));
}

static void create_context(coupling *link)
{
    const instance *lammps = &link->lammps;
    deal_gpus(link);
    check(lammps,
          leyden_options_set_warning_handler(link->given.options, pass_on_warning, &link->lammps));
    check_shared(lammps,
                 leyden_watch_create(link->given.options, lammps->comm, &link->lammps.watch));
    check(lammps, leyden_options_set_watch(link->given.options, lammps->watch));
    check_shared(lammps, leyden_context_create(link->model, link->given.options, lammps->comm,
                                               &link->context));
    leyden_context *context = link->context;
    check(lammps, leyden_set_array_unit(context, LEYDEN_ARRAY_POSITIONS, ANGSTROM));
    check(lammps,
          leyden_set_array_unit(context, LEYDEN_ARRAY_FORCES, link->energy_unit / ANGSTROM));
    follow_atoms(link);
    if (link->given.restart)
        check_shared(lammps, leyden_read_checkpoint(context, link->given.restart));

    const int workers = leyden_context_num_workers(context);
    say(lammps, "version %s; %d atoms on %d %s%s (%s)", leyden_version(),
        leyden_model_num_atoms(link->model), workers, workers == 1 ? "worker" : "workers",
        leyden_service_size() > 0 ? " of the service" : "", leyden_context_device_name(context));
}

static void create_coupling(const instance *lammps, int count, char *const *words)
{
    coupling *link = allocate(1, sizeof *link);
    *link = (coupling){.lammps = *lammps, .step = -1, .first_step = -1, .bottom = NAN};
    keywords_read(lammps, count, words, &link->given);
    find_service(lammps, &link->given);
    look_at_lammps(link);
    prepare_model(link);
    refuse_at_command(link);
    destroy_coupling(place_of(lammps->handle));
    *place_of(lammps->handle) = link;
    create_context(link);
    prepare_controls(link);
    command(lammps, "fix " FIX_ID " all external pf/callback 1 1");
    lammps_set_fix_external_callback(lammps->handle, FIX_ID, compute_forces, link);
    prepare_results(link);
}

void leyden_lammps_command(void *handle, int count, char *const *words)
{
    const instance lammps = instance_of(handle);
    const bool has_fix = *place_of(handle) && lammps_has_id(handle, "fix", FIX_ID);
    if (count == 0)
        stop(&lammps, "give a run file: leyden cell.yaml [keyword value ...]");
    if (strcmp(words[0], "none") == 0) {
        if (count != 1)
            stop(&lammps, "\"leyden none\" takes no keywords");
        if (has_fix)
            command(&lammps, "unfix " FIX_ID);
        destroy_coupling(place_of(handle));
    } else if (strcmp(words[0], "write_checkpoint") == 0) {
        if (count != 2)
            stop(&lammps, "write_checkpoint takes one file name");
        if (!has_fix)
            stop(&lammps, "write_checkpoint must follow a leyden command with a run file");
        write_checkpoint(*place_of(handle), words[1]);
    } else {
        create_coupling(&lammps, count, words);
    }
}
