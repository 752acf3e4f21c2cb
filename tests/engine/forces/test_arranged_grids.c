/* A grid whose axes follow the cell's longest sides, or that drops its last waves, gives the Ewald
 * sum all the same. */
#include "suite.h"

#include "api/context.h"
#include "engine/context.h"
#include "physics/grid_parts.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"

static const struct {
    double stretches[3];
    axis_order vectors;
} cells[] = {{{1, 1, 3.6}, {{2, 0, 1}}}, {{1, 4.2, 1}, {{1, 0, 2}}}, {{1, 4.2, 6}, {{2, 1, 0}}}};
enum { NUM_CELLS = sizeof cells / sizeof *cells };

static void stretch(test_system *system, const double factors[3])
{
    for (int axis = 0; axis < 3; axis++) {
        for (int vector = 0; vector < 3; vector++)
            system->box[3 * vector + axis] *= factors[axis];
        for (int id = 0; id < system->num_atoms; id++)
            system->positions[id][axis] *= factors[axis];
    }
    clear_cutoffs(system);
}

static const pme_grid *grid_of(const leyden_context *context)
{
    return &context->worker->forces.reciprocal.grid;
}

/* Each cell has each boundary in turn, and the solvers take turns too. */
START_TEST(a_long_leaning_cell_has_the_forces_and_charges_of_the_converged_sum)
{
    const int cell = _i % NUM_CELLS;
    test_system *system = build_small_cell((leyden_boundary)(_i / NUM_CELLS), 40);
    stretch(system, cells[cell].stretches);
    system->tolerance = 1e-4;
    system->with_potentials = true;
    leyden_context *context = host_context(system, variant_options(_i % 2 * FIRST_CG_VARIANT));
    assert_next_frame_is_right(context, system, LEYDEN_PRECISION_MIXED);
    const pme_grid *grid = grid_of(context);
    ck_assert_mem_eq(&grid->vectors, &cells[cell].vectors, sizeof grid->vectors);
    for (int axis = 0; axis < 3; axis++)
        ck_assert_int_eq(
            host_statistic(context, LEYDEN_STATISTIC_PME_GRID_A + grid->vectors.at[axis]),
            grid->size[axis]);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

/* The grid is made twice as fine as it was chosen. Then a or b gets a factor of 17, which a GPU
 * leaves to cuFFT. */
START_TEST(a_fine_grid_drops_waves_and_still_has_the_converged_sum)
{
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_PERIODIC, 60);
    system->tolerance = 1e-4;
    system->with_potentials = true;
    leyden_context *context = host_context(system, variant_options(_i % NUM_VARIANTS));
    results_destroy(host_evaluate(context, system));
    const pme_grid *grid = grid_of(context);
    double sizes[3] = {2 * grid->size[0], 2 * grid->size[1], 2 * grid->size[2]};
    const int odd_axis = _i < NUM_VARIANTS ? -1 : _i / 2 % 2;
    if (odd_axis >= 0)
        sizes[odd_axis] = 17 * ceil(sizes[odd_axis] / 17);
    assert_success(adopt_grid(context->worker, plain_grid(sizes, grid->order)));
    context->worker->forces.reciprocal.choice.spacing /= 2;
    assert_next_frame_is_right(context, system, variant_precision(_i % NUM_VARIANTS));
    for (int axis = 0; axis < 3; axis++)
        ck_assert_int_eq(grid->size[axis], (int)sizes[axis]);
    ck_assert_int_lt(grid->waves, 2 * all_waves_of_line(grid) / 3);
    leyden_context_destroy(context);
    system_destroy(system);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("arranged_grids");
    TCase *grids = tcase_create("arranged_grids");
    tcase_add_loop_test(grids, a_long_leaning_cell_has_the_forces_and_charges_of_the_converged_sum,
                        0, NUM_CELLS * NUM_BOUNDARIES);
    tcase_add_loop_test(grids, a_fine_grid_drops_waves_and_still_has_the_converged_sum, 0,
                        2 * NUM_VARIANTS);
    suite_add_tcase(suite, grids);
    return suite;
}
