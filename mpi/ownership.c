/* Which host rank has which atom. */
#include "mpi/ownership.h"

#include <stdlib.h>

static int rank_at(const int *starts, int location)
{
    int rank = 0;
    while (starts[rank + 1] <= location)
        rank++;
    return rank;
}

static leyden_status locate(const ownership *owners, int num_atoms, const int *ids, int count)
{
    int *location_of = owners->location_of;
    if (!location_of)
        return OUT_OF_MEMORY;
    for (int id = 0; id < num_atoms; id++)
        location_of[id] = -1;
    for (int location = 0; location < count; location++) {
        const int id = ids[location];
        if (id < 0 || id >= num_atoms)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "rank %d names atom %d, and ids run from 0 to %d",
                        rank_at(owners->starts, location), id, num_atoms - 1);
        if (location_of[id] >= 0)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "atom %d is named twice, by rank %d and by rank %d",
                        id, rank_at(owners->starts, location_of[id]),
                        rank_at(owners->starts, location));
        location_of[id] = location;
    }
    for (int id = 0; id < num_atoms; id++)
        if (location_of[id] < 0)
            return FAIL(LEYDEN_ERROR_ARGUMENT,
                        "atom %d is missing: the ranks name %d of the model's %d atoms", id, count,
                        num_atoms);
    return LEYDEN_SUCCESS;
}

leyden_status ownership_create(const ranks *group, int num_atoms, int count, const int *ids,
                               ownership *owners)
{
    owners->starts = calloc((size_t)group->size + 1, sizeof *owners->starts);
    owners->location_of = calloc((size_t)num_atoms, sizeof *owners->location_of);
    void *all = NULL;
    leyden_status status = ranks_concatenate(group, ids, count, sizeof *ids, owners->starts, &all);
    if (status == LEYDEN_SUCCESS)
        status = ranks_agree(group, locate(owners, num_atoms, all, owners->starts[group->size]));
    free(all);
    if (status != LEYDEN_SUCCESS)
        ownership_destroy(owners);
    return status;
}

void ownership_destroy(ownership *owners)
{
    free(owners->location_of);
    free(owners->starts);
    *owners = (ownership){0};
}
