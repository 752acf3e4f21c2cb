/* Conjugate gradients against the matrix, and the choice between the two. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"

static void move_electrodes(test_system *system, double distance)
{
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            system->positions[i][i % 3] += i % 2 ? distance : -distance;
    clear_cutoffs(system);
}

/* On a coarse grid, where they agree only if both apply the same operator. */
START_TEST(matrix_and_conjugate_gradients_agree_along_a_trajectory)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *system =
        build_capacitor((capacitor_recipe){2, 7, 61, .triclinic = true, .upright = true});
    system->boundary = _i / NUM_PRECISIONS;
    system->electrodes[0].thomas_fermi_scale = 0.4;
    oracle *answer = oracle_create(system);
    leyden_context *direct = host_context(system, variant_options(precision));
    leyden_context *iterative = host_context(system, variant_options(FIRST_CG_VARIANT + precision));
    for (int frame = 0; frame < 5; frame++) {
        results *expected = host_evaluate(direct, system);
        results *actual = host_evaluate(iterative, system);
        assert_equal_to_convergence(actual, expected, answer, system, precision);
        results_destroy(actual);
        results_destroy(expected);
        flow(system, 0.004);
        if (frame >= 2)
            move_electrodes(system, 0.005);
    }
    ck_assert_int_eq(leyden_context_solver(iterative), LEYDEN_SOLVER_CG);
    ck_assert_int_eq(host_statistic(iterative, LEYDEN_STATISTIC_MATRIX_BUILDS), 0);
    ck_assert_int_gt(host_statistic(iterative, LEYDEN_STATISTIC_ITERATIONS), 0);
    ck_assert_int_eq(host_statistic(direct, LEYDEN_STATISTIC_ITERATIONS), 0);
    leyden_context_destroy(iterative);
    leyden_context_destroy(direct);
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

START_TEST(a_free_total_charge_and_overlapping_gaussians_match_the_oracle)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 10, 21, .triclinic = false});
    system->tolerance = 1e-5;
    system->total_charge_is_free = true;
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

static leyden_context *create_iterative(const test_system *system, leyden_precision precision,
                                        double tolerance, int max_iterations)
{
    leyden_options *options = variant_options(FIRST_CG_VARIANT + precision);
    assert_success(leyden_options_set_convergence(options, tolerance, max_iterations));
    return host_context(system, options);
}

static int64_t iterations_of_frame(leyden_context *context, const test_system *system)
{
    const int64_t before = host_statistic(context, LEYDEN_STATISTIC_ITERATIONS);
    results_destroy(host_evaluate(context, system));
    return host_statistic(context, LEYDEN_STATISTIC_ITERATIONS) - before;
}

/* A step changes the potentials by about 1 kJ/mol/e, and its square by a hundredth of that. A
 * context that has seen one frame can only start from that frame's charges. */
START_TEST(extrapolation_saves_iterations_on_smooth_motion)
{
    enum { FRAMES = 8 };
    test_system *system = build_capacitor((capacitor_recipe){2, 7, 60, .triclinic = false});
    system->tolerance = 1e-5;
    leyden_context *seasoned = create_iterative(system, _i, 5e-3, 0);
    leyden_context *recent = create_iterative(system, _i, 5e-3, 0);
    int64_t from_nothing = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        results_destroy(host_evaluate(seasoned, system));
        if (frame == FRAMES - 1)
            from_nothing = iterations_of_frame(recent, system);
        for (int i = 0; i < system->num_atoms; i++)
            if (system->electrode_of[i] == NO_ELECTRODE)
                system->positions[i][i % 3] += 0.002;
    }
    const int64_t from_latest = iterations_of_frame(recent, system);
    ck_assert_int_lt(from_latest, from_nothing);
    ck_assert_int_lt(iterations_of_frame(seasoned, system), from_latest);
    leyden_context_destroy(recent);
    leyden_context_destroy(seasoned);
    system_destroy(system);
}
END_TEST

