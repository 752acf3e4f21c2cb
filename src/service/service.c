/* The service: workers that perform the calls of a host in another program. */
#include "engine/queue/callers_device.h"
#include "service/connection.h"
#include "service/front.h"

#include <math.h>
#include <stdlib.h>

/* Seconds between two looks for a roll call, while the host does its own work. */
#define IDLE_ROUND 0.2

struct leyden_service {
    service_link link;
    leyden_context *contexts; /* the newest first */
};

leyden_status leyden_service_open(leyden_service **service)
{
    REQUIRE(service);
    *service = NULL;
    TRY(check_mpi_is_running());
    leyden_service *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY;
    MPI_Comm side = MPI_COMM_NULL;
    leyden_status status = mpi_status(MPI_Comm_split(MPI_COMM_WORLD, SERVICE_COLOUR, 0, &side));
    if (status == LEYDEN_SUCCESS) {
        status = link_open(side, false, INFINITY, &made->link);
        MPI_Comm_free(&side);
    }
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

static void remove_context(leyden_context **entry)
{
    leyden_context *context = *entry;
    *entry = context->older;
    release_context(context);
}

/* A call that fails is the host's to hear of, and the service goes on. */
static leyden_status answer(leyden_service *service, int number, const call *record,
                            const leyden_options *options)
{
    if (record->kind == CALL_CREATE) {
        leyden_context *context = NULL;
        const leyden_status status = create_in_service(&service->link, record, options, &context);
        if (status == LEYDEN_SUCCESS) {
            context->number = number;
            context->older = service->contexts;
            service->contexts = context;
        }
        return leyden_last_breakdown() == LEYDEN_INTACT ? LEYDEN_SUCCESS : status;
    }
    leyden_context **entry = &service->contexts;
    while (*entry && (*entry)->number != number)
        entry = &(*entry)->older;
    if (!*entry)
        return FAIL(LEYDEN_ERROR_COMMUNICATION, "the host calls a context that the service lacks");
    const leyden_status status = perform_call(*entry, record, &(host_part){0});
    if (record->kind == CALL_DESTROY)
        remove_context(entry);
    return status == LEYDEN_ERROR_COMMUNICATION ? status : LEYDEN_SUCCESS;
}

/* A host may take any time between calls. */
static leyden_status await_call(const leyden_service *service)
{
    patience wait = patience_for(leyden_context_backend(service->contexts), NULL);
    wait.limit = IDLE_ROUND;
    for (;;) {
        bool has_come = false;
        TRY(link_await(&service->link, wait, &has_come));
        if (has_come)
            return LEYDEN_SUCCESS;
        wait.spin = 0;
        for (const leyden_context *context = service->contexts; context; context = context->older)
            TRY(keep_watch(context->all.watch, RANK_IS_IDLE, IDLE_ROUND));
    }
}

static leyden_status answer_calls(leyden_service *service, const leyden_options *options)
{
    for (;;) {
        TRY(await_call(service));
        int number = 0;
        call record;
        char path[PATH_SIZE];
        TRY(link_receive(&service->link, &number, &record, path));
        if (record.kind == CALL_GOODBYE)
            return LEYDEN_SUCCESS;
        TRY(answer(service, number, &record, options));
    }
}

leyden_status leyden_service_run(leyden_service *service, const leyden_options *options)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(service);
    const leyden_status status = answer_calls(service, options);
    while (service->contexts)
        remove_context(&service->contexts);
    link_close(&service->link);
    free(service);
    return status == LEYDEN_SUCCESS ? mpi_status(MPI_Barrier(MPI_COMM_WORLD)) : status;
}
