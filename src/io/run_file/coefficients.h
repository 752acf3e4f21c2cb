/* An expression's coefficients by pair of types. */
#ifndef LEYDEN_IO_RUN_FILE_COEFFICIENTS_H
#define LEYDEN_IO_RUN_FILE_COEFFICIENTS_H

#include "io/run_file/reader.h"

typedef struct pair_coefficients {
    int num_names, num_sets;
    const char *const *names;
    double *sets;     /* a value for each name, set after set */
    int *set_of_pair; /* by row and column, from 1; 0 where the pair is not listed */
} pair_coefficients;

/* Reads an entry's "coefficients", under names of the user's own. */
leyden_status run_read_coefficients(run_reader *reader, const tree_node *entry,
                                    pair_coefficients *table);

/* The same for a preset's constants. The entry may be NULL, and overrides the structure's,
 * whose pairs are then the first sets, each at its own index. */
leyden_status run_read_preset(run_reader *reader, const tree_node *entry, const pair_preset *preset,
                              bool takes_structure, pair_coefficients *table);

/* Defines the names in the model's latest expression, checks it, and makes it zero for pairs that
 * are not listed. Its messages lack file and line. */
leyden_status run_bind_coefficients(run_reader *reader, const pair_coefficients *table);

#endif
