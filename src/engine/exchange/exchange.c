/* Positions on their way from the hosts to every worker, and results on their way back. Kernels
 * use a host's array where it is if they can reach it, and else a copy. */
#include "engine/context.h"

#include "engine/atoms/box.h"

static void follow_host(worker_context *context)
{
    if (context->host.has_stream)
        context->backend->follow_stream(context->state, context->host.stream);
}

/* Pinned memory is the host's word, which the device checks before a kernel relies on it. */
static bool can_write(worker_context *context, leyden_array array, const void *data)
{
    const leyden_memory memory = context->host.layouts.memories[array];
    return device_can_reach(context->device, memory) ||
           (memory == LEYDEN_MEMORY_PINNED && context->backend->is_mapped(data));
}

static delivery describe_delivery(const worker_context *context, leyden_array array, void *data)
{
    const host_state *host = &context->host;
    const bool is_forces = array == LEYDEN_ARRAY_FORCES;
    delivery results = {.quantity = is_forces                       ? DELIVER_FORCES
                                    : array == LEYDEN_ARRAY_CHARGES ? DELIVER_CHARGES
                                                                    : DELIVER_POTENTIALS,
                        .count = host->count,
                        .ids = host->ids,
                        .view = host->layouts.views[array],
                        .add = is_forces && host->layouts.adds_forces,
                        .zero_electrodes = context->current.request & LEYDEN_NO_ELECTRODE_FORCES,
                        .box = context->current.frame.box};
    results.view.data = data;
    return results;
}

static bool go_to_one_place(const delivery *a, const delivery *b)
{
    return a->count == b->count && a->add == b->add && a->view.data == b->view.data &&
           a->view.is_float == b->view.is_float && a->view.atom_stride == b->view.atom_stride &&
           a->view.component_stride == b->view.component_stride && a->view.unit == b->view.unit;
}

/* A backend that does not queue loses nothing by waiting until all ranks know of success. */
static void plan_bound_forces(worker_context *context)
{
    host_state *host = &context->host;
    host->queues_forces = host->bound_forces && host->count > 0 && !context->backend->is_cpu &&
                          can_write(context, LEYDEN_ARRAY_FORCES, host->bound_forces);
    const delivery queued =
        host->queues_forces ? describe_delivery(context, LEYDEN_ARRAY_FORCES, host->bound_forces)
                            : (delivery){0};
    if (!go_to_one_place(&queued, &host->queued))
        forget_recordings(context);
    host->queued = queued;
}

leyden_status accept_positions(worker_context *context, const double box[9], const void *positions)
{
    host_state *host = &context->host;
    if (!host->owners.starts)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "call leyden_set_local_atoms() before evaluating");
    if (!positions && host->count > 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "rank %d has %d atoms, and its positions are NULL",
                    context->device->group.rank, host->count);
    TRY(check_strides(&host->layouts, LEYDEN_ARRAY_POSITIONS, host->count));
    if (host->bound_forces)
        TRY(check_strides(&host->layouts, LEYDEN_ARRAY_FORCES, host->count));
    plan_bound_forces(context);
    follow_host(context);

    const array_view *view = &host->layouts.views[LEYDEN_ARRAY_POSITIONS];
    position_source *source = &context->current.frame.source;
    *source = (position_source){.view = *view};
    source->view.data = (void *)positions;
    if (host->has_images) {
        source->images = host->images.data;
        source->image_box = make_box(box);
    }
    if (host->count > 0 &&
        !device_can_reach(context->device, host->layouts.memories[LEYDEN_ARRAY_POSITIONS])) {
        const int64_t entries =
            (host->count - 1) * view->atom_stride + 2 * view->component_stride + 1;
        const size_t bytes =
            (size_t)entries * size_of_type(view->is_float ? LEYDEN_FLOAT : LEYDEN_DOUBLE);
        TRY(reserve_staging(context, &host->input, LEYDEN_MEMORY_DEVICE, bytes));
        context->backend->copy(context->state, host->input.data, positions, bytes);
        source->view.data = host->input.data;
    }
    return LEYDEN_SUCCESS;
}

leyden_status exchange_positions(worker_context *context)
{
    const host_state *host = &context->host;
    frame_input *frame = &context->current.frame;
    frame->location_of = host->location_of;
    const worker_team *team = &context->sharing.team;
    if (host->num_guests == 0 && team->size == 1)
        return LEYDEN_SUCCESS;
    const int *starts = context->rehearsal.is_on ? context->rehearsal.starts : host->owners.starts;
    const int count = starts[team->rank + 1] - starts[team->rank] - host->num_guests;
    double *all = host->all_positions.data, *own = all + 3 * (size_t)starts[team->rank];
    if (count > 0)
        context->backend->pack_positions(context->state, &frame->source, count, own);
    if (host->num_guests > 0)
        context->backend->copy(context->state, own + 3 * (size_t)count, host->guest_positions.data,
                               sizeof(double[3]) * (size_t)host->num_guests);
    word_range parts[team->size];
    for (int rank = 0; rank < team->size; rank++)
        parts[rank] =
            (word_range){3 * (int64_t)starts[rank], 3 * (int64_t)(starts[rank + 1] - starts[rank])};
    communicate(context, &(collective){.kind = GATHER_AT_ALL,
                                       .data = all,
                                       .count = 3 * (int64_t)starts[team->size],
                                       .word_size = sizeof *all,
                                       .receives = parts});
    if (!context->rehearsal.is_on)
        frame->source = (position_source){.view = dense_view(all, 3)};
    return take_link_status(context);
}

