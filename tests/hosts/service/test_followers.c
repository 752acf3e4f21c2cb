/* A serial host with followers gets the bits and the errors that it would get alone. */
#include "suite.h"

#include "hosts.h"
#include "support/builders.h"
#include "support/host.h"
#include "support/water.h"
#include "traffic.h"
#include "twin.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MIXED = LEYDEN_PRECISION_MIXED };

static twin *led_twin(test_system *system, int variant)
{
    system->tolerance = 5e-3;
    return twin_create(hosts, system, variant, LEYDEN_EVERY_RANK);
}

static twin *small_twin(leyden_boundary boundary)
{
    return led_twin(build_small_cell(boundary, 60), MIXED);
}

static int64_t slice_of(const leyden_context *context)
{
    return host_statistic(context, LEYDEN_STATISTIC_NUM_TILE_INDICES);
}

START_TEST(all_ranks_work_and_give_the_bits_of_one)
{
    twin *pair = led_twin(
        _i % 2 ? build_water_cell(LEYDEN_BOUNDARY_SLAB, SITES_HIDDEN) : build_full_cell(), _i);
    ck_assert_int_eq(leyden_context_num_workers(pair->shared), 1 + leyden_service_size());
    ck_assert_int_eq(leyden_context_num_workers(pair->alone), 1);
    for (int frame = 0; frame < 3; frame++) {
        twin_evaluate(pair);
        twin_deal(pair, 2 + frame, NO_RANK);
        twin_compare(pair);
        flow(pair->system, frame % 2 ? 0.002 : 0.08);
    }
    ck_assert(_i % 2 || slice_of(pair->shared) < slice_of(pair->alone));
    twin_destroy(pair);
}
END_TEST

START_TEST(the_leader_keeps_its_arrays_on_its_device)
{
    twin *pair = small_twin(LEYDEN_BOUNDARY_PERIODIC);
    twin_evaluate(pair);
    static double expected[MAX_TWIN_ATOMS][3], actual[MAX_TWIN_ATOMS][3];
    assert_success(leyden_get_forces(pair->shared, expected));
    leyden_device *device = leyden_context_device(pair->shared);
    void *arrays[2] = {NULL};
    for (int array = LEYDEN_ARRAY_POSITIONS; array <= LEYDEN_ARRAY_FORCES; array++) {
        assert_success(
            leyden_allocate(device, LEYDEN_MEMORY_DEVICE, sizeof actual, &arrays[array]));
        assert_success(leyden_describe_array(pair->shared, (leyden_array)array, LEYDEN_DOUBLE,
                                             LEYDEN_MEMORY_DEVICE, 3, 1));
    }
    assert_success(leyden_copy(device, arrays[0], pair->positions, sizeof actual));
    assert_success(leyden_bind_forces(pair->shared, arrays[1]));
    assert_success(leyden_evaluate(pair->shared, pair->system->box, arrays[0], EVERYTHING));
    assert_success(leyden_copy(device, actual, arrays[1], sizeof actual));
    ck_assert_mem_eq(actual, expected, sizeof actual);
    leyden_free(device, LEYDEN_MEMORY_DEVICE, arrays[0]);
    leyden_free(device, LEYDEN_MEMORY_DEVICE, arrays[1]);
    twin_destroy(pair);
}
END_TEST

START_TEST(controls_and_checkpoints_reach_the_followers)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 60);
    system->temperature = 300;
    system->time_constant = 0.01;
    twin *pair = led_twin(system, MIXED);
    const int ion = system_atom_of(system, NO_ELECTRODE, 0);
    on_both(pair, leyden_set_potential, 1, 77.0);
    on_both(pair, leyden_set_charges, 1, &ion, &(double){0.25});
    twin_evaluate(pair);
    double capacitances[2][4];
    assert_success(leyden_get_capacitances(pair->shared, capacitances[0]));
    assert_success(leyden_get_capacitances(pair->alone, capacitances[1]));
    ck_assert_mem_eq(capacitances[0], capacitances[1], sizeof capacitances[0]);
    on_both(pair, leyden_advance, 7, 0.002);
    twin_evaluate(pair);

    char folder[] = "followers-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    assert_success(leyden_write_checkpoint(pair->shared, "state"));
    on_both(pair, leyden_set_electrode_charge, 0, 0.4);
    twin_evaluate(pair);
    on_both(pair, leyden_read_checkpoint, "state");
    twin_evaluate(pair);
    ck_assert(remove("state") == 0 && chdir("..") == 0 && rmdir(folder) == 0);
    twin_destroy(pair);
}
END_TEST

