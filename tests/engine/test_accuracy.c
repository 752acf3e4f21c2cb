/* Where the options would not give the accuracy that the tolerance promises, leyden raises them. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/host.h"

enum { EDGE = 8, SHEET = EDGE * EDGE };

#define SPACING 0.15

/* Two square sheets and two ions. */
static test_system *build_dense_sheets(double width)
{
    test_system *system = system_create(2 * SHEET + 2);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->cutoff = 0.59;
    system->box[0] = system->box[4] = EDGE * SPACING;
    system->box[8] = 2.4;
    system->num_electrodes = 2;
    for (int i = 0; i < 2 * SHEET; i++) {
        const int electrode = i / SHEET, row = i % SHEET / EDGE;
        system->electrodes[electrode] = (test_electrode){electrode * LEYDEN_VOLT, width, 0};
        system->electrode_of[i] = electrode;
        system->positions[i][0] = SPACING * (i % EDGE + 0.4);
        system->positions[i][1] = SPACING * (row + 0.4);
        system->positions[i][2] = 0.3 + 1.6 * electrode;
    }
    static const double ions[2][3] = {{0.77, 0.23, 0.93}, {0.21, 0.94, 1.27}};
    for (int ion = 0; ion < 2; ion++) {
        memcpy(system->positions[2 * SHEET + ion], ions[ion], sizeof *ions);
        system->charges[2 * SHEET + ion] = 1 - 2 * ion;
    }
    return system;
}

static double error_of_charges(const results *actual, const oracle *answer)
{
    double error = 0, size = 0;
    for (int i = 0; i < 2 * SHEET; i++) {
        error += pow(actual->charges[i] - answer->exact->charges[i], 2);
        size += pow(answer->exact->charges[i], 2);
    }
    return sqrt(error / size);
}

/* At the tolerance alone, these would have errors from 0.5% to 10%. */
START_TEST(overlapping_gaussians_keep_each_atoms_charge_accurate)
{
    static const double widths[] = {0.09, 0.11, 0.125};
    test_system *system = build_dense_sheets(widths[_i / 3]);
    if (_i % 3 == 2) {
        system->pme_splitting = 4.5;
        memcpy(system->pme_grid, (const int[]){16, 16, 32}, sizeof system->pme_grid);
    }
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    assert_success(
        leyden_options_set_solver(options, _i % 3 == 1 ? LEYDEN_SOLVER_CG : LEYDEN_SOLVER_AUTO));
    leyden_context *context = host_context(system, options);
    oracle *answer = oracle_create(system);
    results *actual = host_evaluate(context, system);
    ck_assert_double_lt(error_of_charges(actual, answer), 10 * system->tolerance);
    results_destroy(actual);
    oracle_destroy(answer);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* The splitting times the range, which follows from PME's tolerance alone. */
static double sharpness_after_evaluation(const test_system *system)
{
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    double splitting = 0, range = 0;
    results_destroy(host_evaluate(context, system));
    assert_success(leyden_get_setting(context, LEYDEN_SETTING_SPLITTING, &splitting));
    assert_success(leyden_get_setting(context, LEYDEN_SETTING_COULOMB_RANGE, &range));
    leyden_context_destroy(context);
    return splitting * range;
}

/* Graphene's usual width is 0.36 of its spacing. A hardness stiffens the soft patterns. */
START_TEST(common_gaussians_and_hard_ones_cost_nothing)
{
    test_system *narrow = build_dense_sheets(0.01), *other = build_dense_sheets(_i ? 0.11 : 0.06);
    for (int i = 0; _i && i < 2 * SHEET; i++)
        other->hardnesses[i] = 500;
    assert_near(sharpness_after_evaluation(other), sharpness_after_evaluation(narrow), 1e-12);
    system_destroy(other);
    system_destroy(narrow);
}
END_TEST

START_TEST(gaussians_that_the_cutoff_would_spoil_are_refused)
{
    test_system *system = build_dense_sheets(0.16);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES),
                  LEYDEN_ERROR_MODEL);
    assert_message_has("lower the width");
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static void assert_restart_keeps_bits(leyden_context *context, const test_system *system)
{
    leyden_context *restarted = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_success(leyden_write_checkpoint(context, fixture_path()));
    assert_success(leyden_read_checkpoint(restarted, fixture_path()));
    assert_next_frames_have_the_same_bits(restarted, context, system);
    leyden_context_destroy(restarted);
}

/* These Gaussians need double precision too. */
START_TEST(a_tightened_run_restarts_with_the_same_bits)
{
    test_system *system = build_dense_sheets(0.15);
    system->box[0] = system->box[4] = 2;
    system->cutoff = 0.95;
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    oracle *answer = oracle_create(system);
    results *actual = host_evaluate(context, system);
    ck_assert_double_lt(error_of_charges(actual, answer), 10 * system->tolerance);
    flow(system, 0.002);
    assert_restart_keeps_bits(context, system);
    results_destroy(actual);
    oracle_destroy(answer);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static const fluid_recipe DROPLETS[] = {
    {100, LEYDEN_METHOD_NO_CUTOFF, .box = {2, 0, 0, 0, 2, 0, 0, 0, 2}},
    {100, LEYDEN_METHOD_REACTION_FIELD, .isolated = true, .cutoff = 0.8,
     .box = {2, 0, 0, 0, 2, 0, 0, 0, 2}}};

/* A float would hold such positions to 0.002 nm. */
static void fly_off(test_system *system, int num_atoms)
{
    for (int i = 0; i < num_atoms; i++)
        system->positions[i][1] -= 31234.5;
}

/* Atom 0 leaves alone, or with half the droplet. */
START_TEST(atoms_far_from_each_other_lose_no_digits)
{
    test_system *system = build_fluid(DROPLETS[_i % 2]);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    for (int frame = 0; frame < 3; frame++)
        assert_next_frame_is_right(context, system, LEYDEN_PRECISION_MIXED);
    fly_off(system, _i / 2 ? 50 : 1);
    assert_next_frame_is_right(context, system, LEYDEN_PRECISION_MIXED);
    flow(system, 0.002);
    assert_restart_keeps_bits(context, system);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(a_vast_periodic_box_loses_no_digits)
{
    test_system *system = build_fluid(DROPLETS[1]);
    system->periodic = true;
    system->box[0] = system->box[4] = system->box[8] = 5000;
    for (int i = 0; i < system->num_atoms; i++)
        system->positions[i][0] -= 1;
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_next_frame_is_right(context, system, LEYDEN_PRECISION_MIXED);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("accuracy");
    TCase *tests = tcase_create("accuracy");
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, overlapping_gaussians_keep_each_atoms_charge_accurate, 0, 9);
    tcase_add_loop_test(tests, common_gaussians_and_hard_ones_cost_nothing, 0, 2);
    tcase_add_test(tests, gaussians_that_the_cutoff_would_spoil_are_refused);
    tcase_add_test(tests, a_tightened_run_restarts_with_the_same_bits);
    tcase_add_loop_test(tests, atoms_far_from_each_other_lose_no_digits, 0, 4);
    tcase_add_test(tests, a_vast_periodic_box_loses_no_digits);
    suite_add_tcase(suite, tests);
    return suite;
}