/* Has the device write dense doubles to pinned memory, and waits. */
static leyden_status land(worker_context *context, delivery results, staging_buffer *landing)
{
    const int components = components_of(results.quantity);
    TRY(reserve_staging(context, landing, LEYDEN_MEMORY_PINNED,
                        sizeof(double) * components * (size_t)results.count));
    results.add = false;
    results.view = dense_view(landing->data, components);
    context->backend->deliver(context->state, &context->atoms, &results, NULL);
    return device_wait(context->device);
}

static leyden_status deliver_to_host(worker_context *context, const delivery *results)
{
    TRY(land(context, *results, &context->host.landing));
    write_values(context->host.landing.data, results->count, components_of(results->quantity),
                 &results->view, results->add);
    return LEYDEN_SUCCESS;
}

static leyden_status deliver(worker_context *context, leyden_array array, void *data)
{
    if (context->host.count == 0)
        return LEYDEN_SUCCESS;
    if (!data)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the array for %d atoms' results is NULL",
                    context->host.count);
    TRY(check_strides(&context->host.layouts, array, context->host.count));
    const delivery results = describe_delivery(context, array, data);
    if (!can_write(context, array, data))
        return deliver_to_host(context, &results);
    follow_host(context);
    context->backend->deliver(context->state, &context->atoms, &results, NULL);
    return device_wait(context->device);
}

static bool wants_bound_forces(const worker_context *context)
{
    return !context->rehearsal.is_on && context->host.bound_forces && context->host.count > 0 &&
           context->current.request & LEYDEN_FORCES;
}

/* The time of a rank's share of the forces, which go where nothing reads them. */
static void rehearse_delivery(worker_context *context)
{
    const int *own = context->rehearsal.starts + context->sharing.team.rank;
    const delivery results = {.quantity = DELIVER_FORCES,
                              .count = own[1] - own[0],
                              .ids = context->host.ids + own[0],
                              .view = dense_view(context->host.all_positions.data, 3)};
    begin_stage(context, STAGE_DELIVERY);
    context->backend->deliver(context->state, &context->atoms,
                              context->current.request & LEYDEN_FORCES ? &results : NULL,
                              context->report);
}

void queue_results(worker_context *context)
{
    if (context->rehearsal.is_on) {
        rehearse_delivery(context);
        return;
    }
    const bool with_forces =
        wants_bound_forces(context) && !context->cg.has_failed && context->host.queues_forces;
    begin_stage(context, STAGE_DELIVERY);
    context->backend->deliver(context->state, &context->atoms,
                              with_forces ? &context->host.queued : NULL, context->report);
}

leyden_status return_bound_forces(worker_context *context)
{
    if (!wants_bound_forces(context) || context->host.queues_forces)
        return LEYDEN_SUCCESS;
    begin_stage(context, STAGE_DELIVERY);
    return deliver(context, LEYDEN_ARRAY_FORCES, context->host.bound_forces);
}

leyden_status worker_get_forces(worker_context *context, void *forces)
{
    REQUIRE(context);
    TRY(enter_results(context, LEYDEN_FORCES));
    return deliver(context, LEYDEN_ARRAY_FORCES, forces);
}

leyden_status worker_get_charges(worker_context *context, void *charges)
{
    REQUIRE(context);
    TRY(enter_results(context, 0));
    return deliver(context, LEYDEN_ARRAY_CHARGES, charges);
}

leyden_status worker_get_potentials(worker_context *context, void *potentials)
{
    REQUIRE(context);
    TRY(enter_results(context, LEYDEN_POTENTIALS));
    return deliver(context, LEYDEN_ARRAY_POTENTIALS, potentials);
}

leyden_status worker_get_charge_positions(worker_context *context, double *positions)
{
    REQUIRE(context);
    TRY(enter_results(context, 0));
    if (context->host.count == 0)
        return LEYDEN_SUCCESS;
    REQUIRE(positions);
    const delivery results = {.quantity = DELIVER_POSITIONS,
                              .count = context->host.count,
                              .ids = context->host.ids,
                              .view = dense_view(positions, 3)};
    return deliver_to_host(context, &results);
}

leyden_status worker_get_guest_results(worker_context *context, guest_result which,
                                       const double **values)
{
    static const delivered_quantity quantities[] = {DELIVER_FORCES, DELIVER_CHARGES,
                                                    DELIVER_POTENTIALS, DELIVER_POSITIONS};
    static const int requests[] = {LEYDEN_FORCES, 0, LEYDEN_POTENTIALS, 0};
    host_state *host = &context->host;
    TRY(enter_results(context, requests[which]));
    delivery results = describe_delivery(context, LEYDEN_ARRAY_FORCES, NULL);
    results.quantity = quantities[which];
    results.count = host->num_guests;
    results.ids += host->count;
    if (results.count > 0)
        TRY(land(context, results, &host->guest_results[which]));
    *values = host->guest_results[which].data;
    return LEYDEN_SUCCESS;
}
