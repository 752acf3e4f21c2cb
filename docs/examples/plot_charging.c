/* Draws the table of molten_salt.c as SVG: the capacitor's charge after each voltage step, and the
 * potential across the cell, both averaged over the cycles. It borrows the axes of leyden analyze.
 *
 *     plot_charging config/salt.yaml <charging.csv >charging.svg
 */
#include <cli/output/svg_plot.h>
#include <leyden.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TIME, VOLTS, CHARGE, FIRST_PLANE = 5 }; /* columns */

static const double MICROCOULOMBS_PER_CM2 = 16.02176634; /* in one e/nm^2 */

static const char BLUE[] = "#1f5fa8", RED[] = "#c8452c", GREY[] = "#777";

/* A cycle is `hold` rows with the voltage on, and as many with it off. */
static struct {
    double *numbers; /* row by row, after a row with the planes' heights */
    int num_rows, num_columns, hold, num_cycles;
} table;

static void require(bool condition, const char *message)
{
    if (condition)
        return;
    fprintf(stderr, "plot_charging: %s\n", message);
    exit(EXIT_FAILURE);
}

static double entry(int row, int column)
{
    return table.numbers[(size_t)(row + 1) * table.num_columns + column];
}

static void read_table(void)
{
    char *line = NULL;
    size_t room = 0, count = 0;
    for (table.num_rows = -1; getline(&line, &room, stdin) > 0; table.num_rows++) {
        for (char *field = strtok(line, ","); field; field = strtok(NULL, ",")) {
            if ((count & (count - 1)) == 0)
                table.numbers = realloc(table.numbers, 2 * (count + 1) * sizeof(double));
            require(table.numbers != NULL, "out of memory");
            table.numbers[count++] = strtod(field + strcspn(field, "-0123456789"), NULL);
        }
        table.num_columns = table.num_rows < 0 ? (int)count : table.num_columns;
        require(table.num_columns > FIRST_PLANE &&
                    count == (size_t)(table.num_rows + 2) * table.num_columns,
                "this is not a table of molten_salt");
    }
    free(line);
    while (table.hold < table.num_rows && entry(table.hold, VOLTS) == 0)
        table.hold++;
    require(table.hold > 1 && table.num_rows >= 3 * table.hold,
            "the table holds no whole cycle: give molten_salt three times --hold for --steps");
    table.num_cycles = (table.num_rows - table.hold) / (2 * table.hold);
}

/* Over all cycles, and over `count` rows of each from `phase` on. */
static double mean(int column, int phase, int count)
{
    double sum = 0;
    for (int cycle = 0; cycle < table.num_cycles; cycle++)
        for (int row = phase; row < phase + count; row++)
            sum += entry((2 * cycle + 1) * table.hold + row, column);
    return sum / (table.num_cycles * count);
}

static void widen(plot_scale *scale, double value)
{
    scale->low = fmin(scale->low, value);
    scale->high = fmax(scale->high, value);
}

static void begin_curve(const char *colour, double width, double opacity)
{
    printf("<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"%g\" opacity=\"%g\" points=\"",
           colour, width, opacity);
}

static void put_point(const plot_panel *panel, double x, double y)
{
    printf("%.1f,%.1f ", plot_place(&panel->x, x), plot_place(&panel->y, y));
}

static void shade(const plot_panel *panel, double from, double to, const char *colour)
{
    printf("<path d=\"M%.1f %gV%gH%.1fV%gz\" fill=\"%s\"/>\n", plot_place(&panel->x, from),
           panel->y.start, panel->y.end, plot_place(&panel->x, to), panel->y.start, colour);
}

static void begin_text(double x, double y, const char *anchor, const char *colour)
{
    printf("<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"%s\">", x, y, anchor, colour);
}

/* Starts a little before the step, in the rows of the cycle before. */
static void draw_charge(double area)
{
    const int first = -table.hold / 6, end = 2 * table.hold;
    const double dt = entry(1, TIME), unit = MICROCOULOMBS_PER_CM2 / area;
    plot_panel panel = {{first * dt, end * dt, 34, 250}, {0, 0, 176, 22}};
    for (int row = table.hold + first; row < table.num_rows; row++)
        widen(&panel.y, 1.1 * unit * entry(row, CHARGE));
    shade(&panel, 0, table.hold * dt, "#fdf3e1");
    for (int cycle = 0; cycle < table.num_cycles && cycle < 12; cycle++) {
        begin_curve(BLUE, 0.4, 0.22);
        for (int phase = first; phase < end; phase++)
            put_point(&panel, phase * dt,
                      unit * entry((2 * cycle + 1) * table.hold + phase, CHARGE));
        puts("\"/>");
    }
    begin_curve(BLUE, 1.6, 1);
    for (int phase = first; phase < end; phase++)
        put_point(&panel, phase * dt, unit * mean(CHARGE, phase, 1));
    puts("\"/>");

    for (int half = 0; half < 2; half++) {
        begin_text(plot_place(&panel.x, (half + 0.5) * table.hold * dt), 33, "middle", "black");
        printf("%g V</text>\n", mean(VOLTS, half * table.hold, 1));
    }
    begin_text(244, 52, "end", BLUE);
    printf("mean of %d cycle%s</text>\n", table.num_cycles, table.num_cycles == 1 ? "" : "s");
    begin_text(244, 62, "end", "#8fafd4");
    puts("single cycles</text>");
    plot_axes(stdout, &panel, "time since the step (ps)", "electrode charge (&#xB5;C/cm&#xB2;)");
}

