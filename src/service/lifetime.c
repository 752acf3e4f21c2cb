/* A context's making and end, on hosts and on a service. */
#include "service/front.h"

#include "api/options.h"
#include "engine/queue/callers_device.h"
#include "engine/queue/device.h"
#include "model/packing.h"
#include "mpi/placement.h"
#include "service/connection.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release_parts(leyden_context *context)
{
    worker_destroy(context->worker);
    if (is_broken(context->all.watch))
        return;
    free(context->record);
    if (!context->is_relayed)
        return;
    int finished = 0;
    MPI_Finalized(&finished);
    if (!finished)
        abandon_notices(context);
    if (!finished && context->vector != MPI_DATATYPE_NULL)
        MPI_Type_free(&context->vector);
    guest_release(&context->guest);
    free(context->incoming.counts);
    free(context->atoms.counts);
    roles_close(&context->own);
    ranks_close(&context->all);
    ranks_close(&context->hosts);
}

void release_context(leyden_context *context)
{
    if (context)
        release_parts(context);
    free(context);
}

void leyden_context_destroy(leyden_context *context)
{
    KEEP_CALLERS_DEVICE;
    int finished = 0;
    MPI_Finalized(&finished);
    /* Only a guest that is host 0 can have notices to come. */
    if (context && context->is_relayed && context->own.first_worker != 0 && !finished &&
        (context->number == 0 || connected_link()))
        (void)relay_call(context, &(call){.kind = CALL_DESTROY}, &(host_part){0}, LEYDEN_SUCCESS);
    release_context(context);
}

/* A context is a draft on the stack until all ranks know that each has memory for it. */
static leyden_status move_to_heap(const ranks *group, leyden_context *draft, leyden_status status,
                                  leyden_context **made)
{
    *made = malloc(sizeof **made);
    if (status == LEYDEN_SUCCESS && !*made)
        status = OUT_OF_MEMORY;
    const leyden_status agreed = ranks_agree(group, status);
    if (agreed == LEYDEN_SUCCESS && status == LEYDEN_SUCCESS) {
        **made = *draft;
        return LEYDEN_SUCCESS;
    }
    free(*made);
    *made = NULL;
    release_parts(draft);
    return agreed != LEYDEN_SUCCESS ? agreed : status;
}

static leyden_status introduce_workers(leyden_context *context, const ranks *group, int first)
{
    if (group->rank == first) {
        const leyden_device *device = worker_device(context->worker);
        context->workers = (workforce){device->group.size, leyden_device_backend(device), ""};
        memcpy(context->workers.device_name, device->name, sizeof device->name);
    }
    return ranks_broadcast(group, &context->workers, sizeof context->workers, first);
}

static leyden_status create_worker(const leyden_model *model, const leyden_options *options,
                                   MPI_Comm comm, worker_context **worker)
{
    leyden_device *device = NULL;
    TRY(leyden_device_create(options, comm, &device));
    return worker_create(model, device, worker);
}

static leyden_status create_direct(const leyden_model *model, const leyden_options *options,
                                   MPI_Comm comm, leyden_context **made)
{
    leyden_context draft = {0};
    TRY(create_worker(model, options, comm, made ? &draft.worker : NULL));
    const ranks *group = &worker_device(draft.worker)->group;
    leyden_status status = introduce_workers(&draft, group, 0);
    if (status == LEYDEN_SUCCESS)
        status = record_create(model, &draft.record);
    return made ? move_to_heap(group, &draft, status, made) : status;
}

static leyden_context relayed_draft(void)
{
    const ranks closed = {.comm = MPI_COMM_NULL, .node = MPI_COMM_NULL};
    leyden_context draft = {
        .is_relayed = true, .hosts = closed, .all = closed, .vector = MPI_DATATYPE_NULL};
    guest_start(&draft.guest);
    return draft;
}

