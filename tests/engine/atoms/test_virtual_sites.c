/* Virtual sites and hidden four-site water, against the oracle and each other. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/water.h"

#include <stdlib.h>

static test_system *build_water(leyden_boundary boundary, site_form form)
{
    test_system *system = build_water_cell(boundary, form);
    system->with_potentials = true;
    return system;
}

/* Turns results for explicit sites into those that a host of hidden ones sees. */
static void hide_sites(results *values, const test_system *shown)
{
    for (int s = 0; s < shown->num_sites; s++) {
        const test_site *site = &shown->sites[s];
        values->charges[site->parents[0]] = values->charges[site->atom];
        values->potentials[site->parents[0]] = values->potentials[site->atom];
    }
    values->num_atoms -= shown->num_sites;
}

static void assert_next_hidden_frame_is_right(leyden_context *context, const test_system *hidden,
                                              const test_system *shown, leyden_precision precision)
{
    oracle *answer = oracle_create(shown);
    hide_sites(answer->exact, shown);
    results *actual = host_evaluate(context, hidden);
    assert_matches_oracle(actual, answer, hidden, precision);
    results_destroy(actual);
    oracle_destroy(answer);
}

START_TEST(explicit_sites_match_the_oracle)
{
    test_system *system = build_water(_i, SITES_EXPLICIT);
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

/* The second lies beyond its parents, and both have Lennard-Jones of their own. */
START_TEST(sites_of_two_parents_match_the_oracle)
{
    test_system *system = build_fluid((fluid_recipe){
        .num_atoms = 60, .method = _i, .cutoff = 0.9, .box = {2, 0, 0, 0, 2, 0, 0, 0, 2}});
    system->sites[system->num_sites++] = (test_site){0, 2, {31, 17}, {0.6, 0.4}};
    system->sites[system->num_sites++] = (test_site){41, 2, {17, 8}, {1.3, -0.3}};
    system->with_potentials = true;
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

START_TEST(hidden_sites_equal_explicit_ones)
{
    const int variant = _i % NUM_VARIANTS;
    test_system *shown = build_water(_i / NUM_VARIANTS, SITES_EXPLICIT);
    test_system *hidden = build_water(_i / NUM_VARIANTS, SITES_HIDDEN);
    shown->tolerance = hidden->tolerance = 5e-4;
    oracle *answer = oracle_create(shown);
    results *expected = host_evaluate_variant(shown, variant);
    results *actual = host_evaluate_variant(hidden, variant);
    hide_sites(expected, shown);
    assert_equal_to_convergence(actual, expected, answer, hidden, variant_precision(variant));
    results_destroy(actual);
    results_destroy(expected);
    oracle_destroy(answer);
    system_destroy(hidden);
    system_destroy(shown);
}
END_TEST

static void scatter_over_images(test_system *system)
{
    const int along_c = system->boundary == LEYDEN_BOUNDARY_PERIODIC;
    for (int i = 0; i < system->num_atoms; i++)
        add_box_vectors(system->box, i % 3 - 1, i % 2, along_c * (i % 5 - 2), system->positions[i]);
}

START_TEST(molecules_may_be_split_across_the_boundary)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *whole = build_water(_i / NUM_PRECISIONS, SITES_EXPLICIT);
    oracle *answer = oracle_create(whole);
    for (site_form form = SITES_EXPLICIT; form < NUM_SITE_FORMS; form++) {
        test_system *split = build_water(whole->boundary, form);
        scatter_over_images(split);
        if (form == SITES_HIDDEN)
            hide_sites(answer->exact, whole);
        results *actual = host_evaluate_afresh(split, precision);
        assert_matches_oracle(actual, answer, split, precision);
        results_destroy(actual);
        system_destroy(split);
    }
    oracle_destroy(answer);
    system_destroy(whole);
}
END_TEST

START_TEST(a_sites_given_position_is_ignored_and_its_force_is_zero)
{
    test_system *system = build_water(LEYDEN_BOUNDARY_SLAB, SITES_EXPLICIT);
    system->tolerance = 5e-4;
    results *expected = host_evaluate_afresh(system, _i);
    for (int s = 0; s < system->num_sites; s++)
        system->positions[system->sites[s].atom][s % 3] = s % 2 ? NAN : -1e6;
    results *actual = host_evaluate_afresh(system, _i);
    assert_same_bits(actual, expected);
    for (int s = 0; s < system->num_sites; s++)
        assert_near(norm(actual->forces[system->sites[s].atom]), 0, 0);
    results_destroy(actual);
    results_destroy(expected);
    system_destroy(system);
}
END_TEST

START_TEST(hidden_sites_follow_their_molecules_and_their_oxygens_charges)
{
    test_system *shown = build_water(LEYDEN_BOUNDARY_FINITE_FIELD, SITES_EXPLICIT);
    test_system *hidden = build_water(LEYDEN_BOUNDARY_FINITE_FIELD, SITES_HIDDEN);
    leyden_context *context = host_context(hidden, variant_options(_i));
    results_destroy(host_evaluate(context, hidden));
    /* The first of them is in a scaled pair. */
    for (int s = 0; s < 6; s += 5) {
        const double charge = shown->charges[shown->sites[s].atom] = -0.3 - 0.2 * s;
        assert_success(leyden_set_charges(context, 1, &hidden->sites[s].parents[0], &charge));
    }
    assert_next_hidden_frame_is_right(context, hidden, shown, variant_precision(_i));
    flow(shown, 0.1);
    memcpy(hidden->positions, shown->positions, (size_t)hidden->num_atoms * sizeof(double[3]));
    assert_next_hidden_frame_is_right(context, hidden, shown, variant_precision(_i));
    leyden_context_destroy(context);
    system_destroy(hidden);
    system_destroy(shown);
}
END_TEST

START_TEST(charge_positions_are_the_sites)
{
    test_system *system = build_water(LEYDEN_BOUNDARY_PERIODIC, _i);
    system->tolerance = 5e-4;
    scatter_over_images(system);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    results_destroy(host_evaluate(context, system));
    double(*actual)[3] = allocate_zeros(system->num_atoms, sizeof *actual);
    assert_success(leyden_get_charge_positions(context, actual[0]));
    for (int s = 0; s < system->num_sites; s++) {
        const test_site *site = &system->sites[s];
        double place[3];
        find_site(system, site, place);
        memcpy(system->positions[_i == SITES_HIDDEN ? site->parents[0] : site->atom], place,
               sizeof place);
    }
    for (int i = 0; i < system->num_atoms; i++)
        for (int x = 0; x < 3; x++)
            assert_near(actual[i][x], system->positions[i][x], 1e-12);
    free(actual);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("virtual_sites");
    TCase *tests = tcase_create("virtual_sites");
    tcase_add_loop_test(tests, explicit_sites_match_the_oracle, 0, NUM_BOUNDARIES);
    tcase_add_loop_test(tests, sites_of_two_parents_match_the_oracle, LEYDEN_METHOD_NO_CUTOFF,
                        LEYDEN_METHOD_PME + 1);
    tcase_add_loop_test(tests, hidden_sites_equal_explicit_ones, 0, NUM_BOUNDARIES * NUM_VARIANTS);
    tcase_add_loop_test(tests, molecules_may_be_split_across_the_boundary, 0, 2 * NUM_PRECISIONS);
    tcase_add_loop_test(tests, a_sites_given_position_is_ignored_and_its_force_is_zero, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(tests, hidden_sites_follow_their_molecules_and_their_oxygens_charges, 0,
                        NUM_VARIANTS);
    tcase_add_loop_test(tests, charge_positions_are_the_sites, 0, NUM_SITE_FORMS);
    suite_add_tcase(suite, tests);
    return suite;
}
