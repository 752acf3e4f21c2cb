/* Brings a context to a checkpoint's state, or if that fails, back to its own. The order, the list
 * and the matrix are built from the positions that were saved for them. */
#include "engine/checkpoint.h"

#include "engine/atoms/box.h"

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
    if (choose_pme_grid(context->atoms.model, &context->forces.reciprocal.choice, &box, &least) !=
        LEYDEN_SUCCESS)
        return false;
    return sizes[0] <= 2.0 * least.size[0] && sizes[1] <= 2.0 * least.size[1] &&
           sizes[2] <= 2.0 * least.size[2];
}

static leyden_status restore_matrix(worker_context *context, const checkpoint *saved)
{
    const saved_scalars *scalars = saved->scalars;
    if (scalars->spline_order != context->forces.reciprocal.choice.order ||
        context->forces.reciprocal.choice.order == 0)
        return LEYDEN_SUCCESS;
    /* The next evaluation chooses a grid, rather than have a file claim any amount of memory. */
    if (!is_warranted(context, scalars->grid, scalars->list_box) &&
        !is_warranted(context, scalars->grid, scalars->matrix_box))
        return LEYDEN_SUCCESS;
    TRY(adopt_grid(context, plain_grid(scalars->grid, context->forces.reciprocal.choice.order)));
    const double_box box = restore_box(scalars->matrix_box);
    if (scalars->has_reference == 0 || context->atoms.arrays.num_electrodes == 0 || !box.periodic)
        return LEYDEN_SUCCESS;
    boundary_set_frame(&context->boundary, box, scalars->height,
                       context->forces.reciprocal.choice.splitting);
    reciprocal_follow_box(&context->forces.reciprocal);
    queue_copy(&context->queue, context->atoms.arrays.matrix_positions, saved->matrix_positions,
               (size_t)3 * context->atoms.arrays.num_electrode_atoms * sizeof(double));
    return electrodes_adopt_reference(&context->electrodes);
}

