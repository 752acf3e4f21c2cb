/* The atoms on the device, and changes to their charges. */
#include "engine/context.h"

#include <math.h>
#include <stdlib.h>

static int pad_to_blocks(int count)
{
    return (count + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
}

/* Electrode atoms get no charge until the first solve. */
static void sum_charges(worker_context *context)
{
    leyden_model *model = context->model;
    context->electrolyte_charge = context->largest_charge = 0;
    for (int id = 0; id < model->num_atoms; id++) {
        if (model->electrode_of[id] >= 0)
            model->charges[id] = 0;
        context->electrolyte_charge += model->charges[id];
        context->largest_charge = fmax(context->largest_charge, fabs(model->charges[id]));
    }
}

static void upload_charges(worker_context *context)
{
    sum_charges(context);
    context->backend->copy(context->state, context->atoms.charges, context->model->charges,
                           (size_t)context->model->num_atoms * sizeof(double));
}

static bool type_has_lennard_jones(const leyden_model *model, int type)
{
    for (int other = 0; other < model->num_types; other++)
        if (model->pair_epsilons[(size_t)type * model->num_types + other] > 0)
            return true;
    return false;
}

static atom_parameters parameters_of(const leyden_model *model, int id)
{
    const int electrode = model->electrode_of[id];
    const double width = electrode < 0 ? 0 : model->electrodes[electrode].gaussian_width;
    atom_parameters parameters = {.squared_width = width * width};
    if (model->num_types > 0 && type_has_lennard_jones(model, model->types[id])) {
        parameters.size = model->types[id];
        parameters.strength = 1;
    } else if (model->num_types == 0 && model->epsilons[id] > 0) {
        parameters.size = model->mixing == LEYDEN_MIXING_GEOMETRIC ? sqrt(model->sigmas[id])
                                                                   : model->sigmas[id] / 2;
        parameters.strength = 2 * sqrt(model->epsilons[id]);
    }
    return parameters;
}

leyden_status set_up_pair_table(worker_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    const size_t count = (size_t)model->num_types * (size_t)model->num_types;
    if (count == 0)
        return LEYDEN_SUCCESS;
    lennard_jones_entry *table = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * sizeof *table);
    TRY(pool_status(scratch));
    for (size_t i = 0; i < count; i++)
        if (model->pair_epsilons[i] > 0)
            table[i] = (lennard_jones_entry){model->pair_sigmas[i], 4 * model->pair_epsilons[i]};
    context->law.table = pool_upload(&context->pool, table, count * sizeof *table);
    context->law.num_types = model->num_types;
    context->law.lennard_jones_is_shaped = true;
    return LEYDEN_SUCCESS;
}

/* Until the first sort, each set is in the order of its ids.  */
static leyden_status upload_tables(worker_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    atom_arrays *atoms = &context->atoms;
    const size_t by_id = (size_t)atoms->num_atoms * sizeof(int);
    const size_t by_slot = (size_t)atoms->num_slots * sizeof(int);
    const size_t parameter_bytes = (size_t)atoms->num_atoms * sizeof(atom_parameters);
    atom_parameters *parameters = pool_allocate(scratch, LEYDEN_MEMORY_HOST, parameter_bytes);
    int *matrix_row_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_id);
    int *slot_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_id);
    int *atom_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_slot);
    int *next_row =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)model->num_electrodes * sizeof(int));
    TRY(pool_status(scratch));
    for (int electrode = 1; electrode < model->num_electrodes; electrode++)
        next_row[electrode] = next_row[electrode - 1] + model->electrodes[electrode - 1].count;
    for (int slot = 0; slot < atoms->num_slots; slot++)
        atom_of[slot] = -1;
    for (int id = 0, placed = 0; id < atoms->num_atoms; id++) {
        const bool in_electrode = model->electrode_of[id] >= 0;
        parameters[id] = parameters_of(model, id);
        slot_of[id] = in_electrode ? atoms->first_electrode_slot + placed++ : id - placed;
        atom_of[slot_of[id]] = id;
        matrix_row_of[id] = in_electrode ? next_row[model->electrode_of[id]]++ : -1;
    }
    TRY(mark_expression_atoms(context, parameters, scratch));
    atoms->parameters = pool_upload(&context->pool, parameters, parameter_bytes);
    atoms->matrix_row_of = pool_upload(&context->pool, matrix_row_of, by_id);
    atoms->slot_of = pool_upload(&context->pool, slot_of, by_id);
    atoms->atom_of = pool_upload(&context->pool, atom_of, by_slot);
    return LEYDEN_SUCCESS;
}

static leyden_status upload_wall(worker_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    if (!model->named_as_wall)
        return LEYDEN_SUCCESS;
    const size_t size = (size_t)model->num_atoms * sizeof(bool);
    bool *in_wall = pool_allocate(scratch, LEYDEN_MEMORY_HOST, size);
    TRY(pool_status(scratch));
    for (int id = 0; id < model->num_atoms; id++)
        in_wall[id] = model_is_in_wall(model, id);
    context->atoms.in_wall = pool_upload(&context->pool, in_wall, size);
    return LEYDEN_SUCCESS;
}

