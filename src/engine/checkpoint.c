/* Checkpoints: what goes into one, and how it is checked before anything changes. */
#include "engine/checkpoint.h"

#include "engine/atoms/box.h"
#include "io/stored_file.h"
#include "physics/slots.h"

#include <string.h>

static const stored_kind checkpoint_kind = {"LEYDENCP", "checkpoint", 3};

uint64_t method_identity(const worker_context *context)
{
    const double method[] = {context->queue.device->bound.kind,
                             context->queue.use_double,
                             context->atoms.past.padding,
                             context->forces.reciprocal.choice.splitting.alpha,
                             context->forces.reciprocal.choice.spacing,
                             context->forces.reciprocal.choice.order};
    return extend_fingerprint(0, method, sizeof method);
}

size_t charging_mode_bytes(const worker_context *context)
{
    return (size_t)context->electrodes.cg.arrays.num_charging_modes *
           (size_t)context->atoms.arrays.num_electrode_atoms * sizeof(double);
}

static leyden_status checkpoint_create(const worker_context *context, memory_pool *pool,
                                       checkpoint *saved)
{
    const atom_arrays *atoms = &context->atoms.arrays;
    const size_t rows = (size_t)atoms->num_electrode_atoms, slots = (size_t)atoms->num_slots;
    saved->bytes = sizeof(saved_scalars) + (size_t)atoms->num_electrodes * sizeof(saved_electrode) +
                   ((size_t)atoms->num_atoms + (CG_HISTORY + 6) * rows + 7 * slots +
                    (size_t)context->atoms.model->num_parameters) *
                       sizeof(double) +
                   sizeof(saved_choices) + sizeof(pme_cell) + sizeof(double) +
                   charging_mode_bytes(context);
    saved->scalars = pool_allocate(pool, LEYDEN_MEMORY_HOST, saved->bytes);
    TRY(pool_status(pool));
    saved->electrodes = (saved_electrode *)(saved->scalars + 1);
    saved->charges = (double *)(saved->electrodes + atoms->num_electrodes);
    saved->solutions = saved->charges + atoms->num_atoms;
    saved->matrix_positions = saved->solutions + CG_HISTORY * rows;
    saved->order.atom_of = saved->matrix_positions + 3 * rows;
    saved->order.listed_points = saved->order.atom_of + slots;
    saved->order.sorted_points = saved->order.listed_points + 3 * slots;
    saved->parameters = saved->order.sorted_points + 3 * slots;
    saved->choices = (saved_choices *)(saved->parameters + context->atoms.model->num_parameters);
    saved->preconditioner_positions = (double *)(saved->choices + 1);
    saved->cell = (pme_cell *)(saved->preconditioner_positions + 3 * rows);
    saved->has_charging_modes = (double *)(saved->cell + 1);
    saved->charging_modes = saved->has_charging_modes + 1;
    return LEYDEN_SUCCESS;
}

static saved_box save_box(const double_box *box)
{
    return (saved_box){box->ax, box->bx, box->by, box->cx, box->cy, box->cz};
}

static saved_scalars save_scalars(const worker_context *context)
{
    const electrode_set *electrodes = &context->electrodes;
    const schedule *past = &context->atoms.past;
    const cg_memory *cg = &context->electrodes.cg.past;
    const pme_grid *grid = &context->forces.reciprocal.grid;
    return (saved_scalars){
        .origin = {context->boundary.origin[0], context->boundary.origin[1],
                   context->boundary.origin[2]},
        .empty_capacitance = electrodes->empty_capacitance,
        .num_solutions = cg->num_solutions,
        .newest_solution = cg->newest,
        .field_guess = cg->guess,
        .field_slope = cg->slope,
        .references = electrodes->history.references,
        .is_restless = electrodes->history.is_restless,
        .has_reference = electrodes->has_reference,
        .has_order = past->is_current,
        .grid = {points_along(grid, 0), points_along(grid, 1), points_along(grid, 2)},
        .spline_order = grid->order,
        .height = electrodes->reference_height,
        .matrix_box = save_box(&electrodes->reference_box),
        .list_box = save_box(&past->list_box),
        .since_list = past->since_list,
        .since_sort = past->since_sort,
        .stride = past->stride,
        .earlier_stride = past->earlier_stride};
}

static saved_choices save_choices(const worker_context *context)
{
    const boundary_place *place = &context->boundary.place;
    const double *field = context->atoms.model->external_field;
    return (saved_choices){.is_placed = context->boundary.is_placed,
                           .bottom = place->bottom,
                           .margin = place->margin,
                           .first_side = place->first_side,
                           .is_wrapped = place->is_wrapped,
                           .amplification = context->forces.accuracy.amplification,
                           .needs_double = context->forces.accuracy.needs_double,
                           .age = context->electrodes.history.age,
                           .patience = context->electrodes.history.patience,
                           .has_field = 1,
                           .field = {field[0], field[1], field[2]},
                           .preconditioner_box =
                               save_box(&context->electrodes.cg.preconditioner.box)};
}

