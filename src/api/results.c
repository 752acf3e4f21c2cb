/* The public calls that ask one rank for results, or for what a context chose and did. */
#include "api/context.h"

#include "model/arguments.h"

#include <string.h>

/* `request` is one flag, or 0. */
static leyden_status check_results(const leyden_context *context, int request)
{
    TRY(relay_check_idle(context->relay));
    return check_request(context->record->has_results, context->record->request, request);
}

/* Returns the record with its state up to date. A guest's always is. */
static result_record *state_of(const leyden_context *context)
{
    if (context->worker)
        worker_record_state(context->worker, context->record);
    return context->record;
}

/* Sees to it that the record has a part of the results, which needs `request`. */
static leyden_status fetch_part(leyden_context *context, int part, int request)
{
    KEEP_CALLERS_DEVICE;
    return context->worker ? worker_record_results(context->worker, part, context->record)
                           : check_results(context, request);
}

static leyden_status get_by_atom(const leyden_context *context, per_atom_result which, void *data)
{
    KEEP_CALLERS_DEVICE;
    if (context->worker)
        return worker_deliver(context->worker, which, data);
    TRY(check_results(context, result_kinds[which].request));
    return guest_deliver(&context->relay->guest, which, data);
}

static leyden_status check_stage(int index)
{
    return leyden_stage_name(index) ? LEYDEN_SUCCESS
                                    : FAIL(LEYDEN_ERROR_ARGUMENT, "there is no stage %d", index);
}

leyden_status leyden_get_forces(leyden_context *context, void *forces)
{
    REQUIRE(context);
    return get_by_atom(context, RESULT_FORCES, forces);
}

leyden_status leyden_get_charges(leyden_context *context, void *charges)
{
    REQUIRE(context);
    return get_by_atom(context, RESULT_CHARGES, charges);
}

leyden_status leyden_get_potentials(leyden_context *context, void *potentials)
{
    REQUIRE(context);
    return get_by_atom(context, RESULT_POTENTIALS, potentials);
}

leyden_status leyden_get_charge_positions(leyden_context *context, double *positions)
{
    REQUIRE(context);
    return get_by_atom(context, RESULT_CHARGE_POSITIONS, positions);
}

leyden_status leyden_get_atom_energies(leyden_context *context, double *energies)
{
    REQUIRE(context);
    return get_by_atom(context, RESULT_ATOM_ENERGIES, energies);
}

leyden_status leyden_get_atom_virials(leyden_context *context, double *virials)
{
    REQUIRE(context);
    return get_by_atom(context, RESULT_ATOM_VIRIALS, virials);
}

leyden_status leyden_get_energy(leyden_context *context, leyden_term term, double *energy)
{
    REQUIRE(context);
    REQUIRE(energy);
    if (!leyden_term_name(term))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no energy term %d", (int)term);
    const bool needs_total = term == LEYDEN_TERM_TOTAL || term == LEYDEN_TERM_GYRATION;
    TRY(fetch_part(context, needs_total ? RECORD_TOTAL : RECORD_TERMS, LEYDEN_ENERGY));
    *energy = context->record->energies[term];
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_virial(leyden_context *context, double virial[9])
{
    REQUIRE(context);
    REQUIRE(virial);
    TRY(fetch_part(context, RECORD_VIRIAL, LEYDEN_VIRIAL));
    memcpy(virial, context->record->virial, sizeof context->record->virial);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_electrode(leyden_context *context, int electrode, double *charge,
                                   double *potential)
{
    REQUIRE(context);
    TRY(model_check_electrode(electrode, context->record->num_electrodes));
    TRY(fetch_part(context, RECORD_ELECTRODES, 0));
    if (charge)
        *charge = record_numbers(context->record, LIST_CHARGES)[electrode];
    if (potential)
        *potential = record_numbers(context->record, LIST_POTENTIALS)[electrode];
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_field(leyden_context *context, double field[3])
{
    REQUIRE(context);
    REQUIRE(field);
    TRY(fetch_part(context, RECORD_FIELD, 0));
    memcpy(field, context->record->field, sizeof context->record->field);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_radius_of_gyration(leyden_context *context, int group, double *radius)
{
    REQUIRE(context);
    REQUIRE(radius);
    if (group < 0 || group >= context->record->num_groups)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no gyration group %d: the model has %d", group,
                    context->record->num_groups);
    TRY(fetch_part(context, RECORD_RADII, 0));
    *radius = record_numbers(context->record, LIST_RADII)[group];
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_parameter(const leyden_context *context, const char *name, double *value)
{
    REQUIRE(context);
    REQUIRE(name);
    REQUIRE(value);
    const int index = record_find_parameter(context->record, name);
    if (index < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the model has no parameter \"%s\"", name);
    *value = record_numbers(state_of(context), LIST_PARAMETERS)[index];
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_statistic(const leyden_context *context, leyden_statistic statistic,
                                   int64_t *value)
{
    REQUIRE(context);
    REQUIRE(value);
    if ((unsigned)statistic >= RECORDED_STATISTICS)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no statistic %d", (int)statistic);
    *value = state_of(context)->statistics[statistic];
    return LEYDEN_SUCCESS;
}

leyden_status leyden_get_setting(const leyden_context *context, leyden_setting setting,
                                 double *value)
{
    REQUIRE(context);
    REQUIRE(value);
    if ((unsigned)setting >= RECORDED_SETTINGS)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no setting %d", (int)setting);
    *value = state_of(context)->settings[setting];
    return LEYDEN_SUCCESS;
}

leyden_solver leyden_context_solver(const leyden_context *context)
{
    return context ? state_of(context)->solver : LEYDEN_SOLVER_AUTO;
}

const char *leyden_context_solver_reason(const leyden_context *context)
{
    return context ? state_of(context)->solver_reason : "";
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
    return relay_check_idle(context->relay);
}

static leyden_status check_alone(const leyden_context *context)
{
    return context->relay ? FAIL(LEYDEN_ERROR_ARGUMENT, "a rehearsal needs a context of one rank")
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
    REQUIRE(seconds);
    TRY(check_stage(index));
    *seconds = state_of(context)->stage_seconds[index];
    return LEYDEN_SUCCESS;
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
