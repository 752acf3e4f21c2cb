/* Reads OpenMM's CustomNonbondedForce and CustomCVForce into a model's expressions. */
#include "expression/parser.h"
#include "io/growing_array.h"
#include "io/openmm/elements.h"
#include "io/openmm/forces.h"
#include "model/arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- What both have ---- */

static custom_force *open_force(const system_reader *system)
{
    return &system->custom.forces[system->custom.num_forces - 1];
}

static model_expression *open_expression(const system_reader *system)
{
    return &system->model->expressions[system->model->num_expressions - 1];
}

static leyden_status start_force(const xml_reader *xml, custom_reader *custom)
{
    TRY_GROW(custom->forces, custom->num_forces);
    custom->forces[custom->num_forces++] = (custom_force){.line = xml_line(xml)};
    custom->is_open = true;
    custom->is_left_to_host = false;
    custom->num_particles = 0;
    memset(custom->declares, 0, sizeof custom->declares);
    return LEYDEN_SUCCESS;
}

static leyden_status read_global_parameter(xml_reader *xml, void *data)
{
    system_reader *system = data;
    leyden_model *model = system->model;
    const char *name;
    double value;
    TRY(xml_text(xml, "name", &name));
    TRY(xml_real(xml, "default", &value));
    int index = model_find_parameter(model, name);
    if (index < 0) {
        TRY(leyden_model_set_parameter(model, name, value));
        index = model->num_parameters - 1;
        system->custom.default_lines[index] = xml_line(xml);
    }
    if (model->parameters[index].value != value)
        return FAIL(
            LEYDEN_ERROR_MODEL,
            "the global parameter \"%s\" has the default %.15g here, and %.15g at line %lld", name,
            value, model->parameters[index].value, system->custom.default_lines[index]);
    system->custom.declares[index] = true;
    return LEYDEN_SUCCESS;
}

/* A derivative is one more output, and changes no other. */
static leyden_status warn_of_derivative(xml_reader *xml, void *data)
{
    system_reader *system = data;
    const char *name;
    TRY(xml_text(xml, "name", &name));
    return model_add_warning(
        system->model,
        "%s:%lld: leyden does not compute the energy parameter derivative by \"%.80s\"",
        xml_path(xml), xml_line(xml), name);
}

static const xml_rule global_rules[] = {{"Parameter", .start = read_global_parameter}, {0}};
static const xml_rule derivative_rules[] = {{"Parameter", .start = warn_of_derivative}, {0}};

/* OpenMM knows fewer names than a model does: no dx, dy or dz, and no other force's parameters. */
static node_id find_declared_name(expression_graph *graph, const char *name, const void *data)
{
    const system_reader *system = data;
    const model_expression *own = open_expression(system);
    const int parameter = model_find_parameter(system->model, name);
    bool is_declared = (parameter >= 0 && system->custom.declares[parameter]) ||
                       (!own->is_of_gyration && strcmp(name, "r") == 0);
    for (int i = 0; i < own->num_variables && !is_declared; i++) {
        const size_t length = strlen(own->variables[i].name);
        if (strncmp(name, own->variables[i].name, length) != 0)
            continue;
        const char *suffix = name + length;
        is_declared = own->is_of_gyration ? *suffix == '\0'
                                          : strcmp(suffix, "1") == 0 || strcmp(suffix, "2") == 0;
    }
    return is_declared ? graph_input(graph, OP_UNIFORM, 0) : NO_NODE;
}

static leyden_status check_names(const system_reader *system)
{
    const model_expression *own = open_expression(system);
    expression_graph graph;
    leyden_status status = graph_open(&graph);
    if (status == LEYDEN_SUCCESS) {
        int offsets[MAX_EXPRESSION_NAMES];
        for (int i = 0; i < own->num_functions; i++)
            offsets[i] = store_function(&graph, &own->functions[i]);
        const name_scope scope = {find_declared_name, system, own->num_functions, own->functions,
                                  offsets};
        node_id energy;
        status = parse_expression(&graph, &scope, own->energy, NULL, &energy);
    }
    graph_close(&graph);
    TRY_FOR(status, "expression %d", system->model->num_expressions - 1);
    return LEYDEN_SUCCESS;
}

static void release_radii(custom_reader *custom)
{
    while (custom->num_radii > 0)
        free(custom->radius_names[--custom->num_radii]);
    free(custom->energy);
    custom->energy = NULL;
}

