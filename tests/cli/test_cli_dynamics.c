/* leyden charging and leyden admittance, on a resistor and a capacitor with thermal noise. */
#include "cli/dynamics/response.h"
#include "cli/salt.h"
#include "cli/shell.h"
#include "suite.h"
#include "support/assertions.h"
#include "support/random.h"

#include <complex.h>
#include <stdio.h>

#define CHARGING "leyden charging rc.csv --interval 0.5"
#define ADMITTANCE "leyden admittance rc.csv --interval 0.5 --temperature 300"

/* In SI units, so that the program's conversions are tested too. */
static const double OHMS = 5e7, FARADS = 1e-19, SECONDS_A_ROW = 0.5e-12;
static const double ELEMENTARY_CHARGE = 1.602176634e-19, THERMAL_ENERGY = 1.380649e-23 * 300;
static const double TURN = 6.283185307179586;

enum { MAX_ROWS = 40000 };
static cell_state rows[MAX_ROWS];

static double normal(random_stream *stream)
{
    const double radius = sqrt(-2 * log(random_between(stream, 1e-300, 1)));
    return radius * cos(random_between(stream, 0, TURN));
}

/* The voltage goes from 0 to 5 V at row `step`. Each move is the exact one of Langevin's equation.
 */
static charge_record run_circuit(random_stream *stream, int count, int step)
{
    const double kept = exp(-SECONDS_A_ROW / (OHMS * FARADS)),
                 noise = sqrt(THERMAL_ENERGY * FARADS);
    double charge = noise * normal(stream);
    for (int i = 0; i < count; i++) {
        const double volts = i < step ? 0 : 5;
        rows[i] = (cell_state){charge / ELEMENTARY_CHARGE, volts};
        charge = kept * charge + (1 - kept) * FARADS * volts +
                 noise * sqrt(1 - kept * kept) * normal(stream);
    }
    return (charge_record){"rc.csv", 1e12 * SECONDS_A_ROW, count, rows};
}

static void write_circuit(int count, int step)
{
    random_stream stream = {17};
    run_circuit(&stream, count, step);
    FILE *file = fopen("rc.csv", "w");
    ck_assert_ptr_nonnull(file);
    fputs("frame,step,charge of a (e),potential of b (V),charge of b (e),potential of a (V)\n",
          file);
    for (int i = 0; i < count; i++)
        fprintf(file, "%d,%d,%.6f,%g,%.6f,0\n", i, 250 * i, -rows[i].charge, rows[i].volts,
                rows[i].charge);
    ck_assert_int_eq(fclose(file), 0);
}

static void assert_found(const char *path, const char *row, double truth, double largest_error)
{
    const double error = csv_number(path, row, 3);
    assert_near(csv_number(path, row, 2), truth, 3 * error);
    ck_assert_double_lt(error, largest_error * truth);
}

START_TEST(the_noise_gives_back_the_resistance_and_the_capacitance)
{
    write_circuit(MAX_ROWS, MAX_ROWS);
    assert_ran(shell(ADMITTANCE));
    assert_found("admittance-circuit.csv", "resistance,", OHMS / 1e6, 0.1);
    assert_found("admittance-circuit.csv", "liquid_capacitance,", FARADS / ELEMENTARY_CHARGE, 0.04);
    assert_found("admittance-circuit.csv", "correlation_time,", 1e12 * OHMS * FARADS, 0.1);
    assert_contains(shell("cat admittance.svg").output, "Frequency (GHz)");
}
END_TEST

START_TEST(a_step_gives_back_the_charging_time)
{
    write_circuit(600, 100);
    assert_ran(shell(CHARGING));
    assert_near(csv_number("charging-fit.csv", "frames,", 2), 500, 0);
    assert_near(csv_number("charging-fit.csv", "voltage,", 2), 5, 0);
    assert_found("charging-fit.csv", "charging_time,", 1e12 * OHMS * FARADS, 0.3);
    assert_found("charging-fit.csv", "final_charge,", 5 * FARADS / ELEMENTARY_CHARGE, 0.03);
}
END_TEST

