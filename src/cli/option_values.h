/* Reads the values of the program's options. Each function stores a value at `target`, and returns
 * whether the whole text is of its kind. */
#ifndef LEYDEN_CLI_OPTION_VALUES_H
#define LEYDEN_CLI_OPTION_VALUES_H

#include <stdbool.h>

/* The target of these is one member of command_line, of the type in the comment. */
bool read_path(const char *text, void *target);     /* const char * */
bool read_flag(const char *text, void *target);     /* bool; the text must be empty */
bool read_positive(const char *text, void *target); /* double */
bool read_seconds(const char *text, void *target);  /* double */
bool read_range(const char *text, void *target);    /* double[2], from LOW:HIGH */
bool read_index(const char *text, void *target);    /* int, from 0 */
bool read_bins(const char *text, void *target);     /* int */
bool read_copies(const char *text, void *target);   /* int[3], from AxBxC */
bool read_memory(const char *text, void *target);   /* leyden_memory */

/* The target of these is the whole command_line. The first two need room for one more entry. */
bool read_trajectory(const char *text, void *target);
bool read_setting(const char *text, void *target);
bool read_boundary(const char *text, void *target);
bool read_prefix(const char *text, void *target);
bool read_gpus(const char *text, void *target);
bool read_projected_counts(const char *text, void *target);

#endif
