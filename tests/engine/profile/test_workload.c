/* The pairs and bytes that a context reports as its work. */
#include "suite.h"

#include "api/context.h"
#include "engine/context.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/geometry.h"
#include "support/host.h"

static bool is_special(const test_system *system, int i, int j)
{
    for (const special_pair *pair = system->pairs; pair < system->pairs + system->num_pairs; pair++)
        if ((pair->first == i && pair->second == j) || (pair->first == j && pair->second == i))
            return true;
    return false;
}

/* `range` is that of PME's pairs, or 0. */
static int64_t count_by_double_loop(const test_system *system, double range,
                                    bool with_electrode_pairs)
{
    const double cutoff = system->method == LEYDEN_METHOD_NO_CUTOFF ? INFINITY : system->cutoff;
    int64_t count = 0;
    for (int i = 0; i < system->num_atoms; i++) {
        for (int j = 0; j < i; j++) {
            const bool in_electrodes =
                system->electrode_of[i] != NO_ELECTRODE && system->electrode_of[j] != NO_ELECTRODE;
            const bool reaches_cutoff =
                range == 0 || (system->epsilons[i] > 0 && system->epsilons[j] > 0);
            double vector[3];
            count += (with_electrode_pairs || !in_electrodes) &&
                     nearest_image(system, i, j, vector) < (reaches_cutoff ? cutoff : range) &&
                     !is_special(system, i, j);
        }
    }
    return count;
}

/* Evaluates, checks the pairs within the cutoff, and returns their share of those computed. */
static double check_pairs(leyden_context *context, const test_system *system, int request)
{
    int64_t computed = -1, within_cutoff = -1;
    double range = 0;
    assert_success(leyden_evaluate(context, system->box, system->positions, request));
    assert_success(leyden_get_setting(context, LEYDEN_SETTING_COULOMB_RANGE, &range));
    assert_success(leyden_count_pairs(context, &computed, &within_cutoff));
    ck_assert_int_eq(within_cutoff,
                     count_by_double_loop(system, range, !(request & LEYDEN_NO_ELECTRODE_FORCES)));
    ck_assert_int_ge(computed, within_cutoff);
    return (double)within_cutoff / (double)computed;
}

static void exclude_close_pairs(test_system *system)
{
    for (int i = 0; i < system->num_atoms; i++) {
        for (int j = i % 3; j < i; j += 3) {
            double vector[3];
            if (nearest_image(system, i, j, vector) < 0.3)
                system_add_pair(system, (special_pair){PAIR_EXCLUSION, .first = i, .second = j});
        }
    }
}

