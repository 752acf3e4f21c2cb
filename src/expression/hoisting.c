/* Finds the parts of an expression that need not be computed for each pair. */
#include "expression/compilation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool joins_the_atoms(const expression_graph *graph, node_id a, operation op)
{
    const graph_node *own = &graph->nodes[a];
    const unsigned first = graph->nodes[own->operands[0]].depends,
                   second = graph->nodes[own->operands[1]].depends;
    return own->op == op && (first | second) == (ON_FIRST | ON_SECOND) && (first & second) == 0 &&
           first != 0 && second != 0;
}

static bool has_a_root(const expression_graph *graph, node_id a, const bool *is_not_negative)
{
    const graph_node *own = &graph->nodes[a];
    return (own->op == OP_FIRST || own->op == OP_SECOND) && is_not_negative[own->index];
}

static node_id keep_rounding(expression_graph *graph, node_id a, void *unused)
{
    (void)unused;
    const operation op = graph->nodes[a].op;
    return op == OP_TABLE || op == OP_FLOOR || op == OP_CEIL || op == OP_STEP || op == OP_DELTA
               ? a
               : NO_NODE;
}

static node_id separate_node(expression_graph *graph, node_id original, const node_id images[3],
                             void *data)
{
    const bool *is_not_negative = *(const bool **)data;
    const graph_node before = graph->nodes[original];
    if (before.op == OP_SELECT)
        return graph_select(graph, before.operands[0], images[1], images[2]);
    if (before.op == OP_POWER)
        return graph_apply(graph, OP_POWER, images[0], before.operands[1], ZERO);
    const node_id built = graph_rebuild(graph, original, images);
    const graph_node own = graph->nodes[built];
    const graph_node inner = graph->nodes[own.operands[own.op == OP_MULTIPLY]];
    const node_id a = inner.operands[0], b = inner.operands[1];
    if (own.op == OP_SQRT && joins_the_atoms(graph, own.operands[0], OP_MULTIPLY) &&
        has_a_root(graph, a, is_not_negative) && has_a_root(graph, b, is_not_negative)) {
        const node_id first = graph_function(graph, OP_SQRT, a);
        return graph_multiply(graph, first, graph_function(graph, OP_SQRT, b));
    }
    if (own.op != OP_MULTIPLY || !is_constant(graph, own.operands[0]))
        return built;
    const double factor = graph->nodes[own.operands[0]].value;
    if (!(factor > 0) ||
        !joins_the_atoms(graph, own.operands[1], inner.op == OP_ADD ? OP_ADD : OP_MULTIPLY))
        return built;
    const double each = inner.op == OP_ADD ? factor : sqrt(factor);
    const node_id first = graph_scale(graph, each, a);
    return graph_apply(graph, inner.op, first, graph_scale(graph, each, b), ZERO);
}

node_id separate_atoms(expression_graph *graph, node_id root, const bool *is_not_negative)
{
    return graph_map(graph, root,
                     (graph_visitor){keep_rounding, separate_node, (void *)&is_not_negative});
}

typedef struct hoisting {
    hoisted_inputs *inputs;
    bool atoms_stay, only_inputs, is_full;
} hoisting;

static int place_among(node_id a, node_id *known, int *count, int limit, bool *is_full)
{
    for (int i = 0; i < *count; i++)
        if (known[i] == a)
            return i;
    if (*count == limit) {
        *is_full = true;
        return 0;
    }
    known[*count] = a;
    return (*count)++;
}

static node_id hoist_node(expression_graph *graph, node_id a, void *data)
{
    hoisting *work = data;
    hoisted_inputs *inputs = work->inputs;
    const graph_node own = graph->nodes[a];
    if (work->is_full)
        return ZERO;
    if (work->only_inputs && own.height > 0)
        return NO_NODE;
    if (own.depends == ON_UNIFORM)
        return graph_input(
            graph, OP_UNIFORM,
            place_among(a, inputs->uniforms, &inputs->num_uniforms, MAX_UNIFORMS, &work->is_full));
    if (work->atoms_stay || (own.depends != ON_FIRST && own.depends != ON_SECOND))
        return NO_NODE;
    const node_id of_first = own.depends == ON_FIRST ? a : graph_swap_atoms(graph, a);
    return graph_input(graph, own.depends == ON_FIRST ? OP_FIRST : OP_SECOND,
                       place_among(of_first, inputs->atom_values, &inputs->num_atom_values,
                                   MAX_ATOM_VALUES, &work->is_full));
}

/* If too many values come out, the inputs that are in use are all that is hoisted. */
leyden_status hoist_inputs(expression_graph *graph, int num_roots, node_id *roots, bool atoms_stay,
                           hoisted_inputs *inputs)
{
    node_id *hoisted = calloc((size_t)num_roots, sizeof *hoisted);
    if (!hoisted)
        return OUT_OF_MEMORY;
    hoisting work = {.is_full = true};
    for (int attempt = 0; attempt < 2 && work.is_full; attempt++) {
        *inputs = (hoisted_inputs){0};
        work = (hoisting){inputs, atoms_stay, attempt > 0, false};
        for (int i = 0; i < num_roots; i++)
            hoisted[i] =
                graph_map(graph, roots[i], (graph_visitor){.cut = hoist_node, .data = &work});
    }
    memcpy(roots, hoisted, (size_t)num_roots * sizeof *roots);
    free(hoisted);
    if (work.is_full)
        return FAIL(
            LEYDEN_ERROR_MODEL,
            "the expressions use more than %d global parameters, or more than %d of each atom",
            MAX_UNIFORMS, MAX_ATOM_VALUES);
    return graph->status;
}
