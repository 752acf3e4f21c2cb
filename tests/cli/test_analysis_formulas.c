/* Error bars, capacitances and Poisson's equation, against series and charges with known answers.
 */
#include "cli/analyze/capacitance.h"
#include "cli/analyze/cell_layout.h"
#include "cli/analyze/charge_sheets.h"
#include "suite.h"
#include "support/allocation.h"
#include "support/assertions.h"
#include "support/random.h"

#include <stdlib.h>

static const double KT = 0.025852;                    /* eV, at 300 K */
static const double INVERSE_PERMITTIVITY = 18.095128; /* 1/epsilon_0 in V nm/e */

static double normal(random_stream *stream)
{
    return sqrt(-2 * log(1 - random_between(stream, 0, 1))) *
           cos(random_between(stream, 0, 2 * M_PI));
}

/* The next value of a series of variance 1, whose correlation falls by `memory` at each step. */
static double next_correlated(random_stream *stream, double memory, double previous)
{
    return memory * previous + sqrt(1 - memory * memory) * normal(stream);
}

static estimate mean_of_correlated(random_stream *stream, double memory, int count)
{
    block_average average = {0};
    double value = normal(stream);
    for (int i = 0; i < count; i++) {
        value = next_correlated(stream, memory, value);
        block_average_add(&average, 1e6 + value);
    }
    return block_average_result(&average);
}

START_TEST(the_error_of_a_mean_grows_with_the_correlation_time)
{
    enum { LENGTH = 20000, REPEATS = 20 };
    const double memory = (const double[]){0, 0.5, 0.95}[_i];
    const double exact = sqrt((1 + memory) / (1 - memory) / LENGTH);
    random_stream stream = {1};
    double error = 0;
    for (int i = 0; i < REPEATS; i++) {
        const estimate mean = mean_of_correlated(&stream, memory, LENGTH);
        assert_near(mean.value, 1e6, 4 * exact);
        ck_assert(!mean.is_lower_bound);
        error += mean.error / REPEATS;
    }
    assert_near(error / exact, 1, 0.07);
}
END_TEST

START_TEST(a_series_shorter_than_its_memory_says_so)
{
    random_stream stream = {2};
    ck_assert(mean_of_correlated(&stream, 0.99, 200).is_lower_bound);
    ck_assert(mean_of_correlated(&stream, 0, 3).is_lower_bound);
    ck_assert(isnan(mean_of_correlated(&stream, 0, 1).error));
    const estimate constant = mean_of_correlated(&stream, 1, 100);
    ck_assert(constant.error == 0 && !constant.is_lower_bound);
}
END_TEST

/* A cell of 0.8 e/V at 2 V, of which 0.3 e/V are the empty cell's. The liquid's share of the charge
 * has the variance kT (C - C0). A thermopotentiostat adds independent noise of variance kT C0,
 * which shows in the voltage. */
static const double CAPACITANCE = 0.8, EMPTY = 0.3, VOLTS = 2;

static cell_series simulate_cell(random_stream *stream, cell_ensemble ensemble, int count,
                                 cell_state *frames)
{
    double liquid = normal(stream), noise = normal(stream);
    for (int i = 0; i < count; i++) {
        liquid = next_correlated(stream, 0.8, liquid);
        noise = next_correlated(stream, 0.3, noise);
        const double induced =
            (CAPACITANCE - EMPTY) * VOLTS + sqrt(KT * (CAPACITANCE - EMPTY)) * liquid;
        double volts = VOLTS;
        if (ensemble == UNDER_THERMOPOTENTIOSTAT)
            volts += sqrt(KT / EMPTY) * noise;
        if (ensemble == AT_FIXED_CHARGE)
            volts = (CAPACITANCE * VOLTS - induced) / EMPTY;
        frames[i] = (cell_state){induced + EMPTY * volts, volts};
    }
    return (cell_series){ensemble, 300, EMPTY, count, frames};
}

