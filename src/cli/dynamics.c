/* leyden charging and leyden admittance: from a series file to two tables and a figure. */
#include "cli/analyze/cell_summary.h"
#include "cli/dynamics/response.h"
#include "cli/job.h"
#include "cli/output/point_plot.h"
#include "cli/series.h"
#include "cli/verbs.h"

#include <math.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1, DIGITS = 10, LINE_HEIGHT = 10, MAX_DRAWN_ROWS = 1000 };

/* Far above any cell's, and low enough that no product overflows. */
static const double LARGEST_CHARGE = 1e12;

typedef struct {
    int count;
    cell_state *rows;
    int num_changes, last_change; /* of the voltage; the second is the first row after it */
} whole_series;

static bool add_row(const char *path, const double values[4], whole_series *series)
{
    const cell_state state = {(values[1] - values[0]) / 2, values[3] - values[2]};
    if (!(fabs(state.charge) < LARGEST_CHARGE))
        return FAILURE("%s has a charge of %g e, which is too large for a cell", path,
                       state.charge);
    cell_state *rows = extend_array(series->rows, (size_t)series->count, sizeof *rows);
    if (!rows)
        return false;
    series->rows = rows;
    rows[series->count] = state;
    if (fabs(state.volts - rows[series->last_change].volts) > NEGLIGIBLE_TABLE_VOLTS) {
        series->num_changes++;
        series->last_change = series->count;
    }
    series->count++;
    return true;
}

static bool read_rows(series_reader *reader, int skip, whole_series *series)
{
    const char *path = reader->csv.path;
    double previous = 0, spacing = 0;
    for (int row = 0; reader->csv.num_cells > 0; row++) {
        const long line = reader->csv.line;
        double key = 0, values[4];
        if (!series_take_row(reader, &key, values))
            return false;
        if (row < skip)
            continue;
        if (series->count == 1)
            spacing = key - previous;
        if (series->count > 0 && (spacing <= 0 || key - previous != spacing))
            return FAILURE(
                "%s:%ld: the rows must ascend evenly in time, but %s %.15g follows %.15g", path,
                line, reader->by_step ? "step" : "frame", key, previous);
        previous = key;
        if (!add_row(path, values, series))
            return false;
    }
    return series->count > 0 || FAILURE("--skip %d leaves no row of %s", skip, path);
}

static summary_row exact_row(const char *quantity, double value, const char *unit)
{
    return (summary_row){quantity, "", {value, NAN, false}, unit, NULL};
}

static void report_rows(int count, summary_row *rows, FILE *stream, FILE *table)
{
    write_summary_csv(&(cell_summary){count, rows}, stream);
    fprintf(stream, "format_version,,%d,,,\n", FORMAT_VERSION);
    print_summary(&(cell_summary){count, rows}, table);
}

static double fitted_charge(const charging_fit *fit, double time)
{
    return fit->final_charge.value - fit->change.value * exp(-time / fit->time.value);
}

static void draw_charging(const charge_record *record, const charging_fit *fit, FILE *stream)
{
    /* The rest of a long run would squeeze the rise against the axis. */
    const int shown = (int)fmin(record->count, 20 * fit->time.value / record->interval);
    plot_point points[2][MAX_DRAWN_ROWS];
    int count = 0;
    for (int i = 0; i < shown; i += shown / MAX_DRAWN_ROWS + 1) {
        const estimate time = {i * record->interval, 0, false};
        points[0][count] = (plot_point){time, {record->rows[i].charge, 0, false}};
        points[1][count++] = (plot_point){time, {fitted_charge(fit, time.value), 0, false}};
    }
    const point_set sets[2] = {{"run", false, true, count, points[0]},
                               {"exponential fit", false, true, count, points[1]}};
    plot_begin(stream, POINT_PLOT_WIDTH, POINT_PLOT_HEIGHT + LINE_HEIGHT + 4,
               "The charge after a voltage step");
    plot_point_sets(stream, 0, sets, TICKS_LINEAR, "Time after the step (ps)", "Charge (e)");
    plot_statement(stream, POINT_PLOT_HEIGHT + LINE_HEIGHT, "Charging time", fit->time, "ps");
    fputs("</svg>\n", stream);
}

