/* The readers of one frame, for each format of trajectory. */
#ifndef LEYDEN_IO_TRAJECTORY_FORMATS_H
#define LEYDEN_IO_TRAJECTORY_FORMATS_H

#include "io/text/text_lines.h"
#include "io/trajectory/frame.h"

/* ---- LAMMPS text dumps, of style atom or custom ---- */

/* Starts with a length unit, and zeros otherwise. */
typedef struct lammps_dump {
    double length_unit;        /* nm; ITEM: UNITS replaces it */
    const lammps_units *units; /* NULL until that item comes */
    int capacity;
    double *positions, *charges;
    int64_t *ids;
    int *types;
    char *species;
} lammps_dump;

/* Whether the line's first word is "ITEM:". */
bool dump_line_is_item(const char *line);

/* `found` is false at the end of the file. A failure's message has the path and the line. */
leyden_status dump_read_frame(lammps_dump *dump, text_lines *lines, trajectory_frame *frame,
                              bool *found);

void dump_release(lammps_dump *dump);

/* ---- DCD. A failure's message has the path and the frame. ---- */

typedef struct dcd_reader dcd_reader;

/* Reads the header of a file that the caller closes. Close the reader after a failure too. */
leyden_status dcd_open(input_file *file, dcd_reader **dcd, int *num_atoms);

/* `found` is false at the end of the file. */
leyden_status dcd_read_frame(dcd_reader *dcd, trajectory_frame *frame, bool *found);

/* Whether a failure was for want of bytes. */
bool dcd_ran_out(const dcd_reader *dcd);

void dcd_close(dcd_reader *dcd);

/* ---- XTC ---- */

/* Starts with a file that the caller closes, and zeros otherwise. */
typedef struct xtc_reader {
    input_file *file;
    long long frame; /* the one being read, from 1 */
    int num_atoms;
    bool ran_out, has_file_failed;
    size_t capacity;
    unsigned char *bytes;
    double *positions;
} xtc_reader;

bool xtc_starts_with(const unsigned char *bytes, size_t count);

/* `found` is false at the end of the file. A failure's message has the path and the frame. */
leyden_status xtc_read_frame(xtc_reader *xtc, trajectory_frame *frame, bool *found);

void xtc_release(xtc_reader *xtc);

/* ---- Extended or plain XYZ. Lengths stay in the file's unit, and atoms in its order. ---- */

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
