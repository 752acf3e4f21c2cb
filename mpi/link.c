/* The link between a host program and a service. */
#include "mpi/link.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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
static leyden_status greet(int peer, bool is_host, greeting own, int world_size, double timeout)
{
    const ranks world = {.comm = MPI_COMM_WORLD};
    const int num_others = world_size - own.num_ranks;
    greeting other = {0};
    (void)snprintf(own.version, sizeof own.version, "%s", leyden_version());
    int tag = GREETING_TAG;
    if (!is_host)
        TRY(send_message(&world, peer, tag, &own, sizeof own));
    bool has_come = false;
    TRY(await_message(&world, peer, &tag, (patience){.limit = timeout}, &has_come));
    if (!has_come)
        return FAIL(
            LEYDEN_ERROR_COMMUNICATION,
            "no service answered in %g s: the job's %d other rank%s must run `leyden serve`",
            timeout, num_others, num_others == 1 ? "" : "s");
    TRY(receive_message(&world, peer, tag, &other, sizeof other));
    if (!is_host)
        return judge_greetings(&other, &own, world_size);
    TRY(send_message(&world, peer, tag, &own, sizeof own));
    return judge_greetings(&own, &other, world_size);
}

static leyden_status meet(const ranks *side, bool is_host, int layout, double timeout,
                          service_link *link)
{
    TRY(ranks_agree(side, timeout > 0
                              ? LEYDEN_SUCCESS
                              : FAIL(LEYDEN_ERROR_ARGUMENT,
                                     "the timeout must be positive, and is %g s", timeout)));
    int world_size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    if (side->size >= world_size)
        return LEYDEN_SUCCESS;
    int peer = 0; /* the lowest rank of the world that is on the other side */
    while (translate_rank(MPI_COMM_WORLD, peer, side->comm) != MPI_UNDEFINED)
        peer++;
    const greeting own = {.num_ranks = side->size, .layout = layout};
    TRY(ranks_agree(side, side->rank == 0 ? greet(peer, is_host, own, world_size, timeout)
                                          : LEYDEN_SUCCESS));
    MPI_Comm bridge = MPI_COMM_NULL;
    TRY(mpi_status(
        MPI_Intercomm_create(side->comm, 0, MPI_COMM_WORLD, peer, GREETING_TAG, &bridge)));
    const int code = MPI_Intercomm_merge(bridge, !is_host, &link->all.comm);
    MPI_Comm_free(&bridge);
    TRY(mpi_status(code));
    ranks_adopt(&link->all);
    link->num_hosts = is_host ? side->size : world_size - side->size;
    link->num_workers = world_size - link->num_hosts;
    return LEYDEN_SUCCESS;
}

leyden_status link_open(MPI_Comm side, bool is_host, int layout, double timeout, service_link *link)
{
    *link = (service_link){.all.comm = MPI_COMM_NULL};
    ranks own;
    leyden_status status = ranks_open(side, NULL, INFINITY, &own);
    if (status == LEYDEN_SUCCESS)
        status = meet(&own, is_host, layout, timeout, link);
    ranks_close(&own);
    return status;
}

leyden_status link_open_led(MPI_Comm comm, service_link *link)
{
    *link = (service_link){.all.comm = MPI_COMM_NULL};
    TRY(check_communicator(comm));
    TRY(mpi_status(MPI_Comm_dup(comm, &link->all.comm)));
    ranks_adopt(&link->all);
    *link = (service_link){link->all, 1, link->all.size - 1, .is_led = true};
    if (link->num_workers == 0)
        link_close(link);
    return LEYDEN_SUCCESS;
}

void link_close(service_link *link)
{
    release_communicator(&link->all.comm);
    *link = (service_link){.all.comm = MPI_COMM_NULL};
}

leyden_status split_world(int colour, MPI_Comm *side)
{
    return mpi_status(MPI_Comm_split(MPI_COMM_WORLD, colour, 0, side));
}

leyden_status await_world(void)
{
    return mpi_status(MPI_Barrier(MPI_COMM_WORLD));
}

bool have_same_ranks(MPI_Comm one, MPI_Comm other)
{
    int likeness = MPI_UNEQUAL;
    MPI_Comm_compare(one, other, &likeness);
    return likeness == MPI_IDENT || likeness == MPI_CONGRUENT;
}

/* MPI calls this when it deletes the attribute. */
static int run_hook(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)state;
    end_hook *hook = value;
    void (*on_end)(void) = hook->on_end;
    hook->on_end = NULL;
    if (on_end)
        on_end();
    return MPI_SUCCESS;
}

leyden_status hook_set(end_hook *hook, MPI_Comm comm, void (*on_end)(void))
{
    TRY(mpi_status(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, run_hook, &hook->key, NULL)));
    TRY(mpi_status(MPI_Comm_set_attr(comm, hook->key, hook)));
    hook->comm = comm;
    hook->on_end = on_end;
    return LEYDEN_SUCCESS;
}

void hook_remove(end_hook *hook)
{
    if (!hook->on_end)
        return;
    hook->on_end = NULL;
    MPI_Comm_delete_attr(hook->comm, hook->key);
    MPI_Comm_free_keyval(&hook->key);
}