static leyden_status allocate_shares(int team_size, team_shares *shares)
{
    shares->counts = calloc(2 * (size_t)team_size, sizeof(int));
    shares->starts = shares->counts ? shares->counts + team_size : NULL;
    return shares->counts ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
}

static leyden_status equip(leyden_context *context, const leyden_model *model)
{
    TRY(record_create(model, &context->record));
    TRY(mpi_status(MPI_Type_contiguous(3, MPI_DOUBLE, &context->vector)));
    TRY(mpi_status(MPI_Type_commit(&context->vector)));
    TRY(allocate_shares(context->own.team_size, &context->atoms));
    return allocate_shares(context->own.team_size, &context->incoming);
}

/* Collective over all ranks, which have their roles. Takes over the draft. */
static leyden_status start_workers(leyden_context *draft, leyden_status status,
                                   const leyden_model *model, leyden_options options,
                                   leyden_context **made)
{
    if (status == LEYDEN_SUCCESS)
        status = equip(draft, model);
    TRY(move_to_heap(&draft->all, draft, status, made));
    leyden_context *context = *made;
    if (context->own.is_worker) {
        redirect_handlers(context, &options);
        options.watch = context->all.watch;
        options.timeout = INFINITY;
        status = create_worker(model, &options, context->own.workers, &context->worker);
    }
    status = share_outcome(context, status);
    if (status == LEYDEN_SUCCESS)
        status = introduce_workers(context, &context->all, context->own.first_worker);
    if (status != LEYDEN_SUCCESS) {
        release_context(context);
        *made = NULL;
    }
    return status;
}

/* Brings options and a packed model from host 0 to the service, which has made room for them. */
static leyden_status hand_over(const leyden_context *context, leyden_options *options, void *bytes,
                               size_t size)
{
    const bool takes_part = context->all.rank == 0 || context->own.is_worker;
    ranks route = {.comm = MPI_COMM_NULL, .node = MPI_COMM_NULL};
    TRY(ranks_split(&context->all, takes_part ? 0 : MPI_UNDEFINED, 0, &route.comm));
    if (!takes_part)
        return LEYDEN_SUCCESS;
    route.watch = watch_share(context->all.watch);
    leyden_status status = ranks_broadcast(&route, options, sizeof *options, 0);
    if (status == LEYDEN_SUCCESS)
        status = ranks_broadcast(&route, bytes, size, 0);
    ranks_close(&route);
    return status;
}

/* What hosts and service do together for a new context. */
static leyden_status meet_across(leyden_context *draft, const service_link *link, double timeout,
                                 leyden_options *options, void *bytes, size_t size)
{
    const bool is_host = link->rank < link->num_hosts;
    TRY(ranks_open(link->comm, NULL, timeout, &draft->all));
    leyden_watch_destroy(draft->hosts.watch);
    draft->hosts.watch = watch_share(draft->all.watch);
    TRY(roles_serve(&draft->all, is_host, &draft->own));
    TRY(ranks_agree(&draft->all, is_host || bytes ? LEYDEN_SUCCESS : OUT_OF_MEMORY));
    return hand_over(draft, options, bytes, size);
}

leyden_status create_in_service(const service_link *link, const call *record,
                                const leyden_options *overrides, leyden_context **context)
{
    leyden_context draft = relayed_draft();
    leyden_options options = {0};
    const size_t size = (size_t)record->integer;
    void *bytes = malloc(size);
    const double own_timeout = overrides ? overrides->timeout : 0;
    leyden_status status = meet_across(
        &draft, link, own_timeout > 0 ? own_timeout : record->values[0], &options, bytes, size);
    if (status != LEYDEN_SUCCESS) {
        free(bytes);
        release_parts(&draft);
        return status;
    }
    leyden_model *model = NULL;
    status = model_unpack(bytes, size, &model);
    free(bytes);
    if (overrides && overrides->backend != LEYDEN_BACKEND_AUTO)
        options.backend = overrides->backend;
    options.gpu =
        overrides ? overrides->gpu : NO_GPU; /* the host's numbers are not the service's */
    if (overrides && overrides->threads > 0)
        options.threads = overrides->threads;
    status = start_workers(&draft, status, model, options, context);
    leyden_model_destroy(model);
    return status;
}