static void shade_electrodes(const plot_panel *panel, const leyden_model *model)
{
    for (int electrode = 0; electrode < leyden_model_num_electrodes(model); electrode++) {
        int count = 0;
        const int *ids = leyden_model_electrode_atoms(model, electrode, &count);
        plot_scale z = {.low = INFINITY, .high = -INFINITY};
        for (int i = 0; i < count; i++)
            widen(&z, leyden_model_positions(model)[3 * (size_t)ids[i] + 2]);
        const double width = leyden_model_electrode_width(model, electrode);
        shade(panel, z.low - width, z.high + width, "#e6e6e6");
        printf("<text transform=\"translate(%.1f %g) rotate(-90)\" text-anchor=\"middle\" "
               "fill=\"%s\">electrode</text>\n",
               plot_place(&panel->x, (z.low + z.high) / 2) + 3, electrode == 0 ? 55.0 : 143.0,
               GREY);
    }
}

static void draw_potential(const leyden_model *model)
{
    const int half = table.hold / 2;
    const double dt = entry(1, TIME), bottom = leyden_model_origin(model)[2];

    const struct {
        int phase, count;
        const char *colour;
    } curves[] = {{2 * table.hold - half, half, GREY},
                  {0, 1, RED},

                  {table.hold - half, half, BLUE}};
    plot_panel panel = {{bottom, bottom + leyden_model_box(model)[8], 34, 250}, {0, 0, 176, 22}};
    for (int i = 0; i < 3; i++)
        for (int plane = FIRST_PLANE; plane < table.num_columns; plane++)
            widen(&panel.y, 1.15 * mean(plane, curves[i].phase, curves[i].count));
    shade_electrodes(&panel, model);
    for (int i = 0; i < 3; i++) {
        begin_curve(curves[i].colour, i == 2 ? 1.6 : 1, 1);
        for (int plane = FIRST_PLANE; plane < table.num_columns; plane++)
            put_point(&panel, entry(-1, plane), mean(plane, curves[i].phase, curves[i].count));
        puts("\"/>");
        begin_text(78, 33 + 10 * i, "start", curves[i].colour);
        if (i < 2)
            printf("%s</text>\n", i == 0 ? "at 0 V" : "as the voltage comes on");

        else
            printf("%g to %g ps later</text>\n", curves[i].phase * dt, table.hold * dt);
    }
    plot_axes(stdout, &panel, "z (nm)", "potential (V)");
}

static void begin_panel(double x, const char *title)
{
    printf("<g transform=\"translate(%g 0)\">\n"
           "<text x=\"34\" y=\"15\" font-size=\"9\" font-weight=\"bold\">%s</text>\n",
           x, title);
}

int main(int argc, char **argv)
{
    require(argc == 2, "usage: plot_charging RUN_FILE <TABLE >FIGURE");
    leyden_model *model = NULL;
    const leyden_status status = leyden_model_read(argv[1], &model);
    require(status == LEYDEN_SUCCESS, leyden_error_message());
    require(leyden_model_positions(model) != NULL, "the system has no positions");
    read_table();

    puts("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"880\" height=\"345\" "
         "viewBox=\"0 0 520 204\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"8\" "
         "stroke-linejoin=\"round\">\n<rect width=\"520\" height=\"204\" fill=\"white\"/>");
    begin_panel(2, "The capacitor charges and discharges");
    draw_charge(leyden_model_box(model)[0] * leyden_model_box(model)[4]);
    puts("</g>");
    begin_panel(262, "The ions screen the field");
    draw_potential(model);
    puts("</g>\n</svg>");
    free(table.numbers);
    leyden_model_destroy(model);
    require(fflush(stdout) == 0 && !ferror(stdout), "cannot write the figure");
    return EXIT_SUCCESS;
}
