/* Restrictions: a gather into element order, and the table that adds back without atomics. */
#include "engine/queue/restriction.h"

#include "engine/queue/callers_device.h"
#include "physics/restriction.h"

#include <stdlib.h>

#define MAX_ENTRIES 0x1p48 /* keeps all index arithmetic far from overflow */

struct leyden_restriction {
    memory_pool pool;
    restriction_tables tables;
    int64_t node_length;
};

typedef struct entry_link {
    int64_t node, entry;
} entry_link;

static int compare_links(const void *left, const void *right)
{
    const entry_link *a = left, *b = right;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

static leyden_status link_entries(const restriction_tables *host, int64_t node_length,
                                  entry_link *links)
{
    for (int64_t entry = 0; entry < host->num_entries; entry++) {
        const int64_t point = entry / host->components;
        const bool is_sane = !host->offsets || fabs((double)host->offsets[point]) < MAX_ENTRIES;
        const int64_t node = is_sane ? node_of_entry(host, entry) : host->offsets[point];
        if (node < 0 || node >= node_length)
            return FAIL(LEYDEN_ERROR_ARGUMENT,
                        "point %lld of element %lld reads entry %lld of a node vector of %lld",
                        (long long)(point % host->element_size),
                        (long long)(point / host->element_size), (long long)node,
                        (long long)node_length);
        links[entry] = (entry_link){node, entry};
    }
    qsort(links, (size_t)host->num_entries, sizeof *links, compare_links);
    return LEYDEN_SUCCESS;
}

/* `host` has its offsets in CPU memory. */
static leyden_status build_tables(leyden_restriction *restriction, const restriction_tables *host,
                                  memory_pool *scratch)
{
    const size_t count = (size_t)host->num_entries, word = sizeof(int64_t);
    entry_link *links = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * sizeof *links);
    int64_t *targets = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * word);
    int64_t *starts = pool_allocate(scratch, LEYDEN_MEMORY_HOST, (count + 1) * word);
    int64_t *sources = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * word);
    TRY(pool_status(scratch));
    TRY(link_entries(host, restriction->node_length, links));
    size_t num_targets = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || links[i].node != links[i - 1].node)
            targets[num_targets++] = links[i].node;
        starts[num_targets] = (int64_t)i + 1;
        sources[i] = links[i].entry;
    }

    memory_pool *pool = &restriction->pool;
    restriction_tables *tables = &restriction->tables;
    *tables = *host;
    if (host->offsets)
        tables->offsets = pool_upload(pool, host->offsets, count / (size_t)host->components * word);
    tables->num_targets = (int64_t)num_targets;
    tables->targets = pool_upload(pool, targets, num_targets * word);
    tables->starts = pool_upload(pool, starts, (num_targets + 1) * word);
    tables->sources = pool_upload(pool, sources, count * word);
    TRY(pool_status(pool));
    return device_wait(pool->device);
}

static leyden_status create(leyden_device *device, int num_elements, restriction_tables host,
                            int64_t node_length, leyden_restriction **restriction)
{
    *restriction = NULL;
    const double counts[3] = {host.element_size, host.components, num_elements};
    if (num_elements < 0 || host.element_size < 1 || host.components < 1 || node_length < 0 ||
        counts[0] * counts[1] * counts[2] > MAX_ENTRIES || (double)node_length > MAX_ENTRIES)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "there is no restriction from %lld entries to %d elements of %d points of %d "
                    "components",
                    (long long)node_length, num_elements, host.element_size, host.components);
    for (int i = 0; i < 3; i++)
        if (fabs((double)host.strides[i]) * (counts[i] - 1) > MAX_ENTRIES)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "the stride %lld leads out of the node vector",
                        (long long)host.strides[i]);
    host.num_entries = (int64_t)num_elements * host.element_size * host.components;

    leyden_restriction *made = malloc(sizeof *made);
    if (!made)
        return OUT_OF_MEMORY;
    *made = (leyden_restriction){.pool = {.device = device}, .node_length = node_length};
    memory_pool scratch = {.device = device};
    const leyden_status status = build_tables(made, &host, &scratch);
    pool_release(&scratch);
    if (status == LEYDEN_SUCCESS)
        *restriction = made;
    else
        leyden_restriction_destroy(made);
    return status;
}

