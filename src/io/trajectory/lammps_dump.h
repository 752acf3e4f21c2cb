/* Reads the frames of a LAMMPS text dump, of style atom or custom. */
#ifndef LEYDEN_IO_TRAJECTORY_LAMMPS_DUMP_H
#define LEYDEN_IO_TRAJECTORY_LAMMPS_DUMP_H

#include "io/text/text_lines.h"
#include "io/trajectory/frame.h"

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

#endif
