/* The parts of a line plot in SVG: scales, axes with ticks, and text. Lengths are in points. */
#include "cli/output/svg_plot.h"

#include <math.h>
#include <string.h>

static const double TICK_LENGTH = 3;

void plot_begin(FILE *stream, int width, int height, const char *title)
{
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%dpt\" height=\"%dpt\" "
            "viewBox=\"0 0 %d %d\" "
            "font-family=\"Helvetica, Arial, Liberation Sans, DejaVu Sans, sans-serif\" "
            "font-size=\"8\">\n"
            "<title>%s</title>\n"
            "<rect width=\"%d\" height=\"%d\" fill=\"white\"/>\n",
            width, height, width, height, title, width, height);
}

double plot_place(const plot_scale *scale, double value)
{
    return scale->start +
           (value - scale->low) / (scale->high - scale->low) * (scale->end - scale->start);
}

/* With a true minus sign, and none before a zero. */
static void put_fixed(FILE *stream, double value, int decimals)
{
    const bool is_negative = round(value * pow(10, decimals)) < 0;
    fprintf(stream, "%s%.*f", is_negative ? "&#x2212;" : "", decimals, fabs(value));
}

/* 1, 2 or 5 times a power of ten, for three to seven numbered ticks. */
static double tick_spacing(const plot_scale *scale)
{
    const double least = (scale->high - scale->low) / 7;
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

typedef struct {
    FILE *stream;
    const plot_panel *panel;
    bool is_x, is_numbered;
} plot_axis;

static const plot_scale *scale_of(const plot_axis *axis)
{
    return axis->is_x ? &axis->panel->x : &axis->panel->y;
}

static int decimals_for(double step)
{
    return (int)fmax(ceil(-log10(step) - 1e-9), 0);
}

/* A minor tick has no number. */
static void put_tick(const plot_axis *axis, double value, bool is_major, double number,
                     int decimals)
{
    FILE *stream = axis->stream;
    const plot_panel *panel = axis->panel;
    const double at = plot_place(scale_of(axis), value),
                 length = is_major ? TICK_LENGTH : TICK_LENGTH / 2;
    if (axis->is_x)
        fprintf(stream, "<path d=\"M%.2f %.2fv%.1fM%.2f %.2fv%.1f\"", at, panel->y.start, -length,
                at, panel->y.end, length);
    else
        fprintf(stream, "<path d=\"M%.2f %.2fh%.1fM%.2f %.2fh%.1f\"", panel->x.start, at, length,
                panel->x.end, at, -length);
    fputs(" stroke=\"black\" stroke-width=\"0.5\"/>\n", stream);
    if (!axis->is_numbered || !is_major)
        return;
    fprintf(stream, "<text x=\"%.2f\" y=\"%.2f\" text-anchor=\"%s\">",
            axis->is_x ? at : panel->x.start - 3, axis->is_x ? panel->y.start + 10 : at + 2.8,
            axis->is_x ? "middle" : "end");
    put_fixed(stream, number, decimals);
    fputs("</text>\n", stream);
}

static void put_linear_ticks(const plot_axis *axis, bool are_whole)
{
    const plot_scale *along = scale_of(axis);
    const double spacing = fmax(tick_spacing(along), are_whole ? 1 : 0);
    const int64_t last = (int64_t)floor(2 * along->high / spacing + 1e-9);
    for (int64_t half = (int64_t)ceil(2 * along->low / spacing - 1e-9); half <= last; half++) {
        const double value = (double)half * spacing / 2;
        if (!are_whole || half % 2 == 0)
            put_tick(axis, value, half % 2 == 0, value, decimals_for(spacing));
    }
}

/* The wider the range, the fewer of a decade's ticks are numbered. */
static void put_logarithmic_ticks(const plot_axis *axis)
{
    const plot_scale *along = scale_of(axis);
    const double doublings = along->high - along->low;
    const int steps = doublings < 1.5 ? 10 : 1;
    for (int decade = (int)floor(along->low / log2(10)); decade * log2(10) <= along->high; decade++)
        for (int step = steps; step < 10 * steps; step++) {
            const double unit = pow(10, decade) / steps, value = log2(step * unit);
            const bool is_major = steps > 1
                                      ? step % (step < 20   ? 2
                                                : step < 50 ? 5
                                                            : 10) ==
                                            0
                                      : step == 1 || (doublings < 9 && (step == 2 || step == 5)) ||
                                            (doublings < 4 && step == 3);
            if (value >= along->low && value <= along->high && (is_major || steps == 1))
                put_tick(axis, value, is_major, step * unit,
                         decimals_for(step % 10 == 0 ? 10 * unit : unit));
        }
}

static void put_doubling_ticks(const plot_axis *axis)
{
    const plot_scale *along = scale_of(axis);
    const int stride = (int)ceil((along->high - along->low) / 7);
    for (int power = (int)ceil(along->low); power <= along->high; power++)
        put_tick(axis, power, power % stride == 0, exp2(power), power < 0 ? -power : 0);
}

static void put_ticks(plot_axis axis, plot_ticks kind)
{
    if (kind == TICKS_LOGARITHMIC)
        put_logarithmic_ticks(&axis);
    else if (kind == TICKS_DOUBLING)
        put_doubling_ticks(&axis);
    else
        put_linear_ticks(&axis, kind == TICKS_WHOLE);
}

void plot_axes(FILE *stream, const plot_panel *panel, const char *x_title, const char *y_title)
{
    plot_axes_with(stream, panel, TICKS_LINEAR, TICKS_LINEAR, x_title, y_title);
}

void plot_axes_with(FILE *stream, const plot_panel *panel, plot_ticks x_ticks, plot_ticks y_ticks,
                    const char *x_title, const char *y_title)
{
    const plot_scale *x = &panel->x, *y = &panel->y;
    fprintf(stream,
            "<path d=\"M%.2f %.2fH%.2fV%.2fH%.2fz\" fill=\"none\" stroke=\"black\" "
            "stroke-width=\"0.6\"/>\n",
            x->start, y->start, x->end, y->end, x->start);
    put_ticks((plot_axis){stream, panel, true, x_title != NULL}, x_ticks);
    put_ticks((plot_axis){stream, panel, false, true}, y_ticks);
    if (x_title)
        fprintf(stream, "<text x=\"%.2f\" y=\"%.2f\" text-anchor=\"middle\">%s</text>\n",
                (x->start + x->end) / 2, y->start + 21, x_title);
    fprintf(stream,
            "<text transform=\"translate(10 %.2f) rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
            (y->start + y->end) / 2, y_title);
}

static void put_character(FILE *stream, const char *character, size_t length)
{
    /* XML has no control characters, and neither U+FFFE nor U+FFFF. */
    if ((unsigned char)*character < 0x20 || strncmp(character, "\xEF\xBF\xBE", 3) == 0 ||
        strncmp(character, "\xEF\xBF\xBF", 3) == 0)
        fputs("&#xFFFD;", stream);
    else if (strchr("<>&\"'", *character))
        fprintf(stream, "&#%d;", *character);
    else
        fwrite(character, 1, length, stream);
}

int plot_put_text(FILE *stream, const char *text, int max_characters)
{
    int count = 0;
    for (; *text && count < max_characters; count++) {
        const char *next = text + 1;
        while (((unsigned char)*next & 0xC0) == 0x80) /* the later bytes of a character */
            next++;
        if (stream && count + 1 == max_characters && *next)
            fputs("&#x2026;", stream);
        else if (stream)
            put_character(stream, text, (size_t)(next - text));
        text = next;
    }
    return count;
}

void plot_put_estimate(FILE *stream, estimate result)
{
    /* The error keeps one digit, or two if the first is 1. */
    const bool has_error = result.error >= 1e-4;
    const int decimals = has_error ? (int)fmax(ceil(-log10(result.error / 1.95)), 0) : 3;
    put_fixed(stream, result.value, decimals);
    if (has_error)
        fprintf(stream, " &#xB1; %.*f", decimals, result.error);
}