leyden_status leyden_restriction_create(leyden_device *device, int num_elements, int element_size,
                                        int components, int64_t component_stride,
                                        int64_t node_length, const int64_t *offsets,
                                        leyden_restriction **restriction)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(device);
    REQUIRE(restriction);
    if (num_elements > 0)
        REQUIRE(offsets);
    const restriction_tables host = {.element_size = element_size,
                                     .components = components,
                                     .offsets = (int64_t *)offsets,
                                     .strides = {0, component_stride, 0}};
    return create(device, num_elements, host, node_length, restriction);
}

leyden_status leyden_restriction_create_strided(leyden_device *device, int num_elements,
                                                int element_size, int components,
                                                int64_t node_length, const int64_t strides[3],
                                                leyden_restriction **restriction)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(device);
    REQUIRE(strides);
    REQUIRE(restriction);
    const restriction_tables host = {.element_size = element_size,
                                     .components = components,
                                     .strides = {strides[0], strides[1], strides[2]}};
    return create(device, num_elements, host, node_length, restriction);
}

leyden_status restriction_to_atoms(leyden_device *device, int num_atoms, int count, const int *ids,
                                   leyden_restriction **restriction)
{
    int64_t *offsets = calloc((size_t)count + 1, sizeof *offsets);
    if (!offsets)
        return OUT_OF_MEMORY;
    for (int i = 0; i < count; i++)
        offsets[i] = (int64_t)3 * ids[i];
    const leyden_status status = leyden_restriction_create(
        device, count, 1, 3, 1, (int64_t)3 * num_atoms, offsets, restriction);
    free(offsets);
    return status;
}

void leyden_restriction_destroy(leyden_restriction *restriction)
{
    KEEP_CALLERS_DEVICE;
    if (!restriction)
        return;
    pool_release(&restriction->pool);
    free(restriction);
}

void queue_restriction(const leyden_restriction *restriction, const double *nodes, double *elements)
{
    leyden_device *device = restriction->pool.device;
    device->backend->restrict_nodes(device->state, &restriction->tables, false, nodes, elements);
}

/* Runs either direction, through copies if the device cannot reach the arrays. */
static leyden_status run(const leyden_restriction *restriction, bool transpose,
                         leyden_memory memory, leyden_type type, const void *input, void *output)
{
    TRY(check_memory_and_type(memory, type));
    if (restriction->tables.num_entries == 0)
        return LEYDEN_SUCCESS;
    if (!input || !output)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "a restriction's node or element vector is NULL");
    leyden_device *device = restriction->pool.device;
    const size_t node_bytes = (size_t)restriction->node_length * size_of_type(type);
    const size_t element_bytes = (size_t)restriction->tables.num_entries * size_of_type(type);
    memory_pool pool = {.device = device};
    size_t staged_bytes = 0;
    void *result = output;
    device->backend->activate(device->state);
    if (!device_can_reach(device, memory)) {
        staged_bytes = transpose ? node_bytes : element_bytes;
        input = pool_upload(&pool, input, transpose ? element_bytes : node_bytes);
        result = transpose ? pool_upload(&pool, output, staged_bytes)
                           : pool_allocate(&pool, LEYDEN_MEMORY_DEVICE, staged_bytes);
    }
    leyden_status status = pool_status(&pool);
    if (status == LEYDEN_SUCCESS) {
        (transpose ? device->backend->add_back : device->backend->restrict_nodes)(
            device->state, &restriction->tables, type == LEYDEN_FLOAT, input, result);
        status = device_download(device, output, result, staged_bytes);
    }
    pool_release(&pool);
    return status;
}

leyden_status leyden_restriction_apply(const leyden_restriction *restriction, leyden_memory memory,
                                       leyden_type type, const void *nodes, void *elements)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(restriction);
    return run(restriction, false, memory, type, nodes, elements);
}

leyden_status leyden_restriction_add_transpose(const leyden_restriction *restriction,
                                               leyden_memory memory, leyden_type type,
                                               const void *elements, void *nodes)
{
    KEEP_CALLERS_DEVICE;
    REQUIRE(restriction);
    return run(restriction, true, memory, type, elements, nodes);
}
