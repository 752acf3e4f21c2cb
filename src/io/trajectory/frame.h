/* One frame, as the reader of each trajectory format gives it. */
#ifndef LEYDEN_IO_TRAJECTORY_FRAME_H
#define LEYDEN_IO_TRAJECTORY_FRAME_H

#include "io/lammps/styles.h"
#include "io/turned_box.h"

enum { SPECIES_SIZE = 32 };

/* Lengths are in nm, and atoms in the file's order. The arrays last until the next frame. */
typedef struct trajectory_frame {
    int num_atoms;
    const double *positions;

    /* Each of these is NULL if the file has none. */
    const int64_t *ids;
    const int *types;
    const char *species; /* SPECIES_SIZE bytes for each atom */
    const double *charges;
    const lammps_units *units;

    bool has_initial_charges; /* which no run has recorded */
    bool is_dump, is_open[3]; /* the latter if it says that it is not periodic along a vector */
    box_turn turn;            /* that the box has had, and the positions have not */
    bool has_box, has_origin;
    double box[9], origin[3];
    int64_t step; /* -1 if the file does not say */

    /* In a text file, the lines of the number of atoms and of the first atom. */
    long long count_line, first_atom_line;
} trajectory_frame;

#endif
