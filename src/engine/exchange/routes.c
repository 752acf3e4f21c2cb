/* Plans and sizes the messages that carry forces. */
#include "engine/exchange/routes.h"

#include "physics/fixed_point.h"
#include "physics/routes.h"

#include <string.h>

/* `starts` comes as zeros. A site that a host names gets no force, so it counts for its parents'
 * owners alone. */
static void fill_tables(const force_router *router, const int *host_starts, const int *location_of,
                        int *starts, int *owner_of, int *owner_at)
{
    const leyden_model *model = router->atoms->model;
    const int size = router->queue->team.size;
    for (int rank = 0; rank < size; rank++) {
        starts[rank + 1] = host_starts[rank + 1] - host_starts[rank];
        for (int location = host_starts[rank]; location < host_starts[rank + 1]; location++)
            owner_at[location] = rank;
    }
    for (int id = 0; id < router->atoms->num_host_atoms; id++)
        owner_of[id] = owner_at[location_of[id]];
    for (const model_site *site = model->sites; site < model->sites + model->num_sites; site++) {
        if (!site->is_hidden)
            starts[owner_of[site->atom] + 1]--;
        owner_of[site->atom] = owner_of[site->parents[0]];
        for (int i = 0; i < site->num_parents; i++) {
            bool is_new = true;
            for (int earlier = 0; earlier < i; earlier++)
                is_new &= owner_of[site->parents[earlier]] != owner_of[site->parents[i]];
            starts[owner_of[site->parents[i]] + 1] += is_new;
        }
    }
    for (int rank = 0; rank < size; rank++)
        starts[rank + 1] += starts[rank];
}

/* The most forces that a message can have: that to a rank, or from it after those. */
static int64_t most_forces(const force_router *router, int message)
{
    const worker_team *team = &router->queue->team;
    const int *own = router->routes.starts + (message < team->size ? message : team->rank);
    return own[1] - own[0];
}

void routes_widen(force_router *router)
{
    for (int message = 0; message < 2 * router->queue->team.size; message++)
        router->routes.rooms[message].room = most_forces(router, message);
}

/* The spare room is an eighth. It grows at once, and shrinks only when it has doubled. */
bool routes_fit(force_router *router)
{
    const evaluation_report *report = router->atoms->report;
    if (router->queue->team.size == 1 || !router->queue->traits.is_asynchronous ||
        report->movement.stale)
        return false;
    bool has_changed = false;
    for (int message = 0; message < 2 * router->queue->team.size; message++) {
        route_room *own = &router->routes.rooms[message];
        const int64_t before = own->room;
        const int64_t spare = own->needed / 8 + RUN_SIZE, most = most_forces(router, message);
        if (own->room < own->needed + spare / 2 ||
            (own->room > own->needed + 2 * spare && !report->totals.full_lists))
            own->room = own->needed + spare < most ? own->needed + spare : most;
        has_changed |= own->room != before;
    }
    return has_changed;
}

static leyden_status upload_routes(force_router *router, const int *host_starts,
                                   const int *location_of, memory_pool *scratch)
{
    memory_pool *pool = &router->queue->pool;
    const worker_team *team = &router->queue->team;
    const size_t num_atoms = (size_t)router->atoms->model->num_atoms,
                 num_starts = (size_t)team->size + 1;
    const size_t bytes = (2 * num_starts + num_atoms) * sizeof(int);
    int *tables = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    int *owner_at = pool_allocate(scratch, LEYDEN_MEMORY_HOST, num_atoms * sizeof(int));
    TRY(pool_status(scratch));
    fill_tables(router, host_starts, location_of, tables, tables + num_starts, owner_at);

    TRY(reserve_staging(pool, &router->starts, LEYDEN_MEMORY_HOST, num_starts * sizeof(int)));
    TRY(reserve_staging(pool, &router->rooms, LEYDEN_MEMORY_PINNED,
                        2 * num_starts * sizeof(route_room)));
    TRY(reserve_staging(pool, &router->tables, LEYDEN_MEMORY_DEVICE, bytes));
    TRY(reserve_staging(pool, &router->sent, LEYDEN_MEMORY_DEVICE,
                        (size_t)place_of_sent(tables, team->size) * sizeof(int64_t)));
    TRY(reserve_staging(pool, &router->received, LEYDEN_MEMORY_DEVICE,
                        (size_t)(team->size * message_words(tables, team->rank)) *
                            sizeof(int64_t)));
    int *uploaded = router->tables.data;
    queue_copy(router->queue, uploaded, tables, bytes);
    router->routes =
        (force_routes){.starts = memcpy(router->starts.data, tables, num_starts * sizeof(int)),
                       .device_starts = uploaded,
                       .owner_of = uploaded + num_starts,
                       .counters = uploaded + num_starts + num_atoms,
                       .rooms = router->rooms.data,
                       .sent = router->sent.data,
                       .received = router->received.data};
    routes_widen(router);
    return LEYDEN_SUCCESS;
}

leyden_status routes_plan(force_router *router, const int *starts, const int *location_of,
                          kept_results kept)
{
    if (router->queue->team.size == 1)
        return LEYDEN_SUCCESS;
    atom_arrays all = router->atoms->arrays;
    all.needed = NULL;
    if (kept != NO_RESULTS) {
        ENQUEUE(router->queue, exchange.drop_foreign_atoms, &all, &router->routes);
        sum_at_all(router->queue, all.positions, (int64_t)3 * all.num_atoms);
    }
    memory_pool scratch = {.device = router->queue->device};
    leyden_status status =
        queue_settle(router->queue, upload_routes(router, starts, location_of, &scratch));
    pool_release(&scratch);
    if (status == LEYDEN_SUCCESS && kept == KEPT_POSITIONS_AND_FORCES) {
        ENQUEUE(router->queue, exchange.route_forces, &all, &router->routes, true);
        status = queue_settle(router->queue, LEYDEN_SUCCESS);
    }
    return status;
}

/* The queue counts a GPU's messages, which fill their room. */
static void count_short_messages(const force_router *router)
{
    const worker_team *team = &router->queue->team;
    for (int rank = 0; rank < team->size && !router->queue->traits.is_asynchronous; rank++)
        if (rank != team->rank)
            queue_count_received(
                router->queue,
                (int64_t)sizeof(int64_t) *
                    (ROUTE_HEADER + ROUTE_WORDS * router->routes.rooms[team->size + rank].needed));
}

void routes_queue(const force_router *router, force_traffic traffic)
{
    const atom_arrays *atoms = &router->atoms->arrays;
    if (router->queue->team.size == 1)
        return;
    begin_stage(router->queue, STAGE_DELIVERY);
    ENQUEUE(router->queue, exchange.route_forces, atoms, &router->routes,
            traffic == FORCES_TO_HOSTS);
    count_short_messages(router);
    if (traffic == FORCES_TO_ALL)
        sum_at_all(router->queue, atoms->forces, (int64_t)3 * atoms->num_slots);
    if (atoms->wide_forces)
        sum_at_all(router->queue, atoms->wide_forces, (int64_t)count_wide_words(atoms));
    if (!router->sums_magnitudes)
        return;
    sum_at_all(router->queue, atoms->magnitudes, atoms->num_slots / 2);
    ENQUEUE(router->queue, exchange.check_headroom, atoms);
}

bool routes_start_summing_magnitudes(force_router *router)
{
    const tally *totals = &router->atoms->report->totals;
    if (router->queue->group->size == 1 || router->sums_magnitudes ||
        !(totals->overflows || totals->largest_magnitude > MAGNITUDE_LIMIT))
        return false;
    return router->sums_magnitudes = true;
}
