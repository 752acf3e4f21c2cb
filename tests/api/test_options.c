/* The table of options: names, words and numbers, and what ranks must agree on. */
#include "api/option_table.h"
#include "suite.h"
#include "support/assertions.h"

#include <math.h>
#include <string.h>

static double number_of(const leyden_options *options, const char *name)
{
    double value = NAN;
    assert_success(leyden_options_get(options, name, &value));
    return value;
}

/* The spellings of the command line, LAMMPS and Python. */
static const struct {
    const char *name, *text;
    double value;
} spellings[] = {{"workers", "gpus", LEYDEN_ONE_PER_GPU},
                 {"workers", "auto", LEYDEN_ONE_PER_GPU},
                 {"workers", "one_per_gpu", LEYDEN_ONE_PER_GPU},
                 {"workers", "all", LEYDEN_EVERY_RANK},
                 {"workers", "every_rank", LEYDEN_EVERY_RANK},
                 {"workers", "3", 3},
                 {"share", "none", LEYDEN_SHARE_NOTHING},
                 {"sharing", "solve", LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_AUTO},
                 {"balance", "off", 0},
                 {"balancing", "no", 0},
                 {"solver", "cg", LEYDEN_SOLVER_CG},
                 {"padding", "0", 0},
                 {"matrix_memory", "8e9", 8e9}};

START_TEST(documented_spellings_have_their_values)
{
    leyden_options options = options_or_defaults(NULL);
    assert_success(leyden_options_set_workers(&options, 2));
    assert_success(leyden_options_set(&options, spellings[_i].name, spellings[_i].text));
    ck_assert_double_eq(number_of(&options, spellings[_i].name), spellings[_i].value);
}
END_TEST

static const char *const bad_texts[][2] = {
    {"threads", "0"},   {"threads", "1.5"}, {"threads", "4097"},    {"threads", ""},
    {"threads", "2x"},  {"workers", "-1"},  {"backend", "1"},       {"padding", "-1"},
    {"padding", "nan"}, {"timeout", "inf"}, {"solver_rank", "1e30"}};

START_TEST(a_bad_value_is_named_and_changes_nothing)
{
    const char *name = bad_texts[_i][0];
    leyden_options options = options_or_defaults(NULL);
    const double before = number_of(&options, name);
    assert_status(leyden_options_set(&options, name, bad_texts[_i][1]), LEYDEN_ERROR_ARGUMENT);
    assert_message_has(name);
    assert_message_has(bad_texts[_i][1]);
    ck_assert_double_eq(number_of(&options, name), before);
}
END_TEST

START_TEST(an_unknown_name_gets_the_list_of_all)
{
    leyden_options options = options_or_defaults(NULL);
    assert_status(leyden_options_set(&options, "thread", "1"), LEYDEN_ERROR_ARGUMENT);
    int count = 0;
    for (; leyden_option_text(count, LEYDEN_OPTION_NAME); count++) {
        assert_message_has(leyden_option_text(count, LEYDEN_OPTION_NAME));
        for (leyden_option_field field = 0; field <= LEYDEN_OPTION_HELP; field++)
            ck_assert_ptr_nonnull(leyden_option_text(count, field));
    }
    ck_assert_int_ge(count, 18);
    ck_assert_ptr_null(leyden_option_text(-1, LEYDEN_OPTION_NAME));
    ck_assert_str_eq(leyden_option_word("backend", LEYDEN_BACKEND_CUDA), "cuda");
    ck_assert_ptr_null(leyden_option_word("threads", 1));
}
END_TEST

START_TEST(typed_setters_take_the_numbers_that_stand_for_defaults)
{
    leyden_options options = options_or_defaults(NULL);
    assert_success(leyden_options_set_padding(&options, -0.5));
    assert_success(leyden_options_set_gpu(&options, -7));
    assert_success(leyden_options_set_threads(&options, 0));
    assert_success(leyden_options_set_timeout(&options, INFINITY));
    assert_success(leyden_options_set_matrix_memory(&options, INT64_MAX));
    ck_assert(options.padding == -1 && options.gpu == -1 && isinf(options.timeout));
    ck_assert(options.matrix_memory == INT64_MAX);
    assert_status(leyden_options_set_convergence(&options, 1, -1), LEYDEN_ERROR_ARGUMENT);
    ck_assert_double_eq(options.cg_tolerance, 0);
}
END_TEST

START_TEST(ranks_may_differ_only_in_the_options_of_their_own_resources)
{
    const leyden_options defaults = options_or_defaults(NULL);
    for (const option_row *row = option_table; row->name; row++) {
        leyden_options options = defaults;
        assert_success(row->type == OPTION_PATH
                           ? leyden_options_set(&options, row->name, "a")
                           : leyden_options_set_number(&options, row->name, row->initial != 1));
        const bool is_own = strstr("gpu threads list_capacity matrix_file matrix_memory timeout",
                                   row->name) != NULL;
        ck_assert_msg(is_own == (options_fingerprint(&options) == options_fingerprint(&defaults)),
                      "%s", row->name);
    }
    leyden_options options = defaults;
    assert_success(leyden_options_set_reciprocal_rank(&options, 0));
    ck_assert(options_fingerprint(&options) != options_fingerprint(&defaults));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("table");
    tcase_add_loop_test(tests, documented_spellings_have_their_values, 0,
                        sizeof spellings / sizeof *spellings);
    tcase_add_loop_test(tests, a_bad_value_is_named_and_changes_nothing, 0,
                        sizeof bad_texts / sizeof *bad_texts);
    tcase_add_test(tests, an_unknown_name_gets_the_list_of_all);
    tcase_add_test(tests, typed_setters_take_the_numbers_that_stand_for_defaults);
    tcase_add_test(tests, ranks_may_differ_only_in_the_options_of_their_own_resources);
    Suite *suite = suite_create("options");
    suite_add_tcase(suite, tests);
    return suite;
}
