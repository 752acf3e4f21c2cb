/* What analyze averages over the frames: the profiles along z, and each electrode's state. */
#ifndef LEYDEN_CLI_ANALYZE_CELL_AVERAGES_H
#define LEYDEN_CLI_ANALYZE_CELL_AVERAGES_H

#include "cli/analyze/block_average.h"
#include "cli/analyze/cell_layout.h"
#include "cli/analyze/charge_sheets.h"
#include "cli/inputs.h"

/* Densities are in e/nm^3, and the potential in V against the bulk. */
enum { ELECTROLYTE_DENSITY, ELECTRODE_DENSITY, TOTAL_DENSITY, POTENTIAL, NUM_PROFILES };

typedef struct {
    block_average charge; /* e */
    block_average volts;
    block_average drop; /* V: the Poisson potential in its middle, against the bulk */
    double latest_drop;
} electrode_averages;

typedef struct {
    int num_frames;
    double area, height, bottom; /* means of the box; nm^2 and nm */
    double bulk[2];              /* fractions of the height, chosen at the first frame */
    int num_bins;
    block_average (*profiles)[NUM_PROFILES]; /* by bin */
    electrode_averages *electrodes;
    electrode_span *spans; /* at the first frame */
    cell_bottom track;

    /* Room for the work on one frame. */
    double *heights, *widths; /* by atom */
    charge_sheet *sheets;
    profile_bin *bins;
} cell_averages;

typedef struct {
    const double *positions; /* nm, of all charges */
    const double *charges;   /* e, of all atoms */
    const double *electrode_charges, *electrode_volts;
    double field;    /* V/nm along z */
    double boundary; /* nm: the library's LEYDEN_SETTING_BOTTOM */
} solved_frame;

/* For the inputs' first frame. Call cell_averages_free() after failure too. */
bool cell_averages_create(const command_line *arguments, const input_files *inputs,
                          cell_averages *averages);

bool cell_averages_add(cell_averages *averages, const input_files *inputs,
                       const solved_frame *frame);

/* nm, in the mean box. */
double z_of_fraction(const cell_averages *averages, double fraction);

void cell_averages_free(cell_averages *averages);

#endif
