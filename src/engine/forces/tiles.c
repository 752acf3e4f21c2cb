/* Queues the neighbour list and the tile kernels, or in a narrow box the direct sum. */
#include "engine/forces/tiles.h"

#include "engine/forces/pair_law.h"
#include "physics/images.h"
#include "physics/slots.h"

/* Rows for each thread that a CPU takes from its backlog between two looks at a collective. */
enum { BACKLOG_ROWS = 12 };

leyden_status tiles_set_up(tile_forces *tiles)
{
    tiles->bounds =
        pool_allocate(&tiles->queue->pool, LEYDEN_MEMORY_DEVICE,
                      (size_t)count_bounds(&tiles->atoms->arrays) * sizeof *tiles->bounds);
    return pool_status(&tiles->queue->pool);
}

leyden_status tiles_set_up_law(tile_forces *tiles, ewald_splitting splitting, memory_pool *scratch)
{
    const leyden_model *model = tiles->atoms->model;
    const size_t count = (size_t)model->num_types * (size_t)model->num_types;
    TRY(make_pair_law(model, splitting, tiles->queue->use_double, &tiles->law));
    if (count == 0)
        return LEYDEN_SUCCESS;
    lennard_jones_entry *table = pool_allocate(scratch, LEYDEN_MEMORY_HOST, count * sizeof *table);
    TRY(pool_status(scratch));
    for (size_t i = 0; i < count; i++)
        if (model->pair_epsilons[i] > 0)
            table[i] = (lennard_jones_entry){model->pair_sigmas[i], 4 * model->pair_epsilons[i]};
    tiles->law.table = pool_upload(&tiles->queue->pool, table, count * sizeof *table);
    tiles->law.num_types = model->num_types;
    tiles->law.lennard_jones_is_shaped = true;
    return LEYDEN_SUCCESS;
}

tile_pass tiles_pass(const tile_forces *tiles)
{
    return (tile_pass){.atoms = &tiles->atoms->arrays,
                       .box = &tiles->atoms->frame.box,
                       .law = &tiles->law,
                       .slice = tiles->sharing->slice};
}

/* A row of 32 atoms reaches about a sphere 0.45 nm wider than the list's radius, which is less for
 * atoms without a strength. */
static double volume_in_reach(const tile_forces *tiles)
{
    const atom_system *atoms = tiles->atoms;
    const double radius = schedule_list_radius(&atoms->past, &atoms->frame.box) + 0.45;
    const double shorter = fmax(radius - (tiles->law.cutoff - tiles->law.coulomb_cutoff), 0);
    const double strong = (double)atoms->num_strong_atoms / atoms->arrays.num_atoms;
    return 4 * PI / 3 * (strong * pow(radius, 3) + (1 - strong) * pow(shorter, 3));
}

/* An electrolyte row lists half of what it reaches, and an electrode row, which comes later, all.
 * Spare room costs a GPU time, and a row's last unit is half empty. */
leyden_status tiles_reserve_list(tile_forces *tiles)
{
    const double_box *box = &tiles->atoms->frame.box;
    const int num_atoms = tiles->atoms->arrays.num_atoms;
    const double density = box->periodic ? num_atoms / box_volume(box) : 100;
    const double neighbours = fmin(1.2 * density * volume_in_reach(tiles), 2.0 * num_atoms);
    const int64_t wanted = tiles->queue->options->list_capacity;
    int64_t entries[2];
    for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++) {
        const index_range rows = tiles->sharing->slice.rows[set];
        const double per_row =
            (set == ELECTRODE_ATOMS ? neighbours : neighbours / 2) + 4 * BLOCK_SIZE;
        entries[set] = wanted > 0 ? wanted : (int64_t)(per_row * (rows.end - rows.begin));
    }
    ENQUEUE(tiles->queue, forces.reserve_list, entries);
    TRY(queue_settle(tiles->queue, LEYDEN_SUCCESS));
    tiles->list_has_room = true;
    return LEYDEN_SUCCESS;
}

void tiles_build_list(const tile_forces *tiles, const tile_pass *pass)
{
    use_stream(tiles->queue, MAIN_STREAM);
    begin_stage(tiles->queue, STAGE_NEIGHBOUR_LIST);
    ENQUEUE(tiles->queue, forces.build_list, pass,
            schedule_list_radius(&tiles->atoms->past, pass->box));
    order_streams(tiles->queue, MAIN_STREAM, TILE_STREAM);
}

static bool sums_directly(const tile_forces *tiles)
{
    return box_is_narrow(&tiles->atoms->frame.box, tiles->atoms->model->cutoff);
}

void tiles_prepare_frame(const tile_forces *tiles)
{
    if (!sums_directly(tiles))
        return;
    begin_stage(tiles->queue, STAGE_NEIGHBOUR_LIST);
    ENQUEUE(tiles->queue, forces.bound_slots, &tiles->atoms->arrays, tiles->bounds);
}

/* What some blocks' atoms do to those of the slice's rows, of the sets from `first` to `last`. */
static void queue_direct_sum(const tile_forces *tiles, const tile_pass *pass, direct_job job,
                             atom_set first, atom_set last)
{
    job.bounds = tiles->bounds;
    for (atom_set set = first; set <= last; set++) {
        const index_range rows = pass->slice.rows[set];
        job.slots = (index_range){rows.begin * BLOCK_SIZE, rows.end * BLOCK_SIZE};
        if (rows.begin < rows.end)
            ENQUEUE(tiles->queue, forces.direct_pairs, pass, &job);
    }
}

