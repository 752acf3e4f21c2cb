/* Gaussian widths and Thomas-Fermi scales that differ within one electrode. */
#include "suite.h"

#include "model/model.h"
#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"

static void give_own_values(test_system *system, uint64_t seed)
{
    random_stream stream = {seed};
    system->gaussian_widths = allocate_zeros(system->num_atoms, sizeof(double));
    system->thomas_fermi_scales = allocate_zeros(system->num_atoms, sizeof(double));
    for (int i = 0; i < system->num_atoms; i++) {
        system->gaussian_widths[i] = random_between(&stream, 0.04, 0.11);
        system->thomas_fermi_scales[i] = random_between(&stream, 0, 0.8);
    }
}

static uint64_t hash_of(const test_system *system)
{
    leyden_model *model = system_model(system);
    const uint64_t hash = model_hash(model);
    leyden_model_destroy(model);
    return hash;
}

START_TEST(random_values_by_atom_match_the_ewald_sum)
{
    test_system *system = build_small_cell((leyden_boundary)_i, 40);
    system->electrodes[0].thomas_fermi_scale = 5; /* to be replaced */
    system->with_potentials = true;
    give_own_values(system, (uint64_t)_i);
    assert_right_in_every_variant(system);
    system_destroy(system);
}
END_TEST

START_TEST(the_electrodes_own_values_by_atom_change_no_bit)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40);
    system->electrodes[1].thomas_fermi_scale = 0.3;
    results *expected = host_evaluate_afresh(system, _i);
    const test_system plain = *system;
    give_own_values(system, 1);
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE) {
            system->gaussian_widths[i] = system_metal_of(&plain, i).gaussian_width;
            system->thomas_fermi_scales[i] = system_metal_of(&plain, i).thomas_fermi_scale;
        }
    results *actual = host_evaluate_afresh(system, _i);
    assert_same_bits(actual, expected);
    results_destroy(actual);
    results_destroy(expected);
    system_destroy(system);
}
END_TEST

START_TEST(the_hash_follows_the_values_of_electrode_atoms_alone)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 4);
    give_own_values(system, 2);
    double *values = _i ? system->gaussian_widths : system->thomas_fermi_scales;
    const uint64_t before = hash_of(system);
    values[system_atom_of(system, NO_ELECTRODE, 1)] += 0.01;
    ck_assert(hash_of(system) == before);
    values[system_atom_of(system, 1, 3)] += 0.01;
    ck_assert(hash_of(system) != before);
    system_destroy(system);
}
END_TEST

START_TEST(a_bad_value_is_refused_by_its_atom)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 4);
    give_own_values(system, 3);
    const int atom = system_atom_of(system, 1, 5);
    system->gaussian_widths[system_atom_of(system, NO_ELECTRODE, 0)] = 0;
    assert_success(host_try_model(system));
    system->gaussian_widths[atom] = 0;
    assert_status(host_try_model(system), LEYDEN_ERROR_MODEL);
    assert_message_names(atom);
    system->gaussian_widths[atom] = 0.5;
    assert_status(host_try_model(system), LEYDEN_ERROR_MODEL);
    assert_message_has("0.5 nm, is too large for the cutoff");

    leyden_model *model = system_model(system);
    assert_near(leyden_model_electrode_width(model, 1), 0.5, 0);
    system->gaussian_widths[atom] = NAN;
    assert_status(leyden_model_set_gaussian_widths(model, system->gaussian_widths),
                  LEYDEN_ERROR_ARGUMENT);
    assert_message_names(atom);
    assert_near(leyden_model_gaussian_width(model, atom), 0.5, 0);
    system->thomas_fermi_scales[atom] = -1;
    assert_status(leyden_model_set_thomas_fermi_scales(model, system->thomas_fermi_scales),
                  LEYDEN_ERROR_ARGUMENT);
    assert_message_names(atom);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("metal_by_atom");
    TCase *tests = tcase_create("metal_by_atom");
    tcase_add_loop_test(tests, random_values_by_atom_match_the_ewald_sum, 0, NUM_BOUNDARIES);
    tcase_add_loop_test(tests, the_electrodes_own_values_by_atom_change_no_bit, 0, NUM_PRECISIONS);
    tcase_add_loop_test(tests, the_hash_follows_the_values_of_electrode_atoms_alone, 0, 2);
    tcase_add_test(tests, a_bad_value_is_refused_by_its_atom);
    suite_add_tcase(suite, tests);
    return suite;
}
