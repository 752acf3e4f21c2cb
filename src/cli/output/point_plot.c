/* A panel of points with error bars, in a figure that is one journal column wide. */
#include "cli/output/point_plot.h"

#include <math.h>

enum { LEFT = 42, RIGHT = POINT_PLOT_WIDTH - 8, KEY_HEIGHT = 16, AXIS_HEIGHT = 28 };
enum { MAX_NAME_LENGTH = 22, MAX_LABEL_LENGTH = 40 };

static double error_bar(estimate value)
{
    return isfinite(value.error) ? value.error : 0;
}

static void widen(plot_scale *scale, estimate value)
{
    scale->low = fmin(scale->low, value.value - error_bar(value));
    scale->high = fmax(scale->high, value.value + error_bar(value));
}

static void add_margins(plot_scale *scale)
{
    if (scale->low > scale->high)
        scale->low = scale->high = 0;
    const double least = 1e-6 * fmax(fabs(scale->high), 1e-3);
    const double margin = fmax(0.06 * (scale->high - scale->low), least);
    scale->low -= margin;
    scale->high += margin;
}

/* The two sets differ in shape too, for print without colour. */
static void draw_marker(FILE *stream, int set, double x, double y)
{
    if (set == 0)
        fprintf(stream, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"1.8\"/>\n", x, y);
    else
        fprintf(stream, "<path d=\"M%.2f %.2fh3.4v3.4h-3.4z\" fill=\"white\"/>\n", x - 1.7,
                y - 1.7);
}

static void draw_set(FILE *stream, const plot_panel *panel, const point_set *set, int index)
{
    const plot_point *end = set->points + set->count;
    if (set->has_line) {
        fputs("<polyline fill=\"none\" points=\"", stream);
        for (const plot_point *point = set->points; point < end; point++)
            if (isfinite(point->y.value))
                fprintf(stream, "%.2f,%.2f ", plot_place(&panel->x, point->x.value),
                        plot_place(&panel->y, point->y.value));
        fputs("\"/>\n", stream);
    }
    for (const plot_point *point = set->points; set->has_markers && point < end; point++) {
        if (!isfinite(point->y.value))
            continue;
        const double x = plot_place(&panel->x, point->x.value);
        const double y = plot_place(&panel->y, point->y.value);
        const double dx = plot_place(&panel->x, point->x.value + error_bar(point->x)) - x;
        const double dy = plot_place(&panel->y, point->y.value + error_bar(point->y)) - y;
        fprintf(stream, "<path d=\"M%.2f %.2fh%.2fM%.2f %.2fv%.2f\"/>\n", x - dx, y, 2 * dx, x,
                y - dy, 2 * dy);
        draw_marker(stream, index, x, y);
    }
}

static void draw_key(FILE *stream, int y, const point_set *set, int index)
{
    const int x = LEFT + index * (RIGHT - LEFT) / 2;
    if (set->has_line)
        fprintf(stream, "<path d=\"M%d %dh10\"/>\n", x, y);
    if (set->has_markers)
        draw_marker(stream, index, x + 5, y);
    fprintf(stream, "<text x=\"%d\" y=\"%.1f\" font-size=\"7\" fill=\"black\" stroke=\"none\">",
            x + 13, y + 2.5);
    plot_put_text(stream, set->name, MAX_NAME_LENGTH);
    fputs("</text>\n", stream);
}

void plot_point_sets(FILE *stream, int top, const point_set sets[2], plot_ticks x_ticks,
                     const char *x_title, const char *y_title)
{
    static const char *const colours[2] = {"#0072B2", "#D55E00"};
    plot_panel panel = {{INFINITY, -INFINITY, LEFT, RIGHT},
                        {0, 0, top + POINT_PLOT_HEIGHT - AXIS_HEIGHT, top + KEY_HEIGHT}};
    for (int s = 0; s < 2; s++)
        for (int i = 0; i < sets[s].count; i++)
            if (isfinite(sets[s].points[i].y.value)) {
                widen(&panel.x, sets[s].points[i].x);
                widen(&panel.y, sets[s].points[i].y);
            }
    add_margins(&panel.x);
    add_margins(&panel.y);
    fprintf(stream, "<path d=\"M%d %.2fH%d\" stroke=\"#BBBBBB\" stroke-width=\"0.4\"/>\n", LEFT,
            plot_place(&panel.y, 0), RIGHT);
    for (int s = 0; s < 2; s++) {
        fprintf(stream, "<g fill=\"%s\" stroke=\"%s\" stroke-width=\"0.7\">\n", colours[s],
                colours[s]);
        draw_set(stream, &panel, &sets[s], s);
        draw_key(stream, top + KEY_HEIGHT / 2, &sets[s], s);
        fputs("</g>\n", stream);
    }
    plot_axes_with(stream, &panel, x_ticks, TICKS_LINEAR, x_title, y_title);
}

void plot_statement(FILE *stream, int y, const char *label, estimate result, const char *unit)
{
    fprintf(stream, "<text x=\"%d\" y=\"%d\" font-size=\"7\">", LEFT, y);
    plot_put_text(stream, label, MAX_LABEL_LENGTH);
    fputs(": ", stream);
    plot_put_estimate(stream, result);
    fprintf(stream, " %s</text>\n", unit);
}
