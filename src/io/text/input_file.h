/* A stream of bytes from a file or pipe, gzipped or not. Its messages start with the path. */
#ifndef LEYDEN_IO_TEXT_INPUT_FILE_H
#define LEYDEN_IO_TEXT_INPUT_FILE_H

#include "leyden.h"

#include <stdbool.h>

typedef struct input_file input_file;

/* Tells gzip by the content, not by the name. An empty file is an error. */
leyden_status input_file_open(const char *path, input_file **file);

/* Reads `text` in place of the file, unless it is NULL. The path then only names it in messages. */
leyden_status input_file_open_text(const char *path, const char *text, input_file **file);

const char *input_file_path(const input_file *file);

enum { MAX_PEEK_SIZE = 256 };

/* Before the first read: gives up to MAX_PEEK_SIZE first bytes, which reading then gives again. */
leyden_status input_file_peek(input_file *file, const unsigned char **bytes, size_t *count);

/* Gives fewer than `size` bytes only at the end of the file. `size` is below 2^31. After a
 * failure, `count` tells how many bytes came before it. */
leyden_status input_file_read(input_file *file, void *bytes, size_t size, size_t *count);

/* A small gzipped file could fill the memory or take hours. So reading fails once it has unpacked
 * to more than a fixed size, and a generous share for each entry that its reader has found: an
 * atom, a line of coefficients or a table's value. A trajectory starts anew with each frame. */
void input_file_count_entries(input_file *file, int count);
void input_file_start_frame(input_file *file);

/* Whether a read has failed because the gzip stream ends early. */
bool input_file_is_cut_off(const input_file *file);

/* For a reader that has failed: gzip's checksum comes last, so damage often shows first as bad
 * content. Gives that failure if the rest of the stream has it, as far as it may be unpacked, and
 * else the reader's own. */
leyden_status input_file_explain(input_file *file, leyden_status failure);

void input_file_close(input_file *file);

#endif
