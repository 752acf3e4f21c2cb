/* Lennard-Jones as an expression gives what the oracle and the built-in law give. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/laws.h"

#include <stdlib.h>

enum { ROOMY, TINY, ISOLATED, NO_CUTOFF, NUM_SHAPES };

/* One shift serves a row in the first box, and none in the second. */
static test_system *build_liquid(int shape)
{
    static const fluid_recipe recipes[NUM_SHAPES] = {
        {500, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.6,
         .box = {3, 0, 0, 0.7, 3.1, 0, -0.5, 0.9, 3.2}},
        {50, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.6,
         .box = {1.3, 0, 0, 0.2, 1.3, 0, 0, -0.3, 1.3}},
        {100, LEYDEN_METHOD_REACTION_FIELD, true, 0.6, .box = {2, 0, 0, 0, 2, 0, 0, 0, 2}},
        {290, LEYDEN_METHOD_NO_CUTOFF, .box = {2.4, 0, 0, 0, 2.4, 0, 0, 0, 2.4}}};
    test_system *system = build_fluid(recipes[shape]);
    add_special_pairs(system, 0, 0.35, 0.5);
    system->dispersion_correction = system->periodic;
    return system;
}

/* The system, with the expression in place of its atoms' own Lennard-Jones. */
static leyden_model *model_in_units(const test_system *system, double length, double energy)
{
    const int count = system->num_atoms;
    double *values = allocate_zeros(count, sizeof *values);
    test_system without = *system;
    without.epsilons = values;
    leyden_model *model = system_model(&without);
    assert_success(leyden_model_add_pair_expression(
        model, system->mixing == LEYDEN_MIXING_GEOMETRIC
                   ? "4*sqrt(eps1*eps2)*(x^2 - x); x = (sigma1*sigma2/r^2)^3"
                   : "4*eps*((sigma/r)^12 - (sigma/r)^6); sigma = 0.5*(sigma1+sigma2); eps = "
                     "sqrt(eps1*eps2)"));
    for (int i = 0; i < count; i++)
        values[i] = system->sigmas[i] / length;
    assert_success(leyden_model_set_atom_parameter(model, 0, "sigma", values));
    for (int i = 0; i < count; i++)
        values[i] = system->epsilons[i] / energy;
    assert_success(leyden_model_set_atom_parameter(model, 0, "eps", values));
    free(values);
    assert_success(leyden_model_set_expression_units(model, 0, length, energy));
    assert_success(leyden_model_set_expression_cutoff(model, 0, system->lennard_jones_cutoff,
                                                      system->switching_distance));
    assert_success(leyden_model_set_expression_shift(model, 0, system->shift));
    assert_success(leyden_model_set_expression_correction(model, 0, system->dispersion_correction));
    return model;
}

static void check_and_destroy(test_system *system, leyden_model *model)
{
    oracle *answer = oracle_create(system);
    for (int precision = NUM_PRECISIONS - 1; precision >= 0; precision--) {
        leyden_context *context = context_of_model(model, host_options(precision));
        leyden_context *built_in = host_context(system, host_options(precision));
        results *actual = evaluate_expressions(context, system),
                *expected = host_evaluate(built_in, system);
        /* The expression's tail is a quadrature, and the oracle's a closed form. */
        double *tail = &actual->energies[LEYDEN_TERM_DISPERSION_CORRECTION];
        const double exact = answer->exact->energies[LEYDEN_TERM_DISPERSION_CORRECTION];
        assert_near(*tail, exact, 1e-10 * fabs(exact));
        actual->energies[LEYDEN_TERM_TOTAL] += exact - *tail;
        *tail = exact;
        assert_matches_oracle(actual, answer, system, precision);
        assert_equal_to_rounding(actual, expected, answer, system, precision);
        double virials[2][9];
        evaluate_virial(context, system, virials[0]);
        evaluate_virial(built_in, system, virials[1]);
        assert_virials_agree(virials[0], virials[1], answer, precision);
        results_destroy(expected);
        results_destroy(actual);
        leyden_context_destroy(built_in);
        leyden_context_destroy(context);
    }
    oracle_destroy(answer);
    leyden_model_destroy(model);
    system_destroy(system);
}

