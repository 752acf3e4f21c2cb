/* One temporary file for a test to write a reader's input into, or for leyden to write. */
#ifndef TESTS_SUPPORT_FIXTURE_FILE_H
#define TESTS_SUPPORT_FIXTURE_FILE_H

#include <stddef.h>

/** A test case's fixture: these create and remove the file and its folder. */
void create_fixture_folder(void);
void remove_fixture_folder(void);

/** Replaces the file's content and returns its path, which ends in "/fixture". */
const char *write_fixture(const void *bytes, size_t size);

/** Compresses bytes into one gzip member, for the caller to free. */
unsigned char *gzip_bytes(const void *bytes, size_t size, size_t *gzipped_size);

/** The same path, for leyden to write to. */
const char *fixture_path(void);

/** The file's content, for the caller to free. */
unsigned char *read_fixture(size_t *size);

#endif
