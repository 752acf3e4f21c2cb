/* What the names of LAMMPS's units and pair styles mean. Names count whole. */
#ifndef LEYDEN_IO_LAMMPS_STYLES_H
#define LEYDEN_IO_LAMMPS_STYLES_H

#include "io/run_file/pair_presets.h"

#include <stdbool.h>

enum { STYLE_SIZE = 64 };

typedef struct lammps_units {
    const char *name;
    double length, charge; /* nm and e; 0 for reduced units */
    double energy;         /* kJ/mol; 0 unless a run file may have these units */
} lammps_units;

/* NULL if there are no such units. */
const lammps_units *find_lammps_units(const char *name);

/* What a pair style does beside its law. */
enum {
    HAS_NO_LAW = 1,          /* so it has no coefficients */
    HAS_OWN_ENDING = 2,      /* a switch or a long-range sum, whose settings no data file holds */
    HAS_OTHER_COULOMB = 4,   /* not the Ewald sum's */
    HAS_ONE_FOUR_COLUMNS = 8 /* its third and fourth coefficients are for the host's dihedrals */
};

typedef struct pair_style {
    const char *name;
    int traits;
} pair_style;

/* Cuts off a suffix such as /omp or /kk/device, which changes no law. */
void remove_accelerator(char *style);

/* NULL if leyden does not have its law. */
const pair_style *find_pair_style(const char *name);

/* NULL for Lennard-Jones. */
const pair_preset *preset_of_style(const pair_style *style);

/* Whether the first word of a heading's comment names a pair style, and is not prose. */
bool is_pair_style(const char *word);

#endif
