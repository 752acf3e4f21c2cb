/* Slabs against the two-dimensional Ewald sum. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"

static test_system *build_charged_slab(void)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 61);
    system->total_charge = -2.5;
    system->with_potentials = true;
    return system;
}

/* The Madelung constant of the alternating square lattice is 4 (sqrt(2) - 1) zeta(1/2) beta(1/2).
 */
START_TEST(the_oracle_has_the_madelung_energy_of_a_square_lattice)
{
    test_system *system = system_create(16);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->boundary = LEYDEN_BOUNDARY_SLAB;
    system->cutoff = 0.9;
    system->box[0] = system->box[4] = system->box[8] = 2;
    for (int i = 0; i < 16; i++) {
        const int site[3] = {i % 4, i / 4, 2};
        for (int x = 0; x < 3; x++)
            system->positions[i][x] = 0.5 * site[x];
        system->charges[i] = (site[0] + site[1]) % 2 ? 1 : -1;
    }
    oracle *answer = oracle_create(system);
    const double energy = -8 * 1.6155426267128247 * LEYDEN_COULOMB_CONSTANT / 0.5;
    assert_near(answer->exact->energies[LEYDEN_TERM_TOTAL], energy, -1e-8 * energy);
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

START_TEST(a_slab_matches_the_two_dimensional_sum)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 60);
    system->electrodes[1].thomas_fermi_scale = 0.4;
    system->field[2] = 25;
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

START_TEST(a_charged_slab_matches_the_two_dimensional_sum)
{
    test_system *system = build_charged_slab();
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

START_TEST(a_slab_without_electrodes_matches_the_two_dimensional_sum)
{
    test_system *system = build_capacitor((capacitor_recipe){0, 0, 81, .triclinic = false});
    system->boundary = LEYDEN_BOUNDARY_SLAB;
    system->tolerance = 1e-6;
    system->with_potentials = true;
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

/* Without electrolyte between them, nothing hides the negative mode of the matrix. */
START_TEST(electrodes_at_a_slabs_faces_match_the_two_dimensional_sum)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 0);
    for (int i = 0; i < system->num_atoms; i++)
        system->positions[i][2] = system->electrode_of[i] == 0 ? 0.001 : system->box[8] - 0.001;
    system->total_charge = 1;
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

/* The error of the forces as a tolerance means it: over their size, as root mean squares. */
static double relative_force_error(test_system *system, double vacuum, const results *exact)
{
    system->slab_vacuum = vacuum;
    results *actual = host_evaluate_afresh(system, LEYDEN_PRECISION_DOUBLE);
    double errors = 0, sizes = 0;
    for (int i = 0; i < exact->num_atoms; i++)
        for (int x = 0; x < 3; x++) {
            errors += pow(actual->forces[i][x] - exact->forces[i][x], 2);
            sizes += pow(exact->forces[i][x], 2);
        }
    results_destroy(actual);
    return sqrt(errors / sizes);
}

static double usual_vacuum(test_system *system)
{
    system->slab_vacuum = 0;
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_DOUBLE));
    results_destroy(host_evaluate(context, system));
    double vacuum = 0;
    assert_success(leyden_get_setting(context, LEYDEN_SETTING_SLAB_VACUUM, &vacuum));
    leyden_context_destroy(context);
    return vacuum;
}

