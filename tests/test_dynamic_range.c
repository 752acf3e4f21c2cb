/* Fixed-point sums at both ends of their range: huge terms neither wrap nor drown small ones. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"

static const double BOND = 0.142; /* nm */
enum { CELLS_X = 5, CELLS_Y = 9, SHEET = 4 * CELLS_X * CELLS_Y - 1, NUM_IONS = 100 };

/* Graphene, less its last atom, so that the forces around the vacancy do not cancel. The depth of
 * its potential makes up for its size: it has the 1e9 kJ/mol of an electrode of 13000 atoms. */
static void place_graphene(test_system *system, int electrode)
{
    static const double basis[4][2] = {{0, 0}, {1, 0}, {1.5, 0.5}, {2.5, 0.5}};
    system->electrodes[electrode] = (test_electrode){electrode * LEYDEN_VOLT, 0.05, 0};
    for (int n = 0; n < SHEET; n++) {
        const int i = electrode * SHEET + n;
        const int cell[2] = {n / 4 % CELLS_X, n / (4 * CELLS_X)};
        system->positions[i][0] = (3 * cell[0] + basis[n % 4][0]) * BOND;
        system->positions[i][1] = (cell[1] + basis[n % 4][1]) * sqrt(3) * BOND;
        system->positions[i][2] = 0.2 + 1.7 * electrode;
        system->electrode_of[i] = electrode;
        system->sigmas[i] = 0.34;
        system->epsilons[i] = 14;
    }
}

static test_system *build_carbon_cell(void)
{
    test_system *system = system_create(2 * SHEET + NUM_IONS);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->cutoff = 0.92;
    system->tolerance = 1e-5;
    system->box[0] = CELLS_X * 3 * BOND;
    system->box[4] = CELLS_Y * sqrt(3) * BOND;
    system->box[8] = 3;
    system->num_electrodes = 2;
    place_graphene(system, 0);
    place_graphene(system, 1);
    fill_with_fluid(system, 2 * SHEET, 0, &(random_stream){5});
    clear_cutoffs(system);
    return system;
}

START_TEST(carbon_electrodes_do_not_overflow)
{
    test_system *system = build_carbon_cell();
    oracle *answer = oracle_create(system);
    double largest = 0;
    for (int i = 0; i < system->num_atoms; i++)
        largest = fmax(largest, norm(answer->exact->forces[i]));
    ck_assert(answer->exact->energies[LEYDEN_TERM_LENNARD_JONES] > 1e9 && largest > 1e8);
    results *values = host_evaluate_afresh(system, _i);
    assert_matches_oracle(values, answer, system, _i);
    results_destroy(values);
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

/* A float would hold the total to 64 kJ/mol, and one bond's energy to 0.1. The electrolyte's own
 * Lennard-Jones energy, of some 1e3 kJ/mol, is good to 1e-5 of that in mixed precision; a double
 * holds the total to 1e-7. The first step keeps the neighbour list and the second does not. */
START_TEST(carbon_electrodes_do_not_drown_the_electrolytes_energy)
{
    static const double steps[] = {0, 0.002, 0.15};
    const double limit = _i == LEYDEN_PRECISION_MIXED ? 1e-2 : 1e-5;
    test_system *system = build_carbon_cell();
    leyden_context *context = host_context(system, host_options(_i));
    double first_error = 0;
    for (int frame = 0; frame < 3; frame++) {
        flow(system, steps[frame]);
        oracle *answer = oracle_create(system);
        results *values = host_evaluate(context, system);
        const double error = values->energies[LEYDEN_TERM_LENNARD_JONES] -
                             answer->exact->energies[LEYDEN_TERM_LENNARD_JONES];
        if (frame == 0)
            first_error = error;
        assert_near(error, first_error, limit);
        assert_matches_oracle(values, answer, system, _i);
        results_destroy(values);
        oracle_destroy(answer);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static void assert_right_or_refused(leyden_context *context, const test_system *system,
                                    leyden_precision precision)
{
    oracle *answer = oracle_create(system);
    const leyden_status status =
        leyden_evaluate(context, system->box, system->positions, FORCES_AND_ENERGY);
    if (status == LEYDEN_SUCCESS) {
        results *values = host_results(context, system);
        assert_matches_oracle(values, answer, system, precision);
        results_destroy(values);
    } else {
        ck_assert_int_eq(status, LEYDEN_ERROR_GEOMETRY);
        ck_assert_msg(answer->force_scales[0] > 5e8, "forces of %g were refused: %s",
                      answer->force_scales[0], leyden_error_message());
    }
    oracle_destroy(answer);
}

/* A ring of atoms pushes one along its axis, so that the sum leaves the range long before any one
 * pair does. The ring's atoms are excluded from each other, and act through tiles or exceptions. */
START_TEST(a_force_near_the_end_of_the_range_is_right_or_refused)
{
    enum { RING = 70 };
    const leyden_precision precision = _i % NUM_PRECISIONS;
    test_system *system = system_create(RING + 1);
    system->method = LEYDEN_METHOD_REACTION_FIELD;
    system->cutoff = 1;
    for (int i = 0; i <= RING; i++) {
        system->sigmas[i] = 0.3;
        system->epsilons[i] = 1;
        for (int j = 1; j < i; j++)
            system_add_pair(system,
                            (special_pair){.kind = PAIR_EXCLUSION, .first = i, .second = j});
        if (i > 0 && _i >= NUM_PRECISIONS)
            system_add_pair(system, (special_pair){PAIR_SCALED, 0, i, .lennard_jones_weight = 0.9});
    }
    leyden_context *context = host_context(system, host_options(precision));
    /* The force grows by half at each step, from 2e7 to 2e12. */
    for (int step = 0; step < 30; step++) {
        const double distance = 0.16 * pow(0.97, step);
        for (int i = 1; i <= RING; i++) {
            system->positions[i][0] = 0.8 * distance;
            system->positions[i][1] = 0.6 * distance * cos(2 * PI * i / RING);
            system->positions[i][2] = 0.6 * distance * sin(2 * PI * i / RING);
        }
        assert_right_or_refused(context, system, precision);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("dynamic_range");
    TCase *range = tcase_create("range");
    tcase_add_loop_test(range, carbon_electrodes_do_not_overflow, 0, NUM_PRECISIONS);
    tcase_add_loop_test(range, carbon_electrodes_do_not_drown_the_electrolytes_energy, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(range, a_force_near_the_end_of_the_range_is_right_or_refused, 0,
                        2 * NUM_PRECISIONS);
    suite_add_tcase(suite, range);
    return suite;
}
