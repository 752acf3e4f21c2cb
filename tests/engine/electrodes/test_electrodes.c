/* Electrode charges against a plain Ewald sum, and when the electrode matrix is built. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"

static test_system *build_small_capacitor(void)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 5, 100, .triclinic = false});
    system->tolerance = 1e-5;
    return system;
}

static void check_and_destroy(test_system *system)
{
    system->tolerance = 1e-6;
    assert_right_in_both_precisions(system);
    system_destroy(system);
}

START_TEST(a_capacitor_matches_the_ewald_sum)
{
    check_and_destroy(build_small_capacitor());
}
END_TEST

START_TEST(three_electrodes_in_a_triclinic_cell_match_the_ewald_sum)
{
    check_and_destroy(build_capacitor((capacitor_recipe){3, 6, 150, .triclinic = true}));
}
END_TEST

START_TEST(hundreds_of_electrode_atoms_match_the_ewald_sum)
{
    check_and_destroy(build_capacitor((capacitor_recipe){2, 13, 60, .triclinic = false}));
}
END_TEST

START_TEST(electrodes_without_electrolyte_match_the_ewald_sum)
{
    check_and_destroy(build_capacitor((capacitor_recipe){2, 7, 0, .triclinic = true}));
}
END_TEST

START_TEST(one_electrode_atom_takes_the_charge_that_the_electrolyte_lacks)
{
    check_and_destroy(build_capacitor((capacitor_recipe){1, 1, 43, .triclinic = false}));
}
END_TEST

START_TEST(a_charged_cell_matches_the_ewald_sum)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 5, 101, .triclinic = false});
    system->total_charge = -2.5;
    check_and_destroy(system);
}
END_TEST

START_TEST(a_free_total_charge_matches_the_ewald_sum)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 5, 101, .triclinic = true});
    system->total_charge_is_free = true;
    check_and_destroy(system);
}
END_TEST

START_TEST(every_term_at_once_matches_the_ewald_sum)
{
    test_system *system = build_full_cell();
    system->field[0] = 11;
    system->field[1] = -7;
    check_and_destroy(system);
}
END_TEST

START_TEST(special_pairs_leave_an_electrode_atoms_electrostatics_alone)
{
    test_system *system = build_small_capacitor();
    results *plain = host_evaluate_afresh(system, _i);
    add_special_pairs(system, 0, 0.6, 1);
    int kept = 0;
    for (int p = 0; p < system->num_pairs; p++)
        if (system->electrode_of[system->pairs[p].first] != NO_ELECTRODE ||
            system->electrode_of[system->pairs[p].second] != NO_ELECTRODE)
            system->pairs[kept++] = system->pairs[p];
    system->num_pairs = kept;

    oracle *answer = oracle_create(system);
    results *bonded = host_evaluate_afresh(system, _i);
    assert_matches_oracle(bonded, answer, system, _i);
    const double *before = plain->energies;
    const double *after = bonded->energies;
    assert_near(after[LEYDEN_TERM_COULOMB], before[LEYDEN_TERM_COULOMB],
                1e-6 * answer->energy_scales[LEYDEN_TERM_COULOMB]);
    ck_assert(fabs(after[LEYDEN_TERM_LENNARD_JONES] - before[LEYDEN_TERM_LENNARD_JONES]) > 1);
    results_destroy(bonded);
    oracle_destroy(answer);
    results_destroy(plain);
    system_destroy(system);
}
END_TEST

static void assert_next_frame_equals_a_fresh_model(leyden_context *context,
                                                   const test_system *system,
                                                   leyden_precision precision)
{
    oracle *answer = oracle_create(system);
    results *changed = host_evaluate(context, system);
    results *fresh = host_evaluate_afresh(system, precision);
    assert_equal_to_rounding(changed, fresh, answer, system, precision);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), 1);
    results_destroy(fresh);
    results_destroy(changed);
    oracle_destroy(answer);
}

START_TEST(a_new_potential_equals_a_fresh_model)
{
    test_system *system = build_full_cell();
    leyden_context *context = host_context(system, host_options(_i));
    results_destroy(host_evaluate(context, system));
    system->electrodes[1].potential = -3 * LEYDEN_VOLT;
    assert_success(leyden_set_potential(context, 1, system->electrodes[1].potential));
    assert_next_frame_equals_a_fresh_model(context, system, _i);
    for (int e = 0; e < system->num_electrodes; e++) {
        double potential = 0;
        assert_success(leyden_get_electrode(context, e, NULL, &potential));
        assert_near(potential, system->electrodes[e].potential, 0);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* Among the atoms are uncharged ones and those of scaled pairs, and their sum changes. */
