/* Expressions and settings that are refused, with their causes. No kernel runs. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/host.h"
#include "support/laws.h"

#include "expression/parser.h"

#include <stdio.h>
#include <stdlib.h>

/* Four atoms with a = 0, 1, 2, 3, the global k, and the tables t(4) and u(3, 4). */
static leyden_model *model_with(const char *energy)
{
    static const double values[12] = {0, 1, 2, 3};
    leyden_model *model = NULL;
    assert_success(leyden_model_create(4, &model));
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_REACTION_FIELD, 1));
    assert_success(leyden_model_set_periodic(model, 1));
    assert_success(leyden_model_add_pair_expression(model, energy));
    assert_success(leyden_model_set_parameter(model, "k", 1));
    assert_success(leyden_model_set_atom_parameter(model, 0, "a", values));
    assert_success(leyden_model_add_table(model, 0, "t", 4, 0, values));
    assert_success(leyden_model_add_table(model, 0, "u", 3, 4, values));
    return model;
}

static leyden_status try_and_destroy(leyden_model *model)
{
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    leyden_context *context = NULL;
    const leyden_status status = leyden_context_create(model, options, MPI_COMM_SELF, &context);
    leyden_context_destroy(context);
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    return status;
}

typedef struct refusal {
    const char *text, *place, *cause;
} refusal;

static const refusal bad_syntax[] = {
    {"", "column 1,", "is missing"},
    {"r +", "column 4,", "is missing"},
    {"2 r", "column 3,", "an operator is missing"},
    {"(r + 1", "column 7,", "closing bracket"},
    {"r + 1)", "column 6,", "closes nothing"},
    {"r**2", "column 2,", "a power is written ^"},
    {"1.2.3 * r", "column 1,", "no finite number"},
    {"r * 1e999", "column 5,", "no finite number"},
    {"r * 2e", "column 5,", "no finite number"},
    {"exp(r, 2)", "column 1,", "takes 1 argument, not 2"},
    {"1 + select(1, 2, 3, 4, 5)", "column 5,", "takes 3 arguments, not 5"},
    {"exp()", "column 5,", "is missing"},
    {"x; x 2", "column 6,", "name = value"},
    {"x; 2 = x", "column 4,", "name = value"},
    {"r; unused = 1 +", "column 16,", "is missing"},
    {"x = r", "column 3,", "an operator is missing"},
    {"\xcf\x83 * \xce\xb5 $", "column 7,", "an operator is missing"},
    {"r \xff\xfe", "column 3,", "an operator is missing"},
    {"r * \xce", "column 5,", "is missing"},
    {"r + \"%s%n\"", "column 5,", "%s%n"},
    {"a234567890123456789012345678901234567890123456789012345678901234", "column 1,",
     "at most 63"}};

START_TEST(a_syntax_error_is_shown_with_its_column)
{
    leyden_model *model = model_with("r");
    assert_status(leyden_model_add_pair_expression(model, bad_syntax[_i].text), LEYDEN_ERROR_MODEL);
    assert_message_has("expression 1:");
    assert_message_has(bad_syntax[_i].place);
    assert_message_has(bad_syntax[_i].cause);
    ck_assert_int_eq(leyden_model_num_expressions(model), 1);
    leyden_model_destroy(model);
}
END_TEST

static const refusal bad_meanings[] = {{"r * q", "column 5,", "unknown name \"q\""},
                                       {"x; x = 2 * y", "column 12,", "unknown name \"y\""},
                                       {"a * r", "column 1,", "a1 or a2"},
                                       {"a3 * r", "column 1,", "unknown name \"a3\""},
                                       {"2 * f(r)", "column 5,", "unknown function \"f\""},
                                       {"r * u(a1)", "column 5,", "takes 2 arguments, not 1"},
                                       {"x; x = x + 1", "column 8,", "cyclic"},
                                       {"x; x = y; y = z; z = r * x", "column 26,", "cyclic"},
                                       {"t(4) * r", "\"t\"", "index 4"},
                                       {"t(-0.6) * r", "\"t\"", "index -1"},
                                       {"u(a1, a2) * u(a2, a1)", "atom 3", "from 0 to 2"},
                                       {"t(a1 + a2)", "\"t\"", "index 4"},
                                       {"t(sqrt(a1 - 1)) * t(sqrt(a2 - 1))", "atom 0", "nan"},
                                       {"a1 / r", "exchanged", "symmetric"},
                                       {"dx * r", "exchanged", "symmetric"},
                                       {"a1 * step(0.25 - r)", "exchanged", "symmetric"},
                                       {"a1 * step(r - 0.8)", "exchanged", "symmetric"},
                                       {"(k - 1) * a1 / r", "exchanged", "symmetric"}};