static void begin_on_both(twin *pair)
{
    const test_system *system = pair->system;
    assert_success(leyden_evaluate_begin(pair->shared, system->box, pair->positions, EVERYTHING));
    assert_success(leyden_evaluate(pair->alone, system->box, system->positions, EVERYTHING));
}

START_TEST(contexts_overlap_and_end_in_any_order)
{
    twin *first = small_twin(LEYDEN_BOUNDARY_PERIODIC);
    begin_on_both(first);
    twin *second = small_twin(LEYDEN_BOUNDARY_FINITE_FIELD);
    begin_on_both(second);
    assert_success(leyden_evaluate_end((_i ? first : second)->shared));
    assert_success(leyden_evaluate_end((_i ? second : first)->shared));
    twin_compare(first);
    twin_compare(second);
    begin_on_both(first);
    twin_destroy(first);
    twin_evaluate(second);
    twin_destroy(second);
}
END_TEST

/* After a failure a context builds a new list, so its twin must fail too. */
static void assert_recovers(twin *pair)
{
    assert_status(leyden_evaluate(pair->alone, NULL, NULL, 0), LEYDEN_ERROR_ARGUMENT);
    twin_evaluate(pair);
}

START_TEST(errors_reach_the_leader_and_the_followers_go_on)
{
    twin *pair = small_twin(LEYDEN_BOUNDARY_PERIODIC), *other = small_twin(LEYDEN_BOUNDARY_SLAB);
    leyden_context *context = pair->shared;
    const double *box = pair->system->box;
    twin_evaluate(pair);
    pair->positions[0][1] = NAN;
    assert_success(leyden_evaluate_begin(context, box, pair->positions, EVERYTHING));
    twin_evaluate(other);
    assert_status(leyden_evaluate_end(context), LEYDEN_ERROR_GEOMETRY);
    assert_message_names(pair->ids[0]);
    assert_recovers(pair);
    assert_status(leyden_evaluate(context, box, NULL, 0), LEYDEN_ERROR_ARGUMENT);
    assert_recovers(pair);
    assert_status(leyden_evaluate_end(context), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_potential(context, 9, 1), LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_set_local_atoms(context, 1, pair->ids), LEYDEN_ERROR_ARGUMENT);
    assert_message_has("is missing");
    assert_status(leyden_read_checkpoint(context, "absent"), LEYDEN_ERROR_FILE);

    leyden_model *model = system_model(pair->system);
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set_solver_rank(options, 9));
    assert_status(leyden_context_create(model, options, hosts, &context), LEYDEN_ERROR_ARGUMENT);
    assert_message_names(9);
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    twin_evaluate(pair);
    twin_destroy(other);
    twin_destroy(pair);
}
END_TEST

START_TEST(an_evaluation_in_halves_sends_one_message_to_each_follower)
{
    twin *pair = small_twin(LEYDEN_BOUNDARY_PERIODIC);
    twin_evaluate(pair);
    (void)take_sends();
    assert_success(
        leyden_evaluate_begin(pair->shared, pair->system->box, pair->positions, LEYDEN_FORCES));
    assert_success(leyden_evaluate_end(pair->shared));
    ck_assert_int_eq(take_sends(), leyden_service_size());
    twin_destroy(pair);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("followers");
    TCase *tests = tcase_create("followers");
    tcase_add_checked_fixture(tests, end_job_after_failure, NULL);
    tcase_add_loop_test(tests, all_ranks_work_and_give_the_bits_of_one, 0, NUM_VARIANTS);
    tcase_add_test(tests, the_leader_keeps_its_arrays_on_its_device);
    tcase_add_test(tests, controls_and_checkpoints_reach_the_followers);
    tcase_add_loop_test(tests, contexts_overlap_and_end_in_any_order, 0, 2);
    tcase_add_test(tests, errors_reach_the_leader_and_the_followers_go_on);
    tcase_add_test(tests, an_evaluation_in_halves_sends_one_message_to_each_follower);
    suite_add_tcase(suite, tests);
    return suite;
}
