/* Opening a queue, its memory, and waiting for it. */
#include "engine/queue/queue.h"

/* Bytes that cuFFT and cuSOLVER take on a GPU, and that NCCL takes. */
#define GPU_LIBRARY_BYTES 0.25e9
#define NCCL_BYTES 1e9

/* A GPU drops pairs beyond the cutoff as it goes, so padding costs it less. */
static device_traits traits_of(const leyden_device *device)
{
    const bool has_peers = device->group.size > 1;
    if (device->backend->is_cpu)
        return (device_traits){.overcommits_memory = true,
                               .most_matrix_rows = 20000,
                               .fills_waits = has_peers,
                               .usual_padding = 0.14,
                               .memory_bandwidth = 5e9,
                               .link_latency = 1e-6,
                               .least_atoms = 1,
                               .ranks_for_pencils = 2};
    return (device_traits){.is_asynchronous = true,
                           .most_matrix_rows = 70000,
                           .usual_padding = 0.2,
                           .library_bytes = GPU_LIBRARY_BYTES + has_peers * NCCL_BYTES,
                           .memory_bandwidth = 4e12,
                           .link_latency = 5e-6,
                           .least_atoms = 8192,
                           .ranks_for_pencils = 3};
}

void queue_open(work_queue *queue, leyden_device *device)
{
    queue->device = queue->pool.device = device;
    queue->group = &device->group;
    queue->options = &device->options;
    queue->backend = device->backend;
    queue->traits = traits_of(device);
}

leyden_status queue_connect(work_queue *queue)
{
    leyden_device *device = queue->device;
    if (device->bound.shares_gpus)
        device_warn(device, "ranks share a GPU and take turns on it, which is right but slow: "
                            "start one rank for each GPU");
    device->links = &queue->links;
    return collectives_open(&device->group, &device->bound, &queue->links);
}

bool queue_disconnect(work_queue *queue)
{
    queue_activate(queue);
    device_drain(queue->device);
    if (queue->device->verdict.is_pending)
        (void)ranks_finish_agreeing(queue->group, &queue->device->verdict, LEYDEN_SUCCESS, "");
    device_close_links(queue->device);
    queue->device->links = NULL;
    return !is_broken(queue->group->watch);
}

void queue_activate(const work_queue *queue)
{
    queue->backend->activate(queue->device->state);
}

void queue_set_precision(work_queue *queue, bool use_double)
{
    queue->use_double = use_double;
    queue->kernels = queue->backend->precision(queue->device->state, use_double);
}

void queue_copy(const work_queue *queue, void *target, const void *source, size_t bytes)
{
    queue->backend->copy(queue->device->state, target, source, bytes);
}

void queue_clear(const work_queue *queue, void *target, size_t bytes)
{
    queue->backend->clear(queue->device->state, target, bytes);
}

size_t queue_free_memory(const work_queue *queue)
{
    return queue->backend->free_memory(queue->device->state);
}

/* A host only claims that its memory is pinned, so the device checks that first. */
bool queue_can_write(const work_queue *queue, leyden_memory memory, const void *data)
{
    return device_can_reach(queue->device, memory) ||
           (memory == LEYDEN_MEMORY_PINNED && queue->backend->is_mapped(data));
}

bool queue_pin(const work_queue *queue, void *data, size_t bytes)
{
    return queue->backend->is_cpu || queue->backend->pin(data, bytes);
}

void queue_unpin(const work_queue *queue, void *data)
{
    if (!queue->backend->is_cpu)
        queue->backend->unpin(queue->device->state, data);
}

leyden_status queue_wait(work_queue *queue)
{
    const leyden_status status = take_link_status(queue);
    if (status == LEYDEN_SUCCESS)
        return device_wait(queue->device);
    device_drain(queue->device);
    return status;
}

leyden_status queue_settle(work_queue *queue, leyden_status status)
{
    if (status == LEYDEN_SUCCESS)
        status = queue_wait(queue);
    else
        device_drain(queue->device);
    return ranks_agree(queue->group, status);
}
