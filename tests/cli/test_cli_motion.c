/* The thermal motion that bench plays when it has no trajectory. */
#include "cli/bench/thermal_motion.h"
#include "suite.h"
#include "support/assertions.h"

/* Pairs of atoms 0.1 nm apart, in and around a triclinic box. The first lie in an electrode. */
enum { NUM_ATOMS = 240, NUM_ELECTRODE_ATOMS = 20, NUM_FRAMES = 200 };
static const double box[9] = {4.1, 0, 0, 0.9, 4.4, 0, -0.7, 0.6, 4.2};

static double start[NUM_ATOMS][3];
static leyden_model *model;

static void create_model(void)
{
    /* Multiples of irrational numbers fill the box evenly. */
    const double steps[3] = {sqrt(2), sqrt(3), sqrt(7)};
    int electrode[NUM_ELECTRODE_ATOMS];
    for (int i = 0; i < NUM_ATOMS; i++) {
        const int pair = i / 2;
        for (int axis = 0; axis < 3; axis++)
            start[i][axis] = 5 * fmod(pair * steps[axis], 1) - 0.5;
        start[i][pair % 3] += 0.1 * (i % 2);
        if (i < NUM_ELECTRODE_ATOMS)
            electrode[i] = i;
    }
    assert_success(leyden_model_create(NUM_ATOMS, &model));
    assert_success(leyden_model_set_periodic(model, 1));
    assert_success(leyden_model_set_configuration(model, box, &start[0][0]));
    assert_success(
        leyden_model_add_electrode(model, NULL, NUM_ELECTRODE_ATOMS, electrode, 0, 0.05, 0));
}

static void destroy_model(void)
{
    leyden_model_destroy(model);
}

/* Exact up to half the box's height, which is all that these tests look at. */
static double periodic_distance(const double *first, const double *second)
{
    double d[3] = {first[0] - second[0], first[1] - second[1], first[2] - second[2]};
    for (int vector = 2; vector >= 0; vector--) {
        const double shift = round(d[vector] / box[4 * vector]);
        for (int axis = 0; axis < 3; axis++)
            d[axis] -= shift * box[3 * vector + axis];
    }
    return sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
}

static const int *ids_from(int first)
{
    static int ids[NUM_ATOMS];
    for (int id = 0; id < NUM_ATOMS; id++)
        ids[id] = id;
    return ids + first;
}

START_TEST(the_grid_finds_the_nearest_electrode_atom)
{
    double distances[NUM_ATOMS];
    ck_assert(electrode_distances(model, ids_from(0), NUM_ATOMS, 1, distances));
    for (int i = 0; i < NUM_ATOMS; i++) {
        double nearest = 1;
        for (int j = 0; j < NUM_ELECTRODE_ATOMS; j++)
            nearest = fmin(nearest, periodic_distance(start[i], start[j]));
        assert_near(distances[i], nearest, 1e-12);
    }
}
END_TEST

START_TEST(electrodes_stand_still_and_no_pair_halves_its_distance)
{
    thermal_motion *motion = thermal_motion_create(model, ids_from(0), NUM_ATOMS);
    double now[NUM_ATOMS][3];
    double least_ratio = 1;
    for (int frame = 0; frame < NUM_FRAMES; frame += 3) {
        thermal_motion_positions(motion, frame, &now[0][0]);
        for (int i = 0; i < NUM_ELECTRODE_ATOMS; i++)
            assert_near(periodic_distance(now[i], start[i]), 0, 0);
        for (int i = 0; i < NUM_ATOMS; i++)
            for (int j = 0; j < i; j++)
                if (periodic_distance(start[i], start[j]) > 0.099)
                    least_ratio = fmin(least_ratio, periodic_distance(now[i], now[j]) /
                                                        periodic_distance(start[i], start[j]));
    }
    thermal_motion_destroy(motion);
    ck_assert_double_gt(least_ratio, 0.5);
    ck_assert_double_lt(least_ratio, 0.95);
}
END_TEST

START_TEST(atoms_are_as_fast_as_those_of_water_and_travel_far)
{
    enum { COUNT = NUM_ATOMS - NUM_ELECTRODE_ATOMS };
    thermal_motion *motion = thermal_motion_create(model, ids_from(NUM_ELECTRODE_ATOMS), COUNT);
    static double frames[NUM_FRAMES][COUNT][3];
    double sum_of_squares = 0;
    double farthest = 0;
    for (int frame = 0; frame < NUM_FRAMES; frame++) {
        thermal_motion_positions(motion, frame, &frames[frame][0][0]);
        for (int i = 0; frame > 0 && i < COUNT; i++) {
            const double speed = periodic_distance(frames[frame][i], frames[frame - 1][i]) / 0.002;
            sum_of_squares += speed * speed;
            farthest = fmax(farthest, periodic_distance(frames[frame][i], frames[0][i]));
        }
    }
    thermal_motion_destroy(motion);
    /* Equipartition gives the atoms of rigid water about 1.7 nm/ps at 300 K. */
    assert_near(sqrt(sum_of_squares / (COUNT * (NUM_FRAMES - 1))), 1.7, 0.25);
    ck_assert_double_gt(farthest, 0.15);
}
END_TEST

START_TEST(an_atoms_path_does_not_depend_on_the_share_that_holds_it)
{
    thermal_motion *all = thermal_motion_create(model, ids_from(0), NUM_ATOMS);
    thermal_motion *some = thermal_motion_create(model, ids_from(37), 5);
    double of_all[NUM_ATOMS][3];
    double of_some[5][3];
    thermal_motion_positions(all, 41, &of_all[0][0]);
    thermal_motion_positions(some, 41, &of_some[0][0]);
    thermal_motion_destroy(some);
    thermal_motion_destroy(all);
    ck_assert_mem_eq(of_some, &of_all[37], sizeof of_some);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("motion");
    tcase_add_checked_fixture(tests, create_model, destroy_model);
    tcase_add_test(tests, the_grid_finds_the_nearest_electrode_atom);
    tcase_add_test(tests, electrodes_stand_still_and_no_pair_halves_its_distance);
    tcase_add_test(tests, atoms_are_as_fast_as_those_of_water_and_travel_far);
    tcase_add_test(tests, an_atoms_path_does_not_depend_on_the_share_that_holds_it);
    Suite *suite = suite_create("thermal motion");
    suite_add_tcase(suite, tests);
    return suite;
}