START_TEST(capacitances_scatter_about_the_truth_as_their_error_bars_say)
{
    enum { LENGTH = 2000, REPEATS = 200 };
    const cell_ensemble ensemble = (cell_ensemble)_i;
    cell_state *frames = allocate_zeros(LENGTH, sizeof *frames);
    random_stream stream = {3};
    double bias[2] = {0}, scatter[2] = {0}, claimed[2] = {0};
    const int kinds = ensemble == AT_FIXED_CHARGE ? 1 : 2;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const cell_series series = simulate_cell(&stream, ensemble, LENGTH, frames);
        for (int kind = 0; kind < kinds; kind++) {
            estimate found = {0};
            ck_assert_ptr_null(
                (kind == 0 ? integral_capacitance : differential_capacitance)(&series, &found));
            bias[kind] += (found.value - CAPACITANCE) / REPEATS;
            scatter[kind] = hypot(scatter[kind], (found.value - CAPACITANCE) / sqrt(REPEATS));
            claimed[kind] = hypot(claimed[kind], found.error / sqrt(REPEATS));
        }
    }
    for (int kind = 0; kind < kinds; kind++) {
        assert_near(bias[kind], 0, 4 * scatter[kind] / sqrt(REPEATS));
        assert_near(claimed[kind] / scatter[kind], 1, 0.2);
    }
    free(frames);
}
END_TEST

START_TEST(a_thermopotentiostats_voltage_tells_its_temperature)
{
    enum { LENGTH = 40000 };
    cell_state *frames = allocate_zeros(LENGTH, sizeof *frames);
    random_stream stream = {4};
    const cell_series series = simulate_cell(&stream, UNDER_THERMOPOTENTIOSTAT, LENGTH, frames);
    assert_near(voltage_temperature(&series).value, 300, 9);
    assert_near(charge_variance(&series).value / (KT * CAPACITANCE), 1, 0.04);
    free(frames);
}
END_TEST

START_TEST(a_formula_that_does_not_fit_is_refused_with_the_reason)
{
    const cell_state still[] = {{0.1, 0}, {-0.1, 0}}, ramp[] = {{1, 1}, {2, 2}};
    estimate found;
    cell_series series = {AT_FIXED_CHARGE, 300, EMPTY, 2, ramp};
    ck_assert_ptr_nonnull(strstr(differential_capacitance(&series, &found), "held fixed"));
    series.ensemble = AT_FIXED_POTENTIAL;
    ck_assert_ptr_nonnull(strstr(differential_capacitance(&series, &found), "voltage changes"));
    series.frames = still;
    ck_assert_ptr_nonnull(strstr(integral_capacitance(&series, &found), "zero"));
    ck_assert_ptr_null(differential_capacitance(&series, &found));
    series.num_frames = 1;
    ck_assert_ptr_nonnull(strstr(differential_capacitance(&series, &found), "one frame"));
    series.temperature = 0;
    ck_assert_ptr_nonnull(strstr(differential_capacitance(&series, &found), "--temperature"));
}
END_TEST

START_TEST(a_floating_plate_puts_two_capacitors_in_series)
{
    double matrix[] = {2, -2, 0, -2, 5, -3, 0, -3, 3};
    assert_near(capacitance_of_pair(3, matrix, (const int[]){0, 2}), 1 / (1 / 2.0 + 1 / 3.0),
                1e-14);
}
END_TEST

START_TEST(two_sheets_have_the_voltage_of_parallel_plates)
{
    charge_sheet sheets[] = {{3, 0.5, 0.05}, {1, -0.25, 0}, {1, -0.25, 0}};
    sheet_stack stack = {.area = 4, .height = 5, .count = 3, .sheets = sheets};
    sheets_sort(&stack);
    ck_assert_int_eq(stack.count, 2);
    const double volts = INVERSE_PERMITTIVITY * 0.5 * 2 / 4;
    assert_near(sheets_potential(&stack, 4) - sheets_potential(&stack, 0.5), volts, 1e-6);
    /* Periodic images depolarise the cell, and a finite field undoes that. */
    stack.is_periodic = true;
    stack.field = -volts / stack.height;
    assert_near(sheets_potential(&stack, 4.9) - sheets_potential(&stack, 0.2), volts, 1e-6);
}
END_TEST

/* Poisson's equation solved in another way: by waves between periodic images, and otherwise by
 * cutting each Gaussian into thin sheets. */
static double slow_potential(const sheet_stack *stack, double z)
{
    double sum = 0;
    for (int i = 0; i < stack->count; i++) {
        const charge_sheet *sheet = &stack->sheets[i];
        for (int n = 1; stack->is_periodic && n <= 40000; n++) {
            const double k = 2 * M_PI * n / stack->height;
            sum += 2 * sheet->charge * cos(k * (z - sheet->z)) *
                   exp(-pow(k * sheet->width / 2, 2)) / (k * k * stack->height);
        }
        for (int n = -2000; !stack->is_periodic && n <= 2000; n++) {
            const double x = n * 0.003;
            sum -= sheet->charge * exp(-x * x) * 0.003 / sqrt(M_PI) *
                   fabs(z - sheet->z - x * sheet->width) / 2;
        }
    }
    return INVERSE_PERMITTIVITY * sum / stack->area - stack->field * z;
}

