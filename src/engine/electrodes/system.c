/* The rows of the electrodes' system, and its controls. */
#include "engine/electrodes/system.h"

#include "engine/queue/restriction.h"
#include "physics/surroundings.h"

static leyden_status upload_rows(electrode_system *system, memory_pool *scratch)
{
    const leyden_model *model = system->atoms->model;
    atom_arrays *atoms = &system->atoms->arrays;
    const size_t size = (size_t)atoms->num_electrode_atoms;
    int *ids = system->row_atoms =
        pool_allocate(&system->queue->pool, LEYDEN_MEMORY_HOST, size * sizeof(int));
    int *electrodes = pool_allocate(scratch, LEYDEN_MEMORY_HOST, size * sizeof(int));
    atom_metal *metals = pool_allocate(scratch, LEYDEN_MEMORY_HOST, size * sizeof *metals);
    const int *row_of = system->atoms->matrix_row_of;
    TRY(pool_status(scratch));
    TRY(pool_status(&system->queue->pool));
    for (int id = 0; id < model->num_atoms; id++) {
        if (row_of[id] >= 0) {
            ids[row_of[id]] = id;
            electrodes[row_of[id]] = model->electrode_of[id];
            metals[row_of[id]] = model_metal_of(model, id);
        }
    }
    atoms->matrix_atoms = pool_upload(&system->queue->pool, ids, size * sizeof(int));
    atoms->matrix_electrodes = pool_upload(&system->queue->pool, electrodes, size * sizeof(int));
    atoms->metals = pool_upload(&system->queue->pool, metals, size * sizeof *metals);
    return restriction_to_atoms(system->queue->device, model->num_atoms, atoms->num_electrode_atoms,
                                ids, &system->restriction);
}

leyden_status system_set_up(electrode_system *system, memory_pool *scratch)
{
    const size_t count = (size_t)system->atoms->model->num_electrodes;
    system->size = system->atoms->arrays.num_electrode_atoms;
    TRY(upload_rows(system, scratch));
    TRY(owners_set_up(&system->owners, system->atoms, system->row_atoms));
    atom_arrays *atoms = &system->atoms->arrays;
    memory_pool *pool = &system->queue->pool;
    const leyden_memory device = LEYDEN_MEMORY_DEVICE, cpu = LEYDEN_MEMORY_HOST;
    const size_t by_row = (size_t)atoms->num_electrode_atoms * sizeof(double);
    const size_t by_electrode = count * sizeof(double);
    atoms->matrix_positions = pool_allocate(pool, device, 3 * by_row);
    atoms->electrode_charges = pool_allocate(pool, device, by_row + by_electrode);
    atoms->electrodes = pool_allocate(pool, device, count * sizeof(electrode_parameters));
    system->equations.right_hand_side = pool_allocate(pool, device, by_row);
    system->equations.solution = pool_allocate(pool, device, by_row + by_electrode);
    system->equations.targets = pool_allocate(pool, device, by_electrode);
    system->table = pool_allocate(pool, cpu, count * sizeof(electrode_parameters));
    system->targets = pool_allocate(pool, cpu, by_electrode);
    return pool_status(pool);
}

static double total_of_electrodes(const electrode_system *system)
{
    const leyden_model *model = system->atoms->model;
    return model->total_charge -
           (model->total_rule == TOTAL_OF_ELECTRODES ? 0 : system->atoms->electrolyte_charge);
}

void describe_controls(electrode_system *system)
{
    const leyden_model *model = system->atoms->model;
    double rest = total_of_electrodes(system);
    int count = 0, shared = -1;
    for (int index = 0; index < model->num_electrodes; index++) {
        const model_electrode *electrode = &model->electrodes[index];
        electrode_parameters *own = &system->table[index];
        own->charge_is_fixed = electrode->charge_is_fixed;
        own->potential = electrode->charge_is_fixed ? 0 : electrode->potential;
        if (electrode->charge_is_fixed) {
            system->targets[count] = electrode->charge;
            rest -= electrode->charge;
        } else if (shared < 0 && model->total_rule != TOTAL_IS_FREE) {
            shared = count++;
        }
        own->constraint = electrode->charge_is_fixed ? count++ : shared;
    }
    if (shared >= 0)
        system->targets[shared] = rest;
    /* A thermopotentiostat only moves charge across, so its electrodes share what is missing. */
    for (int k = 0; shared < 0 && model->thermopotentiostat.time_constant > 0 && k < count; k++)
        system->targets[k] += rest / count;
    system->equations.num_constraints = count;
}

void upload_controls(const electrode_system *system)
{
    const size_t count = (size_t)system->atoms->model->num_electrodes;
    queue_copy(system->queue, system->atoms->arrays.electrodes, system->table,
               count * sizeof *system->table);
    queue_copy(system->queue, system->equations.targets, system->targets, count * sizeof(double));
}

void hold_electrode_charge(const electrode_system *system, int electrode, double charge)
{
    model_electrode *electrodes = system->atoms->model->electrodes;
    electrodes[electrode].charge_is_fixed = true;
    electrodes[electrode].charge = charge;
    if (system->atoms->model->thermopotentiostat.time_constant > 0) {
        electrodes[1 - electrode].charge_is_fixed = true;
        electrodes[1 - electrode].charge = total_of_electrodes(system) - charge;
    }
}

/* A total that is held makes the zero of z arbitrary, and the middle of the cell rounds best. */
void add_unit_potential(const electrode_system *system, const surroundings *around, int electrode,
                        const double *positions, double *vector)
{
    const bool is_held = model_holds_total_charge(system->atoms->model);
    for (int row = 0; row < system->size; row++) {
        vector[row] += electrode_of_row(system, row) == electrode;
        if (!around->has_finite_field)
            continue;
        const double z = wrapped_height(around, vector_at(positions, row).z);
        vector[row] -=
            side_of(around, electrode) * (is_held ? from_middle(around, z) : z) / around->height;
    }
}
