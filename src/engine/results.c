/* What the latest evaluation found, beside forces and charges, and what the context chose. */
#include "engine/context.h"

#include "physics/electrodes.h"
#include "physics/periodic.h"

#include <string.h>

leyden_status enter_results(worker_context *context, int request)
{
    TRY(enter_context(context));
    return check_request(context->current.has_results, context->current.request, request);
}

static leyden_status fetch_groups(worker_context *context)
{
    evaluation *current = &context->current;
    const gyration_arrays *groups = &context->groups;
    if (!current->has_groups && groups->num_groups > 0)
        TRY(device_download(context->device, current->groups, groups->groups,
                            (size_t)groups->num_groups * sizeof(gyration_group)));
    current->has_groups = true;
    return LEYDEN_SUCCESS;
}

static leyden_status gyration_energy(worker_context *context, double *energy)
{
    TRY(fetch_groups(context));
    if (context->groups.function.count > 0)
        TRY(device_download(context->device, energy, context->groups.function_results,
                            sizeof *energy));
    const gyration_group *groups = context->current.groups;
    for (int g = 0; g < context->groups.num_groups; g++)
        *energy += groups[g].strength * groups[g].radius;
    return LEYDEN_SUCCESS;
}

double background_energy(const worker_context *context)
{
    const evaluation *current = &context->current;
    if (context->model->method != LEYDEN_METHOD_PME)
        return 0;
    const surroundings *around = &current->frame.around;
    const double charge =
        around->electrolyte_charge + from_exact_sum(current->sums[SUM_ELECTRODE_CHARGE]);
    return charge * charge / 2 * around->background;
}

/* The gyration term, and with it the total, needs a download. */
static leyden_status record_energies(worker_context *context, bool with_total,
                                     result_record *record)
{
    const exact_sum *sums = context->current.sums;
    double terms[RECORDED_TERMS] = {
        [LEYDEN_TERM_LENNARD_JONES] = from_exact_sum(sums[SUM_LENNARD_JONES]),
        [LEYDEN_TERM_COULOMB] = from_exact_sum(sums[SUM_COULOMB]) + background_energy(context),
        [LEYDEN_TERM_PAIR_EXPRESSIONS] = from_exact_sum(sums[SUM_EXPRESSIONS]),
        [LEYDEN_TERM_THOMAS_FERMI] = from_exact_sum(sums[SUM_THOMAS_FERMI]),
        [LEYDEN_TERM_HARDNESS] = from_exact_sum(sums[SUM_HARDNESS]),
        [LEYDEN_TERM_ELECTRODE_POTENTIAL] = from_exact_sum(sums[SUM_ELECTRODE_POTENTIAL]),
        [LEYDEN_TERM_EXTERNAL_FIELD] = from_exact_sum(sums[SUM_EXTERNAL_FIELD])};
    const double tail = context->dispersion_coefficient + context->expressions.tail_energy;
    if (tail != 0)
        terms[LEYDEN_TERM_DISPERSION_CORRECTION] = tail / box_volume(&context->current.frame.box);
    if (with_total)
        TRY(gyration_energy(context, &terms[LEYDEN_TERM_GYRATION]));
    for (int part = RECORDED_TERMS - 1; part > LEYDEN_TERM_TOTAL; part--)
        terms[LEYDEN_TERM_TOTAL] += terms[part];
    memcpy(record->energies, terms, sizeof terms);
    return LEYDEN_SUCCESS;
}

/* The solver's potentials share one unknown constant. It is what makes those that were set come
 * out as set, or else the mean zero. */
static void place_solved_potentials(worker_context *context, const double *solved)
{
    double *potentials = context->current.potentials, constant = 0;
    const int count = context->model->num_electrodes;
    for (int electrode = 0; electrode < count; electrode++)
        constant += solved[electrode] / count;
    for (int electrode = 0; electrode < count; electrode++)
        if (!isnan(potentials[electrode]))
            constant = solved[electrode] - potentials[electrode];
    for (int electrode = 0; electrode < count; electrode++)
        if (isnan(potentials[electrode]))
            potentials[electrode] = solved[electrode] - constant;
}

leyden_status fetch_electrodes(worker_context *context)
{
    evaluation *current = &context->current;
    const electrode_state *electrodes = &context->electrodes;
    const int count = context->atoms.num_electrode_atoms;
    if (current->has_electrode_charges)
        return LEYDEN_SUCCESS;
    TRY(device_download(context->device, electrodes->row_charges, context->atoms.electrode_charges,
                        ((size_t)count + context->model->num_electrodes) * sizeof(double)));
    place_solved_potentials(context, electrodes->row_charges + count);
    for (int electrode = 0; electrode < context->model->num_electrodes; electrode++)
        current->charges[electrode] = 0;
    for (int row = 0; row < count; row++)
        current->charges[context->model->electrode_of[electrodes->row_atoms[row]]] +=
            electrodes->row_charges[row];
    current->has_electrode_charges = true;
    return LEYDEN_SUCCESS;
}

static leyden_status record_electrodes(worker_context *context, result_record *record)
{
    if (record->num_electrodes == 0)
        return LEYDEN_SUCCESS;
    TRY(fetch_electrodes(context));
    const size_t bytes = (size_t)record->num_electrodes * sizeof(double);
    memcpy(record_numbers(record, LIST_CHARGES), context->current.charges, bytes);
    memcpy(record_numbers(record, LIST_POTENTIALS), context->current.potentials, bytes);
    return LEYDEN_SUCCESS;
}

