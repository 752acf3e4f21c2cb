/* What a host says about its atoms. */
#include "engine/exchange/host.h"

leyden_status host_set_up(host_exchange *host, work_queue *queue, atom_system *atoms)
{
    const size_t bytes = (size_t)atoms->num_host_atoms * sizeof(int);
    *host = (host_exchange){.queue = queue,
                            .atoms = atoms,
                            .router = {.queue = queue, .atoms = atoms},
                            .layouts = default_layouts()};
    host->ids = pool_allocate(&queue->pool, LEYDEN_MEMORY_DEVICE, bytes);
    host->location_of = pool_allocate(&queue->pool, LEYDEN_MEMORY_DEVICE, bytes);
    host->unawaited = pool_allocate(&queue->pool, LEYDEN_MEMORY_PINNED, sizeof *host->unawaited);
    return pool_status(&queue->pool);
}

void host_release(host_exchange *host)
{
    host_use_guest_arrays(host, (guest_arrays){0}, 0);
    ownership_destroy(&host->owners);
}

void host_use_guest_arrays(host_exchange *host, guest_arrays arrays, size_t bytes)
{
    if (host->is_shared_pinned)
        queue_unpin(host->queue, host->shared.positions);
    host->shared = arrays;
    host->is_shared_pinned = bytes > 0 && queue_pin(host->queue, arrays.positions, bytes);
    host->queued_for_guests = 0;
}

double *host_guest_positions(const host_exchange *host)
{
    return host->shared.positions ? host->shared.positions : host->guest_positions.data;
}

/* An evaluation uses these, and has no place to fail on one rank alone. */
static leyden_status reserve_guest_buffers(host_exchange *host)
{
    memory_pool *pool = &host->queue->pool;
    const size_t bytes = sizeof(double) * (size_t)host->num_guests;
    TRY(reserve_staging(pool, &host->guest_positions, LEYDEN_MEMORY_PINNED, 3 * bytes));
    TRY(reserve_staging(pool, &host->guest_results[DELIVER_FORCES], LEYDEN_MEMORY_PINNED,
                        3 * bytes));
    return reserve_staging(pool, &host->guest_results[DELIVER_CHARGES], LEYDEN_MEMORY_PINNED,
                           bytes);
}

static leyden_status reserve_all_positions(host_exchange *host)
{
    return reserve_staging(&host->queue->pool, &host->all_positions, LEYDEN_MEMORY_DEVICE,
                           sizeof(double[3]) * (size_t)host->atoms->num_host_atoms);
}

static leyden_status check_local_atoms(host_exchange *host, int count, int num_guests,
                                       const int *ids)
{
    if (host->mimicked_starts)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the local atoms cannot change during a rehearsal");
    if (count < 0 || (count > 0 && !ids))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "rank %d has %d local atoms%s", host->queue->group->rank,
                    count, count > 0 ? " and no ids" : "");
    if (num_guests == 0 && host->queue->group->size == 1)
        return LEYDEN_SUCCESS;
    return reserve_all_positions(host);
}

leyden_status host_set_atoms(host_exchange *host, leyden_status status, int count, int num_guests,
                             const int *ids, kept_results *kept)
{
    const ranks *group = host->queue->group;
    const int num_atoms = host->atoms->num_host_atoms;
    if (status == LEYDEN_SUCCESS)
        status = check_local_atoms(host, count, num_guests, ids);
    TRY(ranks_agree(group, status));
    ownership owners;
    TRY(ownership_create(group, num_atoms, count + num_guests, ids, &owners));

    ownership_destroy(&host->owners);
    host->owners = owners;
    host->count = count;
    host->num_guests = num_guests;
    host->queued_for_guests = 0;
    host->has_images = false;
    host->bound_forces = NULL;
    host->layouts.corrections = NULL;
    if (count + num_guests > 0)
        queue_copy(host->queue, host->ids, ids, (size_t)(count + num_guests) * sizeof *ids);
    queue_copy(host->queue, host->location_of, owners.location_of, (size_t)num_atoms * sizeof(int));
    status = queue_settle(host->queue, reserve_guest_buffers(host));
    if (status == LEYDEN_SUCCESS) {
        status = routes_plan(&host->router, owners.starts, owners.location_of, *kept);
        *kept = status == LEYDEN_SUCCESS ? *kept : NO_RESULTS;
    }
    if (status != LEYDEN_SUCCESS)
        ownership_destroy(&host->owners);
    return status;
}

leyden_status host_set_images(host_exchange *host, const int *images)
{
    if (images && !host->owners.starts)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "call leyden_set_local_atoms() before giving images");
    if (images && !host->atoms->model->periodic)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "image flags need a periodic model");
    host->has_images = false;
    if (!images || host->count == 0)
        return LEYDEN_SUCCESS;
    const size_t bytes = (size_t)3 * host->count * sizeof *images;
    TRY(reserve_staging(&host->queue->pool, &host->images, LEYDEN_MEMORY_DEVICE, bytes));
    TRY(leyden_copy(host->queue->device, host->images.data, images, bytes));
    host->has_images = true;
    return LEYDEN_SUCCESS;
}

leyden_status host_mimic(host_exchange *host, const ownership *owners, const int *ids)
{
    host->mimicked_starts = owners ? owners->starts : NULL;
    if (!owners)
        return LEYDEN_SUCCESS;
    const size_t bytes = (size_t)host->atoms->num_host_atoms * sizeof(int);
    TRY(reserve_all_positions(host));
    TRY(reserve_staging(&host->queue->pool, &host->mimicked_tables, LEYDEN_MEMORY_DEVICE,
                        2 * bytes));
    queue_copy(host->queue, host->mimicked_tables.data, ids, bytes);
    queue_copy(host->queue, (char *)host->mimicked_tables.data + bytes, owners->location_of, bytes);
    return routes_plan(&host->router, owners->starts, owners->location_of, NO_RESULTS);
}

host_tables host_tables_of(const host_exchange *host)
{
    const int *ids = host->mimicked_tables.data;
    if (!host->mimicked_starts)
        return (host_tables){host->owners.starts, host->location_of, host->ids};
    return (host_tables){host->mimicked_starts, ids + host->atoms->num_host_atoms,
                         ids + host->mimicked_starts[host->queue->team.rank]};
}
