/* On one rank, neither threads nor the way that an evaluation is run changes a bit. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"

typedef results *(*evaluator)(leyden_context *context, const test_system *system);

/* Plays frames that reuse and rebuild the list, beside a plain context with one thread. */
static void assert_bits_of_a_plain_run(leyden_context *context, evaluator evaluate,
                                       test_system *system, leyden_precision precision)
{
    leyden_context *plain = host_context(system, host_options(precision));
    for (int frame = 0; frame < 5; frame++) {
        results *expected = host_evaluate(plain, system);
        results *actual = evaluate(context, system);
        assert_same_bits(actual, expected);
        results_destroy(actual);
        results_destroy(expected);
        flow(system, frame % 2 ? 0.08 : 0.002);
    }
    ck_assert_int_gt(host_statistic(context, LEYDEN_STATISTIC_LIST_BUILDS), 1);
    leyden_context_destroy(plain);
}

static test_system *build_for_threads(int nth)
{
    if (nth == 0)
        return build_full_cell();
    if (nth == 1) /* A matrix of several blocks. */
        return build_capacitor((capacitor_recipe){3, 14, 100, .triclinic = false});
    return build_fluid((fluid_recipe){.num_atoms = 1500,
                                      .method = LEYDEN_METHOD_PME,
                                      .cutoff = 0.7,
                                      .box = {3.5, 0, 0, 0, 3.7, 0, 0, 0, 3.9}});
}

START_TEST(three_threads_give_the_bits_of_one)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *system = build_for_threads(_i / NUM_PRECISIONS);
    leyden_options *options = host_options(precision);
    assert_success(leyden_options_set_threads(options, 3));
    leyden_context *context = host_context(system, options);
    assert_bits_of_a_plain_run(context, host_evaluate, system, precision);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static results *evaluate_in_halves(leyden_context *context, const test_system *system)
{
    /* Only positions and bound forces have to outlive the first half. */
    double box[9];
    memcpy(box, system->box, sizeof box);
    assert_success(leyden_evaluate_begin(context, box, system->positions, FORCES_AND_ENERGY));
    memset(box, 0, sizeof box);
    assert_success(leyden_evaluate_end(context));
    return host_results(context, system);
}

START_TEST(begin_and_end_give_the_bits_of_one_call)
{
    test_system *system = build_full_cell();
    leyden_context *context = host_context(system, host_options(_i));
    assert_bits_of_a_plain_run(context, evaluate_in_halves, system, _i);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(timing_the_stages_changes_no_bit)
{
    test_system *system = build_full_cell();
    leyden_context *context = host_context(system, host_options(_i));
    assert_success(leyden_set_stage_timing(context, 1));
    assert_bits_of_a_plain_run(context, host_evaluate, system, _i);
    double total = 0;
    for (int stage = 0; leyden_stage_name(stage) != NULL; stage++) {
        double seconds = -1;
        assert_success(leyden_get_stage_time(context, stage, &seconds));
        ck_assert(seconds >= 0);
        total += seconds;
    }
    ck_assert(total > 0);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("same_bits");
    TCase *bits = tcase_create("same_bits");
    tcase_add_loop_test(bits, three_threads_give_the_bits_of_one, 0, 3 * NUM_PRECISIONS);
    tcase_add_loop_test(bits, begin_and_end_give_the_bits_of_one_call, 0, NUM_PRECISIONS);
    tcase_add_loop_test(bits, timing_the_stages_changes_no_bit, 0, NUM_PRECISIONS);
    suite_add_tcase(suite, bits);
    return suite;
}
