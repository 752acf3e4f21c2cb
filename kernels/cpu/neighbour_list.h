/* The neighbour list. A row is a block; its neighbours are single atoms, in packets that fill the
 * lanes. In masks, bit i stands for atom i of the row. */
#ifndef LEYDEN_CPU_NEIGHBOUR_LIST_H
#define LEYDEN_CPU_NEIGHBOUR_LIST_H

#include "cpu/block_bounds.h"

typedef struct packet {
    uint32_t reach;       /* the row's atoms that are near any lane */
    bool has_short_range; /* Lennard-Jones or expressions, in any lane */
    int slots[LANES];
    uint32_t forbidden[LANES]; /* by exclusion, wall or diagonal; all for a lane without atom */
} packet;

typedef struct packet_span {
    const packet *first;
    int count;
} packet_span;

/* A row's neighbours in one set of atoms. Without a cutoff they are made on the spot, in memory of
 * the calling thread. */
packet_span VARIANT(neighbours_of)(const cpu_state *state, const tile_pass *pass, int row,
                                   atom_set columns);

#endif
