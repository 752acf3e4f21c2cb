/* Electrodes that are held at a charge, and the rules for the total charge. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"

static test_system *build_three_electrodes(leyden_boundary boundary)
{
    test_system *system = build_capacitor((capacitor_recipe){3, 4, 43, .triclinic = false});
    system->boundary = boundary;
    system->tolerance = 1e-5;
    return system;
}

/* Held electrodes leave the term of the applied potentials, and if all are, the mean is lost. */
static void assert_holding_returns_the_potentials(const test_system *system, const results *driven,
                                                  int first_held, int variant)
{
    test_system held = *system;
    results expected = *driven;
    double mean = 0;
    for (int e = 0; first_held == 0 && e < system->num_electrodes; e++)
        mean += system->electrodes[e].potential / system->num_electrodes;
    for (int e = first_held; e < system->num_electrodes; e++) {
        held.held[e] = (held_charge){true, driven->electrode_charges[e]};
        held.electrodes[e].potential = 777; /* to be ignored */
        expected.electrode_potentials[e] -= mean;
        expected.energies[LEYDEN_TERM_ELECTRODE_POTENTIAL] +=
            driven->electrode_charges[e] * system->electrodes[e].potential;
    }
    oracle *answer = oracle_create(system);
    results *actual = host_evaluate_variant(&held, variant);
    assert_equal_to_convergence(actual, &expected, answer, &held, variant_precision(variant));
    results_destroy(actual);
    oracle_destroy(answer);
}

/* A coarse grid will do, as both ways must apply the same operator. */
START_TEST(holding_the_charge_that_a_potential_gave_returns_that_potential)
{
    const int variant = _i % NUM_VARIANTS;
    test_system *system = build_small_cell(_i / NUM_VARIANTS, 43);
    system->tolerance = 5e-4;
    results *driven = host_evaluate_variant(system, variant);
    for (int first_held = 0; first_held < 2; first_held++)
        assert_holding_returns_the_potentials(system, driven, first_held, variant);
    results_destroy(driven);
    system_destroy(system);
}
END_TEST

START_TEST(one_electrode_held_beside_others_matches_the_oracle)
{
    test_system *system =
        build_three_electrodes(_i == 1 ? LEYDEN_BOUNDARY_SLAB : LEYDEN_BOUNDARY_PERIODIC);
    system->total_charge_is_free = _i == 2;
    system->held[_i] = (held_charge){true, 0.6};
    system->with_potentials = true;
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

START_TEST(all_electrodes_held_match_the_oracle)
{
    test_system *system = build_small_cell(_i, 43);
    system->held[0] = (held_charge){true, 0.9};
    system->held[1] = (held_charge){true, -0.4};
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

/* Across an empty slab the potential falls in a straight line, but for the sheets' own thickness,
 * which is the same on either side of the middle one. */
START_TEST(a_floating_electrode_midway_takes_the_mean_potential)
{
    test_system *system = build_capacitor((capacitor_recipe){3, 4, 0, .triclinic = false});
    system->boundary = LEYDEN_BOUNDARY_SLAB;
    system->tolerance = 1e-5;
    for (int i = 0; i < system->num_atoms; i++) {
        double *position = system->positions[i];
        for (int x = 0; x < 2; x++)
            position[x] = round(2 * position[x]) / 2;
        position[2] = 0.5 + 1.2 * system->electrode_of[i];
    }
    test_electrode *electrodes = system->electrodes;
    electrodes[2].gaussian_width = electrodes[0].gaussian_width;
    system->held[1].is_held = true;
    results *values = host_evaluate_variant(system, _i);
    const double voltage = electrodes[2].potential - electrodes[0].potential;
    assert_near(values->electrode_potentials[1], electrodes[0].potential + voltage / 2,
                10 * system->tolerance * voltage);
    assert_near(values->electrode_charges[1], 0, 1e-6 * values->electrode_charges[2]);
    results_destroy(values);
    system_destroy(system);
}
END_TEST

START_TEST(a_new_charge_takes_effect_without_a_matrix_build)
{
    const int variant = _i % NUM_VARIANTS;
    test_system *system = build_three_electrodes(LEYDEN_BOUNDARY_PERIODIC);
    for (int e = _i / NUM_VARIANTS; e < 3; e++)
        system->held[e] = (held_charge){true, 0.2 * e};
    leyden_context *context = host_context(system, variant_options(variant));
    results_destroy(host_evaluate(context, system));
    system->held[1].charge = -1.1;
    assert_success(leyden_set_electrode_charge(context, 1, system->held[1].charge));
    assert_next_frame_is_right(context, system, variant_precision(variant));
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS),
                     variant < FIRST_CG_VARIANT);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(only_what_is_controlled_can_be_set)
{
    test_system *system = build_three_electrodes(LEYDEN_BOUNDARY_PERIODIC);
    system->held[1] = (held_charge){true, 0.3};
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_set_potential(context, 1, 50), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("electrode 1");
    assert_status(leyden_set_electrode_charge(context, 2, 1), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("electrode 2");
    assert_status(leyden_set_electrode_charge(context, 3, 1), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_electrode_charge(context, 1, NAN), LEYDEN_ERROR_ARGUMENT);
    assert_next_frame_is_right(context, system, LEYDEN_PRECISION_MIXED);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static double electrolyte_charge(const test_system *system)
{
    double sum = 0;
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] == NO_ELECTRODE)
            sum += system->charges[i];
    return sum;
}

START_TEST(a_total_that_contradicts_the_held_charges_is_refused)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 11);
    system->held[0] = (held_charge){true, 0.9};
    system->held[1] = (held_charge){true, -0.4};
    system->total_is_of_electrodes = _i;
    system->total_charge = 0.5 + (_i ? 0 : electrolyte_charge(system));
    assert_success(host_try_model(system));
    system->total_charge += 0.01;
    assert_status(host_try_model(system), LEYDEN_ERROR_MODEL);
    assert_message_has("charge");
    system_destroy(system);
}
END_TEST

