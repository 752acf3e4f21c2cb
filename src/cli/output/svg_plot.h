/* The parts of a line plot in SVG: scales, axes with ticks, and text. Lengths are in points. */
#ifndef LEYDEN_CLI_OUTPUT_SVG_PLOT_H
#define LEYDEN_CLI_OUTPUT_SVG_PLOT_H

#include "cli/analyze/block_average.h"

#include <stdio.h>

/* Maps the values from `low` to `high` onto the page from `start` to `end`. */
typedef struct {
    double low, high;
    double start, end;
} plot_scale;

typedef struct {
    plot_scale x, y;
} plot_panel;

/* The second and third kinds are for a scale that holds logarithms to base 2. */
typedef enum { TICKS_LINEAR, TICKS_LOGARITHMIC, TICKS_DOUBLING, TICKS_WHOLE } plot_ticks;

/* Starts a white page, which the caller ends with </svg>. The title is SVG text. */
void plot_begin(FILE *stream, int width, int height, const char *title);

double plot_place(const plot_scale *scale, double value);

/* The frame, with ticks on all sides and numbers on the left. The titles are SVG text; without one
 * for x, that axis has no numbers either. */
void plot_axes(FILE *stream, const plot_panel *panel, const char *x_title, const char *y_title);

void plot_axes_with(FILE *stream, const plot_panel *panel, plot_ticks x_ticks, plot_ticks y_ticks,
                    const char *x_title, const char *y_title);

/* Writes at most so many characters, escaped so that they stay text, and returns their number. A
 * NULL stream only counts. The text must be UTF-8, as all text from libyaml and Jansson is. */
int plot_put_text(FILE *stream, const char *text, int max_characters);

/* "1.23 ± 0.04", with the digits that the error leaves. */
void plot_put_estimate(FILE *stream, estimate result);

#endif
