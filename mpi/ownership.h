/* Which host rank has which atom. */
#ifndef LEYDEN_MPI_OWNERSHIP_H
#define LEYDEN_MPI_OWNERSHIP_H

#include "mpi/ranks.h"

/* Where each atom is when the ranks' local arrays are joined in rank order. */
typedef struct ownership {
    int *starts;      /* by rank, and one more */
    int *location_of; /* by id */
} ownership;

/* Collective. Refuses ids that are out of range, repeated or missing. */
leyden_status ownership_create(const ranks *group, int num_atoms, int count, const int *ids,
                               ownership *owners);
void ownership_destroy(ownership *owners);

#endif
