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

    /* With links this slow, the time counts the collectives' steps: two agreements, positions and
     * forces, two sums for the radii, and the solve's two collectives. A CPU adds an agreement
     * and a sum for the motion. */
    double seconds = 0;
    assert_success(leyden_get_projection(context, 1e6, INFINITY, &seconds));
    if (!(_i & LEYDEN_SHARE_GRID))
        assert_near(seconds / 1e6,
                    2 + 2 + 2 * 4 + (test_backend() == LEYDEN_BACKEND_CPU ? 1 + 4 : 0) +
                        (_i & LEYDEN_SHARE_SOLVE ? 2 * 4 : 2 * 2),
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

START_TEST(what_cannot_be_projected_is_refused)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 20);
    leyden_context *context = host_context(system, variant_options(_i ? FIRST_CG_VARIANT : 0));
    double seconds = 0;
    assert_status(leyden_rehearse(context, 2, 0), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("evaluate once");
    results_destroy(host_evaluate(context, system));
    assert_status(leyden_rehearse(context, 2, 2), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_rehearse(context, 2, 1), _i ? LEYDEN_ERROR_UNSUPPORTED : LEYDEN_SUCCESS);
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
    tcase_add_loop_test(rehearsal, what_cannot_be_projected_is_refused, 0, 2);
    suite_add_tcase(suite, rehearsal);
    return suite;
}
