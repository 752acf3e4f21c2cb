/* The public calls with which one rank describes its arrays. */
#include "api/context.h"

static leyden_status get_layouts(leyden_context *context, array_layouts **layouts)
{
    KEEP_CALLERS_DEVICE;
    if (context->worker)
        return worker_get_layouts(context->worker, layouts);
    *layouts = &context->relay->guest.layouts;
    return relay_check_idle(context->relay);
}

leyden_status leyden_set_images(leyden_context *context, const int *images)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_set_images(context->worker, images);
    TRY(relay_check_idle(context->relay));
    if (images && !context->relay->has_atoms)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "call leyden_set_local_atoms() before giving images");
    if (images && !context->record->is_periodic)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "image flags need a periodic model");
    guest_set_images(&context->relay->guest, images);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_describe_array(leyden_context *context, leyden_array array, leyden_type type,
                                    leyden_memory memory, int64_t atom_stride,
                                    int64_t component_stride)
{
    REQUIRE(context);
    array_layouts *layouts = NULL;
    TRY(get_layouts(context, &layouts));
    if (!context->worker && memory == LEYDEN_MEMORY_DEVICE &&
        context->workers.backend != LEYDEN_BACKEND_CPU)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "rank %d is no worker and has no GPU, so its arrays must be in CPU memory",
                    context->relay->hosts.rank);
    return describe_array(layouts, array, type, memory, atom_stride, component_stride);
}

leyden_status leyden_set_array_unit(leyden_context *context, leyden_array array, double unit)
{
    REQUIRE(context);
    array_layouts *layouts = NULL;
    TRY(get_layouts(context, &layouts));
    return set_array_unit(layouts, array, unit);
}

leyden_status leyden_set_force_mode(leyden_context *context, leyden_write_mode mode)
{
    REQUIRE(context);
    array_layouts *layouts = NULL;
    TRY(get_layouts(context, &layouts));
    return set_force_mode(layouts, mode);
}

leyden_status leyden_bind_forces(leyden_context *context, void *forces)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_bind_forces(context->worker, forces);
    TRY(relay_check_idle(context->relay));
    context->relay->guest.bound_forces = forces;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_bind_corrections(leyden_context *context, const void *corrections)
{
    REQUIRE(context);
    array_layouts *layouts = NULL;
    TRY(get_layouts(context, &layouts));
    layouts->corrections = corrections;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_set_stream(leyden_context *context, void *stream)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_set_stream(context->worker, stream);
    return relay_check_idle(context->relay);
}
