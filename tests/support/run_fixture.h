/* A run file and its structure, cell.data, in a temporary folder. */
#ifndef TESTS_SUPPORT_RUN_FIXTURE_H
#define TESTS_SUPPORT_RUN_FIXTURE_H

#include <leyden.h>

/** A test case's fixture. */
void create_run_folder(void);
void remove_run_folder(void);

void write_structure(const void *bytes, size_t size);

/** Writes both files and reads the run file, whose name is "fixture". The model lives until the
 *  next call, and is NULL after a failure.
 *  @param structure  NULL keeps the present one */
leyden_status read_run(const char *run, const char *structure, const leyden_model **model);

/** The same, for a run that must be accepted. */
const leyden_model *accepted_run(const char *run, const char *structure);

/** The text with its first `old` replaced. It lives for eight calls. */
const char *edited(const char *text, const char *old, const char *replacement);

#endif
