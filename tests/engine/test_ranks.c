/* Several ranks give the bits of one, and fail together. Runs on 5 ranks.
 * Ranks that share a GPU take a second to connect, so contexts are few. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/main.h"
#include "support/team.h"

enum { MOST_RANKS = 5, NO_RANK = -1 };

/* The slices are disjoint, and fill the triangle that one rank has alone. */
static void assert_slices_tile_the_triangle(const team *ranks)
{
    const int64_t own[2] = {host_statistic(ranks->context, LEYDEN_STATISTIC_START_TILE_INDEX),
                            host_statistic(ranks->context, LEYDEN_STATISTIC_NUM_TILE_INDICES)};
    int64_t slices[MOST_RANKS][2];
    MPI_Gather(own, 2, MPI_INT64_T, slices, 2, MPI_INT64_T, 0, ranks->comm);
    if (ranks->rank != 0)
        return;
    int64_t end = 0;
    for (int rank = 0; rank < ranks->size; rank++) {
        ck_assert_int_eq(slices[rank][0], end);
        ck_assert_int_ge(slices[rank][1], 0);
        end += slices[rank][1];
    }
    ck_assert_int_eq(end, host_statistic(ranks->alone, LEYDEN_STATISTIC_NUM_TILE_INDICES));
    const int64_t blocks = (int64_t)sqrt(2 * (double)end);
    ck_assert_int_eq(end, blocks * (blocks + 1) / 2);
    ck_assert_int_ge(32 * blocks, ranks->system->num_atoms);
}

static void change_potential_and_charges(team *ranks, const test_system *system)
{
    /* Each rank names an atom of its own choice, and all of them name one more. */
    int ids[MOST_RANKS + 1];
    double charges[MOST_RANKS + 1];
    for (int n = 0; n <= ranks->size; n++) {
        ids[n] = system_atom_of(system, NO_ELECTRODE, 3 * n);
        charges[n] = 0.1 * n - 0.3;
    }
    const int own_ids[2] = {ids[ranks->rank], ids[ranks->size]};
    const double own_charges[2] = {charges[ranks->rank], charges[ranks->size]};
    assert_success(leyden_set_charges(ranks->context, 2, own_ids, own_charges));
    assert_success(leyden_set_potential(ranks->context, 0, 50));
    if (ranks->rank == 0) {
        assert_success(leyden_set_charges(ranks->alone, ranks->size + 1, ids, charges));
        assert_success(leyden_set_potential(ranks->alone, 0, 50));
    }
}

static const struct {
    int ranks;
    leyden_precision precision;
} TEAMS[] = {{2, LEYDEN_PRECISION_MIXED}, {3, LEYDEN_PRECISION_DOUBLE},
             {5, LEYDEN_PRECISION_MIXED}, {2, LEYDEN_PRECISION_DOUBLE},
             {3, LEYDEN_PRECISION_MIXED}, {5, LEYDEN_PRECISION_DOUBLE}};

START_TEST(several_ranks_give_the_bits_of_one_along_a_trajectory)
{
    MPI_Comm comm = first_ranks(TEAMS[_i].ranks);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_full_cell();
    leyden_options *options = host_options(TEAMS[_i].precision);
    if (TEAMS[_i].ranks == 3)
        assert_success(leyden_options_set_list_capacity(options, 1));
    team *ranks = team_create(comm, system, options, host_options(TEAMS[_i].precision));
    team_deal_atoms(ranks, 1, NO_RANK);
    for (int frame = 0; frame < 7; frame++) {
        if (frame == 1)
            team_deal_atoms(ranks, 2, 0);
        if (frame == 3)
            change_potential_and_charges(ranks, system);
        if (frame == 4)
            team_deal_atoms(ranks, 3, ranks->size - 1);
        if (frame == 6)
            system->box[8] += 0.01;
        team_assert_bits_of_one_rank(ranks);
        assert_slices_tile_the_triangle(ranks);
        flow(system, frame % 2 ? 0.08 : 0.002);
    }
    ck_assert_int_gt(host_statistic(ranks->context, LEYDEN_STATISTIC_LIST_BUILDS), 1);
    ck_assert_int_lt(host_statistic(ranks->context, LEYDEN_STATISTIC_LIST_BUILDS), 7);
    ck_assert_int_eq(host_statistic(ranks->context, LEYDEN_STATISTIC_MATRIX_BUILDS), 2);
    team_destroy(ranks);
    system_destroy(system);
}
END_TEST

