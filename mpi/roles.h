/* Ranks as hosts and workers, and the communicators that join them. */
#ifndef LEYDEN_MPI_ROLES_H
#define LEYDEN_MPI_ROLES_H

#include "mpi/ranks.h"

/* A team is a worker, as its rank 0, and its guests: the hosts without a device that it stands in
 * for, in the order of their ranks. */
typedef struct roles {
    MPI_Comm workers; /* MPI_COMM_NULL on the others; its rank 0 is in one team with host 0 */
    MPI_Comm team;
    int team_size, num_workers;
    int first_worker; /* its rank among all */
    bool is_worker;
} roles;

/* Both are collective. */

/* Chooses workers among hosts. `count` is from 1 to their number, or LEYDEN_ONE_PER_GPU. */
leyden_status roles_embed(const ranks *hosts, int count, leyden_backend backend, int gpu,
                          roles *own);

/* The hosts come first in `all`, and the rest are workers. A host may be one too. */
leyden_status roles_serve(const ranks *all, bool is_host, bool is_worker, roles *own);

/* Also for roles that are all zero. */
void roles_close(roles *own);

#endif
