/* The virial has the same bits on any number of ranks. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/host.h"
#include "support/main.h"
#include "support/team.h"

/* Bits must agree at any convergence, and a loose one takes few iterations. */
static leyden_options *loose_options(int variant)
{
    leyden_options *options = variant_options(variant);
    assert_success(leyden_options_set_convergence(options, 0.5, 0));
    return options;
}

static void assert_virial_of_one_rank(team *ranks)
{
    const test_system *system = ranks->system;
    const int request = LEYDEN_FORCES | LEYDEN_VIRIAL;
    double actual[9], expected[9] = {0};
    if (ranks->rank == 0) {
        assert_success(leyden_evaluate(ranks->alone, system->box, system->positions, request));
        assert_success(leyden_get_virial(ranks->alone, expected));
    }
    MPI_Bcast(expected, 9, MPI_DOUBLE, 0, ranks->comm);
    team_load_positions(ranks);
    assert_success(leyden_evaluate(ranks->context, system->box, ranks->positions, request));
    assert_success(leyden_get_virial(ranks->context, actual));
    for (int entry = 0; entry < 9; entry++) {
        ck_assert(expected[entry] != 0);
        assert_near(actual[entry], expected[entry], 0);
    }
}

static void check_ranks_and_destroy(test_system *system, int num_ranks, int variant)
{
    MPI_Comm comm = first_ranks(num_ranks);
    if (comm != MPI_COMM_NULL) {
        team *ranks = team_create(comm, system, loose_options(variant), loose_options(variant));
        team_deal_atoms(ranks, 1, 1);
        for (int frame = 0; frame < 2; frame++) {
            assert_virial_of_one_rank(ranks);
            flow(system, 0.08);
        }
        team_destroy(ranks);
    }
    system_destroy(system);
}

START_TEST(five_ranks_give_the_virial_of_one_with_every_term)
{
    test_system *system = build_full_cell();
    system->groups[system->num_groups++] = (test_group){0, 1, 300, -15};
    check_ranks_and_destroy(system, 5, LEYDEN_PRECISION_MIXED);
}
END_TEST

START_TEST(three_ranks_give_the_virial_of_one_in_a_slab_by_conjugate_gradients)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 301);
    system->tolerance = 5e-4;
    check_ranks_and_destroy(system, 3, FIRST_CG_VARIANT + LEYDEN_PRECISION_DOUBLE);
}
END_TEST

START_TEST(two_ranks_give_the_virial_of_one_in_a_large_box)
{
    const fluid_recipe recipe = {700, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.5,
                                 .box = {3, 0, 0, 0.7, 3.1, 0, -0.5, 0.9, 3.2}};
    check_ranks_and_destroy(build_fluid(recipe), 2, LEYDEN_PRECISION_MIXED);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ranks_virial");
    TCase *tests = tcase_create("ranks_virial");
    tcase_add_checked_fixture(tests, meet_all_ranks, NULL);
    tcase_add_test(tests, five_ranks_give_the_virial_of_one_with_every_term);
    tcase_add_test(tests, three_ranks_give_the_virial_of_one_in_a_slab_by_conjugate_gradients);
    tcase_add_test(tests, two_ranks_give_the_virial_of_one_in_a_large_box);
    suite_add_tcase(suite, tests);
    return suite;
}
