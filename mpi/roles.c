/* Ranks as hosts and workers, and the communicators that join them. */
#include "mpi/roles.h"

#include "mpi/binding.h"
#include "mpi/placement.h"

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

static leyden_status split_ranks(const ranks *group, placement *all, roles *own)
{
    form_teams(group->size, all);
    const placement *place = &all[group->rank];
    *own = (roles){.workers = MPI_COMM_NULL,
                   .team = MPI_COMM_NULL,
                   .first_worker = all[0].worker,
                   .is_worker = place->is_worker};
    for (int rank = 0; rank < group->size; rank++)
        own->num_workers += all[rank].is_worker;
    TRY(ranks_split(group, own->is_worker ? 0 : MPI_UNDEFINED, group->rank != own->first_worker,
                    &own->workers));
    TRY(ranks_split(group, place->worker, !own->is_worker, &own->team));
    MPI_Comm_size(own->team, &own->team_size);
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
    int finished = 0;
    MPI_Finalized(&finished);
    if (finished || own->num_workers == 0)
        return;
    if (own->team != MPI_COMM_NULL)
        MPI_Comm_free(&own->team);
    if (own->workers != MPI_COMM_NULL)
        MPI_Comm_free(&own->workers);
}
