/* The tile kernel, exclusions and exceptions against a plain double loop. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/geometry.h"
#include "support/host.h"

/* Loop tests take their index modulo the number of these laws; the periodic ones come first. */
enum { PERIODIC_REACTION_FIELD, PME, ISOLATED_REACTION_FIELD, NO_CUTOFF, NUM_LAWS };
enum { NUM_PERIODIC_LAWS = ISOLATED_REACTION_FIELD, NUM_LAWS_WITH_CUTOFF = NO_CUTOFF };

static test_system *build_with_law(int law, fluid_recipe recipe)
{
    static const leyden_method methods[NUM_LAWS] = {LEYDEN_METHOD_REACTION_FIELD, LEYDEN_METHOD_PME,
                                                    LEYDEN_METHOD_REACTION_FIELD,
                                                    LEYDEN_METHOD_NO_CUTOFF};
    recipe.method = methods[law];
    recipe.isolated = law >= NUM_PERIODIC_LAWS;
    return build_fluid(recipe);
}

static test_system *build_medium_fluid(int law)
{
    return build_with_law(law, (fluid_recipe){.num_atoms = 500,
                                              .cutoff = 0.9,
                                              .box = {2.4, 0, 0, 0.5, 2.6, 0, -0.7, 0.4, 2.8}});
}

static void check_and_destroy(test_system *system)
{
    assert_right_in_both_precisions(system);
    system_destroy(system);
}

static const int BLOCK_EDGE_SIZES[] = {1, 2, 31, 32, 33, 65};
enum { NUM_BLOCK_EDGE_SIZES = sizeof BLOCK_EDGE_SIZES / sizeof BLOCK_EDGE_SIZES[0] };

START_TEST(sizes_around_a_block_match_the_double_loop)
{
    const int size = BLOCK_EDGE_SIZES[_i / NUM_LAWS];
    check_and_destroy(
        build_with_law(_i % NUM_LAWS, (fluid_recipe){.num_atoms = size,
                                                     .cutoff = 0.7,
                                                     .box = {1.5, 0, 0, 0, 1.6, 0, 0, 0, 1.7}}));
}
END_TEST

START_TEST(thousands_of_atoms_match_the_double_loop)
{
    test_system *system = build_with_law(
        _i,
        (fluid_recipe){.num_atoms = 2501, .cutoff = 0.9, .box = {4.1, 0, 0, 0, 4.4, 0, 0, 0, 4.7}});
    add_special_pairs(system, 0, 0.3, 0.5);
    check_and_destroy(system);
}
END_TEST

static void check_box(int index, const fluid_recipe *recipes)
{
    check_and_destroy(
        build_with_law(index % NUM_PERIODIC_LAWS, recipes[index / NUM_PERIODIC_LAWS]));
}

static const fluid_recipe TILTED_BOXES[] = {
    {.num_atoms = 1200, .cutoff = 0.7, .box = {3.3, 0, 0, 0.6, 3.4, 0, -0.9, 0.5, 3.6}},
    /* The most that a reduced box can lean, either way. */
    {.num_atoms = 700, .cutoff = 0.8, .box = {2.8, 0, 0, 1.4, 2.8, 0, 1.4, 1.4, 2.8}},
    {.num_atoms = 700, .cutoff = 0.8, .box = {2.8, 0, 0, -1.4, 2.8, 0, 1.4, -1.4, 2.8}},
    /* Not reduced. */
    {.num_atoms = 500, .cutoff = 0.8, .box = {2.4, 0, 0, 3.3, 2.5, 0, -4.1, 2.9, 2.6}},
};

START_TEST(triclinic_boxes_match_the_double_loop)
{
    check_box(_i, TILTED_BOXES);
}
END_TEST

