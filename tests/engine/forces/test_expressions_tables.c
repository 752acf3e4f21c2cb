/* Discrete tables, and splines against a dense solve of their defining conditions. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/laws.h"

enum { TYPES = 5, MAX_POINTS = 9, UNKNOWNS = 4 * (MAX_POINTS - 1) };

static law_system *build_mixture(bool is_tiny)
{
    static const fluid_recipe recipes[] = {{200, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.55,
                                            .box = {2.8, 0, 0, 0.4, 2.8, 0, 0, 0.5, 2.8}, 0.5},
                                           {45, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.55,
                                            .box = {1.2, 0, 0, 0, 1.2, 0, 0, 0, 1.3}}};
    law_system *laws = laws_create(build_fluid(recipes[is_tiny]));
    laws->value_names[0] = "type";
    for (int i = 0; i < laws->system->num_atoms; i++) {
        laws->system->charges[i] = laws->system->epsilons[i] = 0;
        laws->values[i][0] = i % TYPES;
    }
    laws_weigh_pairs(laws, 0.26);
    return laws;
}

/* Type 0 feels nothing, and type 1 not itself. */
static double height(int a, int b)
{
    return a * b < 2 ? 0 : 100 + 7 * a * b + a + b;
}

static double range(int a, int b)
{
    return 0.05 + 0.01 * a + 0.003 * b;
}

static void add_tables(leyden_model *model)
{
    double heights[TYPES * TYPES], ranges[TYPES * (TYPES + 2)], depths[TYPES];
    for (int a = 0; a < TYPES; a++) {
        depths[a] = a * a;
        for (int b = 0; b < TYPES; b++)
            heights[a + TYPES * b] = height(a, b);
        for (int b = 0; b < TYPES + 2; b++)
            ranges[a + TYPES * b] = range(a, b);
    }
    assert_success(leyden_model_add_table(model, 0, "A", TYPES, TYPES, heights));
    assert_success(leyden_model_add_table(model, 0, "rho", TYPES, TYPES + 2, ranges));
    assert_success(leyden_model_add_table(model, 0, "depth", TYPES, 0, depths));
}

static long double by_types(const law_pair *pair)
{
    const int a = (int)pair->first[0], b = (int)pair->second[0];
    return height(a, b) * expl(-pair->r / range(a < b ? a : b, (a < b ? b : a) + 2)) -
           a * a * b * b / (100 * pair->r);
}

START_TEST(tables_by_type_match_the_double_loop)
{
    law_system *laws = build_mixture(_i);
    laws->laws[laws->num_laws++] =
        (test_law){"A(type1, type2)*exp(-r/rho(min(type1, type2), max(type1, type2) + 2)) - "
                   "depth(type1 + 0.4)*depth(type2 - 0.4)/(100*r)",
                   .energy = by_types};
    laws->finish_model = add_tables;
    assert_laws_are_right(laws, NUM_PRECISIONS);
    laws_destroy(laws);
}
END_TEST

typedef struct spline {
    int count;
    double low, high, values[MAX_POINTS];
    bool is_periodic;
    long double terms[UNKNOWNS]; /* of each interval's cubic, in x less its first point */
} spline;

static spline splines[] = {
    {9, 0.1, 0.7, {5, 3, -1, -2, 0.5, 1, -0.3, 0.2, 0}, .is_periodic = false},
    {6, 0.3, 0.45, {0, 1, -0.5, 0.3, 0.7, 0}, .is_periodic = false},
    {2, 0, 1, {2, -1}, .is_periodic = false},
    {7, 0.35, 0.48, {1, 0.4, -0.8, -0.2, 0.9, 1.3, 1}, .is_periodic = true},
    {3, -1, -0.7, {0.5, 2, 0.5}, .is_periodic = true}};
enum { NUM_SPLINES = sizeof splines / sizeof *splines };

/* Adds to a row a derivative of one interval's cubic at x. */
static void add_condition(long double *row, int interval, int order, long double x, int sign)
{
    for (int power = order; power < 4; power++) {
        long double term = sign * powl(x, power - order);
        for (int factor = 0; factor < order; factor++)
            term *= power - factor;
        row[4 * interval + power] += term;
    }
}

