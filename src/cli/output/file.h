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

/* Whether writing one path would replace the other. Neither file has to exist. */
bool is_same_file(const char *first, const char *second);

/* Fails now if output_file_open() would fail later. Leaves nothing behind. */
bool check_output_path(const char *path);

bool output_file_open(const char *path, output_file *file);

/* Closes the stream. If all of it reached the disk, puts the file in the place of the old one. */
bool output_file_commit(output_file *file);

/* If `ok`, commits several files, and none before all are written. Otherwise discards them. */
bool output_files_commit(bool ok, int count, output_file *files);

/* Fails if anything written so far was lost, so that a long run ends when its disk is full. */
bool output_file_check(output_file *file);

/* Leaves the old file as it was. Does nothing to a file that is zeroed or committed. */
void output_file_discard(output_file *file);

/* For a job that is about to be aborted. */
void remove_temporaries(void);

/* Has an interrupt, a hang-up or a request to end discard the files that are being written. */
void remove_temporaries_on_signals(void);

#endif
