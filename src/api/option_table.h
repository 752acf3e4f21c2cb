/* The table of options. The command line, Python, Fortran and LAMMPS all read it, through the
 * functions leyden_option_text() and leyden_options_set(). */
#ifndef LEYDEN_API_OPTION_TABLE_H
#define LEYDEN_API_OPTION_TABLE_H

#include "engine/queue/options.h"

/* The type of an option's member of leyden_options. An enumeration counts as an int. */
typedef enum option_type {
    OPTION_INT,
    OPTION_INT64,
    OPTION_DOUBLE,
    OPTION_BOOL,
    OPTION_PATH
} option_type;

/* The numbers that an option accepts as text. The C functions also accept those that stand for the
 * default or for a word. */
typedef enum text_numbers { NO_NUMBERS, FROM_ZERO, ABOVE_ZERO } text_numbers;

typedef struct option_word {
    const char *word;
    int value;
} option_word;

enum { MAX_OPTION_WORDS = 10 };

typedef struct option_row {
    /* As leyden_option_field describes them. The keyword and the unit may be NULL. */
    const char *name, *keyword, *placeholder, *values, *unit, *help;

    size_t offset; /* of the member */
    option_type type;
    size_t given_offset; /* of a bool that says whether the option was set; 0 if there is none */
    bool may_differ;     /* between the ranks of a context */

    double initial; /* if it is negative, then every negative number stands for it */
    double least, most;
    text_numbers numbers;
    option_word words[MAX_OPTION_WORDS]; /* the usual word for a value comes before its synonyms */
} option_row;

/* The table ends with a row without a name. */
extern const option_row option_table[];

leyden_options options_or_defaults(const leyden_options *options);

/* Of the options that all ranks must share. */
uint64_t options_fingerprint(const leyden_options *options);

#endif
