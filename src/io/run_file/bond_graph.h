/* Who is bonded to whom, and the pairs that lie within three bonds. */
#ifndef LEYDEN_IO_RUN_FILE_BOND_GRAPH_H
#define LEYDEN_IO_RUN_FILE_BOND_GRAPH_H

#include "io/structure.h"

/* Atom i's bonds are links[starts[i]] to links[starts[i + 1] - 1]. */
typedef struct bond_graph {
    int num_atoms;
    size_t *starts;
    struct bond_link {
        int atom, type;
    } * links;
} bond_graph;

/* Free the graph after a failure too. */
leyden_status bond_graph_create(const structure *cell, bond_graph *graph);
void bond_graph_free(bond_graph *graph);

/* Gives the model an exclusion or a scaled pair for each pair whose shortest path has one, two or
 * three bonds, unless both its weights are 1. */
leyden_status bond_graph_weigh_pairs(const bond_graph *graph, const double coulomb_weights[3],
                                     const double lennard_jones_weights[3], leyden_model *model);

#endif