START_TEST(the_plain_law_is_the_built_in_one_in_each_kind_of_box)
{
    test_system *system = build_liquid(_i);
    check_and_destroy(system, model_in_units(system, 1, 1));
}
END_TEST

START_TEST(the_switched_law_is_the_built_in_one_in_other_units)
{
    test_system *system = build_liquid(_i);
    system->switching_distance = 0.4;
    system->lennard_jones_cutoff = 0.55;
    check_and_destroy(system, model_in_units(system, 0.1, 4.184));
}
END_TEST

/* The built-in law leaves scaled pairs unshifted, so these have none. */
START_TEST(the_shifted_law_is_the_built_in_one_at_a_cutoff_of_its_own)
{
    test_system *system = build_liquid(_i);
    system->mixing = LEYDEN_MIXING_GEOMETRIC;
    system->shift = true;
    system->lennard_jones_cutoff = 0.45;
    for (int p = 0; p < system->num_pairs; p++)
        if (system->pairs[p].lennard_jones_weight == 0.5)
            system->pairs[p].kind = PAIR_EXCLUSION;
    clear_cutoffs(system);
    check_and_destroy(system, model_in_units(system, 1, 1));
}
END_TEST

START_TEST(the_law_is_the_built_in_one_beside_pme)
{
    test_system *system = build_fluid((fluid_recipe){120, LEYDEN_METHOD_PME, .cutoff = 0.7,
                                                     .box = {2, 0, 0, 0.3, 2, 0, 0, -0.4, 2}});
    add_special_pairs(system, 0, 0.4, 0.5);
    check_and_destroy(system, model_in_units(system, 1, 1));
}
END_TEST

START_TEST(each_copy_of_a_replica_has_the_forces_of_the_original)
{
    enum { COPIES = 6 };
    test_system *system = build_liquid(TINY);
    leyden_model *model = model_in_units(system, 1, 1), *replica = NULL;
    const special_pair *pair = &system->pairs[0];
    assert_success(leyden_model_add_expression_weight(model, pair->first, pair->second, 0.7));
    assert_success(leyden_model_set_configuration(model, system->box, system->positions[0]));
    assert_success(leyden_model_replicate(model, (const int[]){2, 1, 3}, &replica));
    leyden_context *one = context_of_model(model, host_options(LEYDEN_PRECISION_DOUBLE));
    leyden_context *many = context_of_model(replica, host_options(LEYDEN_PRECISION_DOUBLE));
    results *expected = host_evaluate(one, system);
    double(*forces)[3] = allocate_zeros((int64_t)COPIES * system->num_atoms, sizeof *forces);
    double energies[2];
    assert_success(leyden_evaluate(many, leyden_model_box(replica), leyden_model_positions(replica),
                                   FORCES_AND_ENERGY));
    assert_success(leyden_get_forces(many, forces));
    assert_success(leyden_get_energy(one, LEYDEN_TERM_PAIR_EXPRESSIONS, &energies[0]));
    assert_success(leyden_get_energy(many, LEYDEN_TERM_PAIR_EXPRESSIONS, &energies[1]));
    ck_assert(fabs(energies[0]) > 1);
    assert_near(energies[1], COPIES * energies[0], 1e-8);
    for (int i = 0; i < COPIES * system->num_atoms; i++)
        for (int x = 0; x < 3; x++)
            assert_near(forces[i][x], expected->forces[i % system->num_atoms][x], 1e-7);
    free(forces);
    results_destroy(expected);
    leyden_context_destroy(many);
    leyden_context_destroy(one);
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("expressions_lennard_jones");
    TCase *tests = tcase_create("expressions_lennard_jones");
    tcase_add_loop_test(tests, the_plain_law_is_the_built_in_one_in_each_kind_of_box, 0,
                        NUM_SHAPES);
    tcase_add_loop_test(tests, the_switched_law_is_the_built_in_one_in_other_units, 0, ISOLATED);
    tcase_add_loop_test(tests, the_shifted_law_is_the_built_in_one_at_a_cutoff_of_its_own, 0,
                        ISOLATED);
    tcase_add_test(tests, the_law_is_the_built_in_one_beside_pme);
    tcase_add_test(tests, each_copy_of_a_replica_has_the_forces_of_the_original);
    suite_add_tcase(suite, tests);
    return suite;
}
