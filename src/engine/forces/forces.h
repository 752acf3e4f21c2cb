/* All terms of the energy, for given charges. */
#ifndef LEYDEN_ENGINE_FORCES_FORCES_H
#define LEYDEN_ENGINE_FORCES_FORCES_H

#include "engine/forces/accuracy.h"
#include "engine/forces/exceptions.h"
#include "engine/forces/expressions.h"
#include "engine/forces/gyration.h"
#include "engine/forces/reciprocal.h"
#include "engine/forces/tiles.h"

typedef struct force_field {
    accuracy_choice accuracy;
    tile_forces tiles;
    exception_terms exceptions;
    expression_terms expressions;
    reciprocal_space reciprocal;
    gyration_terms gyration;
    double dispersion_energy, dispersion_virial; /* Lennard-Jones's tail, each times the volume */
    /* On the device, once a request has needed them: real space's shares as [id][NUM_SHARES], and
     * then the grid's share_potentials(). */
    staging_buffer shares;
} force_field;

/* The dispersion correction counts the atoms of `original`, which has no hidden sites. */
leyden_status forces_set_up(force_field *forces, atom_system *atoms, const work_sharing *sharing,
                            const leyden_model *original, bool keeps_first_pme,
                            memory_pool *scratch);
/* Sets up PME's parameters and the pair law for a choice, which the queue's precision suits. */
leyden_status forces_adopt_accuracy(force_field *forces, accuracy_choice choice,
                                    memory_pool *scratch);
/* Chooses them again, for another cell. The model must have PME. */
void forces_adopt_cell(force_field *forces, pme_cell cell);
/* Takes a choice and returns true if it changes no arithmetic. */
bool forces_keep_accuracy(force_field *forces, accuracy_choice choice);
void forces_release(force_field *forces);

/* Adds the real-space part of the potential at electrode atoms, from tiles and from exceptions. */
void forces_add_pair_potentials(const force_field *forces, const tile_pass *pass,
                                potential_pairs pairs);
/* Collective. Finds the potential at every atom, once the forces have left theirs on the grid. */
void forces_find_all_potentials(const force_field *forces, const tile_pass *pass);

size_t share_bytes(const atom_arrays *atoms);
/* By slot, in fixed point. */
int64_t *share_potentials(const atom_arrays *atoms, exact_sum *shares, int share);
leyden_status forces_reserve_shares(force_field *forces);
/* Collective. Sums every atom's energy, and maybe its virial. It is the last use of the grid. */
void forces_find_shares(const force_field *forces, const tile_pass *pass, bool with_virials);

#endif
