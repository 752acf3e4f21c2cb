/* Global parameters that change, the long-range correction, and values that are not finite. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/laws.h"
#include "support/main.h"

#include "model/expression_study.h"

#include <stdlib.h>

static void add_correction(leyden_model *model)
{
    assert_success(leyden_model_set_expression_correction(model, 0, 1));
}

static law_system *build_salt(void)
{
    law_system *laws = laws_create_buckingham(
        build_fluid((fluid_recipe){150, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.5,
                                   .box = {2, 0, 0, 0.3, 2, 0, 0, -0.4, 2}}));
    for (int i = 0; i < laws->system->num_atoms; i++) {
        laws->values[i][0] = i % 3;
        laws->values[i][1] = 0.6 + 0.5 * (i % 2);
    }
    laws_weigh_pairs(laws, 0.3);
    laws->finish_model = add_correction;
    return laws;
}

static void assert_as_a_fresh_context(leyden_context *context, const law_system *laws,
                                      leyden_precision precision)
{
    leyden_context *fresh = laws_context(laws, host_options(precision));
    double virials[2][9];
    assert_next_frames_have_the_same_bits(context, fresh, laws->system);
    evaluate_virial(context, laws->system, virials[0]);
    evaluate_virial(fresh, laws->system, virials[1]);
    for (int entry = 0; entry < 9; entry++)
        assert_near(virials[0][entry], virials[1][entry], 0);
    leyden_context_destroy(fresh);
}

START_TEST(a_new_parameter_gives_a_fresh_context_without_compiling)
{
    static const double values[] = {300, 17, 17, 0, -2e3};
    law_system *laws = build_salt();
    leyden_context *context = laws_context(laws, host_options(_i));
    const int64_t compilations = host_statistic(context, LEYDEN_STATISTIC_COMPILATIONS);
    for (size_t n = 0; n < sizeof values / sizeof *values; n++) {
        assert_success(leyden_set_parameter(context, "k", laws->globals[0] = values[n]));
        assert_as_a_fresh_context(context, laws, _i);
        assert_as_a_fresh_context(context, laws, _i);
    }
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_COMPILATIONS), compilations);
    leyden_context_destroy(context);
    laws_destroy(laws);
}
END_TEST

/* Atoms that the law leaves alone at the first value must not be left out for good. */
START_TEST(a_law_that_starts_at_zero_can_be_turned_on)
{
    law_system *laws = build_salt();
    laws->laws[0].text = "k*a1*a2/r^6";
    laws->globals[0] = 0;
    leyden_context *context = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    assert_as_a_fresh_context(context, laws, LEYDEN_PRECISION_MIXED);
    assert_success(leyden_set_parameter(context, "k", laws->globals[0] = 1e-3));
    assert_as_a_fresh_context(context, laws, LEYDEN_PRECISION_MIXED);
    leyden_context_destroy(context);
    laws_destroy(laws);
}
END_TEST

START_TEST(the_correction_has_its_closed_form_at_each_parameter)
{
    law_system *laws = build_salt();
    const test_system *system = laws->system;
    const double c = system->cutoff, n = system->num_atoms;
    leyden_context *context = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    for (int k = -100; k < 400; k += 200) {
        double sum = 0, energy = 0;
        for (int i = 0; i < system->num_atoms; i++)
            for (int j = 0; j <= i; j++) {
                const double s = 8 * (laws->values[i][1] + laws->values[j][1]);
                sum += laws->values[i][0] * laws->values[j][0] *
                       (k * exp(-s * c) * (c * c / s + 2 * c / (s * s) + 2 / (s * s * s)) -
                        1e-4 / (3 * c * c * c));
            }
        const double expected = 2 * PI * n * n * sum / (n * (n + 1) / 2) / box_volume(system->box);
        assert_success(leyden_set_parameter(context, "k", k));
        assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_ENERGY));
        assert_success(leyden_get_energy(context, LEYDEN_TERM_DISPERSION_CORRECTION, &energy));
        assert_near(energy, expected, 1e-9 * fabs(expected));
    }
    leyden_context_destroy(context);
    laws_destroy(laws);
}
END_TEST

/* The integrals of r^2 E from the cutoff, 0.5, on. */
START_TEST(the_correction_of_a_law_with_jumps_or_waves_is_right)
{
    const struct {
        const char *text;
        double integral;
    } cases[] = {{"step(0.93 - r)", (pow(0.93, 3) - pow(0.5, 3)) / 3},
                 {"max(0, 1.7 - r)/r^2", 1.2 * 1.2 / 2},
                 {"cos(40*r)*exp(-r)/r^2", exp(-0.5) * (cos(20) - 40 * sin(20)) / 1601}};
    law_system *laws = build_salt();
    const test_system *system = laws->system;
    const double n = system->num_atoms,
                 expected = 2 * PI * n * n * cases[_i].integral / box_volume(system->box);
    laws->laws[0].text = cases[_i].text;
    leyden_model *model = laws_model(laws);
    expression_study study;
    assert_success(study_open(model, 0, &study));
    assert_success(integrate_tail(&study));
    assert_near(study.tail_energy / box_volume(system->box), expected, 1e-6 * fabs(expected));
    study_close(&study);
    leyden_model_destroy(model);
    laws_destroy(laws);
}
END_TEST

