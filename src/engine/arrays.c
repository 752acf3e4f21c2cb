/* The calls about a host's atoms and arrays. */
#include "engine/context.h"

leyden_status worker_set_atoms(worker_context *context, int count, int num_guests, const int *ids)
{
    const bool had_forces = context->current.has_results && context->current.plan.with_forces;
    bool has_forces = had_forces;
    const leyden_status status =
        host_set_atoms(&context->host, enter_context(context), count, num_guests, ids, &has_forces);
    if (has_forces != had_forces)
        invalidate(context, FORCES_LOST);
    return status;
}

leyden_status worker_set_local_atoms(worker_context *context, int count, const int *ids)
{
    return worker_set_atoms(context, count, 0, ids);
}

double *worker_guest_positions(worker_context *context)
{
    return context->host.guest_positions.data;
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

leyden_status worker_describe_array(worker_context *context, leyden_array array, leyden_type type,
                                    leyden_memory memory, int64_t atom_stride,
                                    int64_t component_stride)
{
    TRY(enter_context(context));
    return describe_array(&context->host.layouts, array, type, memory, atom_stride,
                          component_stride);
}

leyden_status worker_set_array_unit(worker_context *context, leyden_array array, double unit)
{
    TRY(enter_context(context));
    return set_array_unit(&context->host.layouts, array, unit);
}

leyden_status worker_set_force_mode(worker_context *context, leyden_write_mode mode)
{
    TRY(enter_context(context));
    return set_force_mode(&context->host.layouts, mode);
}

leyden_status worker_bind_forces(worker_context *context, void *forces)
{
    TRY(enter_context(context));
    context->host.bound_forces = forces;
    return LEYDEN_SUCCESS;
}

static leyden_status deliver(worker_context *context, int request, leyden_array array, void *data)
{
    TRY(enter_results(context, request));
    return host_deliver(&context->host, array, data, context->current.plan.zero_electrodes);
}

leyden_status worker_get_forces(worker_context *context, void *forces)
{
    return deliver(context, LEYDEN_FORCES, LEYDEN_ARRAY_FORCES, forces);
}

leyden_status worker_get_charges(worker_context *context, void *charges)
{
    return deliver(context, 0, LEYDEN_ARRAY_CHARGES, charges);
}

leyden_status worker_get_potentials(worker_context *context, void *potentials)
{
    return deliver(context, LEYDEN_POTENTIALS, LEYDEN_ARRAY_POTENTIALS, potentials);
}

leyden_status worker_get_charge_positions(worker_context *context, double *positions)
{
    TRY(enter_results(context, 0));
    if (context->host.count > 0)
        REQUIRE(positions);
    return host_deliver_charge_positions(&context->host, positions);
}

leyden_status worker_get_guest_results(worker_context *context, guest_result which,
                                       const double **values)
{
    static const delivered_quantity quantities[] = {DELIVER_FORCES, DELIVER_CHARGES,
                                                    DELIVER_POTENTIALS, DELIVER_POSITIONS};
    static const int requests[] = {LEYDEN_FORCES, 0, LEYDEN_POTENTIALS, 0};
    TRY(enter_results(context, requests[which]));
    return host_deliver_to_guests(&context->host, quantities[which],
                                  context->current.plan.zero_electrodes, values);
}