static const fluid_recipe NARROW_BOXES[] = {
    {.num_atoms = 250, .cutoff = 1, .box = {2, 0, 0, 0, 2, 0, 0, 0, 2}},
    {.num_atoms = 250, .cutoff = 1, .box = {2.001, 0, 0, 0.95, 2.01, 0, -0.9, 1, 2.05}},
    {.num_atoms = 900, .cutoff = 0.7, .box = {4.5, 0, 0, 0, 1.41, 0, 0, 0, 4.5}},
};

START_TEST(boxes_just_two_cutoffs_wide_match_the_double_loop)
{
    check_box(_i, NARROW_BOXES);
}
END_TEST

static const fluid_recipe WIDE_BOXES[] = {
    {.num_atoms = 1500, .cutoff = 0.4, .box = {4.4, 0, 0, 0.8, 4.4, 0, 0.3, -1, 4.4}},
    {.num_atoms = 1000, .cutoff = 0.6, .box = {1.5, 0, 0, 0, 1.5, 0, 0, 0, 15}},
    /* So dilute that a block is wider than half the box. */
    {.num_atoms = 150, .cutoff = 0.8, .box = {5, 0, 0, 0, 5, 0, 0, 0, 5}},
};

START_TEST(boxes_of_many_cutoffs_match_the_double_loop)
{
    check_box(_i, WIDE_BOXES);
}
END_TEST

static const fluid_recipe HALF_EMPTY_BOXES[] = {
    {.num_atoms = 600, .cutoff = 0.9, .box = {2.5, 0, 0, 0, 2.5, 0, 0, 0, 6}, .empty_share = 0.5},
    {.num_atoms = 400, .cutoff = 0.9, .box = {4, 0, 0, 1, 4, 0, 1, 1, 7}, .empty_share = 0.9},
};

START_TEST(half_empty_boxes_match_the_double_loop)
{
    check_box(_i, HALF_EMPTY_BOXES);
}
END_TEST

START_TEST(atoms_far_outside_the_box_lose_no_precision)
{
    test_system *system = build_medium_fluid(_i);
    add_special_pairs(system, 0, 0.3, 0.5);
    random_stream stream = {7};
    for (int i = 0; i < system->num_atoms; i++) {
        const int a = random_index(&stream, 2001) - 1000;
        const int b = random_index(&stream, 2001) - 1000;
        const int c = random_index(&stream, 2001) - 1000;
        add_box_vectors(system->box, a, b, c, system->positions[i]);
    }
    check_and_destroy(system);
}
END_TEST

START_TEST(atoms_on_the_faces_of_the_box_match_the_double_loop)
{
    test_system *system = build_with_law(
        _i, (fluid_recipe){.num_atoms = 6, .cutoff = 0.9, .box = {2, 0, 0, 0, 2, 0, 0, 0, 2}});
    /* Wrapping -1e-20 gives the box's length itself, and so does rounding 2 - 1e-12 to a float. */
    const double positions[6][3] = {{0, 0, 0},           {2, 0.3, 2},        {-1e-20, -1e-20, 0.3},
                                    {0.3, 2 - 1e-12, 0}, {-0.3, -2, -1e-12}, {4, 1.7, -0.0}};
    memcpy(system->positions, positions, sizeof positions);
    check_and_destroy(system);
}
END_TEST

START_TEST(switching_matches_the_double_loop)
{
    test_system *system = build_medium_fluid(_i);
    /* Early, where Lennard-Jones is still strong enough to be seen beside Coulomb. */
    system->switching_distance = 0.3;
    check_and_destroy(system);
}
END_TEST

START_TEST(a_shorter_lennard_jones_cutoff_matches_the_double_loop)
{
    test_system *system = build_medium_fluid(_i % NUM_LAWS_WITH_CUTOFF);
    system->lennard_jones_cutoff = 0.4;
    system->switching_distance = _i < NUM_LAWS_WITH_CUTOFF ? -1 : 0.25;
    clear_cutoffs(system);
    check_and_destroy(system);
}
END_TEST

START_TEST(lennard_jones_alone_matches_the_double_loop)
{
    test_system *system = build_medium_fluid(_i);
    memset(system->charges, 0, (size_t)system->num_atoms * sizeof(double));
    check_and_destroy(system);
}
END_TEST