START_TEST(a_checkpoint_carries_the_parameters)
{
    law_system *laws = build_salt();
    leyden_context *first = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    leyden_context *second = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    results_destroy(host_evaluate(second, laws->system));
    assert_success(leyden_set_parameter(first, "k", 55));
    results_destroy(host_evaluate(first, laws->system));
    assert_success(leyden_write_checkpoint(first, fixture_path()));
    assert_success(leyden_read_checkpoint(second, fixture_path()));
    flow(laws->system, 0.01);
    assert_next_frames_have_the_same_bits(second, first, laws->system);
    leyden_context_destroy(second);

    laws->values[1][0] = 2;
    second = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    ck_assert(leyden_read_checkpoint(second, fixture_path()) != LEYDEN_SUCCESS);
    assert_message_has("model");
    leyden_context_destroy(second);
    leyden_context_destroy(first);
    laws_destroy(laws);
}
END_TEST

START_TEST(a_bad_parameter_changes_nothing)
{
    law_system *laws = build_salt();
    leyden_context *context = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_set_parameter(context, "kk", 1), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("\"kk\"");
    assert_status(leyden_set_parameter(context, "k", NAN), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_parameter(context, NULL, 1), LEYDEN_ERROR_ARGUMENT);
    assert_as_a_fresh_context(context, laws, LEYDEN_PRECISION_MIXED);
    leyden_context_destroy(context);
    laws_destroy(laws);
}
END_TEST

START_TEST(a_tail_that_comes_to_diverge_fails_until_it_converges_again)
{
    law_system *laws = build_salt();
    const test_system *system = laws->system;
    laws->laws[0].text = "1e-3/r^k";
    laws->globals[0] = 4;
    leyden_context *context = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    assert_success(leyden_set_parameter(context, "k", 3));
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_ENERGY),
                      LEYDEN_ERROR_MODEL);
        assert_message_has("does not converge");
    }
    assert_success(leyden_set_parameter(context, "k", laws->globals[0] = 3.5));
    assert_as_a_fresh_context(context, laws, LEYDEN_PRECISION_MIXED);
    leyden_context_destroy(context);
    laws_destroy(laws);
}
END_TEST

/* In a tile or as a weighted pair; a root is NaN, and a logarithm has a finite force. */
START_TEST(a_value_that_is_not_finite_fails_the_evaluation)
{
    test_system *system = system_create(3);
    system->method = LEYDEN_METHOD_NO_CUTOFF;
    system->positions[1][0] = 2;
    system->positions[2][0] = 2.25;
    leyden_model *model = system_model(system);
    assert_success(leyden_model_add_pair_expression(model, _i % 2 ? "log(r - k)" : "sqrt(r - k)"));
    assert_success(leyden_model_set_parameter(model, "k", 0.5));
    assert_success(leyden_model_add_expression_weight(model, 1, 2, _i < 2 ? 1 : 0.5));
    leyden_context *context = context_of_model(model, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_evaluate(context, NULL, system->positions, FORCES_AND_ENERGY),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_has("not finite");
    assert_success(leyden_set_parameter(context, "k", 0.1));
    assert_success(leyden_evaluate(context, NULL, system->positions, FORCES_AND_ENERGY));
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

START_TEST(a_second_context_compiles_nothing)
{
    law_system *laws = build_salt();
    leyden_context_destroy(laws_context(laws, host_options(LEYDEN_PRECISION_MIXED)));
    laws->globals[0] = 1;
    laws->values[1][1] = 0.9;
    leyden_context *context = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_COMPILATIONS), 0);
    leyden_context_destroy(context);

    ck_assert_int_eq(setenv("LEYDEN_CACHE_DIR", "", 1), 0);
    context = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    keep_kernels_in_the_build();
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_COMPILATIONS),
                     test_backend() == LEYDEN_BACKEND_CUDA);
    leyden_context_destroy(context);
    laws_destroy(laws);
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("expressions_parameters");
    TCase *tests = tcase_create("expressions_parameters");
    tcase_add_unchecked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, a_new_parameter_gives_a_fresh_context_without_compiling, 0,
                        NUM_PRECISIONS);
    tcase_add_test(tests, a_law_that_starts_at_zero_can_be_turned_on);
    tcase_add_test(tests, the_correction_has_its_closed_form_at_each_parameter);
    tcase_add_loop_test(tests, the_correction_of_a_law_with_jumps_or_waves_is_right, 0, 3);
    tcase_add_test(tests, a_checkpoint_carries_the_parameters);
    tcase_add_test(tests, a_bad_parameter_changes_nothing);
    tcase_add_test(tests, a_tail_that_comes_to_diverge_fails_until_it_converges_again);
    tcase_add_loop_test(tests, a_value_that_is_not_finite_fails_the_evaluation, 0, 4);
    tcase_add_test(tests, a_second_context_compiles_nothing);
    suite_add_tcase(suite, tests);
    return suite;
}
