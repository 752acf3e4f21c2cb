/* The programs that expressions become, run on the host: random ones, odd ones and long ones. */
#include "suite.h"

#include "support/assertions.h"
#include "support/random_expression.h"

#include "expression/arithmetic.h"
#include "expression/parser.h"
#include "model/expression_programs.h"

#include <stdio.h>
#include <stdlib.h>

static const double first[2] = {0.7, 1.3}, second[2] = {1.1, 0.6}, globals[1] = {0.83};
static const law_pair usual_pair = {first, second, globals, {0.2, -0.3, 0.6}, .r = 0.7};

/* Two atoms with the pair's a and b, and the global k. */
static leyden_model *model_of(const char *text, const law_pair *pair)
{
    leyden_model *model = NULL;
    if (leyden_model_create(2, &model) ||
        leyden_model_set_method(model, LEYDEN_METHOD_REACTION_FIELD, 2) ||
        leyden_model_add_pair_expression(model, text) ||
        leyden_model_set_parameter(model, "k", pair->globals[0]) ||
        leyden_model_set_atom_parameter(model, 0, "a",
                                        (const double[]){pair->first[0], pair->second[0]}) ||
        leyden_model_set_atom_parameter(model, 0, "b",
                                        (const double[]){pair->first[1], pair->second[1]}))
        ck_abort_msg("%.200s: %s", text, leyden_error_message());
    return model;
}

typedef struct outcome {
    double energy, force[3]; /* on the first atom */
    int num_instructions;
} outcome;

static outcome run_and_destroy(leyden_model *model, const law_pair *pair)
{
    expression_programs programs;
    if (model_check_expression(model, 0) || make_programs(model, false, &programs))
        ck_abort_msg("%.200s: %s", model->expressions[0].energy, leyden_error_message());
    double uniforms[MAX_UNIFORMS], values[2][MAX_ATOM_VALUES], outputs[NUM_PAIR_OUTPUTS] = {0};
    compute_uniforms(&programs, uniforms);
    compute_atom_values(&programs, 0, values[0]);
    compute_atom_values(&programs, 1, values[1]);
    const real3 d = {(double)pair->d[0], (double)pair->d[1], (double)pair->d[2]};
    const pair_geometry geometry = describe_geometry(d, squared_norm(d), 1 / sqrt(squared_norm(d)));
    run_program(&programs.main, &(program_inputs){{uniforms, values[0], values[1], geometry.of}},
                outputs);
    outcome result = {outputs[PAIR_ENERGY], .num_instructions = programs.main.count};
    for (int x = 0; x < 3; x++)
        result.force[x] =
            outputs[PAIR_CENTRAL_FORCE] * (double)pair->d[x] + outputs[PAIR_FIRST_FORCE + x];
    release_programs(&programs);
    leyden_model_destroy(model);
    return result;
}

static law_pair moved(law_pair pair, int axis, long double step)
{
    pair.d[axis] += step;
    pair.r = sqrtl(pair.d[0] * pair.d[0] + pair.d[1] * pair.d[1] + pair.d[2] * pair.d[2]);
    return pair;
}

/* Returns the number of instructions. */
static int check_and_destroy(leyden_model *model, const char *text,
                             long double (*energy)(const law_pair *), const law_pair *pair)
{
    const outcome actual = run_and_destroy(model, pair);
    const double expected = (double)energy(pair);
    if (!(fabs(actual.energy - expected) < 1e-12 * (1 + fabs(expected))))
        ck_abort_msg("%.900s is %.17g, not %.17g", text, actual.energy, expected);
    for (int x = 0; x < 3; x++) {
        const law_pair up = moved(*pair, x, 1e-7L), down = moved(*pair, x, -1e-7L);
        const double force = (double)((energy(&down) - energy(&up)) / 2e-7L);
        if (!(fabs(actual.force[x] - force) < 1e-8 * (1 + fabs(force))))
            ck_abort_msg("%.900s has the force %.17g, not %.17g", text, actual.force[x], force);
    }
    return actual.num_instructions;
}

