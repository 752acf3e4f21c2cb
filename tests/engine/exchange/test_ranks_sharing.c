/* Whichever rank does what, and however the slices move, the bits are those of one rank. */
#include "suite.h"

#include "api/context.h"
#include "engine/context.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/host.h"
#include "support/slow_rank.h"
#include "support/water.h"

#include <stdlib.h>

enum { NO_RANK = -1, MOST_RANKS = 8, SHARE_ALL = LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID };

/* MPI_COMM_NULL on the other ranks, and on all if the job has too few. */
static MPI_Comm some_ranks(int count)
{
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return first_ranks(count <= size ? count : 0);
}

static leyden_options *sharing_options(int variant, int sharing, int solver, int reciprocal)
{
    leyden_options *options = variant_options(variant);
    assert_success(leyden_options_set_sharing(options, sharing));
    assert_success(leyden_options_set_solver_rank(options, solver));
    assert_success(leyden_options_set_reciprocal_rank(options, reciprocal));
    return options;
}

/* Its inverse has three tiles, which is more than some teams have ranks and fewer than others. */
static test_system *build_cell(void)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 9, 400, .triclinic = true});
    add_special_pairs(system, 0, 0.3, 0.5);
    return system;
}

START_TEST(a_trajectory_with_new_lists_and_slices_has_the_bits_of_one_rank)
{
    const int size = 1 + _i / 2, shares_solve = _i % 2;
    MPI_Comm comm = some_ranks(size);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_cell();
    system->held[0] = (held_charge){size % 3 == 0, 0.5};
    const int sharing = (shares_solve ? LEYDEN_SHARE_SOLVE : 0) |
                        ((size + shares_solve) % 2 || size > 5 ? LEYDEN_SHARE_GRID : 0);
    team *crew = team_create(comm, system,
                             sharing_options(LEYDEN_PRECISION_MIXED, sharing, size / 2, size - 1),
                             variant_options(LEYDEN_PRECISION_MIXED));
    ck_assert_int_eq(host_statistic(crew->context, LEYDEN_STATISTIC_SHARING),
                     size > 1 ? sharing : 0);
    team_deal_atoms(crew, 1, NO_RANK);
    int moves = 0;
    for (int frame = 0; frame < 5; frame++) {
        const int64_t before = host_statistic(crew->context, LEYDEN_STATISTIC_NUM_TILE_INDICES);
        if (frame % 2)
            pretend_to_be_slow(crew, frame == 1 ? size - 1 : 0);
        system->with_potentials = frame == 2;
        team_assert_bits_of_one_rank(crew);
        moves += host_statistic(crew->context, LEYDEN_STATISTIC_NUM_TILE_INDICES) != before;
        flow(system, frame % 2 ? 0.002 : 0.15);
    }
    MPI_Allreduce(MPI_IN_PLACE, &moves, 1, MPI_INT, MPI_MAX, crew->comm);
    ck_assert_int_eq(moves > 0, size > 1);
    ck_assert_int_eq(host_statistic(crew->context, LEYDEN_STATISTIC_REBALANCINGS) > 0, size > 1);
    ck_assert_int_ge(host_statistic(crew->context, LEYDEN_STATISTIC_LIST_BUILDS), 3);
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

START_TEST(a_shared_compressed_inverse_has_the_bits_of_one_rank)
{
    MPI_Comm comm = some_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_long_cell(LEYDEN_BOUNDARY_PERIODIC);
    system->held[0] = (held_charge){true, 0.5};
    leyden_options *options = sharing_options(LEYDEN_PRECISION_MIXED, LEYDEN_SHARE_SOLVE, 1, 2);
    assert_success(leyden_options_set_threads(options, 2));
    team *crew = team_create(comm, system, options, variant_options(LEYDEN_PRECISION_MIXED));
    team_deal_atoms(crew, 3, NO_RANK);
    team_assert_bits_of_one_rank(crew);
    ck_assert_int_gt(crew->context->worker->electrodes.matrix.inverse.layout.num_modes, 0);
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

START_TEST(a_shared_grid_serves_every_precision_and_solver)
{
    MPI_Comm comm = some_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system =
        build_small_cell(_i % 2 ? LEYDEN_BOUNDARY_SLAB : LEYDEN_BOUNDARY_FINITE_FIELD, 60);
    team *crew =
        team_create(comm, system, sharing_options(_i, SHARE_ALL, 2, 1), variant_options(_i));
    team_deal_atoms(crew, 2, 1);
    team_assert_bits_of_one_rank(crew);
    double together[4], alone[4];
    assert_success(leyden_get_capacitances(crew->context, together));
    if (crew->rank == 0) {
        assert_success(leyden_get_capacitances(crew->alone, alone));
        ck_assert_mem_eq(together, alone, sizeof alone);
    }
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

START_TEST(real_times_move_slices_and_no_bit)
{
    MPI_Comm comm = some_ranks(2);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system =
        build_fluid((fluid_recipe){.num_atoms = 600,
                                   .method = _i ? LEYDEN_METHOD_PME : LEYDEN_METHOD_NO_CUTOFF,
                                   .cutoff = 0.8,
                                   .box = {2.5, 0, 0, 0, 2.5, 0, 0, 0, 5},
                                   .empty_share = 0.5});
    team *crew = team_create(comm, system, host_options(LEYDEN_PRECISION_MIXED),
                             host_options(LEYDEN_PRECISION_MIXED));
    team_deal_atoms(crew, 3, NO_RANK);
    for (int frame = 0; frame < 14; frame++) {
        team_assert_bits_of_one_rank(crew);
        flow(system, 0.05);
    }
    ck_assert_int_gt(crew->context->worker->sharing.rounds, 0);
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

/* A site's force is on several ranks at once, and must not be counted again. */
START_TEST(the_latest_forces_follow_atoms_to_their_new_hosts)
{
    MPI_Comm comm = some_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_water_cell(LEYDEN_BOUNDARY_PERIODIC, SITES_EXPLICIT);
    team *crew = team_create(comm, system, host_options(LEYDEN_PRECISION_MIXED),
                             host_options(LEYDEN_PRECISION_MIXED));
    results *expected = host_evaluate_afresh(system, LEYDEN_PRECISION_MIXED),
            *actual = results_create(system->num_atoms);
    team_deal_atoms(crew, 4, NO_RANK);
    assert_success(team_evaluate(crew));
    for (int deal = 0; deal < 3; deal++) {
        team_deal_atoms(crew, 5 + deal, deal - 1);
        assert_success(leyden_get_forces(crew->context, actual->forces));
        for (int n = 0; n < crew->count; n++)
            ck_assert_mem_eq(actual->forces[n], expected->forces[crew->ids[n]], sizeof(double[3]));
    }
    results_destroy(actual);
    results_destroy(expected);
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

/* Each half of the box has a pair that uses most of its atoms' headroom. */
START_TEST(large_forces_on_several_ranks_fit_as_on_one)
{
    MPI_Comm comm = some_ranks(2);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = system_create(128);
    system->method = LEYDEN_METHOD_REACTION_FIELD;
    system->cutoff = 0.5;
    for (int id = 0; id < system->num_atoms; id++) {
        const int pair = id / 2;
        system->positions[id][0] = pair + 0.1 * (id % 2);
        system->sigmas[id] = 0.1;
        system->epsilons[id] = 1e9 * 0.1 / 24;
    }
    team *crew = team_create(comm, system, host_options(LEYDEN_PRECISION_DOUBLE),
                             host_options(LEYDEN_PRECISION_DOUBLE));
    team_deal_atoms(crew, 6, NO_RANK);
    team_assert_bits_of_one_rank(crew);
    ck_assert(crew->context->worker->host.router.sums_magnitudes);
    team_destroy(crew);
    system_destroy(system);
}
END_TEST

START_TEST(a_role_beyond_the_last_rank_is_refused_on_all)
{
    MPI_Comm comm = some_ranks(2);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 10);
    leyden_model *model = system_model(system);
    leyden_options *options = sharing_options(LEYDEN_PRECISION_MIXED, 0, _i ? 0 : 2, _i ? 2 : 0);
    leyden_context *context = NULL;
    assert_same_failure(comm, leyden_context_create(model, options, comm, &context),
                        LEYDEN_ERROR_ARGUMENT);
    assert_message_has(_i ? "reciprocal rank is 2" : "solver rank is 2");
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    system_destroy(system);
    MPI_Comm_free(&comm);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sharing");
    TCase *sharing = tcase_create("sharing");
    tcase_add_loop_test(sharing, a_trajectory_with_new_lists_and_slices_has_the_bits_of_one_rank, 0,
                        2 * MOST_RANKS);
    tcase_add_test(sharing, a_shared_compressed_inverse_has_the_bits_of_one_rank);
    tcase_add_loop_test(sharing, a_shared_grid_serves_every_precision_and_solver, 1, NUM_VARIANTS);
    tcase_add_loop_test(sharing, real_times_move_slices_and_no_bit, 0, 2);
    tcase_add_test(sharing, the_latest_forces_follow_atoms_to_their_new_hosts);
    tcase_add_test(sharing, large_forces_on_several_ranks_fit_as_on_one);
    tcase_add_loop_test(sharing, a_role_beyond_the_last_rank_is_refused_on_all, 0, 2);
    suite_add_tcase(suite, sharing);
    return suite;
}
