/* A model from a YAML run file. */
#ifndef LEYDEN_IO_RUN_FILE_H
#define LEYDEN_IO_RUN_FILE_H

#include "leyden.h"

leyden_status run_file_read(const char *path, leyden_model **model);

#endif
