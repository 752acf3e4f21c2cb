/* What the command line asks for, and its parser. */
#ifndef LEYDEN_CLI_ARGUMENTS_H
#define LEYDEN_CLI_ARGUMENTS_H

#include "cli/bench/links.h"
#include "leyden.h"

#include <limits.h>
#include <stdbool.h>

typedef enum {
    NO_VERB = 0,
    VERB_EVAL = 1,
    VERB_BENCH = 2,
    VERB_INFO = 4,
    VERB_ANALYZE = 8,
    VERB_SERVE = 16,
    VERB_SCALING = 32,
    VERB_CURVE = 64,
    VERB_CHARGING = 128,
    VERB_ADMITTANCE = 256
} program_verb;

/* The verbs that read results in place of a system, and need no MPI. */
enum {
    OF_A_SERIES = VERB_CHARGING | VERB_ADMITTANCE,
    OF_RESULTS = VERB_SCALING | VERB_CURVE | OF_A_SERIES
};

/* Those of analyze. A verb OF_RESULTS has fewer, and leaves the other names empty. */
enum {
    PROFILE_FILE,
    SUMMARY_FILE,
    FIGURE_FILE,
    DENSITY_FILE,
    ELECTRODE_ATOMS_FILE,
    CHARGE_MAP_FILE,
    NUM_PREFIXED_FILES
};
enum { NUM_RESULT_FILES = 3 };

enum { MAX_SETTINGS = 256, MAX_PROJECTED_COUNTS = 16, MAX_RESULTS = 256 };
enum { MAX_TRAJECTORIES = 1024, MAX_GPUS = 64, MAX_OPTIONS = 128 };

/* One --set. Its name ends at the equals sign. */
typedef struct {
    const char *name;
    int name_length;
    double value;
} parameter_setting;

typedef struct {
    program_verb verb;
    const char *system;
    const char *state; /* NULL if not given, like the other paths */
    const char *series;
    const char *restart;
    const char *output;
    const char *csv;
    const char *xyz;
    const char *checkpoint;
    const char *ipi; /* the address of an i-PI server */
    bool has_boundary;
    leyden_boundary boundary;
    double tolerance;     /* 0 keeps the system's */
    double cg_tolerance;  /* V; 0 keeps the system's */
    double timestep;      /* ps from one frame to the next; 0 if not given */
    double seconds;       /* that bench aims to time */
    leyden_memory memory; /* of the arrays that bench gives */
    int skip;             /* frames at the trajectory's start */
    int copies[3];
    bool progress, virial, by_atom;
    int num_settings;
    parameter_setting settings[MAX_SETTINGS];

    /* The texts of the library's options, by their index there; NULL for one that is not given. */
    const char *library_values[MAX_OPTIONS];

    /* Those of their values that the program needs too. */
    const char *matrix_file;
    leyden_precision precision;
    bool balance;
    double timeout;   /* seconds that serve waits for its host */
    bool has_timeout; /* whether it was given, and so limits the waits for other ranks too */

    int num_trajectories;
    const char *trajectories[MAX_TRAJECTORIES];

    int num_gpus, gpus[MAX_GPUS]; /* the first is -1 if none is given */
    int own_gpu;                  /* this rank's place in that list */

    int num_projected_counts;
    int projected_counts[MAX_PROJECTED_COUNTS]; /* of ranks, ascending */
    rank_link link;

    int num_results;
    const char *results[MAX_RESULTS]; /* the files that a verb OF_RESULTS reads */

    char prefixed_files[NUM_PREFIXED_FILES][PATH_MAX];
    double temperature; /* K; 0 if not given */
    double interval;    /* ps from one row of a series to the next; 0 if not given */
    double bulk[2];     /* nm along z; equal if not given */
    int bins;           /* 0 if not given */
} command_line;

/* The strings stay those of argv. */
bool parse_arguments(int argc, char **argv, command_line *arguments);

/* The library's options that the arguments ask for; the caller destroys them, after failure too. */
bool options_from_arguments(const command_line *arguments, leyden_options **options);

#endif
