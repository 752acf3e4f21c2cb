/* The creation and destruction of a relay, on hosts and on a service. */
#include "engine/queue/device.h"
#include "mpi/placement.h"
#include "service/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void release_parts(relay *self)
{
    worker_destroy(self->worker);
    if (is_broken(self->all.watch))
        return;
    free(self->record);
    outbox_abandon(&self->notices);
    guest_release(&self->guest);
    roles_close(&self->own);
    ranks_close(&self->all);
    ranks_close(&self->hosts);
}

void relay_release(relay *self)
{
    if (self->number > 0)
        leader_remove_context(self);
    release_parts(self);
    free(self);
}

void relay_destroy(relay *self)
{
    TAKE_LEADERS_TURN;
    /* Among hosts, only a guest that is host 0 can have notices to come. */
    if (!mpi_has_ended() &&
        (self->number > 0 ? connected_link() != NULL : self->own.first_worker != 0))
        (void)relay_submit(self, &(call){.kind = CALL_DESTROY}, NULL);
    else if (!mpi_has_ended() && self->number == 0)
        (void)close_window(self);
    relay_release(self);
}

/* A relay is a draft on the stack until all ranks know that each has memory for it. */
static leyden_status move_to_heap(const ranks *group, relay *draft, leyden_status status,
                                  relay **made)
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

leyden_status introduce_workers(worker_context *worker, const ranks *group, int first,
                                workforce *workers)
{
    if (group->rank == first) {
        const leyden_device *device = worker_device(worker);
        *workers = (workforce){device->group.size, leyden_device_backend(device), ""};
        memcpy(workers->device_name, device->name, sizeof device->name);
    }
    return ranks_broadcast(group, workers, sizeof *workers, first);
}

static relay new_draft(const worker_calls *calls)
{
    const ranks closed = {.comm = MPI_COMM_NULL, .node = MPI_COMM_NULL};
    return (relay){
        .calls = calls, .hosts = closed, .all = closed, .guest.layouts = default_layouts()};
}

/* Collective over all ranks, which have their roles. Takes over the draft. */
static leyden_status start_workers(relay *draft, leyden_status status, const leyden_model *model,
                                   leyden_options options, relay **made)
{
    if (status == LEYDEN_SUCCESS)
        status = record_create(model, &draft->record);
    TRY(move_to_heap(&draft->all, draft, status, made));
    relay *self = *made;
    if (self->own.is_worker) {
        redirect_handlers(self, &options);
        options.watch = self->all.watch;
        options.timeout = INFINITY;
        status = self->calls->create(model, &options, self->own.workers, &self->worker);
    }
    status = share_outcome(self, status);
    if (status == LEYDEN_SUCCESS)
        status =
            introduce_workers(self->worker, &self->all, self->own.first_worker, &self->workers);
    if (status != LEYDEN_SUCCESS) {
        relay_release(self);
        *made = NULL;
    }
    return status;
}

/* Brings options and a packed model from host 0 to the service, which has made room for them. */
static leyden_status hand_over(const relay *self, leyden_options *options, void *bytes, size_t size)
{
    const bool takes_part = self->all.rank == 0 || self->own.is_worker;
    ranks route = {.comm = MPI_COMM_NULL, .node = MPI_COMM_NULL};
    TRY(ranks_split(&self->all, takes_part ? 0 : MPI_UNDEFINED, 0, &route.comm));
    if (!takes_part)
        return LEYDEN_SUCCESS;
    route.watch = watch_share(self->all.watch);
    leyden_status status = ranks_broadcast(&route, options, sizeof *options, 0);
    if (status == LEYDEN_SUCCESS)
        status = ranks_broadcast(&route, bytes, size, 0);
    ranks_close(&route);
    return status;
}

/* What hosts and service do together for a new context. */
static leyden_status meet_across(relay *draft, const service_link *link, double timeout,
                                 leyden_options *options, void *bytes, size_t size)
{
    const bool is_host = link->all.rank < link->num_hosts;
    TRY(ranks_open(link->all.comm, NULL, timeout, &draft->all));
    leyden_watch_destroy(draft->hosts.watch);
    draft->hosts.watch = watch_share(draft->all.watch);
    TRY(roles_serve(&draft->all, is_host, !is_host || link->is_led, &draft->own));
    TRY(ranks_agree(&draft->all, is_host || bytes ? LEYDEN_SUCCESS : OUT_OF_MEMORY));
    return hand_over(draft, options, bytes, size);
}

leyden_status create_in_service(const service_link *link, const call *asked,
                                const leyden_options *overrides, const worker_calls *calls,
                                relay **made)
{
    relay draft = new_draft(calls);
    leyden_options options = {0};
    const size_t size = (size_t)asked->integer;
    void *bytes = malloc(size);
    const double own_timeout = overrides ? overrides->timeout : 0;
    leyden_status status = meet_across(
        &draft, link, own_timeout > 0 ? own_timeout : asked->values[0], &options, bytes, size);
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
    status = start_workers(&draft, status, model, options, made);
    leyden_model_destroy(model);
    return status;
}

static leyden_status engage_service(relay *draft, const leyden_model *model)
{
    static int num_contexts; /* the same on all hosts */
    leyden_options options = draft->options;
    void *bytes = NULL;
    size_t size = 0;
    leyden_status status = LEYDEN_SUCCESS;
    if (draft->hosts.rank == 0)
        status = make_absolute(draft->options.matrix_file, options.matrix_file);
    if (draft->hosts.rank == 0 && status == LEYDEN_SUCCESS)
        status = model_pack(model, &bytes, &size);
    status = ranks_agree(&draft->hosts, status);
    draft->number = ++num_contexts;
    const double timeout = draft->hosts.watch ? draft->hosts.watch->timeout : 0;
    const call asked = {
        .kind = CALL_CREATE, .integer = (int64_t)size, .num_values = 1, .values = {timeout}};
    if (status == LEYDEN_SUCCESS)
        status = send_to_service(draft->number, asked, NULL);
    if (status == LEYDEN_SUCCESS)
        status = meet_across(draft, connected_link(), timeout, &options, bytes, size);
    free(bytes);
    return status;
}

static leyden_status choose_among_hosts(relay *draft)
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
static leyden_status assign_roles(relay *draft, const leyden_model *model, uint64_t fingerprint,
                                  MPI_Comm comm, leyden_status status)
{
    TRY(ranks_open(comm, draft->options.watch, draft->options.timeout, &draft->hosts));
    TRY(ranks_agree_on(&draft->hosts, LEYDEN_SUCCESS, fingerprint, "their options"));
    if (status == LEYDEN_SUCCESS)
        status = model_validate(model);
    TRY(ranks_agree_on(&draft->hosts, status, model ? model_fingerprint(model) : 0,
                       "their models"));
    return service_covers(comm, draft->options.workers) ? engage_service(draft, model)
                                                        : choose_among_hosts(draft);
}

leyden_status relay_create(const leyden_model *model, const leyden_options *options,
                           uint64_t fingerprint, MPI_Comm comm, leyden_status status,
                           const worker_calls *calls, relay **made)
{
    TAKE_LEADERS_TURN;
    relay draft = new_draft(calls);
    draft.options = *options;
    status = assign_roles(&draft, model, fingerprint, comm, status);
    if (status != LEYDEN_SUCCESS) {
        release_parts(&draft);
        return status;
    }
    if (!relay_is_needed(&draft))
        return move_to_heap(&draft.all, &draft, status, made);
    TRY(start_workers(&draft, status, model, *options, made));
    if (!relay_has_guests(*made))
        leader_add_context(*made);
    return LEYDEN_SUCCESS;
}
