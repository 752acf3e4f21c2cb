/* Draws the charge density and the potential across the cell, one journal column wide, as SVG. */
#ifndef LEYDEN_CLI_ANALYZE_CELL_FIGURE_H
#define LEYDEN_CLI_ANALYZE_CELL_FIGURE_H

#include "cli/analyze/cell_summary.h"

void write_figure(const leyden_model *model, const cell_averages *averages,
                  const cell_summary *summary, FILE *stream);

#endif
