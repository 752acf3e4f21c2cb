/* The numbers that analyze ends with, its two tables as CSV, and its figure. */
#ifndef LEYDEN_CLI_ANALYZE_CELL_SUMMARY_H
#define LEYDEN_CLI_ANALYZE_CELL_SUMMARY_H

#include "cli/analyze/capacitance.h"
#include "cli/analyze/cell_structure.h"

#include <stdio.h>

typedef struct {
    const char *quantity;
    const char *electrode; /* its name; empty for the whole cell */
    estimate result;       /* NaN where there is none */
    const char *unit;
    const char *refusal; /* why there is no result, or NULL */
} summary_row;

typedef struct {
    int num_rows;
    summary_row *rows; /* for the caller to free */
} cell_summary;

/* The two electrodes whose capacitance is measured. */
typedef struct {
    const char *refusal; /* why the model has no such pair, or NULL */
    int electrodes[2];
    cell_series series;
    block_average charge, volts;
    block_average poisson_volts;     /* the difference of the two drops */
    block_average empty_capacitance; /* e/V */
} electrode_pair;

bool summarise(const leyden_model *model, const cell_averages *averages, const electrode_pair *pair,
               cell_summary *summary);

/* The result for the whole cell, or NaN. */
estimate summary_result(const cell_summary *summary, const char *quantity);

/* For people, with a warning for each result that is missing or in doubt. */
void print_summary(const cell_summary *summary, FILE *table);

void write_summary_csv(const cell_summary *summary, FILE *stream);
void write_profile_csv(const cell_averages *averages, FILE *stream);

/* Draws the profiles across the cell, one journal column wide, as SVG. */
void write_figure(const leyden_model *model, const cell_averages *averages,
                  const cell_structure *structure, const cell_summary *summary, FILE *stream);

#endif