START_TEST(the_tolerance_bounds_the_spread_of_the_potentials)
{
    const double tolerance = 0.05;
    test_system *system = build_capacitor((capacitor_recipe){2, 7, 60, .triclinic = false});
    system->total_charge_is_free = true;
    system->with_potentials = true;
    leyden_context *context = create_iterative(system, _i, tolerance, 0);
    results *values = host_evaluate(context, system);
    double squares = 0;
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            squares += pow(
                values->potentials[i] - system->electrodes[system->electrode_of[i]].potential, 2);
    assert_near(sqrt(squares / (2 * 7 * 7)), 0, tolerance + tight_cg_tolerance(_i));
    double setting = 0;
    assert_success(leyden_get_setting(context, LEYDEN_SETTING_CG_TOLERANCE, &setting));
    assert_near(setting, tolerance, 0);
    results_destroy(values);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* At this tolerance single atoms' charges are off by far more than the limit for their sums. */
START_TEST(a_loose_tolerance_leaves_the_electrodes_totals_exact)
{
    test_system *system = build_capacitor((capacitor_recipe){2 + _i / 2, 7, 60, .triclinic = true});
    system->total_charge_is_free = _i % 2;
    leyden_context *loose = create_iterative(system, LEYDEN_PRECISION_DOUBLE, 2, 0);
    leyden_context *direct = host_context(system, variant_options(LEYDEN_PRECISION_DOUBLE));
    for (int frame = 0; frame < 3; frame++) {
        results *actual = host_evaluate(loose, system), *expected = host_evaluate(direct, system);
        double largest = 0;
        for (int i = 0; i < system->num_atoms; i++)
            largest = fmax(largest, fabs(actual->charges[i] - expected->charges[i]));
        ck_assert_double_gt(largest, 5e-5);
        for (int e = 0; e < system->num_electrodes; e++)
            assert_near(actual->electrode_charges[e], expected->electrode_charges[e], 1e-5);
        results_destroy(actual);
        results_destroy(expected);
        flow(system, 0.01);
    }
    leyden_context_destroy(direct);
    leyden_context_destroy(loose);
    system_destroy(system);
}
END_TEST

/* Two iterations are too few for any cell but one in which nothing drives the charges. */
START_TEST(failure_to_converge_is_an_error_that_the_context_survives)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 7, 0, .triclinic = false});
    system->electrodes[0].potential = 0;
    leyden_context *context = create_iterative(system, _i, tight_cg_tolerance(_i), 2);
    system->electrodes[1].potential = 0;
    for (int round = 0; round < 2; round++) {
        assert_success(leyden_set_potential(context, 1, 5 * LEYDEN_VOLT));
        assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES),
                      LEYDEN_ERROR_CONVERGENCE);
        assert_message_has("iterations");
        double charge = 0;
        assert_status(leyden_get_electrode(context, 0, &charge, NULL), LEYDEN_ERROR_ARGUMENT);
        assert_success(leyden_set_potential(context, 1, 0));
        assert_next_frame_is_right(context, system, _i);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* The default convergence must not spoil what PME's tolerance promises. */
static void assert_choice(leyden_context *context, const test_system *system,
                          leyden_precision precision, leyden_solver solver, const char *reason)
{
    assert_next_frame_is_right(context, system, precision);
    ck_assert_int_eq(leyden_context_solver(context), solver);
    const char *given = leyden_context_solver_reason(context);
    ck_assert_msg(strstr(given, reason) != NULL, "no \"%s\" in the reason: %s", reason, given);
}

START_TEST(auto_builds_no_matrix_for_moving_electrodes)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40);
    system->electrodes_move = true;
    leyden_context *context = host_context(system, host_options(_i));
    assert_choice(context, system, _i, LEYDEN_SOLVER_CG, "mov");
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), 0);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(auto_builds_no_matrix_that_does_not_fit)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40);
    leyden_options *options = host_options(_i);
    assert_success(leyden_options_set_matrix_memory(options, 1000));
    leyden_context *context = host_context(system, options);
    assert_choice(context, system, _i, LEYDEN_SOLVER_CG, "matrix");
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), 0);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* The choice is made before any position is seen. A matrix file is worth the wait, so then only
 * memory stands in the way. */
