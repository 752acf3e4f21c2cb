/* The thermopotentiostat in an empty cell, where the charge is an Ornstein-Uhlenbeck process. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"

static const double BOLTZMANN = 0.00831446261815324; /* kJ/mol/K */
static const double TIME_CONSTANT = 0.1;             /* ps */

/* The coarsest grid will do, as the capacitance is measured on it too. */
static test_system *build_empty_cell(leyden_boundary boundary, uint64_t seed)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 2, 0, .triclinic = false});
    system->boundary = boundary;
    system->tolerance = 0.01;
    system->temperature = 350;
    system->time_constant = TIME_CONSTANT;
    system->seed = seed;
    return system;
}

static double next_charge(leyden_context *context, const test_system *system)
{
    double charge = 0;
    assert_success(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES));
    assert_success(leyden_get_electrode(context, 1, &charge, NULL));
    return charge;
}

static double charge_after_step(leyden_context *context, const test_system *system, int64_t step,
                                double length)
{
    assert_success(leyden_advance(context, step, length));
    return next_charge(context, system);
}

static double target_voltage(const test_system *system)
{
    return system->electrodes[1].potential - system->electrodes[0].potential;
}

static const struct {
    leyden_boundary boundary;
    int variant;
} RUNS[] = {{LEYDEN_BOUNDARY_PERIODIC, FIRST_CG_VARIANT + LEYDEN_PRECISION_DOUBLE},
            {LEYDEN_BOUNDARY_SLAB, LEYDEN_PRECISION_DOUBLE},
            {LEYDEN_BOUNDARY_FINITE_FIELD, LEYDEN_PRECISION_MIXED}};

/* Each limit is four standard errors of an autoregressive series. A first-order integrator would
 * double the variance at this step. */
