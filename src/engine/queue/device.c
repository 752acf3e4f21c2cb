/* A rank's device: opening it, waiting for it, and speaking to the user. */
#include "engine/queue/device.h"

#include "engine/queue/callers_device.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

leyden_status device_lose_links(leyden_device *device)
{
    set_error_message("rank %d (%s): %s", device->group.rank, device->name, leyden_error_message());
    return raise_alarm(device->group.watch, RANK_LOST_LINK);
}

static bool may_wait_on(void *data, bool is_new_wait)
{
    leyden_device *device = data;
    const double now = MPI_Wtime();
    if (is_new_wait)
        device->wait_start = now;
    advance_agreement(&device->verdict);
    if (device->links && collectives_check(device->links) != LEYDEN_SUCCESS)
        (void)device_lose_links(device);
    return keep_watch(device->group.watch, RANK_AWAITS_DEVICE, now - device->wait_start) ==
           LEYDEN_SUCCESS;
}

static leyden_status open_device(leyden_device *device)
{
    const leyden_options *options = &device->options;
    binding *bound = &device->bound;
    TRY(bind_rank(&device->group, options->backend, options->gpu, options->threads, bound));
    if (bound->lacks_code)
        device_warn(device, "the CPU computes, because %s", bound->fallback_reason);
    device->backend = bound->backend;
    /* A GPU that fails leaves its peers in a collective, so they need a watch, timeout or not. */
    if (!device->backend->is_cpu && device->group.size > 1)
        TRY(watch_require(device->group.comm, &device->group.watch));
    const context_use use = options->gpu != LEYDEN_CURRENT_GPU ? IGNORE_CURRENT_CONTEXT
                            : device->group.size == 1          ? WORK_IN_CURRENT_CONTEXT
                                                               : WORK_BESIDE_CURRENT_CONTEXT;
    device->state = device->backend->open(bound->device, use, bound->instruction_set,
                                          bound->threads, device->name);
    if (device->state && device->group.watch && !device->backend->is_cpu)
        device->backend->guard_waits(device->state, (wait_guard){may_wait_on, device});
    if (device->state && device->backend->is_cpu && bound->shares_cores)
        device->backend->time_own_turns(device->state);
    return ranks_agree(&device->group, device->state ? LEYDEN_SUCCESS
                                                     : FAIL(LEYDEN_ERROR_DEVICE,
                                                            "rank %d cannot open its device: %s",
                                                            device->group.rank, device->name));
}

leyden_status device_open(const leyden_options *options, uint64_t fingerprint, MPI_Comm comm,
                          leyden_device **device)
{
    leyden_device draft = {.options = *options};
    leyden_device *opened = NULL;
    leyden_status status =
        ranks_open(comm, draft.options.watch, draft.options.timeout, &draft.group);
    if (status == LEYDEN_SUCCESS) {
        opened = device ? malloc(sizeof *opened) : NULL;
        if (!opened)
            status = device ? OUT_OF_MEMORY
                            : FAIL(LEYDEN_ERROR_ARGUMENT, "leyden_device_create: device is NULL");
        status = ranks_agree_on(&draft.group, status, fingerprint, "their options");
    }
    if (device)
        *device = NULL;
    if (!opened) {
        ranks_close(&draft.group);
        return status;
    }
    *opened = draft;
    if (status == LEYDEN_SUCCESS)
        status = open_device(opened);
    if (status == LEYDEN_SUCCESS)
        *device = opened;
    else
        leyden_device_destroy(opened);
    return status;
}

void leyden_device_destroy(leyden_device *device)
{
    KEEP_CALLERS_DEVICE;
    if (!device)
        return;
    if (device->state && !is_broken(device->group.watch))
        device->backend->close(device->state);
    ranks_close(&device->group);
    free(device);
}

leyden_backend leyden_device_backend(const leyden_device *device)
{
    return device ? device->bound.kind : LEYDEN_BACKEND_AUTO;
}

int leyden_device_gpu(const leyden_device *device)
{
    return leyden_device_backend(device) == LEYDEN_BACKEND_CUDA ? device->bound.device : -1;
}

const char *leyden_device_name(const leyden_device *device)
{
    return device ? device->name : "";
}

const char *leyden_device_fallback_reason(const leyden_device *device)
{
    return device ? device->bound.fallback_reason : "";
}

static leyden_status finish_work(leyden_device *device)
{
    TRY(watch_status(device->group.watch));
    char message[DESCRIPTION_SIZE] = "";
    const backend_status status = device->backend->wait(device->state, message);
    TRY(watch_status(device->group.watch));
    if (status == BACKEND_OK)
        return LEYDEN_SUCCESS;
    set_error_message("rank %d (%s): %s", device->group.rank, device->name, message);
    if (status == BACKEND_LOST && device->group.size > 1)
        return raise_alarm(device->group.watch, RANK_LOST_DEVICE);
    return status == BACKEND_OUT_OF_MEMORY ? LEYDEN_ERROR_MEMORY : LEYDEN_ERROR_DEVICE;
}

leyden_status device_wait(leyden_device *device)
{
    const leyden_status status = finish_work(device);
    if (is_broken(device->group.watch) && device->links)
        device_close_links(device);
    return status;
}

/* NCCL does not close while a graph holds one of its calls. */
void device_close_links(leyden_device *device)
{
    if (!device->backend->is_cpu)
        device->backend->forget_recordings(device->state);
    if (device->links)
        collectives_close(device->links);
}

void device_drain(leyden_device *device)
{
    char earlier[MESSAGE_SIZE];
    (void)snprintf(earlier, sizeof earlier, "%s", leyden_error_message());
    if (device_wait(device) != LEYDEN_SUCCESS)
        set_error_message("%s", earlier);
}

void device_warn(const leyden_device *device, const char *format, ...)
{
    char text[MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (device->group.rank != 0 && device->withheld_warning)
        memcpy(device->withheld_warning, text, sizeof text);
    if (device->group.rank == 0 && device->options.warning_handler)
        device->options.warning_handler(text, device->options.warning_data);
}

void device_progress(const leyden_device *device, const char *task, double fraction)
{
    if (device->group.rank == 0 && device->options.progress_handler)
        device->options.progress_handler(task, fraction, device->options.progress_data);
}
