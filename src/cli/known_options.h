/* The program's verbs and options, and their help. */
#ifndef LEYDEN_CLI_KNOWN_OPTIONS_H
#define LEYDEN_CLI_KNOWN_OPTIONS_H

#include "cli/arguments.h"

typedef struct program_option {
    char name[32];           /* with its two hyphens */
    const char *placeholder; /* empty for an option without a value */
    int verbs;
    const char *takes, *help;

    /* Reads a value into the member of command_line at `offset`, and returns whether it is valid.
     * It is NULL for an option that the library reads, whose text is kept at `offset`. */
    bool (*read)(const char *text, void *target);
    size_t offset;
} program_option;

/* Lists the program's own options, and then the library's. Returns how many there are. */
int list_options(program_option options[MAX_OPTIONS]);

/* Reads --prefix into a command_line that has its verb. */
bool read_prefix(const char *text, void *target);

/* Returns NO_VERB if the word is no verb. */
program_verb verb_named(const char *word);

/* Lists the options of a verb, or the verbs if it is NO_VERB. */
void print_help(program_verb verb);

#endif
