/* Which atoms a worker loads: usually its tight halo, for a list its wide one, and now and then
 * all. */
#include "engine/stages.h"

#include "physics/slots.h"

/* The halo that the passes work on, if there is one. */
static atom_extent worked_extent(const worker_context *context)
{
    return context->current.plan.rebuilds.list ? WIDE_HALO : TIGHT_HALO;
}

/* Every rank gives the same answer, to this and the next. */
static bool needs_all_atoms(const worker_context *context)
{
    const evaluation_plan *plan = &context->current.plan;
    return plan->rebuilds.sort || plan->with_potentials || plan->with_shares ||
           plan->traffic == FORCES_TO_ALL || context->atoms.arrays.wide_forces;
}

static atom_extent needed_extent(const worker_context *context)
{
    return !context->halo.is_current || needs_all_atoms(context) ? ALL_ATOMS
                                                                 : worked_extent(context);
}

static void receive(worker_context *context, atom_extent extent, bool has_new_positions)
{
    const position_packing packing = host_start_packing(&context->host, has_new_positions);
    if (extent == ALL_ATOMS)
        host_gather_positions(&context->host, &packing);
    else
        halo_exchange_positions(&context->halo, extent, packing);
    context->current.extent = extent;
}

static bool receive_at_least(worker_context *context, atom_extent extent)
{
    if (context->current.extent >= extent)
        return false;
    begin_stage(&context->queue, STAGE_EXCHANGE);
    receive(context, extent, false);
    return true;
}

/* The ranks have not yet agreed on the frame's box, so the list's stands in for it. */
static atom_extent expected_extent(const worker_context *context)
{
    const schedule *past = &context->atoms.past;
    if (!context->halo.is_current)
        return ALL_ATOMS;
    return schedule_plan(past, &past->list_box, true).list ? WIDE_HALO : TIGHT_HALO;
}

void receive_positions(worker_context *context, bool are_accepted)
{
    if (context->host.owners.starts)
        receive(context, expected_extent(context), are_accepted);
}

static bool is_rehearsed(const worker_context *context)
{
    return !queue_has_whole_sums(&context->queue);
}

void load_received_atoms(worker_context *context, load_purpose purpose)
{
    atoms_load(&context->atoms, purpose, halo_marks(&context->halo, context->current.extent));
}

/* A rehearsed rank hears of no other's atoms, so it first measures them itself, off the clock. */
void load_and_measure(worker_context *context)
{
    atom_system *atoms = &context->atoms;
    receive_at_least(context, needed_extent(context));
    if (is_rehearsed(context)) {
        begin_stage(&context->queue, NO_STAGE);
        atoms->frame.measured = whole_slice(&atoms->arrays);
        atoms_load(atoms, LOAD_AND_MEASURE, NULL);
    }
    begin_stage(&context->queue, STAGE_LOAD);
    if (context->host.router.sums_magnitudes) /* over all slots, of which the load clears few */
        queue_clear(&context->queue, atoms->arrays.magnitudes,
                    (size_t)atoms->arrays.num_slots * sizeof(uint32_t));
    atoms->frame.measured = context->sharing.slice;
    load_received_atoms(context, LOAD_AND_MEASURE);
}

static void load_at_least(worker_context *context, atom_extent extent)
{
    if (!receive_at_least(context, extent))
        return;
    begin_stage(&context->queue, STAGE_LOAD);
    load_received_atoms(context, LOAD_ONLY);
}

void load_all_atoms(worker_context *context)
{
    load_at_least(context, ALL_ATOMS);
}

static leyden_status plan_halo(worker_context *context)
{
    worker_halo *halo = &context->halo;
    const force_field *forces = &context->forces;
    bool keeps_sizes = halo->is_current;
    TRY(halo_begin(halo, reciprocal_reach(&forces->reciprocal)));
    exceptions_declare_needs(&forces->exceptions, halo);
    gyration_declare_needs(&forces->gyration, halo);
    electrodes_declare_needs(&context->electrodes, halo);
    TRY(halo_finish(halo, forces->tiles.bounds, &keeps_sizes));
    TRY(electrodes_follow_halo(&context->electrodes, halo, &keeps_sizes));
    int keeps_recordings = keeps_sizes;
    TRY(ranks_minimum(context->queue.group, &keeps_recordings));
    if (!keeps_recordings)
        invalidate(context, BUFFERS_CHANGED);
    return LEYDEN_SUCCESS;
}

/* A halo is planned only before a list is built, so it has every atom that is listed. That takes
 * the points of the latest sort alone, so new slices need no positions but those of their halos. */
leyden_status refresh_order(worker_context *context)
{
    const rebuild_plan rebuilds = context->current.plan.rebuilds;
    const atom_arrays *atoms = &context->atoms.arrays;
    const bool plans_halo = rebuilds.list && (rebuilds.sort || !context->halo.is_current) &&
                            halo_is_possible(&context->halo);
    if (rebuilds.sort) {
        load_all_atoms(context);
        atoms_sort(&context->atoms);
    }
    if (plans_halo)
        TRY(plan_halo(context));
    if (plans_halo && context->current.extent != ALL_ATOMS)
        context->current.extent = TIGHT_HALO; /* the positions are those of another halo */
    load_at_least(context, needed_extent(context));
    if (rebuilds.list && is_rehearsed(context)) {
        begin_stage(&context->queue, NO_STAGE);
        queue_copy(&context->queue, atoms->listed_points, atoms->points,
                   4 * context->queue.kernels->real_size * (size_t)atoms->num_slots);
    }
    halo_use(&context->halo, worked_extent(context));
    return LEYDEN_SUCCESS;
}

static bool gets_tight_halo(const worker_context *context)
{
    return context->current.plan.rebuilds.list && context->halo.is_current;
}

void find_tight_halo(worker_context *context)
{
    if (!gets_tight_halo(context))
        return;
    const tile_pass pass = tiles_pass(&context->forces.tiles);
    halo_tighten(&context->halo, &pass);
}

void adopt_tight_halo(worker_context *context)
{
    if (!gets_tight_halo(context))
        return;
    halo_ask(&context->halo, TIGHT_HALO);
    begin_stage(&context->queue, NO_STAGE);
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
