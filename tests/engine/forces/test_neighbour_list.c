/* A neighbour list has each pair once, and loses none when it is reused or has to grow. */
#include "suite.h"

#include "physics/slots.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/random.h"

static const double PADDING = 0.12;

static test_system *build_moving_fluid(leyden_method method)
{
    test_system *system =
        build_fluid((fluid_recipe){.num_atoms = 600,
                                   .method = method,
                                   .cutoff = 0.6,
                                   .box = {2.6, 0, 0, 0.4, 2.8, 0, -0.3, 0.5, 3}});
    add_special_pairs(system, 0, 0.3, 0.5);
    system->dispersion_correction = true;
    return system;
}

static leyden_context *padded_context(const test_system *system, leyden_precision precision)
{
    leyden_options *options = host_options(precision);
    assert_success(leyden_options_set_padding(options, PADDING));
    return host_context(system, options);
}

static void assert_list_was_reused_and_rebuilt(const leyden_context *context)
{
    const int64_t builds = host_statistic(context, LEYDEN_STATISTIC_LIST_BUILDS);
    ck_assert_int_gt(builds, 1);
    ck_assert_int_le(2 * builds, host_statistic(context, LEYDEN_STATISTIC_EVALUATIONS));
}

static void assert_next_frame_equals_a_fresh_one(leyden_context *context, const test_system *system,
                                                 leyden_precision precision)
{
    oracle *answer = oracle_create(system);
    results *reused = host_evaluate(context, system);
    results *fresh = host_evaluate_afresh(system, precision);
    assert_equal_to_rounding(reused, fresh, answer, system, precision);
    results_destroy(fresh);
    results_destroy(reused);
    oracle_destroy(answer);
}