leyden_status find_field(worker_context *context, double field[3])
{
    const evaluation *current = &context->current;
    const surroundings *around = &current->frame.around;
    field[0] = around->field.x;
    field[1] = around->field.y;
    field[2] = around->field.z;
    if (around->has_finite_field) {
        TRY(fetch_electrodes(context));
        field[2] = field_between(around, current->potentials[0], current->potentials[1]).z;
    }
    return LEYDEN_SUCCESS;
}

leyden_status worker_get_capacitances(worker_context *context, double *capacitances)
{
    REQUIRE(context);
    leyden_status status = enter_results(context, 0);
    if (status == LEYDEN_SUCCESS && !capacitances && context->model->num_electrodes > 0)
        status = FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_get_capacitances: capacitances is NULL");
    TRY(ranks_agree(&context->device->group, status));
    return context->model->num_electrodes > 0 ? find_capacitances(context, capacitances)
                                              : LEYDEN_SUCCESS;
}

static leyden_status record_radii(worker_context *context, result_record *record)
{
    TRY(fetch_groups(context));
    double *radii = record_numbers(record, LIST_RADII);
    for (int group = 0; group < record->num_groups; group++)
        radii[group] = context->current.groups[group].radius;
    return LEYDEN_SUCCESS;
}

leyden_status worker_record_results(worker_context *context, int parts, result_record *record)
{
    const int energies = RECORD_TERMS | RECORD_TOTAL;
    TRY(enter_results(context, parts & RECORD_VIRIAL ? LEYDEN_VIRIAL
                               : parts & energies    ? LEYDEN_ENERGY
                                                     : 0));
    const int missing = (parts & RECORD_TOTAL ? parts | RECORD_TERMS : parts) & ~record->parts;
    if (missing & energies)
        TRY(record_energies(context, missing & RECORD_TOTAL, record));
    if (missing & RECORD_VIRIAL)
        TRY(find_virial(context, record->virial));
    if (missing & RECORD_FIELD)
        TRY(find_field(context, record->field));
    if (missing & RECORD_ELECTRODES)
        TRY(record_electrodes(context, record));
    if (missing & RECORD_RADII)
        TRY(record_radii(context, record));
    record->parts |= missing;
    return LEYDEN_SUCCESS;
}

void worker_record_state(const worker_context *context, result_record *record)
{
    const int64_t statistics[RECORDED_STATISTICS] = {
        [LEYDEN_STATISTIC_EVALUATIONS] = context->evaluations,
        [LEYDEN_STATISTIC_SORTS] = context->sorts,
        [LEYDEN_STATISTIC_LIST_BUILDS] = context->list_builds,
        [LEYDEN_STATISTIC_LIST_GROWTHS] = context->kernels->list_growths(context->state),
        [LEYDEN_STATISTIC_MATRIX_BUILDS] = context->matrix_builds,
        [LEYDEN_STATISTIC_START_TILE_INDEX] = context->slice.start_tile_index,
        [LEYDEN_STATISTIC_NUM_TILE_INDICES] = context->slice.num_tile_indices,
        [LEYDEN_STATISTIC_PME_GRID_A] = context->grid.size[0],
        [LEYDEN_STATISTIC_PME_GRID_B] = context->grid.size[1],
        [LEYDEN_STATISTIC_PME_GRID_C] = context->grid.size[2],
        [LEYDEN_STATISTIC_PME_ORDER] = context->grid.order,
        [LEYDEN_STATISTIC_REPEATS] = context->repeats,
        [LEYDEN_STATISTIC_ITERATIONS] = context->cg.iterations,
        [LEYDEN_STATISTIC_COMPILATIONS] = context->expressions.compilations,
        [LEYDEN_STATISTIC_REBALANCINGS] = context->sharing.rebalancings,
        [LEYDEN_STATISTIC_SHARING] =
            (context->sharing.team.shares_grid ? LEYDEN_SHARE_GRID : 0) |
            (context->sharing.shares_solve && context->electrodes.solver == LEYDEN_SOLVER_MATRIX
                 ? LEYDEN_SHARE_SOLVE
                 : 0)};
    const double settings[RECORDED_SETTINGS] = {
        [LEYDEN_SETTING_CUTOFF] = context->past.cutoff,
        [LEYDEN_SETTING_PADDING] = context->past.padding,
        [LEYDEN_SETTING_SPLITTING] = context->pme.splitting,
        [LEYDEN_SETTING_SLAB_VACUUM] =
            context->current.frame.box.cz - context->current.frame.around.height,
        [LEYDEN_SETTING_CG_TOLERANCE] = context->cg.tolerance,
        [LEYDEN_SETTING_BOTTOM] = context->current.frame.around.boundary.bottom};
    memcpy(record->statistics, statistics, sizeof statistics);
    memcpy(record->settings, settings, sizeof settings);
    memcpy(record->stage_seconds, context->timing.stage_seconds, sizeof record->stage_seconds);
    record->solver = context->electrodes.solver;
    memcpy(record->solver_reason, context->electrodes.solver_reason, sizeof record->solver_reason);
    record->has_results = context->current.has_results;
    record->request = context->current.request;
    double *parameters = record_numbers(record, LIST_PARAMETERS);
    for (int i = 0; i < record->num_parameters; i++)
        parameters[i] = context->model->parameters[i].value;
}
