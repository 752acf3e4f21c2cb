/* Brings a context to a checkpoint's state, or if that fails, back to its own. The order, the list
 * and the matrix are built from the positions that were saved for them. */
#include "engine/checkpoint.h"

#include "engine/atoms/box.h"
#include "physics/host_arrays.h"
#include "physics/slots.h"

#include <stdio.h>
#include <string.h>

double_box restore_box(saved_box box)
{
    const double vectors[9] = {box.ax, 0, 0, box.bx, box.by, 0, box.cx, box.cy, box.cz};
    return box.ax > 0 && box.by > 0 && box.cz > 0 ? make_box(vectors) : (double_box){0};
}

/* A grid in use has at most 1.5 times the points that its box needs along each vector. */
static bool is_warranted(const worker_context *context, const double sizes[3], saved_box saved)
{
    const double_box box = restore_box(saved);
    pme_grid least;
    if (choose_pme_grid(context->model, &context->pme, &box, &least) != LEYDEN_SUCCESS)
        return false;
    return sizes[0] <= 2.0 * least.size[0] && sizes[1] <= 2.0 * least.size[1] &&
           sizes[2] <= 2.0 * least.size[2];
}

static leyden_status restore_matrix(worker_context *context, const checkpoint *saved)
{
    const saved_scalars *scalars = saved->scalars;
    frame_input *frame = &context->current.frame;
    if (scalars->spline_order != context->pme.order || context->pme.order == 0)
        return LEYDEN_SUCCESS;
    /* The next evaluation chooses a grid, rather than have a file claim any amount of memory. */
    if (!is_warranted(context, scalars->grid, scalars->list_box) &&
        !is_warranted(context, scalars->grid, scalars->matrix_box))
        return LEYDEN_SUCCESS;
    const pme_grid grid = {{(int)scalars->grid[0], (int)scalars->grid[1], (int)scalars->grid[2]},
                           context->pme.order};
    TRY(plan_grid(context, grid));
    const double_box box = restore_box(scalars->matrix_box);
    if (scalars->has_reference == 0 || context->atoms.num_electrodes == 0 || !box.periodic)
        return LEYDEN_SUCCESS;
    frame->box = context->electrodes.matrix_box = box;
    context->electrodes.matrix_height = scalars->height;
    frame->around = surroundings_of(context, &box, scalars->height);
    follow_box(context);
    context->backend->copy(context->state, context->atoms.matrix_positions, saved->matrix_positions,
                           (size_t)3 * context->atoms.num_electrode_atoms * sizeof(double));
    return adopt_reference(context);
}

/* Loading after a sort fills the slots' parameters; any positions will do for that. */
static leyden_status restore_order(worker_context *context, const checkpoint *saved,
                                   memory_pool *scratch)
{
    const atom_arrays *atoms = &context->atoms;
    const size_t by_id = (size_t)atoms->num_atoms * sizeof(int),
                 by_slot = (size_t)atoms->num_slots * sizeof(int);
    const size_t by_exclusion = (size_t)atoms->num_exclusions * sizeof(int);
    int *atom_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_slot);
    int *slot_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_id);
    int *partners = pool_download(scratch, atoms->exclusion_ids, by_exclusion);
    TRY(pool_status(scratch));
    for (int slot = 0; slot < atoms->num_slots; slot++) {
        atom_of[slot] = is_padding(atoms, slot) ? -1 : (int)saved->atom_of[slot];
        if (atom_of[slot] >= 0)
            slot_of[atom_of[slot]] = slot;
    }
    for (int entry = 0; entry < atoms->num_exclusions; entry++)
        partners[entry] = slot_of[partners[entry]];
    TRY(leyden_copy(context->device, atoms->atom_of, atom_of, by_slot));
    TRY(leyden_copy(context->device, atoms->slot_of, slot_of, by_id));
    TRY(leyden_copy(context->device, atoms->exclusion_slots, partners, by_exclusion));
    double *origin = pool_allocate(scratch, LEYDEN_MEMORY_DEVICE, sizeof(double));
    TRY(pool_status(scratch));
    const frame_input frame = {.source.view = {.data = origin, .unit = 1},
                               .location_of = atoms->slot_of};
    context->kernels->load(context->state, atoms, &frame);
    return LEYDEN_SUCCESS;
}