START_TEST(the_dispersion_correction_is_the_integral_of_what_is_cut_off)
{
    test_system *system = build_medium_fluid(_i % NUM_PERIODIC_LAWS);
    system->dispersion_correction = true;
    system->switching_distance = _i >= 1 ? 0.6 : -1;
    system->lennard_jones_cutoff = _i >= 2 ? 0.75 : 0;
    clear_cutoffs(system);
    check_and_destroy(system);
}
END_TEST

START_TEST(special_pairs_of_every_kind_match_the_double_loop)
{
    test_system *system = build_medium_fluid(_i);
    add_special_pairs(system, 0, 0.45, 0.8);
    check_and_destroy(system);
}
END_TEST

START_TEST(special_pairs_ignore_the_cutoff)
{
    test_system *system = build_medium_fluid(_i);
    system->switching_distance = 0.7;
    add_special_pairs(system, 0.7, 1.19, 0.02);
    check_and_destroy(system);
}
END_TEST

START_TEST(one_atom_may_be_excluded_from_all_others)
{
    test_system *system = build_with_law(
        _i, (fluid_recipe){.num_atoms = 700, .cutoff = 0.7, .box = {2, 0, 0, 0, 2.5, 0, 0, 0, 5}});
    for (int j = 0; j < system->num_atoms; j++)
        if (j != 100)
            system_add_pair(system,
                            (special_pair){.kind = PAIR_EXCLUSION, .first = 100, .second = j});
    check_and_destroy(system);
}
END_TEST

START_TEST(excluded_atoms_may_coincide)
{
    /* Also as close as a Drude particle is to its core, where erf(r)/r cancels badly. */
    static const double gaps[] = {0, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2};
    test_system *system = build_medium_fluid(_i);
    for (int n = 0; n < (int)(sizeof gaps / sizeof gaps[0]); n++) {
        const int i = 14 * n;
        memcpy(system->positions[i + 1], system->positions[i], sizeof(double[3]));
        system->positions[i + 1][n % 3] += gaps[n];
        system_add_pair(system,
                        (special_pair){.kind = PAIR_EXCLUSION, .first = i, .second = i + 1});
    }
    clear_cutoffs(system);
    check_and_destroy(system);
}
END_TEST

START_TEST(the_two_parts_of_a_pair_may_be_named_apart)
{
    test_system *system = build_with_law(
        _i, (fluid_recipe){.num_atoms = 2, .cutoff = 0.9, .box = {2, 0, 0, 0, 2, 0, 0, 0, 2}});
    memcpy(system->positions, (const double[6]){0.1, 0.2, 0.3, 0.3, 0.1, 0.5}, sizeof(double[6]));
    system_add_pair(
        system, (special_pair){PAIR_EXCEPTION, 0, 1, LEYDEN_PAIR_COULOMB, .charge_product = 0.1});
    system_add_pair(system, (special_pair){PAIR_SCALED, 1, 0, .coulomb_weight = 1,
                                           .lennard_jones_weight = 0.5});
    check_and_destroy(system);
}
END_TEST

START_TEST(special_pairs_may_ignore_the_box)
{
    test_system *system = build_medium_fluid(_i);
    add_special_pairs(system, 0, 0.35, 0.8);
    /* Some of these reach across a face, and then count with the image that is further away. */
    add_special_pairs(system, system->cutoff + 0.01, system->cutoff + 0.02, 0.8);
    ignore_box_in_special_pairs(system);
    check_and_destroy(system);
}
END_TEST

