/* Finds the atoms behind a fault, on the CPU. */
#include "engine/atoms/diagnosis.h"

#include "physics/fixed_point.h"
#include "physics/periodic.h"

/* Closer than this, in nm, two atoms are the likely cause of whatever failed. */
#define OVERLAP_DISTANCE 0.1

typedef struct neighbour {
    int id; /* -1 if there is none */
    double distance;
} neighbour;

/* Among the atoms that `eligible` marks, or else among all. */
static neighbour nearest_neighbour(const atom_system *atoms, const double *positions, int id,
                                   const bool *eligible)
{
    neighbour nearest = {-1, INFINITY};
    for (int other = 0; other < atoms->arrays.num_atoms; other++) {
        const double_vector d = difference(vector_at(positions, id), vector_at(positions, other));
        const double distance = sqrt(squared_length(minimum_image(&atoms->frame.box, d)));
        if (other != id && (!eligible || eligible[other]) && distance < nearest.distance)
            nearest = (neighbour){other, distance};
    }
    return nearest;
}

/* As the user knows the atom: by its id in the model's file, and a hidden site by its oxygen's. */
static long long label(const atom_system *atoms, int id)
{
    for (int oxygen = 0; id >= atoms->num_host_atoms && oxygen < atoms->num_host_atoms; oxygen++)
        if (atoms->charge_atom_of[oxygen] == id)
            id = oxygen;
    return leyden_model_file_id(atoms->model, id);
}

static leyden_status overlap(const atom_system *atoms, int id, neighbour other,
                             const char *consequence)
{
    return FAIL(LEYDEN_ERROR_GEOMETRY,
                "atoms %lld and %lld are on top of each other, %.3g nm apart%s",
                label(atoms, id < other.id ? id : other.id),
                label(atoms, id < other.id ? other.id : id), other.distance, consequence);
}

leyden_status explain_bad_frame(const atom_system *atoms, const motion *moved)
{
    const int num_atoms = atoms->arrays.num_atoms;
    if (moved->bad_atom)
        return FAIL(
            LEYDEN_ERROR_GEOMETRY,
            "the position of atom %lld is not finite, or is more than 1e8 nm from the origin",
            label(atoms, num_atoms - moved->bad_atom));
    memory_pool pool = {.device = atoms->queue->device};
    const int id = num_atoms - moved->collapsed_atom;
    const double *positions = fetch_positions(atoms, &pool);
    const leyden_status status =
        positions
            ? overlap(atoms, id, nearest_neighbour(atoms, positions, id, NULL),
                      ", and so are many more")
            : FAIL(LEYDEN_ERROR_GEOMETRY, "many atoms are on top of atom %lld", label(atoms, id));
    pool_release(&pool);
    return ranks_agree(atoms->queue->group, status);
}

leyden_status explain_escape(const atom_system *atoms, int id)
{
    return FAIL(LEYDEN_ERROR_GEOMETRY,
                "atom %lld has left the slab, which no longer fits in the box's height of %g nm: "
                "wall it in, or make the box taller",
                label(atoms, id), atoms->frame.around.height);
}

static leyden_status find_split_pair(const atom_system *atoms, const double *positions)
{
    const leyden_model *model = atoms->model;
    const model_exception *pair = model->exceptions;
    while (pair < model->exceptions + model->num_exceptions - 1 &&
           !spans_box(&atoms->frame.box, model->cutoff * model->cutoff,
                      vector_at(positions, pair->first), vector_at(positions, pair->second)))
        pair++;
    return FAIL(LEYDEN_ERROR_GEOMETRY,
                "atoms %lld and %lld have an exclusion or an exception that is not periodic, and "
                "lie on opposite sides of the box: make their molecule whole, or make exceptions "
                "periodic (exceptionsUsePeriodic in OpenMM)",
                label(atoms, pair->first), label(atoms, pair->second));
}

leyden_status explain_split_pair(const atom_system *atoms)
{
    memory_pool pool = {.device = atoms->queue->device};
    const double *positions = fetch_positions(atoms, &pool);
    const leyden_status status = positions ? find_split_pair(atoms, positions) : pool_status(&pool);
    pool_release(&pool);
    return ranks_agree(atoms->queue->group, status);
}

