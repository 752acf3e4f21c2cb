/* Expressions beside electrodes, virtual sites and four-site water. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/laws.h"
#include "support/water.h"

START_TEST(an_expression_acts_beside_electrodes_with_each_solver)
{
    law_system *laws = laws_create_buckingham(build_small_cell(_i, 60));
    laws_weigh_pairs(laws, 0.3);
    assert_laws_are_right(laws, _i == LEYDEN_BOUNDARY_PERIODIC ? NUM_VARIANTS : NUM_PRECISIONS);
    laws_destroy(laws);
}
END_TEST

START_TEST(the_electrolyte_keeps_its_forces_when_the_electrodes_get_none)
{
    law_system *laws = laws_create_buckingham(build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 60));
    const test_system *system = laws->system;
    laws_weigh_pairs(laws, 0.35);
    oracle *answer = laws_oracle(laws, NULL);
    leyden_context *context = laws_context(laws, host_options(_i));
    results *actual = evaluate_expressions(context, system);
    assert_success(leyden_evaluate(context, system->box, system->positions,
                                   LEYDEN_FORCES | LEYDEN_NO_ELECTRODE_FORCES));
    assert_success(leyden_get_forces(context, actual->forces));
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            memset(answer->exact->forces[i], 0, sizeof(double[3]));
    assert_matches_oracle(actual, answer, system, _i);
    results_destroy(actual);
    leyden_context_destroy(context);
    oracle_destroy(answer);
    laws_destroy(laws);
}
END_TEST

START_TEST(a_virtual_site_passes_its_expression_to_its_parents)
{
    law_system *laws =
        laws_create_buckingham(build_water_cell(LEYDEN_BOUNDARY_PERIODIC, SITES_EXPLICIT));
    assert_laws_are_right(laws, NUM_PRECISIONS);
    laws_destroy(laws);
}
END_TEST

static long double for_every_atom(const law_pair *pair)
{
    return (40 + pair->first[0] + pair->second[0]) * expl(-5 * pair->r);
}

/* The law would not vanish for a site whose parameters are zero. */
START_TEST(a_hidden_site_has_no_expression)
{
    law_system *laws = laws_create(build_water_cell(LEYDEN_BOUNDARY_PERIODIC, SITES_HIDDEN));
    const test_system *system = laws->system;
    laws->value_names[0] = "a";
    laws->laws[laws->num_laws++] = (test_law){"(40 + a1 + a2)*exp(-5*r)", .energy = for_every_atom};
    oracle *answer = laws_oracle(laws, NULL), *without = oracle_create(system);
    /* The oracle leaves the sites' charges on the oxygens, so only its difference counts. */
    results *expected = host_evaluate_afresh(system, _i);
    for (int i = 0; i < system->num_atoms; i++)
        for (int x = 0; x < 3; x++)
            expected->forces[i][x] += answer->exact->forces[i][x] - without->exact->forces[i][x];
    expected->energies[LEYDEN_TERM_LENNARD_JONES] =
        answer->exact->energies[LEYDEN_TERM_LENNARD_JONES];
    leyden_context *context = laws_context(laws, host_options(_i));
    results *actual = evaluate_expressions(context, system);
    assert_equal_to_rounding(actual, expected, answer, system, _i);
    results_destroy(actual);
    leyden_context_destroy(context);
    results_destroy(expected);
    oracle_destroy(without);
    oracle_destroy(answer);
    laws_destroy(laws);
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("expressions_electrodes");
    TCase *tests = tcase_create("expressions_electrodes");
    tcase_add_loop_test(tests, an_expression_acts_beside_electrodes_with_each_solver, 0,
                        NUM_BOUNDARIES);
    tcase_add_loop_test(tests, the_electrolyte_keeps_its_forces_when_the_electrodes_get_none, 0,
                        NUM_PRECISIONS);
    tcase_add_test(tests, a_virtual_site_passes_its_expression_to_its_parents);
    tcase_add_loop_test(tests, a_hidden_site_has_no_expression, 0, NUM_PRECISIONS);
    suite_add_tcase(suite, tests);
    return suite;
}
