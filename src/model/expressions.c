/* Recording a model's expressions and their parameters, tables and settings. */
#include "model/expressions.h"

#include "expression/parser.h"
#include "model/arguments.h"
#include "model/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static leyden_status check_room(const char *things, int count)
{
    if (count >= MAX_EXPRESSION_NAMES)
        return FAIL(LEYDEN_ERROR_MODEL, "there may be at most %d %s", MAX_EXPRESSION_NAMES, things);
    return LEYDEN_SUCCESS;
}

int model_find_parameter(const leyden_model *model, const char *name)
{
    for (int i = 0; i < model->num_parameters; i++)
        if (strcmp(model->parameters[i].name, name) == 0)
            return i;
    return -1;
}

leyden_status leyden_model_set_parameter(leyden_model *model, const char *name, double value)
{
    REQUIRE(model);
    REQUIRE(name);
    TRY(check_name("a parameter", name));
    TRY(model_check_value(name, value, RANGE_FINITE));
    const int known = model_find_parameter(model, name), count = model->num_parameters;
    if (known >= 0) {
        model->parameters[known].value = value;
        return LEYDEN_SUCCESS;
    }
    TRY(check_room("global parameters", count));
    TRY_RESIZE(model->parameters, count + 1);
    model->parameters[count].value = value;
    TRY_ALLOCATE(model->parameters[count].name, strdup(name));
    model->num_parameters++;
    return LEYDEN_SUCCESS;
}

const char *leyden_model_parameter_name(const leyden_model *model, int parameter)
{
    return model && parameter >= 0 && parameter < model->num_parameters
               ? model->parameters[parameter].name
               : NULL;
}

double leyden_model_parameter(const leyden_model *model, int parameter)
{
    return leyden_model_parameter_name(model, parameter) ? model->parameters[parameter].value : 0;
}

int leyden_model_num_expressions(const leyden_model *model)
{
    return model ? model->num_expressions : 0;
}

static leyden_status add_expression(leyden_model *model, const char *energy, bool is_of_gyration)
{
    const int count = model->num_expressions;
    TRY_FOR(check_syntax(energy), "expression %d", count);
    TRY_RESIZE(model->expressions, count + 1);
    model->expressions[count] = (model_expression){.is_of_gyration = is_of_gyration,
                                                   .switching_distance = -1,
                                                   .length_unit = 1,
                                                   .energy_unit = 1};
    TRY_ALLOCATE(model->expressions[count].energy, strdup(energy));
    model->num_expressions++;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_add_pair_expression(leyden_model *model, const char *energy)
{
    REQUIRE(model);
    REQUIRE(energy);
    return add_expression(model, energy, false);
}

static model_variable *find_variable(const model_expression *own, const char *name)
{
    for (int i = 0; i < own->num_variables; i++)
        if (strcmp(own->variables[i].name, name) == 0)
            return &own->variables[i];
    return NULL;
}

/* With `num_values` zeros. */
static leyden_status add_variable(model_expression *own, const char *name, int group,
                                  int num_values)
{
    TRY(check_name(own->is_of_gyration ? "a radius of gyration" : "a parameter", name));
    TRY(check_room("variables in an expression", own->num_variables));
    if (find_variable(own, name))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "two radii of gyration are called \"%s\"", name);
    TRY_RESIZE(own->variables, own->num_variables + 1);
    const model_variable added = {
        strdup(name), num_values > 0 ? calloc(num_values, sizeof(double)) : NULL, group};
    if (!added.name || (num_values > 0 && !added.values)) {
        free(added.values);
        free(added.name);
        return OUT_OF_MEMORY;
    }
    own->variables[own->num_variables++] = added;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_add_gyration_expression(leyden_model *model, const char *energy,
                                                   int count, const char *const *names,
                                                   const int *groups)
{
    REQUIRE(model);
    REQUIRE(energy);
    if (count < 1)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "a function of radii of gyration needs at least one, not %d", count);
    REQUIRE(names);
    REQUIRE(groups);
    for (int i = 0; i < count; i++) {
        REQUIRE(names[i]);
        if (groups[i] < 0 || groups[i] >= model->num_groups)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no gyration group %d: the model has %d",
                        groups[i], model->num_groups);
    }
    TRY(add_expression(model, energy, true));
    model_expression *own = &model->expressions[model->num_expressions - 1];
    leyden_status status = LEYDEN_SUCCESS;
    for (int i = 0; i < count && status == LEYDEN_SUCCESS; i++)
        status = add_variable(own, names[i], groups[i], 0);
    if (status != LEYDEN_SUCCESS)
        record_release(expression_fields, &model->expressions[--model->num_expressions]);
    return status;
}

static leyden_status check_index(const leyden_model *model, int expression, bool must_be_of_pairs)
{
    if (expression < 0 || expression >= model->num_expressions)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no expression %d: the model has %d",
                    expression, model->num_expressions);
    if (must_be_of_pairs && model->expressions[expression].is_of_gyration)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "expression %d is of radii of gyration, and not of pairs", expression);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_atom_parameter(leyden_model *model, int expression, const char *name,
                                              const double *values)
{
    REQUIRE(model);
    REQUIRE(name);
    REQUIRE(values);
    TRY(check_index(model, expression, true));
    TRY(model_check_atom_values(model, name, values, RANGE_FINITE));
    model_expression *own = &model->expressions[expression];
    if (!find_variable(own, name))
        TRY(add_variable(own, name, 0, model->num_atoms));
    memcpy(find_variable(own, name)->values, values, model->num_atoms * sizeof *values);
    return LEYDEN_SUCCESS;
}

