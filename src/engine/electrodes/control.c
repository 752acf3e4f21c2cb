/* What electrodes are held at, as the solvers see it and as a host changes it. */
#include "engine/context.h"

#include <math.h>

bool total_is_held(const leyden_model *model)
{
    return model->total_rule != TOTAL_IS_FREE || model_has_only_fixed_charges(model);
}

static double total_of_electrodes(const worker_context *context)
{
    const leyden_model *model = context->model;
    return model->total_charge -
           (model->total_rule == TOTAL_OF_ELECTRODES ? 0 : context->electrolyte_charge);
}

void describe_controls(worker_context *context)
{
    const leyden_model *model = context->model;
    electrode_state *electrodes = &context->electrodes;
    double rest = total_of_electrodes(context);
    int count = 0, shared = -1;
    for (int index = 0; index < model->num_electrodes; index++) {
        const model_electrode *electrode = &model->electrodes[index];
        electrode_parameters *own = &electrodes->table[index];
        own->gaussian_width = electrode->gaussian_width;
        own->thomas_fermi_scale = electrode->thomas_fermi_scale;
        own->charge_is_fixed = electrode->charge_is_fixed;
        own->potential = electrode->charge_is_fixed ? 0 : electrode->potential;
        if (electrode->charge_is_fixed) {
            electrodes->targets[count] = electrode->charge;
            rest -= electrode->charge;
        } else if (shared < 0 && model->total_rule != TOTAL_IS_FREE) {
            shared = count++;
        }
        own->constraint = electrode->charge_is_fixed ? count++ : shared;
    }
    if (shared >= 0)
        electrodes->targets[shared] = rest;
    /* A thermopotentiostat only moves charge across, so its electrodes share what the total lacks.
     */
    for (int k = 0; shared < 0 && model->thermopotentiostat.time_constant > 0 && k < count; k++)
        electrodes->targets[k] += rest / count;
    electrodes->equations.num_constraints = count;
}

void upload_controls(worker_context *context)
{
    electrode_state *electrodes = &context->electrodes;
    const size_t count = (size_t)context->model->num_electrodes;
    context->backend->copy(context->state, context->atoms.electrodes, electrodes->table,
                           count * sizeof *electrodes->table);
    context->backend->copy(context->state, electrodes->equations.targets, electrodes->targets,
                           count * sizeof(double));
    electrodes->has_controls = true;
}

void hold_electrode_charge(worker_context *context, int electrode, double charge)
{
    model_electrode *electrodes = context->model->electrodes;
    if (!electrodes[electrode].charge_is_fixed)
        context->electrodes.has_responses = false;
    context->electrodes.has_controls = false;
    electrodes[electrode].charge_is_fixed = true;
    electrodes[electrode].charge = charge;
    if (context->model->thermopotentiostat.time_constant > 0) {
        electrodes[1 - electrode].charge_is_fixed = true;
        electrodes[1 - electrode].charge = total_of_electrodes(context) - charge;
    }
}

leyden_status check_electrode(const worker_context *context, int electrode)
{
    if (electrode < 0 || electrode >= context->model->num_electrodes)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no electrode %d: the model has %d", electrode,
                    context->model->num_electrodes);
    return LEYDEN_SUCCESS;
}

/* A thermopotentiostat's electrodes have both a target potential and a charge. */
static leyden_status check_setting(worker_context *context, int electrode, bool is_charge,
                                   double value)
{
    const leyden_model *model = context->model;
    const char *const names[] = {"potential", "charge"};
    TRY(enter_context(context));
    TRY(check_electrode(context, electrode));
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
    const double arguments[] = {electrode, is_charge, value + 0.0};
    return ranks_agree_on(&context->device->group,
                          check_setting(context, electrode, is_charge, value),
                          extend_fingerprint(0, arguments, sizeof arguments),
                          "the electrode, the potential or the charge that they set");
}

leyden_status worker_set_potential(worker_context *context, int electrode, double potential)
{
    REQUIRE(context);
    TRY(agree_on_setting(context, electrode, false, potential));
    context->model->electrodes[electrode].potential = potential;
    context->electrodes.has_controls = false;
    return LEYDEN_SUCCESS;
}

leyden_status worker_set_electrode_charge(worker_context *context, int electrode, double charge)
{
    REQUIRE(context);
    TRY(agree_on_setting(context, electrode, true, charge));
    hold_electrode_charge(context, electrode, charge);
    return LEYDEN_SUCCESS;
}
