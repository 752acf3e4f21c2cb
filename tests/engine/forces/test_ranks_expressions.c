/* Expressions give the same bits, and the same failures, on any number of ranks and threads. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/laws.h"
#include "support/main.h"
#include "support/team.h"

static void add_tail_and_restraint(leyden_model *model)
{
    assert_success(leyden_model_set_expression_correction(model, 0, 1));
    assert_success(leyden_model_add_gyration_expression(model, "k*(rg - 1)^2", 1,
                                                        (const char *[]){"rg"}, (const int[]){0}));
}

/* The weighted pairs and the group each fill more than one run. */
static law_system *build_laws(bool with_electrodes)
{
    const fluid_recipe recipe = {500, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.5,
                                 .box = {3, 0, 0, 0.7, 3.1, 0, -0.5, 0.9, 3.2}};
    law_system *laws =
        laws_create_buckingham(with_electrodes ? build_full_cell() : build_fluid(recipe));
    laws->system->num_groups = 1;
    laws->system->groups[0] = (test_group){0, 1, 300, 5};
    for (int i = 0; i < laws->system->num_atoms; i++) {
        laws->values[i][0] = i % 3;
        laws->values[i][1] = 0.6 + 0.5 * (i % 2);
    }
    laws_weigh_pairs(laws, 0.45);
    for (int n = 0; n < laws->num_weights; n++)
        laws->weights[n].weight = 0.1 * (n % 9);
    laws->finish_model = add_tail_and_restraint;
    return laws;
}

static team *team_with_laws(MPI_Comm comm, const law_system *laws, leyden_precision precision,
                            int workers)
{
    team *ranks = team_create(comm, laws->system, host_options(precision), host_options(precision));
    leyden_model *model = laws_model(laws);
    leyden_options *options = host_options(precision);
    assert_success(leyden_options_set_workers(options, workers));
    leyden_context_destroy(ranks->context);
    assert_success(leyden_context_create(model, options, comm, &ranks->context));
    if (ranks->alone) {
        leyden_context_destroy(ranks->alone);
        ranks->alone = context_of_model(model, host_options(precision));
    }
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    team_deal_atoms(ranks, 1, 1);
    return ranks;
}

static void set_everywhere(const team *ranks, double k)
{
    assert_success(leyden_set_parameter(ranks->context, "k", k));
    if (ranks->alone)
        assert_success(leyden_set_parameter(ranks->alone, "k", k));
}

START_TEST(ranks_give_the_bits_of_one_as_a_parameter_changes)
{
    static const struct {
        int ranks, workers;
        leyden_precision precision;
        bool with_electrodes;
    } cases[] = {{5, LEYDEN_EVERY_RANK, LEYDEN_PRECISION_MIXED, false},
                 {3, LEYDEN_EVERY_RANK, LEYDEN_PRECISION_MIXED, true},
                 {2, LEYDEN_EVERY_RANK, LEYDEN_PRECISION_DOUBLE, false},
                 {5, 2, LEYDEN_PRECISION_MIXED, false}};
    MPI_Comm comm = first_ranks(cases[_i].ranks);
    if (comm == MPI_COMM_NULL)
        return;
    law_system *laws = build_laws(cases[_i].with_electrodes);
    team *ranks = team_with_laws(comm, laws, cases[_i].precision, cases[_i].workers);
    team_assert_bits_of_one_rank(ranks);
    set_everywhere(ranks, 41);
    flow(laws->system, 0.08);
    team_assert_bits_of_one_rank(ranks);
    team_destroy(ranks);
    laws_destroy(laws);
}
END_TEST

/* With every rank a worker, and with one. */
START_TEST(ranks_that_disagree_on_a_parameter_all_fail_and_go_on)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    law_system *laws = build_laws(false);
    team *ranks = team_with_laws(comm, laws, LEYDEN_PRECISION_MIXED, _i);
    const bool is_odd_one = ranks->rank == 2;
    assert_same_failure(comm, leyden_set_parameter(ranks->context, "k", is_odd_one ? 1 : 2),
                        LEYDEN_ERROR_ARGUMENT);
    assert_same_failure(comm, leyden_set_parameter(ranks->context, is_odd_one ? "q" : "k", 2),
                        LEYDEN_ERROR_ARGUMENT);
    team_assert_bits_of_one_rank(ranks);
    set_everywhere(ranks, 1e60);
    assert_same_failure(comm, team_evaluate(ranks), LEYDEN_ERROR_GEOMETRY);
    set_everywhere(ranks, 3);
    assert_success(team_evaluate(ranks));
    team_destroy(ranks);
    laws_destroy(laws);
}
END_TEST

START_TEST(three_threads_give_the_bits_of_one)
{
    MPI_Comm comm = first_ranks(1);
    if (comm == MPI_COMM_NULL)
        return;
    law_system *laws = build_laws(false);
    leyden_options *options = host_options(_i);
    assert_success(leyden_options_set_threads(options, 3));
    leyden_context *one = laws_context(laws, host_options(_i)),
                   *three = laws_context(laws, options);
    assert_next_frames_have_the_same_bits(three, one, laws->system);
    leyden_context_destroy(three);
    leyden_context_destroy(one);
    laws_destroy(laws);
    MPI_Comm_free(&comm);
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("ranks_expressions");
    TCase *tests = tcase_create("ranks_expressions");
    tcase_add_checked_fixture(tests, meet_all_ranks, NULL);
    tcase_add_loop_test(tests, ranks_give_the_bits_of_one_as_a_parameter_changes, 0, 4);
    tcase_add_loop_test(tests, ranks_that_disagree_on_a_parameter_all_fail_and_go_on, 0, 2);
    tcase_add_loop_test(tests, three_threads_give_the_bits_of_one, 0, NUM_PRECISIONS);
    suite_add_tcase(suite, tests);
    return suite;
}
