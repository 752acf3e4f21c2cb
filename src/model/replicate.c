/* Copies of a model: a lattice of them along its box vectors, or a single one. */
#include "model/replicate.h"

#include "model/boundary.h"
#include "model/configuration.h"
#include "model/expressions.h"
#include "model/host_forces.h"
#include "model/machine_memory.h"
#include "model/pair_law.h"
#include "status.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct lattice {
    int counts[3];
    int num_copies;
    int *anchors; /* by atom: whose position tells its image; NULL for its own */
} lattice;

static void cell_of_copy(const lattice *cells, int copy, int cell[3])
{
    for (int axis = 2; axis >= 0; axis--) {
        cell[axis] = copy % cells->counts[axis];
        copy /= cells->counts[axis];
    }
}

/* The copy that lies some cells on from another, around the enlarged box. No step is negative. */
static int step_from_copy(const lattice *cells, int copy, const int steps[3])
{
    int cell[3], reached = 0;
    cell_of_copy(cells, copy, cell);
    for (int axis = 0; axis < 3; axis++)
        reached = reached * cells->counts[axis] + (cell[axis] + steps[axis]) % cells->counts[axis];
    return reached;
}

/* How many cells from one atom's lies the image of the partner that it is bound to. */
static void steps_to_partner(const leyden_model *model, const lattice *cells, int atom, int partner,
                             int steps[3])
{
    steps[0] = steps[1] = steps[2] = 0;
    if (cells->num_copies == 1 || !model->periodic_exceptions)
        return;
    double separation[3], shifts[3];
    model_nearest_image(model, cells->anchors ? cells->anchors[atom] : atom,
                        cells->anchors ? cells->anchors[partner] : partner, separation, shifts);
    for (int vector = 0; vector < 3; vector++) {
        const double wrapped =
            isfinite(shifts[vector]) ? fmod(shifts[vector], cells->counts[vector]) : 0;
        steps[vector] = (int)wrapped + (wrapped < 0 ? cells->counts[vector] : 0);
    }
}

static leyden_status out_of_memory(const leyden_model *replica)
{
    return FAIL(LEYDEN_ERROR_MEMORY, "no memory for a model of %d atoms", replica->num_atoms);
}

static void copy_settings(const leyden_model *model, const lattice *cells, leyden_model *replica)
{
    replica->method = model->method;
    replica->has_method = model->has_method;
    replica->periodic = model->periodic;
    replica->periodic_exceptions = model->periodic_exceptions;
    replica->dispersion_correction = model->dispersion_correction;
    replica->cutoff = model->cutoff;
    replica->lennard_jones_cutoff = model->lennard_jones_cutoff;
    replica->switching_distance = model->switching_distance;
    replica->dielectric = model->dielectric;
    replica->tolerance = model->tolerance;
    replica->pme_splitting = model->pme_splitting;
    replica->mixing = model->mixing;
    replica->shifts_lennard_jones = model->shifts_lennard_jones;
    replica->boundary = model->boundary;
    replica->boundary_at_origin = model->boundary_at_origin;
    replica->boundary_source = model->boundary_source;
    replica->slab_vacuum = model->slab_vacuum;
    replica->electrodes_move = model->electrodes_move;
    replica->site_slack = model->site_slack;
    replica->thermopotentiostat = model->thermopotentiostat;
    replica->solver = model->solver;
    replica->cg_tolerance = model->cg_tolerance;
    replica->file_length_unit = model->file_length_unit;
    replica->stated = model->stated;
    replica->total_rule = model->total_rule;
    replica->total_charge = model->total_charge * cells->num_copies;
    replica->has_box = model->has_box;
    for (int axis = 0; axis < 3; axis++) {
        replica->pme_grid[axis] = model->pme_grid[axis] * cells->counts[axis];
        replica->origin[axis] = model->origin[axis];
        replica->external_field[axis] = model->external_field[axis];
    }
    for (int vector = 0; vector < 3; vector++)
        for (int axis = 0; axis < 3; axis++)
            replica->box[3 * vector + axis] = model->box[3 * vector + axis] * cells->counts[vector];
}

static void copy_atoms(const leyden_model *model, const lattice *cells, leyden_model *replica)
{
    const size_t count = model->num_atoms;
    for (int copy = 0; copy < cells->num_copies; copy++) {
        const size_t offset = copy * count;
        memcpy(replica->charges + offset, model->charges, count * sizeof(double));
        memcpy(replica->sigmas + offset, model->sigmas, count * sizeof(double));
        memcpy(replica->epsilons + offset, model->epsilons, count * sizeof(double));
    }
}

