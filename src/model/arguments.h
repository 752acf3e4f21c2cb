/* The checks that the model's setters share. All but the last fail with LEYDEN_ERROR_ARGUMENT. */
#ifndef LEYDEN_MODEL_ARGUMENTS_H
#define LEYDEN_MODEL_ARGUMENTS_H

#include "model/model.h"

/* Every range leaves out infinities and NaN. */
typedef enum value_range { RANGE_FINITE, RANGE_NOT_NEGATIVE, RANGE_POSITIVE } value_range;

/* The name is the subject of the message: "the cutoff". */
leyden_status model_check_value(const char *name, double value, value_range range);

/* Checks one value for each atom; the name is a bare noun: "charge". */
leyden_status model_check_atom_values(const leyden_model *model, const char *name,
                                      const double *values, value_range range);

leyden_status model_check_num_atoms(int num_atoms);

leyden_status model_check_ids(const leyden_model *model, int count, const int *atoms);

/* Checks an index against the number of electrodes that the model has. */
leyden_status model_check_electrode(int electrode, int num_electrodes);

/* Charge, sigma, epsilon, position and electrode. */
enum { MODEL_BYTES_PER_ATOM = 6 * sizeof(double) + sizeof(int) };

/* Refuses what cannot fit in this machine's memory and swap. Linux lends more memory than it has,
 * and kills the process that uses it, so a successful allocation proves nothing. The message reads
 * "`count` `things` need ...". */
leyden_status check_machine_memory(double bytes, double count, const char *things);

#endif
