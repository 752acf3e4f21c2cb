/* A sweep as SVG: time, speed-up and efficiency, and under them each run's ranks by stage. */
#include "cli/output/svg_plot.h"
#include "cli/scaling/sweep.h"

#include <math.h>

/* Points. A cell holds a panel with its numbers and titles. */
enum {
    WIDTH = 510,
    HEADING_HEIGHT = 32,
    LINE_HEIGHT = 10,
    LEFT = 36,
    CURVE_COLUMNS = 3,
    CURVE_HEIGHT = 120,
    BAR_COLUMNS = 4,
    BAR_TOP = 26,
    BAR_HEIGHT = 80,
    AXIS_HEIGHT = 28,
    KEY_COLUMNS = 5,
    MAX_NAME_LENGTH = 48
};

typedef enum { TIME, SPEED_UP, EFFICIENCY, NUM_CURVES } curve;

static const char *const link_colours[] = {"#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00"};
static const char *const stage_colours[] = {"#999933", "#661100", "#88CCEE", "#332288", "#6699CC",
                                            "#44AA99", "#117733", "#AADD88", "#DDCC77", "#882255",
                                            "#CC6677", "#AA4499", "#EE7733"};
#define IDEAL_STYLE "stroke=\"#888888\" stroke-width=\"0.6\" stroke-dasharray=\"1 1.5\""

/* Series 0 is the measured one. */
static const char *series_colour(int series)
{
    return series == 0
               ? "black"
               : link_colours[(size_t)(series - 1) % (sizeof link_colours / sizeof *link_colours)];
}

/* Waits are grey. */
static const char *stage_colour(int stage)
{
    size_t index = 0;
    for (int earlier = 0; earlier < stage; earlier++)
        index += is_waiting_stage(earlier) == is_waiting_stage(stage);
    if (is_waiting_stage(stage))
        return index == 0 ? "#AAAAAA" : "#DDDDDD";
    return stage_colours[index % (sizeof stage_colours / sizeof *stage_colours)];
}

static double ordinate(const sweep_run *run, curve shown)
{
    return shown == TIME       ? log2(run->ms)
           : shown == SPEED_UP ? log2(run->speed_up)
                               : 100 * run->efficiency;
}

static double ideal_ordinate(const scaling_sweep *sweep, const sweep_run *run, curve shown)
{
    const sweep_run *base = sweep->runs;
    const double gain = (double)run->workers / base->workers;
    const sweep_run ideal = {
        .ms = sweep->is_weak ? base->ms : base->ms / gain, .speed_up = gain, .efficiency = 1};
    return ordinate(&ideal, shown);
}

static void widen(plot_scale *scale, double value, double margin)
{
    scale->low = fmin(scale->low, value - margin);
    scale->high = fmax(scale->high, value + margin);
}

static plot_panel fit_curves(const scaling_sweep *sweep, curve shown)
{
    plot_panel panel = {{INFINITY, -INFINITY, LEFT, (double)WIDTH / CURVE_COLUMNS - 6},
                        {INFINITY, -INFINITY, CURVE_HEIGHT, 0}};
    for (const sweep_run *run = sweep->runs; run < sweep->runs + sweep->num_runs; run++) {
        widen(&panel.x, log2(run->workers), 0.25);
        widen(&panel.y, ordinate(run, shown), shown == EFFICIENCY ? 8 : 0.3);
        widen(&panel.y, ideal_ordinate(sweep, run, shown), shown == EFFICIENCY ? 8 : 0.3);
    }
    if (shown == EFFICIENCY)
        panel.y.low = 0;
    return panel;
}

/* Projections are dashed, and their markers hollow. */
static void draw_segment(FILE *stream, int series, const double from[2], const double to[2])
{
    fprintf(stream, "<path d=\"M%.2f %.2fL%.2f %.2f\" stroke=\"%s\" stroke-width=\"0.9\"%s/>\n",
            from[0], from[1], to[0], to[1], series_colour(series),
            series > 0 ? " stroke-dasharray=\"3 2\"" : "");
}

static void draw_marker(FILE *stream, int series, const double at[2])
{
    fprintf(stream,
            "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%s\" fill=\"%s\" stroke=\"%s\" "
            "stroke-width=\"0.8\"/>\n",
            at[0], at[1], series > 0 ? "2.6" : "1.6", series > 0 ? "none" : "black",
            series_colour(series));
}

