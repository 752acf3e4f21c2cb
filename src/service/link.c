/* The link between a host program and a service. */
#include "service/link.h"

#include "model/model.h"
#include "mpi/ranks.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* It travels up to the end of its path. */
typedef struct call_message {
    int context;
    call asked;
    char path[PATH_SIZE];
} call_message;

/* The lowest rank of the world that is not in `side`; there must be one. */
static int first_stranger(MPI_Comm side)
{
    MPI_Group world = MPI_GROUP_NULL, own = MPI_GROUP_NULL;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Comm_group(side, &own);
    int stranger = -1;
    for (int in_side = 0; in_side != MPI_UNDEFINED;) {
        stranger++;
        MPI_Group_translate_ranks(world, 1, &stranger, own, &in_side);
    }
    MPI_Group_free(&own);
    MPI_Group_free(&world);
    return stranger;
}

static leyden_status judge_greetings(const greeting *host, const greeting *service, int world_size)
{
    if (strncmp(host->version, service->version, sizeof host->version) != 0)
        return FAIL(LEYDEN_ERROR_COMMUNICATION,
                    "the host has leyden %.31s and the service has leyden %.31s: use one version",
                    host->version, service->version);
    if (host->layout != service->layout)
        return FAIL(LEYDEN_ERROR_COMMUNICATION,
                    "the host and the service have different builds of leyden %s: use one",
                    leyden_version());
    if (host->num_ranks + service->num_ranks != world_size)
        return FAIL(
            LEYDEN_ERROR_COMMUNICATION,
            "the job has %d ranks, of which %d are the host and %d the service: it may have "
            "no others",
            world_size, host->num_ranks, service->num_ranks);
    return LEYDEN_SUCCESS;
}

/* The service speaks first, so that a host sends nothing to a program that is none. */
static leyden_status greet(int peer, bool is_host, int num_ranks, int world_size, double timeout)
{
    greeting own = {.num_ranks = num_ranks,
                    .layout = sizeof(call_message) + sizeof(leyden_options) + sizeof(leyden_model)};
    greeting other = {0};
    (void)snprintf(own.version, sizeof own.version, "%s", leyden_version());
    int tag = GREETING_TAG;
    if (!is_host)
        TRY(mpi_status(MPI_Send(&own, sizeof own, MPI_BYTE, peer, tag, MPI_COMM_WORLD)));
    bool has_come = false;
    TRY(await_message(MPI_COMM_WORLD, peer, &tag, (patience){.limit = timeout}, &has_come));
    if (!has_come)
        return FAIL(
            LEYDEN_ERROR_COMMUNICATION,
            "no service answered in %g s: the job's %d other rank%s must run `leyden serve`",
            timeout, world_size - num_ranks, world_size - num_ranks == 1 ? "" : "s");
    TRY(mpi_status(
        MPI_Recv(&other, sizeof other, MPI_BYTE, peer, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE)));
    if (!is_host)
        return judge_greetings(&other, &own, world_size);
    TRY(mpi_status(MPI_Send(&own, sizeof own, MPI_BYTE, peer, tag, MPI_COMM_WORLD)));
    return judge_greetings(&own, &other, world_size);
}

static leyden_status meet(const ranks *side, bool is_host, double timeout, service_link *link)
{
    int world_size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    if (side->size >= world_size)
        return LEYDEN_SUCCESS;
    const int peer = first_stranger(side->comm);
    TRY(ranks_agree(side, side->rank == 0 ? greet(peer, is_host, side->size, world_size, timeout)
                                          : LEYDEN_SUCCESS));
    MPI_Comm bridge = MPI_COMM_NULL;
    TRY(mpi_status(
        MPI_Intercomm_create(side->comm, 0, MPI_COMM_WORLD, peer, GREETING_TAG, &bridge)));
    const int code = MPI_Intercomm_merge(bridge, !is_host, &link->comm);
    MPI_Comm_free(&bridge);
    TRY(mpi_status(code));
    MPI_Comm_set_errhandler(link->comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(link->comm, &link->rank);
    link->num_hosts = is_host ? side->size : world_size - side->size;
    link->num_workers = world_size - link->num_hosts;
    return LEYDEN_SUCCESS;
}

leyden_status link_open(MPI_Comm side, bool is_host, double timeout, service_link *link)
{
    *link = (service_link){.comm = MPI_COMM_NULL};
    ranks own;
    leyden_status status = ranks_open(side, NULL, INFINITY, &own);
    if (status == LEYDEN_SUCCESS)
        status = ranks_agree(&own, timeout > 0 ? LEYDEN_SUCCESS
                                               : FAIL(LEYDEN_ERROR_ARGUMENT,
                                                      "the timeout must be positive, and is %g s",
                                                      timeout));
    if (status == LEYDEN_SUCCESS)
        status = meet(&own, is_host, timeout, link);
    ranks_close(&own);
    return status;
}

leyden_status link_open_led(MPI_Comm comm, service_link *link)
{
    *link = (service_link){.comm = MPI_COMM_NULL};
    TRY(check_communicator(comm));
    int size = 0;
    MPI_Comm_size(comm, &size);
    if (size == 1)
        return LEYDEN_SUCCESS;
    MPI_Comm own = MPI_COMM_NULL;
    TRY(mpi_status(MPI_Comm_dup(comm, &own)));
    MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
    *link = (service_link){.comm = own, .num_hosts = 1, .num_workers = size - 1, .is_led = true};
    return mpi_status(MPI_Comm_rank(own, &link->rank));
}

void link_close(service_link *link)
{
    if (link->num_workers > 0)
        MPI_Comm_free(&link->comm);
    *link = (service_link){.comm = MPI_COMM_NULL};
}

leyden_status link_send(const service_link *link, int context, const call *asked,
                        leyden_watch *watch)
{
    if (link->rank != 0)
        return LEYDEN_SUCCESS;
    call_message message = {context, *asked, ""};
    (void)snprintf(message.path, sizeof message.path, "%s", asked->path ? asked->path : "");
    const int size = (int)(offsetof(call_message, path) + strlen(message.path) + 1);
    for (int worker = 0; worker < link->num_workers; worker++)
        TRY(WATCHED(watch, MPI_Send, MPI_Isend, &message, size, MPI_BYTE, link->num_hosts + worker,
                    CALL_TAG, link->comm));
    return LEYDEN_SUCCESS;
}

leyden_status link_receive(const service_link *link, int *context, call *asked,
                           char path[PATH_SIZE])
{
    call_message message;
    TRY(mpi_status(
        MPI_Recv(&message, sizeof message, MPI_BYTE, 0, CALL_TAG, link->comm, MPI_STATUS_IGNORE)));
    *context = message.context;
    *asked = message.asked;
    if (asked->path)
        asked->path = memcpy(path, message.path, strlen(message.path) + 1);
    return LEYDEN_SUCCESS;
}

leyden_status make_absolute(const char *path, char absolute[PATH_SIZE])
{
    char folder[PATH_SIZE] = "";
    const bool is_relative = path[0] != '/' && path[0] != '\0';
    if (is_relative && !getcwd(folder, sizeof folder))
        return FAIL(LEYDEN_ERROR_FILE, "%s: cannot find the working directory: %s", path,
                    strerror(errno));
    if (snprintf(absolute, PATH_SIZE, "%s%s%s", folder, is_relative ? "/" : "", path) >= PATH_SIZE)
        return FAIL(LEYDEN_ERROR_FILE, "the path that starts with %.200s is too long", path);
    return LEYDEN_SUCCESS;
}
