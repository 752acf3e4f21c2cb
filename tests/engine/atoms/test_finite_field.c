/* The finite field against the explicit field that it stands for. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"

static test_system *build_cell(void)
{
    return build_small_cell(LEYDEN_BOUNDARY_FINITE_FIELD, 60);
}

/* The electrodes must lie inside the box. */
static void assert_equals_explicit_field(const results *actual, const test_system *system, int top,
                                         int variant)
{
    test_system periodic = *system;
    periodic.boundary = LEYDEN_BOUNDARY_PERIODIC;
    periodic.field[2] -=
        (system->electrodes[top].potential - system->electrodes[1 - top].potential) /
        system->box[8];
    oracle *answer = oracle_create(&periodic);
    results *expected = host_evaluate_variant(&periodic, variant_precision(variant));
    if (variant < FIRST_CG_VARIANT)
        assert_equal_to_rounding(actual, expected, answer, system, variant_precision(variant));
    else
        assert_equal_to_convergence(actual, expected, answer, system, variant_precision(variant));
    results_destroy(expected);
    oracle_destroy(answer);
}

static void assert_next_frame_equals_explicit_field(leyden_context *context,
                                                    const test_system *system, int variant)
{
    results *actual = host_evaluate(context, system);
    assert_equals_explicit_field(actual, system, 1, variant);
    results_destroy(actual);
}

START_TEST(a_finite_field_matches_the_ewald_sum)
{
    test_system *system = build_cell();
    system->with_potentials = true;
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

START_TEST(the_field_follows_potentials_and_box)
{
    test_system *system = build_cell();
    leyden_context *context = host_context(system, variant_options(_i));
    assert_next_frame_equals_explicit_field(context, system, _i);
    for (int e = 0; e < 2; e++) {
        system->electrodes[e].potential = (2.5 - 4 * e) * LEYDEN_VOLT;
        assert_success(leyden_set_potential(context, e, system->electrodes[e].potential));
        assert_next_frame_equals_explicit_field(context, system, _i);
    }
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS),
                     _i < FIRST_CG_VARIANT);
    system->box[8] += 0.1;
    clear_cutoffs(system);
    assert_next_frame_is_right(context, system, variant_precision(_i));
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(electrode_atoms_are_wrapped_into_the_box)
{
    test_system *system = build_cell();
    test_system *scattered = build_cell();
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            add_box_vectors(system->box, i % 2, 0, i % 5 - 2, scattered->positions[i]);
    results *actual = host_evaluate_variant(scattered, _i);
    assert_equals_explicit_field(actual, system, 1, _i);
    results_destroy(actual);
    system_destroy(scattered);
    system_destroy(system);
}
END_TEST

START_TEST(the_origin_decides_which_electrode_is_on_top)
{
    test_system *system = build_cell();
    leyden_context *context = host_context(system, variant_options(_i));
    results_destroy(host_evaluate(context, system));
    system->origin[2] = 0.8;
    assert_success(leyden_set_origin(context, system->origin));
    results *actual = host_evaluate(context, system);
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] == 0)
            add_box_vectors(system->box, 0, 0, 1, system->positions[i]);
    assert_equals_explicit_field(actual, system, 0, _i);
    results_destroy(actual);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(an_electrode_across_the_boundary_is_named)
{
    test_system *system = build_cell();
    leyden_context *context = host_context(system, variant_options(_i));
    for (int e = 0; e < 2; e++) {
        /* The middle of the rough sheet. */
        const double origin[3] = {0, 0, (0.07 + 0.35 * e) * system->box[8]};
        assert_success(leyden_set_origin(context, origin));
        assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES),
                      LEYDEN_ERROR_GEOMETRY);
        assert_message_has(e == 0 ? "electrode 0" : "electrode 1");
        assert_success(leyden_set_origin(context, system->origin));
        assert_next_frame_is_right(context, system, variant_precision(_i));
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(a_finite_field_needs_exactly_two_electrodes)
{
    for (int count = 1; count <= 3; count += 2) {
        test_system *system = build_capacitor((capacitor_recipe){count, 2, 0, .triclinic = false});
        system->boundary = LEYDEN_BOUNDARY_FINITE_FIELD;
        assert_status(host_try_model(system), LEYDEN_ERROR_MODEL);
        assert_message_has("electrodes");
        system_destroy(system);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("finite_field");
    TCase *tests = tcase_create("finite_field");
    tcase_add_test(tests, a_finite_field_matches_the_ewald_sum);
    tcase_add_loop_test(tests, the_field_follows_potentials_and_box, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, electrode_atoms_are_wrapped_into_the_box, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, the_origin_decides_which_electrode_is_on_top, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, an_electrode_across_the_boundary_is_named, 0, NUM_VARIANTS);
    tcase_add_test(tests, a_finite_field_needs_exactly_two_electrodes);
    suite_add_tcase(suite, tests);
    return suite;
}
