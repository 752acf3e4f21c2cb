/* Draws the profiles across the cell, one journal column wide, as SVG.
 * Lengths are in points, and styles are attributes, which every editor and converter reads. */
#include "cli/analyze/cell_summary.h"
#include "cli/output/svg_plot.h"

#include <math.h>

enum {
    WIDTH = 244, /* 86 mm */
    LEFT = 40,
    RIGHT = WIDTH - 6,
    PANEL_HEIGHT = 118,
    PANEL_GAP = 7,
    LINE_HEIGHT = 10,
    MAX_NAME_LENGTH = 20,
    MAX_DRAWN_SPECIES = 8
};

/* The curves that follow the profiles of cell_averages. */
enum { ORIENTATION = NUM_PROFILES, FIRST_SPECIES, NUM_CURVES = FIRST_SPECIES + MAX_DRAWN_SPECIES };

/* Water's orientation is drawn where its density is this share of the highest, or more. */
static const double LEAST_WATER = 0.02;

/* Blue and vermilion stay apart with any colour vision, and in grey. */
static const char *const colours[NUM_CURVES] = {[ELECTROLYTE_DENSITY] = "#0072B2",
                                                [ELECTRODE_DENSITY] = "#D55E00",
                                                [POTENTIAL] = "#000000",
                                                [ORIENTATION] = "#000000",
                                                [FIRST_SPECIES] = "#0072B2",
                                                "#D55E00",
                                                "#009E73",
                                                "#CC79A7",
                                                "#E69F00",
                                                "#56B4E9",
                                                "#000000",
                                                "#888888"};
static const char *const ELECTRODE_SHADE = "#DDDDDD";
static const char *const BULK_SHADE = "#E6F3EC";

#define ITALIC(text) "<tspan font-style=\"italic\">" text "</tspan>"
#define TO_THE_MINUS(power) "<tspan dy=\"-3\" font-size=\"6\">&#x2212;" power "</tspan>"

typedef struct {
    FILE *stream;
    const leyden_model *model;
    const cell_averages *averages;
    const cell_structure *structure;
    double least_waters; /* in a bin whose orientation is drawn */
} figure;

static double waters_in(const cell_structure *structure, int bin)
{
    return block_average_result(&structure->water_bins[bin].count).value;
}

/* NaN where the curve has a gap. */
static estimate estimate_at(const figure *page, int profile, int bin)
{
    if (profile < NUM_PROFILES)
        return block_average_result(&page->averages->profiles[bin][profile]);
    if (profile >= FIRST_SPECIES)
        return number_density(page->structure, page->averages, profile - FIRST_SPECIES, bin);
    return waters_in(page->structure, bin) >= page->least_waters
               ? water_orientation(page->structure, bin)
               : (estimate){NAN, NAN, false};
}

/* The profile's mean in a bin, plus so many standard errors. */
static double value_at(const figure *page, int profile, int bin, int errors)
{
    const estimate result = estimate_at(page, profile, bin);
    return result.value + (isfinite(result.error) ? errors * result.error : 0);
}

static double x_of_fraction(double fraction)
{
    return LEFT + fmin(fmax(fraction, 0), 1) * (RIGHT - LEFT);
}

static plot_panel fit_panel(const figure *page, int first_profile, int last_profile, double top)
{
    double low = 0, high = 0;
    for (int profile = first_profile; profile <= last_profile; profile++) {
        for (int bin = 0; bin < page->averages->num_bins; bin++) {
            low = fmin(low, value_at(page, profile, bin, -1));
            high = fmax(high, value_at(page, profile, bin, 1));
        }
    }
    const double margin = fmax(0.1 * (high - low), 0.01);
    return (plot_panel){
        {z_of_fraction(page->averages, 0), z_of_fraction(page->averages, 1), LEFT, RIGHT},
        {low - margin, high + margin, top + PANEL_HEIGHT, top}};
}

static void shade(const figure *page, const plot_panel *panel, double low, double high,
                  const char *colour)
{
    const int images = leyden_model_boundary(page->model) == LEYDEN_BOUNDARY_SLAB ? 0 : 1;
    for (int image = -images; image <= images; image++) {
        const double left = x_of_fraction(low + image), right = x_of_fraction(high + image);
        if (right > left)
            fprintf(page->stream,
                    "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%d\" fill=\"%s\"/>\n",
                    left, panel->y.end, right - left, PANEL_HEIGHT, colour);
    }
}

static void draw_background(const figure *page, const plot_panel *panel)
{
    const cell_averages *averages = page->averages;
    shade(page, panel, averages->bulk[0], averages->bulk[1], BULK_SHADE);
    for (int i = 0; i < leyden_model_num_electrodes(page->model); i++) {
        const double width = leyden_model_electrode_width(page->model, i) / averages->height;
        shade(page, panel, averages->spans[i].low - width, averages->spans[i].high + width,
              ELECTRODE_SHADE);
    }
    fprintf(page->stream,
            "<path d=\"M%d %.2fH%d\" stroke=\"#888888\" stroke-width=\"0.4\" stroke-dasharray=\"2 "
            "2\"/>\n",
            LEFT, plot_place(&panel->y, 0), RIGHT);
}

