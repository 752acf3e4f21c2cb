/* The numbers that analyze ends with, and its two tables as CSV. */
#include "cli/analyze/cell_summary.h"

#include "cli/job.h"
#include "cli/output/csv.h"
#include "cli/output/progress.h"

#include <math.h>
#include <string.h>

/* One e/nm^2 in uC/cm^2, and so one e/V/nm^2 in uF/cm^2. */
static const double MICROCOULOMBS_PER_CM2 = 16.02176634;

enum { ROWS_FOR_THE_CELL = 24, ROWS_FOR_AN_ELECTRODE = 4, DIGITS = 10 };

static const estimate NO_RESULT = {NAN, NAN, false};

static void add_row(cell_summary *summary, summary_row row)
{
    summary->rows[summary->num_rows++] = row;
}

static void add_result(cell_summary *summary, const char *quantity, estimate result,
                       const char *unit)
{
    add_row(summary, (summary_row){quantity, "", result, unit, NULL});
}

static void add_number(cell_summary *summary, const char *quantity, double value, const char *unit)
{
    add_result(summary, quantity, (estimate){value, NAN, false}, unit);
}

static void add_electrode(cell_summary *summary, const char *name,
                          const electrode_averages *electrode, double per_area)
{
    const estimate charge = block_average_result(&electrode->charge);
    add_row(summary, (summary_row){"charge", name, charge, "e", NULL});
    add_row(summary, (summary_row){"charge_per_area", name, scale_estimate(charge, per_area),
                                   "uC/cm^2", NULL});
    add_row(summary,
            (summary_row){"potential", name, block_average_result(&electrode->volts), "V", NULL});
    add_row(summary,
            (summary_row){"drop", name, block_average_result(&electrode->drop), "V", NULL});
}

static void add_fluctuations(cell_summary *summary, const electrode_pair *pair)
{
    const cell_series *series = &pair->series;
    add_result(summary, "voltage", block_average_result(&pair->volts), "V");
    add_result(summary, "poisson_voltage", block_average_result(&pair->poisson_volts), "V");
    if (series->ensemble == AT_FIXED_CHARGE || series->num_frames < 2)
        return;
    add_number(summary, "independent_frames", round(block_average_independent_count(&pair->charge)),
               "");
    add_result(summary, "charge_variance", charge_variance(series), "e^2");
    if (series->temperature > 0)
        add_number(summary, "temperature", series->temperature, "K");
    if (series->ensemble == UNDER_THERMOPOTENTIOSTAT)
        add_result(summary, "voltage_temperature", voltage_temperature(series), "K");
}

static void add_capacitances(cell_summary *summary, const electrode_pair *pair, double per_area)
{
    static const char *const names[3][2] = {
        {"empty_capacitance", "empty_capacitance_per_area"},
        {"integral_capacitance", "integral_capacitance_per_area"},
        {"differential_capacitance", "differential_capacitance_per_area"}};
    estimate results[3] = {NO_RESULT, NO_RESULT, NO_RESULT};
    const char *refusals[3] = {pair->refusal, pair->refusal, pair->refusal};
    if (!pair->refusal) {
        results[0] = block_average_result(&pair->empty_capacitance);
        refusals[1] = integral_capacitance(&pair->series, &results[1]);
        refusals[2] = differential_capacitance(&pair->series, &results[2]);
    }
    for (int i = 0; i < 3; i++) {
        add_row(summary, (summary_row){names[i][0], "", results[i], "e/V", refusals[i]});
        add_row(summary, (summary_row){names[i][1], "", scale_estimate(results[i], per_area),
                                       "uF/cm^2", refusals[i]});
    }
}

bool summarise(const leyden_model *model, const cell_averages *averages, const electrode_pair *pair,
               cell_summary *summary)
{
    const int num_electrodes = leyden_model_num_electrodes(model);
    const double per_area = MICROCOULOMBS_PER_CM2 / averages->area;
    *summary = (cell_summary){
        .rows = allocate_array(ROWS_FOR_THE_CELL + ROWS_FOR_AN_ELECTRODE * (size_t)num_electrodes,
                               sizeof *summary->rows)};
    if (!summary->rows)
        return false;
    add_number(summary, "frames", averages->num_frames, "");
    add_number(summary, "atoms", leyden_model_num_atoms(model), "");
    add_number(summary, "area", averages->area, "nm^2");
    add_number(summary, "bulk_low", z_of_fraction(averages, averages->bulk[0]), "nm");
    add_number(summary, "bulk_high", z_of_fraction(averages, averages->bulk[1]), "nm");
    for (int i = 0; i < num_electrodes; i++)
        add_electrode(summary, leyden_model_electrode_name(model, i), &averages->electrodes[i],
                      per_area);
    if (!pair->refusal)
        add_fluctuations(summary, pair);
    add_capacitances(summary, pair, per_area);
    return true;
}

