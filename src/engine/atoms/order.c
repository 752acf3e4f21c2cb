/* Loading and sorting the atoms, and saving and restoring their order. */
#include "engine/atoms/atoms.h"

#include "physics/columns.h"
#include "physics/host_arrays.h"
#include "physics/slots.h"

void atoms_load(atom_system *atoms, load_purpose purpose, const uint32_t *needed)
{
    atom_arrays arrays = atoms->arrays;
    arrays.needed = needed;
    atoms->frame.purpose = purpose;
    ENQUEUE(atoms->queue, atoms.load, &arrays, &atoms->frame);
    if (atoms->arrays.wide_forces)
        queue_clear(atoms->queue, atoms->arrays.wide_forces,
                    count_wide_words(&atoms->arrays) * sizeof(int64_t));
}

void atoms_sort(atom_system *atoms)
{
    const column_path path =
        choose_path(&atoms->frame.box, atoms->frame.around.height, atoms->arrays.num_atoms);
    begin_stage(atoms->queue, STAGE_SORT);
    ENQUEUE(atoms->queue, atoms.sort, &atoms->arrays, &path);
    atoms_load(atoms, LOAD_AND_RENEW, NULL);
}

void atoms_queue_report(const atom_system *atoms)
{
    ENQUEUE(atoms->queue, exchange.deliver, &atoms->arrays, NULL, atoms->report);
}

leyden_status atoms_widen_forces(atom_system *atoms)
{
    work_queue *queue = atoms->queue;
    const size_t bytes = count_wide_words(&atoms->arrays) * sizeof(int64_t);
    TRY(queue_settle(
        queue, reserve_staging(&queue->pool, &atoms->wide_forces, LEYDEN_MEMORY_DEVICE, bytes)));
    atoms->arrays.wide_forces = atoms->wide_forces.data;
    return LEYDEN_SUCCESS;
}

void atoms_narrow_forces(atom_system *atoms)
{
    atoms->arrays.wide_forces = NULL;
}

leyden_status atoms_save_order(const atom_system *atoms, const saved_order *saved,
                               memory_pool *scratch)
{
    const atom_arrays *arrays = &atoms->arrays;
    const size_t slots = (size_t)arrays->num_slots;
    const size_t point_bytes = 4 * slots * atoms->queue->kernels->real_size;
    const int *atom_of = pool_download(scratch, arrays->atom_of, slots * sizeof(int));
    const void *listed = pool_download(scratch, arrays->listed_points, point_bytes);
    const void *sorted = pool_download(scratch, arrays->sorted_points, point_bytes);
    TRY(pool_status(scratch));
    for (int64_t slot = 0; slot < arrays->num_slots; slot++) {
        saved->atom_of[slot] = atom_of[slot];
        for (int axis = 0; axis < 3; axis++) {
            saved->listed_points[3 * slot + axis] =
                read_entry(listed, !atoms->queue->use_double, 4 * slot + axis);
            saved->sorted_points[3 * slot + axis] =
                read_entry(sorted, !atoms->queue->use_double, 4 * slot + axis);
        }
    }
    return LEYDEN_SUCCESS;
}

/* Loading after a sort fills the slots' parameters; any positions will do for that. */
static leyden_status restore_slots(const atom_system *atoms, const saved_order *saved,
                                   memory_pool *scratch)
{
    const atom_arrays *arrays = &atoms->arrays;
    const size_t by_id = (size_t)arrays->num_atoms * sizeof(int),
                 by_slot = (size_t)arrays->num_slots * sizeof(int);
    const size_t by_exclusion = (size_t)arrays->num_exclusions * sizeof(int);
    int *atom_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_slot);
    int *slot_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_id);
    int *partners = pool_download(scratch, arrays->exclusion_ids, by_exclusion);
    TRY(pool_status(scratch));
    for (int slot = 0; slot < arrays->num_slots; slot++) {
        atom_of[slot] = is_padding(arrays, slot) ? -1 : (int)saved->atom_of[slot];
        if (atom_of[slot] >= 0)
            slot_of[atom_of[slot]] = slot;
    }
    for (int entry = 0; entry < arrays->num_exclusions; entry++)
        partners[entry] = slot_of[partners[entry]];
    TRY(leyden_copy(atoms->queue->device, arrays->atom_of, atom_of, by_slot));
    TRY(leyden_copy(atoms->queue->device, arrays->slot_of, slot_of, by_id));
    TRY(leyden_copy(atoms->queue->device, arrays->exclusion_slots, partners, by_exclusion));
    double *origin = pool_allocate(scratch, LEYDEN_MEMORY_DEVICE, sizeof(double));
    TRY(pool_status(scratch));
    const frame_input frame = {.source.view = {.data = origin, .unit = 1},
                               .location_of = arrays->slot_of,
                               .purpose = LOAD_AND_RENEW};
    ENQUEUE(atoms->queue, atoms.load, arrays, &frame);
    return LEYDEN_SUCCESS;
}

static leyden_status upload_points(const atom_system *atoms, const double *positions, void *target,
                                   memory_pool *scratch)
{
    const size_t bytes = 4 * atoms->queue->kernels->real_size * (size_t)atoms->arrays.num_slots;
    void *points = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    TRY(pool_status(scratch));
    for (int64_t slot = 0; slot < atoms->arrays.num_slots; slot++)
        for (int axis = 0; axis < 3; axis++)
            write_entry(points, !atoms->queue->use_double, 4 * slot + axis,
                        positions[3 * slot + axis]);
    return leyden_copy(atoms->queue->device, target, points, bytes);
}

leyden_status atoms_restore_order(const atom_system *atoms, const saved_order *saved,
                                  memory_pool *scratch)
{
    TRY(restore_slots(atoms, saved, scratch));
    TRY(upload_points(atoms, saved->sorted_points, atoms->arrays.sorted_points, scratch));
    return upload_points(atoms, saved->listed_points, atoms->arrays.points, scratch);
}