leyden_status openmm_end_custom_force(xml_reader *xml, void *data)
{
    system_reader *system = data;
    if (!system->custom.is_open)
        return LEYDEN_SUCCESS;
    system->custom.is_open = false;
    release_radii(&system->custom);
    if (system->custom.is_left_to_host) {
        system->custom.num_forces--;
        return model_add_host_force(system->model, CUSTOM_GYRATION_TYPE);
    }
    xml_blame_line(xml, open_force(system)->line);
    return check_names(system);
}

void custom_reader_release(custom_reader *custom)
{
    release_radii(custom);
    free(custom->function.values);
    free(custom->function.name);
    free(custom->own_exclusions.pairs);
    free(custom->exclusions.pairs);
    free(custom->forces);
}

/* ---- CustomNonbondedForce ---- */

static leyden_status declare_particle_parameter(xml_reader *xml, void *data)
{
    const system_reader *system = data;
    leyden_model *model = system->model;
    const char *name;
    TRY(xml_text(xml, "name", &name));
    if (system->custom.num_particles > 0)
        return FAIL(LEYDEN_ERROR_FILE, "<PerParticleParameters> must come before <Particles>");
    const int count = open_expression(system)->num_variables;
    /* Any values will do until the particles bring their own. */
    TRY(leyden_model_set_atom_parameter(model, model->num_expressions - 1, name, model->charges));
    if (open_expression(system)->num_variables == count)
        return FAIL(LEYDEN_ERROR_MODEL, "two per-particle parameters are called \"%s\"", name);
    return LEYDEN_SUCCESS;
}

static leyden_status read_particle(xml_reader *xml, void *data)
{
    system_reader *system = data;
    const model_expression *own = open_expression(system);
    if (system->custom.num_particles == system->num_particles)
        return FAIL(LEYDEN_ERROR_FILE,
                    "the " CUSTOM_PAIR_TYPE " has more particles than the System, which has %d",
                    system->num_particles);
    const int atom = system->custom.num_particles++;
    for (int i = 0; i < own->num_variables; i++) {
        char key[24];
        (void)snprintf(key, sizeof key, "param%d", i + 1);
        TRY_FOR(xml_real(xml, key, &own->variables[i].values[atom]), "atom %d, parameter \"%s\"",
                atom, own->variables[i].name);
    }
    return LEYDEN_SUCCESS;
}

static leyden_status end_particles(xml_reader *xml, void *data)
{
    (void)xml;
    const system_reader *system = data;
    if (system->custom.num_particles != system->num_particles)
        return FAIL(LEYDEN_ERROR_FILE,
                    "the " CUSTOM_PAIR_TYPE " has %d particles, but the System has %d",
                    system->custom.num_particles, system->num_particles);
    return LEYDEN_SUCCESS;
}

static leyden_status read_exclusion(xml_reader *xml, void *data)
{
    system_reader *system = data;
    exclusion_list *list = &system->custom.own_exclusions;
    int atoms[2];
    TRY(xml_integer(xml, "p1", &atoms[0]));
    TRY(xml_integer(xml, "p2", &atoms[1]));
    TRY(model_check_ids(system->model, 2, atoms));
    if (atoms[0] == atoms[1])
        return FAIL(LEYDEN_ERROR_FILE, "atom %d cannot be excluded from itself", atoms[0]);
    TRY_GROW(list->pairs, list->count);
    const bool is_reversed = atoms[0] > atoms[1];
    list->pairs[list->count++] =
        (excluded_pair){atoms[is_reversed], atoms[!is_reversed], xml_line(xml)};
    return LEYDEN_SUCCESS;
}

int compare_excluded_pairs(const void *left, const void *right)
{
    const excluded_pair *a = left, *b = right;
    return a->first != b->first ? a->first - b->first : a->second - b->second;
}

static leyden_status sort_exclusions(xml_reader *xml, exclusion_list *list)
{
    if (list->count > 1)
        qsort(list->pairs, list->count, sizeof *list->pairs, compare_excluded_pairs);
    for (int i = 1; i < list->count; i++) {
        const excluded_pair *a = &list->pairs[i - 1], *b = &list->pairs[i];
        if (compare_excluded_pairs(a, b) == 0) {
            xml_blame_line(xml, a->line > b->line ? a->line : b->line);
            return FAIL(LEYDEN_ERROR_MODEL, "atoms %d and %d are excluded twice", a->first,
                        a->second);
        }
    }
    return LEYDEN_SUCCESS;
}

