/* The hosts' side of a collective call: they check it, agree on it and announce it to all ranks. */
#include "service/steps.h"

#include <stdio.h>

static const char any_call[] = "the call that they make";

leyden_status relay_check_idle(const relay *self)
{
    TRY(watch_status(self->all.watch));
    if (self->window.data && mpi_has_ended())
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "MPI has ended, which has freed this context's shared memory");
    if (self->is_under_way)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "an evaluation is under way: call leyden_evaluate_end()");
    return LEYDEN_SUCCESS;
}

static leyden_status announce(relay *self, const call *asked, const host_part *part)
{
    if (self->number > 0)
        TRY(send_to_service(self->number, *asked, self->all.watch));
    return perform_call(self, asked, part);
}

/* An evaluation that hosts refuse must leave the workers as one that they refused themselves:
 * without results, and with a new list to come. */
static leyden_status refuse(relay *self, const call *asked, leyden_status status)
{
    char cause[MESSAGE_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", leyden_error_message());
    TRY(ranks_agree_on(&self->hosts, LEYDEN_SUCCESS,
                       call_fingerprint(&(call){.kind = asked->kind, .setter = asked->setter}),
                       any_call));
    if (asked->kind == CALL_EVALUATE || asked->kind == CALL_BEGIN)
        (void)announce(self, &(call){.kind = CALL_EVALUATE, .integer = REFUSED_REQUEST},
                       &(host_part){0});
    TRY(watch_status(self->all.watch));
    return FAIL(status, "%s", cause);
}

/* A host makes a collective call, of which its own checks gave `status`. */
static leyden_status relay_call(relay *self, const call *asked, const host_part *part,
                                leyden_status status)
{
    TAKE_LEADERS_TURN;
    TRY(watch_status(self->all.watch));
    if (self->number > 0 && !connected_link())
        return FAIL(LEYDEN_ERROR_COMMUNICATION,
                    "the service that computed for this context has ended");
    if (asked->kind == CALL_END && !self->is_under_way)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "no evaluation is under way");
    /* These have no arguments, and guests would spin in an agreement while workers compute. */
    if (asked->kind == CALL_END || asked->kind == CALL_DESTROY)
        return announce(self, asked, part);
    TRY(relay_check_idle(self));

    call sent = *asked;
    char path[PATH_SIZE];
    if (status == LEYDEN_SUCCESS && asked->path && self->number > 0) {
        status = make_absolute(asked->path, path);
        sent.path = path;
    }
    status = ranks_agree_on(&self->hosts, status, call_fingerprint(asked),
                            part->subject ? part->subject : any_call);
    return status == LEYDEN_SUCCESS ? announce(self, &sent, part) : refuse(self, asked, status);
}

leyden_status relay_submit(relay *self, const call *asked, const char *subject)
{
    return relay_call(self, asked, &(host_part){.subject = subject}, LEYDEN_SUCCESS);
}

static leyden_status prepare_atoms(relay *self, int count, const int *ids)
{
    if (count < 0 || count > MAX_ATOMS || (count > 0 && !ids))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "rank %d has %d local atoms%s", self->hosts.rank, count,
                    count > 0 && !ids ? " and no ids" : "");
    return self->worker ? LEYDEN_SUCCESS : guest_reserve(&self->guest, count);
}

leyden_status relay_set_atoms(relay *self, int count, const int *ids)
{
    return relay_call(self, &(call){.kind = CALL_SET_ATOMS},
                      &(host_part){.count = count, .ids = ids}, prepare_atoms(self, count, ids));
}

leyden_status relay_set_charges(relay *self, int count, const int *ids, const double *charges)
{
    leyden_status status = LEYDEN_SUCCESS;
    if (count < 0 || (count > 0 && (!ids || !charges)))
        status = FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_set_charges needs %d ids and charges", count);
    return relay_call(self, &(call){.kind = CALL_SET_CHARGES},
                      &(host_part){.count = count, .ids = ids, .input = charges}, status);
}

leyden_status relay_get_capacitances(relay *self, double *capacitances)
{
    leyden_status status = LEYDEN_SUCCESS;
    if (!capacitances && self->record->num_electrodes > 0)
        status = FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_get_capacitances: capacitances is NULL");
    return relay_call(self, &(call){.kind = CALL_GET_CAPACITANCES},
                      &(host_part){.output = capacitances}, status);
}

static leyden_status prepare_frame(relay *self, const double box[9], const void *positions,
                                   int request)
{
    if (request < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no request %d", request);
    if (self->record->is_periodic && !box)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the model is periodic, and the box is NULL");
    if (!self->has_atoms)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "call leyden_set_local_atoms() before evaluating");
    if (!positions && self->count > 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "rank %d has %d atoms, and its positions are NULL",
                    self->hosts.rank, self->count);
    if (self->worker)
        return LEYDEN_SUCCESS;
    TRY(relay_check_idle(self)); /* or else the worker may still be reading the last positions */
    TRY(guest_pack_positions(&self->guest, box, positions));
    window_synchronize(&self->window);
    return LEYDEN_SUCCESS;
}

leyden_status relay_evaluate(relay *self, call_kind kind, const double box[9],
                             const void *positions, int request)
{
    call asked = call_with_values(request, 9, self->record->is_periodic ? box : NULL);
    asked.kind = kind;
    const host_part part = {.input = positions,
                            .subject = "the box or the request that they evaluate"};
    return relay_call(self, &asked, &part, prepare_frame(self, box, positions, request));
}
