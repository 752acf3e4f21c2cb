/* The adapter's one entry: the list of what it adds to LAMMPS. */
#ifndef LEYDEN_LAMMPS_STYLES_H
#define LEYDEN_LAMMPS_STYLES_H

#define EXPORTED __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* Stands for any of LAMMPS's types of function that create a style. */
typedef void (*leyden_lammps_creator)(void);

/* The texts live as long as the process. `kind` is "pair", "kspace", "fix" or "command". */
typedef void (*leyden_lammps_adder)(const char *kind, const char *name,
                                    leyden_lammps_creator create, void *data);

/* Calls `add` for each style, which is to enter it in LAMMPS's tables. */
EXPORTED void leyden_lammps_list_styles(void *lammps, leyden_lammps_adder add, void *data);

#ifdef __cplusplus
}
#endif

#endif