START_TEST(auto_builds_no_matrix_that_takes_too_long)
{
    test_system *system = system_create(70001);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->cutoff = 1;
    system->box[0] = system->box[4] = system->box[8] = 20;
    system->num_electrodes = 1;
    system->electrodes[0].gaussian_width = 0.05;
    memset(system->electrode_of, 0, (size_t)system->num_atoms * sizeof(int));
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    ck_assert_int_eq(leyden_context_solver(context), LEYDEN_SOLVER_CG);
    ck_assert_ptr_nonnull(strstr(leyden_context_solver_reason(context), "too long"));
    leyden_context_destroy(context);

    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set_matrix_file(options, "never-written.matrix"));
    assert_success(leyden_options_set_matrix_memory(options, 1000));
    context = host_context(system, options);
    ck_assert_ptr_nonnull(strstr(leyden_context_solver_reason(context), "does not fit"));
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(auto_gives_up_a_matrix_that_is_rebuilt_again_and_again)
{
    enum { FRAMES = 12 };
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40);
    leyden_context *context = host_context(system, host_options(_i));
    for (int frame = 0; frame < FRAMES; frame++) {
        results_destroy(host_evaluate(context, system));
        flow(system, 0.01);
    }
    assert_choice(context, system, _i, LEYDEN_SOLVER_MATRIX, "");
    for (int frame = 0; frame < FRAMES; frame++) {
        move_electrodes(system, 0.001);
        assert_next_frame_is_right(context, system, _i);
    }
    assert_choice(context, system, _i, LEYDEN_SOLVER_CG, "mov");
    ck_assert_int_lt(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), FRAMES / 2 + 1);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* Returns how many evaluations in a row had conjugate gradients, up to `most`. */
static int wait_for_matrix(leyden_context *context, test_system *system, int most)
{
    int count = 0;
    for (; count < most && leyden_context_solver(context) == LEYDEN_SOLVER_CG; count++) {
        flow(system, 0.001);
        results_destroy(host_evaluate(context, system));
    }
    return count;
}

static void breathe(leyden_context *context, test_system *system, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        system->box[8] += 0.001;
        results_destroy(host_evaluate(context, system));
    }
    ck_assert_int_eq(leyden_context_solver(context), LEYDEN_SOLVER_CG);
}

/* A return that was in vain costs one matrix, and the next one waits longer. */
START_TEST(auto_returns_to_the_matrix_once_the_box_is_at_rest)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40);
    leyden_context *context = host_context(system, host_options(_i));
    breathe(context, system, 50);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), 3);
    const int first_wait = wait_for_matrix(context, system, 100);
    ck_assert_int_le(first_wait, 45);
    assert_choice(context, system, _i, LEYDEN_SOLVER_MATRIX, "");
    breathe(context, system, 1);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), 4);
    ck_assert_int_gt(wait_for_matrix(context, system, 100), first_wait);
    assert_choice(context, system, _i, LEYDEN_SOLVER_MATRIX, "");
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("conjugate_gradients");
    TCase *tests = tcase_create("conjugate_gradients");
    tcase_add_loop_test(tests, matrix_and_conjugate_gradients_agree_along_a_trajectory, 0,
                        NUM_BOUNDARIES * NUM_PRECISIONS);
    tcase_add_test(tests, a_free_total_charge_and_overlapping_gaussians_match_the_oracle);
    tcase_add_loop_test(tests, extrapolation_saves_iterations_on_smooth_motion, 0, NUM_PRECISIONS);
    tcase_add_loop_test(tests, the_tolerance_bounds_the_spread_of_the_potentials, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(tests, a_loose_tolerance_leaves_the_electrodes_totals_exact, 0, 4);
    tcase_add_loop_test(tests, failure_to_converge_is_an_error_that_the_context_survives, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(tests, auto_builds_no_matrix_for_moving_electrodes, 0, NUM_PRECISIONS);
    tcase_add_loop_test(tests, auto_builds_no_matrix_that_does_not_fit, 0, NUM_PRECISIONS);
    tcase_add_test(tests, auto_builds_no_matrix_that_takes_too_long);
    tcase_add_loop_test(tests, auto_gives_up_a_matrix_that_is_rebuilt_again_and_again, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(tests, auto_returns_to_the_matrix_once_the_box_is_at_rest, 0,
                        NUM_PRECISIONS);
    suite_add_tcase(suite, tests);
    return suite;
}
