/* What the verbs report, on rank 0, and where: a table for people, JSON and extended XYZ. */
#ifndef LEYDEN_CLI_OUTPUT_REPORT_H
#define LEYDEN_CLI_OUTPUT_REPORT_H

#include "cli/host.h"
#include "cli/output/file.h"
#include "cli/output/json.h"

/* Checks all the files that a command would write, before any work is done. Fails if an output
 * cannot be written, or would replace an input or another output. The table for people goes to
 * standard output, unless one of the files does.
 * @param model  names the inputs that the command line does not; NULL before it is read */
bool check_output_paths(const command_line *arguments, const leyden_model *model, FILE **table);

/* The results of one evaluation that are not by atom. */
typedef struct {
    int num_electrodes;
    int num_groups;
    double *charges; /* e, of each electrode */
    double *volts;
    double *radii; /* nm, of each gyration group */
} observables;

/* Takes them from the latest evaluation. Call observables_free() after failure too. */
bool observables_take(const host_program *host, observables *result);
void observables_free(observables *result);

/* The system, the backend and the solver and why they were chosen, and the forces that are left to
 * the host. */
void print_heading(const host_program *host);

void print_observables(const host_program *host, const observables *result);

/* Fails if the table could not be printed, so call it before the output file is touched. */
bool finish_table(FILE *table);

/* For a verb OF_RESULTS: its two tables, then its figure. They start as zeros. Call the second
 * function after failure too, which then discards them. */
bool open_result_files(const command_line *arguments, output_file files[NUM_RESULT_FILES]);
bool commit_result_files(bool ok, output_file files[NUM_RESULT_FILES], FILE *table);

typedef struct {
    output_file file;
    json_writer json;
} json_report;

/* Opens the output file and writes what ran where. The verb then adds its own keys. */
bool report_begin(const host_program *host, json_report *report);

/* Adds the results, with the gathered forces and charges, and commits the file. */
bool report_end(const host_program *host, const observables *result, json_report *report);

/* A statistic of the context; 0 if it has none. */
int64_t statistic_of(const host_program *host, leyden_statistic statistic);

/* Writes the present frame, with each atom's charge and potential, as extended XYZ.
 * @param charges  e, of all atoms
 * @param volts    at all atoms */
bool xyz_write_frame(FILE *stream, const input_files *inputs, const double *charges,
                     const double *volts);

#endif
