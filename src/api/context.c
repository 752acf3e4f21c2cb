/* The public calls that create and destroy a context or a device, and that run a service. */
#include "api/context.h"

#include "api/option_table.h"
#include "engine/queue/device.h"

#include <stdlib.h>

leyden_status leyden_device_create(const leyden_options *options, MPI_Comm comm,
                                   leyden_device **device)
{
    KEEP_CALLERS_DEVICE;
    const leyden_options chosen = options_or_defaults(options);
    return device_open(&chosen, options_fingerprint(&chosen), comm, device);
}

static leyden_status create_worker(const leyden_model *model, const leyden_options *options,
                                   MPI_Comm comm, worker_context **worker)
{
    leyden_device *device = NULL;
    TRY(leyden_device_create(options, comm, &device));
    return worker_create(model, device, worker);
}

static const worker_calls calls_on_workers = {create_worker, apply_setter};

/* If the caller gave no place for the context, `context` is NULL, and the workers refuse. */
static leyden_status create_direct(const leyden_model *model, const leyden_options *options,
                                   MPI_Comm comm, bool has_memory, leyden_context *context)
{
    const leyden_status status =
        create_worker(model, options, comm, context ? &context->worker : NULL);
    if (status != LEYDEN_SUCCESS || !context)
        return status;
    const ranks *group = &worker_device(context->worker)->group;
    TRY(ranks_agree(group, has_memory ? record_create(model, &context->record) : OUT_OF_MEMORY));
    return introduce_workers(context->worker, group, 0, &context->workers);
}

static leyden_status create_relayed(const leyden_model *model, leyden_options options,
                                    MPI_Comm comm, leyden_status status, leyden_context *context)
{
    relay *made = NULL;
    TRY(relay_create(model, &options, options_fingerprint(&options), comm, status,
                     &calls_on_workers, &made));
    if (relay_is_needed(made)) {
        *context = (leyden_context){made, made->worker, made->record, made->workers};
        return LEYDEN_SUCCESS;
    }
    options.watch = made->all.watch;
    status = create_direct(model, &options, made->own.workers, true, context);
    relay_release(made);
    return status;
}

static bool wants_every_rank(const leyden_options *options, MPI_Comm comm)
{
    if (options->workers == LEYDEN_EVERY_RANK || check_communicator(comm) != LEYDEN_SUCCESS)
        return true;
    int size = 0;
    MPI_Comm_size(comm, &size);
    return options->workers == size;
}

static leyden_status check_arguments(const leyden_model *model, leyden_context **context,
                                     const leyden_context *made)
{
    if (!model || !context)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_context_create: %s is NULL",
                    model ? "context" : "model");
    return made ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
}

static void release_parts(const leyden_context *context)
{
    if (context->relay) {
        relay_destroy(context->relay);
    } else {
        worker_destroy(context->worker);
        free(context->record);
    }
}

leyden_status leyden_context_create(const leyden_model *model, const leyden_options *options,
                                    MPI_Comm comm, leyden_context **context)
{
    KEEP_CALLERS_DEVICE;
    const leyden_options chosen = options_or_defaults(options);
    leyden_context draft = {0}, *made = malloc(sizeof *made);
    leyden_status status = LEYDEN_SUCCESS;
    if (!service_covers(comm, chosen.workers) && wants_every_rank(&chosen, comm))
        status = create_direct(model, &chosen, comm, made != NULL, context ? &draft : NULL);
    else
        status = create_relayed(model, chosen, comm, check_arguments(model, context, made), &draft);
    if (status == LEYDEN_SUCCESS && made && context) {
        *made = draft;
        *context = made;
        return LEYDEN_SUCCESS;
    }
    release_parts(&draft);
    free(made);
    if (context)
        *context = NULL;
    return status;
}

void leyden_context_destroy(leyden_context *context)
{
    KEEP_CALLERS_DEVICE;
    if (context)
        release_parts(context);
    free(context);
}

leyden_status leyden_service_run(leyden_service *service, const leyden_options *options)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(service);
    return service_run(service, options, &calls_on_workers);
}

leyden_status leyden_lead(MPI_Comm comm, int *is_leader)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(is_leader);
    return lead_or_follow(comm, &calls_on_workers, is_leader);
}
