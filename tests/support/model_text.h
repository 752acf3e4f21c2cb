/* Models from a text in the fixture file, and small edits of such texts. */
#ifndef TESTS_SUPPORT_MODEL_TEXT_H
#define TESTS_SUPPORT_MODEL_TEXT_H

#include "leyden.h"

/** Replaces the first occurrence. The result lives until the next call, and may be its input. */
const char *edit(const char *text, const char *old, const char *replacement);

/** Replaces the fixture file's content, and returns its path. */
const char *write_text(const char *text);

/** Asserts that the text gives a valid model, which the caller destroys. */
leyden_model *read_system(const char *text);

/** The hash of a file's model, or 0 if it is refused. */
uint64_t hash_of_file(const void *bytes, size_t size);

/** The hash of a text's model, which must be read. */
uint64_t hash_of_text(const char *text);

#endif
