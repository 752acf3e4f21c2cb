/* PME's pairs may end well before the cutoff, which then binds Lennard-Jones alone. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/host.h"

static const fluid_recipe SMALL = {400, LEYDEN_METHOD_PME, .cutoff = 1,
                                   .box = {2.05, 0, 0, 0.4, 2.05, 0, -0.3, 0.5, 2.1}};
static const fluid_recipe NARROW = {120, LEYDEN_METHOD_PME, .cutoff = 1.3,
                                    .box = {1.1, 0, 0, 0, 1.4, 0, 0, 0, 1.7}};
static const fluid_recipe LARGE = {1800, LEYDEN_METHOD_PME, .cutoff = 1.1,
                                   .box = {3.5, 0, 0, 0, 3.5, 0, 0, 0, 3.6}};

/* As in water, one atom in three has Lennard-Jones. */
static test_system *make_watery(test_system *system, double tolerance)
{
    system->pme_splitting = 0;
    system->tolerance = tolerance;
    for (int i = 0; i < system->num_atoms; i++)
        if (i % 3 != 0)
            system->epsilons[i] = 0;
    return system;
}

static double range_of(const leyden_context *context)
{
    double range = 0;
    assert_success(leyden_get_setting(context, LEYDEN_SETTING_COULOMB_RANGE, &range));
    return range;
}

static double range_for(const test_system *system)
{
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    results_destroy(host_evaluate(context, system));
    const double range = range_of(context);
    leyden_context_destroy(context);
    return range;
}

static void scale_cell(test_system *system, double factor)
{
    for (int n = 0; n < 9; n++)
        system->box[n] *= factor;
    for (int i = 0; i < system->num_atoms; i++)
        for (int x = 0; x < 3; x++)
            system->positions[i][x] *= factor;
}

START_TEST(the_range_is_short_only_where_that_saves_pairs)
{
    test_system *system = make_watery(build_fluid(SMALL), 5e-4);
    ck_assert_double_lt(range_for(system), 0.9 * system->cutoff);
    if (_i == 0)
        scale_cell(system, 6);
    for (int i = 0; _i == 1 && i < system->num_atoms; i++)
        system->epsilons[i] = 0.1;
    ck_assert_double_gt(range_for(system), 0.95 * system->cutoff);
    system_destroy(system);
}
END_TEST

/* Special pairs lie on both sides of the range. Only the looser tolerance has the short polynomial.
 */
START_TEST(a_charged_fluid_with_long_special_pairs_matches_the_converged_sum)
{
    test_system *system = make_watery(build_fluid(_i % 2 ? NARROW : SMALL), _i / 2 ? 1e-4 : 2e-4);
    add_special_pairs(system, 0.3, 0.99, 0.02);
    system->charges[0] += 2;
    system->with_potentials = true;
    ck_assert_double_lt(range_for(system), 0.95 * system->cutoff);
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

static test_system *build_dense_capacitor(void)
{
    test_system *system = build_capacitor(
        (capacitor_recipe){.num_electrodes = 2, .atoms_per_edge = 6, .num_electrolyte = 500});
    return make_watery(system, 1e-3);
}

START_TEST(electrodes_match_the_converged_sum)
{
    test_system *system = build_dense_capacitor();
    system->with_potentials = true;
    ck_assert_double_lt(range_for(system), 0.95 * system->cutoff);
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

START_TEST(the_range_covers_wide_gaussians)
{
    test_system *system = build_dense_capacitor();
    const double width = system->electrodes[1].gaussian_width = 0.18;
    ck_assert_double_lt(erfc(range_for(system) / (sqrt(2) * width)), system->tolerance / 100);
    system_destroy(system);
}
END_TEST

typedef struct whole_answer {
    results *values;
    double virial[9], range;
} whole_answer;

static whole_answer evaluate_all(const test_system *system, leyden_precision precision)
{
    leyden_context *context = host_context(system, host_options(precision));
    assert_success(leyden_evaluate(context, system->box, system->positions,
                                   FORCES_AND_ENERGY | LEYDEN_VIRIAL));
    whole_answer answer = {host_results(context, system), {0}, range_of(context)};
    assert_success(leyden_get_virial(context, answer.virial));
    leyden_context_destroy(context);
    return answer;
}

/* In this box one periodic shift serves most rows. The reference has an error below 1e-5. */
START_TEST(the_two_splittings_agree_within_the_tolerance)
{
    test_system *system = make_watery(build_fluid(LARGE), 5e-4);
    const whole_answer compact = evaluate_all(system, _i);
    system->pme_splitting = 3.1;
    memcpy(system->pme_grid, (const int[3]){64, 64, 64}, sizeof system->pme_grid);
    const whole_answer gaussian = evaluate_all(system, _i);
    ck_assert_double_lt(compact.range, 0.85 * gaussian.range);

    double errors = 0, squares = 0;
    for (int i = 0; i < system->num_atoms; i++)
        for (int x = 0; x < 3; x++) {
            errors += pow(compact.values->forces[i][x] - gaussian.values->forces[i][x], 2);
            squares += pow(gaussian.values->forces[i][x], 2);
        }
    ck_assert_double_lt(sqrt(errors / squares), 5e-4);
    const double *found = compact.values->energies, *right = gaussian.values->energies;
    assert_near(found[LEYDEN_TERM_LENNARD_JONES], right[LEYDEN_TERM_LENNARD_JONES], 1e-3);
    /* The energy of each charge with a neighbour, which the sum of random ones may cancel. */
    const double scale = system->num_atoms * LEYDEN_COULOMB_CONSTANT * 0.25 / 0.3;
    assert_near(found[LEYDEN_TERM_COULOMB], right[LEYDEN_TERM_COULOMB], 1e-4 * scale);
    for (int n = 0; n < 9; n++)
        assert_near(compact.virial[n], gaussian.virial[n], 2e-4 * scale);
    results_destroy(gaussian.values);
    results_destroy(compact.values);
    system_destroy(system);
}
END_TEST

/* The smaller box keeps the first one's grid and range, whatever a new context would choose. */
START_TEST(a_restart_keeps_the_range_of_an_earlier_box)
{
    test_system *system = make_watery(build_fluid(SMALL), 5e-4);
    leyden_context *contexts[2];
    for (int n = 0; n < 2; n++)
        contexts[n] = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    results_destroy(host_evaluate(contexts[0], system));
    const double range = range_of(contexts[0]);
    scale_cell(system, 0.95);
    results_destroy(host_evaluate(contexts[0], system));
    assert_success(leyden_write_checkpoint(contexts[0], fixture_path()));
    assert_success(leyden_read_checkpoint(contexts[1], fixture_path()));
    flow(system, 0.002);
    assert_next_frames_have_the_same_bits(contexts[1], contexts[0], system);
    ck_assert_double_eq(range_of(contexts[1]), range);
    for (int n = 0; n < 2; n++)
        leyden_context_destroy(contexts[n]);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("coulomb range");
    TCase *tests = tcase_create("coulomb range");
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, the_range_is_short_only_where_that_saves_pairs, 0, 2);
    tcase_add_loop_test(tests, a_charged_fluid_with_long_special_pairs_matches_the_converged_sum, 0,
                        4);
    tcase_add_test(tests, electrodes_match_the_converged_sum);
    tcase_add_test(tests, the_range_covers_wide_gaussians);
    tcase_add_loop_test(tests, the_two_splittings_agree_within_the_tolerance, 0, NUM_PRECISIONS);
    tcase_add_test(tests, a_restart_keeps_the_range_of_an_earlier_box);
    suite_add_tcase(suite, tests);
    return suite;
}