static void draw_curves(const scaling_sweep *sweep, curve shown, FILE *stream)
{
    static const char *const titles[NUM_CURVES] = {"time of one evaluation (ms)", "speed-up",
                                                   "efficiency (%)"};
    const plot_panel panel = fit_curves(sweep, shown);
    const sweep_run *end = sweep->runs + sweep->num_runs;
    fprintf(stream, "<g transform=\"translate(%d %d)\">\n<path d=\"",
            (int)shown * WIDTH / CURVE_COLUMNS, HEADING_HEIGHT);
    const sweep_run *extremes[2] = {sweep->runs, sweep->runs};
    for (const sweep_run *run = sweep->runs; run < end; run++) {
        extremes[0] = run->workers < extremes[0]->workers ? run : extremes[0];
        extremes[1] = run->workers > extremes[1]->workers ? run : extremes[1];
    }
    for (int i = 0; i < 2; i++)
        fprintf(stream, "%c%.2f %.2f", i == 0 ? 'M' : 'L',
                plot_place(&panel.x, log2(extremes[i]->workers)),
                plot_place(&panel.y, ideal_ordinate(sweep, extremes[i], shown)));
    fputs("\" " IDEAL_STYLE "/>\n", stream);

    int series = -1;
    double before[2] = {0, 0};
    for (const sweep_run *run = sweep->runs; run < end; run++) {
        const double at[2] = {plot_place(&panel.x, log2(run->workers)),
                              plot_place(&panel.y, ordinate(run, shown))};
        if (starts_series(sweep, run))
            series++;
        else
            draw_segment(stream, series, before, at);
        draw_marker(stream, series, at);
        before[0] = at[0];
        before[1] = at[1];
    }
    const plot_ticks ticks[NUM_CURVES] = {TICKS_LOGARITHMIC, TICKS_DOUBLING, TICKS_LINEAR};
    plot_axes_with(stream, &panel, TICKS_DOUBLING, ticks[shown], "workers",
                   shown == SPEED_UP && sweep->is_weak ? "scaled speed-up" : titles[shown]);
    fputs("</g>\n", stream);
}

/* Each of the parts from here on starts at `top` and returns where it ends. A NULL stream only
 * measures. */
static int draw_series_keys(const scaling_sweep *sweep, int top, FILE *stream)
{
    int series = 0;
    for (const sweep_run *run = sweep->runs; run < sweep->runs + sweep->num_runs; run++) {
        if (!starts_series(sweep, run))
            continue;
        const int y = top + LINE_HEIGHT * ++series;
        if (!stream)
            continue;
        draw_segment(stream, series - 1, (double[]){LEFT, y - 2.5}, (double[]){LEFT + 18, y - 2.5});
        draw_marker(stream, series - 1, (double[]){LEFT + 9, y - 2.5});
        fprintf(stream, "<text x=\"%d\" y=\"%d\">%s", LEFT + 22, y,
                is_projected(run) ? "projection for the link " : "measured");
        plot_put_text(stream, run->link.name, MAX_NAME_LENGTH);
        if (is_projected(run))
            fprintf(stream, ": %g &#xB5;s a step, %g GB/s", run->link.latency_us,
                    run->link.gb_per_second);
        fputs("</text>\n", stream);
    }
    if (stream)
        fprintf(stream,
                "<path d=\"M%d %.1fh18\" " IDEAL_STYLE "/>\n<text x=\"%d\" y=\"%d\">ideal</text>\n",
                LEFT + 72, top + LINE_HEIGHT - 2.5, LEFT + 94, top + LINE_HEIGHT);
    return top + LINE_HEIGHT * series + 6;
}

static double tallest_bar(const rank_stages *times)
{
    double tallest = 1e-6;
    for (int rank = 0; rank < times->num_ranks; rank++) {
        double total = 0;
        for (int stage = 0; stage < times->num_stages; stage++)
            total += stages_of_rank(times, rank)[stage];
        tallest = fmax(tallest, total);
    }
    return tallest;
}

/* The work is at the bottom, so that the imbalance shows where the grey begins. */
static void draw_bar(const plot_panel *panel, const rank_stages *times, int rank, FILE *stream)
{
    const double left = plot_place(&panel->x, rank - 0.4),
                 right = plot_place(&panel->x, rank + 0.4);
    double total = 0;
    for (int i = 0; i < 2 * times->num_stages; i++) {
        const int stage = i % times->num_stages;
        const double ms = stages_of_rank(times, rank)[stage];
        if (ms == 0 || is_waiting_stage(stage) != (i >= times->num_stages))
            continue;
        const double bottom = plot_place(&panel->y, total), top = plot_place(&panel->y, total + ms);
        fprintf(stream,
                "<rect x=\"%.3f\" y=\"%.2f\" width=\"%.3f\" height=\"%.2f\" fill=\"%s\"/>\n", left,
                top, right - left, bottom - top, stage_colour(stage));
        total += ms;
    }
}