START_TEST(the_pairs_within_the_cutoff_are_those_of_a_double_loop)
{
    const fluid_recipe recipes[] = {
        {33, LEYDEN_METHOD_PME, false, 0.6, {1.3, 0, 0, 0, 1.3, 0, 0, 0, 1.4}, 0},
        {900, LEYDEN_METHOD_REACTION_FIELD, false, 0.6, {3, 0, 0, 0.4, 3, 0, -0.3, 0.5, 3.3}, 0},
        {300, LEYDEN_METHOD_REACTION_FIELD, true, 0.6, {2, 0, 0, 0, 2, 0, 0, 0, 2.4}, 0}};
    test_system *system = build_fluid(recipes[_i / NUM_PRECISIONS]);
    exclude_close_pairs(system);
    leyden_options *options = host_options(_i % NUM_PRECISIONS);
    assert_success(leyden_options_set_padding(options, 0.1));
    assert_success(leyden_options_set_threads(options, 2));
    leyden_context *context = host_context(system, options);
    for (int frame = 0; frame < 3; frame++) {
        check_pairs(context, system, LEYDEN_FORCES);
        flow(system, 0.004);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* The atoms flow far enough to use up the padding, so a pair that the list lacks would show. */
START_TEST(pairs_without_lennard_jones_end_at_coulombs_range)
{
    test_system *system = build_fluid((fluid_recipe){
        1200, LEYDEN_METHOD_PME, false, 0.95, {3, 0, 0, 0.4, 3, 0, -0.3, 0.5, 3.3}, 0});
    system->pme_splitting = 0;
    system->tolerance = 2e-3;
    for (int i = 0; i < system->num_atoms; i += 2)
        system->epsilons[i] = 0;
    leyden_context *context = host_context(system, host_options(_i));
    for (int frame = 0; frame < 4; frame++) {
        check_pairs(context, system, LEYDEN_FORCES);
        flow(system, 0.015);
        clear_cutoffs(system);
    }
    double range = 0;
    assert_success(leyden_get_setting(context, LEYDEN_SETTING_COULOMB_RANGE, &range));
    ck_assert_double_lt(range, 0.85 * system->cutoff);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(without_a_cutoff_few_computed_pairs_are_wasted)
{
    test_system *system = build_fluid(
        (fluid_recipe){600, LEYDEN_METHOD_NO_CUTOFF, true, 0.6, {3, 0, 0, 0, 3, 0, 0, 0, 3}, 0});
    exclude_close_pairs(system);
    leyden_context *context = host_context(system, host_options(_i));
    ck_assert_double_gt(check_pairs(context, system, LEYDEN_FORCES), 0.85);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static test_system *build_cell(void)
{
    return build_capacitor(
        (capacitor_recipe){.num_electrodes = 2, .atoms_per_edge = 6, .num_electrolyte = 200});
}

START_TEST(pairs_of_electrode_atoms_count_only_if_their_forces_are_wanted)
{
    test_system *system = build_cell();
    leyden_context *context = host_context(system, host_options(_i));
    check_pairs(context, system, LEYDEN_FORCES);
    check_pairs(context, system, LEYDEN_FORCES | LEYDEN_NO_ELECTRODE_FORCES);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(the_solve_and_the_transforms_move_the_documented_bytes)
{
    test_system *system = build_cell();
    leyden_context *context = host_context(system, host_options(_i));
    int64_t bytes = 0, pairs = 0;
    assert_status(leyden_get_stage_bytes(context, 0, &bytes), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_count_pairs(context, &pairs, &pairs), LEYDEN_ERROR_ARGUMENT);
    assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES));
    assert_status(leyden_get_stage_bytes(context, -1, &bytes), LEYDEN_ERROR_ARGUMENT);

    const int64_t real = _i == LEYDEN_PRECISION_DOUBLE ? 8 : 4, triangle = 72 * 73 / 2;
    const int64_t grid = host_statistic(context, LEYDEN_STATISTIC_PME_GRID_A) *
                         host_statistic(context, LEYDEN_STATISTIC_PME_GRID_B) *
                         host_statistic(context, LEYDEN_STATISTIC_PME_GRID_C) * real;
    const pme_grid *kept = &context->worker->forces.reciprocal.grid;
    const int64_t influence = real * kept->size[0] * kept->size[1] * kept->waves;
    const int64_t spectrum = 2 * influence;
    for (int index = 0; leyden_stage_name(index); index++) {
        int64_t expected = 0;
        if (strcmp(leyden_stage_name(index), "solve") == 0)
            expected = (_i == LEYDEN_PRECISION_DOUBLE ? 2 : 1) * triangle * real;
        if (strcmp(leyden_stage_name(index), "pme_transforms") == 0)
            expected = 4 * (grid + spectrum) + 2 * influence;
        assert_success(leyden_get_stage_bytes(context, index, &bytes));
        ck_assert_int_eq(bytes, expected);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(a_copy_that_threads_share_moves_every_byte)
{
    enum { BYTES = 5000003 };
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    leyden_device *device = NULL;
    assert_success(leyden_options_set_threads(options, 3));
    assert_success(leyden_device_create(options, MPI_COMM_SELF, &device));
    static unsigned char source[BYTES], target[BYTES + 1];
    for (int i = 0; i < BYTES; i++)
        source[i] = (unsigned char)(1 + i % 251);
    assert_success(leyden_copy(device, target, source, BYTES));
    ck_assert(memcmp(target, source, BYTES) == 0 && target[BYTES] == 0);
    leyden_device_destroy(device);
    leyden_options_destroy(options);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("workload");
    TCase *work = tcase_create("work");
    tcase_add_loop_test(work, pairs_without_lennard_jones_end_at_coulombs_range, 0, NUM_PRECISIONS);
    tcase_add_loop_test(work, the_pairs_within_the_cutoff_are_those_of_a_double_loop, 0,
                        3 * NUM_PRECISIONS);
    tcase_add_loop_test(work, without_a_cutoff_few_computed_pairs_are_wasted, 0, NUM_PRECISIONS);
    tcase_add_loop_test(work, pairs_of_electrode_atoms_count_only_if_their_forces_are_wanted, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(work, the_solve_and_the_transforms_move_the_documented_bytes, 0,
                        NUM_PRECISIONS);
    tcase_add_test(work, a_copy_that_threads_share_moves_every_byte);
    suite_add_tcase(suite, work);
    return suite;
}
