/* The nodes of an expression graph, and the identities that keep it small. */
#include "expression/graph.h"

#include "expression/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_MULTIPLIED_POWER = 64 };

node_id graph_fail(expression_graph *graph, leyden_status status)
{
    if (graph->status == LEYDEN_SUCCESS)
        graph->status = status;
    return ZERO;
}

static uint64_t bits_of(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool are_equal(const graph_node *a, const graph_node *b)
{
    return a->op == b->op && a->index == b->index && bits_of(a->value) == bits_of(b->value) &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

/* The bucket that holds such a node, or else the free one where it belongs. */
static node_id *find_bucket(const expression_graph *graph, const graph_node *wanted)
{
    const int words[] = {wanted->op, wanted->index, wanted->operands[0], wanted->operands[1],
                         wanted->operands[2]};
    uint64_t hash = bits_of(wanted->value);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = ((hash ^ hash >> 32) + (uint64_t)words[i]) * 0x9e3779b97f4a7c15U;
    const uint64_t mask = 2 * (uint64_t)graph->capacity - 1;
    for (uint64_t place = hash >> 32;; place++) {
        node_id *bucket = &graph->buckets[place & mask];
        if (*bucket == NO_NODE || are_equal(&graph->nodes[*bucket], wanted))
            return bucket;
    }
}

static leyden_status grow(expression_graph *graph)
{
    const size_t capacity = graph->capacity > 0 ? 2 * (size_t)graph->capacity : 64;
    graph_node *nodes = realloc(graph->nodes, capacity * sizeof *nodes);
    if (nodes)
        graph->nodes = nodes;
    node_id *buckets = nodes ? malloc(2 * capacity * sizeof *buckets) : NULL;
    if (!buckets)
        return OUT_OF_MEMORY;
    free(graph->buckets);
    graph->buckets = buckets;
    graph->capacity = (int)capacity;
    for (size_t i = 0; i < 2 * capacity; i++)
        buckets[i] = NO_NODE;
    for (node_id a = 0; a < graph->count; a++)
        *find_bucket(graph, &nodes[a]) = a;
    return LEYDEN_SUCCESS;
}

static double degree_of(const expression_graph *graph, const graph_node *own)
{
    static const double of_geometry[NUM_GEOMETRY_INPUTS] = {1, -1, 2};
    if (!(own->depends & ON_DISTANCE))
        return 0;
    if (own->op == OP_GEOMETRY)
        return of_geometry[own->index];
    const graph_node *a = &graph->nodes[own->operands[0]], *b = &graph->nodes[own->operands[1]];
    switch (own->op) {
    case OP_MULTIPLY:
        return a->degree + b->degree;
    case OP_ADD:
        return a->degree == b->degree ? a->degree : NAN;
    case OP_RECIPROCAL:
        return -a->degree;
    case OP_SQRT:
        return a->degree / 2;
    case OP_POWER:
        return b->op == OP_CONSTANT ? a->degree * b->value : NAN;
    default:
        return NAN;
    }
}

static node_id intern(expression_graph *graph, graph_node own)
{
    if (graph->status != LEYDEN_SUCCESS)
        return ZERO;
    if (graph->count == MAX_NODES)
        return graph_fail(
            graph, FAIL(LEYDEN_ERROR_MODEL,
                        "with their derivatives, the expressions have more than %d operations",
                        MAX_NODES));
    if (graph->count == graph->capacity && (graph->status = grow(graph)) != LEYDEN_SUCCESS)
        return ZERO;
    node_id *bucket = find_bucket(graph, &own);
    if (*bucket != NO_NODE)
        return *bucket;
    for (int i = 0; i < count_operands(own.op); i++) {
        const graph_node *operand = &graph->nodes[own.operands[i]];
        own.depends |= operand->depends;
        const bool is_divisor = own.op == OP_RECIPROCAL || (own.op == OP_DIVIDE && i == 1);
        own.divides_by_atoms |=
            operand->divides_by_atoms || (is_divisor && operand->depends & (ON_FIRST | ON_SECOND));
        own.height = operand->height >= own.height ? operand->height + 1 : own.height;
    }
    own.degree = degree_of(graph, &own);
    graph->nodes[graph->count] = own;
    return *bucket = graph->count++;
}

leyden_status graph_open(expression_graph *graph)
{
    *graph = (expression_graph){0};
    graph_constant(graph, 0);
    graph_constant(graph, 1);
    return graph->status;
}

void graph_close(expression_graph *graph)
{
    free(graph->indices);
    free(graph->table);
    free(graph->buckets);
    free(graph->nodes);
    *graph = (expression_graph){0};
}

node_id graph_constant(expression_graph *graph, double value)
{
    return intern(graph, (graph_node){.op = OP_CONSTANT, .value = value + 0.0});
}

node_id graph_input(expression_graph *graph, operation op, int index)
{
    const unsigned depends = op == OP_UNIFORM       ? ON_UNIFORM
                             : op == OP_FIRST       ? ON_FIRST
                             : op == OP_SECOND      ? ON_SECOND
                             : index < SEPARATION_X ? ON_DISTANCE
                                                    : ON_DIRECTION;
    return intern(graph, (graph_node){.op = op, .index = index, .depends = depends});
}

node_id graph_entry(expression_graph *graph, int offset, int size, node_id place)
{
    if (graph->status == LEYDEN_SUCCESS && is_constant(graph, place))
        return graph_constant(graph,
                              look_up(graph->table + offset, size - 1, graph->nodes[place].value));
    return intern(
        graph,
        (graph_node){.op = OP_TABLE, .index = offset, .operands = {place}, .value = size - 1});
}

static node_id plain(expression_graph *graph, operation op, node_id a, node_id b, node_id c)
{
    return intern(graph, (graph_node){.op = op, .operands = {a, b, c}});
}

static bool is_geometry(const expression_graph *graph, node_id a, geometry_input which)
{
    return graph->nodes[a].op == OP_GEOMETRY && graph->nodes[a].index == (int)which;
}

static bool is_scaled(const expression_graph *graph, node_id a)
{
    return graph->nodes[a].op == OP_MULTIPLY && is_constant(graph, graph->nodes[a].operands[0]);
}

/* A constant comes first, and otherwise the earlier node. */
static void order_operands(const expression_graph *graph, node_id *a, node_id *b)
{
    if (is_constant(graph, *b) || (!is_constant(graph, *a) && *b < *a)) {
        const node_id first = *b;
        *b = *a;
        *a = first;
    }
}

static node_id product(expression_graph *graph, node_id a, node_id b)
{
    order_operands(graph, &a, &b);
    if (is_constant(graph, a) && is_scaled(graph, b)) {
        const graph_node scaled = graph->nodes[b];
        a = graph_constant(graph, graph->nodes[a].value * graph->nodes[scaled.operands[0]].value);
        b = scaled.operands[1];
    }
    if (a == ZERO || a == ONE)
        return a == ZERO ? ZERO : b;
    if (a == b && is_geometry(graph, a, DISTANCE))
        return graph_input(graph, OP_GEOMETRY, SQUARED_DISTANCE);
    return plain(graph, OP_MULTIPLY, a, b, ZERO);
}

/* Powers and multiples of r become those of 1/r, which the kernels have anyway. */
static node_id reciprocal(expression_graph *graph, node_id a,
                          int depth) /* NOLINT(misc-no-recursion) */
{
    const graph_node own = graph->nodes[a];
    if (own.op == OP_CONSTANT)
        return graph_constant(graph, 1 / own.value);
    if (own.op == OP_GEOMETRY && own.depends == ON_DISTANCE) {
        const node_id inverse = graph_input(
            graph, OP_GEOMETRY, own.index == INVERSE_DISTANCE ? DISTANCE : INVERSE_DISTANCE);
        return own.index == SQUARED_DISTANCE ? product(graph, inverse, inverse) : inverse;
    }
    if (own.op != OP_MULTIPLY || own.depends != ON_DISTANCE || isnan(own.degree) || depth == 0)
        return plain(graph, OP_RECIPROCAL, a, ZERO, ZERO);
    const node_id first = reciprocal(graph, own.operands[0], depth - 1);
    return product(
        graph, first,
        own.operands[1] == own.operands[0] ? first : reciprocal(graph, own.operands[1], depth - 1));
}

static node_id inverse_of(expression_graph *graph, node_id a)
{
    return reciprocal(graph, a, 8);
}

/* By squaring from the highest bit down, so that x^12 is the square of x^6. */
static node_id whole_power(expression_graph *graph, node_id base, int exponent)
{
    if (exponent < 0)
        base = inverse_of(graph, base);
    node_id power = ONE;
    for (int bit = LARGEST_MULTIPLIED_POWER; bit > 0; bit /= 2) {
        power = product(graph, power, power);
        if (abs(exponent) & bit)
            power = product(graph, power, base);
    }
    return power;
}

static node_id power_of(expression_graph *graph, node_id base, node_id exponent)
{
    const double value = graph->nodes[exponent].value;
    if (is_constant(graph, exponent) && value == 0.5)
        return plain(graph, OP_SQRT, base, ZERO, ZERO);
    if (is_constant(graph, exponent) && value == rint(value) &&
        fabs(value) <= LARGEST_MULTIPLIED_POWER)
        return whole_power(graph, base, (int)value);
    return plain(graph, OP_POWER, base, exponent, ZERO);
}

node_id graph_apply(expression_graph *graph, operation op, node_id a, node_id b, node_id c)
{
    if (graph->status != LEYDEN_SUCCESS)
        return ZERO;
    b = count_operands(op) > 1 ? b : ZERO;
    c = count_operands(op) > 2 ? c : ZERO;
    const graph_node *nodes = graph->nodes;
    if (is_constant(graph, a) && is_constant(graph, b) && is_constant(graph, c))
        return graph_constant(graph, operate(op, nodes[a].value, nodes[b].value, nodes[c].value));
    switch (op) {
    case OP_ADD:
        order_operands(graph, &a, &b);
        return a == ZERO ? b : plain(graph, op, a, b, c);
    case OP_MULTIPLY:
        return product(graph, a, b);
    case OP_RECIPROCAL:
        return inverse_of(graph, a);
    case OP_POWER:
        return power_of(graph, a, b);
    case OP_DIVIDE: /* a quotient of parameters stays exact, as an index needs it */
        if ((nodes[a].depends | nodes[b].depends) & (ON_DISTANCE | ON_DIRECTION))
            return product(graph, a, inverse_of(graph, b));
        return a == ZERO || b == ONE ? a : plain(graph, op, a, b, c);
    case OP_SELECT:
        if (is_constant(graph, a) || b == c)
            return a == ZERO ? c : b;
        return plain(graph, op, a, b, c);
    default:
        return plain(graph, op, a, b, c);
    }
}

node_id graph_function(expression_graph *graph, operation op, node_id a)
{
    return graph_apply(graph, op, a, ZERO, ZERO);
}

node_id graph_add(expression_graph *graph, node_id a, node_id b)
{
    return graph_apply(graph, OP_ADD, a, b, ZERO);
}

node_id graph_subtract(expression_graph *graph, node_id a, node_id b)
{
    return graph_add(graph, a, graph_scale(graph, -1, b));
}

node_id graph_multiply(expression_graph *graph, node_id a, node_id b)
{
    return graph_apply(graph, OP_MULTIPLY, a, b, ZERO);
}

node_id graph_scale(expression_graph *graph, double factor, node_id a)
{
    return graph_multiply(graph, graph_constant(graph, factor), a);
}

node_id graph_offset(expression_graph *graph, node_id a, double term)
{
    return graph_add(graph, graph_constant(graph, term), a);
}

node_id graph_select(expression_graph *graph, node_id condition, node_id if_not_zero,
                     node_id if_zero)
{
    return graph_apply(graph, OP_SELECT, condition, if_not_zero, if_zero);
}

node_id graph_rebuild(expression_graph *graph, node_id like, const node_id operands[3])
{
    const graph_node own = graph->nodes[like];
    if (count_operands(own.op) == 0)
        return like;
    if (own.op == OP_TABLE)
        return graph_entry(graph, own.index, (int)own.value + 1, operands[0]);
    return graph_apply(graph, own.op, operands[0], operands[1], operands[2]);
}

node_id graph_map(expression_graph *graph, node_id root, graph_visitor visitor)
{
    enum { UNUSED = -2 };
    node_id *images =
        graph->status == LEYDEN_SUCCESS ? malloc(((size_t)root + 1) * sizeof *images) : NULL;
    if (!images)
        return graph->status == LEYDEN_SUCCESS ? graph_fail(graph, OUT_OF_MEMORY) : ZERO;
    for (node_id a = 0; a <= root; a++)
        images[a] = a == root ? NO_NODE : UNUSED;
    for (node_id a = root; a >= 0; a--) {
        if (images[a] == NO_NODE && visitor.cut)
            images[a] = visitor.cut(graph, a, visitor.data);
        for (int i = 0; images[a] == NO_NODE && i < count_operands(graph->nodes[a].op); i++)
            images[graph->nodes[a].operands[i]] = NO_NODE;
    }
    for (node_id a = 0; a <= root; a++) {
        if (images[a] != NO_NODE)
            continue;
        node_id operands[3] = {ZERO, ZERO, ZERO};
        for (int i = 0; i < count_operands(graph->nodes[a].op); i++)
            operands[i] = images[graph->nodes[a].operands[i]];
        images[a] = visitor.build ? visitor.build(graph, a, operands, visitor.data)
                                  : graph_rebuild(graph, a, operands);
    }
    const node_id image = images[root];
    free(images);
    return image;
}

static node_id swap_input(expression_graph *graph, node_id original, void *unused)
{
    (void)unused;
    const graph_node own = graph->nodes[original];
    if (!(own.depends & (ON_FIRST | ON_SECOND | ON_DIRECTION)))
        return original;
    if (own.op == OP_FIRST || own.op == OP_SECOND)
        return graph_input(graph, own.op == OP_FIRST ? OP_SECOND : OP_FIRST, own.index);
    return own.op == OP_GEOMETRY ? graph_scale(graph, -1, original) : NO_NODE;
}

node_id graph_swap_atoms(expression_graph *graph, node_id root)
{
    return graph_map(graph, root, (graph_visitor){.cut = swap_input});
}
