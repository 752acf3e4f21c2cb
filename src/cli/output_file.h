/* Writes a file so that it is either whole or as it was before. */
#ifndef LEYDEN_CLI_OUTPUT_FILE_H
#define LEYDEN_CLI_OUTPUT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *path;
    char target[PATH_MAX];    /* the path with its symbolic links followed */
    char temporary[PATH_MAX]; /* empty for a device or a pipe, which is written in place */
} output_file;

/* True for "-", and for any name of the file that standard output goes to. */
bool is_standard_output(const char *path);

/* Fails now if output_file_open() would fail later, or would replace one of the inputs, of which
 * any may be NULL. Leaves nothing behind. */
bool check_output_path(const char *path, int num_inputs, const char *const *inputs);

bool output_file_open(const char *path, output_file *file);

/* Closes the stream. If all of it reached the disk, puts the file in the place of the old one. */
bool output_file_commit(output_file *file);

#endif
