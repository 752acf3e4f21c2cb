/* Communicators as integers, and failures that all ranks share. */
#define _GNU_SOURCE /* dladdr */
#include "bridge.h"

#include <dlfcn.h>
#include <stdio.h>

static _Thread_local char latest_message[1024];

const char *leyden_bridge_message(void)
{
    return latest_message;
}

leyden_status leyden_bridge_fail(leyden_status status, const char *message)
{
    (void)snprintf(latest_message, sizeof latest_message, "%s", message);
    return status;
}

static leyden_status from_library(leyden_status status)
{
    return status ? leyden_bridge_fail(status, leyden_error_message()) : LEYDEN_SUCCESS;
}

int leyden_bridge_mpi_is_running(void)
{
    int started = 0, finished = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finished);
    return started && !finished;
}

int leyden_bridge_rank_is_lost(void)
{
    return leyden_last_breakdown() != LEYDEN_INTACT;
}

/* MPI would abort on each of these. Open MPI turns an unknown handle into a null pointer. */
static leyden_status check_handle(int handle)
{
    if (!leyden_bridge_mpi_is_running())
        return leyden_bridge_fail(LEYDEN_ERROR_ARGUMENT,
                                  "MPI is not running: call MPI_Init() first");
    MPI_Comm comm = MPI_Comm_f2c(handle);
    int is_intercommunicator = 0;
    if (!comm || comm == MPI_COMM_NULL)
        return leyden_bridge_fail(LEYDEN_ERROR_ARGUMENT, "the communicator is null or unknown");
    MPI_Comm_test_inter(comm, &is_intercommunicator);
    if (is_intercommunicator)
        return leyden_bridge_fail(LEYDEN_ERROR_ARGUMENT,
                                  "the communicator is an intercommunicator");
    return LEYDEN_SUCCESS;
}

/* The attribute in which a copied communicator keeps its watch. */
static int watch_key = MPI_KEYVAL_INVALID;

static leyden_watch *watch_of(MPI_Comm comm)
{
    leyden_watch *watch = NULL;
    int has_watch = 0;
    MPI_Comm_get_attr(comm, watch_key, (void *)&watch, &has_watch);
    return has_watch ? watch : NULL;
}

static leyden_status wait_on(MPI_Comm comm, MPI_Request *request)
{
    return from_library(leyden_watch_wait(watch_of(comm), request));
}

leyden_status leyden_bridge_open_ranks(int comm, int *ranks, int *rank, int *size)
{
    MPI_Comm copy = MPI_COMM_NULL;
    if (check_handle(comm))
        return LEYDEN_ERROR_ARGUMENT;
    leyden_watch *watch = NULL;
    const leyden_status status =
        from_library(leyden_watch_create(NULL, MPI_Comm_f2c(comm), &watch));
    if (status)
        return status;
    if (MPI_Comm_dup(MPI_Comm_f2c(comm), &copy) != MPI_SUCCESS) {
        leyden_watch_destroy(watch);
        return leyden_bridge_fail(LEYDEN_ERROR_COMMUNICATION, "MPI cannot copy the communicator");
    }
    if (watch_key == MPI_KEYVAL_INVALID)
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &watch_key, NULL);
    MPI_Comm_set_attr(copy, watch_key, watch);
    MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(copy, rank);
    MPI_Comm_size(copy, size);
    *ranks = MPI_Comm_c2f(copy);
    return LEYDEN_SUCCESS;
}

void leyden_bridge_close_ranks(int ranks)
{
    if (!leyden_bridge_mpi_is_running())
        return;
    MPI_Comm comm = MPI_Comm_f2c(ranks);
    leyden_watch_destroy(watch_of(comm));
    if (!leyden_bridge_rank_is_lost())
        MPI_Comm_free(&comm);
}