/* A new array with an entry of `size` bytes for each atom of the replica, or NULL. */
static void *repeat_by_atom(const leyden_model *model, const lattice *cells,
                            const leyden_model *replica, const void *values, size_t size)
{
    char *repeated = calloc(replica->num_atoms, size);
    const size_t stretch = model->num_atoms * size;
    for (int copy = 0; repeated && copy < cells->num_copies; copy++)
        memcpy(repeated + copy * stretch, values, stretch);
    return repeated;
}

static leyden_status copy_hardnesses(const leyden_model *model, const lattice *cells,
                                     leyden_model *replica)
{
    if (!model->hardnesses)
        return LEYDEN_SUCCESS;
    replica->hardnesses = repeat_by_atom(model, cells, replica, model->hardnesses, sizeof(double));
    return replica->hardnesses ? LEYDEN_SUCCESS : out_of_memory(replica);
}

static leyden_status copy_wall(const leyden_model *model, const lattice *cells,
                               leyden_model *replica)
{
    if (!model->named_as_wall)
        return LEYDEN_SUCCESS;
    replica->named_as_wall =
        repeat_by_atom(model, cells, replica, model->named_as_wall, sizeof(bool));
    return replica->named_as_wall ? LEYDEN_SUCCESS : out_of_memory(replica);
}

static leyden_status copy_pair_table(const leyden_model *model, const lattice *cells,
                                     leyden_model *replica)
{
    if (model->num_types == 0)
        return LEYDEN_SUCCESS;
    int *types = repeat_by_atom(model, cells, replica, model->types, sizeof *types);
    const leyden_status status =
        types ? leyden_model_set_pair_table(replica, model->num_types, types, model->pair_sigmas,
                                            model->pair_epsilons)
              : out_of_memory(replica);
    free(types);
    return status;
}

static leyden_status copy_species(const leyden_model *model, const lattice *cells,
                                  leyden_model *replica)
{
    if (!model->species_of)
        return LEYDEN_SUCCESS;
    const char **names = (const char **)calloc(replica->num_atoms, sizeof *names);
    if (!names)
        return out_of_memory(replica);
    for (int atom = 0; atom < model->num_atoms * cells->num_copies; atom++)
        names[atom] = leyden_model_species(model, atom % model->num_atoms);
    const leyden_status status = model_set_species(replica, names);
    free((void *)names);
    return status;
}

static leyden_status copy_file_types(const leyden_model *model, const lattice *cells,
                                     leyden_model *replica)
{
    if (!model->file_types)
        return LEYDEN_SUCCESS;
    replica->file_types = repeat_by_atom(model, cells, replica, model->file_types, sizeof(int));
    return replica->file_types ? LEYDEN_SUCCESS : out_of_memory(replica);
}

/* Each copy's ids lie above those of the copy before, as after LAMMPS's `replicate`. */
static leyden_status copy_file_ids(const leyden_model *model, const lattice *cells,
                                   leyden_model *replica)
{
    if (!model->file_ids)
        return LEYDEN_SUCCESS;
    int64_t greatest = 0;
    bool has_zero = false;
    for (int atom = 0; atom < model->num_atoms; atom++) {
        greatest = model->file_ids[atom] > greatest ? model->file_ids[atom] : greatest;
        has_zero |= model->file_ids[atom] == 0;
    }
    if (cells->num_copies > 1 && greatest >= INT64_MAX / cells->num_copies)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the atom ids of %d copies would not fit in 64 bits",
                    cells->num_copies);
    replica->file_ids = repeat_by_atom(model, cells, replica, model->file_ids, sizeof(int64_t));
    if (!replica->file_ids)
        return out_of_memory(replica);
    for (int atom = model->num_atoms; atom < model->num_atoms * cells->num_copies; atom++)
        replica->file_ids[atom] += atom / model->num_atoms * (greatest + has_zero);
    return LEYDEN_SUCCESS;
}

/* A site stays in its first parent's copy, and takes the others from the copies beside it. */
static leyden_status copy_sites(const leyden_model *model, const lattice *cells,
                                leyden_model *replica)
{
    const int count = model->num_sites, total = count * cells->num_copies;
    if (total == 0)
        return LEYDEN_SUCCESS;
    replica->sites = calloc(total, sizeof *replica->sites);
    if (!replica->sites)
        return out_of_memory(replica);
    replica->num_sites = replica->site_capacity = total;

    for (int i = 0; i < total; i++) {
        const model_site *original = &model->sites[i % count];
        const int copy = i / count;
        model_site *site = &replica->sites[i];
        *site = *original;
        if (site->atom >= 0)
            site->atom += copy * model->num_atoms;
        for (int k = 0; k < site->num_parents; k++) {
            int steps[3];
            steps_to_partner(model, cells, original->parents[0], original->parents[k], steps);
            site->parents[k] += step_from_copy(cells, copy, steps) * model->num_atoms;
        }
    }
    return LEYDEN_SUCCESS;
}