static leyden_status engage_service(leyden_context *draft, const leyden_model *model)
{
    leyden_options options = draft->options;
    void *bytes = NULL;
    size_t size = 0;
    leyden_status status = LEYDEN_SUCCESS;
    if (draft->hosts.rank == 0)
        status = make_absolute(draft->options.matrix_file, options.matrix_file);
    if (draft->hosts.rank == 0 && status == LEYDEN_SUCCESS)
        status = model_pack(model, &bytes, &size);
    status = ranks_agree(&draft->hosts, status);
    draft->number = next_context_number();
    const double timeout = draft->hosts.watch ? draft->hosts.watch->timeout : 0;
    const call record = call_with_values(CALL_CREATE, (int64_t)size, 1, &timeout);
    if (status == LEYDEN_SUCCESS)
        status = link_send(connected_link(), draft->number, &record, NULL);
    if (status == LEYDEN_SUCCESS)
        status = meet_across(draft, connected_link(), timeout, &options, bytes, size);
    free(bytes);
    return status;
}

static leyden_status choose_among_hosts(leyden_context *draft)
{
    const int count = draft->options.workers;
    if (count > draft->hosts.size)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%d workers are asked for, and there %s only %d rank%s",
                    count, draft->hosts.size == 1 ? "is" : "are", draft->hosts.size,
                    draft->hosts.size == 1 ? "" : "s");
    TRY(ranks_open(draft->hosts.comm, draft->hosts.watch, INFINITY, &draft->all));
    return roles_embed(&draft->all, count, draft->options.backend, draft->options.gpu, &draft->own);
}

/* It starts with the same collectives as worker_create(), so ranks whose options send them there
 * learn that they differ. */
static leyden_status assign_roles(leyden_context *draft, const leyden_model *model, MPI_Comm comm,
                                  bool has_context)
{
    TRY(ranks_open(comm, draft->options.watch, draft->options.timeout, &draft->hosts));
    TRY(ranks_agree_on(&draft->hosts, LEYDEN_SUCCESS, options_fingerprint(&draft->options),
                       "their options"));
    const leyden_status status =
        model && has_context ? model_validate(model)
                             : FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_context_create: %s is NULL",
                                    model ? "context" : "model");
    TRY(ranks_agree_on(&draft->hosts, status, model ? model_fingerprint(model) : 0,
                       "their models"));
    return service_covers(comm) ? engage_service(draft, model) : choose_among_hosts(draft);
}

static bool wants_every_rank(const leyden_options *options, MPI_Comm comm)
{
    if (!options || options->workers == LEYDEN_EVERY_RANK || comm == MPI_COMM_NULL ||
        check_mpi_is_running() != LEYDEN_SUCCESS)
        return true;
    int size = 0;
    MPI_Comm_size(comm, &size);
    return options->workers == size;
}

leyden_status leyden_context_create(const leyden_model *model, const leyden_options *options,
                                    MPI_Comm comm, leyden_context **context)
{
    KEEP_CALLERS_DEVICE;
    if (context)
        *context = NULL;
    if (!service_covers(comm) && wants_every_rank(options, comm))
        return create_direct(model, options, comm, context);
    leyden_context draft = relayed_draft();
    draft.options = options_or_defaults(options);
    leyden_status status = assign_roles(&draft, model, comm, context != NULL);
    if (status == LEYDEN_SUCCESS && model && context) {
        if (draft.own.num_workers < draft.all.size)
            return start_workers(&draft, status, model, draft.options, context);
        draft.options.watch = draft.all.watch;
        status = create_direct(model, &draft.options, draft.own.workers, context);
    }
    release_parts(&draft);
    return status;
}
