/* Fits a System's custom forces into the model's one pair law: its method, cutoff and exclusions.
 */
#include "io/openmm/forces.h"

#include <stdlib.h>

static const char *const method_names[] = {"NoCutoff", "CutoffNonPeriodic", "CutoffPeriodic"};

/* Where there is no other pair force. Without charges a reaction field is only a cutoff. */
static leyden_status take_method(leyden_model *model, int method, double cutoff)
{
    model->periodic = method == OPENMM_CUTOFF_PERIODIC;
    return leyden_model_set_method(
        model, method == OPENMM_NO_CUTOFF ? LEYDEN_METHOD_NO_CUTOFF : LEYDEN_METHOD_REACTION_FIELD,
        cutoff);
}

/* PME's sum does not depend on its cutoff. A reaction field does. */
static leyden_status raise_cutoff(const system_reader *system, double cutoff)
{
    leyden_model *model = system->model;
    if (model->method == LEYDEN_METHOD_REACTION_FIELD && system->nonbonded.charge_line)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "the " CUSTOM_PAIR_TYPE
                    "'s cutoff, %g nm, is more than the reaction field's, %g nm, which leyden "
                    "cannot keep beside it: make them equal, or use PME",
                    cutoff, model->cutoff);
    if (system->nonbonded.type)
        model->lennard_jones_cutoff = model_lennard_jones_cutoff(model);
    model->cutoff = cutoff;
    return LEYDEN_SUCCESS;
}

static leyden_status join_method(const system_reader *system, int method, double cutoff)
{
    leyden_model *model = system->model;
    if (model->method == LEYDEN_METHOD_NONE)
        return take_method(model, method, cutoff);
    const int needed = model->periodic     ? OPENMM_CUTOFF_PERIODIC
                       : model->cutoff > 0 ? OPENMM_CUTOFF_NON_PERIODIC
                                           : OPENMM_NO_CUTOFF;
    if (method != needed)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "the " CUSTOM_PAIR_TYPE
                    "'s method is %s, and the System's other pair forces need it to be %s",
                    method_names[method], method_names[needed]);
    return cutoff > model->cutoff ? raise_cutoff(system, cutoff) : LEYDEN_SUCCESS;
}

/* Terms that the System lacks go too, which makes it the cheapest kind of exception. */
static leyden_status exclude(const system_reader *system, const excluded_pair *pair)
{
    if (system->nonbonded.type)
        return leyden_model_add_expression_weight(system->model, pair->first, pair->second, 0);
    const int parts =
        LEYDEN_PAIR_LENNARD_JONES | (system->constant_potential.type ? 0 : LEYDEN_PAIR_COULOMB);
    return leyden_model_add_exception(system->model, pair->first, pair->second, parts, 0, 0, 0);
}

/* A pair loses its expressions with its Lennard-Jones term, so only a pair that is in one of the
 * two sorted lists and not in the other needs a record. */
static leyden_status record_differences(const system_reader *system,
                                        const model_exception *exceptions, int count)
{
    const exclusion_list *list = &system->custom.exclusions;
    int next = 0;
    for (int i = 0; i < count; i++) {
        if (!(exceptions[i].parts & LEYDEN_PAIR_LENNARD_JONES))
            continue;
        const excluded_pair pair = {.first = exceptions[i].first, .second = exceptions[i].second};
        while (next < list->count && compare_excluded_pairs(&list->pairs[next], &pair) < 0)
            TRY(exclude(system, &list->pairs[next++]));
        if (next < list->count && compare_excluded_pairs(&list->pairs[next], &pair) == 0)
            next++;
        else
            TRY(leyden_model_add_expression_weight(system->model, pair.first, pair.second, 1));
    }
    while (next < list->count)
        TRY(exclude(system, &list->pairs[next++]));
    return LEYDEN_SUCCESS;
}

static leyden_status join_exclusions(const system_reader *system)
{
    model_exception *exceptions;
    int count;
    TRY(model_merge_exceptions(system->model, &exceptions, &count));
    const leyden_status status = record_differences(system, exceptions, count);
    free(exceptions);
    return status;
}

leyden_status openmm_join_custom_forces(xml_reader *xml, void *data)
{
    const system_reader *system = data;
    const custom_reader *custom = &system->custom;
    const leyden_model *model = system->model;
    for (int i = 0; i < custom->num_forces; i++) {
        xml_blame_line(xml, custom->forces[i].line);
        if (!model->expressions[i].is_of_gyration)
            TRY(join_method(system, custom->forces[i].method, model->expressions[i].cutoff));
        TRY(model_check_expression(model, i));
    }
    xml_blame_line(xml, system->nonbonded.line);
    return custom->exclusions.force_line ? join_exclusions(system) : LEYDEN_SUCCESS;
}