static void eliminate(int size, long double rows[][UNKNOWNS + 1], long double *solution)
{
    int pivots[UNKNOWNS] = {0};
    bool is_used[UNKNOWNS] = {false};
    for (int column = 0; column < size; column++) {
        int best = 0;
        for (int row = 0; row < size; row++)
            if (is_used[best] ||
                (!is_used[row] && fabsl(rows[row][column]) > fabsl(rows[best][column])))
                best = row;
        is_used[pivots[column] = best] = true;
        for (int row = 0; row < size; row++) {
            const long double factor = row == best ? 0 : rows[row][column] / rows[best][column];
            for (int entry = 0; entry <= UNKNOWNS; entry++)
                rows[row][entry] -= factor * rows[best][entry];
        }
    }
    for (int column = 0; column < size; column++)
        solution[column] = rows[pivots[column]][UNKNOWNS] / rows[pivots[column]][column];
}

static void solve_spline(spline *own)
{
    const int intervals = own->count - 1;
    const long double width = ((long double)own->high - own->low) / intervals;
    long double rows[UNKNOWNS][UNKNOWNS + 1] = {{0}};
    for (int i = 0, row = 0; i < intervals; i++) {
        for (int end = 0; end < 2; end++, row++) {
            add_condition(rows[row], i, 0, end * width, 1);
            rows[row][UNKNOWNS] = own->values[i + end];
        }
        for (int order = 1; order <= 2; order++, row++) {
            if (i + 1 < intervals || own->is_periodic) {
                add_condition(rows[row], i, order, width, 1);
                add_condition(rows[row], (i + 1) % intervals, order, 0, -1);
            } else {
                add_condition(rows[row], order == 1 ? 0 : i, 2, order == 1 ? 0 : width, 1);
            }
        }
    }
    eliminate(4 * intervals, rows, own->terms);
}

static long double spline_of_distance(const law_pair *pair)
{
    const spline *own = pair->data;
    const long double period = (long double)own->high - own->low, width = period / (own->count - 1);
    long double x = pair->r - own->low;
    if (own->is_periodic)
        x -= period * floorl(x / period);
    if (x < 0 || x >= period)
        return 0;
    const long double *terms = &own->terms[4 * (int64_t)(x / width)], t = fmodl(x, width);
    return terms[0] + t * (terms[1] + t * (terms[2] + t * terms[3]));
}

static void add_splines(leyden_model *model)
{
    for (int s = 0; s < NUM_SPLINES; s++)
        assert_success(leyden_model_add_spline(model, s, "f", splines[s].count, splines[s].values,
                                               splines[s].low, splines[s].high,
                                               splines[s].is_periodic));
}

/* Natural ones of which one ends within the cutoff and one is a line, and periodic ones. */
START_TEST(splines_match_a_dense_solve)
{
    law_system *laws = build_mixture(_i);
    for (int s = 0; s < NUM_SPLINES; s++) {
        solve_spline(&splines[s]);
        laws->laws[laws->num_laws++] =
            (test_law){"f(r)", .energy = spline_of_distance, .data = &splines[s]};
    }
    laws->finish_model = add_splines;
    assert_laws_are_right(laws, NUM_PRECISIONS);
    laws_destroy(laws);
}
END_TEST

/* The second has no force but where the index jumps. */
START_TEST(an_index_that_leaves_its_table_fails_the_evaluation)
{
    test_system *system = system_create(2);
    system->method = LEYDEN_METHOD_NO_CUTOFF;
    leyden_model *model = system_model(system);
    assert_success(leyden_model_add_pair_expression(model, _i ? "shell(10*r)" : "r*shell(10*r)"));
    assert_success(leyden_model_add_table(model, 0, "shell", 3, 0, (const double[]){5, 6, 7}));
    leyden_context *context = context_of_model(model, host_options(LEYDEN_PRECISION_MIXED));
    system->positions[1][0] = 0.26;
    assert_status(leyden_evaluate(context, NULL, system->positions, FORCES_AND_ENERGY),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_has("table");
    system->positions[1][0] = 0.24;
    results *values = host_evaluate(context, system);
    assert_near(values->energies[LEYDEN_TERM_TOTAL], _i ? 7 : 7 * 0.24, 1e-6);
    results_destroy(values);
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("expressions_tables");
    TCase *tests = tcase_create("expressions_tables");
    tcase_add_loop_test(tests, tables_by_type_match_the_double_loop, 0, 2);
    tcase_add_loop_test(tests, splines_match_a_dense_solve, 0, 2);
    tcase_add_loop_test(tests, an_index_that_leaves_its_table_fails_the_evaluation, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
