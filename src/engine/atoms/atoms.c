/* Sets up the atoms' arrays on the device. */
#include "engine/atoms/atoms.h"

#include "model/expression_study.h"

#include <math.h>

static int pad_to_blocks(int count)
{
    return (count + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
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
    const double width = model_metal_of(model, id).gaussian_width;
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

/* Atoms that have expressions and no Lennard-Jones get a strength of -1. */
static leyden_status mark_expression_atoms(atom_system *atoms, atom_parameters *parameters,
                                           memory_pool *scratch)
{
    const leyden_model *model = atoms->model;
    if (model->num_expressions == 0)
        return LEYDEN_SUCCESS;
    bool *is_active =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)model->num_atoms * sizeof *is_active);
    leyden_status status = pool_status(scratch);
    for (int index = 0; index < model->num_expressions && status == LEYDEN_SUCCESS; index++) {
        if (model->expressions[index].is_of_gyration)
            continue;
        expression_study study;
        status = study_open(model, index, &study);
        if (status == LEYDEN_SUCCESS)
            status = mark_active_atoms(&study, is_active);
        study_close(&study);
    }
    for (int id = 0; id < model->num_atoms && status == LEYDEN_SUCCESS; id++) {
        atoms->has_lennard_jones |= parameters[id].strength > 0;
        if (is_active[id] && parameters[id].strength == 0)
            parameters[id].strength = -1;
    }
    return status;
}

/* Until the first sort, each set is in the order of its ids. */
static leyden_status upload_tables(atom_system *atoms, memory_pool *scratch)
{
    const leyden_model *model = atoms->model;
    atom_arrays *arrays = &atoms->arrays;
    const size_t by_id = (size_t)arrays->num_atoms * sizeof(int);
    const size_t by_slot = (size_t)arrays->num_slots * sizeof(int);
    const size_t parameter_bytes = (size_t)arrays->num_atoms * sizeof(atom_parameters);
    atom_parameters *parameters = pool_allocate(scratch, LEYDEN_MEMORY_HOST, parameter_bytes);
    int *matrix_row_of = atoms->matrix_row_of =
        pool_allocate(&atoms->queue->pool, LEYDEN_MEMORY_HOST, by_id);
    int *slot_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_id);
    int *atom_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_slot);
    int *next_row =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)model->num_electrodes * sizeof(int));
    TRY(pool_status(scratch));
    TRY(pool_status(&atoms->queue->pool));
    for (int electrode = 1; electrode < model->num_electrodes; electrode++)
        next_row[electrode] = next_row[electrode - 1] + model->electrodes[electrode - 1].count;
    for (int slot = 0; slot < arrays->num_slots; slot++)
        atom_of[slot] = -1;
    for (int id = 0, placed = 0; id < arrays->num_atoms; id++) {
        const bool in_electrode = model->electrode_of[id] >= 0;
        parameters[id] = parameters_of(model, id);
        slot_of[id] = in_electrode ? arrays->first_electrode_slot + placed++ : id - placed;
        atom_of[slot_of[id]] = id;
        matrix_row_of[id] = in_electrode ? next_row[model->electrode_of[id]]++ : -1;
    }
    TRY(mark_expression_atoms(atoms, parameters, scratch));
    for (int id = 0; id < arrays->num_atoms; id++)
        atoms->num_strong_atoms += parameters[id].strength != 0;
    arrays->parameters = pool_upload(&atoms->queue->pool, parameters, parameter_bytes);
    arrays->matrix_row_of = pool_upload(&atoms->queue->pool, matrix_row_of, by_id);
    arrays->slot_of = pool_upload(&atoms->queue->pool, slot_of, by_id);
    arrays->atom_of = pool_upload(&atoms->queue->pool, atom_of, by_slot);
    return LEYDEN_SUCCESS;
}