/* The lower edge of a band runs backwards, to close it. */
static void put_points(const figure *page, const plot_panel *panel, int profile, const int bins[2],
                       int errors)
{
    const int count = page->averages->num_bins;
    for (int i = 0; i < bins[1] - bins[0]; i++) {
        const int bin = errors < 0 ? bins[1] - 1 - i : bins[0] + i;
        fprintf(page->stream, "%.2f,%.2f%c", x_of_fraction((bin + 0.5) / count),
                plot_place(&panel->y, value_at(page, profile, bin, errors)),
                i % 8 == 7 ? '\n' : ' ');
    }
}

/* From the first of the two bins to just before the second. */
static void draw_stretch(const figure *page, const plot_panel *panel, int profile,
                         const int bins[2])
{
    fprintf(page->stream, "<polygon fill=\"%s\" fill-opacity=\"0.3\" points=\"", colours[profile]);
    put_points(page, panel, profile, bins, 1);
    put_points(page, panel, profile, bins, -1);
    fprintf(page->stream,
            "\"/>\n<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"0.7\" "
            "stroke-linejoin=\"round\" points=\"",
            colours[profile]);
    put_points(page, panel, profile, bins, 0);
    fputs("\"/>\n", page->stream);
}

static void draw_profile(const figure *page, const plot_panel *panel, int profile)
{
    const int count = page->averages->num_bins;
    for (int first = 0, end = 0; end <= count; end++) {
        if (end < count && isfinite(value_at(page, profile, end, 0)))
            continue;
        if (end > first)
            draw_stretch(page, panel, profile, (const int[]){first, end});
        first = end + 1;
    }
}

typedef struct {
    int first, last; /* its curves */
    const char *title;
} panel_content;

#define PER_VOLUME "nm" TO_THE_MINUS("3") "<tspan dy=\"3\">)</tspan>"

static void draw_panel(const figure *page, const panel_content *content, int index, bool is_last,
                       double top)
{
    const plot_panel panel = fit_panel(page, content->first, content->last, top);
    draw_background(page, &panel);
    for (int profile = content->last; profile >= content->first; profile--)
        draw_profile(page, &panel, profile);
    plot_axes(page->stream, &panel, is_last ? ITALIC("z") " (nm)" : NULL, content->title);
    fprintf(page->stream,
            "<text x=\"2\" y=\"%.2f\" font-size=\"9\" font-weight=\"bold\">%c</text>\n", top + 4,
            'a' + index);
}

/* Writes each electrode's name and drop above it, in two lines; a label that would touch an earlier
 * one starts a new row. Returns the height of all rows. A NULL stream only measures. */
static int label_electrodes(const figure *page, FILE *stream)
{
    const int count = leyden_model_num_electrodes(page->model);
    const double character_width = 4.8, least_width = 78;
    double taken[2] = {INFINITY, -INFINITY};
    int row = 0;
    for (int i = 0; i < count; i++) {
        const char *name = leyden_model_electrode_name(page->model, i);
        const double half =
            fmax(character_width * plot_put_text(NULL, name, MAX_NAME_LENGTH), least_width) / 2;
        const double middle = x_of_fraction(page->averages->spans[i].middle);
        const double x = fmin(fmax(middle, half + 14), WIDTH - half);
        const bool touches = x - half < taken[1] && x + half > taken[0];
        row += touches;
        taken[0] = touches ? x - half : fmin(taken[0], x - half);
        taken[1] = touches ? x + half : fmax(taken[1], x + half);
        if (!stream)
            continue;
        const int y = (2 * row + 1) * LINE_HEIGHT;
        fprintf(stream, "<text x=\"%.2f\" y=\"%d\" text-anchor=\"middle\">", x, y);
        plot_put_text(stream, name, MAX_NAME_LENGTH);
        fprintf(stream,
                "</text>\n<text x=\"%.2f\" y=\"%d\" text-anchor=\"middle\" "
                "font-size=\"7\">&#x394;" ITALIC("&#x3C6;") " = ",
                x, y + LINE_HEIGHT - 1);
        plot_put_estimate(stream, block_average_result(&page->averages->electrodes[i].drop));
        fputs(" V</text>\n", stream);
    }
    return count > 0 ? 2 * (row + 1) * LINE_HEIGHT : 0;
}

static void draw_key(FILE *stream, int x, int y, const char *colour, bool is_line, const char *text)
{
    fprintf(stream, "<rect x=\"%d\" y=\"%.1f\" width=\"9\" height=\"%d\" fill=\"%s\"/>\n", x,
            y - (is_line ? 3 : 5.5), is_line ? 1 : 6, colour);
    fprintf(stream, "<text x=\"%d\" y=\"%d\" font-size=\"7\">%s</text>\n", x + 12, y, text);
}

