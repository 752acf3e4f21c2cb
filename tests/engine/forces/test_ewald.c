/* Periodic electrostatics of point charges: a closed form, and what the tolerance promises. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"

static const double MADELUNG_CONSTANT = 1.747564594633182;
static const double ION_DISTANCE = 0.282; /* nm */
enum { EDGE = 4, NUM_SITES = EDGE * EDGE * EDGE };

static test_system *create_salt(int num_ions)
{
    test_system *system = system_create(num_ions);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->cutoff = 0.55;
    system->tolerance = 1e-6;
    return system;
}

static test_system *build_cubic_rock_salt(void)
{
    test_system *system = create_salt(NUM_SITES);
    system->box[0] = system->box[4] = system->box[8] = EDGE * ION_DISTANCE;
    for (int i = 0; i < NUM_SITES; i++) {
        const int site[3] = {i % EDGE, i / EDGE % EDGE, i / (EDGE * EDGE)};
        for (int x = 0; x < 3; x++)
            system->positions[i][x] = site[x] * ION_DISTANCE;
        system->charges[i] = (site[0] + site[1] + site[2]) % 2 ? -1 : 1;
    }
    return system;
}

/* The primitive cell is a rhombohedron of 60 degrees, with one ion at its corner and one at its
 * centre. */
static test_system *build_primitive_rock_salt(void)
{
    test_system *system = create_salt(2 * NUM_SITES);
    const double edge = EDGE * sqrt(2) * ION_DISTANCE;
    const double shape[9] = {1, 0, 0, 0.5, sqrt(0.75), 0, 0.5, sqrt(1.0 / 12), sqrt(2.0 / 3)};
    for (int n = 0; n < 9; n++)
        system->box[n] = edge * shape[n];
    for (int i = 0; i < system->num_atoms; i++) {
        const int site[3] = {i / 2 % EDGE, i / (2 * EDGE) % EDGE, i / (2 * EDGE * EDGE)};
        const double shift = 0.5 * (i % 2);
        add_box_vectors(system->box, (site[0] + shift) / EDGE, (site[1] + shift) / EDGE,
                        (site[2] + shift) / EDGE, system->positions[i]);
        system->charges[i] = i % 2 ? -1 : 1;
    }
    return system;
}

static double madelung_energy(const test_system *system)
{
    return -0.5 * system->num_atoms * MADELUNG_CONSTANT * LEYDEN_COULOMB_CONSTANT / ION_DISTANCE;
}

START_TEST(rock_salt_has_the_madelung_energy)
{
    test_system *system =
        _i < NUM_PRECISIONS ? build_cubic_rock_salt() : build_primitive_rock_salt();
    results *values = host_evaluate_afresh(system, _i % NUM_PRECISIONS);
    const double energy = madelung_energy(system);
    assert_near(values->energies[LEYDEN_TERM_TOTAL], energy, -10 * system->tolerance * energy);
    /* Six neighbours pull on an ion, and cancel. */
    const double pull = 6 * LEYDEN_COULOMB_CONSTANT / (ION_DISTANCE * ION_DISTANCE);
    for (int i = 0; i < system->num_atoms; i++)
        assert_near(norm(values->forces[i]), 0, 10 * system->tolerance * pull);
    results_destroy(values);
    system_destroy(system);
}
END_TEST

