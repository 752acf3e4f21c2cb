/* The command line: its verbs and options, their parser and their help. */
#ifndef LEYDEN_CLI_ARGUMENTS_H
#define LEYDEN_CLI_ARGUMENTS_H

#include "leyden.h"

#include <stdbool.h>

typedef enum { VERB_EVAL = 1, VERB_BENCH = 2, VERB_INFO = 4 } program_verb;

typedef struct {
    program_verb verb;
    const char *system;
    const char *state; /* NULL if not given, like the next two */
    const char *trajectory;
    const char *output;
    leyden_backend backend;
    leyden_precision precision;
    leyden_solver solver;
    double tolerance; /* 0 keeps the system's */
    double padding;   /* nm; negative lets the library choose */
    double seconds;   /* that bench aims to time */
    int threads;      /* 0 lets the library choose */
    int copies[3];
    bool progress;
} command_line;

/* The strings stay those of argv. */
bool parse_arguments(int argc, char **argv, command_line *arguments);

void print_help(void);

/* The library's options that the arguments ask for; the caller destroys them, after failure too. */
bool options_from_arguments(const command_line *arguments, leyden_options **options);

/* The words that --backend and --precision take. */
const char *backend_name(leyden_backend backend);
const char *precision_name(leyden_precision precision);

#endif
