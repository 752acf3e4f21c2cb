/* The program as a host of the library: each rank owns a region of the first frame's atoms. */
#ifndef LEYDEN_CLI_HOST_H
#define LEYDEN_CLI_HOST_H

#include "cli/arguments.h"
#include "cli/inputs.h"

#include <stdio.h>

typedef struct {
    const command_line *arguments;
    input_files inputs;
    leyden_context *context;
    int *all_ids;   /* one rank's share after another, each in ascending order */
    const int *ids; /* this rank's share */
    int num_local_atoms;
    double *positions; /* the share's */
    double *forces;    /* the share's; rank 0 has room for all atoms */
    double *charges;
    double origin[3]; /* the context's */
    FILE *table;      /* where text for people goes; NULL on every rank but 0 */
} host_program;

/* All of these are collective, but for host_positions() and host_allocate_rows(). */

/* Checks the output paths and reads the inputs. Call host_close() after failure too. */
bool host_open(const command_line *arguments, host_program *host);

/* Creates the context and gives it each rank's share. */
bool host_start(host_program *host);

/* Copies this rank's part of the present frame to `positions`, and returns those. */
double *host_positions(const host_program *host);

/* leyden_evaluate(), with a message that names the frame if there is a trajectory. */
bool host_evaluate(host_program *host, int frame, const double box[9], const double origin[3],
                   const void *positions, int request);

/* Room for `width` numbers for each atom of the share, and on rank 0 for all atoms. */
double *host_allocate_rows(const host_program *host, int width);

/* Fills rank 0's rows, by id, from those of each share. */
void host_gather_rows(const host_program *host, int width, double *rows);

/* Brings all charges to rank 0. */
bool host_gather_charges(host_program *host);

/* Brings all charges to rank 0, and all forces, along the axes of the present frame's file. The
 * caller has put its share's forces in `forces`. */
bool host_gather(host_program *host);

void host_close(host_program *host);

#endif
