/* Reads the tabulated functions of OpenMM's custom forces. */
#include "io/growing_array.h"
#include "io/openmm/elements.h"
#include "io/openmm/forces.h"

#include <stdlib.h>
#include <string.h>

static leyden_status read_spline(const xml_reader *xml, tabulated_function *function)
{
    function->is_spline = true;
    if (xml_attribute(xml, "periodic"))
        TRY(xml_flag(xml, "periodic", &function->is_periodic));
    TRY(xml_real(xml, "min", &function->low));
    return xml_real(xml, "max", &function->high);
}

static leyden_status read_sizes(const xml_reader *xml, tabulated_function *function)
{
    int *sizes = function->sizes;
    TRY(xml_integer(xml, "xsize", &sizes[0]));
    TRY(xml_integer(xml, "ysize", &sizes[1]));
    if (sizes[0] < 1 || sizes[1] < 1)
        return FAIL(LEYDEN_ERROR_FILE, "the table \"%.80s\" cannot have the sizes %d and %d",
                    function->name, sizes[0], sizes[1]);
    return LEYDEN_SUCCESS;
}

static leyden_status start_function(xml_reader *xml, void *data)
{
    custom_reader *custom = &((system_reader *)data)->custom;
    tabulated_function *function = &custom->function;
    const char *name;
    TRY(xml_text(xml, "name", &name));
    free(function->name);
    *function = (tabulated_function){.name = strdup(name), .values = function->values};
    if (!function->name)
        return OUT_OF_MEMORY;
    custom->function_line = xml_line(xml);
    custom->num_values = 0;

    const char *type = xml_attribute(xml, "type");
    if (!type) /* from before OpenMM had other kinds */
        return read_spline(xml, function);
    if (strcmp(type, "Continuous1DFunction") == 0) {
        TRY(openmm_check_version(xml, type, 1, 2));
        return read_spline(xml, function);
    }
    const bool has_two_indices = strcmp(type, "Discrete2DFunction") == 0;
    if (!has_two_indices && strcmp(type, "Discrete1DFunction") != 0)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "leyden does not implement the %.80s \"%.80s\"; its functions are "
                    "Continuous1DFunction, Discrete1DFunction and Discrete2DFunction",
                    type, name);
    TRY(openmm_check_version(xml, type, 1, 1));
    return has_two_indices ? read_sizes(xml, function) : LEYDEN_SUCCESS;
}

static leyden_status read_value(xml_reader *xml, void *data)
{
    custom_reader *custom = &((system_reader *)data)->custom;
    if (custom->num_values == MAX_TABLE_ENTRIES)
        return FAIL(LEYDEN_ERROR_FILE, "\"%.80s\" has more values than the limit, %d",
                    custom->function.name, MAX_TABLE_ENTRIES);
    xml_count_entries(xml, 1);
    TRY_GROW(custom->function.values, custom->num_values);
    return xml_real(xml, "v", &custom->function.values[custom->num_values++]);
}

static leyden_status add_function(xml_reader *xml, void *data)
{
    const system_reader *system = data;
    const tabulated_function *function = &system->custom.function;
    const int expression = system->model->num_expressions - 1, count = system->custom.num_values;
    xml_blame_line(xml, system->custom.function_line);
    if (count == 0)
        return FAIL(LEYDEN_ERROR_FILE, "the function \"%.80s\" has no values", function->name);
    if (function->is_spline)
        return leyden_model_add_spline(system->model, expression, function->name, count,
                                       function->values, function->low, function->high,
                                       function->is_periodic);
    const int *sizes = function->sizes;
    if (sizes[1] > 0 && count_values(function) != (size_t)count)
        return FAIL(LEYDEN_ERROR_FILE, "the table \"%.80s\" has %d values, not %d times %d",
                    function->name, count, sizes[0], sizes[1]);
    return leyden_model_add_table(system->model, expression, function->name,
                                  sizes[1] > 0 ? sizes[0] : count, sizes[1], function->values);
}

static const xml_rule value_rules[] = {{"Value", .start = read_value}, {0}};
static const xml_rule function_rules[] = {{"Values", XML_EXACTLY_ONE, .children = value_rules},
                                          {0}};

const xml_rule openmm_function_rules[] = {
    {"Function", .start = start_function, .end = add_function, .children = function_rules},
    {0},
};
