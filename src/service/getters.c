/* The public calls that ask one rank for results, or for what a context chose and did. A worker
 * asks its engine, and a guest its summary. */
#include "service/front.h"

#include "engine/queue/callers_device.h"

#include <string.h>

/* `request` is one flag, or 0. */
static leyden_status check_results(const leyden_context *context, int request)
{
    TRY(check_idle(context));
    if (!context->latest->has_results)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "there are no results: the latest evaluation failed, or there was none");
    if (request & ~context->latest->request)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the latest evaluation was not asked for %s",
                    request == LEYDEN_FORCES       ? "LEYDEN_FORCES"
                    : request == LEYDEN_ENERGY     ? "LEYDEN_ENERGY"
                    : request == LEYDEN_POTENTIALS ? "LEYDEN_POTENTIALS"
                    : request == LEYDEN_VIRIAL     ? "LEYDEN_VIRIAL"
                                                   : "LEYDEN_CHARGE_POSITIONS");
    return LEYDEN_SUCCESS;
}

static leyden_status get_by_atom(const leyden_context *context, guest_result which, void *data)
{
    TRY(check_results(context, request_for(which)));
    return guest_deliver(&context->guest, which, data);
}

static leyden_status check_stage(int index)
{
    return leyden_stage_name(index) ? LEYDEN_SUCCESS
                                    : FAIL(LEYDEN_ERROR_ARGUMENT, "there is no stage %d", index);
}

leyden_status leyden_get_forces(leyden_context *context, void *forces)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_forces(context->worker, forces);
    return get_by_atom(context, GUEST_FORCES, forces);
}

leyden_status leyden_get_charges(leyden_context *context, void *charges)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_charges(context->worker, charges);
    return get_by_atom(context, GUEST_CHARGES, charges);
}

leyden_status leyden_get_potentials(leyden_context *context, void *potentials)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_potentials(context->worker, potentials);
    return get_by_atom(context, GUEST_POTENTIALS, potentials);
}

leyden_status leyden_get_charge_positions(leyden_context *context, double *positions)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_charge_positions(context->worker, positions);
    return get_by_atom(context, GUEST_CHARGE_POSITIONS, positions);
}

leyden_status leyden_get_energy(leyden_context *context, leyden_term term, double *energy)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_energy(context->worker, term, energy);
    REQUIRE(energy);
    if (!leyden_term_name(term))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no energy term %d", (int)term);
    TRY(check_results(context, LEYDEN_ENERGY));
    *energy = context->latest->energies[term];
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_virial(leyden_context *context, double virial[9])
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_virial(context->worker, virial);
    REQUIRE(virial);
    TRY(check_results(context, LEYDEN_VIRIAL));
    memcpy(virial, context->latest->virial, sizeof context->latest->virial);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_electrode(leyden_context *context, int electrode, double *charge,
                                   double *potential)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_electrode(context->worker, electrode, charge, potential);
    if (electrode < 0 || electrode >= context->outline.num_electrodes)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no electrode %d: the model has %d", electrode,
                    context->outline.num_electrodes);
    TRY(check_results(context, 0));
    const double *numbers = context->latest->numbers + 2 * (size_t)electrode;
    if (charge)
        *charge = numbers[0];
    if (potential)
        *potential = numbers[1];
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_field(leyden_context *context, double field[3])
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_field(context->worker, field);
    REQUIRE(field);
    TRY(check_results(context, 0));
    memcpy(field, context->latest->field, sizeof context->latest->field);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_radius_of_gyration(leyden_context *context, int group, double *radius)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_radius_of_gyration(context->worker, group, radius);
    REQUIRE(radius);
    if (group < 0 || group >= context->outline.num_groups)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no gyration group %d: the model has %d", group,
                    context->outline.num_groups);
    TRY(check_results(context, 0));
    *radius = context->latest->numbers[2 * (size_t)context->outline.num_electrodes + group];
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_parameter(const leyden_context *context, const char *name, double *value)
{
    REQUIRE(context);
    REQUIRE(name);
    REQUIRE(value);
    if (context->worker)
        return worker_get_parameter(context->worker, name, value);
    const model_outline *outline = &context->outline;
    for (int i = 0; i < outline->num_parameters; i++)
        if (strcmp(outline->parameter_names[i], name) == 0) {
            *value = context->latest->numbers[first_parameter(outline) + i];
            return LEYDEN_SUCCESS;
        }
    return FAIL(LEYDEN_ERROR_ARGUMENT, "the model has no parameter \"%s\"", name);
}

