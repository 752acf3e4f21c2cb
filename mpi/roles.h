/* Ranks as hosts and workers, and what moves within a team. */
#ifndef LEYDEN_MPI_ROLES_H
#define LEYDEN_MPI_ROLES_H

#include "mpi/ranks.h"

/* How some items are spread over a team's guests. The arrays are by team rank, on the worker. */
typedef struct team_shares {
    int *counts, *starts; /* one more start gives the total */
} team_shares;

/* A team is a worker, as its rank 0, and its guests: the hosts without a device that it stands in
 * for, in the order of their ranks. */
typedef struct roles {
    MPI_Comm workers; /* MPI_COMM_NULL on the others; its rank 0 is in one team with host 0 */
    ranks team;       /* it borrows its watch, and has no node */
    ranks near; /* likewise, those of the team on the worker's node; its size is 0 on the others */
    int *is_near;                /* by team rank */
    team_shares atoms, incoming; /* the latter are those of the latest team_collect() */
    int *message_counts;         /* by team rank, for team_move_atoms() */
    int *numbers;                /* the memory of the arrays above */
    int num_workers, workers_on_node;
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

/* Gives a worker its own items and then its guests', in `all` for it to free. All ranks of
 * `everyone` take part, and agree on the outcome. */
leyden_status team_collect(roles *own, const ranks *everyone, const void *items, int count,
                           size_t item_size, void **all);

/* Moves an item for each of a guest's `count` atoms to its share of the worker's `items`, or back.
 * If the near guests have another way, they and the worker say so with `skips_near`. */
typedef enum team_direction { TO_WORKER, TO_GUESTS } team_direction;
leyden_status team_move_atoms(const roles *own, team_direction direction, void *items, int count,
                              size_t item_size, bool skips_near);

#endif