START_TEST(a_reused_list_matches_a_fresh_one)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *system =
        _i < NUM_PRECISIONS ? build_moving_fluid(LEYDEN_METHOD_REACTION_FIELD) : build_full_cell();
    leyden_context *context = padded_context(system, precision);
    for (int frame = 0; frame < 10; frame++) {
        assert_next_frame_equals_a_fresh_one(context, system, precision);
        flow(system, 0.006);
    }
    assert_list_was_reused_and_rebuilt(context);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(a_long_flow_loses_no_pair)
{
    test_system *system = build_moving_fluid(LEYDEN_METHOD_REACTION_FIELD);
    system->periodic = _i < NUM_PRECISIONS;
    leyden_context *context = padded_context(system, _i % NUM_PRECISIONS);
    for (int frame = 0; frame < 40; frame++) {
        flow(system, 0.008);
        assert_next_frame_is_right(context, system, _i % NUM_PRECISIONS);
    }
    assert_list_was_reused_and_rebuilt(context);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* The worst case for the padding: both atoms of a pair move straight at each other. */
START_TEST(slabs_that_close_in_head_on_lose_no_pair)
{
    test_system *system = build_fluid((fluid_recipe){.num_atoms = 512,
                                                     .method = LEYDEN_METHOD_REACTION_FIELD,
                                                     .cutoff = 0.6,
                                                     .box = {2.5, 0, 0, 0, 2.5, 0, 0, 0, 6},
                                                     .empty_share = 0.6});
    const double middle = 1.2;
    for (int i = 0; i < system->num_atoms; i++)
        system->positions[i][2] += system->positions[i][2] < middle ? -0.4 : 0.4;
    leyden_context *context = padded_context(system, _i);
    for (int frame = 0; frame < 30; frame++) {
        clear_cutoffs(system);
        assert_next_frame_is_right(context, system, _i);
        for (int i = 0; i < system->num_atoms; i++)
            system->positions[i][2] += system->positions[i][2] < middle ? 0.011 : -0.011;
    }
    assert_list_was_reused_and_rebuilt(context);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static void strain(double vector[3])
{
    vector[0] = 0.99 * vector[0] + 0.002 * vector[2];
    vector[1] *= 0.996;
    vector[2] *= 1.001;
}

START_TEST(a_box_that_takes_its_atoms_along_loses_no_pair)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *system =
        build_moving_fluid(_i < NUM_PRECISIONS ? LEYDEN_METHOD_REACTION_FIELD : LEYDEN_METHOD_PME);
    leyden_context *context = padded_context(system, precision);
    for (int frame = 0; frame < (_i < NUM_PRECISIONS ? 25 : 5); frame++) {
        assert_next_frame_is_right(context, system, precision);
        for (size_t axis = 0; axis < 3; axis++)
            strain(&system->box[3 * axis]);
        for (int i = 0; i < system->num_atoms; i++)
            strain(system->positions[i]);
        clear_cutoffs(system);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* No position changes, but images do: by five times as much for an atom five boxes away. */
START_TEST(a_box_that_shrinks_around_still_atoms_loses_no_pair)
{
    test_system *system = build_fluid((fluid_recipe){.num_atoms = 400,
                                                     .method = LEYDEN_METHOD_REACTION_FIELD,
                                                     .cutoff = 0.6,
                                                     .box = {2.5, 0, 0, 0, 2.5, 0, 0, 0, 3},
                                                     .empty_share = 0.3});
    for (int i = 0; i < system->num_atoms; i++)
        if (system->positions[i][2] < 1)
            add_box_vectors(system->box, 0, 0, -5, system->positions[i]);
    leyden_context *context = padded_context(system, _i);
    for (int frame = 0; frame < 15; frame++) {
        clear_cutoffs(system);
        assert_next_frame_is_right(context, system, _i);
        system->box[8] -= 0.007;
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(sudden_jumps_lose_no_pair)
{
    test_system *system =
        build_fluid((fluid_recipe){.num_atoms = 600,
                                   .method = LEYDEN_METHOD_REACTION_FIELD,
                                   .cutoff = 0.6,
                                   .box = {2.6, 0, 0, 0.4, 2.8, 0, -0.3, 0.5, 3}});
    leyden_context *context = padded_context(system, _i);
    assert_next_frame_is_right(context, system, _i);

    /* The host wraps atoms that have not moved. */
    for (int i = 0; i < system->num_atoms; i += 3)
        add_box_vectors(system->box, 1, -2, i % 2, system->positions[i]);
    assert_next_frame_is_right(context, system, _i);

    /* Two atoms trade places. */
    double place[3];
    memcpy(place, system->positions[599], sizeof place);
    memcpy(system->positions[599], system->positions[0], sizeof place);
    memcpy(system->positions[0], place, sizeof place);
    assert_next_frame_is_right(context, system, _i);

    /* The box and all positions are new. */
    test_system *other = build_fluid((fluid_recipe){.num_atoms = 600,
                                                    .method = LEYDEN_METHOD_REACTION_FIELD,
                                                    .cutoff = 0.6,
                                                    .box = {6, 0, 0, 0, 1.3, 0, 0, 0, 2.9}});
    memcpy(system->box, other->box, sizeof system->box);
    memcpy(system->positions, other->positions, sizeof(double[600][3]));
    assert_next_frame_is_right(context, system, _i);
    system_destroy(other);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(any_padding_gives_the_same_pairs)
{
    /* The second reaches past half the box. */
    static const double paddings[] = {0, 1.5};
    test_system *system = build_moving_fluid(LEYDEN_METHOD_REACTION_FIELD);
    leyden_options *options = host_options(_i % NUM_PRECISIONS);
    assert_success(leyden_options_set_padding(options, paddings[_i / NUM_PRECISIONS]));
    leyden_context *context = host_context(system, options);
    for (int frame = 0; frame < 4; frame++) {
        assert_next_frame_is_right(context, system, _i % NUM_PRECISIONS);
        flow(system, 0.08);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(a_full_neighbour_list_loses_no_pair)
{
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *system =
        _i < NUM_PRECISIONS ? build_moving_fluid(LEYDEN_METHOD_REACTION_FIELD) : build_full_cell();
    leyden_options *options = host_options(precision);
    assert_success(leyden_options_set_list_capacity(options, 1));
    leyden_context *context = host_context(system, options);
    results *grown = host_evaluate(context, system);
    results *roomy = host_evaluate_afresh(system, precision);
    ck_assert_int_gt(host_statistic(context, LEYDEN_STATISTIC_LIST_GROWTHS), 0);
    assert_same_bits(grown, roomy);
    assert_next_frame_is_right(context, system, precision);
    results_destroy(roomy);
    results_destroy(grown);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(the_list_grows_when_a_gas_condenses)
{
    test_system *system = build_fluid((fluid_recipe){.num_atoms = 1000,
                                                     .method = LEYDEN_METHOD_REACTION_FIELD,
                                                     .isolated = true,
                                                     .cutoff = 1.2,
                                                     .box = {3, 0, 0, 0, 3, 0, 0, 0, 3}});
    leyden_options *options = host_options(_i);
    assert_success(leyden_options_set_list_capacity(options, 1));
    leyden_context *context = host_context(system, options);
    for (int i = 0; i < system->num_atoms; i++)
        for (int x = 0; x < 3; x++)
            system->positions[i][x] *= 16;
    assert_next_frame_is_right(context, system, _i);
    const int64_t growths = host_statistic(context, LEYDEN_STATISTIC_LIST_GROWTHS);
    for (int i = 0; i < system->num_atoms; i++)
        for (int x = 0; x < 3; x++)
            system->positions[i][x] /= 16;
    assert_next_frame_is_right(context, system, _i);
    ck_assert_int_gt(host_statistic(context, LEYDEN_STATISTIC_LIST_GROWTHS), growths);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static bool lists(const atom_arrays *atoms, int row, int block)
{
    return lists_any(columns_of_row(atoms, row), block, 1);
}

static void assert_ranges_follow_blocks(const atom_arrays *atoms, int row, int width)
{
    const int blocks = atoms->num_slots / BLOCK_SIZE;
    const row_columns columns = columns_of_row(atoms, row);
    for (int first = 0; first < blocks + width; first++) {
        bool has_any = false;
        for (int block = first; block < first + width; block++)
            has_any |= lists(atoms, row, block);
        ck_assert(lists_any(columns, first, width) == has_any);
        ck_assert(!has_any || first <= last_column(columns));
    }
}

START_TEST(each_pair_of_blocks_has_one_row_and_a_sets_rows_have_equally_many)
{
    random_stream stream = {(uint64_t)_i + 1};
    const int boundary = _i % 5 ? (int)random_between(&stream, 0, 30) : _i / 5;
    const int blocks = boundary + (int)random_between(&stream, 1, 9) * (_i % 3 > 0);
    const atom_arrays atoms = {.first_electrode_slot = boundary * BLOCK_SIZE,
                               .num_slots = blocks * BLOCK_SIZE};
    for (int row = 0; row < blocks; row++) {
        int in_own_set = 0;
        for (int block = 0; block < blocks; block++) {
            ck_assert_int_eq(lists(&atoms, row, block) + lists(&atoms, block, row),
                             1 + (block == row));
            if ((block < boundary) == (row < boundary))
                in_own_set += lists(&atoms, row, block);
            else
                ck_assert(lists(&atoms, row, block) == (row >= boundary));
        }
        const int in_set = row < boundary ? boundary : blocks - boundary;
        ck_assert_int_ge(in_own_set, (in_set + 1) / 2);
        ck_assert_int_le(in_own_set, in_set / 2 + 1);
        assert_ranges_follow_blocks(&atoms, row, 2 + _i % 7);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("neighbour_list");
    TCase *reuse = tcase_create("reuse");
    tcase_add_loop_test(reuse, a_reused_list_matches_a_fresh_one, 0, 2 * NUM_PRECISIONS);
    tcase_add_loop_test(reuse, a_long_flow_loses_no_pair, 0, 2 * NUM_PRECISIONS);
    tcase_add_loop_test(reuse, slabs_that_close_in_head_on_lose_no_pair, 0, NUM_PRECISIONS);
    tcase_add_loop_test(reuse, a_box_that_takes_its_atoms_along_loses_no_pair, 0,
                        2 * NUM_PRECISIONS);
    tcase_add_loop_test(reuse, a_box_that_shrinks_around_still_atoms_loses_no_pair, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(reuse, sudden_jumps_lose_no_pair, 0, NUM_PRECISIONS);
    tcase_add_loop_test(reuse, any_padding_gives_the_same_pairs, 0, 2 * NUM_PRECISIONS);
    suite_add_tcase(suite, reuse);

    TCase *growth = tcase_create("growth");
    tcase_add_loop_test(growth, a_full_neighbour_list_loses_no_pair, 0, 2 * NUM_PRECISIONS);
    tcase_add_loop_test(growth, the_list_grows_when_a_gas_condenses, 0, NUM_PRECISIONS);
    suite_add_tcase(suite, growth);

    TCase *rows = tcase_create("rows");
    tcase_add_loop_test(rows, each_pair_of_blocks_has_one_row_and_a_sets_rows_have_equally_many, 1,
                        21);
    suite_add_tcase(suite, rows);
    return suite;
}
