/* A context's making and end. */
#include "engine/context.h"

#include "model/boundary.h"

#include <stdlib.h>
#include <string.h>

/* In nm. A GPU drops pairs beyond the cutoff as it goes, so padding costs it less. */
#define CPU_PADDING 0.14
#define GPU_PADDING 0.2

leyden_status enter_context(worker_context *context)
{
    TRY(watch_status(context->device->group.watch));
    if (context->lasting_failure != LEYDEN_SUCCESS)
        return FAIL(context->lasting_failure,
                    "the context could not raise its accuracy, and is unusable: create it with "
                    "double precision");
    if (context->current.is_under_way)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "an evaluation is under way: call leyden_evaluate_end()");
    context->backend->activate(context->state);
    return LEYDEN_SUCCESS;
}

leyden_status settle(worker_context *context, leyden_status status)
{
    if (status == LEYDEN_SUCCESS)
        status = take_link_status(context);
    if (status == LEYDEN_SUCCESS)
        status = device_wait(context->device);
    else
        device_drain(context->device);
    return ranks_agree(&context->device->group, status);
}

/* Adds to a lack of memory what that was for. */
static leyden_status making(const char *part, leyden_status status)
{
    return status == LEYDEN_ERROR_MEMORY ? FAIL(status, "%s (for %s)", leyden_error_message(), part)
                                         : status;
}

static leyden_status set_up_parts(worker_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    const double padding = context->device->options.padding;
    const double usual_padding = context->backend->is_cpu ? CPU_PADDING : GPU_PADDING;
    context->past.cutoff = model->cutoff;
    if (model->cutoff > 0)
        context->past.padding = padding < 0 ? usual_padding : padding;
    TRY(set_up_accuracy(context));
    if (model->method == LEYDEN_METHOD_PME && pme_tolerance(context) > model->tolerance)
        device_warn(context->device, "a tolerance of %g needs double precision: using %g",
                    model->tolerance, pme_tolerance(context));
    TRY(making("the table of pairs", set_up_pair_table(context, scratch)));
    TRY(making("the atoms' arrays", set_up_atoms(context, scratch)));
    TRY(making("virtual sites", set_up_sites(context, scratch)));
    TRY(making("exclusions and exceptions", set_up_exceptions(context, scratch)));
    TRY(making("the electrodes", set_up_electrodes(context, scratch)));
    TRY(making("gyration groups", set_up_gyration(context, scratch)));
    TRY(making("expressions", set_up_expressions(context, scratch)));
    TRY(set_up_host(context));
    context->report = pool_allocate(&context->pool, LEYDEN_MEMORY_PINNED, sizeof *context->report);
    TRY(pool_status(&context->pool));
    TRY(form_team(context, context->device->group.rank, context->device->group.size));
    context->kernels->prepare(context->state, &context->atoms, &context->sharing.team);
    return LEYDEN_SUCCESS;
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

static leyden_status set_up(worker_context *context, const leyden_model *model)
{
    leyden_device *device = context->device;
    context->backend = device->backend;
    context->state = device->state;
    context->pool.device = context->sharing.pool.device = context->electrodes.matrix_pool.device =
        context->electrodes.response_pool.device = device;
    context->model_identity = identity_of(model);
    context->num_host_atoms = model->num_atoms;
    memcpy(context->origin, model->origin, sizeof context->origin);
    context->boundary.top_by_field = model_top_by_field(model);

    memory_pool scratch = {.device = device};
    leyden_status status = making("a copy of the model", model_expand(model, &context->model));
    if (status == LEYDEN_SUCCESS)
        status = model_dispersion_coefficient(model, &context->dispersion_coefficient);
    if (status == LEYDEN_SUCCESS)
        status = model_dispersion_virial(model, &context->dispersion_virial);
    if (status == LEYDEN_SUCCESS)
        status = set_up_parts(context, &scratch);
    status = settle(context, status);
    pool_release(&scratch);
    TRY(status);

    if (device->bound.shares_gpus)
        device_warn(device, "ranks share a GPU and take turns on it, which is right but slow: "
                            "start one rank for each GPU");
    if (device->options.sharing & LEYDEN_SHARE_SOLVE && context->use_double &&
        model->num_electrodes > 0)
        device_warn(device, "the solve is not shared: in double precision it is two triangular "
                            "solves, on one rank");
    device->links = &context->links;
    TRY(collectives_open(&device->group, &device->bound, &context->links));
    return choose_solver(context);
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
    made->device = device;
    status = set_up(made, model);
    if (status == LEYDEN_SUCCESS)
        *context = made;
    else
        worker_destroy(made);
    return status;
}

void worker_destroy(worker_context *context)
{
    if (!context)
        return;
    context->backend->activate(context->state);
    device_drain(context->device);
    collectives_close(&context->links);
    context->device->links = NULL;
    if (is_broken(context->device->group.watch))
        return; /* abandoned work may still write to its memory */
    release_rehearsal(context);
    release_host(context);
    pool_release(&context->sharing.pool);
    release_expressions(context);
    leyden_restriction_destroy(context->group_restriction);
    leyden_restriction_destroy(context->electrodes.restriction);
    pool_release(&context->electrodes.response_pool);
    pool_release(&context->electrodes.matrix_pool);
    pool_release(&context->pool);
    leyden_model_destroy(context->model);
    leyden_device_destroy(context->device);
    free(context);
}

leyden_device *worker_device(worker_context *context)
{
    return context ? context->device : NULL;
}
