/* A structure from a LAMMPS data file. */
#ifndef LEYDEN_IO_LAMMPS_DATA_H
#define LEYDEN_IO_LAMMPS_DATA_H

#include "io/structure.h"

/* The atom styles that can be read; ends with NULL. */
extern const char *const lammps_atom_styles[];

/* `atom_style` indexes those, or is -1 to leave it to the file. */
leyden_status lammps_data_read(text_lines *lines, unit_system units, int atom_style,
                               structure *cell);

#endif