static double next_electrode_total(leyden_context *context, const test_system *system, int variant)
{
    assert_next_frame_is_right(context, system, variant_precision(variant));
    results *values = host_results(context, system);
    const double total = values->electrode_charges[0] + values->electrode_charges[1];
    results_destroy(values);
    return total;
}

/* Charges below 1 e may be rounded to floats, 32 of them. */
START_TEST(a_neutral_cell_follows_a_charged_electrolyte_and_symmetric_electrodes_do_not)
{
    const int variant = _i % NUM_VARIANTS;
    const bool symmetric = _i >= NUM_VARIANTS;
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 43);
    system->total_is_of_electrodes = symmetric;
    leyden_context *context = host_context(system, variant_options(variant));
    const int ion = system_atom_of(system, NO_ELECTRODE, 5);
    for (int round = 0; round < 2; round++) {
        ck_assert(electrolyte_charge(system) > 0.25);
        const double total = next_electrode_total(context, system, variant);
        assert_near(total, symmetric ? 0 : -electrolyte_charge(system), 2e-6);
        system->charges[ion] += 0.7;
        assert_success(leyden_set_charges(context, 1, &ion, &system->charges[ion]));
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(a_later_charge_that_contradicts_the_total_is_refused)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 43);
    leyden_model *model = system_model(system);
    leyden_options *options = variant_options(_i);
    leyden_context *context = NULL;
    assert_success(leyden_model_fix_electrode_total(model, 0));
    assert_success(leyden_model_fix_electrode_charge(model, 0, -0.1));
    assert_success(leyden_model_fix_electrode_charge(model, 1, 0.1));
    assert_success(leyden_context_create(model, options, MPI_COMM_SELF, &context));
    host_own_all_atoms(context, system->num_atoms);
    assert_success(leyden_set_electrode_charge(context, 1, 0.6));
    assert_status(leyden_evaluate(context, system->box, system->positions, 0), LEYDEN_ERROR_MODEL);
    assert_success(leyden_set_electrode_charge(context, 0, -0.6));
    assert_success(leyden_evaluate(context, system->box, system->positions, 0));
    leyden_context_destroy(context);
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

START_TEST(a_finite_field_refuses_a_free_total_charge)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_FINITE_FIELD, 43);
    system->total_charge_is_free = true;
    assert_status(host_try_model(system), LEYDEN_ERROR_MODEL);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("held_charges");
    TCase *tests = tcase_create("held_charges");
    tcase_add_loop_test(tests, holding_the_charge_that_a_potential_gave_returns_that_potential, 0,
                        NUM_BOUNDARIES * NUM_VARIANTS);
    tcase_add_loop_test(tests, one_electrode_held_beside_others_matches_the_oracle, 0, 3);
    tcase_add_loop_test(tests, all_electrodes_held_match_the_oracle, 0, NUM_BOUNDARIES);
    tcase_add_loop_test(tests, a_floating_electrode_midway_takes_the_mean_potential, 0,
                        NUM_VARIANTS);
    tcase_add_loop_test(tests, a_new_charge_takes_effect_without_a_matrix_build, 0,
                        2 * NUM_VARIANTS);
    tcase_add_test(tests, only_what_is_controlled_can_be_set);
    tcase_add_loop_test(tests, a_total_that_contradicts_the_held_charges_is_refused, 0, 2);
    tcase_add_loop_test(
        tests, a_neutral_cell_follows_a_charged_electrolyte_and_symmetric_electrodes_do_not, 0,
        2 * NUM_VARIANTS);
    tcase_add_loop_test(tests, a_later_charge_that_contradicts_the_total_is_refused, 0,
                        NUM_VARIANTS);
    tcase_add_test(tests, a_finite_field_refuses_a_free_total_charge);
    suite_add_tcase(suite, tests);
    return suite;
}
