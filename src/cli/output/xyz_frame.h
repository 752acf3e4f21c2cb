/* Writes a frame with each atom's charge and potential as extended XYZ. */
#ifndef LEYDEN_CLI_OUTPUT_XYZ_FRAME_H
#define LEYDEN_CLI_OUTPUT_XYZ_FRAME_H

#include "cli/inputs.h"

#include <stdio.h>

/* The present frame.
 * @param charges  e, of all atoms
 * @param volts    at all atoms */
bool xyz_write_frame(FILE *stream, const input_files *inputs, const double *charges,
                     const double *volts);

#endif
