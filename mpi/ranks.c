/* The ranks of a communicator, and how they come to one verdict. */
#include "mpi/ranks.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t extend_fingerprint(uint64_t fingerprint, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        fingerprint = (fingerprint ^ ((const unsigned char *)data)[i]) * 0x100000001b3U + 1;
    return fingerprint;
}

leyden_status check_communicator(MPI_Comm comm)
{
    int started = 0, is_intercommunicator = 0;
    MPI_Initialized(&started);
    if (!started || mpi_has_ended())
        return FAIL(LEYDEN_ERROR_ARGUMENT, "MPI is not running: call MPI_Init() first");
    if (comm == MPI_COMM_NULL)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the communicator is MPI_COMM_NULL");
    TRY(mpi_status(MPI_Comm_test_inter(comm, &is_intercommunicator)));
    if (is_intercommunicator)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the communicator is an intercommunicator");
    return LEYDEN_SUCCESS;
}

void ranks_adopt(ranks *group)
{
    MPI_Comm_set_errhandler(group->comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(group->comm, &group->rank);
    MPI_Comm_size(group->comm, &group->size);
}

MPI_Datatype make_item_type(size_t item_size)
{
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous((int)item_size, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    return item;
}

leyden_status ranks_open(MPI_Comm comm, leyden_watch *shared, double timeout, ranks *group)
{
    *group = (ranks){.comm = MPI_COMM_NULL, .node = MPI_COMM_NULL};
    TRY(check_communicator(comm));
    TRY(watch_open(comm, shared, timeout, &group->watch));
    TRY(mpi_status(MPI_Comm_dup(comm, &group->comm)));
    ranks_adopt(group);
    TRY(mpi_status(MPI_Comm_split_type(group->comm, MPI_COMM_TYPE_SHARED, group->rank,
                                       MPI_INFO_NULL, &group->node)));
    MPI_Comm_rank(group->node, &group->node_rank);
    MPI_Comm_size(group->node, &group->node_size);
    return LEYDEN_SUCCESS;
}

void ranks_close(ranks *group)
{
    if (!is_broken(group->watch)) {
        release_communicator(&group->node);
        release_communicator(&group->comm);
    }
    leyden_watch_destroy(group->watch);
    group->watch = NULL;
}

ranks ranks_of_node(const ranks *group)
{
    return (ranks){.comm = group->node,
                   .rank = group->node_rank,
                   .size = group->node_size,
                   .watch = group->watch};
}

/* A collective that may be abandoned works on a copy, as the caller's memory will not last. */
static void *lend(const ranks *group, void *data, size_t bytes)
{
    void *copy = group->watch && bytes > 0 && !is_broken(group->watch) ? malloc(bytes) : NULL;
    return copy ? memcpy(copy, data, bytes) : data;
}

static leyden_status take_back(const ranks *group, void *lent, void *data, size_t bytes,
                               leyden_status status)
{
    if (lent != data && status == LEYDEN_SUCCESS) {
        memcpy(data, lent, bytes);
        free(lent);
    } else if (lent != data) {
        group->watch->abandoned = lent;
    }
    return status;
}

leyden_status ranks_reduce(const ranks *group, void *values, int count, MPI_Datatype type,
                           MPI_Op operation)
{
    int size = 0;
    MPI_Type_size(type, &size);
    const size_t bytes = (size_t)count * (size_t)size;
    void *lent = lend(group, values, bytes);
    return take_back(group, lent, values, bytes,
                     WATCHED(group->watch, MPI_Allreduce, MPI_Iallreduce, MPI_IN_PLACE, lent, count,
                             type, operation, group->comm));
}

leyden_status ranks_split(const ranks *group, int colour, int key, MPI_Comm *part)
{
    TRY(WATCHED(group->watch, MPI_Barrier, MPI_Ibarrier, group->comm));
    return mpi_status(MPI_Comm_split(group->comm, colour, key, part));
}

static leyden_status share_failure(const ranks *group, int root, leyden_status status)
{
    struct {
        leyden_status status;
        char message[MESSAGE_SIZE];
    } failure = {status, ""};
    if (status == LEYDEN_ERROR_MEMORY && !strstr(leyden_error_message(), "rank "))
        set_error_message("rank %d: %s", group->rank, leyden_error_message());
    (void)snprintf(failure.message, sizeof failure.message, "%s", leyden_error_message());
    TRY(ranks_broadcast(group, &failure, sizeof failure, root));
    return FAIL(failure.status, "%s", failure.message);
}

enum { FIRST_FAILED, LEAST_PRINT, NEGATED_PRINT, LACKS_FLAG };

static void write_opinion(const ranks *group, rank_opinion own, int64_t words[AGREEMENT_WORDS])
{
    words[FIRST_FAILED] = own.has_failed ? group->rank : group->size;
    words[LEAST_PRINT] = (int64_t)(own.fingerprint >> 1);
    words[NEGATED_PRINT] = -words[LEAST_PRINT];
    words[LACKS_FLAG] = !own.flag;
}

static leyden_status judge(const ranks *group, const int64_t least[AGREEMENT_WORDS],
                           leyden_status status, const char *what)
{
    if (least[FIRST_FAILED] < group->size)
        return share_failure(group, (int)least[FIRST_FAILED], status);
    if (least[LEAST_PRINT] != -least[NEGATED_PRINT])
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the ranks differ in %s", what);
    return status;
}

leyden_status ranks_agree_on(const ranks *group, leyden_status status, uint64_t fingerprint,
                             const char *what)
{
    TRY(watch_status(group->watch));
    if (group->size == 1)
        return status;
    int64_t least[AGREEMENT_WORDS];
    write_opinion(group, (rank_opinion){status != LEYDEN_SUCCESS, fingerprint, false}, least);
    TRY(ranks_reduce(group, least, AGREEMENT_WORDS, MPI_INT64_T, MPI_MIN));
    return judge(group, least, status, what);
}

void ranks_start_agreeing(const ranks *group, agreement *pending, rank_opinion own)
{
    if (is_broken(group->watch))
        return;
    *pending = (agreement){.own = own, .is_pending = group->size > 1, .request = MPI_REQUEST_NULL};
    write_opinion(group, own, pending->least);
    if (pending->is_pending)
        pending->code = MPI_Iallreduce(MPI_IN_PLACE, pending->least, AGREEMENT_WORDS, MPI_INT64_T,
                                       MPI_MIN, group->comm, &pending->request);
}

void advance_agreement(agreement *pending)
{
    int is_done = 0;
    if (pending->is_pending && pending->code == MPI_SUCCESS && pending->request != MPI_REQUEST_NULL)
        pending->code = MPI_Test(&pending->request, &is_done, MPI_STATUS_IGNORE);
}

leyden_status ranks_finish_agreeing(const ranks *group, agreement *pending, leyden_status status,
                                    const char *what)
{
    const bool was_pending = pending->is_pending;
    pending->is_pending = false;
    TRY(watch_status(group->watch));
    if (!was_pending)
        return status;
    TRY(check_mpi_code(group->watch, pending->code));
    TRY(await_requests(group->watch, 1, &pending->request));
    pending->is_flagged = !pending->least[LACKS_FLAG];
    return judge(group, pending->least, status, what);
}

leyden_status ranks_agree(const ranks *group, leyden_status status)
{
    return ranks_agree_on(group, status, 0, "the call that they make");
}

leyden_status ranks_minimum(const ranks *group, int *value)
{
    return ranks_reduce(group, value, 1, MPI_INT, MPI_MIN);
}

leyden_status ranks_gather(const ranks *group, void *items, size_t item_size)
{
    const size_t bytes = (size_t)group->size * item_size;
    void *lent = lend(group, items, bytes);
    return take_back(group, lent, items, bytes,
                     WATCHED(group->watch, MPI_Allgather, MPI_Iallgather, MPI_IN_PLACE, 0, MPI_BYTE,
                             lent, (int)item_size, MPI_BYTE, group->comm));
}

leyden_status ranks_broadcast(const ranks *group, void *data, size_t bytes, int root)
{
    const size_t most = (size_t)1 << 26; /* bounds the copy, and MPI counts are ints */
    for (size_t done = 0; done < bytes; done += most) {
        const size_t size = bytes - done < most ? bytes - done : most;
        void *part = (char *)data + done, *lent = lend(group, part, size);
        TRY(take_back(group, lent, part, size,
                      WATCHED(group->watch, MPI_Bcast, MPI_Ibcast, lent, (int)size, MPI_BYTE, root,
                              group->comm)));
    }
    return LEYDEN_SUCCESS;
}

leyden_status add_up_counts(int size, const int *counts, int most, int *starts)
{
    starts[0] = 0;
    for (int rank = 0; rank < size; rank++) {
        if (counts[rank] > most - starts[rank])
            return FAIL(LEYDEN_ERROR_ARGUMENT, "the ranks name more than %d atoms", INT_MAX);
        starts[rank + 1] = starts[rank] + counts[rank];
    }
    return LEYDEN_SUCCESS;
}

static leyden_status gather_items(const ranks *group, const void *items, int count,
                                  size_t item_size, int *counts, int *starts, void **all)
{
    counts[group->rank] = count;
    TRY(ranks_gather(group, counts, sizeof count));
    TRY(add_up_counts(group->size, counts, INT_MAX, starts));
    *all = malloc(((size_t)starts[group->size] + 1) * item_size);
    TRY(ranks_agree(group, *all ? LEYDEN_SUCCESS : OUT_OF_MEMORY));
    MPI_Datatype item = make_item_type(item_size);
    if (count > 0 && *all)
        memcpy((char *)*all + (size_t)starts[group->rank] * item_size, items,
               (size_t)count * item_size);
    const leyden_status status =
        WATCHED(group->watch, MPI_Allgatherv, MPI_Iallgatherv, MPI_IN_PLACE, 0, item, *all, counts,
                starts, item, group->comm);
    MPI_Type_free(&item);
    return status;
}

leyden_status ranks_concatenate(const ranks *group, const void *items, int count, size_t item_size,
                                int *starts, void **all)
{
    *all = NULL;
    int *counts = calloc((size_t)group->size, sizeof *counts);
    leyden_status status = ranks_agree(group, counts && starts ? LEYDEN_SUCCESS : OUT_OF_MEMORY);
    if (status == LEYDEN_SUCCESS && counts && starts)
        status = gather_items(group, items, count, item_size, counts, starts, all);
    free(counts);
    if (status != LEYDEN_SUCCESS) {
        if (!is_broken(group->watch))
            free(*all);
        *all = NULL;
    }
    return status;
}
