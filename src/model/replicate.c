/* A lattice of copies of a model along its box vectors. model_repeat() makes the copies, and this
 * file moves each to its own place and gives it its own atom ids. */
#include "model/arguments.h"
#include "model/boundary.h"
#include "model/fields.h"
#include "status.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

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

/* Each copy's ids lie above those of the copy before, as after LAMMPS's `replicate`. */
static leyden_status shift_file_ids(const leyden_model *model, const lattice *cells,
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
    for (int atom = model->num_atoms; atom < replica->num_atoms; atom++)
        replica->file_ids[atom] += atom / model->num_atoms * (greatest + has_zero);
    return LEYDEN_SUCCESS;
}

/* A site stays in its first parent's copy, and takes the others from the copies beside it. */
static void shift_sites(const leyden_model *model, const lattice *cells, leyden_model *replica)
{
    for (int i = 0; i < replica->num_sites; i++) {
        const model_site *original = &model->sites[i % model->num_sites];
        const int copy = i / model->num_sites;
        model_site *site = &replica->sites[i];
        if (site->atom >= 0)
            site->atom += copy * model->num_atoms;
        for (int k = 0; k < site->num_parents; k++) {
            int steps[3];
            steps_to_partner(model, cells, original->parents[0], original->parents[k], steps);
            site->parents[k] += step_from_copy(cells, copy, steps) * model->num_atoms;
        }
    }
}

static void shift_positions(const leyden_model *model, const lattice *cells, leyden_model *replica)
{
    const size_t count = 3 * (size_t)model->num_atoms;
    for (int copy = 0; copy < cells->num_copies; copy++) {
        int cell[3];
        double origin[3] = {0};
        cell_of_copy(cells, copy, cell);
        for (int vector = 0; vector < 3; vector++)
            for (int axis = 0; axis < 3; axis++)
                origin[axis] += cell[vector] * model->box[3 * vector + axis];
        for (size_t i = 0; i < count; i++)
            replica->positions[copy * count + i] += origin[i % 3];
    }
}

static void shift_exceptions(const leyden_model *model, const lattice *cells, leyden_model *replica)
{
    for (int i = 0; i < model->num_exceptions; i++) {
        const model_exception *original = &model->exceptions[i];
        int steps[3];
        steps_to_partner(model, cells, original->first, original->second, steps);
        for (int copy = 0; copy < cells->num_copies; copy++) {
            const int atom = original->first + copy * model->num_atoms;
            const int partner =
                original->second + step_from_copy(cells, copy, steps) * model->num_atoms;
            model_exception *pair = &replica->exceptions[copy * model->num_exceptions + i];
            pair->first = atom < partner ? atom : partner;
            pair->second = atom < partner ? partner : atom;
        }
    }
}

/* An electrode holds all its copies, and a gyration group only one. */
static void shift_members(const leyden_model *model, leyden_model *replica)
{
    for (int index = 0; index < replica->num_electrodes; index++)
        for (int i = 0; i < replica->electrodes[index].count; i++)
            replica->electrodes[index].atoms[i] +=
                i / model->electrodes[index].count * model->num_atoms;
    for (int index = 0; index < replica->num_groups; index++)
        for (int i = 0; i < replica->groups[index].count; i++)
            replica->groups[index].atoms[i] += index / model->num_groups * model->num_atoms;
}

/* Appends an expression, as a function of the radii of gyration of a later copy. */
static leyden_status add_gyration_copy(const model_expression *original, int first_group,
                                       leyden_model *replica)
{
    TRY_RESIZE(replica->expressions, replica->num_expressions + 1);
    model_expression *own = &replica->expressions[replica->num_expressions++];
    *own = (model_expression){0};
    TRY(record_copy(expression_fields, &(copy_plan){.num_copies = 1}, original, own));
    for (int i = 0; i < own->num_variables; i++)
        own->variables[i].group += first_group;
    return LEYDEN_SUCCESS;
}

static leyden_status arrange_copies(const leyden_model *model, const lattice *cells,
                                    leyden_model *replica)
{
    for (int vector = 0; vector < 3; vector++) {
        replica->pme_grid[vector] *= cells->counts[vector];
        for (int axis = 0; axis < 3; axis++)
            replica->box[3 * vector + axis] *= cells->counts[vector];
    }
    TRY(shift_file_ids(model, cells, replica));
    shift_sites(model, cells, replica);
    shift_positions(model, cells, replica);
    shift_exceptions(model, cells, replica);
    shift_members(model, replica);
    for (int copy = 1; copy < cells->num_copies; copy++)
        for (int i = 0; i < model->num_expressions; i++)
            if (model->expressions[i].is_of_gyration)
                TRY(add_gyration_copy(&model->expressions[i], copy * model->num_groups, replica));
    model_infer_boundary(replica);
    return LEYDEN_SUCCESS;
}

/* A site's stored position means nothing, so its first parent's stands in for it. */
static leyden_status find_anchors(const leyden_model *model, lattice *cells)
{
    if (model->num_sites == 0)
        return LEYDEN_SUCCESS;
    TRY_ALLOCATE(cells->anchors, malloc(model->num_atoms * sizeof *cells->anchors));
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
    TRY(model_repeat(model, &(copy_plan){model->num_atoms, cells.num_copies, 0}, replica));
    leyden_status status = find_anchors(model, &cells);
    if (status == LEYDEN_SUCCESS)
        status = arrange_copies(model, &cells, *replica);
    free(cells.anchors);
    if (status != LEYDEN_SUCCESS) {
        leyden_model_destroy(*replica);
        *replica = NULL;
    }
    return status;
}