static leyden_status copy_positions(const leyden_model *model, const lattice *cells,
                                    leyden_model *replica)
{
    if (!model->positions)
        return LEYDEN_SUCCESS;
    const size_t count = 3 * (size_t)model->num_atoms;
    replica->positions = calloc(replica->num_atoms, 3 * sizeof(double));
    if (!replica->positions)
        return out_of_memory(replica);
    for (int copy = 0; copy < cells->num_copies; copy++) {
        int cell[3];
        double origin[3] = {0};
        cell_of_copy(cells, copy, cell);
        for (int vector = 0; vector < 3; vector++)
            for (int axis = 0; axis < 3; axis++)
                origin[axis] += cell[vector] * model->box[3 * vector + axis];
        for (size_t i = 0; i < count; i++)
            replica->positions[copy * count + i] = model->positions[i] + origin[i % 3];
    }
    return LEYDEN_SUCCESS;
}

static leyden_status copy_exceptions(const leyden_model *model, const lattice *cells,
                                     leyden_model *replica)
{
    const int count = model->num_exceptions, total = count * cells->num_copies;
    if (total == 0)
        return LEYDEN_SUCCESS;
    replica->exceptions = calloc(total, sizeof *replica->exceptions);
    if (!replica->exceptions)
        return out_of_memory(replica);
    replica->num_exceptions = replica->exception_capacity = total;

    for (int i = 0; i < count; i++) {
        const model_exception *original = &model->exceptions[i];
        int steps[3];
        steps_to_partner(model, cells, original->first, original->second, steps);
        for (int copy = 0; copy < cells->num_copies; copy++) {
            const int atom = original->first + copy * model->num_atoms;
            const int partner =
                original->second + step_from_copy(cells, copy, steps) * model->num_atoms;
            model_exception *pair = &replica->exceptions[copy * count + i];
            *pair = *original;
            pair->first = atom < partner ? atom : partner;
            pair->second = atom < partner ? partner : atom;
        }
    }
    return LEYDEN_SUCCESS;
}