START_TEST(a_text_without_meaning_is_refused_by_the_context)
{
    assert_status(try_and_destroy(model_with(bad_meanings[_i].text)), LEYDEN_ERROR_MODEL);
    assert_message_has("expression 0:");
    assert_message_has(bad_meanings[_i].place);
    assert_message_has(bad_meanings[_i].cause);
}
END_TEST

START_TEST(a_force_is_checked_as_an_energy_is)
{
    leyden_model *model = model_with("x; x = r");
    assert_status(leyden_model_set_expression_force(model, 0, (const char *[]){"x", "x +", "x"}),
                  LEYDEN_ERROR_MODEL);
    assert_message_has("force along y: column 4,");
    assert_success(leyden_model_set_expression_force(model, 0, (const char *[]){"x", "x", "2*y"}));
    assert_status(try_and_destroy(model), LEYDEN_ERROR_MODEL);
    assert_message_has("force along z: column 3,");
}
END_TEST

/* Each leaves an operand to come. */
START_TEST(nesting_past_the_limit_is_refused)
{
    static const char *const openings[] = {"(", "-", "r^", "exp(", "+(1*"};
    const size_t length = strlen(openings[_i]);
    char *text = allocate_zeros(MAX_EXPRESSION_LENGTH + 1, 1);
    for (size_t at = 0; at + length <= MAX_EXPRESSION_LENGTH; at += length)
        memcpy(text + at, openings[_i], length);
    leyden_model *model = model_with("r");
    assert_status(leyden_model_add_pair_expression(model, text), LEYDEN_ERROR_MODEL);
    assert_message_names(MAX_NESTING);
    leyden_model_destroy(model);
    free(text);
}
END_TEST

START_TEST(a_chain_of_definitions_past_the_limit_is_refused)
{
    char text[20 * MAX_NESTING] = "x0";
    for (int n = 0; n <= MAX_NESTING; n++)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), ";x%d=x%d", n, n + 1);
    assert_status(try_and_destroy(model_with(text)), LEYDEN_ERROR_MODEL);
    assert_message_names(MAX_NESTING);
}
END_TEST

START_TEST(length_past_the_limit_is_refused)
{
    char *text = allocate_zeros(MAX_EXPRESSION_LENGTH + 2, 1);
    memset(text, ' ', MAX_EXPRESSION_LENGTH);
    text[0] = 'r';
    leyden_model *model = model_with(text);
    text[MAX_EXPRESSION_LENGTH] = ' ';
    assert_status(leyden_model_add_pair_expression(model, text), LEYDEN_ERROR_MODEL);
    assert_message_names(MAX_EXPRESSION_LENGTH);
    leyden_model_destroy(model);
    free(text);
}
END_TEST

START_TEST(a_tail_that_diverges_is_refused)
{
    static const char *const laws[] = {"1/r^3", "a1*a2/r", "(1 - exp(-r))^2", "exp(r)",
                                       "sqrt(2 - r)"};
    leyden_model *model = model_with(laws[_i]);
    assert_success(leyden_model_set_expression_correction(model, 0, 1));
    assert_status(try_and_destroy(model), LEYDEN_ERROR_MODEL);
    assert_message_has("does not converge");
}
END_TEST

