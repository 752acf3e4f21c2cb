/* Reads the summary that analyze wrote for a run with two electrodes. */
#include "cli/curve/run_summary.h"

#include "cli/job.h"
#include "cli/output/csv.h"
#include "cli/output/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { QUANTITY, ELECTRODE, VALUE, ERROR, UNIT, NOTE, NUM_COLUMNS };

/* Far above any result, and low enough that no product overflows. */
static const double LARGEST_VALUE = 1e12;

static const char *const HEADINGS[NUM_COLUMNS] = {"quantity", "electrode", "value",
                                                  "error",    "unit",      "note"};

typedef struct {
    csv_reader csv;
    int columns[NUM_COLUMNS];
} summary_reader;

static bool is_heading(const csv_reader *csv)
{
    for (int i = 0; i < NUM_COLUMNS; i++)
        if (csv_find_column(csv, HEADINGS[i], 0) < 0)
            return false;
    return true;
}

static bool find_heading(summary_reader *reader)
{
    csv_reader *csv = &reader->csv;
    if (!csv_find_heading(csv, is_heading))
        return false;
    for (int i = 0; i < NUM_COLUMNS; i++)
        reader->columns[i] = csv_find_column(csv, HEADINGS[i], 0);
    return csv->num_cells > 0 || FAILURE("%s is no summary of leyden analyze: it lacks the heading "
                                         "quantity,electrode,value,error,unit,note",
                                         csv->path);
}

static bool read_cell(const csv_reader *csv, int column, double *number)
{
    return !*csv_cell(csv, column) ||
           (csv_read_number(csv, column, false, number) &&
            (fabs(*number) < LARGEST_VALUE ||
             FAILURE("%s:%ld: %g is too large for a result", csv->path, csv->line, *number)));
}

static bool read_estimate(const summary_reader *reader, estimate *result)
{
    const csv_reader *csv = &reader->csv;
    const int *columns = reader->columns;
    if (!isnan(result->value))
        return FAILURE("%s:%ld: %s is given twice", csv->path, csv->line,
                       csv_cell(csv, columns[QUANTITY]));
    const bool ok = read_cell(csv, columns[VALUE], &result->value) &&
                    read_cell(csv, columns[ERROR], &result->error);
    result->is_lower_bound =
        !isnan(result->value) && csv->num_cells > columns[NOTE] && *csv_cell(csv, columns[NOTE]);
    return ok;
}

static bool keep_name(const csv_reader *csv, const char *name, char **copy)
{
    if (!is_utf8(name))
        return FAILURE("%s:%ld: the electrode's name is not UTF-8: save the file in that encoding",
                       csv->path, csv->line);
    const size_t size = strlen(name) + 1;
    *copy = allocate_array(size, 1);
    if (*copy)
        memcpy(*copy, name, size);
    return *copy != NULL;
}

/* Electrodes that share a name take its rows in turn. */
static bool read_of_electrode(const summary_reader *reader, run_summary *run, estimate *results)
{
    const csv_reader *csv = &reader->csv;
    const char *name = csv_text(csv, reader->columns[ELECTRODE]);
    for (int i = 0; i < 2; i++) {
        if (!run->names[i] && !keep_name(csv, name, &run->names[i]))
            return false;
        if (strcmp(run->names[i], name) == 0 && isnan(results[i].value))
            return read_estimate(reader, &results[i]);
    }
    return FAILURE("%s:%ld: a curve needs a cell of two electrodes, and this is a third", csv->path,
                   csv->line);
}

static bool read_row(const summary_reader *reader, run_summary *run)
{
    const csv_reader *csv = &reader->csv;
    for (int i = 0; i <= UNIT; i++)
        if (csv->num_cells <= reader->columns[i])
            return FAILURE("%s:%ld: the row ends before the column %s", csv->path, csv->line,
                           HEADINGS[i]);
    const struct {
        const char *quantity;
        estimate *result;
    } of_cell[] = {{"atoms", &run->atoms},
                   {"area", &run->area},
                   {"temperature", &run->temperature},
                   {"voltage", &run->volts},
                   {"empty_capacitance_per_area", &run->empty_capacitance},
                   {"differential_capacitance_per_area", &run->fluctuation}};
    const char *quantity = csv_cell(csv, reader->columns[QUANTITY]);
    for (size_t i = 0; i < sizeof of_cell / sizeof *of_cell; i++)
        if (strcmp(quantity, of_cell[i].quantity) == 0)
            return read_estimate(reader, of_cell[i].result);
    if (strcmp(quantity, "charge_per_area") == 0)
        return read_of_electrode(reader, run, run->charges);
    return strcmp(quantity, "drop") != 0 || read_of_electrode(reader, run, run->drops);
}

bool read_run_summary(const char *path, run_summary *run)
{
    const estimate none = {NAN, NAN, false};
    *run = (run_summary){path, {NULL, NULL}, {none, none}, {none, none}, none,
                         none, none,         none,         none,         none};
    summary_reader reader = {0};
    csv_reader *csv = &reader.csv;
    bool ok = csv_open(path, csv) && find_heading(&reader) && csv_next(csv);
    while (ok && csv->num_cells > 0)
        ok = read_row(&reader, run) && csv_next(csv);
    csv_close(csv);
    double sum = run->area.value + run->volts.value + run->empty_capacitance.value;
    for (int i = 0; i < 2; i++)
        sum += run->charges[i].value + run->drops[i].value;
    return ok && (!isnan(sum) || FAILURE("%s lacks the area, the voltage, the empty capacitance, "
                                         "or the charges and drops of two electrodes",
                                         path));
}

bool check_same_cell(const run_summary *first, const run_summary *second)
{
    for (int i = 0; i < 2; i++)
        if (strcmp(first->names[i], second->names[i]) != 0)
            return FAILURE("%s and %s are of different cells: electrode %d is \"%s\" in one and "
                           "\"%s\" in the other",
                           first->path, second->path, i + 1, first->names[i], second->names[i]);
    /* A piston changes the gap a little with the voltage, and so the empty capacitance. */
    const struct {
        const char *name;
        double first, second, tolerance;
    } traits[] = {{"number of atoms", first->atoms.value, second->atoms.value, 0},
                  {"area in nm^2", first->area.value, second->area.value, 1e-3},
                  {"empty capacitance in uF/cm^2", first->empty_capacitance.value,
                   second->empty_capacitance.value, 0.02},
                  {"temperature in K", first->temperature.value, second->temperature.value, 1e-3}};
    for (size_t i = 0; i < sizeof traits / sizeof *traits; i++)
        if (fabs(traits[i].first - traits[i].second) > traits[i].tolerance * fabs(traits[i].first))
            return FAILURE(
                "%s and %s are of different cells: the %s is %.8g in one and %.8g in the other",
                first->path, second->path, traits[i].name, traits[i].first, traits[i].second);
    return true;
}

void run_summary_free(run_summary *run)
{
    free(run->names[0]);
    free(run->names[1]);
}
