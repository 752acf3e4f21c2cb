/* What the names of LAMMPS's units and pair styles mean. Names count whole. */
#ifndef LEYDEN_IO_LAMMPS_STYLES_H
#define LEYDEN_IO_LAMMPS_STYLES_H

#include "status.h"

#include <stdbool.h>

enum { STYLE_SIZE = 64 };

typedef struct lammps_units {
    const char *name;
    double length, charge; /* nm and e; 0 for reduced units */
    double energy;         /* kJ/mol; 0 unless a run file may have these units */
} lammps_units;

/* NULL if there are no such units. */
const lammps_units *find_lammps_units(const char *name);

enum { NUM_PRESETS = 3, MAX_PRESET_CONSTANTS = 5 };

/* A pair law that run files know by name, and LAMMPS data by pair style. Lists end with NULL. The
 * energy is written in constants that spare the kernel work. */
typedef struct pair_preset {
    const char *name, *lammps_style;
    const char *const *keys; /* "types", and then the coefficients in LAMMPS's order */
    const char *energy;
    const char *const *constants;
    leyden_status (*derive)(const double *coefficients, double *constants);
} pair_preset;

extern const pair_preset pair_presets[NUM_PRESETS];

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
