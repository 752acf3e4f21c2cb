/* Which ranks become workers, with which GPU, and for which hosts. No function here uses MPI. */
#ifndef LEYDEN_MPI_PLACEMENT_H
#define LEYDEN_MPI_PLACEMENT_H

#include <stdbool.h>
#include <stdint.h>

enum { NO_GPU = -1 }; /* as LEYDEN_ANY_GPU */

/* A rank sees a GPU under a number of its own. */
typedef struct gpu_sighting {
    uint64_t identity;
    int rank, number;
} gpu_sighting;

/* Gives as many of a node's ranks as possible a GPU of their own. They are evenly spaced if they
 * can be, and the first rank that sees a GPU is among them. Returns false if memory runs out.
 * `gpus` receives each rank's number for its GPU, or NO_GPU. */
bool match_gpus(int num_ranks, int num_sightings, const gpu_sighting *sightings, int *gpus);

/* How many workers the job's other communicators have on a node before this one's, if they are all
 * like it. It has `size` ranks there, evenly spaced from the node's rank `lowest` to `highest`. */
int workers_before(int lowest, int highest, int size, int num_workers);

typedef struct placement {
    int node; /* the lowest rank on it */
    int gpu;  /* from match_gpus() */
    bool is_host, is_worker;
    int worker; /* the rank whose team this one is in; a worker is in its own */
    int load;   /* of a worker: the hosts in its team */
} placement;

/* Makes `count` of the ranks workers: as evenly over the nodes as their sizes allow, and evenly
 * spaced on each. They are ranks with a GPU if the node has enough of those; if not, its ranks lose
 * their claim to one. */
void choose_workers(int num_ranks, int count, placement *ranks);

/* Puts each host that is no worker in the smallest team of its node, or if that has no worker, in
 * the smallest of all. A node's guests are then dealt out in the order of their ranks. There must
 * be a worker. */
void form_teams(int num_ranks, placement *ranks);

#endif
