/* Reads the summary that analyze wrote for a run with two electrodes. */
#include "cli/curve/run_summary.h"

#include "cli/job.h"
#include "cli/output/csv.h"
#include "cli/output/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { QUANTITY, ELECTRODE, VALUE, ERROR, UNIT, NOTE, NUM_COLUMNS };

/* Far above any result, and low enough that no product overflows. */
static const double LARGEST_VALUE = 1e12;

static bool is_heading(const csv_reader *csv)
{
    static const char *const headings[NUM_COLUMNS] = {"quantity", "electrode", "value",
                                                      "error",    "unit",      "note"};
    bool is_same = csv->num_cells >= NUM_COLUMNS;
    for (int i = 0; is_same && i < NUM_COLUMNS; i++)
        is_same = strcasecmp(csv_cell(csv, i), headings[i]) == 0;
    return is_same;
}

static bool find_heading(csv_reader *csv)
{
    return csv_find_heading(csv, is_heading) &&
           (csv->num_cells > 0 ||
            FAILURE("%s is no summary of leyden analyze: it lacks the heading "
                    "quantity,electrode,value,error,unit,note",
                    csv->path));
}

static bool read_cell(const csv_reader *csv, int column, double *number)
{
    return !*csv_cell(csv, column) ||
           (csv_read_number(csv, column, false, number) &&
            (fabs(*number) < LARGEST_VALUE ||
             FAILURE("%s:%ld: %g is too large for a result", csv->path, csv->line, *number)));
}

static bool read_estimate(const csv_reader *csv, estimate *result)
{
    if (!isnan(result->value))
        return FAILURE("%s:%ld: %s is given twice", csv->path, csv->line, csv_cell(csv, QUANTITY));
    const bool ok = read_cell(csv, VALUE, &result->value) && read_cell(csv, ERROR, &result->error);
    result->is_lower_bound = !isnan(result->value) && csv->num_cells > NOTE && *csv_cell(csv, NOTE);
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
static bool read_of_electrode(const csv_reader *csv, run_summary *run, estimate *results)
{
    const char *name = csv_cell(csv, ELECTRODE);
    if (name[0] == '\'' && name[1] && strchr("=+-@", name[1]))
        name++; /* csv_add_text() put the apostrophe there */
    for (int i = 0; i < 2; i++) {
        if (!run->names[i] && !keep_name(csv, name, &run->names[i]))
            return false;
        if (strcmp(run->names[i], name) == 0 && isnan(results[i].value))
            return read_estimate(csv, &results[i]);
    }
    return FAILURE("%s:%ld: a curve needs a cell of two electrodes, and this is a third", csv->path,
                   csv->line);
}

static bool read_row(const csv_reader *csv, run_summary *run)
{
    if (csv->num_cells <= UNIT)
        return FAILURE("%s:%ld: the row has %d cells, and the heading %d", csv->path, csv->line,
                       csv->num_cells, NUM_COLUMNS);
    const struct {
        const char *quantity;
        estimate *result;
    } of_cell[] = {{"atoms", &run->atoms},
                   {"area", &run->area},
                   {"temperature", &run->temperature},
                   {"voltage", &run->volts},
                   {"empty_capacitance_per_area", &run->empty_capacitance},
                   {"differential_capacitance_per_area", &run->fluctuation}};
    const char *quantity = csv_cell(csv, QUANTITY);
    for (size_t i = 0; i < sizeof of_cell / sizeof *of_cell; i++)
        if (strcmp(quantity, of_cell[i].quantity) == 0)
            return read_estimate(csv, of_cell[i].result);
    if (strcmp(quantity, "charge_per_area") == 0)
        return read_of_electrode(csv, run, run->charges);
    return strcmp(quantity, "drop") != 0 || read_of_electrode(csv, run, run->drops);
}

bool read_run_summary(const char *path, run_summary *run)
{
    const estimate none = {NAN, NAN, false};
    *run = (run_summary){path, {NULL, NULL}, {none, none}, {none, none}, none,
                         none, none,         none,         none,         none};
    csv_reader csv;
    bool ok = csv_open(path, &csv) && find_heading(&csv) && csv_next(&csv);
    while (ok && csv.num_cells > 0)
        ok = read_row(&csv, run) && csv_next(&csv);
    csv_close(&csv);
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
