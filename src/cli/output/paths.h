/* Checks all the files that a command would write, before any work is done. */
#ifndef LEYDEN_CLI_OUTPUT_PATHS_H
#define LEYDEN_CLI_OUTPUT_PATHS_H

#include "cli/arguments.h"

#include <stdio.h>

/* Fails if an output cannot be written, or would replace an input or another output.
 * The table for people goes to standard output, unless one of the files does.
 * @param model  names the inputs that the command line does not; NULL before it is read */
bool check_output_paths(const command_line *arguments, const leyden_model *model, FILE **table);

#endif
