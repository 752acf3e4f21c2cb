/* A panel of points with error bars, in a figure that is one journal column wide. */
#ifndef LEYDEN_CLI_OUTPUT_POINT_PLOT_H
#define LEYDEN_CLI_OUTPUT_POINT_PLOT_H

#include "cli/output/svg_plot.h"

enum { POINT_PLOT_WIDTH = 244, POINT_PLOT_HEIGHT = 150 };

/* One without a finite y is left out. */
typedef struct {
    estimate x, y;
} plot_point;

typedef struct {
    const char *name; /* plain text in UTF-8 */
    bool has_markers, has_line;
    int count;
    const plot_point *points;
} point_set;

/* Draws two sets, with their key above them, and takes POINT_PLOT_HEIGHT from `top` down. The
 * titles are SVG text. */
void plot_point_sets(FILE *stream, int top, const point_set sets[2], plot_ticks x_ticks,
                     const char *x_title, const char *y_title);

/* A line of text below a panel: "label value ± error unit". The label is plain text. */
void plot_statement(FILE *stream, int y, const char *label, estimate result, const char *unit);

#endif
