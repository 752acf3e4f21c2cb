/* Gives the names in a model's expressions their meaning. */
#include "model/expression_graph.h"

#include "expression/parser.h"

#include <string.h>

leyden_status model_graph_open(const leyden_model *model, model_graph *all)
{
    *all = (model_graph){.model = model, .num_real_atoms = model_num_host_atoms(model)};
    return graph_open(&all->graph);
}

node_id model_graph_column(model_graph *all, const double *values)
{
    const size_t bytes = (size_t)all->model->num_atoms * sizeof *values;
    for (int column = 0; column < all->num_columns; column++) {
        const double *known = all->columns[column];
        if (known == values || (known && values && memcmp(known, values, bytes) == 0))
            return graph_input(&all->graph, OP_FIRST, column);
    }
    if (all->num_columns == MAX_EXPRESSION_NAMES)
        return graph_fail(&all->graph,
                          FAIL(LEYDEN_ERROR_MODEL, "the atoms have more than %d parameters",
                               MAX_EXPRESSION_NAMES));
    const int column = all->num_columns++;
    all->columns[column] = values;
    all->is_not_negative[column] = true;
    for (int atom = 0; values && atom < all->num_real_atoms; atom++)
        all->is_not_negative[column] &= values[atom] >= 0;
    return graph_input(&all->graph, OP_FIRST, column);
}

void model_graph_values(const model_graph *all, int atom, double *values)
{
    for (int column = 0; column < all->num_columns; column++)
        values[column] =
            all->columns[column] ? all->columns[column][atom] : atom < all->num_real_atoms;
}

void model_parameter_values(const leyden_model *model, double *values)
{
    for (int i = 0; i < model->num_parameters; i++)
        values[i] = model->parameters[i].value;
}

typedef struct known_names {
    const leyden_model *model;
    const model_expression *own;
    node_id variables[MAX_EXPRESSION_NAMES]; /* the first atom's, or a radius */
} known_names;

static node_id find_name(expression_graph *graph, const char *name, const void *data)
{
    static const char *const lengths[] = {[DISTANCE] = "r", [SEPARATION_X] = "dx", "dy", "dz"};
    const known_names *known = data;
    const model_expression *own = known->own;
    const size_t stem = strlen(name) - 1;
    for (int i = 0; i < own->num_variables; i++) {
        const char *variable = own->variables[i].name;
        if (own->is_of_gyration ? strcmp(variable, name) == 0
                                : strlen(variable) == stem && strncmp(variable, name, stem) == 0 &&
                                      strchr("12", name[stem]))
            return own->is_of_gyration || name[stem] == '1'
                       ? known->variables[i]
                       : graph_input(graph, OP_SECOND, graph->nodes[known->variables[i]].index);
    }
    const int parameter = model_find_parameter(known->model, name);
    if (parameter >= 0 && (own->is_of_gyration || strcmp(name, lengths[DISTANCE]) != 0))
        return graph_input(graph, OP_UNIFORM, parameter);
    for (int which = 0; !own->is_of_gyration && which < NUM_GEOMETRY_INPUTS; which++)
        if (lengths[which] && strcmp(name, lengths[which]) == 0)
            return graph_scale(graph, 1 / own->length_unit, graph_input(graph, OP_GEOMETRY, which));
    return NO_NODE;
}

leyden_status model_graph_add(model_graph *all, int expression, expression_nodes *nodes)
{
    expression_graph *graph = &all->graph;
    const model_expression *own = &all->model->expressions[expression];
    known_names known = {.model = all->model, .own = own};
    for (int i = 0; i < own->num_variables; i++)
        known.variables[i] =
            own->is_of_gyration ? graph_scale(graph, 1 / own->length_unit,
                                              graph_input(graph, OP_FIRST, own->variables[i].group))
                                : model_graph_column(all, own->variables[i].values);
    int offsets[MAX_EXPRESSION_NAMES];
    for (int i = 0; i < own->num_functions; i++)
        offsets[i] = store_function(graph, &own->functions[i]);
    const name_scope scope = {find_name, &known, own->num_functions, own->functions, offsets};

    *nodes = (expression_nodes){ZERO, {NO_NODE, NO_NODE, NO_NODE}};
    TRY(parse_expression(graph, &scope, own->energy, NULL, &nodes->energy));
    nodes->energy = graph_scale(graph, own->energy_unit, nodes->energy);
    for (int axis = 0; own->force[0] && axis < 3; axis++) {
        node_id *force = &nodes->force[axis];
        TRY_FOR(parse_expression(graph, &scope, own->force[axis], own->energy, force),
                "force along %c", "xyz"[axis]);
        *force = graph_scale(graph, own->energy_unit / own->length_unit, *force);
    }
    return graph->status;
}

node_id switching_function(model_graph *all, const model_expression *expression)
{
    expression_graph *graph = &all->graph;
    const double start = expression->switching_distance,
                 end = model_expression_cutoff(all->model, expression);
    if (start < 0 || end == 0)
        return ONE;
    const node_id scaled =
        graph_scale(graph, 1 / (end - start), graph_input(graph, OP_GEOMETRY, DISTANCE));
    const node_id x =
        graph_apply(graph, OP_MAX, graph_offset(graph, scaled, -start / (end - start)), ZERO, ZERO);
    const node_id rest = graph_offset(
        graph, graph_multiply(graph, x, graph_offset(graph, graph_scale(graph, -6, x), 15)), -10);
    return graph_offset(
        graph,
        graph_multiply(graph, graph_apply(graph, OP_POWER, x, graph_constant(graph, 3), ZERO),
                       rest),
        1);
}
