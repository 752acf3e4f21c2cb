/* One frame, as the reader of each trajectory format gives it. */
#ifndef LEYDEN_IO_TRAJECTORY_FRAME_H
#define LEYDEN_IO_TRAJECTORY_FRAME_H

#include "leyden.h"

#include <stdbool.h>

/* Lengths are in nm, and atoms in the file's order. The arrays last until the next frame. */
typedef struct trajectory_frame {
    int num_atoms;
    const double *positions;
    const int64_t *ids; /* NULL if the file has none */
    bool has_box, has_origin;
    double box[9], origin[3];
    int64_t step; /* -1 if the file does not say */

    /* In a text file, the lines of the number of atoms and of the first atom. */
    long long count_line, first_atom_line;
} trajectory_frame;

#endif
