/* Analytic derivatives, by the chain rule over each node once. */
#include "expression/arithmetic.h"
#include "expression/compilation.h"

/* 1 + sign a^2 */
static node_id one_and_square(expression_graph *graph, double sign, node_id a)
{
    return graph_offset(graph, graph_scale(graph, sign, graph_multiply(graph, a, a)), 1);
}

/* f'(a), where `value` is f(a). */
static node_id slope_of(expression_graph *graph, operation op, node_id a, node_id value)
{
    const double sign = op == OP_ACOS || op == OP_ERFC ? -1 : 1;
    switch (op) {
    case OP_RECIPROCAL:
        return graph_scale(graph, -1, graph_multiply(graph, value, value));
    case OP_SQRT:
        return graph_scale(graph, 0.5, graph_function(graph, OP_RECIPROCAL, value));
    case OP_EXP:
        return value;
    case OP_LOG:
        return graph_function(graph, OP_RECIPROCAL, a);
    case OP_SIN:
        return graph_function(graph, OP_COS, a);
    case OP_COS:
        return graph_scale(graph, -1, graph_function(graph, OP_SIN, a));
    case OP_TAN:
        return one_and_square(graph, 1, value);
    case OP_ASIN:
    case OP_ACOS:
        return graph_scale(
            graph, sign,
            graph_function(graph, OP_RECIPROCAL,
                           graph_function(graph, OP_SQRT, one_and_square(graph, -1, a))));
    case OP_ATAN:
        return graph_function(graph, OP_RECIPROCAL, one_and_square(graph, 1, a));
    case OP_SINH:
        return graph_function(graph, OP_COSH, a);
    case OP_COSH:
        return graph_function(graph, OP_SINH, a);
    case OP_TANH:
        return one_and_square(graph, -1, value);
    case OP_ERF:
    case OP_ERFC:
        return graph_scale(
            graph, sign * TWO_OVER_ROOT_PI,
            graph_function(graph, OP_EXP, graph_scale(graph, -1, graph_multiply(graph, a, a))));
    case OP_ABS:
        return graph_offset(graph, graph_scale(graph, 2, graph_function(graph, OP_STEP, a)), -1);
    default:
        return ZERO;
    }
}

/* a da + b db */
static node_id combine(expression_graph *graph, node_id a, node_id da, node_id b, node_id db)
{
    const node_id first = graph_multiply(graph, a, da), second = graph_multiply(graph, b, db);
    return first == second ? graph_scale(graph, 2, first) : graph_add(graph, first, second);
}

/* a b, and zero where a is zero even if b is not finite. */
static node_id strong_product(expression_graph *graph, node_id a, node_id b)
{
    return graph_select(graph, a, graph_multiply(graph, a, b), ZERO);
}

/* sqrt(max(0, x)) is flat where the root's slope is infinite, and so is exp(-r / rho) for atoms
 * whose rho is zero. */
static node_id chain_function(expression_graph *graph, node_id value, node_id da)
{
    const graph_node own = graph->nodes[value];
    if (da == ZERO)
        return ZERO;
    const node_id slope = slope_of(graph, own.op, own.operands[0], value);
    if (own.op == OP_SQRT || own.op == OP_ASIN || own.op == OP_ACOS)
        return strong_product(graph, da, slope);
    if (own.op == OP_EXP && graph->nodes[da].divides_by_atoms)
        return strong_product(graph, slope, da);
    return graph_multiply(graph, slope, da);
}

static node_id chain(expression_graph *graph, node_id value, const node_id changes[3], void *unused)
{
    (void)unused;
    const graph_node own = graph->nodes[value];
    const node_id a = own.operands[0], b = own.operands[1], da = changes[0], db = changes[1];
    switch (own.op) {
    case OP_ADD:
        return graph_add(graph, da, db);
    case OP_MULTIPLY:
        return combine(graph, b, da, a, db);
    case OP_DIVIDE:
        return graph_apply(graph, OP_DIVIDE,
                           graph_subtract(graph, da, graph_multiply(graph, value, db)), b, ZERO);
    case OP_POWER: {
        const node_id lower = graph_apply(graph, OP_POWER, a, graph_offset(graph, b, -1), ZERO);
        const node_id by_base = strong_product(graph, da, graph_multiply(graph, b, lower));
        const node_id by_exponent = graph_multiply(graph, graph_function(graph, OP_LOG, a), db);
        return graph_add(graph, by_base, strong_product(graph, value, by_exponent));
    }
    case OP_ATAN2: {
        const node_id cross = combine(graph, b, da, graph_scale(graph, -1, a), db);
        return graph_apply(graph, OP_DIVIDE, cross, combine(graph, a, a, b, b), ZERO);
    }
    case OP_MIN:
    case OP_MAX: {
        const node_id a_is_more = graph_function(graph, OP_STEP, graph_subtract(graph, a, b));
        return graph_select(graph, a_is_more, own.op == OP_MAX ? da : db,
                            own.op == OP_MAX ? db : da);
    }
    case OP_SELECT:
        return graph_select(graph, a, db, changes[2]);
    default:
        return chain_function(graph, value, da);
    }
}

static node_id cut_at_input(expression_graph *graph, node_id value, void *data)
{
    const node_id input = *(const node_id *)data;
    if (value == input)
        return ONE;
    return graph->nodes[value].depends & graph->nodes[input].depends ? NO_NODE : ZERO;
}

node_id derivative_by(expression_graph *graph, node_id root, node_id input)
{
    return graph_map(graph, root, (graph_visitor){cut_at_input, chain, &input});
}

static node_id cut_at_powers(expression_graph *graph, node_id value, void *unused)
{
    (void)unused;
    const double degree = graph->nodes[value].degree;
    return isnan(degree) ? NO_NODE : graph_scale(graph, degree, value);
}

node_id derivative_by_log_distance(expression_graph *graph, node_id root)
{
    return graph_map(graph, root, (graph_visitor){cut_at_powers, chain, NULL});
}
