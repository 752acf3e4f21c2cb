/* The collective public calls to which each host brings data of its own: atoms, charges, positions
 * and an array for the capacitances. */
#include "api/context.h"

leyden_status leyden_set_local_atoms(leyden_context *context, int count, const int *ids)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return context->relay ? relay_set_atoms(context->relay, count, ids)
                          : worker_set_atoms(context->worker, count, 0, ids);
}

leyden_status leyden_set_charges(leyden_context *context, int count, const int *ids,
                                 const double *charges)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return context->relay ? relay_set_charges(context->relay, count, ids, charges)
                          : worker_set_charges(context->worker, count, ids, charges);
}

leyden_status leyden_get_capacitances(leyden_context *context, double *capacitances)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return context->relay ? relay_get_capacitances(context->relay, capacitances)
                          : worker_get_capacitances(context->worker, capacitances);
}

leyden_status leyden_evaluate(leyden_context *context, const double box[9], const void *positions,
                              int request)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->relay)
        return relay_evaluate(context->relay, CALL_EVALUATE, box, positions, request);
    TRY(leyden_evaluate_begin(context, box, positions, request));
    return worker_evaluate_end(context->worker);
}

leyden_status leyden_evaluate_begin(leyden_context *context, const double box[9],
                                    const void *positions, int request)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->relay)
        return relay_evaluate(context->relay, CALL_BEGIN, box, positions, request);
    context->record->parts = 0;
    return worker_evaluate_begin(context->worker, box, positions,
                                 request & ~LEYDEN_CHARGE_POSITIONS);
}

leyden_status leyden_evaluate_end(leyden_context *context)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    return context->relay ? relay_submit(context->relay, &(call){.kind = CALL_END}, NULL)
                          : worker_evaluate_end(context->worker);
}
