/* leyden's own binary files: eight bytes that name the kind, a version, a body, and a CRC-32 of all
 * that. Numbers are little-endian. A file is written whole or not at all. */
#ifndef LEYDEN_IO_STORED_FILE_H
#define LEYDEN_IO_STORED_FILE_H

#include "status.h"

#include <stdio.h>

typedef struct stored_kind {
    char magic[9];
    const char *name; /* for messages */
    uint64_t version; /* that is written, and the latest that is read */
} stored_kind;

typedef struct stored_file {
    const stored_kind *kind;
    const char *path;
    char *draft_path; /* while writing */
    uint64_t version; /* while reading */
    FILE *stream;
    unsigned long checksum;
} stored_file;

/* Fails if the path holds a file of another kind: one that was mistyped must not cost the user that
 * file. */
leyden_status stored_check_target(const stored_kind *kind, const char *path);

/* Whatever these return, call stored_close() afterwards. */
leyden_status stored_create(stored_file *file, const stored_kind *kind, const char *path);
leyden_status stored_open(stored_file *file, const stored_kind *kind, const char *path);

leyden_status stored_write(stored_file *file, const void *data, size_t bytes);
leyden_status stored_read(stored_file *file, void *data, size_t bytes);

/* Given success so far, puts a written file in its place, or checks that a read one was whole. */
leyden_status stored_close(stored_file *file, leyden_status status);

#endif
