/* Radii of gyration, and the image flags that they and the external field need. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"

#include <stdlib.h>

static test_system *build_cloud(int num_atoms)
{
    random_stream stream = {11};
    test_system *system = system_create(num_atoms);
    for (int i = 0; i < num_atoms; i++)
        for (int x = 0; x < 3; x++)
            system->positions[i][x] = random_between(&stream, -1, 2 + x);
    return system;
}

START_TEST(a_ring_has_its_radius)
{
    enum { COUNT = 37 };
    const double radius = 1.25;
    const double strength = 74;
    test_system *system = system_create(COUNT);
    for (int i = 0; i < COUNT; i++) {
        system->positions[i][0] = 3 + radius * cos(2 * PI * i / COUNT);
        system->positions[i][2] = -1 + radius * sin(2 * PI * i / COUNT);
    }
    system->groups[system->num_groups++] = (test_group){0, 1, COUNT, strength};
    results *values = host_evaluate_afresh(system, _i);
    const double limit = _i == LEYDEN_PRECISION_MIXED ? 1e-6 : 1e-9;
    assert_near(values->radii[0], radius, limit);
    assert_near(values->energies[LEYDEN_TERM_GYRATION], strength * radius, strength * limit);
    assert_near(values->forces[0][0], -strength / COUNT, limit);
    results_destroy(values);
    system_destroy(system);
}
END_TEST

START_TEST(overlapping_groups_of_any_size_match_the_sum_over_pairs)
{
    static const int sizes[] = {2, 33, 257, 2049};
    const int size = sizes[_i];
    test_system *system = build_cloud(size + 40);
    system->groups[system->num_groups++] = (test_group){5, 1, size, 300};
    system->groups[system->num_groups++] = (test_group){0, 3, 13, -20};
    system->groups[system->num_groups++] = (test_group){1, 2, size / 2 + 9, 0};
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

START_TEST(a_group_without_extent_has_no_radius_and_no_force)
{
    test_system *system = build_cloud(3);
    memcpy(system->positions[2], system->positions[1], sizeof(double[3]));
    system->groups[system->num_groups++] = (test_group){0, 1, 1, 10};
    system->groups[system->num_groups++] = (test_group){1, 1, 2, 10};
    assert_right_in_both_precisions(system);
    system_destroy(system);
}
END_TEST

/* The mean of r^2 less the square of the mean would lose ten digits here. */
START_TEST(a_group_far_from_the_origin_keeps_its_radius)
{
    test_system *system = build_cloud(100);
    system->groups[system->num_groups++] = (test_group){0, 1, 100, 1};
    results *near = host_evaluate_afresh(system, LEYDEN_PRECISION_DOUBLE);
    for (int i = 0; i < system->num_atoms; i++)
        system->positions[i][1] += 1e5;
    results *far = host_evaluate_afresh(system, LEYDEN_PRECISION_DOUBLE);
    assert_near(far->radii[0], near->radii[0], 1e-10);
    results_destroy(far);
    results_destroy(near);
    system_destroy(system);
}
END_TEST

/* Evaluates as a host that keeps its atoms inside the box. */
static void assert_wrapped_frame_is_right(leyden_context *context, const test_system *system,
                                          leyden_precision precision)
{
    double(*wrapped)[3] = allocate_zeros(system->num_atoms, sizeof *wrapped);
    int(*images)[3] = allocate_zeros(system->num_atoms, sizeof *images);
    for (int i = 0; i < system->num_atoms; i++) {
        memcpy(wrapped[i], system->positions[i], sizeof wrapped[i]);
        wrap_position(system->box, wrapped[i], images[i]);
    }
    assert_success(leyden_set_images(context, (const int *)images));
    free(images);
    assert_success(leyden_evaluate(context, system->box, wrapped, FORCES_AND_ENERGY));
    free(wrapped);
    oracle *answer = oracle_create(system);
    results *values = host_results(context, system);
    assert_matches_oracle(values, answer, system, precision);
    results_destroy(values);
    oracle_destroy(answer);
}

/* The group is longer than the box, so that no minimum image could make it whole. */
START_TEST(a_group_that_the_host_has_wrapped_keeps_its_radius)
{
    test_system *system = build_cloud(90);
    system->periodic = true;
    memcpy(system->box, (const double[9]){2, 0, 0, 0.6, 2.2, 0, -0.5, 0.8, 2.4},
           sizeof system->box);
    system->groups[system->num_groups++] = (test_group){0, 1, 90, 500};
    leyden_context *context = host_context(system, host_options(_i));
    assert_wrapped_frame_is_right(context, system, _i);
    system->box[0] = 2.3;
    assert_wrapped_frame_is_right(context, system, _i);

    assert_success(leyden_set_images(context, NULL));
    assert_next_frame_is_right(context, system, _i);
    assert_wrapped_frame_is_right(context, system, _i);
    host_own_all_atoms(context, system->num_atoms);
    assert_next_frame_is_right(context, system, _i);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* One electrode straddles the boundary along the field. */
START_TEST(a_cell_that_the_host_has_wrapped_keeps_its_charges_and_its_energy_in_the_field)
{
    test_system *system = build_full_cell();
    system->tolerance = 1e-5;
    for (int i = 0; i < system->num_atoms; i++)
        add_box_vectors(system->box, 0.3, -1.2, -0.07, system->positions[i]);
    leyden_context *context = host_context(system, host_options(_i));
    assert_wrapped_frame_is_right(context, system, _i);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gyration");
    TCase *radii = tcase_create("radii");
    tcase_add_loop_test(radii, a_ring_has_its_radius, 0, NUM_PRECISIONS);
    tcase_add_loop_test(radii, overlapping_groups_of_any_size_match_the_sum_over_pairs, 0, 4);
    tcase_add_test(radii, a_group_without_extent_has_no_radius_and_no_force);
    tcase_add_test(radii, a_group_far_from_the_origin_keeps_its_radius);
    suite_add_tcase(suite, radii);

    TCase *images = tcase_create("image_flags");
    tcase_add_loop_test(images, a_group_that_the_host_has_wrapped_keeps_its_radius, 0,
                        NUM_PRECISIONS);
    tcase_add_loop_test(
        images, a_cell_that_the_host_has_wrapped_keeps_its_charges_and_its_energy_in_the_field, 0,
        NUM_PRECISIONS);
    suite_add_tcase(suite, images);
    return suite;
}
