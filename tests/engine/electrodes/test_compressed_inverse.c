/* The compressed inverse of mixed precision, against the Cholesky solve of double precision. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/host.h"

static int64_t solve_bytes(leyden_context *context)
{
    int64_t bytes = 0;
    int stage = 0;
    while (strcmp(leyden_stage_name(stage), "solve") != 0)
        stage++;
    assert_success(leyden_get_stage_bytes(context, stage, &bytes));
    return bytes;
}

static bool is_compressed(leyden_context *context, const test_system *system)
{
    int64_t size = 0;
    for (int atom = 0; atom < system->num_atoms; atom++)
        size += system->electrode_of[atom] != NO_ELECTRODE;
    return solve_bytes(context) < size * (size + 1) / 2 * (int64_t)sizeof(float);
}

/* The electrodes' totals differ by the rounding of floats, far less than the atoms' charges do. */
static void assert_charges_agree(leyden_context *mixed, leyden_context *exact,
                                 const test_system *system, double limit)
{
    results *found = host_evaluate(mixed, system), *expected = host_evaluate(exact, system);
    double error = 0, norm = 0;
    for (int atom = 0; atom < system->num_atoms; atom++) {
        if (system->electrode_of[atom] == NO_ELECTRODE)
            continue;
        error += pow(found->charges[atom] - expected->charges[atom], 2);
        norm += pow(expected->charges[atom], 2);
    }
    ck_assert_double_lt(sqrt(error / norm), limit);
    for (int electrode = 0; electrode < 2; electrode++) {
        assert_near(found->electrode_charges[electrode], expected->electrode_charges[electrode],
                    2e-5);
        assert_near(found->electrode_potentials[electrode],
                    expected->electrode_potentials[electrode], 5e-3);
    }
    assert_near(found->electrode_charges[0] + found->electrode_charges[1], 0, 1e-8);
    results_destroy(found);
    results_destroy(expected);
}

static leyden_context *create_with_matrix_file(const test_system *system)
{
    leyden_options *options = variant_options(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set_matrix_file(options, fixture_path()));
    return host_context(system, options);
}

/* Building takes most of the time, so the same matrix also shows that its file keeps the bits. */
START_TEST(the_charges_are_within_the_tolerance_and_their_totals_exact)
{
    test_system *system = build_long_cell(_i);
    system->held[0] = (held_charge){_i != LEYDEN_BOUNDARY_SLAB, 0.75};
    leyden_context *mixed = create_with_matrix_file(system);
    leyden_context *exact = host_context(system, variant_options(LEYDEN_PRECISION_DOUBLE));
    assert_charges_agree(mixed, exact, system, system->tolerance);
    ck_assert(is_compressed(mixed, system));

    double found[4], expected[4];
    assert_success(leyden_get_capacitances(mixed, found));
    assert_success(leyden_get_capacitances(exact, expected));
    for (int i = 0; i < 4; i++)
        assert_near(found[i], expected[i], 2e-5 * fabs(expected[i]));

    leyden_context *reader = create_with_matrix_file(system);
    assert_next_frames_have_the_same_bits(reader, mixed, system);
    ck_assert_int_eq(host_statistic(reader, LEYDEN_STATISTIC_MATRIX_BUILDS), 0);
    leyden_context_destroy(reader);
    leyden_context_destroy(mixed);
    leyden_context_destroy(exact);
    system_destroy(system);
}
END_TEST

/* The model's own tolerance stays loose. The limit is a few times the rounding of floats. */
START_TEST(a_fixed_splitting_stands_for_a_tolerance)
{
    test_system *system = build_long_cell(LEYDEN_BOUNDARY_FINITE_FIELD);
    system->pme_splitting = 3.8;
    memcpy(system->pme_grid, (const int[]){24, 216, 40}, sizeof system->pme_grid);
    leyden_context *mixed = host_context(system, variant_options(LEYDEN_PRECISION_MIXED));
    leyden_context *exact = host_context(system, variant_options(LEYDEN_PRECISION_DOUBLE));
    assert_charges_agree(mixed, exact, system, 8e-6);
    leyden_context_destroy(mixed);
    leyden_context_destroy(exact);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compressed_inverse");
    TCase *tests = tcase_create("compressed_inverse");
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, the_charges_are_within_the_tolerance_and_their_totals_exact,
                        LEYDEN_BOUNDARY_SLAB, NUM_BOUNDARIES);
    tcase_add_test(tests, a_fixed_splitting_stands_for_a_tolerance);
    suite_add_tcase(suite, tests);
    return suite;
}