START_TEST(random_expressions_match_their_trees_and_finite_differences)
{
    random_stream stream = {(uint64_t)_i};
    for (int n = 0; n < 100; n++) {
        random_expression tree;
        double values[5];
        for (int v = 0; v < 5; v++)
            values[v] = random_between(&stream, n % 2 ? -1.5 : 0, 1.5);
        law_pair pair = {values, values + 2, values + 4, .data = &tree};
        for (int x = 0; x < 3; x++)
            pair = moved(pair, x, random_between(&stream, x ? -0.8 : 0.2, 0.8));
        make_random_expression(&stream, _i, n % 3 == 0, 1, &pair, &tree);
        check_and_destroy(model_of(tree.text, &pair), tree.text, random_expression_energy, &pair);
    }
}
END_TEST

static const struct {
    const char *text;
    double value;
} odd_ones[] = {{"-2^2", -4},
                {"2^3^2", 512},
                {"2^-1*4", 2},
                {"8/4/2 - 3 - 2", -4},
                {"1 - -+-1", 0},
                {".5e1 + 5.E-1", 5.5},
                {"step(0) + 2*delta(0) + 4*step(-1e-300)", 3},
                {"r^0 + (r - r)^0", 2},
                {" x\t*\ny ;; x = 2*y ; y=3; ", 18},
                {"x; y = 3; x = y + 1", 4},
                {"x; x = x*2; x = 5", 10},
                {"k; k = k + 1", 1.83},
                {"\xcf\x83\xc2\xa0* r; \xcf\x83 = 10", 7},
                {"r; unused = unknown", 0.7},
                {"select(step(r - 1), sqrt(r - 1), 3)", 3},
                {"(r - 1.7)^(2*(n1*n2)); n1 = ceil(a1/2); n2 = ceil(a2/2)", 1},
                {"sqrt(max(0, r - 1))", 0},
                {"max(0, r - 1)^0.75 + acos(min(1, 2*r))", 0},
                {"sqrt(step(a1 - 1)*step(a2 - 1)*(1 + r))", 0},
                {"step(a1 - 1)*step(a2 - 1)*exp(-r/(floor(a1)*floor(a2)))", 0}};

START_TEST(odd_expressions_have_their_values_and_finite_forces)
{
    const outcome actual = run_and_destroy(model_of(odd_ones[_i].text, &usual_pair), &usual_pair);
    assert_near(actual.energy, odd_ones[_i].value, 1e-13);
    ck_assert_msg(isfinite(actual.force[0]), "%s has no finite force", odd_ones[_i].text);
}
END_TEST

/* The format `count` times over, with # for the number of the time from 0 and @ for that from 1. */
static const char *repeat(const char *head, const char *format, int count, const char *tail)
{
    static char text[MAX_EXPRESSION_LENGTH + 1];
    size_t length = (size_t)snprintf(text, sizeof text, "%s", head);
    for (int n = 0; n < count; n++)
        for (const char *c = format; *c && length + 16 < sizeof text; c++)
            length +=
                (size_t)(*c == '#' || *c == '@' ? snprintf(text + length, 16, "%d", n + (*c == '@'))
                                                : snprintf(text + length, 16, "%c", *c));
    (void)snprintf(text + length, sizeof text - length, "%s", tail);
    return text;
}

enum { NUM_DEFINITIONS = 240, NUM_TERMS_IN_A_SUM = 300 };

static long double iterated(const law_pair *pair)
{
    long double x = pair->r;
    for (int n = 0; n < NUM_DEFINITIONS; n++)
        x = x + sinl(x) * cosl(x) / (200 + x * x);
    return x;
}

START_TEST(definitions_that_each_use_the_next_five_times_stay_small)
{
    const char *text =
        repeat("x0", "; x# = x@ + sin(x@)*cos(x@)/(200 + x@*x@)", NUM_DEFINITIONS, "; x240 = r");
    const law_pair pair = moved(usual_pair, 0, 0);
    ck_assert_int_lt(check_and_destroy(model_of(text, &pair), text, iterated, &pair),
                     40 * NUM_DEFINITIONS);
}
END_TEST

static long double long_sum(const law_pair *pair)
{
    long double sum = 0;
    for (int n = 1; n <= NUM_TERMS_IN_A_SUM; n++)
        sum += expl(-pair->r / n) * sinl(n * pair->r / 100) / n;
    return sum;
}

static long double function_of_sum(const law_pair *pair)
{
    return long_sum(pair) * long_sum(pair) * pair->d[0] * pair->d[1] / pair->r;
}

