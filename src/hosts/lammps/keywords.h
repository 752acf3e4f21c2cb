/* The words of the `leyden` command, and of the variable leyden_options. */
#ifndef LEYDEN_LAMMPS_KEYWORDS_H
#define LEYDEN_LAMMPS_KEYWORDS_H

#include "instance.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum control_kind { CONTROL_POTENTIAL, CONTROL_CHARGE, CONTROL_PARAMETER } control_kind;

/* One `potential`, `charge` or `parameter` keyword. */
typedef struct control {
    control_kind kind;
    const char *keyword, *name; /* the latter an electrode's or a parameter's */
    const char *variable;       /* without v_; NULL for a number */
    double value; /* volts, e or the parameter's own unit; of a variable, the latest */
    int electrode;
} control;

enum { MAX_GPUS = 64 };

typedef struct keywords {
    int num_words;
    char **words; /* a copy, which all texts here point into; the first is the model's file */

    leyden_options *options;
    double tolerance; /* 0 keeps the model's */
    bool has_electrode_forces, always_has_energy, seeks_service;
    double timeout;
    const char *restart, *checkpoint, *matrix_file, *record; /* or NULL */
    int checkpoint_interval, record_interval;
    int num_gpus, gpus[MAX_GPUS];

    int num_controls, num_allowed_pairs;
    control *controls;
    const char **allowed_pairs;
} keywords;

/* Copies the words, since the next command overwrites LAMMPS's. Stops at a bad one. */
void keywords_read(const instance *lammps, int count, char *const *words, keywords *given);
void keywords_free(keywords *given);

#ifdef __cplusplus
}
#endif

#endif
