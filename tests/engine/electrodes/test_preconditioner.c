/* What makes conjugate gradients quick: the preconditioner, and iterations that are queued ahead.
 */
#include "suite.h"

#include "api/context.h"
#include "engine/context.h"
#include "engine/electrodes/earlier_neighbours.h"
#include "physics/periodic.h"
#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/fixture_file.h"
#include "support/host.h"

/* A full list would make a GPU repeat the evaluation, and with it the solve. */
static leyden_context *create(const test_system *system)
{
    leyden_options *options = variant_options(FIRST_CG_VARIANT + LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set_list_capacity(options, 50000));
    assert_success(leyden_options_set_convergence(options, 0.02, 0));
    return host_context(system, options);
}

static cg_solver *solver_of(const leyden_context *context)
{
    return &context->worker->electrodes.cg;
}

/* From no charges at all to the default tolerance. */
START_TEST(a_few_iterations_suffice_without_a_guess)
{
    test_system *system =
        build_capacitor((capacitor_recipe){2, 10, 40, .triclinic = true, .upright = true});
    system->boundary = _i % NUM_BOUNDARIES;
    system->held[1] = (held_charge){_i == NUM_BOUNDARIES, 0.4};
    leyden_context *context = create(system);
    results_destroy(host_evaluate(context, system));
    ck_assert_int_le(host_statistic(context, LEYDEN_STATISTIC_ITERATIONS), 5);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

START_TEST(iterations_after_convergence_change_no_bit)
{
    test_system *system = build_small_cell(_i, 40);
    system->held[1] = (held_charge){true, 0.4};
    system->with_potentials = true;
    leyden_context *eager = create(system), *exact = create(system);
    for (int frame = 0; frame < 3; frame++) {
        solver_of(eager)->recent[0] = solver_of(eager)->recent[1] = 20;
        assert_next_frames_have_the_same_bits(eager, exact, system);
        ck_assert_int_gt(solver_of(eager)->products, solver_of(exact)->products);
        flow(system, 0.002);
    }
    ck_assert_int_eq(host_statistic(eager, LEYDEN_STATISTIC_ITERATIONS),
                     host_statistic(exact, LEYDEN_STATISTIC_ITERATIONS));
    leyden_context_destroy(exact);
    leyden_context_destroy(eager);
    system_destroy(system);
}
END_TEST

/* A thermopotentiostat takes a new reference at every frame here, and the preconditioner lags. */
START_TEST(a_drifting_electrode_renews_it_seldom_and_restarts_keep_the_bits)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40);
    system->temperature = 300 * _i;
    system->time_constant = 0.01 * _i;
    leyden_context *unbroken = create(system), *restarted = create(system);
    double *drifting = system->positions[solver_of(unbroken)->system->row_atoms[0]];
    const double start = drifting[0];
    for (int frame = 0; frame < 7; frame++) {
        drifting[0] = start + 0.03 * frame;
        assert_next_frames_have_the_same_bits(restarted, unbroken, system);
        assert_near(solver_of(unbroken)->preconditioner.positions[0],
                    frame < 4 ? start : start + 0.12, 1e-12);
        assert_success(leyden_write_checkpoint(restarted, fixture_path()));
        leyden_context_destroy(restarted);
        restarted = create(system);
        assert_success(leyden_read_checkpoint(restarted, fixture_path()));
    }
    leyden_context_destroy(restarted);
    leyden_context_destroy(unbroken);
    system_destroy(system);
}
END_TEST

/* Two atoms were in one place when it was built, so every cluster with both is singular. */
START_TEST(singular_clusters_leave_a_preconditioner_that_works)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 40);
    leyden_context *context = host_context(system, variant_options(FIRST_CG_VARIANT));
    results_destroy(host_evaluate(context, system));
    cg_solver *cg = solver_of(context);
    const sparse_matrix *factor = &cg->preconditioner.factor;
    leyden_device *device = cg->system->queue->device;
    double *reference = cg->system->atoms->arrays.matrix_positions;
    int64_t before = 0, after = 0;
    assert_success(leyden_copy(device, &before, factor->starts + cg->system->size, sizeof before));
    assert_success(leyden_copy(device, reference, reference + 3, sizeof(double[3])));
    invalidate(context->worker, BUFFERS_CHANGED);
    assert_success(iterative_solver.build(cg));
    assert_success(leyden_copy(device, &after, factor->starts + cg->system->size, sizeof after));
    ck_assert_int_lt(after, before);
    assert_success(leyden_copy(device, reference, system->positions[cg->system->row_atoms[0]],
                               sizeof(double[3])));
    flow(system, 0.05);
    assert_next_frame_is_right(context, system, variant_precision(FIRST_CG_VARIANT));
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

static double distance(const double_box *box, const double *positions, int a, int b)
{
    return squared_length(
        minimum_image(box, difference(vector_at(positions, a), vector_at(positions, b))));
}

/* A neighbour's neighbours are earlier too, so none of them may be nearer than the furthest one
 * and yet be missing. */
START_TEST(no_nearer_earlier_atom_is_missed_in_a_leaning_box)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 12, 0, .triclinic = true});
    leyden_context *context = create(system);
    results_destroy(host_evaluate(context, system));
    const preconditioner *own = &solver_of(context)->preconditioner;
    enum { ROWS = 2 * 12 * 12 };
    static int pattern[ROWS][PATTERN_WIDTH];
    memory_pool scratch = {.device = own->pool.device};
    assert_success(find_earlier_neighbours(&own->box, own->positions, ROWS, *pattern, &scratch));
    int full_rows = 0, missed = 0;
    for (int row = 0; row < ROWS; row++) {
        const int last = pattern[row][PATTERN_WIDTH - 1];
        if (last == NO_NEIGHBOUR)
            continue;
        full_rows++;
        bool is_listed[ROWS] = {false};
        for (int i = 0; i < PATTERN_WIDTH; i++)
            is_listed[pattern[row][i]] = true;
        const double reach = distance(&own->box, own->positions, last, row);
        for (int i = 1; i < PATTERN_WIDTH; i++)
            for (int j = 1; j < PATTERN_WIDTH; j++) {
                const int other = pattern[pattern[row][i]][j];
                missed += other == row || (other != NO_NEIGHBOUR && !is_listed[other] &&
                                           distance(&own->box, own->positions, other, row) < reach);
            }
    }
    ck_assert_int_eq(missed, 0);
    ck_assert_int_eq(full_rows, ROWS - (PATTERN_WIDTH - 1));
    pool_release(&scratch);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("preconditioner");
    TCase *tests = tcase_create("preconditioner");
    tcase_add_checked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_loop_test(tests, a_few_iterations_suffice_without_a_guess, 0, NUM_BOUNDARIES + 1);
    tcase_add_loop_test(tests, iterations_after_convergence_change_no_bit, 0, NUM_BOUNDARIES);
    tcase_add_loop_test(tests, a_drifting_electrode_renews_it_seldom_and_restarts_keep_the_bits, 0,
                        2);
    tcase_add_test(tests, singular_clusters_leave_a_preconditioner_that_works);
    tcase_add_test(tests, no_nearer_earlier_atom_is_missed_in_a_leaning_box);
    suite_add_tcase(suite, tests);
    return suite;
}