static leyden_status upload_wall(atom_system *atoms, memory_pool *scratch)
{
    const leyden_model *model = atoms->model;
    if (!model->named_as_wall)
        return LEYDEN_SUCCESS;
    const size_t size = (size_t)model->num_atoms * sizeof(bool);
    bool *in_wall = pool_allocate(scratch, LEYDEN_MEMORY_HOST, size);
    TRY(pool_status(scratch));
    for (int id = 0; id < model->num_atoms; id++)
        in_wall[id] = model_is_in_wall(model, id);
    atoms->arrays.in_wall = pool_upload(&atoms->queue->pool, in_wall, size);
    return LEYDEN_SUCCESS;
}

leyden_status atoms_allocate_points(atom_system *atoms)
{
    atom_arrays *arrays = &atoms->arrays;
    memory_pool *pool = &atoms->queue->pool;
    const leyden_memory device = LEYDEN_MEMORY_DEVICE;
    const size_t reals = (size_t)arrays->num_slots * atoms->queue->kernels->real_size;
    arrays->points = pool_allocate(pool, device, 4 * reals);
    arrays->lennard_jones = pool_allocate(pool, device, 2 * reals);
    arrays->squared_widths = pool_allocate(pool, device, reals);
    arrays->listed_points = pool_allocate(pool, device, 4 * reals);
    arrays->sorted_points = pool_allocate(pool, device, 4 * reals);
    return pool_status(pool);
}

static leyden_status allocate_arrays(atom_system *atoms)
{
    atom_arrays *arrays = &atoms->arrays;
    memory_pool *pool = &atoms->queue->pool;
    const leyden_memory device = LEYDEN_MEMORY_DEVICE;
    const size_t count = (size_t)arrays->num_atoms, slots = (size_t)arrays->num_slots;
    arrays->positions = pool_allocate(pool, device, 3 * count * sizeof(double));
    arrays->charges = pool_allocate(pool, device, count * sizeof(double));
    arrays->potentials =
        pool_allocate(pool, device, slots * sizeof(int64_t) + sizeof(exact_sum[2][NUM_MOMENTS]));
    arrays->field = pool_allocate(pool, device, sizeof(uniform_field));
    arrays->movement = pool_allocate(pool, device, sizeof(motion));
    arrays->forces = pool_allocate(
        pool, device, slots * (3 * sizeof(int64_t) + sizeof(uint32_t)) + sizeof(tally));
    atoms->report = pool_allocate(pool, LEYDEN_MEMORY_PINNED, sizeof *atoms->report);
    TRY(pool_status(pool));
    arrays->moments = (exact_sum *)(arrays->potentials + slots);
    arrays->magnitudes = (uint32_t *)(arrays->forces + 3 * slots);
    arrays->totals = (tally *)(arrays->forces + 3 * slots + slots / 2);
    return atoms_allocate_points(atoms);
}

leyden_status atoms_set_up(atom_system *atoms, memory_pool *scratch)
{
    const leyden_model *model = atoms->model;
    atom_arrays *arrays = &atoms->arrays;
    arrays->num_atoms = model->num_atoms;
    arrays->num_electrodes = model->num_electrodes;
    for (int electrode = 0; electrode < model->num_electrodes; electrode++)
        arrays->num_electrode_atoms += model->electrodes[electrode].count;
    arrays->num_electrolyte_atoms = arrays->num_atoms - arrays->num_electrode_atoms;
    arrays->first_electrode_slot = pad_to_blocks(arrays->num_electrolyte_atoms);
    arrays->num_slots = arrays->first_electrode_slot + pad_to_blocks(arrays->num_electrode_atoms);
    const double padding = atoms->queue->options->padding;
    atoms->past.cutoff = model->cutoff;
    if (model->cutoff > 0)
        atoms->past.padding = padding < 0 ? atoms->queue->traits.usual_padding : padding;
    TRY(upload_tables(atoms, scratch));
    TRY(upload_wall(atoms, scratch));
    TRY(allocate_arrays(atoms));
    atoms_refresh_charges(atoms);
    return LEYDEN_SUCCESS;
}

const double *fetch_positions(const atom_system *atoms, memory_pool *pool)
{
    return pool_download(pool, atoms->arrays.positions,
                         (size_t)3 * atoms->arrays.num_atoms * sizeof(double));
}