leyden_status leyden_bridge_watch(int ranks, leyden_options *options)
{
    MPI_Comm comm = MPI_Comm_f2c(ranks);
    leyden_watch *watch = NULL;
    const leyden_status status = from_library(leyden_watch_create(options, comm, &watch));
    leyden_watch_destroy(watch_of(comm));
    MPI_Comm_set_attr(comm, watch_key, watch);
    return status ? status : from_library(leyden_options_set_watch(options, watch));
}

leyden_status leyden_bridge_agree(int ranks, leyden_status status)
{
    if (check_handle(ranks))
        return LEYDEN_ERROR_ARGUMENT;
    MPI_Comm comm = MPI_Comm_f2c(ranks);
    int rank = 0, size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (size == 1)
        return status;
    static _Thread_local int first; /* outlives a collective that is abandoned */
    first = status ? rank : size;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm, &request);
    if (wait_on(comm, &request))
        return LEYDEN_ERROR_COMMUNICATION;
    if (first == size)
        return LEYDEN_SUCCESS;
    struct {
        leyden_status status;
        char message[sizeof latest_message + 32];
    } failure = {status, ""};
    (void)snprintf(failure.message, sizeof failure.message, "rank %d: %s", rank, latest_message);
    MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first, comm);
    return leyden_bridge_fail(failure.status, failure.message);
}

leyden_status leyden_bridge_broadcast(int ranks, double *values, int count)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(values, count, MPI_DOUBLE, 0, MPI_Comm_f2c(ranks), &request);
    return wait_on(MPI_Comm_f2c(ranks), &request);
}

leyden_status leyden_bridge_context_create(const leyden_model *model, const leyden_options *options,
                                           int comm, leyden_context **context)
{
    if (check_handle(comm))
        return LEYDEN_ERROR_ARGUMENT;
    return from_library(leyden_context_create(model, options, MPI_Comm_f2c(comm), context));
}

leyden_status leyden_bridge_join(int *hosts)
{
    MPI_Comm comm = MPI_COMM_NULL;
    const leyden_status status = from_library(leyden_join(&comm));
    if (!status)
        *hosts = MPI_Comm_c2f(comm);
    return status;
}

leyden_status leyden_bridge_connect(int hosts, double timeout)
{
    if (check_handle(hosts))
        return LEYDEN_ERROR_ARGUMENT;
    return from_library(leyden_connect(MPI_Comm_f2c(hosts), timeout));
}

leyden_status leyden_bridge_lead(int comm, int *is_leader)
{
    if (check_handle(comm))
        return LEYDEN_ERROR_ARGUMENT;
    return from_library(leyden_lead(MPI_Comm_f2c(comm), is_leader));
}

int leyden_bridge_comm_self(void)
{
    return MPI_Comm_c2f(MPI_COMM_SELF);
}

/* Open MPI's plugins may look for its symbols among the global ones, where a library that came by
 * dlopen() has none. Only MPI is made global: leyden's BLAS must not replace another module's. */
static void make_mpi_global(void)
{
    Dl_info library;
    if (dladdr(dlsym(RTLD_DEFAULT, "PMPI_Init"), &library))
        (void)dlopen(library.dli_fname, RTLD_LAZY | RTLD_GLOBAL | RTLD_NOLOAD);
}

leyden_status leyden_bridge_start_mpi(int *started, int *world, int *world_size)
{
    int was_started = 0, provided = 0;
    MPI_Initialized(&was_started);
    *started = !was_started;
    if (*started) {
        make_mpi_global();
        MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    }
    if (!leyden_bridge_mpi_is_running())
        return leyden_bridge_fail(LEYDEN_ERROR_COMMUNICATION, "MPI has ended, or cannot start");
    *world = MPI_Comm_c2f(MPI_COMM_WORLD);
    MPI_Comm_size(MPI_COMM_WORLD, world_size);
    return LEYDEN_SUCCESS;
}

void leyden_bridge_stop_mpi(void)
{
    if (!leyden_bridge_mpi_is_running())
        return;
    if (leyden_bridge_rank_is_lost())
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Finalize();
}
