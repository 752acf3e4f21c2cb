/* The charges of the electrolyte's atoms and the field that acts on them, which a host may change.
 */
#include "engine/atoms/atoms.h"

#include <math.h>
#include <stdlib.h>

/* Electrode atoms get no charge until the first solve. */
static void sum_charges(atom_system *atoms)
{
    leyden_model *model = atoms->model;
    atoms->electrolyte_charge = atoms->largest_charge = 0;
    for (int id = 0; id < model->num_atoms; id++) {
        if (model->electrode_of[id] >= 0)
            model->charges[id] = 0;
        atoms->electrolyte_charge += model->charges[id];
        atoms->largest_charge = fmax(atoms->largest_charge, fabs(model->charges[id]));
    }
}

void atoms_refresh_charges(atom_system *atoms)
{
    if (atoms->has_charges)
        return;
    sum_charges(atoms);
    queue_copy(atoms->queue, atoms->arrays.charges, atoms->model->charges,
               (size_t)atoms->model->num_atoms * sizeof(double));
    atoms->has_charges = true;
}

/* An OpenMM System gives a finite field as an external one, and the potentials replace that. */
void atoms_refresh_field(atom_system *atoms)
{
    const double *field = atoms->model->external_field;
    if (atoms->has_field)
        return;
    atoms->field = (uniform_field){
        field[0], field[1], atoms->model->boundary == LEYDEN_BOUNDARY_FINITE_FIELD ? 0 : field[2]};
    queue_copy(atoms->queue, atoms->arrays.field, &atoms->field, sizeof atoms->field);
    atoms->has_field = true;
}

typedef struct charge_change {
    int64_t id;
    double charge;
} charge_change;

static leyden_status list_changes(atom_system *atoms, int count, const int *ids,
                                  const double *charges, charge_change *changes)
{
    const leyden_model *model = atoms->model;
    if (count < 0 || (count > 0 && (!ids || !charges)))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_set_charges needs %d ids and charges", count);
    if (!changes)
        return OUT_OF_MEMORY;
    for (int i = 0; i < count; i++) {
        if (ids[i] < 0 || ids[i] >= atoms->num_host_atoms)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no atom %d: ids run from 0 to %d", ids[i],
                        atoms->num_host_atoms - 1);
        if (model->electrode_of[ids[i]] >= 0)
            return FAIL(LEYDEN_ERROR_ARGUMENT,
                        "atom %d is in an electrode: its charge is solved for", ids[i]);
        if (model_is_in_wall(model, ids[i]) && charges[i] != 0)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "atom %d is in the wall, which must stay uncharged",
                        ids[i]);
        if (!model->has_method && model->method == LEYDEN_METHOD_NONE && charges[i] != 0)
            return FAIL(LEYDEN_ERROR_MODEL,
                        "atom %d is given a charge, but the model has no method for pair forces",
                        ids[i]);
        if (!isfinite(charges[i]))
            return FAIL(LEYDEN_ERROR_ARGUMENT, "the charge of atom %d is not finite", ids[i]);
        changes[i] = (charge_change){atoms->charge_atom_of ? atoms->charge_atom_of[ids[i]] : ids[i],
                                     charges[i]};
    }
    return LEYDEN_SUCCESS;
}

/* Applies all of the changes or, if two contradict each other, none. */
static leyden_status apply_changes(atom_system *atoms, charge_change *changes, int count)
{
    double *charges = atoms->model->charges;
    double *before = calloc((size_t)count + 1, sizeof *before);
    leyden_status status =
        ranks_agree(atoms->queue->group, before ? LEYDEN_SUCCESS : OUT_OF_MEMORY);
    if (status == LEYDEN_SUCCESS && before) {
        for (int i = 0; i < count; i++)
            before[i] = charges[changes[i].id];
        for (int i = 0; i < count; i++)
            charges[changes[i].id] = changes[i].charge;
        for (int i = 0; i < count && status == LEYDEN_SUCCESS; i++)
            if (charges[changes[i].id] != changes[i].charge)
                status = FAIL(LEYDEN_ERROR_ARGUMENT, "atom %d is given two charges, %g and %g",
                              (int)changes[i].id, changes[i].charge, charges[changes[i].id]);
        for (int i = 0; i < count && status != LEYDEN_SUCCESS; i++)
            charges[changes[i].id] = before[i];
    }
    free(before);
    return status;
}

leyden_status atoms_set_charges(atom_system *atoms, leyden_status status, int count, const int *ids,
                                const double *charges)
{
    const ranks *group = atoms->queue->group;
    charge_change *changes = calloc(count > 0 ? (size_t)count : 1, sizeof *changes);
    int *starts = calloc((size_t)group->size + 1, sizeof *starts);
    void *all = NULL;
    if (status == LEYDEN_SUCCESS)
        status = list_changes(atoms, count, ids, charges, changes);
    status = ranks_agree(group, status);
    if (status == LEYDEN_SUCCESS)
        status = ranks_concatenate(group, changes, count, sizeof *changes, starts, &all);
    if (status == LEYDEN_SUCCESS)
        status = apply_changes(atoms, all, starts[group->size]);
    free(all);
    free(starts);
    free(changes);
    TRY(status);
    sum_charges(atoms);
    return LEYDEN_SUCCESS;
}