leyden_status allocate_points(worker_context *context)
{
    atom_arrays *atoms = &context->atoms;
    memory_pool *pool = &context->pool;
    const leyden_memory device = LEYDEN_MEMORY_DEVICE;
    const size_t reals = (size_t)atoms->num_slots * context->kernels->real_size;
    atoms->points = pool_allocate(pool, device, 4 * reals);
    atoms->lennard_jones = pool_allocate(pool, device, 2 * reals);
    atoms->squared_widths = pool_allocate(pool, device, reals);
    atoms->listed_points = pool_allocate(pool, device, 4 * reals);
    atoms->sorted_points = pool_allocate(pool, device, 4 * reals);
    return pool_status(pool);
}

static leyden_status allocate_arrays(worker_context *context)
{
    atom_arrays *atoms = &context->atoms;
    memory_pool *pool = &context->pool;
    const leyden_memory device = LEYDEN_MEMORY_DEVICE;
    const size_t count = (size_t)atoms->num_atoms, slots = (size_t)atoms->num_slots;
    atoms->positions = pool_allocate(pool, device, 3 * count * sizeof(double));
    atoms->charges = pool_allocate(pool, device, count * sizeof(double));
    atoms->potentials = pool_allocate(pool, device, slots * sizeof(int64_t));
    atoms->moments = pool_allocate(pool, device, sizeof(exact_sum[2][NUM_MOMENTS]));
    atoms->movement = pool_allocate(pool, device, sizeof(motion));
    atoms->forces = pool_allocate(pool, device,
                                  slots * (3 * sizeof(int64_t) + sizeof(uint32_t)) + sizeof(tally));
    TRY(pool_status(pool));
    atoms->magnitudes = (uint32_t *)(atoms->forces + 3 * slots);
    atoms->totals = (tally *)(atoms->forces + 3 * slots + slots / 2);
    return allocate_points(context);
}

leyden_status set_up_atoms(worker_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    atom_arrays *atoms = &context->atoms;
    atoms->num_atoms = model->num_atoms;
    atoms->num_electrodes = model->num_electrodes;
    for (int electrode = 0; electrode < model->num_electrodes; electrode++)
        atoms->num_electrode_atoms += model->electrodes[electrode].count;
    atoms->num_electrolyte_atoms = atoms->num_atoms - atoms->num_electrode_atoms;
    atoms->first_electrode_slot = pad_to_blocks(atoms->num_electrolyte_atoms);
    atoms->num_slots = atoms->first_electrode_slot + pad_to_blocks(atoms->num_electrode_atoms);
    TRY(upload_tables(context, scratch));
    TRY(upload_wall(context, scratch));
    TRY(allocate_arrays(context));
    upload_charges(context);
    return LEYDEN_SUCCESS;
}

const double *fetch_positions(const worker_context *context, memory_pool *pool)
{
    return pool_download(pool, context->atoms.positions,
                         (size_t)3 * context->atoms.num_atoms * sizeof(double));
}

typedef struct charge_change {
    int64_t id;
    double charge;
} charge_change;

static leyden_status list_changes(worker_context *context, int count, const int *ids,
                                  const double *charges, charge_change *changes)
{
    const leyden_model *model = context->model;
    TRY(enter_context(context));
    if (count < 0 || (count > 0 && (!ids || !charges)))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_set_charges needs %d ids and charges", count);
    if (!changes)
        return OUT_OF_MEMORY;
    for (int i = 0; i < count; i++) {
        if (ids[i] < 0 || ids[i] >= context->num_host_atoms)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no atom %d: ids run from 0 to %d", ids[i],
                        context->num_host_atoms - 1);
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
        changes[i] = (charge_change){
            context->charge_atom_of ? context->charge_atom_of[ids[i]] : ids[i], charges[i]};
    }
    return LEYDEN_SUCCESS;
}

/* Applies all of the changes or, if two contradict each other, none. */
static leyden_status apply_changes(worker_context *context, charge_change *changes, int count)
{
    double *charges = context->model->charges;
    double *before = calloc((size_t)count + 1, sizeof *before);
    leyden_status status =
        ranks_agree(&context->device->group, before ? LEYDEN_SUCCESS : OUT_OF_MEMORY);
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

leyden_status worker_set_charges(worker_context *context, int count, const int *ids,
                                 const double *charges)
{
    REQUIRE(context);
    const ranks *group = &context->device->group;
    charge_change *changes = calloc(count > 0 ? (size_t)count : 1, sizeof *changes);
    int *starts = calloc((size_t)group->size + 1, sizeof *starts);
    void *all = NULL;
    leyden_status status = ranks_agree(group, list_changes(context, count, ids, charges, changes));
    if (status == LEYDEN_SUCCESS)
        status = ranks_concatenate(group, changes, count, sizeof *changes, starts, &all);
    if (status == LEYDEN_SUCCESS)
        status = apply_changes(context, all, starts[group->size]);
    free(all);
    free(starts);
    free(changes);
    TRY(status);
    sum_charges(context);
    context->charges_changed = true;
    return LEYDEN_SUCCESS;
}

void refresh_charges(worker_context *context)
{
    if (!context->charges_changed)
        return;
    upload_charges(context);
    forget_recordings(context);
    context->electrodes.has_controls = false;
    context->charges_changed = false;
}
