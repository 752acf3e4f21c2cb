/* A model from a YAML run file. */
#ifndef LEYDEN_IO_RUN_FILE_RUN_FILE_H
#define LEYDEN_IO_RUN_FILE_RUN_FILE_H

#include "leyden.h"

/* The arguments of leyden_model_read_with_groups(). */
typedef struct host_groups {
    int count;
    const char *const *names;
    const int *sizes;
    const int64_t *ids;
} host_groups;

leyden_status run_file_read(const char *path, host_groups groups, leyden_model **model);

#endif
