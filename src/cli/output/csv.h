/* Writes the cells of a CSV file, and reads its records. */
#ifndef LEYDEN_CLI_OUTPUT_CSV_H
#define LEYDEN_CLI_OUTPUT_CSV_H

#include "cli/analyze/block_average.h"

#include <stdbool.h>
#include <stdio.h>

/* Writes a comma, and a cell that stays text: quoted if it must be, and after an apostrophe if a
 * spreadsheet would take it for a formula. */
void csv_add_text(FILE *stream, const char *text);

/* Writes a comma, and the value with so many significant digits if it is finite. */
void csv_add_number(FILE *stream, double value, int digits);

/* Writes two such cells: the value and its error. */
void csv_add_estimate(FILE *stream, estimate result, int digits);

typedef struct {
    FILE *stream;
    const char *path;
    long line; /* on which the present record starts, from 1 */
    long next_line;
    int num_cells; /* 0 at the end of the file */
    char *text;    /* the cells, each with a null after it */
    char *record;  /* as the file has it */
    char separator;
    bool follows_return;
} csv_reader;

/* Call csv_close() after failure too. */
bool csv_open(const char *path, csv_reader *reader);

/* Moves to the next record. Passes over lines of empty cells, and those that start with #. */
bool csv_next(csv_reader *reader);

/* Moves to the first record that is a heading when it is divided at commas, semicolons or tabs, and
 * keeps that separator. If the file has none, it ends with no cells. */
bool csv_find_heading(csv_reader *reader, bool (*is_heading)(const csv_reader *reader));

/* Of the present record, without quotes or the blanks around it. */
const char *csv_cell(const csv_reader *reader, int index);

/* The same, without the apostrophe that csv_add_text() may have put before it. */
const char *csv_text(const csv_reader *reader, int index);

/* The first column of that heading from `start` on, or else in another letter case, or -1. */
int csv_find_column(const csv_reader *csv, const char *heading, int start);

/* Where commas do not divide the cells, a value may have one for its decimal point. In a step it
 * could only mark thousands. */
bool csv_read_number(const csv_reader *csv, int column, bool is_whole, double *number);

void csv_close(csv_reader *reader);

#endif
