/* A model from an OpenMM System in XML. */
#ifndef LEYDEN_IO_OPENMM_SYSTEM_H
#define LEYDEN_IO_OPENMM_SYSTEM_H

#include "leyden.h"

/* `text` is as for input_file_open_text. */
leyden_status openmm_system_read(const char *path, const char *text, leyden_model **model);

#endif
