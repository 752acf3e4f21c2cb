/* The way of forces from all workers to the one that is host to each atom. Only forces that are not
 * zero travel, which is a small part of what an all-reduce would move. */
#include "engine/context.h"

#include "physics/fixed_point.h"
#include "physics/routes.h"

#include <string.h>

/* `starts` comes as zeros. A site that a host names gets no force, so it counts for its parents'
 * owners alone. */
static void fill_tables(const worker_context *context, const int *host_starts, int size,
                        int *starts, int *owner_of, int *owner_at)
{
    const leyden_model *model = context->model;
    for (int rank = 0; rank < size; rank++) {
        starts[rank + 1] = host_starts[rank + 1] - host_starts[rank];
        for (int location = host_starts[rank]; location < host_starts[rank + 1]; location++)
            owner_at[location] = rank;
    }
    for (int id = 0; id < context->num_host_atoms; id++)
        owner_of[id] = owner_at[context->host.owners.location_of[id]];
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
static int64_t most_forces(const worker_context *context, int message)
{
    const worker_team *team = &context->sharing.team;
    const int *own = context->host.routes.starts + (message < team->size ? message : team->rank);
    return own[1] - own[0];
}

void widen_routes(worker_context *context)
{
    for (int message = 0; message < 2 * context->sharing.team.size; message++)
        context->host.routes.rooms[message].room = most_forces(context, message);
}

/* The virial of shaped sites follows from their forces, and every rank must be able to give it. */
static bool all_need_forces(const worker_context *context)
{
    return context->atoms.sites.has_shapes && context->current.request & LEYDEN_VIRIAL;
}

static bool routes_forces(const worker_context *context)
{
    return context->current.request & LEYDEN_FORCES && !all_need_forces(context);
}

/* An eighth to spare, which grows at once and shrinks only when it has doubled. */
void fit_routes(worker_context *context)
{
    const evaluation_report *report = context->report;
    if (context->sharing.team.size == 1 || context->backend->is_cpu || report->movement.stale ||
        !routes_forces(context))
        return;
    for (int message = 0; message < 2 * context->sharing.team.size; message++) {
        route_room *own = &context->host.routes.rooms[message];
        const int64_t spare = own->needed / 8 + RUN_SIZE, most = most_forces(context, message);
        if (own->room < own->needed + spare / 2 ||
            (own->room > own->needed + 2 * spare && !report->totals.full_lists))
            own->room = own->needed + spare < most ? own->needed + spare : most;
    }
}

static leyden_status upload_routes(worker_context *context, const int *host_starts,
                                   memory_pool *scratch)
{
    host_state *host = &context->host;
    const worker_team *team = &context->sharing.team;
    const size_t num_atoms = (size_t)context->model->num_atoms, num_starts = (size_t)team->size + 1;
    const size_t bytes = (2 * num_starts + num_atoms) * sizeof(int);
    int *tables = pool_allocate(scratch, LEYDEN_MEMORY_HOST, bytes);
    int *owner_at = pool_allocate(scratch, LEYDEN_MEMORY_HOST, num_atoms * sizeof(int));
    TRY(pool_status(scratch));
    fill_tables(context, host_starts, team->size, tables, tables + num_starts, owner_at);

    TRY(reserve_staging(context, &host->route_starts, LEYDEN_MEMORY_HOST,
                        num_starts * sizeof(int)));
    TRY(reserve_staging(context, &host->route_rooms, LEYDEN_MEMORY_PINNED,
                        2 * num_starts * sizeof(route_room)));
    TRY(reserve_staging(context, &host->route_tables, LEYDEN_MEMORY_DEVICE, bytes));
    TRY(reserve_staging(context, &host->sent_forces, LEYDEN_MEMORY_DEVICE,
                        (size_t)place_of_sent(tables, team->size) * sizeof(int64_t)));
    TRY(reserve_staging(context, &host->received_forces, LEYDEN_MEMORY_DEVICE,
                        (size_t)(team->size * message_words(tables, team->rank)) *
                            sizeof(int64_t)));
    int *uploaded = host->route_tables.data;
    context->backend->copy(context->state, uploaded, tables, bytes);
    host->routes =
        (force_routes){.starts = memcpy(host->route_starts.data, tables, num_starts * sizeof(int)),
                       .device_starts = uploaded,
                       .owner_of = uploaded + num_starts,
                       .counters = uploaded + num_starts + num_atoms,
                       .rooms = host->route_rooms.data,
                       .sent = host->sent_forces.data,
                       .received = host->received_forces.data};
    widen_routes(context);
    return LEYDEN_SUCCESS;
}

/* The latest forces follow their atoms to the new hosts. */
leyden_status plan_routes(worker_context *context, const int *starts)
{
    if (context->sharing.team.size == 1)
        return LEYDEN_SUCCESS;
    evaluation *current = &context->current;
    const bool has_forces = current->has_results && current->request & LEYDEN_FORCES;
    if (has_forces)
        context->backend->drop_foreign_forces(context->state, &context->atoms,
                                              &context->host.routes);
    memory_pool scratch = {.device = context->device};
    leyden_status status = settle(context, upload_routes(context, starts, &scratch));
    pool_release(&scratch);
    if (status == LEYDEN_SUCCESS && has_forces) {
        context->backend->route_forces(context->state, &context->atoms, &context->host.routes,
                                       true);
        status = settle(context, LEYDEN_SUCCESS);
    }
    current->has_results &= status == LEYDEN_SUCCESS;
    return status;
}

void route_results(worker_context *context)
{
    const atom_arrays *atoms = &context->atoms;
    if (context->sharing.team.size == 1)
        return;
    begin_stage(context, STAGE_DELIVERY);
    context->backend->route_forces(context->state, atoms, &context->host.routes,
                                   routes_forces(context));
    if (all_need_forces(context))
        sum_at_all(context, atoms->forces, (int64_t)3 * atoms->num_slots);
    if (atoms->wide_forces)
        sum_at_all(context, atoms->wide_forces, (int64_t)count_wide_words(atoms));
    if (!context->host.sums_magnitudes)
        return;
    sum_at_all(context, atoms->magnitudes, atoms->num_slots / 2);
    context->backend->check_headroom(context->state, atoms);
}
