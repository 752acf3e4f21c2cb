/* Adds up a model's expressions, with their cutoffs and derivatives, and makes programs of them. */
#include "model/expression_programs.h"

#include "expression/arithmetic.h"
#include "expression/compilation.h"

#include <stdlib.h>

static node_id place_at_distance(expression_graph *graph, node_id a, void *data)
{
    const double r = *(const double *)data;
    const graph_node own = graph->nodes[a];
    if (own.op == OP_GEOMETRY)
        return graph_constant(graph, pow(r, own.degree));
    return own.depends & ON_DISTANCE ? NO_NODE : a;
}

static node_id central_force(expression_graph *graph, node_id energy)
{
    const node_id inverse = graph_input(graph, OP_GEOMETRY, INVERSE_DISTANCE);
    const node_id slope = graph_scale(graph, -1, derivative_by_log_distance(graph, energy));
    return graph_multiply(graph, slope, graph_multiply(graph, inverse, inverse));
}

/* Within the expression's cutoff. */
static void find_pair_outputs(model_graph *all, const model_expression *own,
                              const expression_nodes *nodes, node_id outputs[NUM_PAIR_OUTPUTS])
{
    expression_graph *graph = &all->graph;
    double cutoff = model_expression_cutoff(all->model, own);
    const node_id plain = separate_atoms(graph, nodes->energy, all->is_not_negative);
    const node_id fading = switching_function(all, own);
    const node_id energy = outputs[PAIR_ENERGY] = graph_multiply(graph, plain, fading);
    if (own->is_shifted && cutoff > 0)
        outputs[PAIR_ENERGY] = graph_subtract(
            graph, energy,
            graph_map(graph, energy, (graph_visitor){.cut = place_at_distance, .data = &cutoff}));
    outputs[PAIR_CENTRAL_FORCE] = own->force[0]
                                      ? graph_multiply(graph, plain, central_force(graph, fading))
                                      : central_force(graph, energy);
    for (int axis = 0; axis < 3; axis++) {
        node_id *first = &outputs[PAIR_FIRST_FORCE + axis],
                *second = &outputs[PAIR_SECOND_FORCE + axis];
        if (own->force[0]) {
            *first = graph_multiply(graph, nodes->force[axis], fading);
            *second = graph_swap_atoms(graph, *first);
        } else {
            *second =
                derivative_by(graph, energy, graph_input(graph, OP_GEOMETRY, SEPARATION_X + axis));
            *first = graph_scale(graph, -1, *second);
        }
    }
}

/* Not zero where a pair is beyond a cutoff that is shorter than the model's, or has a hidden site.
 */
static node_id find_omissions(model_graph *all, const model_expression *own)
{
    expression_graph *graph = &all->graph;
    const double cutoff = model_expression_cutoff(all->model, own);
    node_id omitted = ZERO;
    if (cutoff < all->model->cutoff)
        omitted =
            graph_function(graph, OP_STEP,
                           graph_offset(graph, graph_input(graph, OP_GEOMETRY, SQUARED_DISTANCE),
                                        -cutoff * cutoff));
    if (all->num_real_atoms == all->model->num_atoms)
        return omitted;
    const node_id is_hidden = graph_function(graph, OP_DELTA, model_graph_column(all, NULL));
    return graph_add(graph, omitted,
                     graph_add(graph, is_hidden, graph_swap_atoms(graph, is_hidden)));
}

static void add_pair_outputs(expression_programs *programs, const model_expression *own,
                             const expression_nodes *nodes, node_id *sums)
{
    expression_graph *graph = &programs->all.graph;
    node_id outputs[NUM_PAIR_OUTPUTS];
    find_pair_outputs(&programs->all, own, nodes, outputs);
    const node_id omitted = find_omissions(&programs->all, own);
    for (int i = 0; i < NUM_PAIR_OUTPUTS; i++) {
        sums[i] = graph_add(graph, sums[i], graph_select(graph, omitted, ZERO, outputs[i]));
        programs->has_vectors |= i >= PAIR_FIRST_FORCE && sums[i] != ZERO;
    }
    programs->has_own_forces |= own->force[0] != NULL;
}

static void add_gyration_outputs(expression_graph *graph, const model_expression *own,
                                 node_id energy, node_id *sums)
{
    sums[0] = graph_add(graph, sums[0], energy);
    for (int i = 0; i < own->num_variables; i++) {
        const int group = own->variables[i].group;
        bool is_new = true;
        for (int earlier = 0; earlier < i; earlier++)
            is_new &= own->variables[earlier].group != group;
        if (is_new)
            sums[1 + group] =
                graph_add(graph, sums[1 + group],
                          derivative_by(graph, energy, graph_input(graph, OP_FIRST, group)));
    }
}

static leyden_status make_from_sums(const leyden_model *model, bool of_gyration, node_id *sums,
                                    expression_programs *programs)
{
    expression_graph *graph = &programs->all.graph;
    bool has_any = false;
    for (int index = 0; index < model->num_expressions; index++) {
        const model_expression *own = &model->expressions[index];
        if (own->is_of_gyration != of_gyration)
            continue;
        expression_nodes nodes;
        TRY(model_graph_add(&programs->all, index, &nodes));
        if (of_gyration)
            add_gyration_outputs(graph, own, nodes.energy, sums);
        else
            add_pair_outputs(programs, own, &nodes, sums);
        has_any = true;
    }
    if (!has_any)
        return LEYDEN_SUCCESS;
    const int count = of_gyration             ? 1 + model->num_groups
                      : programs->has_vectors ? NUM_PAIR_OUTPUTS
                                              : PAIR_FIRST_FORCE;
    hoisted_inputs inputs;
    TRY(hoist_inputs(graph, count, sums, of_gyration, &inputs));
    for (int i = 1; of_gyration && i < count; i++)
        sums[i] = sums[i] == ZERO ? NO_NODE : sums[i];
    programs->num_uniforms = inputs.num_uniforms;
    programs->num_atom_values = inputs.num_atom_values;
    TRY(lower_to_program(graph, inputs.num_uniforms, inputs.uniforms, &programs->uniforms));
    TRY(lower_to_program(graph, inputs.num_atom_values, inputs.atom_values,
                         &programs->atom_values));
    return lower_to_program(graph, count, sums, &programs->main);
}

leyden_status make_programs(const leyden_model *model, bool of_gyration,
                            expression_programs *programs)
{
    *programs = (expression_programs){0};
    TRY(model_graph_open(model, &programs->all));
    node_id *sums = calloc((size_t)model->num_groups + NUM_PAIR_OUTPUTS, sizeof *sums);
    const leyden_status status =
        sums ? make_from_sums(model, of_gyration, sums, programs) : OUT_OF_MEMORY;
    free(sums);
    return status;
}

void release_programs(expression_programs *programs)
{
    free(programs->main.instructions);
    free(programs->atom_values.instructions);
    free(programs->uniforms.instructions);
    graph_close(&programs->all.graph);
}

void compute_uniforms(const expression_programs *programs, double uniforms[MAX_UNIFORMS])
{
    double parameters[MAX_EXPRESSION_NAMES];
    model_parameter_values(programs->all.model, parameters);
    run_program(&programs->uniforms, &(program_inputs){{parameters}}, uniforms);
}

void compute_atom_values(const expression_programs *programs, int atom, double *values)
{
    double given[MAX_EXPRESSION_NAMES];
    model_graph_values(&programs->all, atom, given);
    run_program(&programs->atom_values, &(program_inputs){{NULL, given}}, values);
}
