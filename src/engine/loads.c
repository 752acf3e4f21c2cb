/* Which atoms a worker loads: usually its halo, and now and then all. */
#include "engine/stages.h"

#include "physics/slots.h"

/* Every rank gives the same answer. */
static bool needs_all_atoms(const worker_context *context)
{
    const evaluation_plan *plan = &context->current.plan;
    return !context->halo.is_current || plan->rebuilds.sort || plan->with_potentials ||
           plan->with_shares || plan->traffic == FORCES_TO_ALL || context->atoms.arrays.wide_forces;
}

static void receive_all_positions(worker_context *context)
{
    begin_stage(&context->queue, STAGE_EXCHANGE);
    host_gather_positions(&context->host);
    context->current.has_all_atoms = true;
}

void receive_positions(worker_context *context, bool are_accepted)
{
    if (!context->host.owners.starts)
        return;
    host_pack_positions(&context->host, are_accepted);
    if (context->halo.is_current)
        halo_exchange_positions(&context->halo);
    else
        receive_all_positions(context);
}

static bool is_rehearsed(const worker_context *context)
{
    return !queue_has_whole_sums(&context->queue);
}

/* A rehearsed rank hears of no other's atoms, so it first measures them itself, off the clock. */
void load_and_measure(worker_context *context)
{
    atom_system *atoms = &context->atoms;
    if (!context->current.has_all_atoms && needs_all_atoms(context))
        receive_all_positions(context);
    if (is_rehearsed(context)) {
        begin_stage(&context->queue, NO_STAGE);
        atoms->frame.measured = whole_slice(&atoms->arrays);
        atoms_load(atoms, LOAD_AND_MEASURE, true);
    }
    begin_stage(&context->queue, STAGE_LOAD);
    if (context->host.router.sums_magnitudes) /* over all slots, of which the load clears few */
        queue_clear(&context->queue, atoms->arrays.magnitudes,
                    (size_t)atoms->arrays.num_slots * sizeof(uint32_t));
    atoms->frame.measured = context->sharing.slice;
    atoms_load(atoms, LOAD_AND_MEASURE, context->current.has_all_atoms);
}

void load_all_atoms(worker_context *context)
{
    if (context->current.has_all_atoms)
        return;
    receive_all_positions(context);
    begin_stage(&context->queue, STAGE_LOAD);
    atoms_load(&context->atoms, LOAD_ONLY, true);
}

static leyden_status plan_halo(worker_context *context)
{
    worker_halo *halo = &context->halo;
    const force_field *forces = &context->forces;
    const bool was_current = halo->is_current;
    const int room = halo->exception_room;
    TRY(halo_begin(halo, reciprocal_reach(&forces->reciprocal), forces->tiles.bounds));
    exceptions_declare_needs(&forces->exceptions, halo);
    gyration_declare_needs(&forces->gyration, halo);
    TRY(halo_finish(halo));
    int keeps_recordings = was_current && room == halo->exception_room;
    TRY(ranks_minimum(context->queue.group, &keeps_recordings));
    if (!keeps_recordings)
        invalidate(context, BUFFERS_CHANGED);
    return LEYDEN_SUCCESS;
}

/* A halo is planned only before a list is built, so it has every atom that is listed. */
leyden_status refresh_order(worker_context *context)
{
    const rebuild_plan rebuilds = context->current.plan.rebuilds;
    const atom_arrays *atoms = &context->atoms.arrays;
    if (needs_all_atoms(context))
        load_all_atoms(context);
    if (rebuilds.sort)
        atoms_sort(&context->atoms);
    if (rebuilds.list && is_rehearsed(context)) {
        begin_stage(&context->queue, NO_STAGE);
        queue_copy(&context->queue, atoms->listed_points, atoms->points,
                   4 * context->queue.kernels->real_size * (size_t)atoms->num_slots);
    }
    if (rebuilds.list && (rebuilds.sort || !context->halo.is_current) &&
        halo_is_possible(&context->halo))
        return plan_halo(context);
    return LEYDEN_SUCCESS;
}

leyden_status collect_listed_points(worker_context *context)
{
    work_queue *queue = &context->queue;
    const int size = queue->group->size;
    if (size == 1)
        return LEYDEN_SUCCESS;
    word_range parts[size];
    for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++) {
        const int64_t reals = 4 * (int64_t)BLOCK_SIZE;
        for (int rank = 0; rank < size; rank++) {
            const index_range rows = sharing_slice_of(&context->sharing, rank).rows[set];
            parts[rank] = (word_range){reals * rows.begin, reals * length_of(rows)};
        }
        communicate(queue, &(collective){.kind = GATHER_AT_ALL,
                                         .data = context->atoms.arrays.listed_points,
                                         .count = 4 * (int64_t)context->atoms.arrays.num_slots,
                                         .word_size = queue->kernels->real_size,
                                         .receives = parts});
    }
    return queue_settle(queue, LEYDEN_SUCCESS);
}
