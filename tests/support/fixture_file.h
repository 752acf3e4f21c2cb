/* One temporary file for the tests of a reader to write their input into. */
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

#endif
