/* What one `leyden` command sets up in a LAMMPS instance, and the parts that work on it. */
#ifndef LEYDEN_LAMMPS_COUPLING_H
#define LEYDEN_LAMMPS_COUPLING_H

#include "keywords.h"

/* A rank's atoms as the context knows them, with copies of LAMMPS's arrays that show a change. */
typedef struct local_atoms {
    int id_bytes, image_bytes;
    int count, capacity; /* the count is -1 before the first evaluation */
    void *lammps_ids, *lammps_images;
    int *types;
    double *charges;

    int *ids, *images;
    double *solved_charges;
    int num_electrode_atoms, *electrode_atoms; /* local indices */
} local_atoms;

/* The latest steps on which LAMMPS wanted each of these. */
typedef struct tally_steps {
    int64_t energy, energy_by_atom, virial, virial_by_atom;
} tally_steps;

typedef struct coupling {
    instance lammps;
    keywords given;
    leyden_model *model;
    leyden_context *context;
    double energy_unit, time_unit; /* kJ/mol, ps */
    bool *is_electrode_atom;       /* by leyden's id */
    local_atoms atoms;

    /* In LAMMPS's memory. `clear` frees it, with the fix that leads here. */
    const double *lower_corner, *upper_corner, *xy, *xz, *yz, *time_step;
    const tally_steps *tallies; /* NULL if they are not known */

    int64_t step, first_step; /* of the latest evaluation, and of its run; -1 before any */
    double bottom;            /* nm, as the context knows it */
    bool has_hybrid;          /* as its pair style, at the command */
    bool has_warned_of_atom_terms;

    struct coupling *next; /* of another instance */
} coupling;

/* All of these but the last are collective, and stop LAMMPS if they fail. */

/* groups.c: reads a model whose selections may name LAMMPS's static groups. */
leyden_model *read_model(const instance *lammps, const char *path);

/* refusals.c: set-ups that would be silently wrong. LAMMPS tells of fixes only between runs,
 * and later ones come after leyden's. */
void refuse_at_command(coupling *link);
void refuse_at_run(const coupling *link);
void refuse_to_overwrite_model(const coupling *link, const char *keyword, const char *path);

/* service.c */
void find_service(const instance *lammps, const keywords *given);

/* controls.c: the `potential`, `charge` and `parameter` keywords. */
void prepare_controls(coupling *link);
void check_variables(const coupling *link);
void follow_variables(coupling *link);

/* local_atoms.c: tells the context of atoms that migrated or were wrapped, and refuses any that
 * are not the model's. */
void follow_atoms(coupling *link);
void write_charges(coupling *link);
void free_atoms(local_atoms *atoms);

/* results.c: the fix's scalar, virial and vector. */
void prepare_results(const coupling *link);
void write_results(const coupling *link, int request);

/* step.c: a * in the path stands for the step. */
void write_checkpoint(const coupling *link, const char *path);
void compute_forces(void *data, int64_t step, int count, void *ids, double **positions,
                    double **forces);

/* tallies.c: call it while a run is set up. */
const tally_steps *find_tallies(void *handle);

#endif