/* Bare charges that fill the box up to both faces are as near to their images as any can be. */
START_TEST(the_vacuum_meets_the_tolerance_in_a_box_of_any_shape)
{
    static const double boxes[][9] = {{2, 0, 0, 0, 2, 0, 0, 0, 2},
                                      {4, 0, 0, 0, 4, 0, 0, 0, 0.4},
                                      {6, 0, 0, 0, 1.9, 0, 0, 0, 0.6},
                                      {2.4, 0, 0, 1.2, 2.08, 0, 0, 0, 1},
                                      {1.2, 0, 0, 0, 1.2, 0, 0, 0, 5}};
    test_system *system =
        build_capacitor((capacitor_recipe){0, 0, 80 + _i % 2, .triclinic = false});
    memcpy(system->box, boxes[_i], sizeof system->box);
    system->boundary = LEYDEN_BOUNDARY_SLAB;
    fill_with_fluid(system, 0, 0, &(random_stream){(uint64_t)_i});
    memset(system->epsilons, 0, (size_t)system->num_atoms * sizeof *system->epsilons);
    oracle *answer = oracle_create(system);
    for (int digits = 3; digits <= 7; digits += 2) {
        system->tolerance = pow(10, -digits);
        const double tolerance = system->tolerance, vacuum = usual_vacuum(system);
        ck_assert_double_lt(relative_force_error(system, 0, answer->exact), 3 * tolerance);
        system->tolerance /= 10; /* so that the error is mostly the vacuum's */
        ck_assert_double_lt(relative_force_error(system, vacuum, answer->exact), tolerance / 2);
    }
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

static void move_slab(test_system *system, const double shift[3])
{
    for (int x = 0; x < 3; x++) {
        system->origin[x] += shift[x];
        for (int i = 0; i < system->num_atoms; i++)
            system->positions[i][x] += shift[x];
    }
}

static void assert_next_frame_matches(leyden_context *context, const test_system *system,
                                      const oracle *answer, int variant)
{
    results *actual = host_evaluate(context, system);
    assert_matches_oracle(actual, answer, system, variant_precision(variant));
    results_destroy(actual);
}

START_TEST(a_charged_slab_does_not_depend_on_its_origin)
{
    test_system *system = build_charged_slab();
    oracle *answer = oracle_create(system);
    move_slab(system, (const double[3]){0.3, -7.2, 137.5});
    leyden_context *context = host_context(system, variant_options(_i));
    assert_next_frame_matches(context, system, answer, _i);

    move_slab(system, (const double[3]){0, 0, -139.1});
    assert_success(leyden_set_origin(context, system->origin));
    assert_next_frame_matches(context, system, answer, _i);

    /* The atoms stay, and the box grows around them. */
    system->origin[2] -= 0.8;
    system->box[8] += 1.1;
    assert_success(leyden_set_origin(context, system->origin));
    assert_next_frame_matches(context, system, answer, _i);
    leyden_context_destroy(context);
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

/* Images act through exp(-2 pi vacuum / 2 nm), which is 2e-7 for the thinner vacuum. */
START_TEST(a_charged_slab_does_not_depend_on_its_vacuum)
{
    static const double vacua[] = {5, 9.3};
    test_system *system = build_charged_slab();
    oracle *answer = oracle_create(system);
    for (int n = 0; n < 2; n++) {
        system->slab_vacuum = vacua[n];
        leyden_context *context = host_context(system, variant_options(_i));
        assert_next_frame_matches(context, system, answer, _i);
        double vacuum = 0;
        assert_success(leyden_get_setting(context, LEYDEN_SETTING_SLAB_VACUUM, &vacuum));
        assert_near(vacuum, vacua[n], 1e-9);
        leyden_context_destroy(context);
    }
    oracle_destroy(answer);
    system_destroy(system);
}
END_TEST

START_TEST(an_atom_that_has_left_the_slab_is_named)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 60);
    leyden_context *context = host_context(system, host_options(_i));
    const int atoms[] = {system_atom_of(system, NO_ELECTRODE, 37), system_atom_of(system, 1, 9),
                         system_atom_of(system, NO_ELECTRODE, 52)};
    /* The last is where a host that wraps along z would see nothing wrong. */
    const double heights[] = {system->box[8] + 2, -2,
                              system->positions[atoms[2]][2] + 3 * system->box[8]};
    for (int n = 0; n < 3; n++) {
        const double start = system->positions[atoms[n]][2];
        system->positions[atoms[n]][2] = heights[n];
        assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES),
                      LEYDEN_ERROR_GEOMETRY);
        assert_message_has("slab");
        assert_message_names(atoms[n]);
        system->positions[atoms[n]][2] = start;
        assert_next_frame_is_right(context, system, _i);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(a_slab_whose_total_charge_is_free_is_refused)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 0);
    system->total_charge_is_free = true;
    assert_status(host_try_model(system), LEYDEN_ERROR_MODEL);
    assert_message_has("slab");
    system_destroy(system);
}
END_TEST

START_TEST(a_slab_whose_box_leans_is_refused)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 2, 0, .triclinic = true});
    system->boundary = LEYDEN_BOUNDARY_SLAB;
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_has("along z");
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("slab");
    TCase *tests = tcase_create("slab");
    tcase_add_test(tests, the_oracle_has_the_madelung_energy_of_a_square_lattice);
    tcase_add_test(tests, a_slab_matches_the_two_dimensional_sum);
    tcase_add_test(tests, a_charged_slab_matches_the_two_dimensional_sum);
    tcase_add_test(tests, a_slab_without_electrodes_matches_the_two_dimensional_sum);
    tcase_add_test(tests, electrodes_at_a_slabs_faces_match_the_two_dimensional_sum);
    tcase_add_loop_test(tests, the_vacuum_meets_the_tolerance_in_a_box_of_any_shape, 0, 5);
    tcase_add_loop_test(tests, a_charged_slab_does_not_depend_on_its_origin, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, a_charged_slab_does_not_depend_on_its_vacuum, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, an_atom_that_has_left_the_slab_is_named, 0, NUM_PRECISIONS);
    tcase_add_test(tests, a_slab_whose_total_charge_is_free_is_refused);
    tcase_add_test(tests, a_slab_whose_box_leans_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
