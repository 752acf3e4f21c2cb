/* Memory on a device: for users, and in pools for the engine. */
#include "engine/queue/device.h"

#include "engine/queue/callers_device.h"

#include <stdlib.h>

typedef struct pooled_block {
    struct pooled_block *earlier;
    void *pointer;
    leyden_memory memory;
} pooled_block;

leyden_status check_memory_and_type(leyden_memory memory, leyden_type type)
{
    if ((unsigned)memory > LEYDEN_MEMORY_PINNED)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no kind of memory %d", (int)memory);
    if ((unsigned)type > LEYDEN_FLOAT)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no type %d", (int)type);
    return LEYDEN_SUCCESS;
}

size_t size_of_type(leyden_type type)
{
    return type == LEYDEN_FLOAT ? sizeof(float) : sizeof(double);
}

bool device_can_reach(const leyden_device *device, leyden_memory memory)
{
    return device->backend->is_cpu || memory == LEYDEN_MEMORY_DEVICE;
}

static void *allocate(leyden_device *device, leyden_memory memory, size_t bytes)
{
    bytes = bytes > 0 ? bytes : 1;
    if (memory == LEYDEN_MEMORY_HOST)
        return calloc(bytes, 1);
    device->backend->activate(device->state);
    return device->backend->allocate(device->state, bytes, memory == LEYDEN_MEMORY_PINNED);
}

static leyden_status refuse(const leyden_device *device, size_t bytes)
{
    return FAIL(LEYDEN_ERROR_MEMORY, "rank %d (%s) is out of memory: %.3g GB more do not fit",
                device->group.rank, device->name, (double)bytes / 1e9);
}

leyden_status leyden_allocate(leyden_device *device, leyden_memory memory, size_t bytes,
                              void **pointer)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(device);
    REQUIRE(pointer);
    TRY(check_memory_and_type(memory, LEYDEN_DOUBLE));
    *pointer = allocate(device, memory, bytes);
    return *pointer ? LEYDEN_SUCCESS : refuse(device, bytes);
}

static void release(leyden_device *device, leyden_memory memory, void *pointer)
{
    if (memory == LEYDEN_MEMORY_HOST) {
        free(pointer);
        return;
    }
    device->backend->activate(device->state);
    device->backend->release(device->state, pointer, memory == LEYDEN_MEMORY_PINNED);
}

void leyden_free(leyden_device *device, leyden_memory memory, void *pointer)
{
    KEEP_CALLERS_DEVICE;
    if (device && pointer)
        release(device, memory, pointer);
}

leyden_status device_download(leyden_device *device, void *target, const void *source, size_t bytes)
{
    device->backend->activate(device->state);
    if (bytes > 0)
        device->backend->copy(device->state, target, source, bytes);
    return device_wait(device);
}

leyden_status leyden_copy(leyden_device *device, void *target, const void *source, size_t bytes)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(device);
    if (bytes == 0)
        return LEYDEN_SUCCESS;
    REQUIRE(target);
    REQUIRE(source);
    return device_download(device, target, source, bytes);
}

void *pool_allocate(memory_pool *pool, leyden_memory memory, size_t bytes)
{
    if (pool->status != LEYDEN_SUCCESS)
        return NULL;
    pooled_block *block = malloc(sizeof *block);
    void *pointer = block ? allocate(pool->device, memory, bytes) : NULL;
    if (!pointer) {
        free(block);
        pool->status = refuse(pool->device, bytes);
        return NULL;
    }
    *block = (pooled_block){pool->latest, pointer, memory};
    pool->latest = block;
    return pointer;
}

void *pool_upload(memory_pool *pool, const void *data, size_t bytes)
{
    void *pointer = pool_allocate(pool, LEYDEN_MEMORY_DEVICE, bytes);
    if (pointer && bytes > 0)
        pool->device->backend->copy(pool->device->state, pointer, data, bytes);
    return pointer;
}

void *pool_download(memory_pool *pool, const void *data, size_t bytes)
{
    void *copy = pool_allocate(pool, LEYDEN_MEMORY_HOST, bytes);
    if (copy)
        pool->status = device_download(pool->device, copy, data, bytes);
    return pool->status == LEYDEN_SUCCESS ? copy : NULL;
}

leyden_status pool_status(const memory_pool *pool)
{
    return pool->status;
}

static void release_block(const memory_pool *pool, pooled_block **link)
{
    KEEP_CALLERS_DEVICE;
    pooled_block *block = *link;
    *link = block->earlier;
    release(pool->device, block->memory, block->pointer);
    free(block);
}

void pool_release(memory_pool *pool)
{
    while (pool->latest)
        release_block(pool, &pool->latest);
    pool->status = LEYDEN_SUCCESS;
}

leyden_status reserve_staging(memory_pool *pool, staging_buffer *buffer, leyden_memory memory,
                              size_t bytes)
{
    if (bytes <= buffer->bytes)
        return LEYDEN_SUCCESS;
    bytes += bytes / 8; /* room for atoms that migrate here */
    pooled_block **link = &pool->latest;
    while (*link && (*link)->pointer != buffer->data)
        link = &(*link)->earlier;
    if (*link)
        release_block(pool, link);
    memory_pool attempt = {pool->device, pool->latest, LEYDEN_SUCCESS};
    buffer->data = pool_allocate(&attempt, memory, bytes);
    buffer->bytes = buffer->data ? bytes : 0;
    pool->latest = attempt.latest;
    return pool_status(&attempt);
}

leyden_status name_purpose(const char *purpose, leyden_status status)
{
    return status == LEYDEN_ERROR_MEMORY
               ? FAIL(status, "%s (for %s)", leyden_error_message(), purpose)
               : status;
}
