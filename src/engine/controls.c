/* The collective calls with which a host changes the model during a run. */
#include "engine/context.h"

#include "model/arguments.h"

#include <math.h>
#include <string.h>

/* Gives every rank the first failure, and fails if the ranks' arguments differ. */
static leyden_status agree_on(const worker_context *context, leyden_status status,
                              const double arguments[3], const char *what)
{
    const double without_minus_zero[] = {arguments[0] + 0.0, arguments[1] + 0.0,
                                         arguments[2] + 0.0};
    return ranks_agree_on(context->queue.group, status,
                          extend_fingerprint(0, without_minus_zero, sizeof without_minus_zero),
                          what);
}

/* A thermopotentiostat's electrodes have both a target potential and a charge. */
static leyden_status check_setting(worker_context *context, int electrode, bool is_charge,
                                   double value)
{
    const leyden_model *model = context->atoms.model;
    const char *const names[] = {"potential", "charge"};
    TRY(enter_context(context));
    TRY(model_check_electrode(electrode, model->num_electrodes));
    if (!isfinite(value))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the %s of electrode %d is not finite", names[is_charge],
                    electrode);
    if (model->electrodes[electrode].charge_is_fixed != is_charge &&
        model->thermopotentiostat.time_constant == 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "electrode %d is held at a %s, so its %s cannot be set",
                    electrode, names[!is_charge], names[is_charge]);
    return LEYDEN_SUCCESS;
}

static leyden_status agree_on_setting(worker_context *context, int electrode, bool is_charge,
                                      double value)
{
    return agree_on(context, check_setting(context, electrode, is_charge, value),
                    (double[3]){electrode, is_charge, value},
                    "the electrode, the potential or the charge that they set");
}

leyden_status worker_set_potential(worker_context *context, int electrode, double potential)
{
    TRY(agree_on_setting(context, electrode, false, potential));
    context->atoms.model->electrodes[electrode].potential = potential;
    invalidate(context, TARGETS_CHANGED);
    return LEYDEN_SUCCESS;
}

static void hold_charge(worker_context *context, int electrode, double charge)
{
    const bool was_held = context->atoms.model->electrodes[electrode].charge_is_fixed;
    hold_electrode_charge(&context->electrodes.system, electrode, charge);
    invalidate(context, was_held ? TARGETS_CHANGED : CONSTRAINTS_CHANGED);
}

leyden_status worker_set_electrode_charge(worker_context *context, int electrode, double charge)
{
    TRY(agree_on_setting(context, electrode, true, charge));
    hold_charge(context, electrode, charge);
    return LEYDEN_SUCCESS;
}

static leyden_status check_step(worker_context *context, double length)
{
    TRY(enter_context(context));
    if (!(length > 0) || !isfinite(length))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a step's length must be positive, and is %g ps",
                    length);
    if (context->atoms.model->thermopotentiostat.time_constant == 0)
        return LEYDEN_SUCCESS;
    TRY(enter_results(context, 0));
    return electrodes_fetch(&context->electrodes);
}

leyden_status worker_advance(worker_context *context, int64_t step, double length)
{
    TRY(agree_on(context, check_step(context, length), (double[3]){(double)step, length},
                 "the step that they advance"));
    if (context->atoms.model->thermopotentiostat.time_constant == 0)
        return LEYDEN_SUCCESS;
    const tile_pass pass = plan_pass(&context->current.plan, &context->forces);
    double charge = 0;
    TRY(potentiostat_next_charge(&context->electrodes, &pass, step, length, &charge));
    hold_charge(context, 1, charge);
    return LEYDEN_SUCCESS;
}

leyden_status worker_set_charges(worker_context *context, int count, const int *ids,
                                 const double *charges)
{
    TRY(atoms_set_charges(&context->atoms, enter_context(context), count, ids, charges));
    invalidate(context, CHARGES_CHANGED);
    return LEYDEN_SUCCESS;
}

static leyden_status check_field(worker_context *context, const double field[3])
{
    TRY(enter_context(context));
    if (!field || !isfinite(field[0] + field[1] + field[2]))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the external field is NULL or not finite");
    if (field[2] != 0 && context->atoms.model->boundary == LEYDEN_BOUNDARY_FINITE_FIELD)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "a finite field takes the field along z from the electrodes' potentials, so "
                    "the external field must have none, not %g kJ/mol/nm/e",
                    field[2]);
    return LEYDEN_SUCCESS;
}

leyden_status worker_set_field(worker_context *context, const double field[3])
{
    leyden_model *model = context->atoms.model;
    TRY(agree_on(context, check_field(context, field), field ? field : (double[3]){0},
                 "the field that they set"));
    REQUIRE(field);
    const bool had_field = model_has_external_field(model);
    memcpy(model->external_field, field, sizeof model->external_field);
    invalidate(context,
               had_field == model_has_external_field(model) ? FIELD_CHANGED : FIELD_SWITCHED);
    return LEYDEN_SUCCESS;
}

static leyden_status check_parameter(worker_context *context, const char *name, double value)
{
    TRY(enter_context(context));
    if (model_find_parameter(context->atoms.model, name) < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the model has no parameter \"%s\"", name);
    if (!isfinite(value))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the parameter \"%s\" is not finite", name);
    return LEYDEN_SUCCESS;
}

leyden_status worker_set_parameter(worker_context *context, const char *name, double value)
{
    leyden_model *model = context->atoms.model;
    const int index = model_find_parameter(model, name);
    TRY(agree_on(context, check_parameter(context, name, value), (double[3]){index, value},
                 "the parameter or the value that they set"));
    if (model->parameters[index].value != value)
        invalidate(context, PARAMETERS_CHANGED);
    model->parameters[index].value = value;
    return LEYDEN_SUCCESS;
}

static leyden_status check_origin(worker_context *context, const double origin[3])
{
    TRY(enter_context(context));
    if (!origin || !isfinite(origin[0] + origin[1] + origin[2]))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the box's origin is NULL or not finite");
    return LEYDEN_SUCCESS;
}

leyden_status worker_set_origin(worker_context *context, const double origin[3])
{
    double *own = context->boundary.origin;
    TRY(agree_on(context, check_origin(context, origin), (double[3]){origin ? origin[2] : 0},
                 "the origin that they set"));
    REQUIRE(origin);
    if (origin[2] != own[2] && context->atoms.model->boundary == LEYDEN_BOUNDARY_FINITE_FIELD)
        invalidate(context, ORIGIN_CHANGED);
    memcpy(own, origin, sizeof context->boundary.origin);
    return LEYDEN_SUCCESS;
}