/* `ids` has room for all atoms of the replica. */
static leyden_status copy_electrodes(const leyden_model *model, const lattice *cells, int *ids,
                                     leyden_model *replica)
{
    for (int index = 0; index < model->num_electrodes; index++) {
        const model_electrode *electrode = &model->electrodes[index];
        int count = 0;
        for (int copy = 0; copy < cells->num_copies; copy++)
            for (int i = 0; i < electrode->count; i++)
                ids[count++] = electrode->atoms[i] + copy * model->num_atoms;
        TRY(leyden_model_add_electrode(replica, electrode->name, count, ids, electrode->potential,
                                       electrode->gaussian_width, electrode->thomas_fermi_scale));
        if (electrode->charge_is_fixed)
            TRY(leyden_model_fix_electrode_charge(replica, index,
                                                  electrode->charge * cells->num_copies));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status copy_groups(const leyden_model *model, const lattice *cells, int *ids,
                                 leyden_model *replica)
{
    for (int copy = 0; copy < cells->num_copies; copy++) {
        for (int index = 0; index < model->num_groups; index++) {
            const model_group *group = &model->groups[index];
            for (int i = 0; i < group->count; i++)
                ids[i] = group->atoms[i] + copy * model->num_atoms;
            TRY(leyden_model_add_gyration_group(replica, group->count, ids, group->strength));
        }
    }
    return LEYDEN_SUCCESS;
}

static leyden_status fill_replica(const leyden_model *model, const lattice *cells, int *ids,
                                  leyden_model *replica)
{
    copy_settings(model, cells, replica);
    copy_atoms(model, cells, replica);
    TRY(copy_hardnesses(model, cells, replica));
    TRY(copy_wall(model, cells, replica));
    TRY(copy_pair_table(model, cells, replica));
    TRY(copy_species(model, cells, replica));
    TRY(copy_file_ids(model, cells, replica));
    TRY(copy_file_types(model, cells, replica));
    TRY(copy_sites(model, cells, replica));
    TRY(copy_positions(model, cells, replica));
    TRY(copy_exceptions(model, cells, replica));
    TRY(copy_electrodes(model, cells, ids, replica));
    TRY(copy_groups(model, cells, ids, replica));
    TRY(model_copy_expressions(model, cells->num_copies, replica));
    for (int i = 0; i < model->num_host_forces; i++)
        TRY(model_add_host_force(replica, model->host_forces[i]));
    for (int i = 0; i < model->num_sources; i++)
        TRY(model_add_source(replica, model->sources[i]));
    for (int i = 0; i < model->num_warnings; i++)
        TRY(model_add_warning(replica, "%s", model->warnings[i]));
    return LEYDEN_SUCCESS;
}

static leyden_status create_replica(const leyden_model *model, const lattice *cells,
                                    int num_extra_atoms, leyden_model **replica)
{
    leyden_model *created;
    TRY(leyden_model_create(model->num_atoms * cells->num_copies + num_extra_atoms, &created));
    int *ids = calloc(created->num_atoms, sizeof *ids);
    const leyden_status status =
        ids ? fill_replica(model, cells, ids, created) : out_of_memory(created);
    free(ids);
    if (status == LEYDEN_SUCCESS)
        *replica = created;
    else
        leyden_model_destroy(created);
    return status;
}

leyden_status model_copy_with_extra_atoms(const leyden_model *model, int num_extra_atoms,
                                          leyden_model **copy)
{
    *copy = NULL;
    return create_replica(model, &(const lattice){{1, 1, 1}, 1, NULL}, num_extra_atoms, copy);
}

leyden_status model_copy(const leyden_model *model, leyden_model **copy)
{
    return model_copy_with_extra_atoms(model, 0, copy);
}

/* A site's stored position means nothing, so its first parent's stands in for it. */
static leyden_status find_anchors(const leyden_model *model, lattice *cells)
{
    if (model->num_sites == 0)
        return LEYDEN_SUCCESS;
    cells->anchors = malloc(model->num_atoms * sizeof *cells->anchors);
    if (!cells->anchors)
        return out_of_memory(model);
    for (int atom = 0; atom < model->num_atoms; atom++)
        cells->anchors[atom] = atom;
    for (int i = 0; i < model->num_sites; i++)
        if (model->sites[i].atom >= 0)
            cells->anchors[model->sites[i].atom] = model->sites[i].parents[0];
    return LEYDEN_SUCCESS;
}

static leyden_status check_total(const int counts[3], const char *things, double total, int limit)
{
    if (total > limit)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%dx%dx%d copies would have %.0f %s; the most is %d",
                    counts[0], counts[1], counts[2], total, things, limit);
    return LEYDEN_SUCCESS;
}

/* What each copy adds, at the least. */
static double bytes_per_copy(const leyden_model *model)
{
    double per_atom = MODEL_BYTES_PER_ATOM;
    for (int i = 0; i < model->num_expressions; i++)
        if (!model->expressions[i].is_of_gyration)
            per_atom += (double)model->expressions[i].num_variables * sizeof(double);
    double bytes = per_atom * model->num_atoms +
                   (double)model->num_exceptions * sizeof(model_exception) +
                   (double)model->num_sites * sizeof(model_site);
    for (int i = 0; i < model->num_groups; i++)
        bytes += (double)model->groups[i].count * sizeof(int) + sizeof(model_group);
    return bytes;
}

static leyden_status check_counts(const leyden_model *model, const int counts[3])
{
    if (counts[0] < 1 || counts[1] < 1 || counts[2] < 1)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "cannot make %dx%dx%d copies: each count must be at least 1", counts[0],
                    counts[1], counts[2]);
    if (counts[2] > 1 && model->boundary != LEYDEN_BOUNDARY_PERIODIC)
        return FAIL(LEYDEN_ERROR_MODEL, "cannot replicate %s along z: use %dx%dx1",
                    model_boundary_name(model), counts[0], counts[1]);
    const double copies = (double)counts[0] * counts[1] * counts[2];
    TRY(check_total(counts, "atoms", copies * model->num_atoms, MAX_ATOMS));
    TRY(check_total(counts, "exceptions", copies * model->num_exceptions, MAX_EXCEPTIONS));
    TRY(check_total(counts, "gyration groups", copies * model->num_groups, INT_MAX));
    for (int axis = 0; axis < 3; axis++)
        TRY(check_total(counts, "PME grid points along one vector",
                        (double)counts[axis] * model->pme_grid[axis], MAX_FIXED_GRID));
    return check_machine_memory(copies * bytes_per_copy(model), copies, "copies of the model");
}

leyden_status leyden_model_replicate(const leyden_model *model, const int counts[3],
                                     leyden_model **replica)
{
    REQUIRE(model);
    REQUIRE(counts);
    REQUIRE(replica);
    *replica = NULL;
    TRY(check_counts(model, counts));
    lattice cells = {{counts[0], counts[1], counts[2]}, counts[0] * counts[1] * counts[2], NULL};
    if (cells.num_copies > 1 && !model->periodic && model->method != LEYDEN_METHOD_NONE)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "cannot replicate a model whose pair forces are not periodic");
    if (!model->has_box || !model->positions)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "cannot replicate a model that has no %s",
                    model->positions ? "box" : "positions");
    TRY(find_anchors(model, &cells));
    const leyden_status status = create_replica(model, &cells, 0, replica);
    free(cells.anchors);
    return status;
}