static leyden_status find_overflow(const atom_system *atoms, memory_pool *pool)
{
    const atom_arrays *arrays = &atoms->arrays;
    const size_t count = (size_t)arrays->num_atoms;
    const double *positions = fetch_positions(atoms, pool);
    const int *slot_of = pool_download(pool, arrays->slot_of, count * sizeof *slot_of);
    const uint32_t *magnitudes =
        pool_download(pool, arrays->magnitudes, (size_t)arrays->num_slots * sizeof *magnitudes);
    bool *is_loaded = pool_allocate(pool, LEYDEN_MEMORY_HOST, count * sizeof *is_loaded);
    const bool has_arrays = positions && slot_of && magnitudes && is_loaded;
    int culprit = -1;
    for (int id = arrays->num_atoms - 1; has_arrays && id >= 0; id--) {
        is_loaded[id] = magnitudes[slot_of[id]] > 0;
        if (magnitudes[slot_of[id]] > MAGNITUDE_LIMIT)
            culprit = id;
    }
    if (culprit < 0 && atoms->model->num_expressions > 0)
        return FAIL(LEYDEN_ERROR_GEOMETRY,
                    "an energy is not finite or is too large to sum: check the expressions, and "
                    "the units of charges and potentials");
    if (culprit < 0)
        return FAIL(
            LEYDEN_ERROR_GEOMETRY,
            "an energy, an electrode charge or the charge on PME's grid is not finite or is "
            "too large to sum: check the units of charges, potentials and the field");
    const neighbour partner = nearest_neighbour(atoms, positions, culprit, is_loaded);
    if (partner.distance < OVERLAP_DISTANCE)
        return overlap(atoms, culprit, partner,
                       ": the force between them is not finite or too large");
    if (atoms->model->num_expressions > 0)
        return FAIL(LEYDEN_ERROR_GEOMETRY,
                    "the force on atom %lld is not finite or is too large to sum: an atom is too "
                    "near it, or an expression is not finite there, or has left its table",
                    label(atoms, culprit));
    if (partner.id < 0)
        return FAIL(LEYDEN_ERROR_GEOMETRY,
                    "the force or the potential on atom %lld is not finite or is too large to sum",
                    label(atoms, culprit));
    return FAIL(LEYDEN_ERROR_GEOMETRY,
                "the force on atom %lld is not finite or is too large to sum: atom %lld, %.3g nm "
                "away, is the likely cause",
                label(atoms, culprit), label(atoms, partner.id), partner.distance);
}

leyden_status explain_overflow(const atom_system *atoms)
{
    memory_pool pool = {.device = atoms->queue->device};
    const leyden_status status = find_overflow(atoms, &pool);
    pool_release(&pool);
    return ranks_agree(atoms->queue->group, status);
}

leyden_status explain_late_fault(const atom_system *atoms, const tally *totals, int id)
{
    if (totals->split_pairs)
        return FAIL(
            LEYDEN_ERROR_GEOMETRY,
            "in the evaluation before this call, two atoms with an exclusion or an exception that "
            "is not periodic lay on opposite sides of the box: keep their molecule whole, or make "
            "exceptions periodic (exceptionsUsePeriodic in OpenMM)");
    if (id < 0)
        return FAIL(LEYDEN_ERROR_GEOMETRY,
                    "in the evaluation before this call, a potential or a charge was not finite or "
                    "was too large to sum: check the units of charges, potentials and the field");
    return FAIL(LEYDEN_ERROR_GEOMETRY,
                "in the evaluation before this call, the force on atom %lld was not finite or was "
                "too large to sum: another atom is probably on top of it",
                label(atoms, id));
}

leyden_status explain_singular_matrix(const atom_system *atoms, int id)
{
    const leyden_model *model = atoms->model;
    const double width = model_metal_of(model, id).gaussian_width;
    memory_pool pool = {.device = atoms->queue->device};
    const double *positions = fetch_positions(atoms, &pool);
    bool *in_electrode =
        pool_allocate(&pool, LEYDEN_MEMORY_HOST, (size_t)model->num_atoms * sizeof *in_electrode);
    neighbour partner = {-1, INFINITY};
    if (positions && in_electrode) {
        for (int other = 0; other < model->num_atoms; other++)
            in_electrode[other] = model->electrode_of[other] >= 0;
        partner = nearest_neighbour(atoms, positions, id, in_electrode);
    }
    pool_release(&pool);
    if (partner.distance < width / 100)
        return overlap(atoms, id, partner, ": the electrode matrix is singular");
    return FAIL(LEYDEN_ERROR_SINGULAR,
                "the electrode matrix is singular or not positive definite at atom %lld, whose "
                "Gaussian width is %g nm and whose nearest electrode atom is %.3g nm away: narrow "
                "the Gaussians, lower the tolerance%s",
                label(atoms, id), width, partner.distance,
                model_holds_total_charge(model) ? " or use double precision"
                                                : " or fix the total charge");
}