/* A pair has one weight for all its expressions. */
static leyden_status check_same_exclusions(xml_reader *xml, const exclusion_list *a,
                                           const exclusion_list *b)
{
    int i = 0;
    while (i < a->count && i < b->count && compare_excluded_pairs(&a->pairs[i], &b->pairs[i]) == 0)
        i++;
    if (i == a->count && i == b->count)
        return LEYDEN_SUCCESS;
    const bool is_of_a =
        i == b->count || (i < a->count && compare_excluded_pairs(&a->pairs[i], &b->pairs[i]) < 0);
    const excluded_pair *pair = &(is_of_a ? a : b)->pairs[i];
    xml_blame_line(xml, pair->line);
    return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                "this " CUSTOM_PAIR_TYPE " excludes atoms %d and %d, and the one at line %lld does "
                "not: give them all the same exclusions",
                pair->first, pair->second, (is_of_a ? b : a)->force_line);
}

static leyden_status end_exclusions(xml_reader *xml, void *data)
{
    system_reader *system = data;
    exclusion_list *own = &system->custom.own_exclusions, *shared = &system->custom.exclusions;
    own->force_line = open_force(system)->line;
    TRY(sort_exclusions(xml, own));
    if (shared->force_line) {
        TRY(check_same_exclusions(xml, shared, own));
        own->count = 0;
    } else {
        *shared = *own;
        *own = (exclusion_list){0};
    }
    return LEYDEN_SUCCESS;
}

static leyden_status refuse_computed_value(xml_reader *xml, void *data)
{
    (void)data;
    const char *name;
    TRY(xml_text(xml, "name", &name));
    return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                "leyden does not implement the " CUSTOM_PAIR_TYPE
                "'s computed values: define %.80s1 and %.80s2 in its energy",
                name, name);
}

static leyden_status refuse_interaction_group(xml_reader *xml, void *data)
{
    (void)xml;
    (void)data;
    return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                "leyden does not implement the " CUSTOM_PAIR_TYPE
                "'s interaction groups: give each set a per-particle "
                "parameter of 0 or 1, and multiply the energy by max(a1*b2, b1*a2)");
}

static const xml_rule parameter_rules[] = {{"Parameter", .start = declare_particle_parameter}, {0}};
static const xml_rule computed_rules[] = {{"Value", .start = refuse_computed_value}, {0}};
static const xml_rule particle_rules[] = {{"Particle", .start = read_particle}, {0}};
static const xml_rule exclusion_rules[] = {{"Exclusion", .start = read_exclusion}, {0}};
static const xml_rule group_rules[] = {{"InteractionGroup", .start = refuse_interaction_group},
                                       {0}};

static const xml_rule pair_rules[] = {
    {"PerParticleParameters", XML_EXACTLY_ONE, .children = parameter_rules},
    {"GlobalParameters", XML_EXACTLY_ONE, .children = global_rules},
    {"ComputedValues", XML_AT_MOST_ONE, .children = computed_rules},
    {"EnergyParameterDerivatives", XML_AT_MOST_ONE, .children = derivative_rules},
    {"Particles", XML_EXACTLY_ONE, .end = end_particles, .children = particle_rules},
    {"Exclusions", XML_EXACTLY_ONE, .end = end_exclusions, .children = exclusion_rules},
    {"Functions", XML_EXACTLY_ONE, .children = openmm_function_rules},
    {"InteractionGroups", XML_AT_MOST_ONE, .children = group_rules},
    {0},
};

static leyden_status read_range(const xml_reader *xml, int method, leyden_model *model)
{
    const int expression = model->num_expressions - 1;
    double cutoff, switching_distance;
    TRY(xml_real(xml, "cutoff", &cutoff));
    TRY(model_check_value("the cutoff", cutoff, RANGE_POSITIVE));
    TRY(openmm_read_switching(xml, cutoff, &switching_distance));
    TRY(leyden_model_set_expression_cutoff(model, expression, cutoff, switching_distance));
    bool has_correction = false;
    if (method == OPENMM_CUTOFF_PERIODIC && xml_attribute(xml, "useLongRangeCorrection"))
        TRY(xml_flag(xml, "useLongRangeCorrection", &has_correction));
    return leyden_model_set_expression_correction(model, expression, has_correction);
}

