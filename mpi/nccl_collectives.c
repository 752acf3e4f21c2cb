/* The CUDA backend's collectives. The communicator does not block, so that a rank which stalls
 * while NCCL connects leaves the others under their watch, and free to abort. */
#define _GNU_SOURCE /* NOLINT: the C library's switch for pthread_timedjoin_np */
#include "mpi/collectives.h"

#include <nccl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { ABORT_SECONDS = 3 };

static leyden_status nccl_status(ncclResult_t result)
{
    if (result == ncclSuccess || result == ncclInProgress)
        return LEYDEN_SUCCESS;
    return FAIL(LEYDEN_ERROR_COMMUNICATION, "NCCL failed: %s (NCCL_DEBUG=WARN tells more)",
                ncclGetErrorString(result));
}

/* Waits until a call is done with the CPU, which for a collective means that it is in its stream.
 */
static leyden_status await_call(const collectives *links, ncclResult_t result)
{
    for (const double start = MPI_Wtime(); result == ncclInProgress;) {
        TRY(keep_watch(links->group->watch, RANK_AWAITS_DEVICE, MPI_Wtime() - start));
        TRY(nccl_status(ncclCommGetAsyncError(links->handle, &result)));
    }
    return nccl_status(result);
}

static bool job_is_on_this_node(const ranks *group)
{
    int world_size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    const char *local_size = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    return group->node_size == world_size ||
           (local_size && strtol(local_size, NULL, 10) == world_size);
}

/* NCCL refuses two ranks on one GPU unless it takes them for separate hosts. It reads these
 * variables once, so they count only before a process's first communicator. */
static void pose_as_separate_hosts(const ranks *group)
{
    char node[MPI_MAX_PROCESSOR_NAME] = "", host[MPI_MAX_PROCESSOR_NAME + 32] = "";
    int length = 0;
    MPI_Get_processor_name(node, &length);
    (void)snprintf(host, sizeof host, "%ld-%s", (long)getpid(), node);
    setenv("NCCL_HOSTID", host, 1);
    if (job_is_on_this_node(group)) {
        setenv("NCCL_SOCKET_IFNAME", "lo", 0);
        setenv("NCCL_IB_DISABLE", "1", 0);
    }
}

static leyden_status open_links(collectives *links, const binding *bound)
{
    const ranks *group = links->group;
    if (bound->shares_gpus)
        pose_as_separate_hosts(group);
    ncclUniqueId id = {{0}};
    TRY(ranks_agree(group, group->rank == 0 ? nccl_status(ncclGetUniqueId(&id)) : LEYDEN_SUCCESS));
    TRY(ranks_broadcast(group, &id, sizeof id, 0));
    ncclComm_t comm = NULL;
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    config.blocking = 0;
    const ncclResult_t result =
        ncclCommInitRankConfig(&comm, group->size, id, group->rank, &config);
    links->handle = comm;
    /* The other ranks would wait for one that has failed, inside NCCL. */
    if (await_call(links, result == ncclSuccess ? ncclInProgress : result) != LEYDEN_SUCCESS)
        return raise_alarm(group->watch, RANK_LOST_LINK);
    return ranks_agree(group, LEYDEN_SUCCESS);
}

static void *abort_communicator(void *comm)
{
    ncclCommAbort(comm);
    return NULL;
}

/* Aborting makes NCCL's kernels return. It then waits for the GPU, which may be what is stuck. */
static void abort_links(collectives *links)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, abort_communicator, links->handle) != 0)
        return;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += ABORT_SECONDS;
    if (pthread_timedjoin_np(thread, NULL, &deadline) != 0)
        pthread_detach(thread);
}

static void close_links(collectives *links)
{
    if (!links->handle)
        return;
    if (!is_broken(links->group->watch) &&
        await_call(links, ncclCommFinalize(links->handle)) == LEYDEN_SUCCESS)
        ncclCommDestroy(links->handle);
    else
        abort_links(links);
}

static leyden_status check_links(const collectives *links)
{
    ncclResult_t result = ncclSuccess;
    if (links->handle)
        TRY(nccl_status(ncclCommGetAsyncError(links->handle, &result)));
    return nccl_status(result);
}

/* NCCL's own all-gather needs equal counts, so a gather is sends too. A group runs as one
 * operation. */
static leyden_status queue_messages(const collectives *links, const collective *what,
                                    ncclDataType_t type, void *stream)
{
    const ranks *group = links->group;
    const bool is_gather = what->kind == GATHER_AT_ALL;
    for (int rank = 0; rank < group->size; rank++) {
        const word_range in = what->receives[rank],
                         out = is_gather ? what->receives[group->rank] : what->sends[rank];
        if (rank != group->rank && in.count > 0)
            TRY(nccl_status(
                ncclRecv(word_at(what, is_gather ? what->data : what->received, in.begin),
                         (size_t)in.count, type, rank, links->handle, stream)));
        if (rank != group->rank && out.count > 0)
            TRY(nccl_status(ncclSend(word_at(what, what->data, out.begin), (size_t)out.count, type,
                                     rank, links->handle, stream)));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status run(const collectives *links, const collective *what, void *stream,
                         const idle_work *meanwhile)
{
    (void)meanwhile;
    const ncclDataType_t type = what->word_size == sizeof(uint64_t) ? ncclUint64 : ncclUint32;
    const size_t count = (size_t)what->count;
    void *data = what->data;
    if (what->kind == SUM_AT_ALL)
        return await_call(links,
                          ncclAllReduce(data, data, count, type, ncclSum, links->handle, stream));
    if (what->kind == BROADCAST)
        return await_call(
            links, ncclBroadcast(data, data, count, type, what->root, links->handle, stream));
    TRY(nccl_status(ncclGroupStart()));
    const leyden_status status = queue_messages(links, what, type, stream);
    const ncclResult_t result = ncclGroupEnd();
    return status == LEYDEN_SUCCESS ? await_call(links, result) : status;
}

const collective_table *nccl_collectives(void)
{
    static const collective_table table = {open_links, close_links, check_links, run};
    return &table;
}

void describe_nccl(char description[DESCRIPTION_SIZE])
{
    int version = 0;
    ncclGetVersion(&version);
    (void)snprintf(description, DESCRIPTION_SIZE, "NCCL %d.%d.%d", version / 10000,
                   version / 100 % 100, version % 100);
}