static void check_two_frames_and_destroy(MPI_Comm comm, test_system *system,
                                         leyden_precision precision)
{
    team *ranks = team_create(comm, system, host_options(precision), host_options(precision));
    team_deal_atoms(ranks, 4, NO_RANK);
    for (int frame = 0; frame < 2; frame++) {
        team_assert_bits_of_one_rank(ranks);
        assert_slices_tile_the_triangle(ranks);
        flow(system, 0.1);
    }
    team_destroy(ranks);
    system_destroy(system);
}

START_TEST(three_ranks_give_the_bits_of_one_for_many_blocks)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    const leyden_method method = _i % 2 ? LEYDEN_METHOD_REACTION_FIELD : LEYDEN_METHOD_NO_CUTOFF;
    test_system *system = build_fluid((fluid_recipe){.num_atoms = 1500,
                                                     .method = method,
                                                     .cutoff = 0.8,
                                                     .box = {3.5, 0, 0, 0, 3.7, 0, 0, 0, 3.9}});
    add_special_pairs(system, 0, 0.3, 0.5);
    system->groups[system->num_groups++] = (test_group){0, 1, 1500, 100};
    check_two_frames_and_destroy(comm, system, _i / 2);
}
END_TEST

START_TEST(more_ranks_than_blocks_give_the_bits_of_one)
{
    MPI_Comm comm = first_ranks(MOST_RANKS);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = _i % 2
                              ? build_fluid((fluid_recipe){.num_atoms = 3,
                                                           .method = LEYDEN_METHOD_NO_CUTOFF,
                                                           .box = {1, 0, 0, 0, 1, 0, 0, 0, 1}})
                              : build_capacitor((capacitor_recipe){2, 2, 11, .triclinic = false});
    check_two_frames_and_destroy(comm, system, _i / 2);
}
END_TEST

static void fail_on_positions(team *ranks)
{
    int atom = ranks->ids[0];
    MPI_Bcast(&atom, 1, MPI_INT, 2, ranks->comm);
    if (ranks->rank == 2)
        ranks->positions[0][1] = NAN;
    assert_same_failure(ranks->comm, team_evaluate(ranks), LEYDEN_ERROR_GEOMETRY);
    assert_message_names(atom);
    team_load_positions(ranks);

    const void *positions = ranks->rank == 1 ? NULL : ranks->positions;
    assert_same_failure(
        ranks->comm, leyden_evaluate(ranks->context, ranks->system->box, positions, LEYDEN_FORCES),
        LEYDEN_ERROR_ARGUMENT);
}

static void fail_on_overlap(team *ranks, test_system *system)
{
    int atoms[2] = {0};
    for (int nth = 40, found = 0; found < 2; nth += 7) {
        atoms[found] = system_atom_of(system, NO_ELECTRODE, nth);
        found += system->epsilons[atoms[found]] > 0;
    }
    double start[3];
    memcpy(start, system->positions[atoms[0]], sizeof start);
    memcpy(system->positions[atoms[0]], system->positions[atoms[1]], sizeof start);
    team_load_positions(ranks);
    memcpy(system->positions[atoms[0]], start, sizeof start);
    assert_same_failure(ranks->comm, team_evaluate(ranks), LEYDEN_ERROR_GEOMETRY);
    assert_message_names(atoms[0]);
    assert_message_names(atoms[1]);
}

