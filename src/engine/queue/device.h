/* A rank's device and its memory. */
#ifndef LEYDEN_ENGINE_QUEUE_DEVICE_H
#define LEYDEN_ENGINE_QUEUE_DEVICE_H

#include "engine/queue/options.h"
#include "mpi/collectives.h"

struct leyden_device {
    leyden_options options;
    ranks group;
    binding bound;
    const backend_table *backend;
    void *state;
    char name[DESCRIPTION_SIZE];
    collectives *links; /* NULL, or those that may be queued on the device */
    agreement verdict;  /* of the ranks, which goes on during a wait for the device */
    double wait_start;
    char *withheld_warning; /* NULL, or where a rank other than 0 keeps its latest */
};

/* Collective: leyden_device_create(), given the fingerprint of the options that ranks must share.
 */
leyden_status device_open(const leyden_options *options, uint64_t fingerprint, MPI_Comm comm,
                          leyden_device **device);

/* Finishes the device's work, and reports its first failure. */
leyden_status device_wait(leyden_device *device);

/* Finishes it without a word on failures, which leaves an earlier error message as it is. */
void device_drain(leyden_device *device);

/* Ends the collectives, and the recordings that hold some. */
void device_close_links(leyden_device *device);

/* Breaks the watch for a failure of the collectives, which is the present error message. */
leyden_status device_lose_links(leyden_device *device);

/* Copies from device to CPU memory, and waits. */
leyden_status device_download(leyden_device *device, void *target, const void *source,
                              size_t bytes);

/* Whether kernels can use such memory where it is. */
bool device_can_reach(const leyden_device *device, leyden_memory memory);

leyden_status check_memory_and_type(leyden_memory memory, leyden_type type);
size_t size_of_type(leyden_type type);

/* To the user's handlers, on rank 0. */
void device_warn(const leyden_device *device, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void device_progress(const leyden_device *device, const char *task, double fraction);

/* Allocations that are released together. After a failure, which pool_status() reports, requests
 * return NULL, so a series of them needs one check. */
typedef struct memory_pool {
    leyden_device *device;
    struct pooled_block *latest;
    leyden_status status;
} memory_pool;

void *pool_allocate(memory_pool *pool, leyden_memory memory, size_t bytes);
/* Device memory with a copy of data in CPU memory. */
void *pool_upload(memory_pool *pool, const void *data, size_t bytes);
/* CPU memory with a copy of device data; waits. */
void *pool_download(memory_pool *pool, const void *data, size_t bytes);
leyden_status pool_status(const memory_pool *pool);
/* Leaves the pool empty and ready for use. */
void pool_release(memory_pool *pool);

/* If `status` is a lack of memory, adds to its message what the memory was for. */
leyden_status name_purpose(const char *purpose, leyden_status status);

/* Memory that grows to the largest size asked of it. It starts as zeros. */
typedef struct staging_buffer {
    void *data;
    size_t bytes;
} staging_buffer;

/* Growing loses the buffer's contents. The pool releases it in the end, and stays usable if this
 * fails. */
leyden_status reserve_staging(memory_pool *pool, staging_buffer *buffer, leyden_memory memory,
                              size_t bytes);

#endif
