/* The public calls on a context that are collective. */
#include "service/front.h"

#include "engine/queue/callers_device.h"
#include "model/model.h"

#include <string.h>

static leyden_status submit_call(leyden_context *context, call record)
{
    if (!context->is_relayed)
        return execute_call(context->worker, &record);
    return relay_call(context, &record, &(host_part){0}, LEYDEN_SUCCESS);
}

leyden_status leyden_set_potential(leyden_context *context, int electrode, double potential)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return submit_call(context, call_with_values(CALL_SET_POTENTIAL, electrode, 1, &potential));
}

leyden_status leyden_set_electrode_charge(leyden_context *context, int electrode, double charge)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return submit_call(context, call_with_values(CALL_SET_ELECTRODE_CHARGE, electrode, 1, &charge));
}

leyden_status leyden_set_parameter(leyden_context *context, const char *name, double value)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    call record = call_with_values(CALL_SET_PARAMETER, 0, 1, &value);
    if (name) /* one that is cut short is longer than any parameter's */
        memcpy(record.name, name, strnlen(name, sizeof record.name - 1));
    return submit_call(context, record);
}

leyden_status leyden_set_origin(leyden_context *context, const double origin[3])
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return submit_call(context, call_with_values(CALL_SET_ORIGIN, 0, 3, origin));
}

leyden_status leyden_advance(leyden_context *context, int64_t step, double length)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return submit_call(context, call_with_values(CALL_ADVANCE, step, 1, &length));
}

leyden_status leyden_write_checkpoint(leyden_context *context, const char *path)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return submit_call(context, (call){.kind = CALL_WRITE_CHECKPOINT, .path = path});
}

leyden_status leyden_read_checkpoint(leyden_context *context, const char *path)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return submit_call(context, (call){.kind = CALL_READ_CHECKPOINT, .path = path});
}

static leyden_status prepare_atoms(leyden_context *context, int count, const int *ids)
{
    if (count < 0 || count > MAX_ATOMS || (count > 0 && !ids))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "rank %d has %d local atoms%s", context->hosts.rank,
                    count, count > 0 && !ids ? " and no ids" : "");
    return context->worker ? LEYDEN_SUCCESS : guest_reserve(&context->guest, count);
}

leyden_status leyden_set_local_atoms(leyden_context *context, int count, const int *ids)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (!context->is_relayed)
        return worker_set_local_atoms(context->worker, count, ids);
    return relay_call(context, &(call){.kind = CALL_SET_ATOMS},
                      &(host_part){.count = count, .ids = ids}, prepare_atoms(context, count, ids));
}

leyden_status leyden_set_charges(leyden_context *context, int count, const int *ids,
                                 const double *charges)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (!context->is_relayed)
        return worker_set_charges(context->worker, count, ids, charges);
    leyden_status status = LEYDEN_SUCCESS;
    if (count < 0 || (count > 0 && (!ids || !charges)))
        status = FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_set_charges needs %d ids and charges", count);
    return relay_call(context, &(call){.kind = CALL_SET_CHARGES},
                      &(host_part){.count = count, .ids = ids, .input = charges}, status);
}

leyden_status leyden_get_capacitances(leyden_context *context, double *capacitances)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (!context->is_relayed)
        return worker_get_capacitances(context->worker, capacitances);
    leyden_status status = LEYDEN_SUCCESS;
    if (!capacitances && context->record->num_electrodes > 0)
        status = FAIL(LEYDEN_ERROR_ARGUMENT, "%s: capacitances is NULL", __func__);
    return relay_call(context, &(call){.kind = CALL_GET_CAPACITANCES},
                      &(host_part){.output = capacitances}, status);
}

static leyden_status prepare_frame(leyden_context *context, const double box[9],
                                   const void *positions, int request)
{
    if (request < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no request %d", request);
    if (context->record->is_periodic && !box)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the model is periodic, and the box is NULL");
    if (!context->has_atoms)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "call leyden_set_local_atoms() before evaluating");
    if (!positions && context->count > 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "rank %d has %d atoms, and its positions are NULL",
                    context->hosts.rank, context->count);
    return context->worker ? LEYDEN_SUCCESS : guest_pack_positions(&context->guest, box, positions);
}

static leyden_status relay_frame(leyden_context *context, call_kind kind, const double box[9],
                                 const void *positions, int request)
{
    const call record =
        call_with_values(kind, request, 9, context->record->is_periodic ? box : NULL);
    return relay_call(context, &record, &(host_part){.input = positions},
                      prepare_frame(context, box, positions, request));
}

leyden_status leyden_evaluate(leyden_context *context, const double box[9], const void *positions,
                              int request)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->is_relayed)
        return relay_frame(context, CALL_EVALUATE, box, positions, request);
    context->record->parts = 0;
    return worker_evaluate(context->worker, box, positions, request & ~LEYDEN_CHARGE_POSITIONS);
}

leyden_status leyden_evaluate_begin(leyden_context *context, const double box[9],
                                    const void *positions, int request)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->is_relayed)
        return relay_frame(context, CALL_BEGIN, box, positions, request);
    context->record->parts = 0;
    return worker_evaluate_begin(context->worker, box, positions,
                                 request & ~LEYDEN_CHARGE_POSITIONS);
}

leyden_status leyden_evaluate_end(leyden_context *context)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->is_relayed)
        return submit_call(context, (call){.kind = CALL_END});
    return worker_evaluate_end(context->worker);
}
