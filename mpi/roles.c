/* Ranks as hosts and workers, and what moves within a team. */
#include "mpi/roles.h"

#include "mpi/binding.h"
#include "mpi/placement.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Counting and identifying GPUs creates no CUDA context. A rank reports the GPU that it has named,
 * or else as many as are `wanted`, from number `first` on unless it takes all. */
static gpu_sighting *look_for_gpus(int rank, int named, int first, int wanted, int *count)
{
    char text[DESCRIPTION_SIZE] = "";
    const backend_table *cuda = optional_cuda_backend();
    const int in_sight = cuda ? cuda->count_devices(text) : 0;
    if (named >= 0 && named < in_sight) {
        first = named;
        wanted = 1;
    }
    *count = wanted < in_sight ? wanted : in_sight;
    gpu_sighting *sightings = calloc((size_t)*count + 1, sizeof *sightings);
    for (int i = 0; cuda && sightings && i < *count; i++) {
        const int number = wanted < in_sight ? (first + i) % in_sight : i;
        cuda->identify_device(number, text);
        sightings[i] = (gpu_sighting){extend_fingerprint(0, text, strlen(text)), rank, number};
    }
    return sightings;
}

static leyden_status claim_gpu(const ranks *group, int num_workers, int named, int *gpu)
{
    const ranks node = ranks_of_node(group);
    const int wanted = num_workers == LEYDEN_ONE_PER_GPU
                           ? node.size
                           : (int)(((int64_t)num_workers * node.size - 1) / group->size) + 1;
    int count = 0, first = 0;
    TRY(find_first_gpu(group, wanted, &first));
    gpu_sighting *own = look_for_gpus(node.rank, named, first, wanted, &count);
    int *starts = calloc((size_t)node.size + 1, sizeof *starts);
    int *gpus = calloc((size_t)node.size, sizeof *gpus);
    void *all = NULL;
    leyden_status status = ranks_agree(&node, own && gpus ? LEYDEN_SUCCESS : OUT_OF_MEMORY);
    if (status == LEYDEN_SUCCESS)
        status = ranks_concatenate(&node, own, count, sizeof *own, starts, &all);
    if (status == LEYDEN_SUCCESS && gpus && starts) {
        status = match_gpus(node.size, starts[node.size], all, gpus) ? status : OUT_OF_MEMORY;
        *gpu = gpus[node.rank];
    }
    free(all);
    free(gpus);
    free(starts);
    free(own);
    return ranks_agree(group, status);
}

/* The caller frees `all`. */
static leyden_status gather_placements(const ranks *group, placement own, placement **all)
{
    own.node = group->rank;
    const ranks node = ranks_of_node(group);
    TRY(ranks_broadcast(&node, &own.node, sizeof own.node, 0));
    *all = calloc((size_t)group->size, sizeof own);
    TRY(ranks_agree(group, *all ? LEYDEN_SUCCESS : OUT_OF_MEMORY));
    if (*all)
        (*all)[group->rank] = own;
    return ranks_gather(group, *all, sizeof own);
}

static leyden_status find_near_ranks(const ranks *group, const placement *all, roles *own)
{
    const int worker = all[group->rank].worker, node = all[worker].node;
    for (int rank = 0, guest = 1; rank < group->size; rank++) {
        own->workers_on_node += all[rank].is_worker && all[rank].node == node;
        if (all[rank].worker == worker)
            own->is_near[rank == worker ? 0 : guest++] = all[rank].node == node;
    }
    TRY(ranks_split(&own->team, all[group->rank].node == node ? 0 : MPI_UNDEFINED, 0,
                    &own->near.comm));
    if (own->near.comm != MPI_COMM_NULL)
        ranks_adopt(&own->near);
    return LEYDEN_SUCCESS;
}

static leyden_status split_ranks(const ranks *group, placement *all, roles *own)
{
    form_teams(group->size, all);
    const placement *place = &all[group->rank];
    *own = (roles){.workers = MPI_COMM_NULL,
                   .team = {.comm = MPI_COMM_NULL, .watch = group->watch},
                   .near = {.comm = MPI_COMM_NULL, .watch = group->watch},
                   .first_worker = all[0].worker,
                   .is_worker = place->is_worker};
    for (int rank = 0; rank < group->size; rank++)
        own->num_workers += all[rank].is_worker;
    TRY(ranks_split(group, own->is_worker ? 0 : MPI_UNDEFINED, group->rank != own->first_worker,
                    &own->workers));
    TRY(ranks_split(group, place->worker, !own->is_worker, &own->team.comm));
    ranks_adopt(&own->team);
    const size_t size = (size_t)own->team.size + 1;
    int *numbers = own->numbers = calloc(6 * size, sizeof(int));
    TRY(ranks_agree(group, numbers ? LEYDEN_SUCCESS : OUT_OF_MEMORY));
    own->atoms = (team_shares){numbers, numbers + size};
    own->incoming = (team_shares){numbers + 2 * size, numbers + 3 * size};
    own->message_counts = numbers + 4 * size;
    own->is_near = numbers + 5 * size;
    TRY(find_near_ranks(group, all, own));
    return own->is_worker && place->gpu != NO_GPU ? reserve_gpu(own->workers, place->gpu)
                                                  : LEYDEN_SUCCESS;
}

