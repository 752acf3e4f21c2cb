/* The parts of a line plot in SVG: scales, axes with ticks, and text. Lengths are in points. */
#include "svg_plot.h"

#include "utf8.h"

#include <math.h>
#include <string.h>

static const double TICK_LENGTH = 3;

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

static void put_ticks(FILE *stream, const plot_panel *panel, bool is_x, bool numbered)
{
    const plot_scale *along = is_x ? &panel->x : &panel->y;
    const double spacing = tick_spacing(along);
    const int decimals = (int)fmax(ceil(-log10(spacing) - 1e-9), 0);
    const int64_t last = (int64_t)floor(2 * along->high / spacing + 1e-9);
    for (int64_t half = (int64_t)ceil(2 * along->low / spacing - 1e-9); half <= last; half++) {
        const double value = (double)half * spacing / 2, at = plot_place(along, value);
        const double length = half % 2 == 0 ? TICK_LENGTH : TICK_LENGTH / 2;
        if (is_x)
            fprintf(stream, "<path d=\"M%.2f %.2fv%.1fM%.2f %.2fv%.1f\"", at, panel->y.start,
                    -length, at, panel->y.end, length);
        else
            fprintf(stream, "<path d=\"M%.2f %.2fh%.1fM%.2f %.2fh%.1f\"", panel->x.start, at,
                    length, panel->x.end, at, -length);
        fputs(" stroke=\"black\" stroke-width=\"0.5\"/>\n", stream);
        if (!numbered || half % 2 != 0)
            continue;
        fprintf(stream, "<text x=\"%.2f\" y=\"%.2f\" text-anchor=\"%s\">",
                is_x ? at : panel->x.start - 3, is_x ? panel->y.start + 10 : at + 2.8,
                is_x ? "middle" : "end");
        put_fixed(stream, value, decimals);
        fputs("</text>\n", stream);
    }
}

void plot_axes(FILE *stream, const plot_panel *panel, const char *x_title, const char *y_title)
{
    const plot_scale *x = &panel->x, *y = &panel->y;
    fprintf(stream,
            "<path d=\"M%.2f %.2fH%.2fV%.2fH%.2fz\" fill=\"none\" stroke=\"black\" "
            "stroke-width=\"0.6\"/>\n",
            x->start, y->start, x->end, y->end, x->start);
    put_ticks(stream, panel, true, x_title != NULL);
    put_ticks(stream, panel, false, true);
    if (x_title)
        fprintf(stream, "<text x=\"%.2f\" y=\"%.2f\" text-anchor=\"middle\">%s</text>\n",
                (x->start + x->end) / 2, y->start + 21, x_title);
    fprintf(stream,
            "<text transform=\"translate(10 %.2f) rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
            (y->start + y->end) / 2, y_title);
}

static void put_character(FILE *stream, const char *character, int length)
{
    /* XML has no control characters, and neither U+FFFE nor U+FFFF. */
    if (length == 0 || (unsigned char)*character < 0x20 ||
        strncmp(character, "\xEF\xBF\xBE", 3) == 0 || strncmp(character, "\xEF\xBF\xBF", 3) == 0)
        fputs("&#xFFFD;", stream);
    else if (strchr("<>&\"'", *character))
        fprintf(stream, "&#%d;", *character);
    else
        fwrite(character, 1, (size_t)length, stream);
}

int plot_put_text(FILE *stream, const char *text, int max_characters)
{
    int count = 0;
    for (; *text && count < max_characters; count++) {
        const int length = utf8_sequence_length((const unsigned char *)text);
        const char *next = text + (length > 0 ? length : 1);
        if (stream && count + 1 == max_characters && *next)
            fputs("&#x2026;", stream);
        else if (stream)
            put_character(stream, text, length);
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
