/* Reads DCD trajectories. A failure's message has the path and the frame. */
#ifndef LEYDEN_IO_TRAJECTORY_DCD_H
#define LEYDEN_IO_TRAJECTORY_DCD_H

#include "io/text/input_file.h"
#include "io/trajectory/frame.h"

typedef struct dcd_reader dcd_reader;

/* Reads the header of a file that the caller closes. Close the reader after a failure too. */
leyden_status dcd_open(input_file *file, dcd_reader **dcd, int *num_atoms);

/* `found` is false at the end of the file. */
leyden_status dcd_read_frame(dcd_reader *dcd, trajectory_frame *frame, bool *found);

/* Whether a failure was for want of bytes. */
bool dcd_ran_out(const dcd_reader *dcd);

void dcd_close(dcd_reader *dcd);

#endif