leyden_status openmm_start_custom_pairs(xml_reader *xml, void *data)
{
    system_reader *system = data;
    const char *energy;
    int method;
    TRY(openmm_check_version(xml, CUSTOM_PAIR_TYPE, 1, 3));
    TRY(xml_text(xml, "energy", &energy));
    TRY(xml_integer(xml, "method", &method));
    if (method < OPENMM_NO_CUTOFF || method > OPENMM_CUTOFF_PERIODIC)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "leyden does not know the " CUSTOM_PAIR_TYPE "'s method %d", method);
    TRY(start_force(xml, &system->custom));
    open_force(system)->method = method;
    TRY(leyden_model_add_pair_expression(system->model, energy));
    xml_expect_children(xml, pair_rules);
    return method == OPENMM_NO_CUTOFF ? LEYDEN_SUCCESS : read_range(xml, method, system->model);
}

/* ---- CustomCVForce ---- */

static leyden_status start_variable(xml_reader *xml, void *data)
{
    custom_reader *custom = &((system_reader *)data)->custom;
    const char *name;
    TRY(xml_text(xml, "name", &name));
    if (custom->num_radii == MAX_EXPRESSION_NAMES)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "a " CUSTOM_GYRATION_TYPE " may have at most %d collective variables",
                    MAX_EXPRESSION_NAMES);
    TRY_ALLOCATE(custom->radius_names[custom->num_radii], strdup(name));
    custom->num_radii++;
    return LEYDEN_SUCCESS;
}

static leyden_status start_variable_force(xml_reader *xml, void *data)
{
    system_reader *system = data;
    const char *type;
    TRY(xml_text(xml, "type", &type));
    if (strcmp(type, "RGForce") == 0)
        return openmm_start_gyration(xml, system, 0);
    if (!openmm_is_host_force(type) && strcmp(type, CUSTOM_PAIR_TYPE) != 0)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "the collective variable \"%.80s\" is of type %.80s, which leyden neither "
                    "computes in a " CUSTOM_GYRATION_TYPE " nor can leave to the host",
                    system->custom.radius_names[system->custom.num_radii - 1], type);
    system->custom.is_left_to_host = true;
    xml_expect_children(xml, xml_skip_children);
    return LEYDEN_SUCCESS;
}

/* Each variable has just added one group. */
static leyden_status end_variables(xml_reader *xml, void *data)
{
    const system_reader *system = data;
    const custom_reader *custom = &system->custom;
    if (custom->is_left_to_host)
        return LEYDEN_SUCCESS;
    int groups[MAX_EXPRESSION_NAMES];
    for (int i = 0; i < custom->num_radii; i++)
        groups[i] = system->model->num_groups - custom->num_radii + i;
    xml_blame_line(xml, open_force(system)->line);
    return leyden_model_add_gyration_expression(system->model, custom->energy, custom->num_radii,
                                                (const char *const *)custom->radius_names, groups);
}

static leyden_status require_variables(xml_reader *xml, void *data)
{
    const system_reader *system = data;
    if (system->custom.is_left_to_host)
        xml_expect_children(xml, xml_skip_children);
    else if (system->model->num_expressions < system->custom.num_forces)
        return FAIL(LEYDEN_ERROR_FILE, "<Functions> must follow <CollectiveVariables>");
    return LEYDEN_SUCCESS;
}

static const xml_rule variable_rules[] = {{"Force", XML_EXACTLY_ONE, .start = start_variable_force},
                                          {0}};

static const xml_rule variables_rules[] = {
    {"CollectiveVariable", .start = start_variable, .children = variable_rules},
    {0},
};

static const xml_rule gyration_rules[] = {
    {"GlobalParameters", XML_EXACTLY_ONE, .children = global_rules},
    {"EnergyParameterDerivatives", XML_AT_MOST_ONE, .children = derivative_rules},
    {"CollectiveVariables", XML_EXACTLY_ONE, .end = end_variables, .children = variables_rules},
    {"Functions", XML_EXACTLY_ONE, .start = require_variables, .children = openmm_function_rules},
    {0},
};

leyden_status openmm_start_custom_gyration(xml_reader *xml, void *data)
{
    custom_reader *custom = &((system_reader *)data)->custom;
    const char *energy;
    TRY(openmm_check_version(xml, CUSTOM_GYRATION_TYPE, 0, 0));
    TRY(xml_text(xml, "energy", &energy));
    TRY(start_force(xml, custom));
    xml_expect_children(xml, gyration_rules);
    custom->energy = strdup(energy);
    return custom->energy ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
}
