/* Pair laws that run files know by name, and LAMMPS data by pair style. */
#ifndef LEYDEN_IO_RUN_FILE_PAIR_PRESETS_H
#define LEYDEN_IO_RUN_FILE_PAIR_PRESETS_H

#include "status.h"

enum { NUM_PRESETS = 3, MAX_PRESET_CONSTANTS = 5 };

/* Lists end with NULL. The energy is written in constants that spare the kernel work. */
typedef struct pair_preset {
    const char *name, *lammps_style;
    const char *const *keys; /* "types", and then the coefficients in LAMMPS's order */
    const char *energy;
    const char *const *constants;
    leyden_status (*derive)(const double *coefficients, double *constants);
} pair_preset;

extern const pair_preset pair_presets[NUM_PRESETS];

#endif