START_TEST(the_charge_variance_of_an_empty_cell_is_kt_times_its_capacitance)
{
    enum { STEPS = 2500 };
    test_system *system = build_empty_cell(RUNS[_i].boundary, 11 + (uint64_t)_i);
    leyden_context *context = host_context(system, variant_options(RUNS[_i].variant));
    const double target = next_charge(context, system);
    const double variance = BOLTZMANN * system->temperature * target / target_voltage(system);
    double mean = 0, square = 0, product = 0, previous = 0;
    for (int step = 0; step < STEPS; step++) {
        const double excess = charge_after_step(context, system, step, TIME_CONSTANT) - target;
        mean += excess / STEPS;
        square += excess * excess / STEPS;
        product += excess * previous / STEPS;
        previous = excess;
    }
    const double a = exp(-1);
    assert_near(mean, 0, 4 * sqrt(variance * (1 + a) / (1 - a) / STEPS));
    assert_near(square, variance, 4 * variance * sqrt(2 * (1 + a * a) / (1 - a * a) / STEPS));
    assert_near(product / square, a, 4 * sqrt((1 - a * a) / STEPS));
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* A step of 100 time constants forgets all before it. */
static double charge_drawn(uint64_t seed, int steps_before, int64_t step, int variant)
{
    test_system *system = build_empty_cell(LEYDEN_BOUNDARY_PERIODIC, seed);
    leyden_context *context = host_context(system, variant_options(variant));
    next_charge(context, system);
    for (int n = 0; n < steps_before; n++)
        charge_after_step(context, system, n, TIME_CONSTANT);
    const double charge = charge_after_step(context, system, step, 100 * TIME_CONSTANT);
    leyden_context_destroy(context);
    system_destroy(system);
    return charge;
}

/* The charge scatters by 0.05 e, and the solvers err by less than 1e-5 e. */
START_TEST(random_numbers_depend_on_seed_and_step_alone)
{
    const int64_t high_bit = INT64_C(1) << 32;
    const double charge = charge_drawn(5, 0, 17, LEYDEN_PRECISION_DOUBLE);
    for (int variant = 0; variant < NUM_VARIANTS; variant++)
        assert_near(charge_drawn(5, 1 + variant, 17, variant), charge, 1e-5);
    const double others[] = {charge_drawn(6, 0, 17, 0), charge_drawn(5, 0, 18, 0),
                             charge_drawn(6, 0, 16, 0), charge_drawn(5, 0, 17 + high_bit, 0),
                             charge_drawn(5 + (uint64_t)high_bit, 0, 17, 0)};
    for (size_t n = 0; n < sizeof others / sizeof others[0]; n++)
        ck_assert_msg(fabs(others[n] - charge) > 1e-4, "draw %zu repeats the first", n);
}
END_TEST

START_TEST(evaluating_twice_does_not_advance_it)
{
    test_system *system = build_empty_cell(LEYDEN_BOUNDARY_FINITE_FIELD, 3);
    leyden_context *once = host_context(system, variant_options(_i));
    leyden_context *thrice = host_context(system, variant_options(_i));
    for (int step = 0; step < 5; step++) {
        const double charge = next_charge(once, system);
        for (int repeat = 0; repeat < 3; repeat++)
            assert_near(next_charge(thrice, system), charge, _i < FIRST_CG_VARIANT ? 0 : 1e-5);
        assert_success(leyden_advance(once, step, TIME_CONSTANT));
        assert_success(leyden_advance(thrice, step, TIME_CONSTANT));
    }
    leyden_context_destroy(thrice);
    leyden_context_destroy(once);
    system_destroy(system);
}
END_TEST

/* Two runs with one seed draw the same noise, which leaves their difference. */
START_TEST(an_excess_of_charge_decays_with_the_time_constant)
{
    test_system *system = build_empty_cell(LEYDEN_BOUNDARY_SLAB, 8);
    double charges[2];
    for (int run = 0; run < 2; run++) {
        leyden_context *context = host_context(system, variant_options(_i));
        next_charge(context, system);
        assert_success(leyden_advance(context, 0, TIME_CONSTANT));
        assert_success(leyden_set_electrode_charge(context, 0, -0.5 * run));
        assert_success(leyden_set_electrode_charge(context, 1, 0.5 * run));
        assert_near(next_charge(context, system), 0.5 * run, 1e-6);
        charges[run] = charge_after_step(context, system, 1, 0.3 * TIME_CONSTANT);
        leyden_context_destroy(context);
    }
    assert_near(charges[1] - charges[0], 0.5 * exp(-0.3), 1e-5);
    system_destroy(system);
}
END_TEST

START_TEST(it_starts_at_the_potentials_and_then_holds_the_charges)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 43);
    system->temperature = 300;
    system->time_constant = TIME_CONSTANT;
    leyden_context *context = host_context(system, variant_options(_i));
    assert_next_frame_is_right(context, system, variant_precision(_i));
    results *before = host_results(context, system);
    assert_success(leyden_advance(context, 0, TIME_CONSTANT));
    results *after = host_evaluate(context, system);
    const double moved = after->electrode_charges[1] - before->electrode_charges[1];
    ck_assert(fabs(moved) > 1e-4);
    assert_near(after->electrode_charges[0] - before->electrode_charges[0], -moved, 2e-6);

    flow(system, 0.1);
    results *later = host_evaluate(context, system);
    for (int e = 0; e < 2; e++)
        system->held[e] = (held_charge){true, after->electrode_charges[e]};
    oracle *answer = oracle_create(system);
    assert_matches_oracle(later, answer, system, variant_precision(_i));
    oracle_destroy(answer);
    results_destroy(later);
    results_destroy(after);
    results_destroy(before);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(advancing_without_a_thermopotentiostat_does_nothing)
{
    test_system *system = build_empty_cell(LEYDEN_BOUNDARY_PERIODIC, 0);
    system->time_constant = 0;
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    const double charge = next_charge(context, system);
    assert_near(charge_after_step(context, system, 0, 1), charge, 0);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(advancing_needs_an_evaluation_and_a_length)
{
    test_system *system = build_empty_cell(LEYDEN_BOUNDARY_PERIODIC, 0);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_advance(context, 0, TIME_CONSTANT), LEYDEN_ERROR_ARGUMENT);
    const double charge = next_charge(context, system);
    assert_status(leyden_advance(context, 0, -1), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_advance(context, 0, NAN), LEYDEN_ERROR_ARGUMENT);
    assert_near(next_charge(context, system), charge, 0);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(the_cell_stays_neutral_when_an_ion_or_one_electrode_is_recharged)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 5);
    system->temperature = 350;
    system->time_constant = TIME_CONSTANT;
    const int ion = system_atom_of(system, NO_ELECTRODE, 0);
    leyden_context *context = host_context(system, variant_options(_i));
    next_charge(context, system);
    for (int step = 0; step < 3; step++) {
        const double charge = 0.5 * step;
        if (step == 0)
            assert_success(leyden_set_charges(context, 1, &ion, &charge));
        assert_success(leyden_advance(context, step, 0.001));
        if (step == 1)
            assert_success(leyden_set_charges(context, 1, &ion, &charge));
        if (step == 2)
            assert_success(leyden_set_electrode_charge(context, 0, 0.3));
        results *actual = host_evaluate(context, system);
        double total = 0;
        for (int atom = 0; atom < system->num_atoms; atom++)
            total += actual->charges[atom];
        assert_near(total, system->total_charge, 1e-9);
        results_destroy(actual);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* At 0 K, and with full sheets, whose capacitance doubles as they close in. */
START_TEST(the_time_constant_holds_after_the_plates_have_moved)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 8, 0, .triclinic = false});
    system->boundary = LEYDEN_BOUNDARY_SLAB;
    system->tolerance = 1e-3;
    system->time_constant = TIME_CONSTANT;
    leyden_context *context = host_context(system, variant_options(FIRST_CG_VARIANT));
    const double step = 0.01;
    double potentials[2][2];
    next_charge(context, system);
    for (int n = 0; n < 14; n++) {
        for (int i = 0; n < 12 && i < system->num_atoms; i++)
            system->positions[i][2] -= 0.055 * system->electrode_of[i];
        charge_after_step(context, system, n, step);
        for (int e = 0; e < 2; e++)
            assert_success(leyden_get_electrode(context, e, NULL, &potentials[n % 2][e]));
    }
    const double before = potentials[0][1] - potentials[0][0] - target_voltage(system);
    const double after = potentials[1][1] - potentials[1][0] - target_voltage(system);
    assert_near(-step / log(after / before), TIME_CONSTANT, 0.01 * TIME_CONSTANT);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("thermopotentiostat");
    TCase *tests = tcase_create("thermopotentiostat");
    tcase_add_loop_test(tests, the_charge_variance_of_an_empty_cell_is_kt_times_its_capacitance, 0,
                        NUM_BOUNDARIES);
    tcase_add_test(tests, random_numbers_depend_on_seed_and_step_alone);
    tcase_add_loop_test(tests, evaluating_twice_does_not_advance_it, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, an_excess_of_charge_decays_with_the_time_constant, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, it_starts_at_the_potentials_and_then_holds_the_charges, 0,
                        NUM_VARIANTS);
    tcase_add_test(tests, advancing_without_a_thermopotentiostat_does_nothing);
    tcase_add_test(tests, advancing_needs_an_evaluation_and_a_length);
    tcase_add_loop_test(tests, the_cell_stays_neutral_when_an_ion_or_one_electrode_is_recharged, 0,
                        NUM_VARIANTS);
    tcase_add_test(tests, the_time_constant_holds_after_the_plates_have_moved);
    suite_add_tcase(suite, tests);
    return suite;
}
