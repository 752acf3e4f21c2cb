/* Progress and warnings on standard error. Rank 0 alone shows them. */
#ifndef LEYDEN_CLI_OUTPUT_PROGRESS_H
#define LEYDEN_CLI_OUTPUT_PROGRESS_H

#include <stdbool.h>

/* Progress shows on a terminal, or anywhere if it is forced. Nothing shows before this call. */
void enable_progress(bool forced);

/* A leyden_progress_handler. A negative fraction stands for an unknown one. */
void show_progress(const char *task, double fraction, void *unused);

/* Erases the terminal's progress line, before anything else is printed. */
void clear_progress(void);

/* A leyden_warning_handler. */
void show_warning(const char *message, void *unused);

#endif
