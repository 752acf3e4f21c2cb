/* Laws with directions, with forces of their own, with many values, and of great length. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/host.h"
#include "support/laws.h"

#include <stdio.h>

enum { NUM_SHAPES = 3 };

/* The atoms' first three values are a dipole. Nothing else acts. */
static law_system *build_dipoles(int shape)
{
    static const fluid_recipe recipes[NUM_SHAPES] = {
        {260, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.55,
         .box = {2.8, 0, 0, 0.4, 2.8, 0, 0, 0.5, 2.8}, 0.4},
        {45, LEYDEN_METHOD_REACTION_FIELD, .cutoff = 0.55,
         .box = {1.2, 0, 0, 0.2, 1.2, 0, 0, 0, 1.3}},
        {70, LEYDEN_METHOD_NO_CUTOFF, .box = {1.5, 0, 0, 0, 1.5, 0, 0, 0, 1.5}}};
    static const char *const names[MAX_TEST_VALUES] = {"mx", "my", "mz", "a", "b",
                                                       "c",  "d",  "e",  "f", "g"};
    law_system *laws = laws_create(build_fluid(recipes[shape]));
    memcpy((void *)laws->value_names, (const void *)names, sizeof names);
    for (int i = 0; i < laws->system->num_atoms; i++) {
        laws->system->charges[i] = laws->system->epsilons[i] = 0;
        for (int x = 0; x < 3; x++)
            laws->values[i][x] = i % 4 ? laws->values[i][x] - 1 : 0;
    }
    laws_weigh_pairs(laws, 0.26);
    return laws;
}

static long double along(const double *dipole, const law_pair *pair)
{
    return dipole[0] * pair->d[0] + dipole[1] * pair->d[1] + dipole[2] * pair->d[2];
}

static long double dipole_energy(const law_pair *pair)
{
    long double both = 0;
    for (int x = 0; x < 3; x++)
        both += (long double)pair->first[x] * pair->second[x];
    const long double r2 = pair->r * pair->r;
    return (both - 3 * along(pair->first, pair) * along(pair->second, pair) / r2) / (r2 * pair->r);
}

static void dipole_field(const law_pair *pair, long double at_first[3])
{
    const long double r2 = pair->r * pair->r;
    for (int x = 0; x < 3; x++)
        at_first[x] =
            (3 * along(pair->second, pair) * pair->d[x] / r2 - pair->second[x]) / (r2 * pair->r);
}

static const test_law dipoles = {"(mx1*mx2 + my1*my2 + mz1*mz2)/r^3 - 3*p1*p2/r^5;"
                                 "p1 = mx1*dx + my1*dy + mz1*dz; p2 = mx2*dx + my2*dy + mz2*dz",
                                 .energy = dipole_energy};

static void check_and_destroy(law_system *laws, test_law law)
{
    laws->laws[laws->num_laws++] = law;
    assert_laws_are_right(laws, NUM_PRECISIONS);
    laws_destroy(laws);
}

START_TEST(point_dipoles_match_the_double_loop)
{
    check_and_destroy(build_dipoles(_i), dipoles);
}
END_TEST

static test_law with_field_for_force(void)
{
    test_law law = dipoles;
    law.force = dipole_field;
    law.force_texts[0] = "3*p2*dx/r^5 - mx2/r^3";
    law.force_texts[1] = "(3*p2*dy/r^2 - my2)/r^3";
    law.force_texts[2] = "s*dz - mz2/r^3; s = 3*p2/r^5";
    return law;
}

/* An atom without a dipole feels a field and gives none. */
START_TEST(given_forces_bring_each_atom_the_field_of_the_others)
{
    check_and_destroy(build_dipoles(_i), with_field_for_force());
}
END_TEST

START_TEST(given_forces_are_switched_and_have_no_virial)
{
    law_system *laws = build_dipoles(1);
    laws->laws[laws->num_laws++] = with_field_for_force();
    laws->laws[0].switching_distance = 0.3;
    leyden_context *context = laws_context(laws, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(
        leyden_evaluate(context, laws->system->box, laws->system->positions, LEYDEN_VIRIAL),
        LEYDEN_ERROR_UNSUPPORTED);
    assert_message_has("no virial");
    leyden_context_destroy(context);
    assert_laws_are_right(laws, NUM_PRECISIONS);
    laws_destroy(laws);
}
END_TEST

static long double series(const law_pair *pair)
{
    long double sum = 0;
    for (int v = MAX_TEST_VALUES - 1; v >= 0; v--)
        sum = sum * pair->r + (long double)pair->first[v] * pair->second[v];
    return sum;
}

/* A GPU reads so many from memory, and keeps fewer in registers. Lennard-Jones acts too. */
START_TEST(an_atom_may_have_ten_values)
{
    law_system *laws = build_dipoles(_i);
    for (int i = 0; i < laws->system->num_atoms; i += 2)
        laws->system->epsilons[i] = 0.1;
    check_and_destroy(
        laws, (test_law){"mx1*mx2 + r*(my1*my2 + r*(mz1*mz2 + r*(a1*a2 + r*(b1*b2 + r*(c1*c2 + "
                         "r*(d1*d2 + r*(e1*e2 + r*(f1*f2 + r*g1*g2))))))))",
                         .energy = series});
}
END_TEST

enum { NUM_GAUSSIANS = 60 };

static long double gaussians(const law_pair *pair)
{
    long double sum = 0;
    for (int n = 1; n <= NUM_GAUSSIANS; n++)
        sum += expl(-n * (pair->r - n / 100.0L) * (pair->r - n / 100.0L)) / n;
    return sum * pair->first[3] * pair->second[3];
}

/* A GPU calls a program of this length, and inlines shorter ones. */
START_TEST(a_long_switched_sum_matches_the_double_loop)
{
    char text[40 * NUM_GAUSSIANS] = "a1*a2*s; s = 0";
    for (int n = 1; n <= NUM_GAUSSIANS; n++)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "+exp(-%d*(r-%d/100)^2)/%d",
                       n, n, n);
    check_and_destroy(build_dipoles(_i),
                      (test_law){text, .energy = gaussians, .switching_distance = 0.4});
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("expressions_dipoles");
    TCase *tests = tcase_create("expressions_dipoles");
    tcase_add_loop_test(tests, point_dipoles_match_the_double_loop, 0, NUM_SHAPES);
    tcase_add_loop_test(tests, given_forces_bring_each_atom_the_field_of_the_others, 0, NUM_SHAPES);
    tcase_add_test(tests, given_forces_are_switched_and_have_no_virial);
    tcase_add_loop_test(tests, an_atom_may_have_ten_values, 0, NUM_SHAPES);
    tcase_add_loop_test(tests, a_long_switched_sum_matches_the_double_loop, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