START_TEST(the_profile_solves_poissons_equation_with_any_bins)
{
    /* A charged cell, with a Gaussian that reaches across the boundary. */
    charge_sheet sheets[] = {{2.95, 0.7, 0.1}, {0.4, -0.3, 0.055}, {1.234, 1, 0}, {2.01, -0.6, 0}};
    sheet_stack stack = {9, 3, _i == 1, 0.3, 4, sheets};
    sheets_sort(&stack);
    for (int num_bins = 2; num_bins <= 50; num_bins *= 5) {
        profile_bin bins[50];
        sheets_profile(&stack, num_bins, bins);
        const double step = stack.height / num_bins;
        double points = 0, gaussians = 0;
        for (int i = 0; i < num_bins; i++) {
            assert_near(bins[i].potential, slow_potential(&stack, (i + 0.5) * step), 1e-5);
            assert_near(bins[i].potential, sheets_potential(&stack, (i + 0.5) * step), 1e-12);
            points += bins[i].point_density * step * stack.area;
            gaussians += bins[i].gaussian_density * step * stack.area;
        }
        assert_near(points, 0.4, 1e-12);
        assert_near(gaussians, stack.is_periodic ? 0.4 : 0.4 - 0.35 * erfc(0.5), 1e-12);
    }
    double mean = 0;
    for (int i = 0; i < 2000; i++)
        mean += sheets_potential(&stack, 0.3 + 2.6 * (i + 0.5) / 2000) / 2000;
    assert_near(sheets_mean_potential(&stack, 0.3, 2.9), mean, 1e-6);
}
END_TEST

START_TEST(the_bulk_is_where_the_liquid_is)
{
    /* Two electrodes of two atoms, and two atoms of liquid. */
    static const struct {
        leyden_boundary boundary;
        double heights[6], middle, bulk[2];
    } cells[] = {{LEYDEN_BOUNDARY_SLAB, {0, 0.1, 0.4, 0.5, 0.2, 0.3}, 0.05, {0.2, 0.3}},
                 {LEYDEN_BOUNDARY_SLAB, {0, 0.1, 0.2, 0.3, 0.5, 0.9}, 0.05, {0.5, 0.7}},
                 {LEYDEN_BOUNDARY_PERIODIC, {0.94, 0.1, 0.7, 0.8, 0.3, 0.5}, 0.02, {0.3, 0.5}},
                 {LEYDEN_BOUNDARY_PERIODIC, {0.3, 0.4, 0.6, 0.7, 0.1, 0.9}, 0.35, {0.9, 1.1}}};
    leyden_model *model = NULL;
    assert_success(leyden_model_create(6, &model));
    assert_success(leyden_model_set_boundary(model, cells[_i].boundary));
    electrode_span spans[2];
    for (int i = 0; i < 2; i++) {
        assert_success(leyden_model_add_electrode(model, NULL, 2, (const int[]){2 * i, 2 * i + 1},
                                                  0, 0.05, 0));
        spans[i] = find_electrode_span(model, i, cells[_i].heights);
    }
    double bulk[2];
    ck_assert(find_bulk(model, spans, cells[_i].heights,
                        cells[_i].boundary == LEYDEN_BOUNDARY_PERIODIC, bulk));
    assert_near(spans[0].middle, cells[_i].middle, 1e-12);
    assert_near(bulk[0], cells[_i].bulk[0], 1e-12);
    assert_near(bulk[1], cells[_i].bulk[1], 1e-12);
    leyden_model_destroy(model);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("formulas");
    tcase_add_loop_test(tests, the_error_of_a_mean_grows_with_the_correlation_time, 0, 3);
    tcase_add_test(tests, a_series_shorter_than_its_memory_says_so);
    tcase_add_loop_test(tests, capacitances_scatter_about_the_truth_as_their_error_bars_say, 0, 3);
    tcase_add_test(tests, a_thermopotentiostats_voltage_tells_its_temperature);
    tcase_add_test(tests, a_formula_that_does_not_fit_is_refused_with_the_reason);
    tcase_add_test(tests, a_floating_plate_puts_two_capacitors_in_series);
    tcase_add_test(tests, two_sheets_have_the_voltage_of_parallel_plates);
    tcase_add_loop_test(tests, the_profile_solves_poissons_equation_with_any_bins, 0, 2);
    tcase_add_loop_test(tests, the_bulk_is_where_the_liquid_is, 0, 4);
    Suite *suite = suite_create("the formulas of analyze");
    suite_add_tcase(suite, tests);
    return suite;
}