estimate summary_result(const cell_summary *summary, const char *quantity)
{
    for (int i = 0; i < summary->num_rows; i++)
        if (strcmp(summary->rows[i].quantity, quantity) == 0)
            return summary->rows[i].result;
    return NO_RESULT;
}

/* A quantity that is held fixed has an error from rounding alone, which is nothing to remark on. */
static bool is_in_doubt(estimate result)
{
    return result.is_lower_bound && result.error > 1e-7 * fmax(fabs(result.value), 1);
}

static void print_warnings(const cell_summary *summary)
{
    char message[512];
    const char *said = NULL;
    bool in_doubt = false;
    for (const summary_row *row = summary->rows; row < summary->rows + summary->num_rows; row++) {
        in_doubt = in_doubt || is_in_doubt(row->result);
        if (!row->refusal || row->refusal == said)
            continue;
        said = row->refusal;
        snprintf(message, sizeof message, "no %s: %s", row->quantity, said);
        show_warning(message, NULL);
    }
    if (in_doubt)
        show_warning(
            "the trajectory is too short for the error bars marked *, which may be too small",
            NULL);
    const estimate found = summary_result(summary, "voltage_temperature");
    const double wanted = summary_result(summary, "temperature").value;
    if (fabs(found.value - wanted) > fmax(4 * found.error, 0.1 * wanted)) {
        snprintf(
            message, sizeof message,
            "the recorded voltage fluctuates as at %.0f K, not %.0f K, so the series is not in "
            "equilibrium and the differential capacitance is in doubt",
            found.value, wanted);
        show_warning(message, NULL);
    }
}

void print_summary(const cell_summary *summary, FILE *table)
{
    fprintf(table, "\n%-35s%-14s%12s%12s   %s\n", "quantity", "electrode", "value", "error",
            "unit");
    for (const summary_row *row = summary->rows; row < summary->rows + summary->num_rows; row++) {
        if (!isfinite(row->result.value))
            continue;
        char error[32] = "";
        if (isfinite(row->result.error))
            snprintf(error, sizeof error, "%.2g", row->result.error);
        fprintf(table, "%-35s%-14s%12.5g%12s%c  %s\n", row->quantity, row->electrode,
                row->result.value, error, is_in_doubt(row->result) ? '*' : ' ', row->unit);
    }
    fflush(table);
    print_warnings(summary);
}

void write_summary_csv(const cell_summary *summary, FILE *stream)
{
    fputs("quantity,electrode,value,error,unit,note\n", stream);
    for (const summary_row *row = summary->rows; row < summary->rows + summary->num_rows; row++) {
        fputs(row->quantity, stream);
        csv_add_text(stream, row->electrode);
        csv_add_estimate(stream, row->result, DIGITS);
        fprintf(stream, ",%s", row->unit);
        const char *doubt =
            is_in_doubt(row->result) ? "too few frames: the error may be too small" : "";
        csv_add_text(stream, row->refusal ? row->refusal : doubt);
        fputc('\n', stream);
    }
}

void write_profile_csv(const cell_averages *averages, FILE *stream)
{
    static const char *const headings[NUM_PROFILES][2] = {{"electrolyte density", "e/nm^3"},
                                                          {"electrode density", "e/nm^3"},
                                                          {"total density", "e/nm^3"},
                                                          {"potential", "V"}};
    fputs("z (nm)", stream);
    for (int i = 0; i < NUM_PROFILES; i++)
        fprintf(stream, ",%s (%s),%s error (%s)", headings[i][0], headings[i][1], headings[i][0],
                headings[i][1]);
    fputc('\n', stream);
    for (int bin = 0; bin < averages->num_bins; bin++) {
        fprintf(stream, "%.*g", DIGITS, z_of_fraction(averages, (bin + 0.5) / averages->num_bins));
        for (int i = 0; i < NUM_PROFILES; i++)
            csv_add_estimate(stream, block_average_result(&averages->profiles[bin][i]), DIGITS);
        fputc('\n', stream);
    }
}
