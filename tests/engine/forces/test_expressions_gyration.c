/* Energies that are functions of radii of gyration. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/geometry.h"
#include "support/host.h"
#include "support/laws.h"

#include <stdlib.h>

/* Three groups that overlap, of which the second has a strength of its own. Nothing else acts. */
static test_system *build_groups(int num_atoms)
{
    test_system *system = build_fluid(
        (fluid_recipe){num_atoms, LEYDEN_METHOD_NONE, .box = {2.6, 0, 0, 0, 2.6, 0, 0, 0, 2.6}});
    system->groups[0] = (test_group){0, 1, num_atoms - 1, 0};
    system->groups[1] = (test_group){1, 2, num_atoms / 3, 7};
    system->groups[2] = (test_group){3, 1, 2, 0};
    system->num_groups = 3;
    return system;
}

static leyden_model *model_with_functions(const test_system *system)
{
    leyden_model *model = system_model(system);
    assert_success(leyden_model_set_parameter(model, "k", 250));
    assert_success(leyden_model_add_gyration_expression(model, "k/2*(r - 0.9)^2", 1,
                                                        (const char *[]){"r"}, (const int[]){0}));
    assert_success(leyden_model_add_gyration_expression(model, "a*again*sin(x) + line(c); x = b/c",
                                                        4, (const char *[]){"a", "b", "c", "again"},
                                                        (const int[]){1, 0, 2, 1}));
    assert_success(
        leyden_model_add_spline(model, 1, "line", 2, (const double[]){1, 51}, 0, 100, 0));
    assert_success(leyden_model_set_expression_units(model, 1, 0.1, 4.184));
    return model;
}

static long double radius_of(const test_system *system, int index)
{
    const test_group *group = &system->groups[index];
    long double squares = 0;
    for (int x = 0; x < 3; x++) {
        long double sum = 0;
        for (int n = 0; n < group->count; n++) {
            const long double value = system->positions[group->first + n * group->stride][x];
            sum += value;
            squares += value * value;
        }
        squares -= sum * sum / group->count;
    }
    return sqrtl(squares / group->count);
}

static long double energy_of(const test_system *system, double k)
{
    const long double r[3] = {radius_of(system, 0), radius_of(system, 1), radius_of(system, 2)};
    return k / 2 * (r[0] - 0.9L) * (r[0] - 0.9L) + 7 * r[1] +
           4.184L * (100 * r[1] * r[1] * sinl(r[0] / r[2]) + 1 + 5 * r[2]);
}

static double force_by_differences(test_system *system, double k, int atom, int x)
{
    double *coordinate = &system->positions[atom][x];
    const double middle = *coordinate, up = middle + 1e-6, down = middle - 1e-6;
    *coordinate = up;
    const long double above = energy_of(system, k);
    *coordinate = down;
    const long double below = energy_of(system, k);
    *coordinate = middle;
    return (double)(below - above) / (up - down);
}

static void assert_functions_are_right(leyden_context *context, test_system *system, double k,
                                       double limit)
{
    results *actual = host_evaluate(context, system);
    assert_near(actual->energies[LEYDEN_TERM_GYRATION], (double)energy_of(system, k), 1000 * limit);
    assert_near(actual->energies[LEYDEN_TERM_TOTAL], actual->energies[LEYDEN_TERM_GYRATION], 0);
    for (int g = 0; g < system->num_groups; g++)
        assert_near(actual->radii[g], (double)radius_of(system, g), limit);
    double expected[9] = {0}, virial[9];
    for (int i = 0; i < system->num_atoms; i++)
        for (int x = 0; x < 3; x++) {
            const double force = force_by_differences(system, k, i, x);
            assert_near(actual->forces[i][x], force, limit * (10 + 10 * fabs(force)));
            for (int y = 0; y < 3; y++)
                expected[3 * x + y] += force * system->positions[i][y];
        }
    evaluate_virial(context, system, virial);
    for (int entry = 0; entry < 9; entry++)
        assert_near(virial[entry], expected[entry], 1000 * limit);
    results_destroy(actual);
}

