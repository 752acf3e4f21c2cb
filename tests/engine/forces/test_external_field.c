/* A field that is set during a run acts as if the model had had it. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/host.h"

#include <math.h>

START_TEST(each_new_field_gives_the_oracles_results_and_keeps_the_matrix)
{
    test_system *cell = build_small_cell((leyden_boundary)_i, 60);
    leyden_context *context = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    const double strengths[] = {0, 40, 40, 40, -70, 25, 0, 0};
    for (size_t frame = 0; frame < sizeof strengths / sizeof *strengths; frame++) {
        cell->field[0] = strengths[frame] / 2;
        cell->field[2] = _i == LEYDEN_BOUNDARY_FINITE_FIELD ? 0 : strengths[frame];
        assert_success(leyden_set_field(context, cell->field));
        assert_next_frame_is_right(context, cell, LEYDEN_PRECISION_MIXED);
    }
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), 1);
    leyden_context_destroy(context);
    system_destroy(cell);
}
END_TEST

START_TEST(a_checkpoint_holds_the_field)
{
    test_system *cell = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 60);
    leyden_context *first = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    leyden_context *second = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    const char *const path = fixture_path();
    assert_success(leyden_set_field(first, (double[]){1, 2, 30}));
    results_destroy(host_evaluate(first, cell));
    assert_success(leyden_write_checkpoint(first, path));
    assert_success(leyden_read_checkpoint(second, path));
    assert_next_frames_have_the_same_bits(second, first, cell);
    leyden_context_destroy(second);
    leyden_context_destroy(first);
    system_destroy(cell);
}
END_TEST

START_TEST(a_field_that_cannot_be_is_refused)
{
    test_system *cell = build_small_cell(LEYDEN_BOUNDARY_FINITE_FIELD, 60);
    leyden_context *context = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_set_field(context, NULL), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_field(context, (double[]){NAN, 0, 0}), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_field(context, (double[]){0, 0, 1}), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("finite field");
    assert_next_frame_is_right(context, cell, LEYDEN_PRECISION_MIXED);
    leyden_context_destroy(context);
    system_destroy(cell);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("external_field");
    TCase *tests = tcase_create("external_field");
    tcase_add_unchecked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, each_new_field_gives_the_oracles_results_and_keeps_the_matrix, 0,
                        NUM_BOUNDARIES);
    tcase_add_test(tests, a_checkpoint_holds_the_field);
    tcase_add_test(tests, a_field_that_cannot_be_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
