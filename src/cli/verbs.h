/* The program's verbs. Each is collective, and records the cause when it returns false. */
#ifndef LEYDEN_CLI_VERBS_H
#define LEYDEN_CLI_VERBS_H

#include "cli/arguments.h"

bool run_eval(const command_line *arguments);
bool run_analyze(const command_line *arguments);
bool run_bench(const command_line *arguments);
bool run_info(const command_line *arguments);
bool run_ipi_client(const command_line *arguments);

/* Not collective: they need no MPI. */
bool run_scaling(const command_line *arguments);
bool run_curve(const command_line *arguments);
bool run_dynamics(const command_line *arguments); /* charging and admittance */

enum { EXIT_USAGE = 2 };

/* Whether the arguments ask for leyden serve without --ipi, be they valid or not. */
bool is_service(int argc, char **argv);

/* That service shares its job with another program, and so runs MPI in its own way. This is all of
 * the program, from before MPI_Init(). Returns the exit status. */
int run_service(int argc, char **argv);

#endif