START_TEST(functions_of_radii_have_the_forces_and_virial_of_their_energy)
{
    test_system *system = build_groups(300);
    leyden_model *model = model_with_functions(system);
    leyden_context *context = context_of_model(model, host_options(_i));
    const double limit = _i == LEYDEN_PRECISION_MIXED ? 1e-6 : 1e-9;
    assert_functions_are_right(context, system, 250, limit);
    assert_success(leyden_set_parameter(context, "k", -40));
    assert_functions_are_right(context, system, -40, limit);
    ck_assert_int_eq(host_statistic(context, LEYDEN_STATISTIC_COMPILATIONS), 0);
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

START_TEST(each_of_many_copies_gets_its_own_functions)
{
    enum { EDGE = 5, COPIES = EDGE * EDGE * EDGE, ATOMS = 9 };
    test_system *system = build_groups(ATOMS);
    leyden_model *model = model_with_functions(system), *replica = NULL;
    assert_success(leyden_model_set_configuration(model, system->box, system->positions[0]));
    assert_success(leyden_model_replicate(model, (const int[]){EDGE, EDGE, EDGE}, &replica));
    leyden_context *context = context_of_model(replica, host_options(LEYDEN_PRECISION_DOUBLE));
    double(*forces)[3] = allocate_zeros((int64_t)COPIES * ATOMS, sizeof *forces), energy = 0;
    assert_success(leyden_evaluate(context, leyden_model_box(replica),
                                   leyden_model_positions(replica), FORCES_AND_ENERGY));
    assert_success(leyden_get_forces(context, forces));
    assert_success(leyden_get_energy(context, LEYDEN_TERM_GYRATION, &energy));
    assert_near(energy / COPIES, (double)energy_of(system, 250), 1e-9);
    for (int i = 0; i < COPIES * ATOMS; i += 7)
        for (int x = 0; x < 3; x++)
            assert_near(forces[i][x], force_by_differences(system, 250, i % ATOMS, x), 1e-6);
    free(forces);
    leyden_context_destroy(context);
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

START_TEST(groups_that_are_only_measured_take_no_room_in_the_program)
{
    test_system *system = build_groups(9);
    leyden_model *model = model_with_functions(system);
    for (int group = 0; group < 12000; group++)
        if (leyden_model_add_gyration_group(model, 2, (const int[]){0, 1 + group % 8}, 0))
            ck_abort_msg("%s", leyden_error_message());
    leyden_context *context = context_of_model(model, host_options(LEYDEN_PRECISION_DOUBLE));
    assert_functions_are_right(context, system, 250, 1e-9);
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

START_TEST(a_function_that_is_not_finite_fails_the_evaluation)
{
    test_system *system = build_groups(20);
    leyden_model *model = system_model(system);
    assert_success(leyden_model_set_parameter(model, "rg0", 100));
    assert_success(leyden_model_add_gyration_expression(model, "log(rg - rg0)", 1,
                                                        (const char *[]){"rg"}, (const int[]){0}));
    leyden_context *context = context_of_model(model, host_options(LEYDEN_PRECISION_MIXED));
    assert_status(leyden_evaluate(context, system->box, system->positions,
                                  _i ? LEYDEN_FORCES : LEYDEN_ENERGY),
                  LEYDEN_ERROR_GEOMETRY);
    assert_message_has("expression");
    assert_success(leyden_set_parameter(context, "rg0", 0));
    assert_success(leyden_evaluate(context, system->box, system->positions, FORCES_AND_ENERGY));
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    keep_kernels_in_the_build();
    Suite *suite = suite_create("expressions_gyration");
    TCase *tests = tcase_create("expressions_gyration");
    tcase_add_loop_test(tests, functions_of_radii_have_the_forces_and_virial_of_their_energy, 0,
                        NUM_PRECISIONS);
    tcase_add_test(tests, each_of_many_copies_gets_its_own_functions);
    tcase_add_test(tests, groups_that_are_only_measured_take_no_room_in_the_program);
    tcase_add_loop_test(tests, a_function_that_is_not_finite_fails_the_evaluation, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