leyden_status leyden_get_statistic(const leyden_context *context, leyden_statistic statistic,
                                   int64_t *value)
{
    REQUIRE(context);
    if (context->worker)
        return worker_get_statistic(context->worker, statistic, value);
    REQUIRE(value);
    if ((unsigned)statistic >= (unsigned)context->latest->num_statistics)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no statistic %d", (int)statistic);
    *value = context->latest->statistics[statistic];
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_setting(const leyden_context *context, leyden_setting setting,
                                 double *value)
{
    REQUIRE(context);
    if (context->worker)
        return worker_get_setting(context->worker, setting, value);
    REQUIRE(value);
    if ((unsigned)setting >= (unsigned)context->latest->num_settings)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no setting %d", (int)setting);
    *value = context->latest->settings[setting];
    return LEYDEN_SUCCESS;
}

leyden_solver leyden_context_solver(const leyden_context *context)
{
    if (!context)
        return worker_solver(NULL);
    return context->worker ? worker_solver(context->worker) : context->latest->solver;
}

const char *leyden_context_solver_reason(const leyden_context *context)
{
    if (!context)
        return worker_solver_reason(NULL);
    return context->worker ? worker_solver_reason(context->worker) : context->latest->solver_reason;
}

leyden_device *leyden_context_device(leyden_context *context)
{
    return context ? worker_device(context->worker) : NULL;
}

int leyden_context_num_workers(const leyden_context *context)
{
    return context ? context->workers.count : 0;
}

leyden_backend leyden_context_backend(const leyden_context *context)
{
    return context ? context->workers.backend : LEYDEN_BACKEND_AUTO;
}

const char *leyden_context_device_name(const leyden_context *context)
{
    return context ? context->workers.device_name : "";
}

leyden_status leyden_set_stage_timing(leyden_context *context, int enabled)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_set_stage_timing(context->worker, enabled);
    return check_idle(context);
}

static leyden_status check_alone(const leyden_context *context)
{
    return context->is_relayed
               ? FAIL(LEYDEN_ERROR_ARGUMENT, "a rehearsal needs a context of one rank")
               : LEYDEN_SUCCESS;
}

leyden_status leyden_rehearse(leyden_context *context, int num_ranks, int rank)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    TRY(check_alone(context));
    return worker_rehearse(context->worker, num_ranks, rank);
}

leyden_status leyden_get_projection(leyden_context *context, double latency, double bandwidth,
                                    double *seconds)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    TRY(check_alone(context));
    return worker_get_projection(context->worker, latency, bandwidth, seconds);
}

leyden_status leyden_get_stage_time(const leyden_context *context, int index, double *seconds)
{
    REQUIRE(context);
    if (context->worker)
        return worker_get_stage_time(context->worker, index, seconds);
    REQUIRE(seconds);
    *seconds = 0;
    return check_stage(index);
}

leyden_status leyden_get_stage_bytes(leyden_context *context, int index, int64_t *bytes)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_get_stage_bytes(context->worker, index, bytes);
    REQUIRE(bytes);
    TRY(check_stage(index));
    *bytes = 0;
    return check_results(context, 0);
}

leyden_status leyden_count_pairs(leyden_context *context, int64_t *computed, int64_t *within_cutoff)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(context);
    if (context->worker)
        return worker_count_pairs(context->worker, computed, within_cutoff);
    REQUIRE(computed);
    REQUIRE(within_cutoff);
    *computed = *within_cutoff = 0;
    return check_results(context, 0);
}