/* Copies the name and the values. */
static leyden_status add_function(model_expression *own, tabulated_function function,
                                  const char *name, const double *values)
{
    TRY(check_name("a function", name));
    TRY(check_room("functions in an expression", own->num_functions));
    bool is_taken = is_built_in_function(name);
    for (int i = 0; i < own->num_functions; i++)
        is_taken |= strcmp(own->functions[i].name, name) == 0;
    if (is_taken)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is a function \"%s\" already", name);
    const size_t count = count_values(&function),
                 most = MAX_TABLE_ENTRIES / (function.is_spline ? 4 : 1);
    if (count > most)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "\"%s\" has %zu values, and the limit is %zu", name,
                    count, most);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return FAIL(LEYDEN_ERROR_ARGUMENT, "value %zu of \"%s\" is not finite", i, name);
    TRY_RESIZE(own->functions, own->num_functions + 1);
    function.name = strdup(name);
    function.values = duplicate(values, count * sizeof *values);
    if (!function.name || !function.values) {
        free(function.values);
        free(function.name);
        return OUT_OF_MEMORY;
    }
    own->functions[own->num_functions++] = function;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_add_table(leyden_model *model, int expression, const char *name,
                                     int first_size, int second_size, const double *values)
{
    REQUIRE(model);
    REQUIRE(name);
    REQUIRE(values);
    TRY(check_index(model, expression, false));
    if (first_size < 1 || second_size < 0)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the table \"%s\" cannot have the sizes %d and %d", name,
                    first_size, second_size);
    return add_function(&model->expressions[expression],
                        (tabulated_function){.sizes = {first_size, second_size}}, name, values);
}

leyden_status leyden_model_add_spline(leyden_model *model, int expression, const char *name,
                                      int count, const double *values, double low, double high,
                                      int periodic)
{
    REQUIRE(model);
    REQUIRE(name);
    REQUIRE(values);
    TRY(check_index(model, expression, false));
    const int least = periodic ? 3 : 2;
    if (count < least)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the spline \"%s\" has %d values, and needs at least %d",
                    name, count, least);
    if (!(low < high) || !isfinite(high - low))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the spline \"%s\" cannot run from %g to %g", name, low,
                    high);
    if (periodic && fabs(values[0] - values[count - 1]) > 1e-12 * fmax(fabs(values[0]), 1))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the periodic spline \"%s\" starts at %g and ends at %g",
                    name, values[0], values[count - 1]);
    const tabulated_function spline = {.sizes = {count},
                                       .is_spline = true,
                                       .is_periodic = periodic != 0,
                                       .low = low,
                                       .high = high};
    return add_function(&model->expressions[expression], spline, name, values);
}

leyden_status leyden_model_set_expression_cutoff(leyden_model *model, int expression, double cutoff,
                                                 double switching_distance)
{
    REQUIRE(model);
    TRY(check_index(model, expression, true));
    TRY(model_check_value("an expression's cutoff", cutoff, RANGE_NOT_NEGATIVE));
    TRY(model_check_value("an expression's switching distance", switching_distance, RANGE_FINITE));
    model->expressions[expression].cutoff = cutoff;
    model->expressions[expression].switching_distance =
        switching_distance < 0 ? -1 : switching_distance;
    return LEYDEN_SUCCESS;
}

double model_expression_cutoff(const leyden_model *model, const model_expression *expression)
{
    return expression->cutoff > 0 && model->cutoff > 0 ? expression->cutoff : model->cutoff;
}

leyden_status leyden_model_set_expression_shift(leyden_model *model, int expression, int enabled)
{
    REQUIRE(model);
    TRY(check_index(model, expression, true));
    model->expressions[expression].is_shifted = enabled != 0;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_expression_correction(leyden_model *model, int expression,
                                                     int enabled)
{
    REQUIRE(model);
    TRY(check_index(model, expression, true));
    model->expressions[expression].has_correction = enabled != 0;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_expression_units(leyden_model *model, int expression, double length,
                                                double energy)
{
    REQUIRE(model);
    TRY(check_index(model, expression, false));
    TRY(model_check_value("an expression's unit of length", length, RANGE_POSITIVE));
    TRY(model_check_value("an expression's unit of energy", energy, RANGE_POSITIVE));
    model->expressions[expression].length_unit = length;
    model->expressions[expression].energy_unit = energy;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_expression_force(leyden_model *model, int expression,
                                                const char *const force[3])
{
    REQUIRE(model);
    REQUIRE(force);
    TRY(check_index(model, expression, true));
    for (int axis = 0; axis < 3; axis++) {
        REQUIRE(force[axis]);
        TRY_FOR(check_syntax(force[axis]), "expression %d, force along %c", expression,
                "xyz"[axis]);
    }
    char *copies[3] = {strdup(force[0]), strdup(force[1]), strdup(force[2])};
    const bool is_whole = copies[0] && copies[1] && copies[2];
    char **own = model->expressions[expression].force;
    for (int axis = 0; axis < 3; axis++) {
        free(is_whole ? own[axis] : copies[axis]);
        if (is_whole)
            own[axis] = copies[axis];
    }
    return is_whole ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
}
