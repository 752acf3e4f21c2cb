/* Which ranks become workers, with which GPU, and for which hosts. */
#include "mpi/placement.h"

#include <stdlib.h>

/* Whether this is one of `count` evenly spaced places out of `size`, the first among them. */
static bool is_spaced(int place, int count, int size)
{
    return (int64_t)place * count % size < count;
}

typedef struct gpu_claim {
    int holder;  /* the sighting by which a rank holds the GPU, or -1 */
    int visitor; /* the latest search that came by */
} gpu_claim;

typedef struct matching {
    int count;
    const gpu_sighting *sightings;
    gpu_claim *claims; /* a GPU's is at its first sighting */
} matching;

static int first_sighting(const matching *match, int sighting)
{
    int first = 0;
    while (match->sightings[first].identity != match->sightings[sighting].identity)
        first++;
    return first;
}

/* Takes a free GPU, or else one whose holder can move to another: an augmenting path. */
static bool claim_gpu(const matching *match, int rank, int search)
{
    for (int may_displace = 0; may_displace <= 1; may_displace++)
        for (int i = 0; i < match->count; i++) {
            if (match->sightings[i].rank != rank)
                continue;
            gpu_claim *claim = &match->claims[first_sighting(match, i)];
            if (claim->visitor == search || (claim->holder >= 0 && !may_displace))
                continue;
            claim->visitor = search;
            if (claim->holder < 0 ||
                claim_gpu(match, match->sightings[claim->holder].rank, search)) {
                claim->holder = i;
                return true;
            }
        }
    return false;
}

bool match_gpus(int num_ranks, int num_sightings, const gpu_sighting *sightings, int *gpus)
{
    const matching match = {num_sightings, sightings,
                            calloc((size_t)num_sightings + 1, sizeof(gpu_claim))};
    if (!match.claims)
        return false;
    int num_gpus = 0;
    for (int i = 0; i < num_sightings; i++) {
        match.claims[i] = (gpu_claim){-1, -1};
        num_gpus += first_sighting(&match, i) == i;
    }
    for (int spaced = 1; spaced >= 0; spaced--)
        for (int rank = 0; rank < num_ranks; rank++)
            if (is_spaced(rank, num_gpus, num_ranks) == spaced)
                (void)claim_gpu(&match, rank, rank);
    for (int rank = 0; rank < num_ranks; rank++)
        gpus[rank] = NO_GPU;
    for (int i = 0; i < num_sightings; i++) {
        const int holder = match.claims[i].holder;
        if (holder >= 0)
            gpus[sightings[holder].rank] = sightings[holder].number;
    }
    free(match.claims);
    return true;
}

/* Communicators are blocks of consecutive ranks, or take ranks in turn. */
int workers_before(int lowest, int highest, int size, int num_workers)
{
    const int stride = size > 1 ? (highest - lowest) / (size - 1) : 1;
    return stride > 1 ? lowest % stride * num_workers : (int)((int64_t)lowest * num_workers / size);
}

/* Deals workers to the nodes in turn, as their lowest ranks. */
static void deal_workers(int num_ranks, int count, placement *ranks)
{
    while (count > 0)
        for (int node = 0; node < num_ranks && count > 0; node++)
            for (int rank = node; rank < num_ranks && ranks[node].node == node; rank++)
                if (ranks[rank].node == node && !ranks[rank].is_worker) {
                    ranks[rank].is_worker = true;
                    count--;
                    break;
                }
}

static void space_workers(int num_ranks, int node, placement *ranks)
{
    int size = 0, with_gpu = 0, workers = 0;
    for (int rank = node; rank < num_ranks; rank++)
        if (ranks[rank].node == node) {
            size++;
            with_gpu += ranks[rank].gpu != NO_GPU;
            workers += ranks[rank].is_worker;
        }
    const bool has_enough = with_gpu >= workers;
    for (int rank = node, place = 0; rank < num_ranks; rank++) {
        placement *own = &ranks[rank];
        if (own->node != node)
            continue;
        if (!has_enough)
            own->gpu = NO_GPU;
        own->is_worker = workers > 0 && (!has_enough || own->gpu != NO_GPU) &&
                         is_spaced(place++, workers, has_enough ? with_gpu : size);
    }
}

void choose_workers(int num_ranks, int count, placement *ranks)
{
    deal_workers(num_ranks, count, ranks);
    for (int node = 0; node < num_ranks; node++)
        if (ranks[node].node == node)
            space_workers(num_ranks, node, ranks);
}

static void join_smallest_team(int num_ranks, int host, bool stays_on_node, placement *ranks)
{
    int best = -1;
    for (int rank = 0; rank < num_ranks; rank++)
        if (ranks[rank].is_worker && (!stays_on_node || ranks[rank].node == ranks[host].node) &&
            (best < 0 || ranks[rank].load < ranks[best].load))
            best = rank;
    ranks[host].worker = best;
    if (best >= 0)
        ranks[best].load++;
}

/* A host's consecutive ranks have neighbouring regions, and so have consecutive workers. Guests of
 * one node can swap teams without changing any team's size. */
static void order_guests(int num_ranks, placement *ranks)
{
    for (placement *guest = ranks; guest < ranks + num_ranks; guest++)
        for (placement *later = guest + 1; !guest->is_worker && later < ranks + num_ranks; later++)
            if (!later->is_worker && later->node == guest->node && later->worker < guest->worker) {
                const int worker = guest->worker;
                guest->worker = later->worker;
                later->worker = worker;
            }
}

void form_teams(int num_ranks, placement *ranks)
{
    for (int rank = 0; rank < num_ranks; rank++) {
        ranks[rank].worker = ranks[rank].is_worker ? rank : -1;
        ranks[rank].load = ranks[rank].is_worker && ranks[rank].is_host;
    }
    for (int stays_on_node = 1; stays_on_node >= 0; stays_on_node--)
        for (int rank = 0; rank < num_ranks; rank++)
            if (ranks[rank].worker < 0)
                join_smallest_team(num_ranks, rank, stays_on_node, ranks);
    order_guests(num_ranks, ranks);
}
