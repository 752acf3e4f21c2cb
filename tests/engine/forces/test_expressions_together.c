/* Expressions beside built-in Lennard-Jones and beside each other, against a double loop. */
#include "suite.h"

#include "support/builders.h"
#include "support/host.h"
#include "support/laws.h"

static test_system *build_liquid(bool is_tiny)
{
    static const fluid_recipe recipes[] = {{260, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.55,
                                            .box = {2.8, 0, 0, 0.4, 2.8, 0, 0, 0.5, 2.8}, 0.4},
                                           {45, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.55,
                                            .box = {1.2, 0, 0, 0, 1.2, 0, 0, 0, 1.3}}};
    test_system *system = build_fluid(recipes[is_tiny]);
    add_special_pairs(system, 0, 0.35, 0.5);
    return system;
}

/* The last type has no Lennard-Jones. */
static void set_table(test_system *system)
{
    enum { TYPES = MAX_TEST_TYPES };
    system->num_types = TYPES;
    for (int i = 0; i < system->num_atoms; i++)
        system->types[i] = system->epsilons[i] == 0 ? TYPES - 1 : i % (TYPES - 1);
    for (int a = 0; a < TYPES - 1; a++)
        for (int b = 0; b < TYPES - 1; b++) {
            system->pair_sigmas[a * TYPES + b] = 0.2 + 0.01 * a * b;
            system->pair_epsilons[a * TYPES + b] = 0.3 + 0.2 * (a + b);
        }
}

/* Plain, switched or tabulated; on some of the same atoms or only on others; in two boxes. */
START_TEST(an_expression_acts_beside_the_built_in_law)
{
    law_system *laws = laws_create_buckingham(build_liquid(_i / 6));
    test_system *system = laws->system;
    for (int i = 0; _i / 3 % 2 && i < system->num_atoms; i++)
        if (laws->values[i][0] != 0)
            system->epsilons[i] = 0;
    if (_i % 3 == 1)
        system->switching_distance = 0.4;
    if (_i % 3 == 2)
        set_table(system);
    assert_laws_are_right(laws, NUM_PRECISIONS);
    laws_destroy(laws);
}
END_TEST

START_TEST(explicit_weights_hold_whatever_becomes_of_lennard_jones)
{
    const fluid_recipe isolated = {120, LEYDEN_METHOD_NO_CUTOFF,
                                   .box = {1.7, 0, 0, 0, 1.7, 0, 0, 0, 1.7}};
    law_system *laws = laws_create_buckingham(_i < 2 ? build_liquid(_i) : build_fluid(isolated));
    /* In the tiny box, some are beyond the cutoff. */
    laws_weigh_pairs(laws, _i == 1 ? 0.6 : 0.35);
    assert_laws_are_right(laws, NUM_PRECISIONS);
    laws_destroy(laws);
}
END_TEST

static long double morse(const law_pair *pair)
{
    const long double stretch = 1 - expl(-9 * (pair->r - 0.3L));
    return sqrtl((long double)pair->first[1] * pair->second[1]) * (stretch * stretch - 1);
}

static long double yukawa(const law_pair *pair)
{
    return pair->globals[0] / 100 * expl(-3 * pair->r) / pair->r;
}

START_TEST(several_expressions_keep_their_own_cutoffs)
{
    law_system *laws = laws_create_buckingham(build_liquid(_i));
    laws->system->lennard_jones_cutoff = 0.41;
    clear_cutoffs(laws->system);
    laws->laws[laws->num_laws++] =
        (test_law){"sqrt(b1*b2)*((1 - exp(-9*(r - 0.3)))^2 - 1)", .energy = morse, .cutoff = 0.5,
                   .switching_distance = 0.33};
    laws->laws[laws->num_laws++] =
        (test_law){"k/100*exp(-3*r)/r", .energy = yukawa, .cutoff = 0.41, .is_shifted = true};
    laws_weigh_pairs(laws, 0.28);
    assert_laws_are_right(laws, NUM_PRECISIONS);
    laws_destroy(laws);
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("expressions_together");
    TCase *tests = tcase_create("expressions_together");
    tcase_add_loop_test(tests, an_expression_acts_beside_the_built_in_law, 0, 12);
    tcase_add_loop_test(tests, explicit_weights_hold_whatever_becomes_of_lennard_jones, 0, 3);
    tcase_add_loop_test(tests, several_expressions_keep_their_own_cutoffs, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
