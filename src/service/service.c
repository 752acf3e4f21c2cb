/* The service: workers that perform the calls of a host in another program. A leader's
 * followers do the same. */
#include "service/steps.h"

#include <math.h>
#include <stdlib.h>

/* Seconds between two looks for a roll call, while the host does its own work. */
#define IDLE_ROUND 0.2

struct leyden_service {
    service_link link;
    relay *contexts; /* the newest first */
    const leyden_options *overrides;
    const worker_calls *calls;
};

leyden_status leyden_service_open(leyden_service **service)
{
    REQUIRE(service);
    *service = NULL;
    TRY(check_communicator(MPI_COMM_WORLD));
    leyden_service *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY;
    MPI_Comm side = MPI_COMM_NULL;
    leyden_status status = split_world(SERVICE_COLOUR, &side);
    if (status == LEYDEN_SUCCESS)
        status = link_open(side, false, LINK_LAYOUT, INFINITY, &made->link);
    release_communicator(&side);
    if (status == LEYDEN_SUCCESS && made->link.num_hosts == 0)
        status =
            FAIL(LEYDEN_ERROR_COMMUNICATION, "the job has no host: start both in one job, as in "
                                             "`mpirun -np 8 HOST : -np 1 leyden serve`");
    if (status == LEYDEN_SUCCESS)
        *service = made;
    else
        free(made);
    return status;
}

static void remove_context(relay **entry)
{
    relay *served = *entry;
    *entry = served->older;
    relay_release(served);
}

/* A call that fails is the host's to hear of, and the service goes on. */
static leyden_status answer(leyden_service *service, int number, const call *asked)
{
    if (asked->kind == CALL_CREATE) {
        relay *served = NULL;
        const leyden_status status =
            create_in_service(&service->link, asked, service->overrides, service->calls, &served);
        if (status == LEYDEN_SUCCESS) {
            served->number = number;
            served->older = service->contexts;
            service->contexts = served;
        }
        return leyden_last_breakdown() == LEYDEN_INTACT ? LEYDEN_SUCCESS : status;
    }
    relay **entry = &service->contexts;
    while (*entry && (*entry)->number != number)
        entry = &(*entry)->older;
    if (!*entry)
        return FAIL(LEYDEN_ERROR_COMMUNICATION, "the host calls a context that the service lacks");
    const leyden_status status = perform_call(*entry, asked, &(host_part){0});
    if (asked->kind == CALL_DESTROY)
        remove_context(entry);
    return status == LEYDEN_ERROR_COMMUNICATION ? status : LEYDEN_SUCCESS;
}

/* A host may take any time between calls. */
static leyden_status await_call(const leyden_service *service)
{
    patience wait = patience_for(
        service->contexts ? service->contexts->workers.backend : LEYDEN_BACKEND_AUTO, NULL);
    wait.limit = IDLE_ROUND;
    for (;;) {
        bool has_come = false;
        TRY(await_message(&service->link.all, 0, &(int){CALL_TAG}, wait, &has_come));
        if (has_come)
            return LEYDEN_SUCCESS;
        wait.spin = 0;
        for (const relay *served = service->contexts; served; served = served->older)
            TRY(keep_watch(served->all.watch, RANK_IS_IDLE, IDLE_ROUND));
    }
}

static leyden_status answer_calls(leyden_service *service)
{
    for (call_message heard;;) {
        TRY(await_call(service));
        TRY(receive_message(&service->link.all, 0, CALL_TAG, &heard, sizeof heard));
        if (heard.asked.kind == CALL_GOODBYE)
            return LEYDEN_SUCCESS;
        heard.asked.path = heard.asked.path ? heard.path : NULL;
        TRY(answer(service, heard.context, &heard.asked));
    }
}

static leyden_status serve(leyden_service *service)
{
    const leyden_status status = answer_calls(service);
    while (service->contexts)
        remove_context(&service->contexts);
    link_close(&service->link);
    return status;
}

leyden_status service_run(leyden_service *service, const leyden_options *overrides,
                          const worker_calls *calls)
{
    service->overrides = overrides;
    service->calls = calls;
    const leyden_status status = serve(service);
    free(service);
    return status == LEYDEN_SUCCESS ? await_world() : status;
}

leyden_status lead_or_follow(MPI_Comm comm, const worker_calls *calls, int *is_leader)
{
    leyden_service follower = {.calls = calls};
    TRY(connect_followers(comm, &follower.link));
    *is_leader = follower.link.all.rank == 0;
    return *is_leader ? LEYDEN_SUCCESS : serve(&follower);
}