static leyden_status upload_points(worker_context *context, const double *positions, void *target,
                                   memory_pool *scratch)
{
    const size_t bytes = 4 * context->kernels->real_size * (size_t)context->atoms.num_slots;
    void *points = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    TRY(pool_status(scratch));
    for (int64_t slot = 0; slot < context->atoms.num_slots; slot++)
        for (int axis = 0; axis < 3; axis++)
            write_entry(points, !context->use_double, 4 * slot + axis, positions[3 * slot + axis]);
    return leyden_copy(context->device, target, points, bytes);
}

static leyden_status restore_slots(worker_context *context, const checkpoint *saved,
                                   memory_pool *scratch)
{
    TRY(restore_order(context, saved, scratch));
    TRY(upload_points(context, saved->sorted_points, context->atoms.sorted_points, scratch));
    return upload_points(context, saved->listed_points, context->atoms.points, scratch);
}

static leyden_status restore_list(worker_context *context)
{
    const tile_pass pass = describe_pass(context);
    const ranks *group = &context->device->group;
    for (int has_room = 0; !has_room;) {
        TRY(reserve_list(context));
        context->kernels->build_list(context->state, &pass, schedule_list_radius(&context->past));
        context->backend->deliver(context->state, &context->atoms, NULL, context->report);
        TRY(settle(context, LEYDEN_SUCCESS));
        if (context->report->movement.stale)
            return FAIL(LEYDEN_ERROR_FILE, "the checkpoint's atoms are on top of each other");
        has_room = !context->report->totals.full_lists;
        TRY(ranks_minimum(group, &has_room));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status restore_structures(worker_context *context, const checkpoint *saved,
                                        memory_pool *scratch)
{
    const saved_scalars *scalars = saved->scalars;
    schedule *past = &context->past;
    TRY(restore_matrix(context, saved));
    if (scalars->has_order == 0)
        return settle(context, LEYDEN_SUCCESS);
    TRY(settle(context, restore_slots(context, saved, scratch)));
    past->list_box = context->current.frame.box = restore_box(scalars->list_box);
    if (past->cutoff > 0)
        TRY(restore_list(context));
    past->since_list = scalars->since_list;
    past->since_sort = scalars->since_sort;
    past->stride = scalars->stride;
    past->earlier_stride = scalars->earlier_stride;
    past->is_current = true;
    return LEYDEN_SUCCESS;
}

/* The state that means the same to every backend and solver. */
static leyden_status restore_electrodes(worker_context *context, const checkpoint *saved)
{
    const saved_scalars *scalars = saved->scalars;
    const size_t rows = (size_t)context->atoms.num_electrode_atoms;
    electrode_state *electrodes = &context->electrodes;
    memcpy(context->origin, scalars->origin, sizeof context->origin);
    memcpy(context->model->charges, saved->charges,
           (size_t)context->atoms.num_atoms * sizeof(double));
    for (int i = 0; i < context->model->num_parameters; i++)
        context->model->parameters[i].value = saved->parameters[i];
    context->expressions.parameters_changed = true;
    context->charges_changed = true;
    refresh_charges(context);
    for (int electrode = 0; electrode < context->atoms.num_electrodes; electrode++) {
        model_electrode *own = &context->model->electrodes[electrode];
        own->potential = saved->electrodes[electrode].potential;
        own->charge = saved->electrodes[electrode].charge;
        own->charge_is_fixed = saved->electrodes[electrode].charge_is_fixed != 0;
    }
    for (size_t i = 0; i < CG_HISTORY && rows > 0; i++)
        context->backend->copy(context->state, context->cg.solutions[i],
                               saved->solutions + i * rows, rows * sizeof(double));
    context->cg.past = (cg_memory){(int)scalars->num_solutions, (int)scalars->newest_solution,
                                   scalars->field_guess, scalars->field_slope};
    context->current.has_results = context->past.is_current = false;
    electrodes->has_reference = electrodes->has_responses = false;
    electrodes->references = (int)scalars->references;
    electrodes->is_restless = scalars->is_restless != 0;
    electrodes->empty_capacitance = scalars->empty_capacitance;
    electrodes->age = (int)saved->choices->age;
    if (saved->choices->patience > 0)
        electrodes->patience = (int)saved->choices->patience;
    return choose_solver(context);
}

static leyden_status restore(worker_context *context, const checkpoint *saved, memory_pool *scratch)
{
    const saved_choices *choices = saved->choices;
    forget_recordings(context);
    context->boundary.is_placed = choices->is_placed != 0;
    context->boundary.place = (boundary_place){choices->bottom, choices->margin,
                                               (int)choices->first_side, choices->is_wrapped != 0};
    TRY(adopt_accuracy(context,
                       (accuracy_choice){choices->amplification, choices->needs_double != 0}));
    TRY(restore_electrodes(context, saved));
    return saved->method_identity == method_identity(context)
               ? restore_structures(context, saved, scratch)
               : settle(context, LEYDEN_SUCCESS);
}

enum { NUM_RESULT_ARRAYS = 6 };

/* All that restore() overwrites. */
typedef struct own_state {
    checkpoint saved;
    evaluation latest;
    int64_t matrix_builds;
    void *arrays[NUM_RESULT_ARRAYS]; /* host copies of those that hold the latest results */
} own_state;

typedef struct result_array {
    void *data;
    size_t bytes;
} result_array;

static result_array result_array_of(const worker_context *context, int index)
{
    const atom_arrays *atoms = &context->atoms;
    const size_t by_id = (size_t)atoms->num_atoms * sizeof(double),
                 slots = (size_t)atoms->num_slots;
    const size_t solved = (size_t)atoms->num_electrode_atoms + (size_t)atoms->num_electrodes;
    const result_array arrays[NUM_RESULT_ARRAYS] = {
        {atoms->positions, 3 * by_id},
        {atoms->charges, by_id},
        {atoms->points, 4 * slots * context->kernels->real_size},
        {atoms->forces, 3 * slots * sizeof(int64_t)},
        {atoms->potentials, slots * sizeof(int64_t)},
        {atoms->electrode_charges, solved * sizeof(double)}};
    return arrays[index];
}

static leyden_status keep_own_state(worker_context *context, memory_pool *scratch, own_state *own)
{
    own->latest = context->current;
    own->matrix_builds = context->matrix_builds;
    for (int index = 0; own->latest.has_results && index < NUM_RESULT_ARRAYS; index++) {
        const result_array array = result_array_of(context, index);
        own->arrays[index] = pool_download(scratch, array.data, array.bytes);
    }
    return checkpoint_take(context, scratch, &own->saved);
}

static leyden_status return_to_own_state(worker_context *context, const own_state *own,
                                         memory_pool *scratch)
{
    context->backend->deliver(context->state, &context->atoms, NULL, context->report);
    TRY(restore(context, &own->saved, scratch));
    context->current = own->latest;
    context->matrix_builds = own->matrix_builds;
    context->charges_changed = true;
    for (int index = 0; own->latest.has_results && index < NUM_RESULT_ARRAYS; index++) {
        const result_array array = result_array_of(context, index);
        TRY(leyden_copy(context->device, array.data, own->arrays[index], array.bytes));
    }
    if (own->latest.has_results && context->grid.order > 0)
        follow_box(context);
    return settle(context, LEYDEN_SUCCESS);
}

/* Some faults of a file show only as its structures are built, and memory may run out for them. */
static leyden_status restart(worker_context *context, const char *path, memory_pool *scratch)
{
    checkpoint saved;
    own_state own = {0};
    TRY(checkpoint_read(context, path, scratch, &saved));
    TRY(ranks_agree(&context->device->group, keep_own_state(context, scratch, &own)));
    const leyden_status status = restore(context, &saved, scratch);
    if (status == LEYDEN_SUCCESS && saved.method_identity != method_identity(context))
        device_warn(context->device,
                    "%s: the checkpoint was written with another backend, precision or "
                    "padding, so the run goes on with other rounding",
                    path);
    if (status == LEYDEN_SUCCESS || is_broken(context->device->group.watch))
        return status;
    char cause[MESSAGE_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", leyden_error_message());
    memory_pool second_scratch = {.device = context->device}; /* the first may have run out */
    const leyden_status undone = return_to_own_state(context, &own, &second_scratch);
    pool_release(&second_scratch);
    TRY(undone);
    return FAIL(status, "%s: %s", path, cause);
}

leyden_status worker_read_checkpoint(worker_context *context, const char *path)
{
    REQUIRE(context);
    memory_pool scratch = {.device = context->device};
    const leyden_status status = restart(context, path, &scratch);
    pool_release(&scratch);
    return status;
}