static leyden_status restore_list(worker_context *context)
{
    tile_forces *tiles = &context->forces.tiles;
    const tile_pass pass = tiles_pass(tiles);
    const ranks *group = context->queue.group;
    for (int has_room = 0; !has_room;) {
        TRY(tiles_reserve_list(tiles));
        tiles_build_list(tiles, &pass);
        atoms_queue_report(&context->atoms);
        TRY(queue_settle(&context->queue, LEYDEN_SUCCESS));
        if (context->atoms.report->movement.stale)
            return FAIL(LEYDEN_ERROR_FILE, "the checkpoint's atoms are on top of each other");
        has_room = !context->atoms.report->totals.full_lists;
        TRY(ranks_minimum(group, &has_room));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status restore_structures(worker_context *context, const checkpoint *saved,
                                        memory_pool *scratch)
{
    const saved_scalars *scalars = saved->scalars;
    schedule *past = &context->atoms.past;
    TRY(restore_matrix(context, saved));
    if (scalars->has_order == 0)
        return queue_settle(&context->queue, LEYDEN_SUCCESS);
    TRY(queue_settle(&context->queue,
                     atoms_restore_order(&context->atoms, &saved->order, scratch)));
    past->list_box = context->atoms.frame.box = restore_box(scalars->list_box);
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
    const size_t rows = (size_t)context->atoms.arrays.num_electrode_atoms;
    electrode_set *electrodes = &context->electrodes;
    memcpy(context->boundary.origin, scalars->origin, sizeof context->boundary.origin);
    memcpy(context->atoms.model->charges, saved->charges,
           (size_t)context->atoms.arrays.num_atoms * sizeof(double));
    for (int i = 0; i < context->atoms.model->num_parameters; i++)
        context->atoms.model->parameters[i].value = saved->parameters[i];
    if (saved->choices->has_field != 0)
        memcpy(context->atoms.model->external_field, saved->choices->field, sizeof(double[3]));
    atoms_refresh_charges(&context->atoms);
    for (int electrode = 0; electrode < context->atoms.arrays.num_electrodes; electrode++) {
        model_electrode *own = &context->atoms.model->electrodes[electrode];
        own->potential = saved->electrodes[electrode].potential;
        own->charge = saved->electrodes[electrode].charge;
        own->charge_is_fixed = saved->electrodes[electrode].charge_is_fixed != 0;
    }
    for (size_t i = 0; i < CG_HISTORY && rows > 0; i++)
        queue_copy(&context->queue, context->electrodes.cg.solutions[i],
                   saved->solutions + i * rows, rows * sizeof(double));
    electrodes->cg.preconditioner.box = restore_box(saved->choices->preconditioner_box);
    electrodes->cg.preconditioner.is_built = false;
    if (rows > 0)
        memcpy(electrodes->cg.preconditioner.positions, saved->preconditioner_positions,
               3 * rows * sizeof(double));
    context->electrodes.cg.past =
        (cg_memory){(int)scalars->num_solutions, (int)scalars->newest_solution,
                    scalars->field_guess, scalars->field_slope, *saved->has_charging_modes != 0};
    if (rows > 0)
        queue_copy(&context->queue, electrodes->cg.arrays.charging_modes, saved->charging_modes,
                   charging_mode_bytes(context));
    electrodes->history.references = (int)scalars->references;
    electrodes->history.is_restless = scalars->is_restless != 0;
    electrodes->empty_capacitance = scalars->empty_capacitance;
    electrodes->history.age = (int)saved->choices->age;
    if (saved->choices->patience > 0)
        electrodes->history.patience = (int)saved->choices->patience;
    return electrodes_choose_solver(electrodes);
}

static leyden_status restore(worker_context *context, const checkpoint *saved, memory_pool *scratch)
{
    const saved_choices *choices = saved->choices;
    invalidate(context, CHECKPOINT_READ);
    context->boundary.is_placed = choices->is_placed != 0;
    context->boundary.place = (boundary_place){choices->bottom, choices->margin,
                                               (int)choices->first_side, choices->is_wrapped != 0};
    TRY(adopt_accuracy(context,
                       (accuracy_choice){choices->amplification, choices->needs_double != 0}));
    if (context->atoms.model->method == LEYDEN_METHOD_PME)
        adopt_cell(context, *saved->cell);
    TRY(restore_electrodes(context, saved));
    return saved->method_identity == method_identity(context)
               ? restore_structures(context, saved, scratch)
               : queue_settle(&context->queue, LEYDEN_SUCCESS);
}

enum { NUM_RESULT_ARRAYS = 6 };

/* All that restore() overwrites. */
typedef struct own_state {
    checkpoint saved;
    evaluation latest;
    frame_input frame;
    int64_t matrix_builds;
    void
        *arrays[NUM_RESULT_ARRAYS]; /* copies in CPU memory of those that hold the latest results */
} own_state;

typedef struct result_array {
    void *data;
    size_t bytes;
} result_array;

static result_array result_array_of(const worker_context *context, int index)
{
    const atom_arrays *atoms = &context->atoms.arrays;
    const size_t by_id = (size_t)atoms->num_atoms * sizeof(double),
                 slots = (size_t)atoms->num_slots;
    const size_t solved = (size_t)atoms->num_electrode_atoms + (size_t)atoms->num_electrodes;
    const result_array arrays[NUM_RESULT_ARRAYS] = {
        {atoms->positions, 3 * by_id},
        {atoms->charges, by_id},
        {atoms->points, 4 * slots * context->queue.kernels->real_size},
        {atoms->forces, 3 * slots * sizeof(int64_t)},
        {atoms->potentials, slots * sizeof(int64_t)},
        {atoms->electrode_charges, solved * sizeof(double)}};
    return arrays[index];
}

static leyden_status keep_own_state(worker_context *context, memory_pool *scratch, own_state *own)
{
    own->latest = context->current;
    own->frame = context->atoms.frame;
    own->matrix_builds = context->electrodes.matrix.builds;
    for (int index = 0; own->latest.has_results && index < NUM_RESULT_ARRAYS; index++) {
        const result_array array = result_array_of(context, index);
        own->arrays[index] = pool_download(scratch, array.data, array.bytes);
    }
    return checkpoint_take(context, scratch, &own->saved);
}

static leyden_status return_to_own_state(worker_context *context, const own_state *own,
                                         memory_pool *scratch)
{
    atoms_queue_report(&context->atoms);
    TRY(restore(context, &own->saved, scratch));
    context->current = own->latest;
    context->atoms.frame = own->frame;
    context->electrodes.matrix.builds = own->matrix_builds;
    invalidate(context, CHARGES_CHANGED);
    for (int index = 0; own->latest.has_results && index < NUM_RESULT_ARRAYS; index++) {
        const result_array array = result_array_of(context, index);
        TRY(leyden_copy(context->queue.device, array.data, own->arrays[index], array.bytes));
    }
    if (own->latest.has_results)
        reciprocal_follow_box(&context->forces.reciprocal);
    return queue_settle(&context->queue, LEYDEN_SUCCESS);
}

/* Some faults of a file show only as its structures are built, and memory may run out for them. */
static leyden_status restart(worker_context *context, const char *path, memory_pool *scratch)
{
    checkpoint saved;
    own_state own = {0};
    TRY(checkpoint_read(context, path, scratch, &saved));
    TRY(collect_listed_points(context));
    TRY(ranks_agree(context->queue.group, keep_own_state(context, scratch, &own)));
    const leyden_status status = restore(context, &saved, scratch);
    if (status == LEYDEN_SUCCESS && saved.method_identity != method_identity(context))
        device_warn(context->queue.device,
                    "%s: the checkpoint was written with another backend, precision, "
                    "padding or release, so the run goes on with other rounding",
                    path);
    if (status == LEYDEN_SUCCESS || is_broken(context->queue.group->watch))
        return status;
    char cause[MESSAGE_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", leyden_error_message());
    memory_pool second_scratch = {.device = context->queue.device}; /* the first may have run out */
    const leyden_status undone = return_to_own_state(context, &own, &second_scratch);
    pool_release(&second_scratch);
    TRY(undone);
    return FAIL(status, "%s: %s", path, cause);
}

leyden_status worker_read_checkpoint(worker_context *context, const char *path)
{
    memory_pool scratch = {.device = context->queue.device};
    const leyden_status status = restart(context, path, &scratch);
    pool_release(&scratch);
    return status;
}
