/* Results on their way to a host's arrays. */
#include "engine/exchange/host.h"

#include "engine/atoms/diagnosis.h"
#include "physics/host_arrays.h"

#include <string.h>

static delivery describe_delivery(const host_exchange *host, leyden_array array, void *data,
                                  bool zero_electrodes)
{
    const bool is_forces = array == LEYDEN_ARRAY_FORCES;
    delivery results = {.quantity = is_forces                       ? DELIVER_FORCES
                                    : array == LEYDEN_ARRAY_CHARGES ? DELIVER_CHARGES
                                                                    : DELIVER_POTENTIALS,
                        .count = host->count,
                        .ids = host->ids,
                        .view = host->layouts.views[array],
                        .add = is_forces && host->layouts.adds_forces,
                        .zero_electrodes = zero_electrodes,
                        .box = host->atoms->frame.box};
    results.view.data = data;
    return results;
}

static bool go_to_one_place(const delivery *a, const delivery *b)
{
    return a->count == b->count && a->add == b->add && a->view.data == b->view.data &&
           a->view.is_float == b->view.is_float &&
           a->view.is_fixed_point == b->view.is_fixed_point &&
           a->view.atom_stride == b->view.atom_stride &&
           a->view.component_stride == b->view.component_stride && a->view.unit == b->view.unit;
}

/* A backend that does not queue loses nothing by waiting until all ranks know of success. */
bool host_plan_delivery(host_exchange *host, bool zero_electrodes)
{
    const delivery before = host->queued;
    const bool is_queued = host->bound_forces && host->count > 0 &&
                           host->queue->traits.is_asynchronous &&
                           queue_can_write(host->queue, host->layouts.memories[LEYDEN_ARRAY_FORCES],
                                           host->bound_forces);
    host->queued = is_queued ? describe_delivery(host, LEYDEN_ARRAY_FORCES, host->bound_forces,
                                                 zero_electrodes)
                             : (delivery){0};
    return !go_to_one_place(&before, &host->queued);
}

/* Has the device write dense doubles to pinned memory, and waits. */
static leyden_status land(host_exchange *host, delivery results, staging_buffer *landing)
{
    const int components = components_of(results.quantity);
    TRY(reserve_staging(&host->queue->pool, landing, LEYDEN_MEMORY_PINNED,
                        sizeof(double) * components * (size_t)results.count));
    results.add = false;
    results.view = dense_view(landing->data, components);
    ENQUEUE(host->queue, exchange.deliver, &host->atoms->arrays, &results, NULL);
    return device_wait(host->queue->device);
}

static leyden_status deliver_to_cpu(host_exchange *host, const delivery *results)
{
    TRY(land(host, *results, &host->landing));
    write_values(host->landing.data, results->count, components_of(results->quantity),
                 &results->view, results->add);
    return LEYDEN_SUCCESS;
}

leyden_status host_deliver(host_exchange *host, leyden_array array, void *data,
                           bool zero_electrodes)
{
    if (host->count == 0)
        return LEYDEN_SUCCESS;
    if (!data)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the array for %d atoms' results is NULL", host->count);
    TRY(check_strides(&host->layouts, array, host->count));
    const delivery results = describe_delivery(host, array, data, zero_electrodes);
    if (!queue_can_write(host->queue, host->layouts.memories[array], data))
        return deliver_to_cpu(host, &results);
    host_follow_stream(host);
    ENQUEUE(host->queue, exchange.deliver, &host->atoms->arrays, &results, NULL);
    return device_wait(host->queue->device);
}

/* This rank's share of the forces, which go where nothing reads them. */
static delivery mimicked_delivery(const host_exchange *host)
{
    const int *own = host->mimicked_starts + host->queue->team.rank;
    return (delivery){.quantity = DELIVER_FORCES,
                      .count = own[1] - own[0],
                      .ids = host_tables_of(host).own_ids,
                      .view = dense_view(host->all_positions.data, 3)};
}

void host_queue_results(const host_exchange *host, bool with_forces)
{
    const delivery results = host->mimicked_starts ? mimicked_delivery(host) : host->queued;
    begin_stage(host->queue, STAGE_DELIVERY);
    ENQUEUE(host->queue, exchange.deliver, &host->atoms->arrays,
            with_forces && results.view.data ? &results : NULL, host->atoms->report);
}

void host_follow_stream(const host_exchange *host)
{
    if (host->has_stream)
        follow_host_stream(host->queue, host->stream);
}

bool host_can_run_ahead(const host_exchange *host)
{
    return host->has_stream && host->queued.view.data && host->num_guests == 0 &&
           device_can_reach(host->queue->device, host->layouts.memories[LEYDEN_ARRAY_POSITIONS]) &&
           queue_can_run_ahead(host->queue);
}