static leyden_status save_arrays(worker_context *context, const checkpoint *saved,
                                 memory_pool *scratch)
{
    const atom_arrays *atoms = &context->atoms.arrays;
    const size_t rows = (size_t)atoms->num_electrode_atoms;
    for (int electrode = 0; electrode < atoms->num_electrodes; electrode++) {
        const model_electrode *own = &context->atoms.model->electrodes[electrode];
        saved->electrodes[electrode] =
            (saved_electrode){own->potential, own->charge, own->charge_is_fixed};
    }
    model_parameter_values(context->atoms.model, saved->parameters);
    memcpy(saved->charges, context->atoms.model->charges,
           (size_t)atoms->num_atoms * sizeof(double));
    for (size_t i = 0; i < CG_HISTORY; i++)
        TRY(device_download(context->queue.device, saved->solutions + i * rows,
                            context->electrodes.cg.solutions[i], rows * sizeof(double)));
    TRY(device_download(context->queue.device, saved->matrix_positions, atoms->matrix_positions,
                        3 * rows * sizeof(double)));
    if (rows > 0)
        memcpy(saved->preconditioner_positions, context->electrodes.cg.preconditioner.positions,
               3 * rows * sizeof(double));
    *saved->has_charging_modes = context->electrodes.cg.past.has_charging_modes;
    if (context->electrodes.cg.past.has_charging_modes)
        TRY(device_download(context->queue.device, saved->charging_modes,
                            context->electrodes.cg.arrays.charging_modes,
                            charging_mode_bytes(context)));
    return atoms_save_order(&context->atoms, &saved->order, scratch);
}

leyden_status checkpoint_take(worker_context *context, memory_pool *pool, checkpoint *saved)
{
    TRY(checkpoint_create(context, pool, saved));
    saved->method_identity = method_identity(context);
    *saved->scalars = save_scalars(context);
    *saved->choices = save_choices(context);
    *saved->cell = context->forces.reciprocal.cell;
    return save_arrays(context, saved, pool);
}

static leyden_status write_file(worker_context *context, const char *path, stored_file *file,
                                memory_pool *scratch)
{
    checkpoint saved;
    TRY(stored_check_target(&checkpoint_kind, path));
    TRY(checkpoint_take(context, scratch, &saved));
    TRY(stored_create(file, &checkpoint_kind, path));
    const uint64_t identities[] = {context->model_identity, saved.method_identity};
    TRY(stored_write(file, identities, sizeof identities));
    return stored_write(file, saved.scalars, saved.bytes);
}

static leyden_status enter_with_path(worker_context *context, const char *path)
{
    return ranks_agree(context->queue.group,
                       path ? enter_when_done(context)
                            : FAIL(LEYDEN_ERROR_ARGUMENT, "the checkpoint's path is NULL"));
}

leyden_status worker_write_checkpoint(worker_context *context, const char *path)
{
    TRY(enter_with_path(context, path));
    TRY(collect_listed_points(context));
    leyden_status status = LEYDEN_SUCCESS;
    if (context->queue.group->rank == 0) {
        memory_pool scratch = {.device = context->queue.device};
        stored_file file = {0};
        status = stored_close(&file, write_file(context, path, &file, &scratch));
        pool_release(&scratch);
    }
    return ranks_agree(context->queue.group, status);
}

static bool is_count(double value, double most)
{
    return value >= 0 && value <= most && value == floor(value);
}

/* Each slot has an atom of its own set, and no atom has two. */
static bool is_an_order(const worker_context *context, const double *atom_of, bool *is_placed)
{
    const atom_arrays *atoms = &context->atoms.arrays;
    for (int slot = 0; slot < atoms->num_slots; slot++) {
        if (is_padding(atoms, slot))
            continue;
        if (!is_count(atom_of[slot], atoms->num_atoms - 1))
            return false;
        const int id = (int)atom_of[slot];
        if (is_placed[id] ||
            (context->atoms.model->electrode_of[id] >= 0) != (slot >= atoms->first_electrode_slot))
            return false;
        is_placed[id] = true;
    }
    return true;
}

/* Kernels index their grids by what a box of the least tilt makes of a position. */
static bool is_a_box(const leyden_model *model, saved_box saved, bool is_used)
{
    const double vectors[9] = {saved.ax, 0, 0, saved.bx, saved.by, 0, saved.cx, saved.cy, saved.cz};
    const double_box box = restore_box(saved), reduced = reduce_box(box);
    if (!is_used || (!model->periodic && !box.periodic))
        return true;
    return model->periodic && model_check_box(model, vectors) == LEYDEN_SUCCESS &&
           box_distance(&box, &reduced) == 0;
}

