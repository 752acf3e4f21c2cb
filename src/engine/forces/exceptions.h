/* The terms that tiles leave out: excluded and scaled pairs, and the terms of single atoms. */
#ifndef LEYDEN_ENGINE_FORCES_EXCEPTIONS_H
#define LEYDEN_ENGINE_FORCES_EXCEPTIONS_H

#include "engine/exchange/halo.h"

typedef struct exception_terms {
    work_queue *queue;
    atom_system *atoms;
    const work_sharing *sharing;
    exception_arrays arrays;
    int count, first_with_electrode;
    weighted_pair *weighted_pairs; /* those that keep a part of their expressions */
    int num_weighted_pairs;
} exception_terms;

/* Also gives the atoms the table of exclusions, with which tiles mask these pairs. */
leyden_status exceptions_set_up(exception_terms *terms, memory_pool *scratch);

/* Adds to a halo the atoms of this rank's terms. */
void exceptions_declare_needs(const exception_terms *terms, const worker_halo *halo);

/* Each of these does this rank's share. */
void exceptions_add_potentials(const exception_terms *terms, const tile_pass *pass,
                               potential_pairs pairs);
void exceptions_add_forces(const exception_terms *terms, const worker_halo *halo,
                           const tile_pass *pass);
/* Adds self energies, the external field and the slab correction. */
void add_single_atom_terms(const exception_terms *terms, atom_output output);
/* Adds the energy and the virial of all those terms to their atoms' shares. */
void exceptions_add_shares(const exception_terms *terms, const tile_pass *pass, exact_sum *shares);

/* Where the charge moments of a set are summed. Ranks add them as so many integers. */
enum { MOMENT_WORDS = NUM_MOMENTS * sizeof(exact_sum) / sizeof(int64_t) };

static inline exact_sum *moment_sums(const atom_arrays *atoms, atom_set set)
{
    return atoms->moments + (size_t)set * NUM_MOMENTS;
}

/* Sums the charge moments of a set, for the slab correction and the background: over this rank's
 * slice, or collectively over all. */
void sum_own_moments(const exception_terms *terms, atom_set set);
void sum_moments(const exception_terms *terms, atom_set set);

#endif
