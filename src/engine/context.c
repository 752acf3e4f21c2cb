/* Makes a context from its parts, and ends it. */
#include "engine/context.h"

#include "model/boundary.h"

#include <stdlib.h>

leyden_status enter_context(worker_context *context)
{
    TRY(watch_status(context->queue.group->watch));
    if (context->lasting_failure != LEYDEN_SUCCESS)
        return FAIL(context->lasting_failure,
                    "the context could not raise its accuracy, and is unusable: create it with "
                    "double precision");
    if (context->current.is_under_way)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "an evaluation is under way: call leyden_evaluate_end()");
    queue_activate(&context->queue);
    return LEYDEN_SUCCESS;
}

leyden_status enter_when_done(worker_context *context)
{
    TRY(enter_context(context));
    if (!context->host.is_ahead)
        return LEYDEN_SUCCESS;
    TRY(queue_wait(&context->queue));
    const leyden_status status = host_catch_up(&context->host);
    if (status != LEYDEN_SUCCESS)
        invalidate(context, FAILED_LATE);
    return status;
}

leyden_status enter_results(worker_context *context, int request)
{
    TRY(enter_when_done(context));
    return check_request(context->current.has_results, context->current.plan.request, request);
}

/* What a checkpoint must match: the model, however it is solved, and without what follows from the
 * rest of it. */
static uint64_t identity_of(const leyden_model *model)
{
    leyden_model physics = *model;
    physics.solver = LEYDEN_SOLVER_AUTO;
    physics.cg_tolerance = 0;
    physics.electrodes_move = false;
    if (model->boundary == LEYDEN_BOUNDARY_FINITE_FIELD && model_top_by_field(model) >= 0)
        physics.boundary = LEYDEN_BOUNDARY_PERIODIC;
    return model_hash(&physics);
}

static leyden_status set_up_parts(worker_context *context, const leyden_model *model,
                                  bool keeps_first_pme, memory_pool *scratch)
{
    work_queue *queue = &context->queue;
    atom_system *atoms = &context->atoms;
    work_sharing *sharing = &context->sharing;
    *atoms = (atom_system){.queue = queue, .num_host_atoms = model->num_atoms};
    *sharing = (work_sharing){.queue = queue, .atoms = atoms};
    context->halo = (worker_halo){.queue = queue,
                                  .atoms = atoms,
                                  .host = &context->host,
                                  .sharing = sharing,
                                  .pool.device = queue->device};
    context->rehearsal =
        (team_rehearsal){.queue = queue, .sharing = sharing, .host = &context->host};
    queue_set_precision(queue, queue->options->precision == LEYDEN_PRECISION_DOUBLE);
    boundary_set_up(&context->boundary, atoms, model);
    TRY(name_purpose("a copy of the model", model_expand(model, &atoms->model)));
    TRY(name_purpose("the atoms' arrays", atoms_set_up(atoms, scratch)));
    TRY(name_purpose("virtual sites", atoms_set_up_sites(atoms, scratch)));
    TRY(forces_set_up(&context->forces, atoms, sharing, model, keeps_first_pme, scratch));
    TRY(name_purpose("the electrodes",
                     electrodes_set_up(&context->electrodes, atoms, &context->forces, scratch)));
    TRY(host_set_up(&context->host, queue, atoms));
    context->halo.all_exceptions = context->forces.exceptions.count;
    TRY(sharing_form_team(sharing, queue->group->rank, queue->group->size));
    ENQUEUE(queue, atoms.prepare, &atoms->arrays, &queue->team);
    return LEYDEN_SUCCESS;
}