void host_run_ahead(host_exchange *host)
{
    delivery results = host->queued;
    results.culprit = &host->unawaited->culprit;
    host_follow_stream(host);
    begin_stage(host->queue, STAGE_DELIVERY);
    ENQUEUE(host->queue, exchange.deliver, &host->atoms->arrays, &results,
            &host->unawaited->report);
    lead_host_stream(host->queue, host->stream);
    host->is_ahead = true;
}

leyden_status host_catch_up(host_exchange *host)
{
    const evaluation_report *report = &host->unawaited->report;
    const bool has_failed = host->is_ahead && !report_is_sound(&report->totals, &report->movement);
    host->is_ahead = false;
    if (!has_failed)
        return LEYDEN_SUCCESS;
    const int culprit = host->unawaited->culprit - 1;
    host->unawaited->culprit = 0;
    return explain_late_fault(host->atoms, &report->totals, culprit);
}

leyden_status host_reserve_return(host_exchange *host)
{
    if (!host->bound_forces || host->queued.view.data || !host->queue->traits.is_asynchronous)
        return LEYDEN_SUCCESS;
    return reserve_staging(&host->queue->pool, &host->landing, LEYDEN_MEMORY_PINNED,
                           sizeof(double[3]) * (size_t)host->count);
}

leyden_status host_return_forces(host_exchange *host, bool zero_electrodes)
{
    if (!host->bound_forces || host->queued.view.data || host->mimicked_starts)
        return LEYDEN_SUCCESS;
    begin_stage(host->queue, STAGE_DELIVERY);
    return host_deliver(host, LEYDEN_ARRAY_FORCES, host->bound_forces, zero_electrodes);
}

leyden_status host_deliver_charge_positions(host_exchange *host, double *positions)
{
    const delivery results = {.quantity = DELIVER_POSITIONS,
                              .count = host->count,
                              .ids = host->ids,
                              .view = dense_view(positions, 3)};
    return host->count > 0 ? deliver_to_cpu(host, &results) : LEYDEN_SUCCESS;
}

/* Where the device writes a result for the guests. */
static double *landing_for_guests(const host_exchange *host, delivered_quantity quantity)
{
    double *shared = guest_array_of(&host->shared, quantity);
    return shared && host->is_shared_pinned ? shared : host->guest_results[quantity].data;
}

static void queue_for_guests(const host_exchange *host, delivered_quantity quantity,
                             bool zero_electrodes)
{
    const delivery results = {
        .quantity = quantity,
        .count = host->num_guests,
        .ids = host->ids + host->count,
        .view = dense_view(landing_for_guests(host, quantity), components_of(quantity)),
        .zero_electrodes = zero_electrodes,
        .box = host->atoms->frame.box};
    ENQUEUE(host->queue, exchange.deliver, &host->atoms->arrays, &results, NULL);
}

/* What an attempt that fails leaves there is never read. */
void host_queue_for_guests(host_exchange *host, bool with_forces, bool zero_electrodes)
{
    if (host->num_guests == 0)
        return;
    if (with_forces)
        queue_for_guests(host, DELIVER_FORCES, zero_electrodes);
    queue_for_guests(host, DELIVER_CHARGES, zero_electrodes);
    host->queued_for_guests = with_forces << DELIVER_FORCES | 1 << DELIVER_CHARGES;
}

leyden_status host_deliver_to_guests(host_exchange *host, delivered_quantity quantity,
                                     bool zero_electrodes, const double **values)
{
    const size_t bytes = sizeof(double) * components_of(quantity) * (size_t)host->num_guests;
    if (bytes > 0 && !(host->queued_for_guests & 1 << quantity)) {
        TRY(reserve_staging(&host->queue->pool, &host->guest_results[quantity],
                            LEYDEN_MEMORY_PINNED, bytes));
        queue_for_guests(host, quantity, zero_electrodes);
        TRY(device_wait(host->queue->device));
    }
    double *shared = guest_array_of(&host->shared, quantity);
    *values = landing_for_guests(host, quantity);
    if (bytes > 0 && shared && shared != *values)
        *values = memcpy(shared, *values, bytes);
    return LEYDEN_SUCCESS;
}

leyden_status host_reserve_for_guests(host_exchange *host, delivered_quantity quantity,
                                      double **room)
{
    TRY(reserve_staging(&host->queue->pool, &host->guest_results[quantity], LEYDEN_MEMORY_HOST,
                        sizeof(double) * components_of(quantity) * (size_t)host->num_guests));
    *room = host->guest_results[quantity].data;
    return LEYDEN_SUCCESS;
}