static void fail_on_box(team *ranks, test_system *system)
{
    const double width = system->box[4];
    team_load_positions(ranks);
    system->box[4] = 1e-6;
    assert_same_failure(ranks->comm, team_evaluate(ranks), LEYDEN_ERROR_GEOMETRY);
    assert_message_has("cutoff");
    system->box[4] = width;
}

static void fail_on_matrix(team *ranks)
{
    test_system *squeezed = build_capacitor((capacitor_recipe){2, 6, 100, .triclinic = false});
    squeeze_electrodes(squeezed);
    for (int n = 0; n < ranks->count; n++)
        memcpy(ranks->positions[n], squeezed->positions[ranks->ids[n]], sizeof(double[3]));
    system_destroy(squeezed);
    assert_same_failure(ranks->comm, team_evaluate(ranks), LEYDEN_ERROR_SINGULAR);
}

static void fail_on_ids(team *ranks)
{
    const int missing = ranks->count - (ranks->rank == 1);
    assert_same_failure(ranks->comm, leyden_set_local_atoms(ranks->context, missing, ranks->ids),
                        LEYDEN_ERROR_ARGUMENT);
    /* Rank 2 gives up one atom for one of rank 0's, so the count is right. */
    int taken = ranks->ids[0];
    MPI_Bcast(&taken, 1, MPI_INT, 0, ranks->comm);
    if (ranks->rank == 2)
        ranks->ids[0] = taken;
    assert_same_failure(ranks->comm,
                        leyden_set_local_atoms(ranks->context, ranks->count, ranks->ids),
                        LEYDEN_ERROR_ARGUMENT);
    if (ranks->rank == 2)
        ranks->ids[0] = 777;
    assert_same_failure(ranks->comm,
                        leyden_set_local_atoms(ranks->context, ranks->count, ranks->ids),
                        LEYDEN_ERROR_ARGUMENT);
    assert_message_names(777);
    team_deal_atoms(ranks, 6, NO_RANK);
}

static void fail_on_settings(team *ranks)
{
    const int atom = system_atom_of(ranks->system, NO_ELECTRODE, 0);
    const double charge = ranks->rank;
    assert_same_failure(ranks->comm, leyden_set_charges(ranks->context, 1, &atom, &charge),
                        LEYDEN_ERROR_ARGUMENT);
    assert_same_failure(ranks->comm,
                        leyden_set_potential(ranks->context, ranks->rank == 1 ? 9 : 0, 1),
                        LEYDEN_ERROR_ARGUMENT);
}

/* The failed frames are not in the lone rank's history, so the oracle judges instead of it. */
static void assert_recovery(team *ranks, const oracle *answer, leyden_precision precision)
{
    team_load_positions(ranks);
    assert_success(team_evaluate(ranks));
    const int num_atoms = ranks->system->num_atoms;
    results *values = host_results(ranks->context, ranks->system);
    results *placed = results_create(num_atoms);
    for (int n = 0; n < ranks->count; n++) {
        memcpy(placed->forces[ranks->ids[n]], values->forces[n], sizeof(double[3]));
        placed->charges[ranks->ids[n]] = values->charges[n];
    }
    MPI_Allreduce(placed->forces, values->forces, 3 * num_atoms, MPI_DOUBLE, MPI_SUM, ranks->comm);
    MPI_Allreduce(placed->charges, values->charges, num_atoms, MPI_DOUBLE, MPI_SUM, ranks->comm);
    assert_matches_oracle(values, answer, ranks->system, precision);
    results_destroy(placed);
    results_destroy(values);
}

