/* One rank plays several, and is itself again afterwards. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/main.h"

enum { RANKS = 3 };

/* Returns the number of tiles that the ranks had, which must follow each other. */
static int64_t play_all_ranks(leyden_context *context, const test_system *system)
{
    int64_t end = 0;
    for (int rank = 0; rank < RANKS; rank++) {
        assert_success(leyden_rehearse(context, RANKS, rank));
        for (int frame = 0; frame < 3; frame++)
            assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES));
        ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_START_TILE_INDEX), end);
        end += host_statistic(context, LEYDEN_STATISTIC_NUM_TILE_INDICES);
    }
    return end;
}

START_TEST(a_rehearsal_covers_all_tiles_and_leaves_no_mark)
{
    test_system *system = build_full_cell();
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set_sharing(options, _i));
    leyden_context *context = host_context(system, options);
    results *before = host_evaluate(context, system), *bound = results_create(system->num_atoms);
    const int64_t tiles = host_statistic(context, LEYDEN_STATISTIC_NUM_TILE_INDICES);
    assert_success(leyden_bind_forces(context, bound->forces));
    for (int round = 0; round < 2; round++)
        ck_assert_int_eq(play_all_ranks(context, system), tiles);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_SHARING), _i);
    assert_status(leyden_get_forces(context, bound->forces), LEYDEN_ERROR_ARGUMENT);
    for (int i = 0; i < system->num_atoms; i++)
        ck_assert_double_eq(bound->forces[i][0], 0);

    /* With links this slow, the time counts the collectives' steps: positions and forces, two sums
     * for the radii, the potentials, and two transpositions in each pass of PME. The charges take a
     * broadcast, or three exchanges. A CPU also gathers the motion. */
    double seconds = 0;
    assert_success(leyden_get_projection(context, 1e6, INFINITY, &seconds));
    assert_near(seconds / 1e6,
                2 + 2 * 4 + 1 + (test_backend() == LEYDEN_BACKEND_CPU) +
                    (_i & LEYDEN_SHARE_SOLVE ? 3 : 2) + (_i & LEYDEN_SHARE_GRID ? 4 : 0),
                1e-3);

    assert_success(leyden_rehearse(context, 0, 0));
    results *after = host_evaluate(context, system);
    assert_same_bits(after, before);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), 1);
    results_destroy(after);
    results_destroy(bound);
    results_destroy(before);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* Returns the iterations of some frames that start from the same positions each time. */
static int64_t play_frames(leyden_context *context, int num_ranks, int rank)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 60);
    const int64_t before = host_statistic(context, LEYDEN_STATISTIC_ITERATIONS);
    assert_success(leyden_rehearse(context, num_ranks, rank));
    for (int frame = 0; frame < 4; frame++) {
        flow(system, 0.002);
        assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES));
    }
    system_destroy(system);
    return host_statistic(context, LEYDEN_STATISTIC_ITERATIONS) - before;
}

START_TEST(rehearsed_ranks_iterate_as_often_as_the_real_one)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 60);
    leyden_options *options = variant_options(FIRST_CG_VARIANT);
    assert_success(leyden_options_set_sharing(options, LEYDEN_SHARE_GRID));
    assert_success(leyden_options_set_convergence(options, 0.02, 0));
    leyden_context *context = host_context(system, options);
    results *before = host_evaluate(context, system);
    const int64_t real = play_frames(context, 1, 0), first = play_frames(context, RANKS, 0);
    ck_assert_int_gt(real, 0);
    /* A GPU may have queued some that it then ignored. */
    ck_assert(test_backend() == LEYDEN_BACKEND_CPU ? first == real : first >= real);
    for (int rank = 1; rank < RANKS; rank++)
        ck_assert_int_eq(play_frames(context, RANKS, rank), first);
    double seconds = 0;
    assert_success(leyden_get_projection(context, 1e6, INFINITY, &seconds));
    ck_assert_double_gt(seconds / 1e6, 2 * 3); /* two transpositions in three passes or more */

    assert_success(leyden_rehearse(context, 0, 0));
    results *after = host_evaluate(context, system);
    for (int i = 0; i < system->num_atoms; i++)
        assert_near(after->charges[i], before->charges[i], 1e-3);
    results_destroy(after);
    results_destroy(before);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(what_cannot_be_projected_is_refused)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 20);
    leyden_context *context = host_context(system, variant_options(0));
    double seconds = 0;
    assert_status(leyden_rehearse(context, 2, 0), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("evaluate once");
    results_destroy(host_evaluate(context, system));
    assert_status(leyden_rehearse(context, 2, 2), LEYDEN_ERROR_ARGUMENT);
    assert_success(leyden_rehearse(context, 2, 1));
    assert_status(leyden_get_projection(context, 0, 1, &seconds), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("rehearse each rank");
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("rehearsal");
    TCase *rehearsal = tcase_create("rehearsal");
    tcase_add_loop_test(rehearsal, a_rehearsal_covers_all_tiles_and_leaves_no_mark, 0,
                        (LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID) + 1);
    tcase_add_test(rehearsal, rehearsed_ranks_iterate_as_often_as_the_real_one);
    tcase_add_test(rehearsal, what_cannot_be_projected_is_refused);
    suite_add_tcase(suite, rehearsal);
    return suite;
}