START_TEST(settings_that_contradict_each_other_are_refused)
{
    leyden_model *model = model_with("r");
    assert_success(leyden_model_set_expression_cutoff(model, 0, 1.1, -1));
    assert_status(try_and_destroy(model), LEYDEN_ERROR_MODEL);
    assert_message_has("more than the model's");
    model = model_with("r");
    assert_success(leyden_model_set_expression_cutoff(model, 0, 0.7, 0.7));
    assert_status(try_and_destroy(model), LEYDEN_ERROR_MODEL);
    assert_message_has("switching distance");
    model = model_with("r");
    assert_success(leyden_model_set_expression_cutoff(model, 0, 0, 0.7));
    assert_success(leyden_model_set_expression_shift(model, 0, 1));
    assert_status(try_and_destroy(model), LEYDEN_ERROR_MODEL);
    assert_message_has("both shifted and switched");
    model = model_with("dx^2/r^8");
    assert_success(leyden_model_set_expression_correction(model, 0, 1));
    assert_status(try_and_destroy(model), LEYDEN_ERROR_UNSUPPORTED);
    assert_message_has("directions");
    model = model_with("r");
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_NONE, 0));
    assert_status(try_and_destroy(model), LEYDEN_ERROR_MODEL);
    assert_message_has("no method");
    model = model_with("r");
    assert_success(leyden_model_add_expression_weight(model, 0, 1, 0.5));
    assert_success(leyden_model_add_expression_weight(model, 1, 0, 0.2));
    assert_status(try_and_destroy(model), LEYDEN_ERROR_MODEL);
    assert_message_has("expression");
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    const double values[4] = {1, 2, 3, 4}, wild[4] = {1, INFINITY, 3, 4};
    leyden_model *model = model_with("r");
    assert_success(leyden_model_add_gyration_group(model, 2, (const int[]){0, 1}, 0));
    assert_success(leyden_model_add_gyration_expression(model, "x", 1, (const char *[]){"x"},
                                                        (const int[]){0}));
    const leyden_status statuses[] = {
        leyden_model_add_pair_expression(model, NULL),
        leyden_model_set_parameter(model, "", 1),
        leyden_model_set_parameter(model, "1k", 1),
        leyden_model_set_parameter(model, "k; x", 1),
        leyden_model_set_parameter(model, "k", INFINITY),
        leyden_model_set_atom_parameter(model, 0, "b", wild),
        leyden_model_set_atom_parameter(model, 1, "b", values),
        leyden_model_set_atom_parameter(model, 2, "b", values),
        leyden_model_add_table(model, -1, "v", 4, 0, values),
        leyden_model_add_table(model, 0, "t", 4, 0, values),
        leyden_model_add_table(model, 0, "exp", 4, 0, values),
        leyden_model_add_table(model, 0, "v", 0, 0, values),
        leyden_model_add_table(model, 0, "v", 1 << 30, 1 << 30, values),
        leyden_model_add_table(model, 0, "v", 2, 2, wild),
        leyden_model_add_spline(model, 0, "v", 1, values, 0, 1, 0),
        leyden_model_add_spline(model, 0, "v", 4, values, 1, 1, 0),
        leyden_model_add_spline(model, 0, "v", 4, values, 0, NAN, 0),
        leyden_model_add_spline(model, 0, "v", 4, values, 0, 1, 1),
        leyden_model_set_expression_cutoff(model, 0, -1, -1),
        leyden_model_set_expression_units(model, 0, 0, 1),
        leyden_model_set_expression_force(model, 0, (const char *[]){"r", NULL, "r"}),
        leyden_model_add_expression_weight(model, 0, 4, 1),
        leyden_model_add_expression_weight(model, 0, 1, NAN),
        leyden_model_add_gyration_expression(model, "x", 1, (const char *[]){"x"},
                                             (const int[]){1}),
        leyden_model_add_gyration_expression(model, "x", 2, (const char *[]){"x", "x"},
                                             (const int[]){0, 0})};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        ck_assert_msg(statuses[i] == LEYDEN_ERROR_ARGUMENT, "call %zu gave %d", i,
                      (int)statuses[i]);
    ck_assert_int_eq(leyden_model_num_expressions(model), 2);
    ck_assert_ptr_null(leyden_model_parameter_name(model, 1));
    assert_near(leyden_model_parameter(model, 0), 1, 0);
    assert_success(try_and_destroy(model));
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("expressions_bad_input");
    TCase *tests = tcase_create("expressions_bad_input");
    tcase_add_loop_test(tests, a_syntax_error_is_shown_with_its_column, 0,
                        sizeof bad_syntax / sizeof *bad_syntax);
    tcase_add_loop_test(tests, a_text_without_meaning_is_refused_by_the_context, 0,
                        sizeof bad_meanings / sizeof *bad_meanings);
    tcase_add_test(tests, a_force_is_checked_as_an_energy_is);
    tcase_add_loop_test(tests, nesting_past_the_limit_is_refused, 0, 5);
    tcase_add_test(tests, a_chain_of_definitions_past_the_limit_is_refused);
    tcase_add_test(tests, length_past_the_limit_is_refused);
    tcase_add_loop_test(tests, a_tail_that_diverges_is_refused, 0, 5);
    tcase_add_test(tests, settings_that_contradict_each_other_are_refused);
    tcase_add_test(tests, bad_arguments_are_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