START_TEST(bad_input_on_any_rank_fails_all_alike_and_the_context_survives)
{
    MPI_Comm comm = first_ranks(3);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_capacitor((capacitor_recipe){2, 6, 100, .triclinic = false});
    system->tolerance = 1e-5;
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            system->epsilons[i] = 0;
    oracle *answer = oracle_create(system);
    team *ranks = team_create(comm, system, variant_options(_i), variant_options(_i));
    team_deal_atoms(ranks, 5, NO_RANK);
    fail_on_positions(ranks);
    assert_recovery(ranks, answer, _i);
    fail_on_positions(ranks);
    fail_on_overlap(ranks, system);
    assert_recovery(ranks, answer, _i);
    fail_on_box(ranks, system);
    fail_on_matrix(ranks);
    assert_recovery(ranks, answer, _i);
    fail_on_ids(ranks);
    fail_on_settings(ranks);
    assert_recovery(ranks, answer, _i);
    team_destroy(ranks);
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

/* Goes on to a first evaluation, as far as it gets. */
static leyden_status create_and_evaluate(MPI_Comm comm, const test_system *system,
                                         leyden_options *options)
{
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    leyden_model *model = system_model(system);
    leyden_context *context = NULL;
    leyden_status status = leyden_context_create(model, options, comm, &context);
    leyden_model_destroy(model);
    leyden_options_destroy(options);
    if (status != LEYDEN_SUCCESS)
        return status;
    host_own_all_atoms(context, rank == 0 ? system->num_atoms : 0);
    status = leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES);
    leyden_context_destroy(context);
    return status;
}

START_TEST(a_matrix_that_does_not_fit_fails_all_ranks_alike)
{
    MPI_Comm comm = first_ranks(2);
    if (comm == MPI_COMM_NULL)
        return;
    test_system *system = build_capacitor((capacitor_recipe){2, 6, 10, .triclinic = false});
    leyden_options *options = variant_options(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set_matrix_memory(options, 5000));
    assert_same_failure(comm, create_and_evaluate(comm, system, options), LEYDEN_ERROR_MEMORY);
    system_destroy(system);
    MPI_Comm_free(&comm);
}
END_TEST

START_TEST(models_or_options_that_differ_between_ranks_are_refused)
{
    MPI_Comm comm = first_ranks(2);
    if (comm == MPI_COMM_NULL)
        return;
    int rank = 0;
    MPI_Comm_rank(comm, &rank);
    test_system *system = build_capacitor((capacitor_recipe){2, 2, 10, .triclinic = false});
    if (_i == 0)
        system->charges[system_atom_of(system, NO_ELECTRODE, 9)] += rank * 1e-9;
    system->origin[2] = _i == 2 ? rank : 0;
    const leyden_status status = create_and_evaluate(comm, system, host_options(_i == 1 && rank));
    assert_same_failure(comm, status,
                        status == LEYDEN_ERROR_MODEL ? status : LEYDEN_ERROR_ARGUMENT);
    assert_message_has(_i == 1 ? "options" : "model");
    system_destroy(system);
    MPI_Comm_free(&comm);
}
END_TEST

Suite *test_suite(void)
{
    /* On a GPU only the first half of each loop runs. */
    const int halves = test_backend() == LEYDEN_BACKEND_CPU ? 2 : 1;
    Suite *suite = suite_create("ranks");
    TCase *bits = tcase_create("same_bits");
    tcase_add_checked_fixture(bits, meet_all_ranks, NULL);
    tcase_add_loop_test(bits, several_ranks_give_the_bits_of_one_along_a_trajectory, 0, 3 * halves);
    tcase_add_loop_test(bits, three_ranks_give_the_bits_of_one_for_many_blocks, 0, 2 * halves);
    tcase_add_loop_test(bits, more_ranks_than_blocks_give_the_bits_of_one, 0, 2 * halves);
    suite_add_tcase(suite, bits);

    TCase *failures = tcase_create("bad_input");
    tcase_add_checked_fixture(failures, meet_all_ranks, NULL);
    tcase_add_loop_test(failures, bad_input_on_any_rank_fails_all_alike_and_the_context_survives, 0,
                        halves);
    tcase_add_test(failures, a_matrix_that_does_not_fit_fails_all_ranks_alike);
    tcase_add_loop_test(failures, models_or_options_that_differ_between_ranks_are_refused, 0,
                        halves);
    suite_add_tcase(suite, failures);
    return suite;
}
