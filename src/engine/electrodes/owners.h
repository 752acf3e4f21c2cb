/* Which worker solves for which rows, and the way of potentials to it and of charges from it.
 *
 * A solver gives each row an owner. That worker loads the row's atom, and gets the whole potential
 * there. Other workers have the electrode atoms of their halos, and parts of those potentials. */
#ifndef LEYDEN_ENGINE_ELECTRODES_OWNERS_H
#define LEYDEN_ENGINE_ELECTRODES_OWNERS_H

#include "engine/exchange/halo.h"
#include "engine/exchange/word_exchange.h"

typedef struct row_owners {
    work_queue *queue;
    const atom_system *atoms;
    const int *row_atoms; /* the system's */
    int *rank_of;         /* by row, in CPU memory */
    bool is_current;      /* the rows are divided for the present solver and team */
    bool suit_halo;       /* and the halo was planned for that */
    bool sums_moments;    /* those of the electrodes travel with the potentials */
    staging_buffer own_atoms;
    int num_own;
    word_exchange potentials, charges;
} row_owners;

leyden_status owners_set_up(row_owners *owners, const atom_system *atoms, const int *row_atoms);
/* For a solver that is about to lay its rows out anew. */
void owners_drop(row_owners *owners);

/* The rest are collective. */

/* Follows the filling of `rank_of`. Without `shares_charges`, owners_share_charges() is not used.
 */
leyden_status owners_adopt(row_owners *owners, bool shares_charges, bool sums_moments,
                           memory_pool *scratch);
void owners_declare_needs(const row_owners *owners, const worker_halo *halo);
/* Plans the way of potentials for a new halo, and lists the rows that it holds, in CPU memory.
 * `keeps_sizes` is as in word_exchange_plan(). */
leyden_status owners_follow_halo(row_owners *owners, const worker_halo *halo, memory_pool *scratch,
                                 listed_rows *held, bool *keeps_sizes);

/* Whether workers have only some electrode atoms. */
bool owners_use_halo(const row_owners *owners);
/* Sums the potentials at each row's atom on its owner, and the moments, if any, on all. */
void owners_sum_potentials(const row_owners *owners);
/* Gives all ranks the owners' entries of an array that is laid out as `electrode_charges` is. */
void owners_share_charges(const row_owners *owners, double *charges);
/* Likewise for three numbers a row, in CPU memory. */
leyden_status owners_share_positions(const row_owners *owners, double *positions);

#endif
