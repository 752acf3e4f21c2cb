/* Who is bonded to whom, and the pairs that lie within three bonds. */
#include "io/run_file/reader.h"
#include "model/model.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

leyden_status bond_graph_create(const structure *cell, bond_graph *graph)
{
    graph->num_atoms = cell->num_atoms;
    TRY_ALLOCATE(graph->starts, calloc((size_t)cell->num_atoms + 2, sizeof *graph->starts));
    TRY_ALLOCATE(graph->links, calloc(2 * (size_t)cell->num_bonds + 1, sizeof *graph->links));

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

/* One atom that is bonded to more would alone make more than MAX_EXCEPTIONS pairs. */
enum { MAX_BONDED_PARTNERS = 50000 };

typedef struct pair_search {
    const bond_graph *graph;
    const double *coulomb, *lennard_jones;
    int reach;      /* in bonds; pairs that are further apart keep their whole weight */
    int *seen_from; /* one more than the latest root that met each atom, so it needs no clearing */
    int *queue;
    bool only_counts;
    int64_t num_pairs;
} pair_search;

static bool is_weighted(const pair_search *search, int depth)
{
    return search->coulomb[depth] != 1 || search->lennard_jones[depth] != 1;
}

/* A search by breadth, so that an atom is first met by a shortest path. */
static leyden_status search_from(pair_search *search, int root, leyden_model *model)
{
    const bond_graph *graph = search->graph;
    int *queue = search->queue, head = 0, tail = 0;
    queue[tail++] = root;
    search->seen_from[root] = root + 1;
    for (int depth = 0; depth < search->reach; depth++) {
        for (const int level_end = tail; head < level_end; head++) {
            for (size_t i = graph->starts[queue[head]]; i < graph->starts[queue[head] + 1]; i++) {
                const int atom = graph->links[i].atom;
                if (search->seen_from[atom] == root + 1)
                    continue;
                search->seen_from[atom] = root + 1;
                queue[tail++] = atom;
                if (atom < root || !is_weighted(search, depth))
                    continue;
                search->num_pairs++;
                if (!search->only_counts)
                    TRY(weigh_pair(model, root, atom, search->coulomb[depth],
                                   search->lennard_jones[depth]));
            }
        }
    }
    if (search->reach > 1 && tail - 1 > MAX_BONDED_PARTNERS)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "atom %lld has %d others within %d bonds, and the limit is %d",
                    (long long)leyden_model_file_id(model, root), tail - 1, search->reach,
                    MAX_BONDED_PARTNERS);
    return LEYDEN_SUCCESS;
}

/* Pairs grow with the square of an atom's bonds, so they are counted before any is stored. */
static leyden_status count_and_weigh(pair_search *search, leyden_model *model)
{
    const int num_atoms = search->graph->num_atoms;
    for (int root = 0; root < num_atoms && search->num_pairs <= MAX_EXCEPTIONS; root++)
        TRY(search_from(search, root, model));
    TRY(model_reserve_exceptions(model, model->num_exceptions + search->num_pairs));
    memset(search->seen_from, 0, num_atoms * sizeof *search->seen_from);
    search->only_counts = false;
    for (int root = 0; root < num_atoms; root++)
        TRY(search_from(search, root, model));
    return LEYDEN_SUCCESS;
}

leyden_status bond_graph_weigh_pairs(const bond_graph *graph, const double coulomb_weights[3],
                                     const double lennard_jones_weights[3], leyden_model *model)
{
    pair_search search = {.graph = graph,
                          .coulomb = coulomb_weights,
                          .lennard_jones = lennard_jones_weights,
                          .reach = 3,
                          .seen_from = calloc(graph->num_atoms, sizeof(int)),
                          .queue = calloc(graph->num_atoms, sizeof(int)),
                          .only_counts = true};
    while (search.reach > 0 && !is_weighted(&search, search.reach - 1))
        search.reach--;
    const leyden_status status =
        search.seen_from && search.queue ? count_and_weigh(&search, model) : OUT_OF_MEMORY;
    free(search.queue);
    free(search.seen_from);
    return status;
}
