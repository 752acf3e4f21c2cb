/* The series file: each electrode's charge and potential by frame, as CSV. */
#include "cli/series.h"

#include "cli/job.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ALL_DIGITS = 17 };

/* For the caller to free. The name does not come first, so no heading starts as a formula does. */
static char *heading_of(const leyden_model *model, int electrode, bool is_potential)
{
    const char *name = leyden_model_electrode_name(model, electrode);
    const size_t size = strlen(name) + sizeof "potential of  (V)";
    char *heading = allocate_array(size, 1);
    if (heading)
        snprintf(heading, size, is_potential ? "potential of %s (V)" : "charge of %s (e)", name);
    return heading;
}

bool series_write_heading(FILE *stream, const leyden_model *model)
{
    fputs("frame,step,energy (kJ/mol)", stream);
    for (int i = 0; i < 2 * leyden_model_num_electrodes(model); i++) {
        char *heading = heading_of(model, i / 2, i % 2 == 1);
        if (!heading)
            return false;
        csv_add_text(stream, heading);
        free(heading);
    }
    fputc('\n', stream);
    return true;
}

void series_write_row(FILE *stream, const input_files *inputs, double energy,
                      const observables *observed)
{
    fprintf(stream, "%d,", inputs->frame);
    if (inputs->step >= 0)
        fprintf(stream, "%" PRId64, inputs->step);
    csv_add_number(stream, energy, ALL_DIGITS);
    for (int i = 0; i < observed->num_electrodes; i++) {
        csv_add_number(stream, observed->charges[i], ALL_DIGITS);
        csv_add_number(stream, observed->volts[i], ALL_DIGITS);
    }
    fputc('\n', stream);
}

static bool find_value_columns(series_reader *series, const leyden_model *model)
{
    const csv_reader *csv = &series->csv;
    const int count = leyden_model_num_electrodes(model);
    for (int i = 0; i < series->num_values; i++) {
        char *heading = heading_of(model, i % count, i >= count);
        if (!heading)
            return false;
        int column = csv_find_column(csv, heading, 0);
        /* Electrodes that share a name take its columns in turn. */
        for (int j = 0; j < i; j++)
            if (column == series->value_columns[j])
                column = csv_find_column(csv, heading, column + 1);
        series->value_columns[i] = column;
        if (column < 0)
            record_failure("%s:%ld: there is no column \"%s\"", csv->path, csv->line, heading);
        free(heading);
        if (column < 0)
            return false;
    }
    return true;
}

static bool next_row(series_reader *series)
{
    csv_reader *csv = &series->csv;
    return csv_next(csv) && (csv->num_cells == 0 || csv->num_cells == series->num_columns ||
                             FAILURE("%s:%ld: the row has %d cells, and the heading %d", csv->path,
                                     csv->line, csv->num_cells, series->num_columns));
}

static bool is_heading(const csv_reader *csv)
{
    return csv->num_cells > 1 &&
           (csv_find_column(csv, "frame", 0) >= 0 || csv_find_column(csv, "step", 0) >= 0);
}

static bool find_heading(csv_reader *csv)
{
    return csv_find_heading(csv, is_heading) &&
           (csv->num_cells > 0 ||
            FAILURE("%s needs a heading with a column \"frame\" or \"step\", and commas, "
                    "semicolons or tabs between its columns",
                    csv->path));
}

/* Moves from the heading to the first row. */
static bool find_key_column(series_reader *series, bool prefers_steps)
{
    const csv_reader *csv = &series->csv;
    series->num_columns = csv->num_cells;
    const int frame_column = csv_find_column(csv, "frame", 0);
    const int step_column = csv_find_column(csv, "step", 0);
    if (!next_row(series))
        return false;
    if (csv->num_cells == 0)
        return FAILURE("%s has no rows", csv->path);
    series->by_step = prefers_steps && step_column >= 0 && *csv_cell(csv, step_column);
    series->key_column = series->by_step ? step_column : frame_column;
    return series->key_column >= 0 ||
           FAILURE("%s needs a column \"frame\", or a column \"step\" and a trajectory with steps",
                   csv->path);
}

