/* Cutoffs above half the box, against oracles that list every image and against wider replicas. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/laws.h"
#include "support/water.h"

#include <stdio.h>
#include <stdlib.h>

START_TEST(random_narrow_fluids_match_the_oracle)
{
    random_stream stream = {(uint64_t)_i};
    fluid_recipe recipe = {.method = _i % 2 ? LEYDEN_METHOD_PME : LEYDEN_METHOD_REACTION_FIELD};
    for (int entry = 0; entry < 9; entry++)
        if (entry % 4 == 0)
            recipe.box[entry] = random_between(&stream, 0.7, 1.8);
        else if (entry % 3 < entry / 3 && _i > 1)
            recipe.box[entry] = random_between(&stream, -1, 1);
    recipe.cutoff = random_between(&stream, 0.95, 2);
    recipe.num_atoms = (int)(30 * box_volume(recipe.box));
    test_system *system = build_fluid(recipe);
    system->with_potentials = true;
    system->shift = _i % 3 == 1;
    system->switching_distance = _i % 3 == 2 ? 0.6 : -1;
    add_special_pairs(system, 0, 0.34, 0.7);
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

/* It has more than one segment of slots, and most of its blocks are out of each other's reach. */
START_TEST(a_long_narrow_rod_matches_the_oracle)
{
    test_system *system =
        build_fluid((fluid_recipe){700, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.8,
                                   .box = {1, 0, 0, 0.2, 1.1, 0, 0, 0.3, 20}});
    add_special_pairs(system, 0, 0.34, 0.5);
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

START_TEST(narrow_cells_with_electrodes_match_the_ewald_sum)
{
    test_system *system = build_narrow_cell((leyden_boundary)(_i % NUM_BOUNDARIES), (uint64_t)_i);
    system->with_potentials = true;
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

START_TEST(explicit_sites_match_the_ewald_sum)
{
    test_system *system = build_water_cell(LEYDEN_BOUNDARY_PERIODIC, SITES_EXPLICIT);
    system->cutoff = 1.5;
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

START_TEST(expressions_reach_every_image)
{
    keep_kernels_in_the_build();
    law_system *laws = laws_create_buckingham(build_narrow_cell(LEYDEN_BOUNDARY_PERIODIC, 7));
    laws_weigh_pairs(laws, 0.35);
    assert_laws_are_right(laws, NUM_PRECISIONS);
    laws_destroy(laws);
}
END_TEST

/* Every pair of its atoms is half a box apart along some axis, so its nearest images are tied. */
START_TEST(one_cell_of_rock_salt_has_the_madelung_energy_at_ten_times_its_width)
{
    const double spacing = 0.282,
                 energy = -4 * 1.747564594633182 * LEYDEN_COULOMB_CONSTANT / spacing;
    test_system *system = system_create(8);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->tolerance = 1e-6;
    system->cutoff = 20.1 * spacing;
    system->box[0] = system->box[4] = system->box[8] = 2 * spacing;
    for (int i = 0; i < 8; i++) {
        for (int x = 0; x < 3; x++)
            system->positions[i][x] = spacing * (i >> x & 1);
        system->charges[i] = __builtin_parity(i) ? 1 : -1;
    }
    /* One of two tied images goes, and Coulomb's law says with what energy. */
    system_add_pair(system, (special_pair){.kind = PAIR_EXCLUSION, .first = 0, .second = 1});
    results *actual = host_evaluate_afresh(system, _i);
    assert_near(actual->energies[LEYDEN_TERM_TOTAL], energy + LEYDEN_COULOMB_CONSTANT / spacing,
                -2e-5 * energy);
    results_destroy(actual);
    system_destroy(system);
}
END_TEST

static void scale_cell(test_system *system, double factor)
{
    for (int entry = 0; entry < 9; entry++)
        system->box[entry] *= factor;
    for (int i = 0; i < system->num_atoms; i++)
        for (int x = 0; x < 3; x++)
            system->positions[i][x] *= factor;
    clear_cutoffs(system);
}

/* The steps are so small that nothing else calls for a new list. */
START_TEST(a_box_may_shrink_past_two_cutoffs_and_grow_again)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40);
    system->cutoff = 0.997;
    clear_cutoffs(system);
    leyden_context *context = host_context(system, variant_options(_i));
    for (int frame = 0; frame < 7; frame++) {
        assert_next_frame_is_right(context, system, variant_precision(_i));
        scale_cell(system, frame < 3 ? 0.998 : 1.002);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(a_narrow_cell_follows_its_atoms_from_frame_to_frame)
{
    test_system *system = build_narrow_cell(LEYDEN_BOUNDARY_SLAB, 8);
    leyden_context *context = host_context(system, host_options(_i));
    for (int frame = 0; frame < 6; frame++) {
        assert_next_frame_is_right(context, system, _i);
        flow(system, 0.01);
    }
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(a_narrow_cell_restarts_to_the_bit)
{
    test_system *system = build_narrow_cell(LEYDEN_BOUNDARY_PERIODIC, 11);
    leyden_context *first = host_context(system, variant_options(_i));
    leyden_context *second = host_context(system, variant_options(_i));
    char folder[] = "/tmp/leyden-narrow-XXXXXX", path[64];
    ck_assert_ptr_nonnull(mkdtemp(folder));
    (void)snprintf(path, sizeof path, "%s/checkpoint", folder);
    results_destroy(host_evaluate(first, system));
    assert_success(leyden_write_checkpoint(first, path));
    assert_success(leyden_read_checkpoint(second, path));
    ck_assert(remove(path) == 0 && remove(folder) == 0);
    for (int frame = 0; frame < 3; frame++) {
        flow(system, 0.02);
        assert_next_frames_have_the_same_bits(second, first, system);
    }
    leyden_context_destroy(second);
    leyden_context_destroy(first);
    system_destroy(system);
}
END_TEST

/* Two atoms stand for two plates, and have the charge of those of a cell that is two cutoffs wide.
 */
START_TEST(a_capacitor_may_be_one_atom_wide)
{
    double charges[2];
    for (int wide = 0; wide < 2; wide++) {
        const int edge = wide ? 12 : 1;
        test_system *system = system_create(2 * edge * edge);
        system->method = LEYDEN_METHOD_PME;
        system->periodic = true;
        system->boundary = _i < NUM_VARIANTS ? LEYDEN_BOUNDARY_SLAB : LEYDEN_BOUNDARY_FINITE_FIELD;
        system->tolerance = 1e-6;
        system->cutoff = wide ? 0.59 : 1.23;
        system->box[0] = system->box[4] = 0.1 * edge;
        system->box[8] = 1.5;
        system->num_electrodes = 2;
        for (int i = 0; i < system->num_atoms; i++) {
            const int e = system->electrode_of[i] = i % 2, row = i / 2 / edge;
            system->electrodes[e] = (test_electrode){e * LEYDEN_VOLT, 0.04, 0};
            system->positions[i][0] = 0.1 * (i / 2 % edge);
            system->positions[i][1] = 0.1 * row;
            system->positions[i][2] = 0.3 + 0.8 * e;
        }
        results *actual =
            host_evaluate_variant(system, wide ? LEYDEN_PRECISION_DOUBLE : _i % NUM_VARIANTS);
        charges[wide] = actual->electrode_charges[1] / (edge * edge);
        results_destroy(actual);
        system_destroy(system);
    }
    assert_near(charges[0] / charges[1], 1, 1e-4);
}
END_TEST

/* With a wall, and without forces on the electrodes. Tiles compute the replica. */
START_TEST(a_narrow_cell_has_the_forces_of_its_wide_replica)
{
    enum { COUNT = 29, COPIES = 18 };
    test_system *system = build_narrow_cell(LEYDEN_BOUNDARY_PERIODIC, 9);
    system->cutoff = 1.1;
    system->tolerance = 1e-8;
    clear_cutoffs(system);
    int wall[2];
    for (int i = 0; i < 2; i++) {
        wall[i] = system_atom_of(system, NO_ELECTRODE, i);
        system->charges[wall[i]] = 0;
        system->sigmas[wall[i]] = system->epsilons[wall[i]] = 0.3;
    }
    leyden_model *models[2] = {system_model(system), NULL};
    assert_success(leyden_model_set_wall(models[0], 2, wall));
    assert_success(leyden_model_set_configuration(models[0], system->box, *system->positions));
    assert_success(leyden_model_replicate(models[0], (const int[]){3, 3, 2}, &models[1]));
    static double forces[2][COPIES * COUNT * 3];
    for (int m = 0; m < 2; m++) {
        leyden_context *context =
            context_of_model(models[m], host_options(LEYDEN_PRECISION_DOUBLE));
        assert_success(leyden_evaluate(context, leyden_model_box(models[m]),
                                       leyden_model_positions(models[m]),
                                       LEYDEN_FORCES | (_i ? LEYDEN_NO_ELECTRODE_FORCES : 0)));
        assert_success(leyden_get_forces(context, forces[m]));
        leyden_context_destroy(context);
        leyden_model_destroy(models[m]);
    }
    for (int entry = 0; entry < 3 * COUNT; entry++)
        assert_near(forces[0][entry], forces[1][entry], 1e-3);
    system_destroy(system);
}
END_TEST

START_TEST(an_exception_that_ignores_the_box_must_be_the_nearest_image)
{
    test_system *system = build_narrow_cell(LEYDEN_BOUNDARY_PERIODIC, 10);
    ignore_box_in_special_pairs(system);
    const int atoms[2] = {system_atom_of(system, NO_ELECTRODE, 0),
                          system_atom_of(system, NO_ELECTRODE, 1)};
    assert_right_in_both_precisions(system);
    system->num_pairs = 0;
    system_add_pair(system,
                    (special_pair){.kind = PAIR_EXCLUSION, .first = atoms[0], .second = atoms[1]});
    system->charges[atoms[0]] = system->charges[atoms[1]] = 0.5;
    for (int x = 0; x < 3; x++)
        system->positions[atoms[1]][x] = system->positions[atoms[0]][x] + (x == 0 ? 0.6 : 0);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_names(atoms[0]);
    assert_message_names(atoms[1]);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("long_cutoff");
    TCase *tests = tcase_create("long_cutoff");
    tcase_add_loop_test(tests, random_narrow_fluids_match_the_oracle, 0, 8);
    tcase_add_test(tests, a_long_narrow_rod_matches_the_oracle);
    tcase_add_loop_test(tests, narrow_cells_with_electrodes_match_the_ewald_sum, 0,
                        2 * NUM_BOUNDARIES);
    tcase_add_test(tests, explicit_sites_match_the_ewald_sum);
    tcase_add_test(tests, expressions_reach_every_image);
    tcase_add_loop_test(tests, one_cell_of_rock_salt_has_the_madelung_energy_at_ten_times_its_width,
                        0, NUM_PRECISIONS);
    tcase_add_loop_test(tests, a_box_may_shrink_past_two_cutoffs_and_grow_again, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, a_narrow_cell_follows_its_atoms_from_frame_to_frame, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(tests, a_narrow_cell_restarts_to_the_bit, 0, NUM_VARIANTS);
    tcase_add_loop_test(tests, a_capacitor_may_be_one_atom_wide, 0, 2 * NUM_VARIANTS);
    tcase_add_loop_test(tests, a_narrow_cell_has_the_forces_of_its_wide_replica, 0, 2);
    tcase_add_test(tests, an_exception_that_ignores_the_box_must_be_the_nearest_image);
    suite_add_tcase(suite, tests);
    return suite;
}
