/* The readers of a model's file, which is a YAML run file or an OpenMM System in XML. */
#ifndef LEYDEN_IO_MODEL_FILE_H
#define LEYDEN_IO_MODEL_FILE_H

#include "leyden.h"

/* The arguments of leyden_model_read_with_groups(). */
typedef struct host_groups {
    int count;
    const char *const *names;
    const int *sizes;
    const int64_t *ids;
} host_groups;

leyden_status run_file_read(const char *path, host_groups groups, leyden_model **model);
/* `text` is as for input_file_open_text(). */
leyden_status openmm_system_read(const char *path, const char *text, leyden_model **model);

#endif