bool series_open(const char *path, const input_files *inputs, series_reader *series)
{
    *series = (series_reader){.num_values = 2 * leyden_model_num_electrodes(inputs->model)};
    csv_reader *csv = &series->csv;
    series->value_columns = allocate_array((size_t)series->num_values, sizeof(int));
    return series->value_columns && csv_open(path, csv) && find_heading(csv) &&
           find_value_columns(series, inputs->model) && find_key_column(series, inputs->step >= 0);
}

static bool read_values(const series_reader *series, double *values)
{
    for (int i = 0; i < series->num_values; i++)
        if (!csv_read_number(&series->csv, series->value_columns[i], false, &values[i]))
            return false;
    return true;
}

bool series_read(series_reader *series, const input_files *inputs, double *values)
{
    const csv_reader *csv = &series->csv;
    const int64_t wanted = series->by_step ? inputs->step : inputs->frame;
    for (;;) {
        double key = INFINITY;
        if (csv->num_cells > 0 && !csv_read_number(csv, series->key_column, true, &key))
            return false;
        if (key > (double)wanted)
            return FAILURE("%s:%ld: there is no row for %s %" PRId64, csv->path, csv->line,
                           series->by_step ? "step" : "frame", wanted);
        if (key == (double)wanted)
            break;
        if (!next_row(series))
            return false;
    }
    return read_values(series, values);
}

/* A heading's name ends before its last word, which is the unit. */
static bool name_one_electrode(const char *first, const char *second)
{
    const char *ends[2] = {strrchr(first, ' '), strrchr(second, ' ')};
    const size_t length = ends[0] ? (size_t)(ends[0] - first) : strlen(first);
    return length == (ends[1] ? (size_t)(ends[1] - second) : strlen(second)) &&
           strncasecmp(first, second, length) == 0;
}

static bool find_pair_columns(series_reader *series)
{
    const csv_reader *csv = &series->csv;
    static const char *const starts[2] = {"charge of ", "potential of "};
    int counts[2] = {0}, *columns = series->value_columns;
    const char *cell = csv_cell(csv, 0), *names[4] = {"", "", "", ""};
    for (int i = 0; i < csv->num_cells; i++, cell += strlen(cell) + 1)
        for (int kind = 0; kind < 2; kind++)
            if (strncasecmp(cell, starts[kind], strlen(starts[kind])) == 0 && counts[kind]++ < 2) {
                columns[2 * kind + counts[kind] - 1] = i;
                names[2 * kind + counts[kind] - 1] = cell + strlen(starts[kind]);
            }
    if (counts[0] != 2 || counts[1] != 2)
        return FAILURE("%s has %d columns \"charge of\" and %d \"potential of\": it needs those of "
                       "two electrodes",
                       csv->path, counts[0], counts[1]);
    if (name_one_electrode(names[0], names[2]) && name_one_electrode(names[1], names[3]))
        return true;
    /* The potentials may come in the other order. */
    const int first = columns[2];
    columns[2] = columns[3];
    columns[3] = first;
    return (name_one_electrode(names[0], names[3]) && name_one_electrode(names[1], names[2])) ||
           FAILURE("the columns \"charge of\" and \"potential of\" in %s name different electrodes",
                   csv->path);
}

bool series_open_pair(const char *path, series_reader *series)
{
    *series = (series_reader){.num_values = 4};
    csv_reader *csv = &series->csv;
    series->value_columns = allocate_array((size_t)series->num_values, sizeof(int));
    return series->value_columns && csv_open(path, csv) && find_heading(csv) &&
           find_pair_columns(series) && find_key_column(series, true);
}

bool series_take_row(series_reader *series, double *key, double *values)
{
    return csv_read_number(&series->csv, series->key_column, true, key) &&
           read_values(series, values) && next_row(series);
}

void series_close(series_reader *series)
{
    csv_close(&series->csv);
    free(series->value_columns);
}