static leyden_status set_up(worker_context *context, const leyden_model *model)
{
    work_queue *queue = &context->queue;
    context->model_identity = identity_of(model);
    bool keeps_first_pme = false;
    TRY(find_first_matrix_file(queue, model, &keeps_first_pme));
    memory_pool scratch = {.device = queue->device};
    const leyden_status status =
        queue_settle(queue, set_up_parts(context, model, keeps_first_pme, &scratch));
    pool_release(&scratch);
    TRY(status);
    TRY(queue_connect(queue));
    TRY(electrodes_choose_solver(&context->electrodes));
    if (queue->options->sharing & LEYDEN_SHARE_SOLVE && queue->use_double &&
        model->num_electrodes > 0 && !context->electrodes.solver->is_iterative)
        device_warn(queue->device, "the solve is not shared: in double precision it is two "
                                   "triangular solves, on one rank");
    return LEYDEN_SUCCESS;
}

static leyden_status check_arguments(const leyden_model *model, worker_context **context,
                                     const worker_context *made)
{
    if (!model || !context)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_context_create: %s is NULL",
                    model ? "context" : "model");
    return made ? model_validate(model) : OUT_OF_MEMORY;
}

leyden_status worker_create(const leyden_model *model, leyden_device *device,
                            worker_context **context)
{
    if (context)
        *context = NULL;
    worker_context *made = calloc(1, sizeof *made);
    const uint64_t hash = model && device->group.size > 1 ? model_fingerprint(model) : 0;
    leyden_status status =
        ranks_agree_on(&device->group, check_arguments(model, context, made), hash, "their models");
    if (status != LEYDEN_SUCCESS || !made || !model || !context) {
        free(made);
        leyden_device_destroy(device);
        return status;
    }
    queue_open(&made->queue, device);
    status = set_up(made, model);
    if (status == LEYDEN_SUCCESS)
        *context = made;
    else
        worker_destroy(made);
    return status;
}

void worker_destroy(worker_context *context)
{
    if (!context || !queue_disconnect(&context->queue))
        return;
    rehearsal_release(&context->rehearsal);
    sharing_release(&context->sharing);
    halo_release(&context->halo);
    host_release(&context->host);
    electrodes_release(&context->electrodes);
    forces_release(&context->forces);
    pool_release(&context->queue.pool);
    leyden_model_destroy(context->atoms.model);
    leyden_device_destroy(context->queue.device);
    free(context);
}

void worker_disconnect(worker_context *context)
{
    (void)queue_disconnect(&context->queue);
}

leyden_device *worker_device(worker_context *context)
{
    return context ? context->queue.device : NULL;
}

static leyden_status change_arithmetic(worker_context *context, accuracy_choice choice,
                                       memory_pool *scratch)
{
    work_queue *queue = &context->queue;
    const bool was_double = queue->use_double;
    queue_set_precision(queue, queue->options->precision == LEYDEN_PRECISION_DOUBLE ||
                                   choice.needs_double);
    if (queue->use_double != was_double) {
        TRY(atoms_allocate_points(&context->atoms));
        ENQUEUE(queue, atoms.prepare, &context->atoms.arrays, &queue->team);
    }
    return forces_adopt_accuracy(&context->forces, choice, scratch);
}

leyden_status adopt_accuracy(worker_context *context, accuracy_choice choice)
{
    if (forces_keep_accuracy(&context->forces, choice))
        return LEYDEN_SUCCESS;
    invalidate(context, ACCURACY_CHANGED);
    memory_pool scratch = {.device = context->queue.device};
    const leyden_status status =
        queue_settle(&context->queue, change_arithmetic(context, choice, &scratch));
    pool_release(&scratch);
    if (status != LEYDEN_SUCCESS) /* the kernels no longer suit their arrays */
        return context->lasting_failure = status;
    return electrodes_choose_solver(&context->electrodes);
}

void adopt_cell(worker_context *context, pme_cell cell)
{
    invalidate(context, ACCURACY_CHANGED);
    forces_adopt_cell(&context->forces, cell);
}

leyden_status adopt_grid(worker_context *context, pme_grid grid)
{
    invalidate(context, GRID_OUTGROWN);
    return reciprocal_plan(&context->forces.reciprocal, grid);
}
