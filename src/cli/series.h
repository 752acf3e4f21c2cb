/* The series file: each electrode's charge and potential by frame, as CSV. */
#ifndef LEYDEN_CLI_SERIES_H
#define LEYDEN_CLI_SERIES_H

#include "cli/output/csv.h"
#include "cli/output/report.h"

bool series_write_heading(FILE *stream, const leyden_model *model);

/* @param energy  kJ/mol */
void series_write_row(FILE *stream, const input_files *inputs, double energy,
                      const observables *observed);

typedef struct {
    csv_reader csv;
    int num_columns;
    int key_column; /* the step's if both files have steps, and otherwise the frame's */
    bool by_step;
    int num_values;
    int *value_columns; /* each electrode's charge, then each one's potential */
} series_reader;

/* Call series_close() after failure too. */
bool series_open(const char *path, const input_files *inputs, series_reader *series);

/* Moves on to the row of the present frame.
 * @param values  each electrode's charge in e, then each one's potential in V */
bool series_read(series_reader *series, const input_files *inputs, double *values);

/* Without a model, for a file of two electrodes. Call series_close() after failure too. */
bool series_open_pair(const char *path, series_reader *series);

/* Reads the present row's step or frame and its values, and moves on. Rows are left while the
 * reader's csv.num_cells is positive. */
bool series_take_row(series_reader *series, double *key, double *values);

void series_close(series_reader *series);

#endif