static long double long_product(const law_pair *pair)
{
    long double product = 1;
    for (int n = 1; n <= NUM_TERMS_IN_A_SUM; n++)
        product *= 1 + expl(-n * pair->r / 50) / n;
    return product;
}

/* Energy and force share each term, and there are more terms than registers. */
START_TEST(long_sums_and_products_fit_the_registers)
{
    static const struct {
        const char *head, *format;
        long double (*energy)(const law_pair *);
    } cases[] = {{"0", "+exp(-r/@)*sin(@*r/100)/@", long_sum},
                 {"s^2*dx*dy/r; s = 0", "+exp(-r/@)*sin(@*r/100)/@", function_of_sum},
                 {"1", "*(1 + exp(-@*r/50)/@)", long_product}};
    const char *text = repeat(cases[_i].head, cases[_i].format, NUM_TERMS_IN_A_SUM, "");
    const law_pair pair = moved(usual_pair, 0, 0);
    check_and_destroy(model_of(text, &pair), text, cases[_i].energy, &pair);
}
END_TEST

static long double sum_by_atoms(const law_pair *pair)
{
    long double sum = 0;
    for (int n = 1; n <= 100; n++)
        sum += (pair->first[0] + n) * (pair->second[0] + n) *
               cosl(pair->r * (pair->globals[0] + n) / 100) / 1e4L;
    return sum;
}

START_TEST(more_values_than_can_be_hoisted_are_computed_for_each_pair)
{
    const char *text = repeat("0", "+(a1+@)*(a2+@)*cos(r*(k+@)/100)/1e4", 100, "");
    const law_pair pair = moved(usual_pair, 0, 0);
    check_and_destroy(model_of(text, &pair), text, sum_by_atoms, &pair);
}
END_TEST

START_TEST(the_longest_texts_work_or_name_a_limit)
{
    static const struct {
        const char *term, *definition;
        int count;
        leyden_status status;
    } cases[] = {
        {"+1", "", 32000, LEYDEN_SUCCESS},          {"+x#", ";x#=#", 3800, LEYDEN_SUCCESS},
        {"+t(a1)*t(a2)", "", 5000, LEYDEN_SUCCESS}, {"+t(r/@)", "", 6000, LEYDEN_ERROR_MODEL},
        {"+f(r/@)", "", 6000, LEYDEN_ERROR_MODEL},  {"+(a1+a2+#)^r", "", 4000, LEYDEN_ERROR_MODEL},
        {"*r", "", 32000, LEYDEN_ERROR_MODEL}};
    char *head = strdup(repeat("1", cases[_i].term, cases[_i].count, ""));
    leyden_model *model =
        model_of(repeat(head, cases[_i].definition, cases[_i].count, ""), &usual_pair);
    free(head);
    assert_success(leyden_model_add_table(model, 0, "t", 3, 0, (const double[]){1, 2, 4}));
    assert_success(leyden_model_add_spline(model, 0, "f", 3, (const double[]){1, 2, 4}, 0, 1, 0));
    expression_programs programs = {0};
    leyden_status status = model_check_expression(model, 0);
    if (status == LEYDEN_SUCCESS)
        status = make_programs(model, false, &programs);
    assert_status(status, cases[_i].status);
    if (status != LEYDEN_SUCCESS)
        assert_message_has("more than");
    release_programs(&programs);
    leyden_model_destroy(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("expressions_programs");
    TCase *tests = tcase_create("expressions_programs");
    tcase_add_loop_test(tests, random_expressions_match_their_trees_and_finite_differences, 0,
                        NUM_RANDOM_KINDS);
    tcase_add_loop_test(tests, odd_expressions_have_their_values_and_finite_forces, 0,
                        sizeof odd_ones / sizeof *odd_ones);
    tcase_add_test(tests, definitions_that_each_use_the_next_five_times_stay_small);
    tcase_add_loop_test(tests, long_sums_and_products_fit_the_registers, 0, 3);
    tcase_add_test(tests, more_values_than_can_be_hoisted_are_computed_for_each_pair);
    tcase_add_loop_test(tests, the_longest_texts_work_or_name_a_limit, 0, 7);
    suite_add_tcase(suite, tests);
    return suite;
}