static double squared_miss(estimate found, double truth)
{
    return pow((found.value - truth) / found.error, 2);
}

/* Over many runs, the root mean square of the misses is one error bar. */
START_TEST(the_error_bars_are_as_large_as_the_scatter)
{
    enum { NUM_RUNS = 40, NUM_RESULTS = 6 };
    random_stream stream = {1};
    double squares[NUM_RESULTS] = {0};
    for (int run = 0; run < NUM_RUNS; run++) {
        charging_fit fit;
        charge_record record = run_circuit(&stream, 300, 0);
        ck_assert(fit_charging(&record, &fit));
        squares[0] += squared_miss(fit.time, 1e12 * OHMS * FARADS);

        admittance_spectrum spectrum;
        record = run_circuit(&stream, 8000, 8000);
        ck_assert(find_admittance(&record, 300, &spectrum));
        squares[1] += squared_miss(spectrum.resistance, OHMS / 1e6);
        squares[2] += squared_miss(spectrum.capacitance, FARADS / ELEMENTARY_CHARGE);
        for (int i = 0; i < spectrum.count; i++) {
            const double complex truth =
                1e9 / (OHMS - I / (TURN * 1e9 * spectrum.frequencies[i] * FARADS));
            squares[3] += squared_miss(spectrum.real[i], creal(truth)) / spectrum.count;
            squares[4] += squared_miss(spectrum.imaginary[i], cimag(truth)) / spectrum.count;
            if (i == spectrum.count - 2)
                squares[5] += squared_miss(spectrum.real[i], creal(truth));
        }
    }
    for (int i = 0; i < NUM_RESULTS; i++)
        assert_near(sqrt(squares[i] / NUM_RUNS), 1, 0.4);
}
END_TEST

static const struct {
    int count, step;
    const char *command, *reason;
} refusals[] = {
    {100, 100, ADMITTANCE, "too short for a spectrum: it has 100 rows"},
    {400, 400, ADMITTANCE, "too short for a spectrum: it lasts 200 ps"},
    {400, 100, ADMITTANCE, "a spectrum needs a steady one"},
    {400, 400, ADMITTANCE " --skip 400", "leaves no row"},
    {9000, 9000, "sed -i -n '1~30p' rc.csv && " ADMITTANCE, "too far apart"},
    {400, 400, "sed -i 9d rc.csv && " ADMITTANCE, "rc.csv:9: the rows must ascend evenly"},
    {400, 400, "sed -i 's/charge of a/q/' rc.csv && " ADMITTANCE, "two electrodes"},
    {400, 400, "sed -i 's/charge of a/&x/' rc.csv && " ADMITTANCE, "name different electrodes"},
    {400, 400, "leyden admittance rc.csv --interval 1", "needs --temperature"},
    {400, 400, "leyden charging rc.csv", "needs --interval"},
    {30, 0, CHARGING, "too short for a charging time"},
    {4000, 4000, CHARGING, "no charging above its noise"},
    {400, 0, "ln -s rc.csv charging-charge.csv && " CHARGING, "would overwrite the input"},
    {400, 400, "ln -s rc.csv admittance.svg && " ADMITTANCE, "would overwrite the input"}};

START_TEST(a_series_that_cannot_tell_is_refused_with_the_reason)
{
    write_circuit(refusals[_i].count, refusals[_i].step);
    const shell_result run = shell("%s", refusals[_i].command);
    ck_assert_int_ne(run.status, 0);
    assert_contains(run.errors, refusals[_i].reason);
    assert_ran(shell("test ! -e admittance-circuit.csv && test ! -e charging-fit.csv"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("dynamics");
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, the_noise_gives_back_the_resistance_and_the_capacitance);
    tcase_add_test(tests, a_step_gives_back_the_charging_time);
    tcase_add_test(tests, the_error_bars_are_as_large_as_the_scatter);
    tcase_add_loop_test(tests, a_series_that_cannot_tell_is_refused_with_the_reason, 0,
                        sizeof refusals / sizeof *refusals);
    Suite *suite = suite_create("cli_dynamics");
    suite_add_tcase(suite, tests);
    return suite;
}
