/* Tabulated functions. A spline is stored as the four coefficients of each interval, in the
 * interval's own coordinate from 0 to 1. */
#include "expression/tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Solves c[i - 1] + 4 c[i] + c[i + 1] = right[i] in place for 0 < i < last, with c = 0 at both
 * ends. `pivots` is scratch. */
static void solve_inner_points(int last, double *right, double *pivots)
{
    right[0] = right[last] = pivots[0] = 0;
    for (int i = 1; i < last; i++) {
        pivots[i] = 1 / (4 - pivots[i - 1]);
        right[i] = (right[i] - right[i - 1]) * pivots[i];
    }
    for (int i = last - 1; i > 0; i--)
        right[i] -= pivots[i] * right[i + 1];
}

/* A sixth of the second derivative at each point. A natural spline's is zero at the ends; a
 * periodic one adds the answer to equal end values, as much as makes the slopes meet. */
static void find_curvatures(const tabulated_function *spline, double *curvatures, double *scratch)
{
    const int last = spline->sizes[0] - 1;
    const double *y = spline->values;
    double *answer = scratch + last + 1;
    for (int i = 1; i < last; i++)
        curvatures[i] = y[i - 1] - 2 * y[i] + y[i + 1];
    solve_inner_points(last, curvatures, scratch);
    if (!spline->is_periodic)
        return;
    answer[1] -= 1;
    answer[last - 1] -= 1;
    solve_inner_points(last, answer, scratch);
    answer[0] = answer[last] = 1;
    const double at_ends = (y[last - 1] - 2 * y[0] + y[1] - curvatures[1] - curvatures[last - 1]) /
                           (4 + answer[1] + answer[last - 1]);
    for (int i = 0; i <= last; i++)
        curvatures[i] += at_ends * answer[i];
}

static leyden_status fit_spline(const tabulated_function *spline, double *terms)
{
    const size_t count = (size_t)spline->sizes[0];
    double *c = calloc(3 * count, sizeof *c);
    if (!c)
        return OUT_OF_MEMORY;
    find_curvatures(spline, c, c + count);
    const double *y = spline->values;
    for (size_t i = 0; i + 1 < count; i++) {
        const double own[4] = {y[i], y[i + 1] - y[i] - 2 * c[i] - c[i + 1], 3 * c[i],
                               c[i + 1] - c[i]};
        memcpy(terms + 4 * i, own, sizeof own);
    }
    free(c);
    return LEYDEN_SUCCESS;
}

static size_t count_entries(const tabulated_function *function)
{
    return function->is_spline ? 4 * (count_values(function) - 1) : count_values(function);
}

int store_function(expression_graph *graph, const tabulated_function *function)
{
    const size_t offset = (size_t)graph->table_size, count = count_entries(function);
    if (graph->status != LEYDEN_SUCCESS)
        return 0;
    if (offset + count > MAX_TABLE_ENTRIES)
        return graph_fail(graph, FAIL(LEYDEN_ERROR_MODEL,
                                      "with \"%s\", the tables have more than %d entries",
                                      function->name, MAX_TABLE_ENTRIES));
    double *table = realloc(graph->table, (offset + count) * sizeof *table);
    if (!table)
        return graph_fail(graph, OUT_OF_MEMORY);
    graph->table = table;
    graph->table_size += (int)count;
    if (function->is_spline)
        graph->status = fit_spline(function, table + offset);
    else
        memcpy(table + offset, function->values, count * sizeof *table);
    return (int)offset;
}

/* 1 from `low` to `high`, and else 0. */
static node_id is_within(expression_graph *graph, node_id x, double low, double high)
{
    const node_id above = graph_function(graph, OP_STEP, graph_offset(graph, x, -low));
    return graph_multiply(
        graph, above,
        graph_function(graph, OP_STEP, graph_offset(graph, graph_scale(graph, -1, x), high)));
}

static node_id call_spline(expression_graph *graph, const tabulated_function *spline, int offset,
                           node_id x)
{
    const int intervals = spline->sizes[0] - 1;
    node_id place = graph_scale(graph, intervals / (spline->high - spline->low),
                                graph_offset(graph, x, -spline->low));
    if (spline->is_periodic) {
        const node_id periods =
            graph_function(graph, OP_FLOOR, graph_scale(graph, 1.0 / intervals, place));
        place = graph_add(graph, place, graph_scale(graph, -intervals, periods));
    }
    node_id interval =
        graph_apply(graph, OP_MAX, graph_function(graph, OP_FLOOR, place), ZERO, ZERO);
    interval = graph_apply(graph, OP_MIN, interval, graph_constant(graph, intervals - 1), ZERO);
    const node_id t = graph_subtract(graph, place, interval),
                  first = graph_scale(graph, 4, interval);
    node_id value = ZERO;
    for (int power = 3; power >= 0; power--) {
        const node_id term = graph_entry(graph, offset + power, 4 * intervals - 3, first);
        value = graph_add(graph, graph_multiply(graph, value, t), term);
    }
    return spline->is_periodic
               ? value
               : graph_select(graph, is_within(graph, x, spline->low, spline->high), value, ZERO);
}

static void note_index(expression_graph *graph, table_index index)
{
    if (graph->status != LEYDEN_SUCCESS)
        return;
    for (const table_index *known = graph->indices;
         known && known < graph->indices + graph->num_indices; known++)
        if (known->argument == index.argument && known->size <= index.size)
            return;
    table_index *indices =
        realloc(graph->indices, ((size_t)graph->num_indices + 1) * sizeof *indices);
    if (!indices) {
        graph_fail(graph, OUT_OF_MEMORY);
        return;
    }
    graph->indices = indices;
    indices[graph->num_indices++] = index;
}

node_id call_function(expression_graph *graph, const tabulated_function *function, int offset,
                      const node_id arguments[2])
{
    if (function->is_spline)
        return call_spline(graph, function, offset, arguments[0]);
    node_id place = ZERO, is_valid = ONE;
    for (int i = 0; i < count_arguments(function); i++) {
        const node_id index =
            graph_function(graph, OP_FLOOR, graph_offset(graph, arguments[i], 0.5));
        const unsigned depends = graph->nodes[index].depends;
        note_index(graph, (table_index){index, function->sizes[i], function->name});
        if (depends != 0 && depends != ON_FIRST && depends != ON_SECOND)
            is_valid =
                graph_multiply(graph, is_valid, is_within(graph, index, 0, function->sizes[i] - 1));
        place = graph_add(graph, place, graph_scale(graph, i == 0 ? 1 : function->sizes[0], index));
    }
    const node_id entry = graph_entry(graph, offset, (int)count_values(function), place);
    return graph_select(graph, is_valid, entry, graph_constant(graph, NAN));
}
