/* Radii of gyration. Each rank sums its runs of members, and an all-reduce shares the sums. */
#ifndef LEYDEN_ENGINE_FORCES_GYRATION_H
#define LEYDEN_ENGINE_FORCES_GYRATION_H

#include "engine/exchange/halo.h"

typedef struct gyration_terms {
    work_queue *queue;
    const atom_system *atoms;
    const work_sharing *sharing;
    gyration_arrays arrays;
    leyden_restriction *restriction; /* from all atoms to the members */
    gyration_group *groups;          /* a pinned copy of the device's */
    bool has_groups;                 /* that copy is of the latest evaluation */
} gyration_terms;

/* `function` is the expression of the radii, which may have no instructions. */
leyden_status gyration_set_up(gyration_terms *terms, program function, memory_pool *scratch);
void gyration_release(gyration_terms *terms);

/* Adds to a halo the members of this rank's runs. */
void gyration_declare_needs(const gyration_terms *terms, const worker_halo *halo);
/* Collective. `uniforms` are those of the function. */
void gyration_add_forces(gyration_terms *terms, const double *uniforms, bool with_virial);

/* These two download results of the latest evaluation. The first fills `groups`. */
leyden_status gyration_fetch(gyration_terms *terms);
leyden_status gyration_energy(gyration_terms *terms, double *energy);

#endif
