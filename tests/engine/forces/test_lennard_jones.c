/* Mixing rules, tables of pairs and the shift, against the double loop. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"

static test_system *build_liquid(leyden_method method)
{
    test_system *system = build_fluid((fluid_recipe){.num_atoms = 150,
                                                     .method = method,
                                                     .cutoff = 0.7,
                                                     .box = {2, 0, 0, 0.3, 2, 0, 0, -0.4, 2}});
    add_special_pairs(system, 0, 0.4, 0.5);
    system->dispersion_correction = system->periodic;
    return system;
}

/* No mixing rule gives it: the last type does not feel itself, but feels all but one other. */
static void set_table(test_system *system)
{
    enum { TYPES = MAX_TEST_TYPES };
    random_stream stream = {9};
    system->num_types = TYPES;
    for (int i = 0; i < system->num_atoms; i++)
        system->types[i] = random_index(&stream, TYPES);
    for (int a = 0; a < TYPES; a++)
        for (int b = 0; b <= a; b++) {
            const bool is_empty = a == TYPES - 1 && b % 2 == 1;
            system->pair_sigmas[a * TYPES + b] = system->pair_sigmas[b * TYPES + a] =
                is_empty ? 0 : random_between(&stream, 0.18, 0.28);
            system->pair_epsilons[a * TYPES + b] = system->pair_epsilons[b * TYPES + a] =
                is_empty ? 0 : random_between(&stream, 0.2, 1);
        }
}

static void check_and_destroy(test_system *system)
{
    assert_right_in_both_precisions(system);
    system_destroy(system);
}

START_TEST(geometric_mixing_matches_the_double_loop)
{
    test_system *system = build_liquid(_i);
    system->mixing = LEYDEN_MIXING_GEOMETRIC;
    check_and_destroy(system);
}
END_TEST

START_TEST(a_table_of_pairs_matches_the_double_loop)
{
    test_system *system = build_liquid(_i);
    set_table(system);
    check_and_destroy(system);
}
END_TEST

START_TEST(a_switched_table_matches_the_double_loop_beside_electrodes)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 80);
    set_table(system);
    system->switching_distance = 0.5;
    system->dispersion_correction = true;
    check_and_destroy(system);
}
END_TEST

/* With each mixing rule and with a table, at the method's cutoff and at a shorter one. */
START_TEST(the_shift_matches_the_double_loop)
{
    test_system *system = build_liquid(_i % 2 ? LEYDEN_METHOD_PME : LEYDEN_METHOD_REACTION_FIELD);
    system->shift = true;
    if (_i % 3 == 2)
        set_table(system);
    else
        system->mixing = _i % 3;
    system->lennard_jones_cutoff = _i < 3 ? 0 : 0.5;
    clear_cutoffs(system);
    check_and_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lennard_jones");
    TCase *tests = tcase_create("lennard_jones");
    tcase_add_loop_test(tests, geometric_mixing_matches_the_double_loop, LEYDEN_METHOD_NO_CUTOFF,
                        LEYDEN_METHOD_PME + 1);
    tcase_add_loop_test(tests, a_table_of_pairs_matches_the_double_loop, LEYDEN_METHOD_NO_CUTOFF,
                        LEYDEN_METHOD_PME + 1);
    tcase_add_test(tests, a_switched_table_matches_the_double_loop_beside_electrodes);
    tcase_add_loop_test(tests, the_shift_matches_the_double_loop, 0, 6);
    suite_add_tcase(suite, tests);
    return suite;
}
