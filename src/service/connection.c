/* A host program's one connection to a service. MPI deletes a communicator's attributes when that
 * is freed, and MPI_COMM_SELF's at the start of MPI_Finalize(). Those two moments end the service.
 */
#include "mpi/ranks.h"
#include "service/leader.h"
#include "service/link.h"

/* Seconds. Ranks that have split the world with the host and are a service answer at once. */
#define JOIN_TIMEOUT 60.0

typedef struct comm_watch {
    MPI_Comm comm;
    int key;
    bool is_on;
} comm_watch;

static struct {
    service_link link;
    comm_watch hosts, finalize;
    bool has_joined, had_service, has_led;
    int num_contexts;
} connection;

static leyden_status start_watch(comm_watch *watch, MPI_Comm comm,
                                 MPI_Comm_delete_attr_function *on_end)
{
    TRY(mpi_status(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_end, &watch->key, NULL)));
    TRY(mpi_status(MPI_Comm_set_attr(comm, watch->key, NULL)));
    watch->comm = comm;
    watch->is_on = true;
    return LEYDEN_SUCCESS;
}

/* Leaves MPI no pointer into this library, which a plugin's host may be about to unload. */
static void end_watch(comm_watch *watch)
{
    if (!watch->is_on)
        return;
    watch->is_on = false;
    MPI_Comm_delete_attr(watch->comm, watch->key);
    MPI_Comm_free_keyval(&watch->key);
}

void leyden_disconnect(void)
{
    TAKE_LEADERS_TURN;
    if (!connected_link())
        return;
    if (leyden_last_breakdown() == LEYDEN_INTACT)
        (void)send_to_service(0, &(call){.kind = CALL_GOODBYE}, NULL);
    link_close(&connection.link);
    if (!connection.has_joined) {
        end_watch(&connection.hosts);
        end_watch(&connection.finalize);
    }
}

static int on_hosts_freed(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    if (connection.hosts.is_on) {
        connection.hosts.is_on = false;
        leyden_disconnect();
    }
    return MPI_SUCCESS;
}

/* A host that is still connected cannot have passed the service's barrier, and one that joined
 * knows nothing of it. */
static int on_finalize(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    if (!connection.finalize.is_on)
        return MPI_SUCCESS;
    connection.finalize.is_on = false;
    leyden_disconnect();
    if (connection.hosts.is_on) {
        end_watch(&connection.hosts);
        MPI_Comm_free(&connection.hosts.comm);
    }
    return connection.had_service && !connection.has_led && leyden_last_breakdown() == LEYDEN_INTACT
               ? MPI_Barrier(MPI_COMM_WORLD)
               : MPI_SUCCESS;
}

static leyden_status connect_hosts(MPI_Comm hosts, double timeout)
{
    TRY(link_open(hosts, true, timeout, &connection.link));
    connection.had_service = connected_link() != NULL;
    if (!connection.had_service && !connection.has_joined)
        return LEYDEN_SUCCESS;
    TRY(start_watch(&connection.hosts, hosts, on_hosts_freed));
    return start_watch(&connection.finalize, MPI_COMM_SELF, on_finalize);
}

leyden_status leyden_join(MPI_Comm *hosts)
{
    REQUIRE(hosts);
    TRY(check_communicator(MPI_COMM_WORLD));
    if (connection.has_joined || connection.had_service)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "this host has joined or connected before");
    connection.has_joined = true;
    TRY(mpi_status(MPI_Comm_split(MPI_COMM_WORLD, HOST_COLOUR, 0, hosts)));
    const leyden_status status = connect_hosts(*hosts, JOIN_TIMEOUT);
    if (status != LEYDEN_SUCCESS)
        MPI_Comm_free(hosts);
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
    const leyden_status status =
        ranks_agree(&(ranks){.comm = link->comm, .rank = link->rank, .size = 1 + link->num_workers},
                    connection.had_service
                        ? FAIL(LEYDEN_ERROR_ARGUMENT, "a host has followers or a service only once")
                        : LEYDEN_SUCCESS);
    if (status != LEYDEN_SUCCESS)
        link_close(link);
    if (status != LEYDEN_SUCCESS || link->rank > 0)
        return status;
    connection.link = *link;
    connection.had_service = connection.has_led = true;
    return connection.finalize.is_on
               ? LEYDEN_SUCCESS
               : start_watch(&connection.finalize, MPI_COMM_SELF, on_finalize);
}

leyden_status send_to_service(int context, const call *asked, leyden_watch *watch)
{
    return connection.link.is_led ? leader_send(&connection.link, context, *asked, watch)
                                  : link_send(&connection.link, context, asked, watch);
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
    if (connection.link.is_led && workers == 1)
        return false;
    int likeness = MPI_UNEQUAL;
    if (connected_link() && comm != MPI_COMM_NULL)
        MPI_Comm_compare(comm, connection.link.is_led ? MPI_COMM_SELF : connection.hosts.comm,
                         &likeness);
    return likeness == MPI_IDENT || likeness == MPI_CONGRUENT;
}

int next_context_number(void)
{
    return ++connection.num_contexts;
}
