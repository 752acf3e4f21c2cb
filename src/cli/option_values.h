/* Reads the values of options. Each function says whether the whole text is of its kind. */
#ifndef LEYDEN_CLI_OPTION_VALUES_H
#define LEYDEN_CLI_OPTION_VALUES_H

#include <stdbool.h>

/* The words end with NULL. */
bool read_word(const char *text, const char *const *words, int *index);

/* A finite one. */
bool read_number(const char *text, double *number);

/* Positive counts with an x between them. */
bool read_counts(const char *text, int how_many, int *counts);

/* A count or 0. */
bool read_index(const char *text, int *index);

/* Counts or zeros, with commas between them. */
bool read_indices(const char *text, int capacity, int *indices, int *num_indices);

/* With commas between them. */
bool read_ascending_counts(const char *text, int largest, int capacity, int *counts,
                           int *num_counts);

/* For leyden_options_set_sharing(). A list that does not name the grid leaves it to the library. */
bool read_sharing(const char *text, int *sharing);

/* LOW:HIGH */
bool read_range(const char *text, double range[2]);

#endif
