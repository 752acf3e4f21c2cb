/* The collective public calls whose arguments are the same on every rank.
 *
 * Each packs its arguments into a `call`, which reaches apply_setter() on every worker, wherever
 * the workers are. A new setter needs a name in the enumeration, a case in apply_setter() and a
 * public function, all in this file. */
#include "api/context.h"

#include <string.h>

typedef enum setter_name {
    SET_POTENTIAL,
    SET_ELECTRODE_CHARGE,
    SET_FIELD,
    SET_PARAMETER,
    SET_ORIGIN,
    ADVANCE,
    WRITE_CHECKPOINT,
    READ_CHECKPOINT
} setter_name;

leyden_status apply_setter(worker_context *worker, const call *setter)
{
    switch ((setter_name)setter->setter) {
    case SET_POTENTIAL:
        return worker_set_potential(worker, (int)setter->integer, setter->values[0]);
    case SET_ELECTRODE_CHARGE:
        return worker_set_electrode_charge(worker, (int)setter->integer, setter->values[0]);
    case SET_FIELD:
        return worker_set_field(worker, values_of(setter));
    case SET_PARAMETER:
        return worker_set_parameter(worker, setter->name, setter->values[0]);
    case SET_ORIGIN:
        return worker_set_origin(worker, values_of(setter));
    case ADVANCE:
        return worker_advance(worker, setter->integer, setter->values[0]);
    case WRITE_CHECKPOINT:
        return worker_write_checkpoint(worker, setter->path);
    case READ_CHECKPOINT:
        return worker_read_checkpoint(worker, setter->path);
    }
    return FAIL(LEYDEN_ERROR_COMMUNICATION, "there is no setter %d", setter->setter);
}

/* `subject` names the arguments in the message for hosts that disagree on them. */
static leyden_status submit(leyden_context *context, setter_name name, call arguments,
                            const char *subject)
{
    KEEP_CALLERS_DEVICE;
    arguments.kind = CALL_SETTER;
    arguments.setter = (int)name;
    return context->relay ? relay_submit(context->relay, &arguments, subject)
                          : apply_setter(context->worker, &arguments);
}

static const char electrode_setting[] = "the electrode, the potential or the charge that they set";

leyden_status leyden_set_potential(leyden_context *context, int electrode, double potential)
{
    REQUIRE(context);
    return submit(context, SET_POTENTIAL, call_with_values(electrode, 1, &potential),
                  electrode_setting);
}

leyden_status leyden_set_electrode_charge(leyden_context *context, int electrode, double charge)
{
    REQUIRE(context);
    return submit(context, SET_ELECTRODE_CHARGE, call_with_values(electrode, 1, &charge),
                  electrode_setting);
}

leyden_status leyden_set_field(leyden_context *context, const double field[3])
{
    REQUIRE(context);
    return submit(context, SET_FIELD, call_with_values(0, 3, field), "the field that they set");
}

leyden_status leyden_set_parameter(leyden_context *context, const char *name, double value)
{
    REQUIRE(context);
    call arguments = call_with_values(0, 1, &value);
    if (name) /* one that is cut short is longer than any parameter's */
        memcpy(arguments.name, name, strnlen(name, sizeof arguments.name - 1));
    return submit(context, SET_PARAMETER, arguments, "the parameter or the value that they set");
}

leyden_status leyden_set_origin(leyden_context *context, const double origin[3])
{
    REQUIRE(context);
    return submit(context, SET_ORIGIN, call_with_values(0, 3, origin), "the origin that they set");
}

leyden_status leyden_advance(leyden_context *context, int64_t step, double length)
{
    REQUIRE(context);
    return submit(context, ADVANCE, call_with_values(step, 1, &length),
                  "the step that they advance");
}

leyden_status leyden_write_checkpoint(leyden_context *context, const char *path)
{
    REQUIRE(context);
    return submit(context, WRITE_CHECKPOINT, (call){.path = path}, NULL);
}

leyden_status leyden_read_checkpoint(leyden_context *context, const char *path)
{
    REQUIRE(context);
    return submit(context, READ_CHECKPOINT, (call){.path = path}, NULL);
}