static void draw_legend(const figure *page, int y)
{
    draw_key(page->stream, LEFT, y, colours[ELECTROLYTE_DENSITY], true, "electrolyte");
    draw_key(page->stream, LEFT + 56, y, BULK_SHADE, false, "bulk");
    if (leyden_model_num_electrodes(page->model) == 0)
        return;
    draw_key(page->stream, LEFT + 92, y, colours[ELECTRODE_DENSITY], true, "induced");
    draw_key(page->stream, LEFT + 142, y, ELECTRODE_SHADE, false, "electrode");
}

/* Returns the height of its lines, the first of which is below y. A NULL stream only measures. */
static int name_species(const figure *page, FILE *stream, int count, int y)
{
    int x = WIDTH, height = 0;
    for (int i = 0; i < count; i++) {
        const char *name = page->structure->species.names[i];
        const int width = 22 + 9 * plot_put_text(NULL, name, MAX_NAME_LENGTH) / 2;
        if (x + width > WIDTH) {
            x = LEFT;
            height += LINE_HEIGHT + 1;
        }
        if (stream) {
            fprintf(stream,
                    "<rect x=\"%d\" y=\"%d\" width=\"9\" height=\"1\" fill=\"%s\"/>\n"
                    "<text x=\"%d\" y=\"%d\" font-size=\"7\">",
                    x, y + height - 3, colours[FIRST_SPECIES + i], x + 12, y + height);
            plot_put_text(stream, name, MAX_NAME_LENGTH);
            fputs("</text>\n", stream);
        }
        x += width;
    }
    if (stream && count > 0)
        fprintf(stream, "<text x=\"%d\" y=\"%d\" font-size=\"7\" text-anchor=\"end\">c:</text>\n",
                LEFT - 4, y + LINE_HEIGHT + 1);
    return height;
}

static void state_capacitance(FILE *stream, int y, const char *kind, estimate capacitance)
{
    fprintf(stream, "<text x=\"%d\" y=\"%d\" font-size=\"7\">%s capacitance: ", LEFT, y, kind);
    plot_put_estimate(stream, capacitance);
    fputs(" &#xB5;F cm" TO_THE_MINUS("2") "</text>\n", stream);
}

void write_figure(const leyden_model *model, const cell_averages *averages,
                  const cell_structure *structure, const cell_summary *summary, FILE *stream)
{
    figure page = {stream, model, averages, structure, 0};
    for (int bin = 0; structure->num_waters > 0 && bin < averages->num_bins; bin++)
        page.least_waters = fmax(page.least_waters, LEAST_WATER * waters_in(structure, bin));
    const int num_species = (int)fmin(structure->species.num_in_electrolyte, MAX_DRAWN_SPECIES);
    const panel_content panels[] = {
        {ELECTROLYTE_DENSITY,
         leyden_model_num_electrodes(model) > 0 ? ELECTRODE_DENSITY : ELECTROLYTE_DENSITY,
         "Charge density (" ITALIC("e") " " PER_VOLUME},
        {POTENTIAL, POTENTIAL, "Potential (V)"},
        {FIRST_SPECIES, FIRST_SPECIES + num_species - 1, "Number density (" PER_VOLUME},
        {ORIENTATION, ORIENTATION, "Mean cos " ITALIC("&#x3B8;") " of water"}};
    const int num_panels = num_species == 0 ? 2 : structure->num_waters == 0 ? 3 : 4;
    const estimate integral = summary_result(summary, "integral_capacitance_per_area");
    const estimate differential = summary_result(summary, "differential_capacitance_per_area");
    const int top = label_electrodes(&page, NULL) + 5;
    const int legend = top + num_panels * (PANEL_HEIGHT + PANEL_GAP) + 28;
    const int species_line = legend + name_species(&page, NULL, num_species, legend);
    const int integral_line = species_line + (isfinite(integral.value) ? LINE_HEIGHT + 1 : 0);
    const int last_line = integral_line + (isfinite(differential.value) ? LINE_HEIGHT + 1 : 0);
    const int height = last_line + 5;

    plot_begin(stream, WIDTH, height, "Charge density and potential across the cell");
    fprintf(stream,
            "<desc>Means of %d frames. Bands and error bars are one standard error.</desc>\n",
            averages->num_frames);
    label_electrodes(&page, stream);
    for (int i = 0; i < num_panels; i++)
        draw_panel(&page, &panels[i], i, i == num_panels - 1, top + i * (PANEL_HEIGHT + PANEL_GAP));
    draw_legend(&page, legend);
    name_species(&page, stream, num_species, legend);
    if (isfinite(integral.value))
        state_capacitance(stream, integral_line, "Integral", integral);
    if (isfinite(differential.value))
        state_capacitance(stream, last_line, "Differential", differential);
    fputs("</svg>\n", stream);
}
