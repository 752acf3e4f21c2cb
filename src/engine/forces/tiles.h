/* The pair forces in real space: the neighbour list and the tile kernels, over one slice. In a box
 * narrower than two cutoffs the direct sum takes their place. */
#ifndef LEYDEN_ENGINE_FORCES_TILES_H
#define LEYDEN_ENGINE_FORCES_TILES_H

#include "engine/exchange/sharing.h"

typedef struct tile_forces {
    work_queue *queue;
    const atom_system *atoms;
    const work_sharing *sharing;
    pair_law law;
    slot_bounds *bounds; /* on the device, for the direct sum */
    bool list_has_room;  /* room has been reserved for the list of the present slice */

    /* Electrolyte rows that a CPU keeps back until it would otherwise wait, and their pass. */
    index_range backlog;
    tile_pass deferred_pass;
} tile_forces;

leyden_status tiles_set_up(tile_forces *tiles);
/* Makes the law for the queue's precision. `splitting` is PME's, or all zero. */
leyden_status tiles_set_up_law(tile_forces *tiles, ewald_splitting splitting, memory_pool *scratch);

/* A pass over the present frame and slice that asks for forces alone. */
tile_pass tiles_pass(const tile_forces *tiles);

/* Collective. Reserves room for the list, by the density or by what the last list needed. */
leyden_status tiles_reserve_list(tile_forces *tiles);
void tiles_build_list(const tile_forces *tiles, const tile_pass *pass);

/* Comes after the sort, and before any pass over a frame's pairs. */
void tiles_prepare_frame(const tile_forces *tiles);

/* Starts the forces within the electrolyte, which need no electrode charge. */
void tiles_start_electrolyte(tile_forces *tiles, const tile_pass *pass);
/* Does what is left of them. */
void tiles_finish_electrolyte(tile_forces *tiles);
/* The queue's deferred work: does a few rows of them, and returns false if there were none. */
bool tiles_work_on_backlog(void *tiles);

void tiles_add_forces(const tile_forces *tiles, const tile_pass *pass, atom_set rows);
void tiles_add_potentials(const tile_forces *tiles, const tile_pass *pass, potential_pairs pairs);
/* Adds half of each ordinary pair's energy and virial to its atoms' shares. */
void tiles_add_shares(const tile_forces *tiles, const tile_pass *pass, exact_sum *shares);

/* Counts the pairs of a pass, and waits. */
leyden_status tiles_count_pairs(const tile_forces *tiles, const tile_pass *pass,
                                pair_counts *counts);

#endif