static bool report_charging(const charge_record *record, output_file *files, FILE *table)
{
    charging_fit fit;
    if (!fit_charging(record, &fit))
        return false;
    FILE *stream = files[0].stream;
    fputs("time (ps),charge (e),fit (e)\n", stream);
    for (int i = 0; i < record->count; i++) {
        fprintf(stream, "%.*g", DIGITS, i * record->interval);
        csv_add_number(stream, record->rows[i].charge, DIGITS);
        csv_add_number(stream, fitted_charge(&fit, i * record->interval), DIGITS);
        fputc('\n', stream);
    }
    summary_row rows[] = {exact_row("frames", record->count, ""),
                          exact_row("voltage", record->rows->volts, "V"),
                          {"charging_time", "", fit.time, "ps", NULL},
                          {"charge_change", "", fit.change, "e", NULL},
                          {"final_charge", "", fit.final_charge, "e", NULL}};
    report_rows(sizeof rows / sizeof *rows, rows, files[1].stream, table);
    draw_charging(record, &fit, files[2].stream);
    return true;
}

static void draw_spectrum(const admittance_spectrum *spectrum, FILE *stream)
{
    plot_point points[2][MAX_FREQUENCIES];
    for (int i = 0; i < spectrum->count; i++) {
        const estimate place = {log2(spectrum->frequencies[i]), 0, false};
        points[0][i] = (plot_point){place, spectrum->real[i]};
        points[1][i] = (plot_point){place, spectrum->imaginary[i]};
    }
    const point_set sets[2] = {{"real part", true, true, spectrum->count, points[0]},
                               {"imaginary part", true, true, spectrum->count, points[1]}};
    plot_begin(stream, POINT_PLOT_WIDTH, POINT_PLOT_HEIGHT + 2 * LINE_HEIGHT + 4,
               "The liquid's admittance");
    plot_point_sets(stream, 0, sets, TICKS_LOGARITHMIC, "Frequency (GHz)", "Admittance (nS)");
    plot_statement(stream, POINT_PLOT_HEIGHT + LINE_HEIGHT, "Resistance", spectrum->resistance,
                   "M&#x3A9;");
    plot_statement(stream, POINT_PLOT_HEIGHT + 2 * LINE_HEIGHT, "Liquid's capacitance",
                   spectrum->capacitance, "e/V");
    fputs("</svg>\n", stream);
}

static bool report_admittance(const charge_record *record, double temperature, output_file *files,
                              FILE *table)
{
    admittance_spectrum spectrum;
    if (!find_admittance(record, temperature, &spectrum))
        return false;
    FILE *stream = files[0].stream;
    fputs("frequency (GHz),real (nS),real error (nS),imaginary (nS),imaginary error (nS)\n",
          stream);
    for (int i = 0; i < spectrum.count; i++) {
        fprintf(stream, "%.*g", DIGITS, spectrum.frequencies[i]);
        csv_add_estimate(stream, spectrum.real[i], DIGITS);
        csv_add_estimate(stream, spectrum.imaginary[i], DIGITS);
        fputc('\n', stream);
    }
    summary_row rows[] = {exact_row("frames", record->count, ""),
                          exact_row("voltage", record->rows->volts, "V"),
                          exact_row("temperature", temperature, "K"),
                          exact_row("longest_lag", spectrum.window, "ps"),
                          {"correlation_time", "", spectrum.time, "ps", NULL},
                          {"liquid_capacitance", "", spectrum.capacitance, "e/V", NULL},
                          {"resistance", "", spectrum.resistance, "Mohm", NULL}};
    report_rows(sizeof rows / sizeof *rows, rows, files[1].stream, table);
    draw_spectrum(&spectrum, files[2].stream);
    return true;
}

static bool report_series(const command_line *arguments, const whole_series *series, FILE *table)
{
    const bool is_step = arguments->verb == VERB_CHARGING;
    const charge_record record = {arguments->results[0], arguments->interval,
                                  series->count - series->last_change,
                                  series->rows + series->last_change};
    if (series->num_changes > (is_step ? 1 : 0))
        return FAILURE(
            "the voltage in %s changes in %d of its rows, and %s: --skip leaves out the first "
            "rows, but a run at fixed charge or under a thermopotentiostat will not do",
            record.path, series->num_changes,
            is_step ? "a charging time needs one step" : "a spectrum needs a steady one");
    output_file files[NUM_RESULT_FILES] = {0};
    const bool ok = open_result_files(arguments, files) &&
                    (is_step ? report_charging(&record, files, table)
                             : report_admittance(&record, arguments->temperature, files, table));
    return commit_result_files(ok, files, table);
}

bool run_dynamics(const command_line *arguments)
{
    FILE *table = NULL;
    series_reader reader = {0};
    whole_series series = {0};
    const bool ok = check_output_paths(arguments, NULL, &table) &&
                    series_open_pair(arguments->results[0], &reader) &&
                    read_rows(&reader, arguments->skip, &series) &&
                    report_series(arguments, &series, table);
    series_close(&reader);
    free(series.rows);
    return ok;
}
