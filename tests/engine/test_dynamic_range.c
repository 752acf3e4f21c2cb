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

/* A ring of atoms pushes one along its axis, so that the sum leaves the range long before any one
 * pair does. The ring's atoms are excluded from each other, and act through tiles or exceptions. */
START_TEST(forces_stay_right_past_the_range_of_one_word)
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
        assert_next_frame_is_right(context, system, precision);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* The pair's force reaches 1e27 kJ/mol/nm and its energy 1e23 kJ/mol, as at the start of a
 * minimisation. The oracle's limits go by atom, so all other forces must keep their digits. The
 * pair lies at the origin, where floats hold its distance well. */
START_TEST(overlapping_atoms_cost_the_others_no_digits)
{
    static const double distances[] = {0.3, 0.05, 0.02, 0.004, 0.3};
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 60);
    const int pair[2] = {system_atom_of(system, NO_ELECTRODE, 3),
                         system_atom_of(system, NO_ELECTRODE, 40)};
    for (int n = 0; n < 2; n++) {
        system->sigmas[pair[n]] = 0.3;
        system->epsilons[pair[n]] = 0.6;
        memset(system->positions[pair[n]], 0, sizeof(double[3]));
    }
    leyden_context *context = host_context(system, variant_options(_i));
    for (int frame = 0; frame < 5; frame++) {
        system->positions[pair[1]][0] = 0.6 * distances[frame];
        system->positions[pair[1]][1] = 0.8 * distances[frame];
        assert_next_frame_is_right(context, system, variant_precision(_i));
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* Steepest descent, with steps of at most 0.01 nm that must lower the energy. */
START_TEST(a_minimisation_runs_from_random_positions)
{
    test_system *system = build_fluid((fluid_recipe){.num_atoms = 200,
                                                     .method = LEYDEN_METHOD_PME,
                                                     .cutoff = 0.9,
                                                     .box = {2.4, 0, 0, 0, 2.4, 0, 0, 0, 2.4}});
    random_stream stream = {3};
    for (int i = 0; i < system->num_atoms; i++) {
        system->sigmas[i] = 0.3;
        system->epsilons[i] = 0.6;
        for (int x = 0; x < 3; x++)
            system->positions[i][x] = random_between(&stream, 0, 2.4);
    }
    leyden_context *context = host_context(system, host_options(_i));
    double energy = INFINITY;
    for (int step = 0; step < 25; step++) {
        results *values = host_evaluate(context, system);
        ck_assert_double_lt(values->energies[LEYDEN_TERM_TOTAL], energy);
        energy = values->energies[LEYDEN_TERM_TOTAL];
        ck_assert(step > 0 || energy > 1e10);
        for (int i = 0; i < system->num_atoms; i++)
            for (int x = 0; x < 3; x++)
                system->positions[i][x] +=
                    0.01 * values->forces[i][x] / fmax(norm(values->forces[i]), 1e4);
        results_destroy(values);
    }
    ck_assert_double_lt(energy, 1e3);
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
    tcase_add_loop_test(range, forces_stay_right_past_the_range_of_one_word, 0, 2 * NUM_PRECISIONS);
    tcase_add_loop_test(range, overlapping_atoms_cost_the_others_no_digits, 0, NUM_VARIANTS);
    tcase_add_loop_test(range, a_minimisation_runs_from_random_positions, 0, NUM_PRECISIONS);
    suite_add_tcase(suite, range);
    return suite;
}
