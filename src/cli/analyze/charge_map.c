/* Draws each electrode along z, with its atoms coloured by their mean charge, as SVG.
 * Lengths on the page are in points. */
#include "cli/analyze/cell_structure.h"
#include "cli/job.h"
#include "cli/output/svg_plot.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 244, /* 86 mm */
    LEFT = 40,
    LONGER_SIDE = 190,
    ABOVE_PANEL = 16,
    BELOW_PANEL = 26,
    BAR_HEIGHT = 8,
    BAR_STEPS = 41,
    MAX_NAME_LENGTH = 36
};

/* nm. Atoms within this depth of the foremost are the first layer, which sets the discs' size. */
static const double LAYER_DEPTH = 0.1, LARGEST_RADIUS = 0.15;

typedef struct {
    const electrode_atom *atom;
    double depth; /* nm along z from the middle of the bulk */
} disc;

static int deepest_first(const void *left, const void *right)
{
    const disc *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return (a->atom > b->atom) - (a->atom < b->atom);
}

/* Blue at -1, white at 0 and vermilion at 1. */
static void put_fill(FILE *stream, double share)
{
    static const int ends[2][3] = {{0x00, 0x72, 0xB2}, {0xD5, 0x5E, 0x00}};
    fputs(" fill=\"#", stream);
    for (int i = 0; i < 3; i++)
        fprintf(stream, "%02X",
                (unsigned)lround(255 + fmin(fabs(share), 1) * (ends[share > 0][i] - 255)));
    fputs("\"/>\n", stream);
}

static double mean_charge(const electrode_atom *atom)
{
    return block_average_result(&atom->charge).value;
}

/* The nested picture cuts off the discs at the panel's frame. */
static void draw_discs(FILE *stream, const plot_panel *panel, const disc *discs, int count,
                       double largest_charge)
{
    int in_first_layer = 1;
    for (int i = 0; i < count - 1; i++)
        in_first_layer += discs[i].depth < discs[count - 1].depth + LAYER_DEPTH;
    const double width = panel->x.end - panel->x.start, height = panel->y.start - panel->y.end;
    const double radius = fmin(0.45 * sqrt(width * height / in_first_layer),
                               LARGEST_RADIUS * width / (panel->x.high - panel->x.low));
    fprintf(stream,
            "<svg x=\"%d\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" stroke=\"#888888\" "
            "stroke-width=\"%.3f\">\n",
            LEFT, panel->y.end, width, height, radius / 25);
    for (int i = 0; i < count; i++) {
        const double *position = discs[i].atom->position;
        fprintf(stream, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.2f\"",
                plot_place(&panel->x, position[0]) - LEFT,
                plot_place(&panel->y, position[1]) - panel->y.end, radius);
        put_fill(stream, mean_charge(discs[i].atom) / largest_charge);
    }
    fputs("</svg>\n", stream);
}

static void draw_colour_bar(FILE *stream, double top, double largest_charge)
{
    const double step = (double)LONGER_SIDE / BAR_STEPS;
    for (int i = 0; i < BAR_STEPS; i++) {
        fprintf(stream, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%d\"", LEFT + i * step,
                top, LONGER_SIDE - i * step, BAR_HEIGHT);
        put_fill(stream, 2.0 * i / (BAR_STEPS - 1) - 1);
    }
    static const char *const anchors[] = {"start", "middle", "end"};
    static const char *const signs[] = {"&#x2212;", "", "+"};
    for (int i = 0; i < 3; i++)
        fprintf(stream, "<text x=\"%d\" y=\"%.2f\" text-anchor=\"%s\">%s%.3g</text>\n",
                LEFT + i * LONGER_SIDE / 2, top + BAR_HEIGHT + 9, anchors[i], signs[i],
                i == 1 ? 0 : largest_charge);
    fprintf(stream,
            "<text x=\"%d\" y=\"%.2f\" text-anchor=\"middle\">Mean charge of an atom (<tspan "
            "font-style=\"italic\">e</tspan>)</text>\n",
            LEFT + LONGER_SIDE / 2, top + BAR_HEIGHT + 20);
}

bool write_charge_map(const leyden_model *model, const cell_structure *structure,
                      const cell_averages *averages, FILE *stream)
{
    disc *discs = allocate_array((size_t)structure->num_electrode_atoms, sizeof *discs);
    if (!discs)
        return false;
    const double bulk = z_of_fraction(averages, (averages->bulk[0] + averages->bulk[1]) / 2);
    const bool wraps = leyden_model_boundary(model) != LEYDEN_BOUNDARY_SLAB;
    double largest_charge = 1e-6;
    for (int i = 0; i < structure->num_electrode_atoms; i++) {
        const electrode_atom *atom = &structure->electrode_atoms[i];
        const double depth = atom->position[2] - bulk;
        discs[i] = (disc){atom, fabs(wraps ? remainder(depth, averages->height) : depth)};
        largest_charge = fmax(largest_charge, fabs(mean_charge(atom)));
    }

    const int num_electrodes = leyden_model_num_electrodes(model);
    const double *corner = structure->corner, *sides = structure->sides;
    const double scale = LONGER_SIDE / fmax(sides[0], sides[1]);
    const double pitch = ABOVE_PANEL + scale * sides[1] + BELOW_PANEL;
    plot_begin(stream, WIDTH, (int)(num_electrodes * pitch) + BAR_HEIGHT + 32,
               "Mean charges of the electrodes' atoms");
    for (int electrode = 0, first = 0; electrode < num_electrodes; electrode++) {
        int count = 0;
        leyden_model_electrode_atoms(model, electrode, &count);
        const double top = electrode * pitch + ABOVE_PANEL;
        const plot_panel panel = {{corner[0], corner[0] + sides[0], LEFT, LEFT + scale * sides[0]},
                                  {corner[1], corner[1] + sides[1], top + scale * sides[1], top}};
        qsort(discs + first, (size_t)count, sizeof *discs, deepest_first);
        draw_discs(stream, &panel, discs + first, count, largest_charge);
        plot_axes(stream, &panel, "<tspan font-style=\"italic\">x</tspan> (nm)",
                  "<tspan font-style=\"italic\">y</tspan> (nm)");
        fprintf(stream, "<text x=\"%d\" y=\"%.2f\">", LEFT, top - 5);
        plot_put_text(stream, leyden_model_electrode_name(model, electrode), MAX_NAME_LENGTH);
        fputs("</text>\n", stream);
        first += count;
    }
    if (num_electrodes > 0)
        draw_colour_bar(stream, num_electrodes * pitch + 6, largest_charge);
    else
        fprintf(stream, "<text x=\"%d\" y=\"22\">The cell has no electrodes.</text>\n", LEFT);
    fputs("</svg>\n", stream);
    free(discs);
    return true;
}
