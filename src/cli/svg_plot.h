/* The parts of a line plot in SVG: scales, axes with ticks, and text. Lengths are in points. */
#ifndef LEYDEN_CLI_SVG_PLOT_H
#define LEYDEN_CLI_SVG_PLOT_H

#include "block_average.h"

#include <stdio.h>

/* Maps the values from `low` to `high` onto the page from `start` to `end`. */
typedef struct {
    double low, high;
    double start, end;
} plot_scale;

typedef struct {
    plot_scale x, y;
} plot_panel;

double plot_place(const plot_scale *scale, double value);

/* The frame, with ticks on all sides and numbers on the left. The titles are SVG text; without one
 * for x, that axis has no numbers either. */
void plot_axes(FILE *stream, const plot_panel *panel, const char *x_title, const char *y_title);

/* At most so many characters of any text, so that it stays text. Returns how many it wrote; a NULL
 * stream only counts. */
int plot_put_text(FILE *stream, const char *text, int max_characters);

/* "1.23 ± 0.04", with the digits that the error leaves. */
void plot_put_estimate(FILE *stream, estimate result);

#endif
