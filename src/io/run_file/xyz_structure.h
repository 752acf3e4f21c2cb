/* A structure from the first frame of extended XYZ. */
#ifndef LEYDEN_IO_RUN_FILE_XYZ_STRUCTURE_H
#define LEYDEN_IO_RUN_FILE_XYZ_STRUCTURE_H

#include "io/structure.h"

leyden_status xyz_structure_read(text_lines *lines, structure *cell);

#endif
