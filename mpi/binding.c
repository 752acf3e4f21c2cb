/* Which backend the ranks use, and which device and how many threads each takes. */
#define _GNU_SOURCE /* NOLINT: the C library's switch for sched_getaffinity */
#include "mpi/binding.h"

#include "mpi/placement.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS_ON_NODE = 1 << 16 };

const backend_table *optional_cuda_backend(void)
{
#if LEYDEN_HAVE_CUDA
    return cuda_backend();
#else
    return NULL;
#endif
}

/* Divides the cores that the node's ranks may run on among those ranks. */
static leyden_status choose_threads(const ranks *group, int wanted, binding *bound)
{
    int *threads = &bound->threads;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    (void)sched_getaffinity(0, sizeof cores, &cores);
    const ranks node = ranks_of_node(group);
    TRY(ranks_reduce(&node, &cores, sizeof cores, MPI_BYTE, MPI_BOR));
    const int share = CPU_COUNT(&cores) / group->node_size;
    *threads = wanted > 0 ? wanted : omp_get_max_threads();
    /* An OpenMP runtime that binds threads has narrowed this thread's cores to one place. */
    const bool is_chosen =
        wanted > 0 || getenv("OMP_NUM_THREADS") || omp_get_proc_bind() != omp_proc_bind_false;
    if (!is_chosen && CPU_COUNT(&cores) > 0 && share < *threads)
        *threads = share > 0 ? share : 1;
    bound->shares_cores = CPU_COUNT(&cores) > 0 && share == 0;
    return LEYDEN_SUCCESS;
}

/* Compares identities, not numbers: a launcher may show each rank another GPU as number 0. */
static leyden_status find_shared_gpus(const ranks *group, binding *bound)
{
    char own[DESCRIPTION_SIZE] = "";
    bound->backend->identify_device(bound->device, own);
    const ranks node = ranks_of_node(group);
    int alone = 1;
    for (int root = 0; root < group->node_size; root++) {
        char other[DESCRIPTION_SIZE];
        memcpy(other, own, sizeof other);
        TRY(ranks_broadcast(&node, other, sizeof other, root));
        if (root != group->node_rank && strcmp(other, own) == 0)
            alone = 0;
    }
    TRY(ranks_minimum(group, &alone));
    bound->shares_gpus = !alone;
    return LEYDEN_SUCCESS;
}

/* The attribute of a communicator on which this rank has reserved a GPU. */
static int reservation_key = MPI_KEYVAL_INVALID;
static pthread_once_t reservation_key_once = PTHREAD_ONCE_INIT;

static void create_reservation_key(void)
{
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &reservation_key, NULL);
}

leyden_status reserve_gpu(MPI_Comm comm, int device)
{
    pthread_once(&reservation_key_once, create_reservation_key);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): an attribute is a pointer */
    return mpi_status(MPI_Comm_set_attr(comm, reservation_key, (void *)(intptr_t)device));
}

/* No collective can ask the other communicators, so this is the launcher's word. The rank in the
 * job does as well wherever each node has consecutive ones. */
static int rank_on_node(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                            "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID",
                                            "SLURM_LOCALID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *text = getenv(variables[i]);
        if (text && *text)
            return (int)(strtoul(text, NULL, 10) % MOST_RANKS_ON_NODE);
    }
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

leyden_status find_first_gpu(const ranks *group, int num_workers, int *first)
{
    const ranks node = ranks_of_node(group);
    int lowest_and_highest[2] = {rank_on_node(), -rank_on_node()}, job_size = 0;
    TRY(ranks_reduce(&node, lowest_and_highest, 2, MPI_INT, MPI_MIN));
    MPI_Comm_size(MPI_COMM_WORLD, &job_size);
    *first = group->size == job_size ? 0
                                     : workers_before(lowest_and_highest[0], -lowest_and_highest[1],
                                                      node.size, num_workers);
    return LEYDEN_SUCCESS;
}

/* If the node's first rank has named a GPU, the others take those after it. */
static int choose_gpu(const ranks *group, int named_by_first, int first, int count)
{
    void *reserved = NULL;
    int is_reserved = 0;
    pthread_once(&reservation_key_once, create_reservation_key);
    MPI_Comm_get_attr(group->comm, reservation_key, (void *)&reserved, &is_reserved);
    if (is_reserved)
        return (int)(intptr_t)reserved;
    const int start = named_by_first != NO_GPU   ? named_by_first
                      : group->node_size < count ? first
                                                 : 0;
    return (start + group->node_rank) % count;
}

static leyden_status refuse_gpu(const ranks *group, leyden_status status, const char *reason)
{
    return group->rank == 0 ? FAIL(status, "%s", reason)
                            : FAIL(status, "on rank %d, %s", group->rank, reason);
}

/* Succeeds if every rank has a GPU that it can use. LEYDEN_ERROR_DEVICE leaves the CPU to try. */
static leyden_status find_gpu(const ranks *group, int named, binding *bound)
{
    char reason[DESCRIPTION_SIZE] = "this build has no CUDA backend";
    const backend_table *cuda = optional_cuda_backend();
    const int count = cuda ? cuda->count_devices(reason) : 0;
    TRY(ranks_agree(group,
                    count > 0 ? LEYDEN_SUCCESS : refuse_gpu(group, LEYDEN_ERROR_DEVICE, reason)));
    (void)snprintf(reason, sizeof reason, "there is no GPU %d: those in sight are 0 to %d", named,
                   count - 1);
    TRY(ranks_agree(group, named < count ? LEYDEN_SUCCESS
                                         : refuse_gpu(group, LEYDEN_ERROR_ARGUMENT, reason)));
    int first = 0;
    TRY(find_first_gpu(group, group->node_size, &first));
    const ranks node = ranks_of_node(group);
    int device = cuda && named == LEYDEN_CURRENT_GPU ? cuda->current_device() : named;
    int named_by_first = device;
    TRY(ranks_broadcast(&node, &named_by_first, sizeof named_by_first, 0));
    if (named == NO_GPU && count > 0)
        device = choose_gpu(group, named_by_first, first, count);
    const leyden_status status = ranks_agree(
        group, cuda && cuda->has_code_for(named == LEYDEN_CURRENT_GPU ? named : device, reason)
                   ? LEYDEN_SUCCESS
                   : refuse_gpu(group, LEYDEN_ERROR_DEVICE, reason));
    bound->lacks_code = status == LEYDEN_ERROR_DEVICE;
    TRY(status);
    *bound = (binding){.kind = LEYDEN_BACKEND_CUDA, .backend = cuda, .device = device};
    return find_shared_gpus(group, bound);
}

leyden_status bind_rank(const ranks *group, leyden_backend wanted, int gpu, int threads,
                        binding *bound)
{
    *bound = (binding){.kind = LEYDEN_BACKEND_CPU, .backend = cpu_backend()};
    const leyden_status status =
        wanted == LEYDEN_BACKEND_CPU ? LEYDEN_SUCCESS : find_gpu(group, gpu, bound);
    if (status != LEYDEN_ERROR_DEVICE)
        TRY(status);
    else if (wanted == LEYDEN_BACKEND_CUDA)
        return FAIL(status, "the cuda backend cannot run: %s", leyden_error_message());
    else
        (void)snprintf(bound->fallback_reason, sizeof bound->fallback_reason, "%s",
                       leyden_error_message());
    bound->instruction_set = bound->backend->instruction_set();
    TRY(ranks_minimum(group, &bound->instruction_set));
    return choose_threads(group, threads, bound);
}