/* Without any GPU, every rank is a worker. */
static void take_ranks_with_gpus(int num_ranks, placement *all)
{
    bool has_gpus = false;
    for (int rank = 0; rank < num_ranks; rank++)
        has_gpus = has_gpus || all[rank].gpu != NO_GPU;
    for (int rank = 0; rank < num_ranks; rank++)
        all[rank].is_worker = !has_gpus || all[rank].gpu != NO_GPU;
}

leyden_status roles_embed(const ranks *hosts, int count, leyden_backend backend, int gpu,
                          roles *own)
{
    placement place = {.gpu = NO_GPU, .is_host = true}, *all = NULL;
    if (backend != LEYDEN_BACKEND_CPU)
        TRY(claim_gpu(hosts, count, gpu, &place.gpu));
    leyden_status status = gather_placements(hosts, place, &all);
    if (status == LEYDEN_SUCCESS && all) {
        if (count == LEYDEN_ONE_PER_GPU)
            take_ranks_with_gpus(hosts->size, all);
        else
            choose_workers(hosts->size, count, all);
        status = split_ranks(hosts, all, own);
    }
    free(all);
    return status;
}

leyden_status roles_serve(const ranks *all, bool is_host, bool is_worker, roles *own)
{
    const placement place = {.gpu = NO_GPU, .is_host = is_host, .is_worker = is_worker};
    placement *places = NULL;
    leyden_status status = gather_placements(all, place, &places);
    if (status == LEYDEN_SUCCESS && places)
        status = split_ranks(all, places, own);
    free(places);
    return status;
}

void roles_close(roles *own)
{
    if (own->num_workers == 0)
        return;
    free(own->numbers);
    release_communicator(&own->near.comm);
    release_communicator(&own->team.comm);
    release_communicator(&own->workers);
}

static leyden_status team_move(const ranks *team, team_direction direction, void *items, int count,
                               size_t item_size, const team_shares *shares)
{
    MPI_Datatype item = make_item_type(item_size);
    void *own = team->rank == 0 ? MPI_IN_PLACE : items;
    const leyden_status status =
        direction == TO_WORKER
            ? WATCHED(team->watch, MPI_Gatherv, MPI_Igatherv, own, count, item, items,
                      shares->counts, shares->starts, item, 0, team->comm)
            : WATCHED(team->watch, MPI_Scatterv, MPI_Iscatterv, items, shares->counts,
                      shares->starts, item, own, count, item, 0, team->comm);
    MPI_Type_free(&item);
    return status;
}

leyden_status team_move_atoms(const roles *own, team_direction direction, void *items, int count,
                              size_t item_size, bool skips_near)
{
    const int size = own->team.size;
    if (size == (skips_near ? own->near.size : 1))
        return LEYDEN_SUCCESS;
    const team_shares shares = {own->message_counts, own->atoms.starts};
    for (int rank = 0; rank < size; rank++)
        shares.counts[rank] = skips_near && own->is_near[rank] ? 0 : own->atoms.counts[rank];
    return team_move(&own->team, direction, items, skips_near ? 0 : count, item_size, &shares);
}

leyden_status team_collect(roles *own, const ranks *everyone, const void *items, int count,
                           size_t item_size, void **all)
{
    const ranks *team = &own->team;
    team_shares *shares = &own->incoming;
    TRY(WATCHED(team->watch, MPI_Gather, MPI_Igather, &count, 1, MPI_INT, shares->counts, 1,
                MPI_INT, 0, team->comm));
    if (team->rank > 0) {
        TRY(ranks_agree(everyone, LEYDEN_SUCCESS));
        return team_move(team, TO_WORKER, (void *)items, count, item_size, shares);
    }
    shares->counts[0] = 0;
    leyden_status status =
        add_up_counts(team->size, shares->counts, INT_MAX - count, shares->starts);
    if (status == LEYDEN_SUCCESS &&
        !(*all = calloc((size_t)count + shares->starts[team->size] + 1, item_size)))
        status = OUT_OF_MEMORY;
    TRY(ranks_agree(everyone, status));
    if (count > 0 && *all)
        memcpy(*all, items, count * item_size);
    status = team_move(team, TO_WORKER, (char *)*all + count * item_size, 0, item_size, shares);
    if (is_broken(team->watch)) {
        team->watch->abandoned = *all;
        *all = NULL;
    }
    return status;
}