START_TEST(the_oracle_gives_rock_salt_the_madelung_energy)
{
    test_system *system = _i == 0 ? build_cubic_rock_salt() : build_primitive_rock_salt();
    oracle *answer = oracle_create(system);
    const double energy = madelung_energy(system);
    assert_near(answer->exact->energies[LEYDEN_TERM_TOTAL], energy, -1e-8 * energy);
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

START_TEST(one_charge_in_its_background_has_the_wigner_energy)
{
    const double edge = 1.2;
    test_system *system = create_salt(1);
    system->box[0] = system->box[4] = system->box[8] = edge;
    system->charges[0] = 1;
    results *values = host_evaluate_afresh(system, _i);
    /* Of the simple cubic lattice. It is what is left of a self energy three times as large. */
    const double energy = -2.837297479480620 * LEYDEN_COULOMB_CONSTANT / (2 * edge);
    assert_near(values->energies[LEYDEN_TERM_TOTAL], energy, -30 * system->tolerance * energy);
    results_destroy(values);
    system_destroy(system);
}
END_TEST

static test_system *build_plasma(void)
{
    test_system *system =
        build_fluid((fluid_recipe){.num_atoms = 301,
                                   .method = LEYDEN_METHOD_PME,
                                   .cutoff = 1,
                                   .box = {2.1, 0, 0, 0.4, 2.1, 0, -0.5, 0.3, 2.2}});
    system->pme_splitting = 0;
    memset(system->epsilons, 0, (size_t)system->num_atoms * sizeof(double));
    return system;
}

static double relative_force_error(const results *values, const results *exact)
{
    double errors = 0;
    double squares = 0;
    for (int i = 0; i < exact->num_atoms; i++)
        for (int x = 0; x < 3; x++) {
            errors += pow(values->forces[i][x] - exact->forces[i][x], 2);
            squares += pow(exact->forces[i][x], 2);
        }
    return sqrt(errors / squares);
}

/* By Kolafa and Perram's estimate, truncation in real space costs this fluid half the tolerance,
 * and the grid is meant to cost about as much as the tolerance. */
START_TEST(the_error_of_pme_falls_with_the_tolerance)
{
    test_system *system = build_plasma();
    oracle *answer = oracle_create(system);
    double last_error = INFINITY;
    for (int digits = 2; digits <= (_i == LEYDEN_PRECISION_MIXED ? 5 : 7); digits++) {
        system->tolerance = pow(10, -digits);
        results *values = host_evaluate_afresh(system, _i);
        const double error = relative_force_error(values, answer->exact);
        ck_assert_msg(error < 3 * system->tolerance && error < last_error,
                      "the error is %.3g at a tolerance of %g", error, system->tolerance);
        last_error = error;
        results_destroy(values);
    }
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

START_TEST(special_pairs_in_a_charged_cell_match_the_converged_sum)
{
    test_system *system = build_plasma();
    add_special_pairs(system, 0, 0.35, 0.7);
    system->charges[0] += 3;
    system->tolerance = 1e-6;
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

START_TEST(fixed_pme_parameters_are_the_ones_in_use)
{
    test_system *system = build_plasma();
    system->pme_splitting = 3.25;
    memcpy(system->pme_grid, (const int[3]){24, 31, 40}, sizeof system->pme_grid);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    results_destroy(host_evaluate(context, system));
    double splitting = 0;
    assert_success(leyden_get_setting(context, LEYDEN_SETTING_SPLITTING, &splitting));
    assert_near(splitting, 3.25, 0);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_PME_GRID_A), 24);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_PME_GRID_B), 32);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_PME_GRID_C), 40);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_PME_ORDER), 5);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ewald");
    TCase *lattices = tcase_create("lattices");
    tcase_add_loop_test(lattices, the_oracle_gives_rock_salt_the_madelung_energy, 0, 2);
    tcase_add_loop_test(lattices, rock_salt_has_the_madelung_energy, 0, 2 * NUM_PRECISIONS);
    tcase_add_loop_test(lattices, one_charge_in_its_background_has_the_wigner_energy, 0,
                        NUM_PRECISIONS);
    suite_add_tcase(suite, lattices);

    TCase *accuracy = tcase_create("accuracy");
    tcase_add_loop_test(accuracy, the_error_of_pme_falls_with_the_tolerance, 0, NUM_PRECISIONS);
    tcase_add_test(accuracy, special_pairs_in_a_charged_cell_match_the_converged_sum);
    tcase_add_test(accuracy, fixed_pme_parameters_are_the_ones_in_use);
    suite_add_tcase(suite, accuracy);
    return suite;
}
