/* Reads one frame of extended XYZ, or of plain XYZ. Lengths stay in the file's unit, and atoms in
 * its order. */
#ifndef LEYDEN_IO_TRAJECTORY_EXTENDED_XYZ_H
#define LEYDEN_IO_TRAJECTORY_EXTENDED_XYZ_H

#include "io/text/text_lines.h"
#include "io/trajectory/frame.h"

/* Starts as {0}, and may be read into again and again. */
typedef struct xyz_frame {
    int num_atoms;
    long long line; /* of the atom count; the comment is the next, and atom i is at line + 2 + i */
    bool has_lattice, has_origin;
    double lattice[9], origin[3]; /* with a along x and b in the xy plane */
    box_turn turn;                /* that the lattice has had, and the positions have not */
    bool periodic[3];             /* pbc; without that key, whether there is a lattice */
    int64_t step;                 /* -1 if the comment has none */

    double *positions;
    /* Each of these is NULL if the frame has no such column. */
    char (*species)[SPECIES_SIZE];
    double *charges;    /* charge, charges or initial_charges */
    int *types;         /* type, if it is an integer */
    int64_t *molecules; /* molecule, mol or mol-id */
    int64_t *ids;       /* id */

    bool has_initial_charges; /* ASE's name for charges that no calculation gave */
} xyz_frame;

/* `found` is false at the end of the file. A failure's message has the path and the line. */
leyden_status xyz_read_frame(text_lines *lines, xyz_frame *frame, bool *found);

/* Frees the arrays, after a failure too. */
void xyz_release_frame(xyz_frame *frame);

#endif