START_TEST(a_pair_that_ignores_the_box_and_is_split_by_it_is_named)
{
    test_system *system = build_medium_fluid(_i);
    int first = 0, second = 1;
    double vector[3];
    while (nearest_image(system, first, second, vector) > 0.4)
        second++;
    for (int x = 0; x < 3; x++)
        system->positions[second][x] = system->positions[first][x] - vector[x];
    system_add_pair(system, (special_pair){PAIR_EXCEPTION, first, second, LEYDEN_PAIR_COULOMB,
                                           .charge_product = 0.3});
    system->periodic_exceptions = false;
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_next_frame_is_right(context, system, LEYDEN_PRECISION_MIXED);
    add_box_vectors(system->box, 0, 1, 0, system->positions[second]);
    assert_status(leyden_evaluate(context, system->box, system->positions, LEYDEN_FORCES),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_has("whole");
    assert_message_names(second);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

#define BOX_CASES(recipes) (NUM_PERIODIC_LAWS * (int)(sizeof(recipes) / sizeof((recipes)[0])))

Suite *test_suite(void)
{
    Suite *suite = suite_create("tiles");
    TCase *sizes = tcase_create("sizes");
    tcase_add_loop_test(sizes, sizes_around_a_block_match_the_double_loop, 0,
                        NUM_BLOCK_EDGE_SIZES * NUM_LAWS);
    tcase_add_loop_test(sizes, thousands_of_atoms_match_the_double_loop, 0, NUM_LAWS);
    suite_add_tcase(suite, sizes);

    TCase *boxes = tcase_create("boxes");
    tcase_add_loop_test(boxes, triclinic_boxes_match_the_double_loop, 0, BOX_CASES(TILTED_BOXES));
    tcase_add_loop_test(boxes, boxes_just_two_cutoffs_wide_match_the_double_loop, 0,
                        BOX_CASES(NARROW_BOXES));
    tcase_add_loop_test(boxes, boxes_of_many_cutoffs_match_the_double_loop, 0,
                        BOX_CASES(WIDE_BOXES));
    tcase_add_loop_test(boxes, half_empty_boxes_match_the_double_loop, 0,
                        BOX_CASES(HALF_EMPTY_BOXES));
    tcase_add_loop_test(boxes, atoms_far_outside_the_box_lose_no_precision, 0, NUM_PERIODIC_LAWS);
    tcase_add_loop_test(boxes, atoms_on_the_faces_of_the_box_match_the_double_loop, 0,
                        NUM_PERIODIC_LAWS);
    suite_add_tcase(suite, boxes);

    TCase *lennard_jones = tcase_create("lennard_jones");
    tcase_add_loop_test(lennard_jones, lennard_jones_alone_matches_the_double_loop, 0, NUM_LAWS);
    tcase_add_loop_test(lennard_jones, switching_matches_the_double_loop, 0, NUM_LAWS_WITH_CUTOFF);
    tcase_add_loop_test(lennard_jones, a_shorter_lennard_jones_cutoff_matches_the_double_loop, 0,
                        2 * NUM_LAWS_WITH_CUTOFF);
    tcase_add_loop_test(lennard_jones, the_dispersion_correction_is_the_integral_of_what_is_cut_off,
                        0, 3);
    suite_add_tcase(suite, lennard_jones);

    TCase *pairs = tcase_create("special_pairs");
    tcase_add_loop_test(pairs, special_pairs_of_every_kind_match_the_double_loop, 0, NUM_LAWS);
    tcase_add_loop_test(pairs, special_pairs_ignore_the_cutoff, 0, NUM_LAWS_WITH_CUTOFF);
    tcase_add_loop_test(pairs, one_atom_may_be_excluded_from_all_others, 0, NUM_LAWS);
    tcase_add_loop_test(pairs, excluded_atoms_may_coincide, 0, NUM_LAWS);
    tcase_add_loop_test(pairs, the_two_parts_of_a_pair_may_be_named_apart, 0, NUM_PERIODIC_LAWS);
    tcase_add_loop_test(pairs, special_pairs_may_ignore_the_box, 0, NUM_PERIODIC_LAWS);
    tcase_add_loop_test(pairs, a_pair_that_ignores_the_box_and_is_split_by_it_is_named, 0,
                        NUM_PERIODIC_LAWS);
    suite_add_tcase(suite, pairs);
    return suite;
}
