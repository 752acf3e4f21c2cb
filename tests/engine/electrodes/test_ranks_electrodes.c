/* Boundaries, control, sites, conjugate gradients and restarts give the bits of one rank.
 * Ranks that share a GPU are slow to connect and to talk, so contexts and iterations are few. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/host.h"
#include "support/main.h"
#include "support/team.h"
#include "support/water.h"

#include <stdio.h>
#include <stdlib.h>

enum { NO_RANK = -1 };

static bool is_on_cpu(void)
{
    return test_backend() == LEYDEN_BACKEND_CPU;
}

/* Bits must agree at any convergence, and a loose one takes few iterations. */
static leyden_options *loose_options(int variant)
{
    leyden_options *options = variant_options(variant);
    assert_success(leyden_options_set_convergence(options, 0.5, 0));
    return options;
}

static team *create_team(MPI_Comm comm, const test_system *system, int variant)
{
    team *ranks = team_create(comm, system, loose_options(variant), loose_options(variant));
    team_deal_atoms(ranks, (uint64_t)ranks->size, NO_RANK);
    return ranks;
}

static const struct {
    leyden_boundary boundary;
    site_form form;
    int variant;
} CELLS[] = {
    {LEYDEN_BOUNDARY_SLAB, SITES_HIDDEN, LEYDEN_PRECISION_MIXED},
    {LEYDEN_BOUNDARY_FINITE_FIELD, SITES_EXPLICIT, FIRST_CG_VARIANT + LEYDEN_PRECISION_MIXED},
    {LEYDEN_BOUNDARY_FINITE_FIELD, SITES_HIDDEN, LEYDEN_PRECISION_DOUBLE},
    {LEYDEN_BOUNDARY_SLAB, SITES_EXPLICIT, FIRST_CG_VARIANT + LEYDEN_PRECISION_DOUBLE},
};

static void assert_capacitances_of_one_rank(const team *ranks)
{
    double actual[4], expected[4] = {0};
    assert_success(leyden_get_capacitances(ranks->context, actual));
    if (ranks->rank == 0)
        assert_success(leyden_get_capacitances(ranks->alone, expected));
    MPI_Bcast(expected, 4, MPI_DOUBLE, 0, ranks->comm);
    for (int n = 0; n < 4; n++)
        assert_near(actual[n], expected[n], 0);
}

/* The atoms of a molecule are dealt to different ranks. */
START_TEST(three_ranks_give_the_bits_of_one_for_water_and_potentials)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_water_cell(CELLS[_i].boundary, CELLS[_i].form);
    system->tolerance = 5e-4;
    system->with_potentials = true;
    system->held[1] = (held_charge){CELLS[_i].form == SITES_HIDDEN, 0.3};
    team *ranks = create_team(comm, system, CELLS[_i].variant);
    for (int frame = 0; frame < (is_on_cpu() ? 5 : 2); frame++) {
        if (frame == 1)
            team_deal_atoms(ranks, 2, 0);
        team_assert_bits_of_one_rank(ranks);
        flow(system, frame % 2 ? 0.08 : 0.002);
    }
    if (is_on_cpu() || CELLS[_i].variant < FIRST_CG_VARIANT)
        assert_capacitances_of_one_rank(ranks);
    team_destroy(ranks);
    system_destroy(system);
}
END_TEST

static void step_together(team *ranks, int step)
{
    team_assert_bits_of_one_rank(ranks);
    assert_success(leyden_advance(ranks->context, step, 0.002));
    if (ranks->rank == 0)
        assert_success(leyden_advance(ranks->alone, step, 0.002));
}

static void step_alone(leyden_context *context, const test_system *system, int step)
{
    results_destroy(host_evaluate(context, system));
    assert_success(leyden_advance(context, step, 0.002));
}

static void fail_on_truncated_checkpoint(const team *ranks, const char *path)
{
    if (ranks->rank == 0) {
        size_t size = 0;
        unsigned char *bytes = read_fixture(&size);
        write_fixture(bytes, size / 2);
        free(bytes);
    }
    MPI_Barrier(ranks->comm);
    assert_same_failure(ranks->comm, leyden_read_checkpoint(ranks->context, path),
                        LEYDEN_ERROR_FILE);
}

/* From one rank to three, and back to one, between two builds of the list. */
START_TEST(a_restart_on_another_number_of_ranks_gives_the_same_bits)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    const int variant = CELLS[_i].variant;
    test_system *system = build_small_cell(CELLS[_i].boundary, 100);
    system->tolerance = 5e-4;
    system->temperature = 300;
    system->time_constant = 0.01;
    team *ranks = create_team(comm, system, variant);
    char path[600];
    (void)snprintf(path, sizeof path, "%s", fixture_path());
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, comm);

    int step = 0;
    for (; step < 3; step++) {
        if (ranks->rank == 0)
            step_alone(ranks->alone, system, step);
        flow(system, 0.003);
    }
    if (ranks->rank == 0)
        assert_success(leyden_write_checkpoint(ranks->alone, path));
    MPI_Barrier(comm);
    assert_success(leyden_read_checkpoint(ranks->context, path));
    step_together(ranks, step++);

    assert_success(leyden_write_checkpoint(ranks->context, path));
    if (ranks->rank == 0) {
        leyden_context_destroy(ranks->alone);
        ranks->alone = host_context(system, loose_options(variant));
        assert_success(leyden_read_checkpoint(ranks->alone, path));
    }
    fail_on_truncated_checkpoint(ranks, path);
    for (; step < (is_on_cpu() ? 8 : 5); step++) {
        flow(system, step % 2 ? 0.08 : 0.003);
        step_together(ranks, step);
    }
    team_destroy(ranks);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    const int halves = is_on_cpu() ? 2 : 1;
    Suite *suite = suite_create("ranks_electrodes");
    TCase *tests = tcase_create("ranks_electrodes");
    tcase_add_checked_fixture(tests, meet_all_ranks, NULL);
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, three_ranks_give_the_bits_of_one_for_water_and_potentials, 0,
                        2 * halves);
    tcase_add_loop_test(tests, a_restart_on_another_number_of_ranks_gives_the_same_bits, 0,
                        2 * halves);
    suite_add_tcase(suite, tests);
    return suite;
}
