/* Fills the record of results. */
#include "engine/results.h"

#include "physics/electrodes.h"
#include "physics/grid_parts.h"
#include "physics/periodic.h"

#include <stdio.h>
#include <string.h>

double background_energy(const worker_context *context)
{
    const evaluation *current = &context->current;
    if (context->atoms.model->method != LEYDEN_METHOD_PME)
        return 0;
    const surroundings *around = &context->atoms.frame.around;
    const double charge =
        around->electrolyte_charge + from_exact_sum(current->totals.sums[SUM_ELECTRODE_CHARGE]);
    return charge * charge / 2 * around->background;
}

/* The gyration term, and with it the total, needs a download. */
static leyden_status record_energies(worker_context *context, bool with_total,
                                     result_record *record)
{
    const exact_sum *sums = context->current.totals.sums;
    double terms[RECORDED_TERMS] = {
        [LEYDEN_TERM_LENNARD_JONES] = from_exact_sum(sums[SUM_LENNARD_JONES]),
        [LEYDEN_TERM_COULOMB] = from_exact_sum(sums[SUM_COULOMB]) + background_energy(context),
        [LEYDEN_TERM_PAIR_EXPRESSIONS] = from_exact_sum(sums[SUM_EXPRESSIONS]),
        [LEYDEN_TERM_THOMAS_FERMI] = from_exact_sum(sums[SUM_THOMAS_FERMI]),
        [LEYDEN_TERM_HARDNESS] = from_exact_sum(sums[SUM_HARDNESS]),
        [LEYDEN_TERM_ELECTRODE_POTENTIAL] = from_exact_sum(sums[SUM_ELECTRODE_POTENTIAL]),
        [LEYDEN_TERM_EXTERNAL_FIELD] = from_exact_sum(sums[SUM_EXTERNAL_FIELD])};
    const double tail = context->forces.dispersion_energy + context->forces.expressions.tail_energy;
    if (tail != 0)
        terms[LEYDEN_TERM_DISPERSION_CORRECTION] = tail / box_volume(&context->atoms.frame.box);
    if (with_total)
        TRY(gyration_energy(&context->forces.gyration, &terms[LEYDEN_TERM_GYRATION]));
    for (int part = RECORDED_TERMS - 1; part > LEYDEN_TERM_TOTAL; part--)
        terms[LEYDEN_TERM_TOTAL] += terms[part];
    memcpy(record->energies, terms, sizeof terms);
    return LEYDEN_SUCCESS;
}

static leyden_status record_electrodes(worker_context *context, result_record *record)
{
    if (record->num_electrodes == 0)
        return LEYDEN_SUCCESS;
    TRY(electrodes_fetch(&context->electrodes));
    const size_t bytes = (size_t)record->num_electrodes * sizeof(double);
    memcpy(record_numbers(record, LIST_CHARGES), context->electrodes.charges, bytes);
    memcpy(record_numbers(record, LIST_POTENTIALS), context->electrodes.potentials, bytes);
    return LEYDEN_SUCCESS;
}

leyden_status find_field(worker_context *context, double field[3])
{
    const surroundings *around = &context->atoms.frame.around;
    field[0] = context->atoms.field.x;
    field[1] = context->atoms.field.y;
    field[2] = context->atoms.field.z;
    if (around->has_finite_field) {
        TRY(electrodes_fetch(&context->electrodes));
        field[2] = field_between(around, context->atoms.field, context->electrodes.potentials[0],
                                 context->electrodes.potentials[1])
                       .z;
    }
    return LEYDEN_SUCCESS;
}

leyden_status worker_get_capacitances(worker_context *context, double *capacitances)
{
    leyden_status status = enter_results(context, 0);
    if (status == LEYDEN_SUCCESS && !capacitances && context->atoms.model->num_electrodes > 0)
        status = FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_get_capacitances: capacitances is NULL");
    TRY(ranks_agree(context->queue.group, status));
    const tile_pass pass = plan_pass(&context->current.plan, &context->forces);
    return electrodes_find_capacitances(&context->electrodes, &pass, capacitances);
}

