/* The tables and the figure of runs at several voltages. */
#include "cli/arguments.h"
#include "cli/curve/voltage_curve.h"
#include "cli/output/csv.h"
#include "cli/output/point_plot.h"

#include <math.h>

enum { FORMAT_VERSION = 1, DIGITS = 10, LINE_HEIGHT = 10 };

typedef struct {
    const char *quantity, *electrode;
    double volts; /* NaN for a result of the whole curve */
    estimate result;
    const char *unit, *refusal;
} curve_row;

static void list_rows(const voltage_curve *curve, void (*put)(FILE *, curve_row), FILE *stream)
{
    char *const *names = curve->runs->names;
    for (int e = 0; e < 2; e++) {
        estimate volts;
        const char *refusal = zero_charge_potential(curve, e, &volts);
        put(stream, (curve_row){"zero_charge_potential", names[e], NAN, volts, "V", refusal});
    }
    const char *no_fluctuation = "a run's summary has no differential capacitance";
    for (int i = 0; i + 1 < curve->num_runs; i++) {
        const curve_interval at = interval_after(&curve->runs[i]);
        put(stream,
            (curve_row){"capacitance_by_slope", "", at.volts, at.by_slope, "uF/cm^2", NULL});
        put(stream, (curve_row){"capacitance_by_fluctuation", "", at.volts, at.by_fluctuation,
                                "uF/cm^2", no_fluctuation});
        for (int e = 0; e < 2; e++)
            put(stream,
                (curve_row){"electrode_capacitance", names[e], at.volts, at.of_electrodes[e],
                            "uF/cm^2", "the drop changes by less than three errors"});
    }
}

static const char *note_of(curve_row row)
{
    if (isnan(row.result.value))
        return row.refusal ? row.refusal : "";
    return row.result.is_lower_bound ? "too few frames: the error may be too small" : "";
}

static void print_row(FILE *table, curve_row row)
{
    char volts[32] = "";
    if (!isnan(row.volts))
        snprintf(volts, sizeof volts, "%.4g", row.volts);
    fprintf(table, "%-28s%-12s%11s", row.quantity, row.electrode, volts);
    if (!isnan(row.result.value))
        fprintf(table, "%10.4g%9.2g   %s", row.result.value, row.result.error, row.unit);
    fprintf(table, *note_of(row) ? "   (%s)\n" : "%s\n", note_of(row));
}

void print_curve(const voltage_curve *curve, FILE *table)
{
    fprintf(table, "%-28s%-12s%11s%10s%9s   unit\n", "quantity", "electrode", "voltage (V)",
            "value", "error");
    list_rows(curve, print_row, table);
}

static void write_row(FILE *stream, curve_row row)
{
    fputs(row.quantity, stream);
    csv_add_text(stream, row.electrode);
    csv_add_number(stream, row.volts, DIGITS);
    csv_add_estimate(stream, row.result, DIGITS);
    csv_add_text(stream, row.unit);
    csv_add_text(stream, note_of(row));
    fputc('\n', stream);
}

void write_curve_csv(const voltage_curve *curve, FILE *stream)
{
    fprintf(stream,
            "quantity,electrode,voltage (V),value,error,unit,note\nformat_version,,,%d,,,\n",
            FORMAT_VERSION);
    list_rows(curve, write_row, stream);
}

void write_charges_csv(const voltage_curve *curve, FILE *stream)
{
    fputs("voltage (V),electrode,drop (V),drop error (V),charge (uC/cm^2),charge error (uC/cm^2),"
          "cell capacitance by fluctuation (uF/cm^2),capacitance error (uF/cm^2),file\n",
          stream);
    for (int e = 0; e < 2; e++)
        for (const run_summary *run = curve->runs; run < curve->runs + curve->num_runs; run++) {
            fprintf(stream, "%.*g", DIGITS, run->volts.value);
            csv_add_text(stream, run->names[e]);
            csv_add_estimate(stream, run->drops[e], DIGITS);
            csv_add_estimate(stream, run->charges[e], DIGITS);
            csv_add_estimate(stream, run->fluctuation, DIGITS);
            csv_add_text(stream, run->path);
            fputc('\n', stream);
        }
}

void write_curve_figure(const voltage_curve *curve, FILE *stream)
{
    const int count = curve->num_runs;
    const run_summary *runs = curve->runs;
    plot_point points[2][MAX_RESULTS];
    plot_begin(stream, POINT_PLOT_WIDTH, 2 * POINT_PLOT_HEIGHT + 2 * LINE_HEIGHT + 4,
               "Charge and capacitance against voltage");

    for (int e = 0; e < 2; e++)
        for (int i = 0; i < count; i++)
            points[e][i] = (plot_point){runs[i].drops[e], runs[i].charges[e]};
    const point_set charges[2] = {{runs->names[0], true, true, count, points[0]},
                                  {runs->names[1], true, true, count, points[1]}};
    plot_point_sets(stream, 0, charges, TICKS_LINEAR, "Drop against the bulk (V)",
                    "Charge (&#xB5;C/cm&#xB2;)");

    for (int i = 0; i < count; i++)
        points[1][i] = (plot_point){runs[i].volts, runs[i].fluctuation};
    for (int i = 0; i + 1 < count; i++) {
        const curve_interval interval = interval_after(&runs[i]);
        points[0][i] = (plot_point){{interval.volts, 0, false}, interval.by_slope};
    }
    const point_set capacitances[2] = {{"by slope", true, false, count - 1, points[0]},
                                       {"by fluctuation", true, false, count, points[1]}};
    plot_point_sets(stream, POINT_PLOT_HEIGHT, capacitances, TICKS_LINEAR, "Voltage (V)",
                    "Cell capacitance (&#xB5;F/cm&#xB2;)");

    for (int e = 0; e < 2; e++) {
        estimate volts;
        if (!zero_charge_potential(curve, e, &volts))
            plot_statement(stream, 2 * POINT_PLOT_HEIGHT + (e + 1) * LINE_HEIGHT, runs->names[e],
                           volts, "V at zero charge");
    }
    fputs("</svg>\n", stream);
}