static void draw_ranks(const sweep_run *run, FILE *stream)
{
    const rank_stages *times = &run->stages;
    const plot_panel panel = {{-0.7, times->num_ranks - 0.3, LEFT, (double)WIDTH / BAR_COLUMNS - 4},
                              {0, 1.06 * tallest_bar(times), BAR_TOP + BAR_HEIGHT, BAR_TOP}};
    const double middle = (panel.x.start + panel.x.end) / 2;
    fprintf(stream, "<text x=\"%.2f\" y=\"%d\" text-anchor=\"middle\">%d worker%s, %s</text>\n",
            middle, BAR_TOP - 13, run->workers, run->workers == 1 ? "" : "s",
            is_projected(run) ? "projected" : "measured");
    fprintf(stream, "<text x=\"%.2f\" y=\"%d\" text-anchor=\"middle\" font-size=\"7\">", middle,
            BAR_TOP - 4);
    fprintf(stream, "imbalance %.0f%%</text>\n", 100 * imbalance_of(times));
    for (int rank = 0; rank < times->num_ranks; rank++)
        draw_bar(&panel, times, rank, stream);
    plot_axes_with(stream, &panel, TICKS_WHOLE, TICKS_LINEAR, "rank",
                   is_projected(run) ? "projected ms" : "ms");
}

/* Each series starts a row of their own. */
static int draw_bars(const scaling_sweep *sweep, int top, FILE *stream)
{
    const int row_height = BAR_TOP + BAR_HEIGHT + AXIS_HEIGHT;
    int column = 0;
    for (const sweep_run *run = sweep->runs; run < sweep->runs + sweep->num_runs; run++) {
        if (repeats_stages(sweep, run))
            continue;
        if (column == BAR_COLUMNS || (column > 0 && starts_series(sweep, run))) {
            column = 0;
            top += row_height;
        }
        if (stream) {
            fprintf(stream, "<g transform=\"translate(%d %d)\">\n", column * WIDTH / BAR_COLUMNS,
                    top);
            draw_ranks(run, stream);
            fputs("</g>\n", stream);
        }
        column++;
    }
    return top + row_height;
}

static int draw_stage_keys(const scaling_sweep *sweep, int top, FILE *stream)
{
    int count = 0;
    for (int stage = 0; leyden_stage_name(stage); stage++) {
        bool is_shown = false;
        for (int i = 0; i < sweep->num_runs; i++)
            is_shown |= stage_took_time(&sweep->runs[i].stages, stage);
        if (!is_shown)
            continue;
        const int x = LEFT + count % KEY_COLUMNS * (WIDTH - LEFT) / KEY_COLUMNS,
                  y = top + (count / KEY_COLUMNS + 1) * LINE_HEIGHT;
        if (stream)
            fprintf(stream,
                    "<rect x=\"%d\" y=\"%d\" width=\"9\" height=\"6\" fill=\"%s\"/>\n<text "
                    "x=\"%d\" y=\"%d\" font-size=\"7\">%s%s</text>\n",
                    x, y - 6, stage_colour(stage), x + 12, y, leyden_stage_name(stage),
                    is_waiting_stage(stage) ? ", with waits" : "");
        count++;
    }
    return top + (count + KEY_COLUMNS - 1) / KEY_COLUMNS * LINE_HEIGHT + 6;
}

static int draw_lower_parts(const scaling_sweep *sweep, FILE *stream)
{
    const int top = HEADING_HEIGHT + CURVE_HEIGHT + AXIS_HEIGHT - 4;
    return draw_stage_keys(sweep, draw_bars(sweep, draw_series_keys(sweep, top, stream), stream),
                           stream);
}

static void draw_heading(const scaling_sweep *sweep, FILE *stream)
{
    const sweep_run *base = sweep->runs;
    fprintf(stream, "<text x=\"%d\" y=\"13\" font-size=\"10\">%s scaling of ", LEFT,
            sweep->is_weak ? "Weak" : "Strong");
    plot_put_text(stream, base->system, MAX_NAME_LENGTH);
    fprintf(stream, "%s</text>\n<text x=\"%d\" y=\"24\">",
            is_projected(base + sweep->num_runs - 1) ? ", with projections" : "", LEFT);
    if (sweep->is_weak)
        fprintf(stream, "%.0f atoms for each worker; ", (double)base->atoms / base->workers);
    else
        fprintf(stream, "%d atoms; ", base->atoms);
    plot_put_text(stream, base->device, MAX_NAME_LENGTH);
    fputs("; ", stream);
    plot_put_text(stream, base->precision, MAX_NAME_LENGTH);
    fputs(" precision</text>\n", stream);
}

void write_sweep_figure(const scaling_sweep *sweep, FILE *stream)
{
    plot_begin(stream, WIDTH, draw_lower_parts(sweep, NULL),
               "Time, speed-up and efficiency, and each rank's time by stage");
    draw_heading(sweep, stream);
    for (curve shown = 0; shown < NUM_CURVES; shown++)
        draw_curves(sweep, shown, stream);
    draw_lower_parts(sweep, stream);
    fputs("</svg>\n", stream);
}