START_TEST(new_charges_equal_a_fresh_model)
{
    enum { COUNT = 150 };
    test_system *system = build_full_cell();
    leyden_context *context = host_context(system, host_options(_i));
    results_destroy(host_evaluate(context, system));
    random_stream stream = {3};
    int ids[COUNT];
    double charges[COUNT];
    for (int n = 0; n < COUNT; n++) {
        ids[n] = system_atom_of(system, NO_ELECTRODE, 2 * (COUNT - 1 - n));
        charges[n] = system->charges[ids[n]] = random_between(&stream, -0.9, 1);
    }
    assert_success(leyden_set_charges(context, COUNT, ids, charges));
    assert_next_frame_equals_a_fresh_model(context, system, _i);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static int64_t builds_after_frame(leyden_context *context, test_system *system,
                                  leyden_precision precision)
{
    assert_next_frame_is_right(context, system, precision);
    return host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS);
}

START_TEST(the_matrix_is_rebuilt_only_when_electrodes_or_the_box_move)
{
    test_system *system = build_small_capacitor();
    double *position = system->positions[system_atom_of(system, 1, 7)];
    leyden_context *context = host_context(system, variant_options(_i));
    ck_assert_int_eq(builds_after_frame(context, system, _i), 1);

    flow(system, 0.2);
    ck_assert_int_eq(builds_after_frame(context, system, _i), 1);
    add_box_vectors(system->box, 1, 0, -1, position);
    ck_assert_int_eq(builds_after_frame(context, system, _i), 1);
    position[2] += 2e-6;
    ck_assert_int_eq(builds_after_frame(context, system, _i), 1);

    position[2] += 0.03;
    clear_cutoffs(system);
    ck_assert_int_eq(builds_after_frame(context, system, _i), 2);
    system->box[8] += 0.05;
    clear_cutoffs(system);
    ck_assert_int_eq(builds_after_frame(context, system, _i), 3);
    ck_assert_int_eq(builds_after_frame(context, system, _i), 3);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(small_steps_of_an_electrode_add_up_to_a_rebuild)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 3, 10, .triclinic = false});
    leyden_options *options = variant_options(_i);
    assert_success(leyden_options_set_electrode_tolerance(options, 1e-3));
    leyden_context *context = host_context(system, options);
    for (int frame = 0; frame < 5; frame++) {
        results_destroy(host_evaluate(context, system));
        ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS),
                         frame < 3 ? 1 : 2);
        system->positions[system_atom_of(system, 0, 4)][1] += 4e-4;
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static void count_matrix_warnings(const char *message, void *count)
{
    *(int *)count += strstr(message, "matrix") != NULL;
}

START_TEST(rebuilding_again_and_again_earns_a_warning)
{
    enum { FRAMES = 20 };
    test_system *system = build_capacitor((capacitor_recipe){2, 3, 10, .triclinic = false});
    int warnings = 0;
    leyden_options *options = variant_options(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set_warning_handler(options, count_matrix_warnings, &warnings));
    leyden_context *context = host_context(system, options);
    for (int frame = 0; frame < FRAMES; frame++)
        results_destroy(host_evaluate(context, system));
    ck_assert_int_eq(warnings, 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        system->positions[system_atom_of(system, 0, 0)][2] += 1e-3;
        results_destroy(host_evaluate(context, system));
    }
    ck_assert_int_gt(warnings, 0);
    ck_assert_int_lt(warnings, FRAMES / 2);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("electrodes");
    TCase *charges = tcase_create("charges");
    tcase_add_test(charges, a_capacitor_matches_the_ewald_sum);
    tcase_add_test(charges, three_electrodes_in_a_triclinic_cell_match_the_ewald_sum);
    tcase_add_test(charges, hundreds_of_electrode_atoms_match_the_ewald_sum);
    tcase_add_test(charges, electrodes_without_electrolyte_match_the_ewald_sum);
    tcase_add_test(charges, one_electrode_atom_takes_the_charge_that_the_electrolyte_lacks);
    tcase_add_test(charges, a_charged_cell_matches_the_ewald_sum);
    tcase_add_test(charges, a_free_total_charge_matches_the_ewald_sum);
    tcase_add_test(charges, every_term_at_once_matches_the_ewald_sum);
    tcase_add_loop_test(charges, special_pairs_leave_an_electrode_atoms_electrostatics_alone, 0,
                        NUM_PRECISIONS);
    suite_add_tcase(suite, charges);

    TCase *changes = tcase_create("changes");
    tcase_add_loop_test(changes, a_new_potential_equals_a_fresh_model, 0, NUM_PRECISIONS);
    tcase_add_loop_test(changes, new_charges_equal_a_fresh_model, 0, NUM_PRECISIONS);
    tcase_add_loop_test(changes, the_matrix_is_rebuilt_only_when_electrodes_or_the_box_move, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(changes, small_steps_of_an_electrode_add_up_to_a_rebuild, 0,
                        NUM_PRECISIONS);
    tcase_add_test(changes, rebuilding_again_and_again_earns_a_warning);
    suite_add_tcase(suite, changes);
    return suite;
}
