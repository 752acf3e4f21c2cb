/* Finds the places of atoms that a file names by id, in any order. */
#include "io/atom_order.h"

#include "status.h"

#include <stdlib.h>
#include <string.h>

typedef struct id_entry {
    int64_t id;
    int place;
} id_entry;

struct atom_order {
    int count;
    bool keeps_order;
    id_entry *entries; /* by ascending id */
    int *places;
    bool *is_taken; /* by place */
};

static int compare_ids(const void *left, const void *right)
{
    const int64_t a = ((const id_entry *)left)->id, b = ((const id_entry *)right)->id;
    return (a > b) - (a < b);
}

leyden_status atom_order_create(int count, const int64_t *ids, bool keeps_order, atom_order **order)
{
    *order = NULL;
    atom_order *created = malloc(sizeof *created);
    if (created)
        *created = (atom_order){.count = count,
                                .keeps_order = keeps_order,
                                .entries = calloc(count, sizeof(id_entry)),
                                .places = calloc(count, sizeof(int)),
                                .is_taken = calloc(count, sizeof(bool))};
    if (!created || !created->entries || !created->places || !created->is_taken) {
        atom_order_destroy(created);
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory to sort %d atom ids", count);
    }
    for (int i = 0; i < count; i++)
        created->entries[i] = (id_entry){ids[i], i};
    qsort(created->entries, count, sizeof(id_entry), compare_ids);
    for (int i = 0; !keeps_order && i < count; i++)
        created->entries[i].place = i;
    *order = created;
    return LEYDEN_SUCCESS;
}

/* Ids without gaps, as most files have, need no search. */
static const id_entry *find_entry(const atom_order *order, int64_t id)
{
    const uint64_t offset = (uint64_t)id - (uint64_t)order->entries[0].id;
    if (offset < (uint64_t)order->count && order->entries[offset].id == id)
        return &order->entries[offset];
    return bsearch(&(const id_entry){.id = id}, order->entries, order->count, sizeof(id_entry),
                   compare_ids);
}

leyden_status atom_order_find(atom_order *order, int count, const int64_t *ids, const int **places,
                              int *culprit)
{
    memset(order->is_taken, 0, order->count * sizeof *order->is_taken);
    for (int i = 0; i < count; i++) {
        *culprit = i;
        const id_entry *entry = find_entry(order, ids[i]);
        if (!entry)
            return FAIL(LEYDEN_ERROR_FILE, "atom id %lld is not in the %s", (long long)ids[i],
                        order->keeps_order ? "model" : "first frame");
        if (order->is_taken[entry->place])
            return FAIL(LEYDEN_ERROR_FILE, "atom id %lld comes twice in one frame",
                        (long long)ids[i]);
        order->is_taken[entry->place] = true;
        order->places[i] = entry->place;
    }
    *places = order->places;
    return LEYDEN_SUCCESS;
}

void atom_order_destroy(atom_order *order)
{
    if (!order)
        return;
    free(order->is_taken);
    free(order->places);
    free(order->entries);
    free(order);
}
