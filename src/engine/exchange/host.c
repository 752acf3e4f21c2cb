/* What a host says about its atoms and its arrays. */
#include "engine/context.h"

leyden_status set_up_host(worker_context *context)
{
    host_state *host = &context->host;
    const size_t count = (size_t)context->num_host_atoms;
    host->layouts = default_layouts();
    host->ids = pool_allocate(&context->pool, LEYDEN_MEMORY_DEVICE, count * sizeof(int));
    host->location_of = pool_allocate(&context->pool, LEYDEN_MEMORY_DEVICE, count * sizeof(int));

    return pool_status(&context->pool);
}

void release_host(worker_context *context)
{
    host_state *host = &context->host;
    for (int which = GUEST_FORCES; which <= GUEST_CHARGE_POSITIONS; which++)
        pool_release(&host->guest_results[which].pool);
    pool_release(&host->wide_forces.pool);
    pool_release(&host->received_forces.pool);
    pool_release(&host->sent_forces.pool);
    pool_release(&host->route_rooms.pool);
    pool_release(&host->route_tables.pool);
    pool_release(&host->route_starts.pool);
    pool_release(&host->guest_positions.pool);
    pool_release(&host->all_positions.pool);
    pool_release(&host->landing.pool);
    pool_release(&host->input.pool);
    pool_release(&host->images.pool);
    ownership_destroy(&host->owners);
}

leyden_status reserve_staging(worker_context *context, staging_buffer *buffer, leyden_memory memory,
                              size_t bytes)
{
    if (bytes <= buffer->bytes)
        return LEYDEN_SUCCESS;
    bytes += bytes / 8; /* room for atoms that migrate here */
    pool_release(&buffer->pool);
    buffer->pool.device = context->device;
    buffer->data = pool_allocate(&buffer->pool, memory, bytes);
    buffer->bytes = buffer->data ? bytes : 0;
    return pool_status(&buffer->pool);
}

static leyden_status check_local_atoms(worker_context *context, int count, int num_guests,
                                       const int *ids)
{
    TRY(enter_context(context));
    if (context->rehearsal.is_on)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the local atoms cannot change during a rehearsal");
    if (count < 0 || (count > 0 && !ids))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "rank %d has %d local atoms%s",
                    context->device->group.rank, count, count > 0 ? " and no ids" : "");
    if (num_guests == 0 && context->device->group.size == 1)
        return LEYDEN_SUCCESS;
    return reserve_staging(context, &context->host.all_positions, LEYDEN_MEMORY_DEVICE,
                           sizeof(double[3]) * (size_t)context->num_host_atoms);
}

leyden_status worker_set_atoms(worker_context *context, int count, int num_guests, const int *ids)
{
    const ranks *group = &context->device->group;
    const int num_atoms = context->num_host_atoms;
    TRY(ranks_agree(group, check_local_atoms(context, count, num_guests, ids)));
    ownership owners;
    TRY(ownership_create(group, num_atoms, count + num_guests, ids, &owners));

    host_state *host = &context->host;
    ownership_destroy(&host->owners);
    host->owners = owners;
    host->count = count;
    host->num_guests = num_guests;
    host->has_images = false;
    host->bound_forces = NULL;
    if (count + num_guests > 0)
        context->backend->copy(context->state, host->ids, ids,
                               (size_t)(count + num_guests) * sizeof *ids);
    context->backend->copy(context->state, host->location_of, owners.location_of,
                           (size_t)num_atoms * sizeof(int));
    leyden_status status =
        settle(context, reserve_staging(context, &host->guest_positions, LEYDEN_MEMORY_PINNED,
                                        sizeof(double[3]) * (size_t)num_guests));
    if (status == LEYDEN_SUCCESS)
        status = plan_routes(context, owners.starts);
    if (status != LEYDEN_SUCCESS)
        ownership_destroy(&host->owners);
    return status;
}

leyden_status worker_set_local_atoms(worker_context *context, int count, const int *ids)
{
    REQUIRE(context);
    return worker_set_atoms(context, count, 0, ids);
}

double *worker_guest_positions(worker_context *context)
{
    return context->host.guest_positions.data;
}

leyden_status worker_set_stream(worker_context *context, void *stream)
{
    REQUIRE(context);
    TRY(enter_context(context));
    context->host.stream = stream;
    context->host.has_stream = !context->backend->is_cpu;
    return LEYDEN_SUCCESS;
}

leyden_status worker_set_images(worker_context *context, const int *images)
{
    REQUIRE(context);
    TRY(enter_context(context));
    host_state *host = &context->host;
    if (images && !host->owners.starts)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "call leyden_set_local_atoms() before giving images");
    if (images && !context->model->periodic)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "image flags need a periodic model");
    host->has_images = false;
    if (!images || host->count == 0)
        return LEYDEN_SUCCESS;
    const size_t bytes = (size_t)3 * host->count * sizeof *images;
    TRY(reserve_staging(context, &host->images, LEYDEN_MEMORY_DEVICE, bytes));
    TRY(leyden_copy(context->device, host->images.data, images, bytes));
    host->has_images = true;
    return LEYDEN_SUCCESS;
}

leyden_status worker_describe_array(worker_context *context, leyden_array array, leyden_type type,
                                    leyden_memory memory, int64_t atom_stride,
                                    int64_t component_stride)
{
    REQUIRE(context);
    TRY(enter_context(context));
    return describe_array(&context->host.layouts, array, type, memory, atom_stride,
                          component_stride);
}

leyden_status worker_set_array_unit(worker_context *context, leyden_array array, double unit)
{
    REQUIRE(context);
    TRY(enter_context(context));
    return set_array_unit(&context->host.layouts, array, unit);
}

leyden_status worker_set_force_mode(worker_context *context, leyden_write_mode mode)
{
    REQUIRE(context);
    TRY(enter_context(context));
    return set_force_mode(&context->host.layouts, mode);
}

leyden_status worker_bind_forces(worker_context *context, void *forces)
{
    REQUIRE(context);
    TRY(enter_context(context));

    context->host.bound_forces = forces;
    return LEYDEN_SUCCESS;
}
