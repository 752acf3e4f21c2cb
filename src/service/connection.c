/* A host program's one connection to a service. It ends when the hosts' communicator is freed, or
 * when MPI is finalized. */
#include "service/steps.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Seconds. Ranks that have split the world with the host and are a service answer at once. */
#define JOIN_TIMEOUT 60.0

static struct {
    service_link link;
    end_hook hosts, finalize;
    bool has_joined, had_service, has_led;
} connection;

leyden_status link_send(int context, const call *asked, leyden_watch *watch)
{
    if (connection.link.all.rank != 0)
        return LEYDEN_SUCCESS;
    call_message message = {context, *asked, ""};
    (void)snprintf(message.path, sizeof message.path, "%s", asked->path ? asked->path : "");
    const size_t size = offsetof(call_message, path) + strlen(message.path) + 1;
    const ranks watched = {.comm = connection.link.all.comm, .watch = watch};
    for (int worker = connection.link.num_hosts; worker < connection.link.all.size; worker++)
        TRY(send_message(&watched, worker, CALL_TAG, &message, size));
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

void leyden_disconnect(void)
{
    TAKE_LEADERS_TURN;
    if (!connected_link())
        return;
    if (leyden_last_breakdown() == LEYDEN_INTACT)
        (void)send_to_service(0, (call){.kind = CALL_GOODBYE}, NULL);
    link_close(&connection.link);
    if (!connection.has_joined) {
        hook_remove(&connection.hosts);
        hook_remove(&connection.finalize);
    }
}

/* A host that is still connected cannot have passed the service's barrier, and one that joined
 * knows nothing of it. */
static void on_finalize(void)
{
    leyden_disconnect();
    if (connection.hosts.on_end) {
        hook_remove(&connection.hosts);
        release_communicator(&connection.hosts.comm);
    }
    if (connection.had_service && !connection.has_led && leyden_last_breakdown() == LEYDEN_INTACT)
        (void)await_world();
}

static leyden_status connect_hosts(MPI_Comm hosts, double timeout)
{
    TRY(link_open(hosts, true, LINK_LAYOUT, timeout, &connection.link));
    connection.had_service = connected_link() != NULL;
    if (!connection.had_service && !connection.has_joined)
        return LEYDEN_SUCCESS;
    TRY(hook_set(&connection.hosts, hosts, leyden_disconnect));
    return hook_set(&connection.finalize, MPI_COMM_SELF, on_finalize);
}

leyden_status leyden_join(MPI_Comm *hosts)
{
    REQUIRE(hosts);
    TRY(check_communicator(MPI_COMM_WORLD));
    if (connection.has_joined || connection.had_service)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "this host has joined or connected before");
    connection.has_joined = true;
    TRY(split_world(HOST_COLOUR, hosts));
    const leyden_status status = connect_hosts(*hosts, JOIN_TIMEOUT);
    if (status != LEYDEN_SUCCESS)
        release_communicator(hosts);
    return status;
}

leyden_status leyden_connect(MPI_Comm hosts, double timeout)
{
    if (service_covers(hosts, LEYDEN_EVERY_RANK))
        return LEYDEN_SUCCESS;
    if (connection.had_service)
        return FAIL(LEYDEN_ERROR_ARGUMENT, connected_link()
                                               ? "the service is connected to another communicator"
                                               : "the service has ended, and cannot start again");
    return connection.has_joined ? LEYDEN_SUCCESS : connect_hosts(hosts, timeout);
}

leyden_status connect_followers(MPI_Comm comm, service_link *link)
{
    TRY(link_open_led(comm, link));
    if (link->num_workers == 0)
        return LEYDEN_SUCCESS;
    const leyden_status status = ranks_agree(
        &link->all, connection.had_service
                        ? FAIL(LEYDEN_ERROR_ARGUMENT, "a host has followers or a service only once")
                        : LEYDEN_SUCCESS);
    if (status != LEYDEN_SUCCESS)
        link_close(link);
    if (status != LEYDEN_SUCCESS || link->all.rank > 0)
        return status;
    connection.link = *link;
    connection.had_service = connection.has_led = true;
    return connection.finalize.on_end ? LEYDEN_SUCCESS
                                      : hook_set(&connection.finalize, MPI_COMM_SELF, on_finalize);
}

int leyden_service_size(void)
{
    return connection.link.num_workers;
}

const service_link *connected_link(void)
{
    return connection.link.num_workers > 0 ? &connection.link : NULL;
}

bool service_covers(MPI_Comm comm, int workers)
{
    return connected_link() && comm != MPI_COMM_NULL && !(connection.link.is_led && workers == 1) &&
           have_same_ranks(comm, connection.link.is_led ? MPI_COMM_SELF : connection.hosts.comm);
}
