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
                                 const test_system *system)
{
    results *found = host_evaluate(mixed, system), *expected = host_evaluate(exact, system);
    double error = 0, norm = 0;
    for (int atom = 0; atom < system->num_atoms; atom++) {
        if (system->electrode_of[atom] == NO_ELECTRODE)
            continue;
        error += pow(found->charges[atom] - expected->charges[atom], 2);
        norm += pow(expected->charges[atom], 2);
    }
    ck_assert_double_lt(sqrt(error / norm), system->tolerance);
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

START_TEST(the_charges_are_within_the_tolerance_and_their_totals_exact)
{
    test_system *system = build_long_cell(_i);
    system->held[0] = (held_charge){_i != LEYDEN_BOUNDARY_SLAB, 0.75};
    leyden_context *mixed = host_context(system, variant_options(LEYDEN_PRECISION_MIXED));
    leyden_context *exact = host_context(system, variant_options(LEYDEN_PRECISION_DOUBLE));
    assert_charges_agree(mixed, exact, system);
    ck_assert(is_compressed(mixed, system));

    double found[4], expected[4];
    assert_success(leyden_get_capacitances(mixed, found));
    assert_success(leyden_get_capacitances(exact, expected));
    for (int i = 0; i < 4; i++)
        assert_near(found[i], expected[i], 2e-5 * fabs(expected[i]));
    leyden_context_destroy(mixed);
    leyden_context_destroy(exact);
    system_destroy(system);
}
END_TEST

START_TEST(a_matrix_file_gives_the_same_compression)
{
    test_system *system = build_long_cell(LEYDEN_BOUNDARY_PERIODIC);
    results *found[2];
    for (int round = 0; round < 2; round++) {
        leyden_options *options = variant_options(LEYDEN_PRECISION_MIXED);
        assert_success(leyden_options_set_matrix_file(options, fixture_path()));
        leyden_context *context = host_context(system, options);
        found[round] = host_evaluate(context, system);
        ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_MATRIX_BUILDS), round == 0);
        ck_assert(is_compressed(context, system));
        leyden_context_destroy(context);
    }
    assert_same_bits(found[1], found[0]);
    results_destroy(found[0]);
    results_destroy(found[1]);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compressed_inverse");
    TCase *tests = tcase_create("compressed_inverse");
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, the_charges_are_within_the_tolerance_and_their_totals_exact, 0,
                        NUM_BOUNDARIES);
    tcase_add_test(tests, a_matrix_file_gives_the_same_compression);
    suite_add_tcase(suite, tests);
    return suite;
}