static direct_job job_for_all_blocks(const tile_pass *pass, direct_output output)
{
    return (direct_job){.output = output,
                        .source_blocks = {0, pass->atoms->num_slots / BLOCK_SIZE}};
}

/* The direct sum gives all forces in one pass, which is the electrodes' if there are any. */
static void add_direct_forces(const tile_forces *tiles, const tile_pass *pass, atom_set rows)
{
    if (rows == ELECTRODE_ATOMS || pass->atoms->num_electrodes == 0)
        queue_direct_sum(tiles, pass, job_for_all_blocks(pass, DIRECT_FORCES), ELECTROLYTE_ATOMS,
                         pass->skip_electrode_pairs ? ELECTROLYTE_ATOMS : ELECTRODE_ATOMS);
}

static void add_direct_potentials(const tile_forces *tiles, const tile_pass *pass,
                                  potential_pairs pairs)
{
    direct_job job = job_for_all_blocks(pass, DIRECT_POTENTIALS);
    if (pairs != AMONG_ALL)
        job.source_blocks =
            whole_slice(pass->atoms)
                .rows[pairs == AMONG_ELECTRODES ? ELECTRODE_ATOMS : ELECTROLYTE_ATOMS];
    queue_direct_sum(tiles, pass, job, pairs == AMONG_ALL ? ELECTROLYTE_ATOMS : ELECTRODE_ATOMS,
                     ELECTRODE_ATOMS);
}

void tiles_add_shares(const tile_forces *tiles, const tile_pass *pass, exact_sum *shares)
{
    if (tiles->atoms->model->method == LEYDEN_METHOD_NONE)
        return;
    direct_job job = job_for_all_blocks(pass, DIRECT_SHARES);
    job.shares = shares;
    ENQUEUE(tiles->queue, forces.bound_slots, pass->atoms, tiles->bounds);
    queue_direct_sum(tiles, pass, job, ELECTROLYTE_ATOMS, ELECTRODE_ATOMS);
}

void tiles_add_forces(const tile_forces *tiles, const tile_pass *pass, atom_set rows)
{
    if (tiles->atoms->model->method == LEYDEN_METHOD_NONE)
        return;
    use_stream(tiles->queue, rows == ELECTRODE_ATOMS ? ELECTRODE_TILE_STREAM : TILE_STREAM);
    begin_step(tiles->queue,
               (trace_step){.kind = WORK_STEP,
                            .stage = STAGE_TILES,
                            .is_of_electrodes = rows == ELECTRODE_ATOMS},
               false);
    if (sums_directly(tiles))
        add_direct_forces(tiles, pass, rows);
    else
        ENQUEUE(tiles->queue, forces.tile_forces, pass, rows);
}

void tiles_add_potentials(const tile_forces *tiles, const tile_pass *pass, potential_pairs pairs)
{
    if (sums_directly(tiles))
        add_direct_potentials(tiles, pass, pairs);
    else if (tiles->atoms->model->method != LEYDEN_METHOD_NONE)
        ENQUEUE(tiles->queue, forces.tile_potentials, pass, pairs);
}

static void work_off(tile_forces *tiles, int most)
{
    index_range *backlog = &tiles->backlog;
    const int end = backlog->end - backlog->begin < most ? backlog->end : backlog->begin + most;
    tile_pass pass = tiles->deferred_pass;
    pass.slice.rows[ELECTROLYTE_ATOMS] = (index_range){backlog->begin, end};
    const int before =
        begin_step(tiles->queue, (trace_step){.kind = WORK_STEP, .stage = STAGE_TILES}, true);
    ENQUEUE(tiles->queue, forces.tile_forces, &pass, ELECTROLYTE_ATOMS);
    resume_step(tiles->queue, before);
    backlog->begin = end;
}

bool tiles_work_on_backlog(void *data)
{
    tile_forces *tiles = data;
    const bool has_rows = tiles->backlog.begin < tiles->backlog.end;
    if (has_rows)
        work_off(tiles, BACKLOG_ROWS * tiles->queue->device->bound.threads);
    return has_rows;
}

/* What a GPU does by the priorities of its streams, CPUs that wait for each other do by hand. */
void tiles_start_electrolyte(tile_forces *tiles, const tile_pass *pass)
{
    tiles->deferred_pass = *pass;
    if (tiles->queue->traits.fills_waits && !sums_directly(tiles))
        tiles->backlog = pass->slice.rows[ELECTROLYTE_ATOMS];
    else
        tiles_add_forces(tiles, pass, ELECTROLYTE_ATOMS);
}

void tiles_finish_electrolyte(tile_forces *tiles)
{
    if (tiles->backlog.begin < tiles->backlog.end)
        work_off(tiles, tiles->backlog.end);
}

leyden_status tiles_count_pairs(const tile_forces *tiles, const tile_pass *pass,
                                pair_counts *counts)
{
    *counts = (pair_counts){0, 0};
    if (tiles->atoms->model->method == LEYDEN_METHOD_NONE || sums_directly(tiles))
        return LEYDEN_SUCCESS;
    memory_pool scratch = {.device = tiles->queue->device};
    pair_counts *sums = pool_upload(&scratch, counts, sizeof *counts);
    for (int rows = ELECTROLYTE_ATOMS; sums && rows <= ELECTRODE_ATOMS; rows++)
        ENQUEUE(tiles->queue, forces.count_pairs, pass, (atom_set)rows, sums);
    const leyden_status status =
        sums ? device_download(tiles->queue->device, counts, sums, sizeof *counts)
             : pool_status(&scratch);
    pool_release(&scratch);
    return status;
}
