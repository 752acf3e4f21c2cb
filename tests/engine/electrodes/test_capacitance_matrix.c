/* The capacitance matrix against finite differences of the oracle's charges. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"

enum { ENTRIES = MAX_TEST_ELECTRODES * MAX_TEST_ELECTRODES };

typedef enum cell_kind {
    PERIODIC,
    SLAB,
    FINITE_FIELD,
    FREE_TOTAL,
    ONE_HELD,
    ALL_HELD,
    NUM_KINDS
} cell_kind;

static test_system *build_kind(cell_kind kind)
{
    test_system *system = build_capacitor((capacitor_recipe){kind == FINITE_FIELD ? 2 : 3, 4, 21,
                                                             .triclinic = true, .upright = true});
    system->tolerance = 1e-5;
    system->electrodes[1].thomas_fermi_scale = 0.6;
    if (kind == SLAB || kind == FINITE_FIELD)
        system->boundary = kind == SLAB ? LEYDEN_BOUNDARY_SLAB : LEYDEN_BOUNDARY_FINITE_FIELD;
    system->total_charge_is_free = kind == FREE_TOTAL;
    for (int e = 0; e < system->num_electrodes; e++)
        system->held[e] = (held_charge){kind == ALL_HELD || (kind == ONE_HELD && e == 1), 0.2};
    return system;
}

/* Charges are linear in the potentials, so a difference of any size is exact. */
static void differentiate(const test_system *system, double capacitances[ENTRIES])
{
    const int count = system->num_electrodes;
    test_system driven = *system;
    memset(driven.held, 0, sizeof driven.held);
    oracle *before = oracle_create(&driven);
    for (int j = 0; j < count; j++) {
        driven.electrodes[j].potential += LEYDEN_VOLT;
        oracle *after = oracle_create(&driven);
        for (int i = 0; i < count; i++)
            capacitances[i * count + j] =
                (after->exact->electrode_charges[i] - before->exact->electrode_charges[i]) /
                LEYDEN_VOLT;
        oracle_destroy(before);
        before = after;
    }
    oracle_destroy(before);
}

START_TEST(capacitances_are_the_derivatives_of_charges_by_potentials)
{
    test_system *system = build_kind(_i);
    double expected[ENTRIES] = {0};
    differentiate(system, expected);
    for (int variant = 0; variant < NUM_VARIANTS; variant++) {
        leyden_context *context = host_context(system, variant_options(variant));
        results_destroy(host_evaluate(context, system));
        double actual[ENTRIES] = {0};
        assert_success(leyden_get_capacitances(context, actual));
        for (int n = 0; n < ENTRIES; n++)
            assert_near(actual[n], expected[n], 10 * system->tolerance * expected[0]);
        leyden_context_destroy(context);
    }
    system_destroy(system);
}
END_TEST

START_TEST(capacitances_follow_the_box)
{
    test_system *system = build_kind(FINITE_FIELD);
    leyden_context *context = host_context(system, variant_options(_i));
    double actual[ENTRIES] = {0}, expected[ENTRIES] = {0};
    assert_status(leyden_get_capacitances(context, actual), LEYDEN_ERROR_ARGUMENT);
    for (int frame = 0; frame < 2; frame++) {
        results_destroy(host_evaluate(context, system));
        assert_success(leyden_get_capacitances(context, actual));
        differentiate(system, expected);
        assert_near(actual[0], expected[0], 10 * system->tolerance * expected[0]);
        system->box[0] += 0.1;
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(asking_for_capacitances_changes_no_bit)
{
    test_system *system = build_kind(ONE_HELD);
    system->tolerance = 5e-4;
    system->with_potentials = true;
    leyden_context *asked = host_context(system, variant_options(_i));
    leyden_context *plain = host_context(system, variant_options(_i));
    for (int frame = 0; frame < 3; frame++) {
        assert_next_frames_have_the_same_bits(asked, plain, system);
        double capacitances[ENTRIES];
        assert_success(leyden_get_capacitances(asked, capacitances));
        results *actual = host_results(asked, system);
        results *expected = host_results(plain, system);
        assert_same_bits(actual, expected);
        results_destroy(expected);
        results_destroy(actual);
        flow(system, 0.003);
    }
    leyden_context_destroy(plain);
    leyden_context_destroy(asked);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("capacitance_matrix");
    TCase *tests = tcase_create("capacitance_matrix");
    tcase_add_loop_test(tests, capacitances_are_the_derivatives_of_charges_by_potentials, 0,
                        NUM_KINDS);
    tcase_add_loop_test(tests, capacitances_follow_the_box, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, asking_for_capacitances_changes_no_bit, 0, NUM_VARIANTS);
    suite_add_tcase(suite, tests);
    return suite;
}