static leyden_status record_radii(worker_context *context, result_record *record)
{
    TRY(gyration_fetch(&context->forces.gyration));
    double *radii = record_numbers(record, LIST_RADII);
    for (int group = 0; group < record->num_groups; group++)
        radii[group] = context->forces.gyration.groups[group].radius;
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
        [LEYDEN_STATISTIC_EVALUATIONS] = context->atoms.past.evaluations,
        [LEYDEN_STATISTIC_SORTS] = context->atoms.past.sorts,
        [LEYDEN_STATISTIC_LIST_BUILDS] = context->atoms.past.list_builds,
        [LEYDEN_STATISTIC_LIST_GROWTHS] =
            context->queue.kernels->forces.list_growths(context->queue.device->state),
        [LEYDEN_STATISTIC_MATRIX_BUILDS] = context->electrodes.matrix.builds,
        [LEYDEN_STATISTIC_START_TILE_INDEX] =
            count_tiles_before(context->sharing.slice, &context->atoms.arrays),
        [LEYDEN_STATISTIC_NUM_TILE_INDICES] = count_tiles_in(context->sharing.slice),
        [LEYDEN_STATISTIC_PME_GRID_A] = points_along(&context->forces.reciprocal.grid, 0),
        [LEYDEN_STATISTIC_PME_GRID_B] = points_along(&context->forces.reciprocal.grid, 1),
        [LEYDEN_STATISTIC_PME_GRID_C] = points_along(&context->forces.reciprocal.grid, 2),
        [LEYDEN_STATISTIC_PME_ORDER] = context->forces.reciprocal.grid.order,
        [LEYDEN_STATISTIC_REPEATS] = context->repeats,
        [LEYDEN_STATISTIC_ITERATIONS] = context->electrodes.cg.iterations,
        [LEYDEN_STATISTIC_COMPILATIONS] = context->forces.expressions.compilations,
        [LEYDEN_STATISTIC_REBALANCINGS] = context->sharing.rebalancings,
        [LEYDEN_STATISTIC_ATOMS_LOADED] = context->atoms_loaded,
        [LEYDEN_STATISTIC_BYTES_RECEIVED] = context->queue.bytes_received,
        [LEYDEN_STATISTIC_SHARING] =
            (shares_grid(&context->queue.team) ? LEYDEN_SHARE_GRID : 0) |
            (electrodes_share_solve(&context->electrodes) ? LEYDEN_SHARE_SOLVE : 0)};
    const double settings[RECORDED_SETTINGS] = {
        [LEYDEN_SETTING_CUTOFF] = context->atoms.past.cutoff,
        [LEYDEN_SETTING_PADDING] = context->atoms.past.padding,
        [LEYDEN_SETTING_SPLITTING] = context->forces.reciprocal.choice.splitting.alpha,
        [LEYDEN_SETTING_COULOMB_RANGE] = context->forces.reciprocal.choice.splitting.range,
        [LEYDEN_SETTING_SLAB_VACUUM] =
            context->atoms.frame.box.cz - context->atoms.frame.around.height,
        [LEYDEN_SETTING_CG_TOLERANCE] = context->electrodes.cg.tolerance,
        [LEYDEN_SETTING_BOTTOM] = context->atoms.frame.around.boundary.bottom};
    memcpy(record->statistics, statistics, sizeof statistics);
    memcpy(record->settings, settings, sizeof settings);
    memcpy(record->stage_seconds, context->queue.timer.stage_seconds, sizeof record->stage_seconds);
    record->solver = context->electrodes.solver->kind;
    (void)snprintf(record->solver_reason, sizeof record->solver_reason, "%s",
                   context->electrodes.solver_reason);
    record->has_results = context->current.has_results;
    record->request = context->current.plan.request;
    double *parameters = record_numbers(record, LIST_PARAMETERS);
    for (int i = 0; i < record->num_parameters; i++)
        parameters[i] = context->atoms.model->parameters[i].value;
}
