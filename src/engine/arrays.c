/* The calls about a host's atoms and arrays. */
#include "engine/results.h"

const result_kind result_kinds[NUM_PER_ATOM_RESULTS] = {
    [RESULT_FORCES] = {DELIVER_FORCES, LEYDEN_FORCES, LEYDEN_ARRAY_FORCES},
    [RESULT_CHARGES] = {DELIVER_CHARGES, 0, LEYDEN_ARRAY_CHARGES},
    [RESULT_POTENTIALS] = {DELIVER_POTENTIALS, LEYDEN_POTENTIALS, LEYDEN_ARRAY_POTENTIALS},
    [RESULT_CHARGE_POSITIONS] = {.quantity = DELIVER_POSITIONS, .request = LEYDEN_CHARGE_POSITIONS},
    [RESULT_ATOM_ENERGIES] = {.quantity = DELIVER_ATOM_ENERGIES, .request = LEYDEN_ATOM_ENERGIES},
    [RESULT_ATOM_VIRIALS] = {.quantity = DELIVER_ATOM_VIRIALS, .request = LEYDEN_ATOM_VIRIALS},
};

/* What must follow the atoms to new hosts. Forces that every rank has stay where they are, and so
 * do the positions: the virial of shaped sites needs all of both. */
static kept_results results_to_move(const evaluation *latest)
{
    if (!latest->has_results || latest->plan.traffic == FORCES_TO_ALL)
        return NO_RESULTS;
    return latest->plan.with_forces ? KEPT_POSITIONS_AND_FORCES : KEPT_POSITIONS;
}

leyden_status worker_set_atoms(worker_context *context, int count, int num_guests, const int *ids)
{
    const kept_results had = results_to_move(&context->current);
    kept_results kept = had;
    leyden_status status =
        host_set_atoms(&context->host, enter_context(context), count, num_guests, ids, &kept);
    if (context->queue.group->size > 1)
        invalidate(context, BUFFERS_CHANGED);
    if (kept != had)
        invalidate(context, FORCES_LOST);
    if (status == LEYDEN_SUCCESS && context->halo.is_current)
        status = halo_follow_hosts(&context->halo);
    if (status != LEYDEN_SUCCESS)
        invalidate(context, HALO_OUTGROWN);
    return status;
}

double *worker_guest_positions(worker_context *context)
{
    return host_guest_positions(&context->host);
}

void worker_use_guest_arrays(worker_context *context, guest_arrays arrays, size_t bytes)
{
    queue_activate(&context->queue);
    device_drain(context->queue.device);
    host_use_guest_arrays(&context->host, arrays, bytes);
}

leyden_status worker_set_stream(worker_context *context, void *stream)
{
    TRY(enter_context(context));
    context->host.stream = stream;
    context->host.has_stream = true;
    return LEYDEN_SUCCESS;
}

leyden_status worker_set_images(worker_context *context, const int *images)
{
    TRY(enter_context(context));
    return host_set_images(&context->host, images);
}

leyden_status worker_get_layouts(worker_context *context, array_layouts **layouts)
{
    *layouts = &context->host.layouts;
    return enter_context(context);
}

leyden_status worker_bind_forces(worker_context *context, void *forces)
{
    TRY(enter_context(context));
    context->host.bound_forces = forces;
    return LEYDEN_SUCCESS;
}

leyden_status worker_deliver(worker_context *context, per_atom_result which, void *data)
{
    host_exchange *host = &context->host;
    TRY(enter_results(context, result_kinds[which].request & ~LEYDEN_CHARGE_POSITIONS));
    if (which < RESULT_CHARGE_POSITIONS)
        return host_deliver(host, result_kinds[which].array, data,
                            context->current.plan.zero_electrodes);
    if (host->count > 0 && !data)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the array for %d atoms' results is NULL", host->count);
    if (which == RESULT_CHARGE_POSITIONS)
        return host_deliver_charge_positions(host, data);
    return find_atom_shares(context, result_kinds[which].quantity, (index_range){0, host->count},
                            data);
}

leyden_status worker_get_guest_results(worker_context *context, per_atom_result which,
                                       const double **values)
{
    host_exchange *host = &context->host;
    const delivered_quantity quantity = result_kinds[which].quantity;
    TRY(enter_results(context, result_kinds[which].request & ~LEYDEN_CHARGE_POSITIONS));
    if (which < RESULT_ATOM_ENERGIES)
        return host_deliver_to_guests(host, quantity, context->current.plan.zero_electrodes,
                                      values);
    double *room = NULL;
    TRY(host_reserve_for_guests(host, quantity, &room));
    *values = room;
    return find_atom_shares(context, quantity,
                            (index_range){host->count, host->count + host->num_guests}, room);
}
