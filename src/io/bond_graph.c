/* Who is bonded to whom, and the pairs that lie within three bonds. */
#include "io/bond_graph.h"

#include "status.h"

#include <stdlib.h>

leyden_status bond_graph_create(const structure *cell, bond_graph *graph)
{
    graph->num_atoms = cell->num_atoms;
    graph->starts = calloc((size_t)cell->num_atoms + 2, sizeof *graph->starts);
    graph->links = calloc(2 * (size_t)cell->num_bonds + 1, sizeof *graph->links);
    if (!graph->starts || !graph->links)
        return OUT_OF_HOST_MEMORY;

    /* Counts go two places up, so that filling the links moves each start into its own place. */
    for (int i = 0; i < cell->num_bonds; i++)
        for (int end = 0; end < 2; end++)
            graph->starts[cell->bonds[i].atoms[end] + 2]++;
    for (int atom = 0; atom < cell->num_atoms; atom++)
        graph->starts[atom + 2] += graph->starts[atom + 1];
    for (int i = 0; i < cell->num_bonds; i++) {
        const structure_bond *bond = &cell->bonds[i];
        for (int end = 0; end < 2; end++)
            graph->links[graph->starts[bond->atoms[end] + 1]++] =
                (struct bond_link){bond->atoms[1 - end], bond->type};
    }
    return LEYDEN_SUCCESS;
}

void bond_graph_free(bond_graph *graph)
{
    free(graph->links);
    free(graph->starts);
    *graph = (bond_graph){0};
}

static leyden_status weigh_pair(leyden_model *model, int first, int second, double coulomb,
                                double lennard_jones)
{
    if (coulomb == 0 && lennard_jones == 0)
        return leyden_model_add_exclusion(model, first, second);
    return leyden_model_add_scaled_pair(model, first, second, coulomb, lennard_jones);
}

/* A search by breadth, so that an atom is first met by a shortest path. `seen_from` holds one more
 * than the latest root that met each atom, and so needs no clearing. */
static leyden_status weigh_pairs_of(const bond_graph *graph, int root, const double coulomb[3],
                                    const double lennard_jones[3], int *seen_from, int *queue,
                                    leyden_model *model)
{
    int head = 0, tail = 0;
    queue[tail++] = root;
    seen_from[root] = root + 1;
    for (int depth = 0; depth < 3; depth++) {
        for (const int level_end = tail; head < level_end; head++) {
            for (size_t i = graph->starts[queue[head]]; i < graph->starts[queue[head] + 1]; i++) {
                const int atom = graph->links[i].atom;
                if (seen_from[atom] == root + 1)
                    continue;
                seen_from[atom] = root + 1;
                queue[tail++] = atom;
                if (atom > root)
                    TRY(weigh_pair(model, root, atom, coulomb[depth], lennard_jones[depth]));
            }
        }
    }
    return LEYDEN_SUCCESS;
}

leyden_status bond_graph_weigh_pairs(const bond_graph *graph, const double coulomb_weights[3],
                                     const double lennard_jones_weights[3], leyden_model *model)
{
    int *seen_from = calloc(graph->num_atoms, sizeof *seen_from);
    int *queue = calloc(graph->num_atoms, sizeof *queue);
    leyden_status status = seen_from && queue ? LEYDEN_SUCCESS : OUT_OF_HOST_MEMORY;
    for (int root = 0; status == LEYDEN_SUCCESS && root < graph->num_atoms; root++)
        status = weigh_pairs_of(graph, root, coulomb_weights, lennard_jones_weights, seen_from,
                                queue, model);
    free(queue);
    free(seen_from);
    return status;
}