static bool are_below(double limit, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(numbers[i]) < limit))
            return false;
    return true;
}

static bool are_choices(const leyden_model *model, const saved_choices *choices)
{
    const bool has_sides = model->boundary == LEYDEN_BOUNDARY_FINITE_FIELD;
    return (choices->is_placed == 0 || fabs(choices->first_side) == has_sides) &&
           is_count(fabs(choices->first_side), 1) && choices->margin >= 0 &&
           is_count(choices->is_wrapped, model->boundary == LEYDEN_BOUNDARY_SLAB) &&
           choices->amplification >= 0 &&
           choices->amplification <= (model->num_electrodes > 0 ? MOST_AMPLIFICATION : 0) &&
           is_count(choices->age, INT32_MAX) && is_count(choices->patience, INT32_MAX / 2.0);
}

static bool is_sound(const worker_context *context, const checkpoint *saved, bool *is_placed)
{
    const saved_scalars *scalars = saved->scalars;
    const size_t rows = (size_t)context->atoms.arrays.num_electrode_atoms;
    if (!are_below(1e30, (const double *)scalars, saved->bytes / sizeof(double)) ||
        !are_below(1e12, saved->matrix_positions, 3 * rows) ||
        !are_below(1e12, saved->preconditioner_positions, 3 * rows) ||
        !is_a_box(context->atoms.model, saved->choices->preconditioner_box,
                  restore_box(saved->choices->preconditioner_box).periodic) ||
        !is_a_box(context->atoms.model, scalars->list_box,
                  scalars->has_order != 0 && context->atoms.past.cutoff > 0) ||
        !is_a_box(context->atoms.model, scalars->matrix_box,
                  scalars->has_reference != 0 && rows > 0))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (!is_count(scalars->grid[axis] / 2, 1e8) || scalars->grid[axis] < scalars->spline_order)
            return false;
    return is_count(scalars->num_solutions, CG_HISTORY) &&
           is_count(scalars->newest_solution, CG_HISTORY - 1) &&
           is_count(scalars->references, 100) &&
           is_count(scalars->spline_order, MAX_SPLINE_ORDER) &&
           scalars->grid[0] * scalars->grid[1] * scalars->grid[2] < MAX_GRID_POINTS &&
           saved->cell->volume >= 0 && are_choices(context->atoms.model, saved->choices) &&
           is_an_order(context, saved->order.atom_of, is_placed);
}

static leyden_status read_body(const worker_context *context, const char *path, stored_file *file,
                               checkpoint *saved)
{
    uint64_t identities[2] = {0, 0};
    TRY(stored_open(file, &checkpoint_kind, path));
    TRY(stored_read(file, identities, sizeof identities));
    if (identities[0] != context->model_identity)
        return FAIL(LEYDEN_ERROR_FILE, "%s: the checkpoint is of another model", path);
    saved->method_identity = identities[1];
    const char *end = file->version < 2   ? (char *)saved->choices
                      : file->version < 3 ? (char *)saved->cell
                                          : (char *)saved->scalars + saved->bytes;
    return stored_read(file, saved->scalars, (size_t)(end - (char *)saved->scalars));
}

static leyden_status read_file(const worker_context *context, const char *path, checkpoint *saved,
                               memory_pool *scratch)
{
    bool *is_placed = pool_allocate(scratch, LEYDEN_MEMORY_HOST,
                                    (size_t)context->atoms.arrays.num_atoms * sizeof(bool));
    TRY(pool_status(scratch));
    stored_file file;
    TRY(stored_close(&file, read_body(context, path, &file, saved)));
    if (!is_sound(context, saved, is_placed))
        return FAIL(LEYDEN_ERROR_FILE, "%s: the checkpoint is damaged: it holds impossible values",
                    path);
    return LEYDEN_SUCCESS;
}

leyden_status checkpoint_read(worker_context *context, const char *path, memory_pool *pool,
                              checkpoint *saved)
{
    const ranks *group = context->queue.group;
    TRY(enter_with_path(context, path));
    leyden_status status = checkpoint_create(context, pool, saved);
    if (status == LEYDEN_SUCCESS && group->rank == 0)
        status = read_file(context, path, saved, pool);
    TRY(ranks_agree(group, status));
    TRY(status);
    TRY(ranks_broadcast(group, &saved->method_identity, sizeof saved->method_identity, 0));
    return ranks_broadcast(group, saved->scalars, saved->bytes, 0);
}
