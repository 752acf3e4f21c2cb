/* Finds the atoms of a worker's halos. */
#include "engine/exchange/halo.h"

#include "engine/atoms/box.h"
#include "physics/images.h"
#include "physics/slots.h"

/* A halo serves boxes whose components are within this of its own, in nm. An image is at most five
 * box vectors away along an axis, and the rest of the margin is for rounding. */
#define BOX_DRIFT 0.005
#define MARGIN (6 * BOX_DRIFT)

void halo_release(worker_halo *halo)
{
    pool_release(&halo->pool);
}

bool halo_is_possible(const worker_halo *halo)
{
    const double cutoff = halo->atoms->past.cutoff;
    return halo->queue->team.size > 1 && cutoff > 0 &&
           !box_is_narrow(&halo->atoms->frame.box, cutoff);
}

bool halo_fits_box(const worker_halo *halo)
{
    return halo_is_possible(halo) &&
           box_distance(&halo->job.box, &halo->atoms->frame.box) <= BOX_DRIFT;
}

double halo_travel(const worker_halo *halo)
{
    return SORT_LIMIT + halo->atoms->past.padding / 2;
}

void halo_drop(worker_halo *halo)
{
    halo->is_current = false;
    halo->atoms->arrays.needed = NULL;
}

const uint32_t *halo_marks(const worker_halo *halo, atom_extent extent)
{
    return halo->is_current && extent != ALL_ATOMS ? halo->extents[extent].needed : NULL;
}

void halo_use(const worker_halo *halo, atom_extent extent)
{
    halo->atoms->arrays.needed = halo_marks(halo, extent);
    halo->atoms->arrays.on_grid = halo->extents[extent].on_grid;
}

int halo_count_atoms(const worker_halo *halo, atom_extent extent)
{
    return extent == ALL_ATOMS ? halo->atoms->arrays.num_atoms : halo->extents[extent].num_atoms;
}

static leyden_status allocate_tables(worker_halo *halo)
{
    const leyden_memory device = LEYDEN_MEMORY_DEVICE;
    const size_t by_id = (size_t)halo->atoms->num_host_atoms * sizeof(int);
    atom_arrays *atoms = &halo->atoms->arrays;
    memory_pool *pool = &halo->pool;
    pool_release(pool);
    halo->sent = (staging_buffer){0};
    halo->exceptions =
        pool_allocate(pool, device, (size_t)halo->all_exceptions * sizeof(exception_pair));
    halo->starts = pool_allocate(pool, device, halo_counter_bytes(halo));
    halo->counters = pool_allocate(pool, device, halo_counter_bytes(halo));
    halo->job.marks = pool_allocate(pool, device, halo_mark_bytes(halo));
    halo->job.wanted = pool_allocate(pool, device, by_id);
    for (halo_atoms *own = halo->extents; own < halo->extents + ALL_ATOMS; own++)
        *own = (halo_atoms){
            .worked = pool_allocate(pool, device, halo_mark_bytes(halo)),
            .needed = pool_allocate(pool, device, halo_mark_bytes(halo)),
            .on_grid = pool_allocate(pool, device, halo_mark_bytes(halo)),
            .place_of = pool_allocate(pool, device, by_id),
            .counts = pool_allocate(pool, LEYDEN_MEMORY_PINNED, halo_counter_bytes(halo))};
    for (atom_set set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++)
        atoms->pieces[set].ends =
            pool_allocate(pool, device, (size_t)count_all_pieces(atoms, set) * sizeof(int));
    return name_purpose("a halo", pool_status(pool));
}

void halo_run_step(const worker_halo *halo, halo_job job, halo_step step, int64_t count)
{
    job.step = step;
    if (count > 0)
        ENQUEUE(halo->queue, exchange.plan_halo, &halo->atoms->arrays, &job, count);
}

leyden_status halo_begin(worker_halo *halo, grid_reach grid)
{
    work_queue *queue = halo->queue;
    const atom_system *atoms = halo->atoms;
    if (halo->team_size != queue->team.size) {
        halo->team_size = 0;
        TRY(queue_settle(queue, allocate_tables(halo)));
        halo->team_size = queue->team.size;
    }
    halo->job = (halo_job){.marks = halo->job.marks,
                           .wide_marks = halo->extents[WIDE_HALO].worked,
                           .wide_grid_marks = halo->extents[WIDE_HALO].on_grid,
                           .box = atoms->frame.box,
                           .slice = halo->sharing->slice,
                           .radius = schedule_list_radius(&atoms->past, &atoms->frame.box),
                           .list_travel = SORT_LIMIT + MARGIN / 2,
                           .travel = halo_travel(halo) + MARGIN,
                           .grid = grid,
                           .rank = queue->team.rank,
                           .num_ranks = queue->team.size,
                           .num_host_atoms = atoms->num_host_atoms,
                           .starts = halo->starts,
                           .wanted = halo->job.wanted};
    begin_stage(queue, STAGE_SORT);
    queue_clear(queue, halo->counters, halo_counter_bytes(halo));
    halo_run_step(halo, halo->job, MARK_OWN_BLOCKS, atoms->arrays.num_slots / BLOCK_SIZE);
    return LEYDEN_SUCCESS;
}

void halo_add_atoms(const worker_halo *halo, const int *ids, int count, int stride)
{
    halo_job job = halo->job;
    job.ids = ids;
    job.id_stride = stride;
    halo_run_step(halo, job, MARK_ATOMS, count);
}

void halo_add_exceptions(const worker_halo *halo, const exception_pair *pairs)
{
    halo_job job = halo->job;
    job.pairs = pairs;
    job.picked = halo->exceptions;
    job.counters = halo->counters + 2 * (size_t)job.num_ranks + EXCEPTION_COUNTER;
    halo_run_step(halo, job, PICK_EXCEPTIONS, halo->all_exceptions);
}

/* A job for one halo, which starts from the marks that both have. */
static halo_job start_extent(const worker_halo *halo, atom_extent extent)
{
    halo_job job = halo->job;
    job.marks = halo->extents[extent].worked;
    job.grid_marks = halo->extents[extent].on_grid;
    queue_copy(halo->queue, job.marks, halo->job.marks, halo_mark_bytes(halo));
    return job;
}

static void mark_wide_halo(const worker_halo *halo, slot_bounds *bounds)
{
    atom_arrays sorted = halo->atoms->arrays;
    sorted.points = sorted.sorted_points;
    ENQUEUE(halo->queue, forces.bound_slots, &sorted, bounds);
    halo_job job = start_extent(halo, WIDE_HALO);
    job.bounds = bounds;
    halo_run_step(halo, job, MARK_GRID_BLOCKS, sorted.num_slots / BLOCK_SIZE);
    for (job.set = ELECTROLYTE_ATOMS; job.set <= ELECTRODE_ATOMS; job.set++)
        halo_run_step(halo, job, MARK_NEIGHBOURS,
                      count_segment_pairs(&sorted, job.slice.rows[job.set]));
}

/* The spare room is a sixteenth. It shrinks only when it has doubled. Returns whether it stays. */
static bool fit_room(int *room, int count, int least_spare, int most)
{
    const int before = *room, spare = count / 16 + least_spare;
    if (*room < count || *room > count + 2 * spare)
        *room = spare < most - count ? count + spare : most;
    return *room == before;
}

static void fit_rooms(worker_halo *halo, bool *keeps_sizes)
{
    atom_arrays *atoms = &halo->atoms->arrays;
    const int *counts = halo->extents[WIDE_HALO].counts + 2 * (size_t)halo->team_size;
    const int picked = counts[EXCEPTION_COUNTER], spare_pieces = 8;
    *keeps_sizes &= fit_room(&halo->exception_room, picked, RUN_SIZE, halo->all_exceptions);
    if (halo->exception_room > picked)
        queue_clear(halo->queue, halo->exceptions + picked,
                    (size_t)(halo->exception_room - picked) * sizeof(exception_pair));
    for (atom_set set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++)
        *keeps_sizes &= fit_room(&atoms->pieces[set].count, counts[PIECE_COUNTERS + set],
                                 spare_pieces, count_all_pieces(atoms, set));
}

static leyden_status request_positions(worker_halo *halo, atom_extent extent)
{
    halo_count_requests(halo, extent);
    leyden_status status = queue_wait(halo->queue);
    if (status == LEYDEN_SUCCESS && extent == WIDE_HALO)
        status = name_purpose("a halo", halo_reserve_messages(halo));
    TRY(ranks_agree(halo->queue->group, status));
    halo_ask(halo, extent);
    return LEYDEN_SUCCESS;
}

leyden_status halo_finish(worker_halo *halo, slot_bounds *bounds, bool *keeps_sizes)
{
    mark_wide_halo(halo, bounds);
    TRY(request_positions(halo, WIDE_HALO));
    fit_rooms(halo, keeps_sizes);
    /* A recorded iteration of the solve reads the electrodes' marks of either halo. */
    queue_copy(halo->queue, halo->extents[TIGHT_HALO].on_grid, halo->extents[WIDE_HALO].on_grid,
               halo_mark_bytes(halo));
    halo->is_current = true;
    return LEYDEN_SUCCESS;
}

/* A list lasts until some atom has moved by half the padding, at most. */
void halo_tighten(const worker_halo *halo, const tile_pass *pass)
{
    const atom_system *atoms = halo->atoms;
    begin_stage(halo->queue, STAGE_NEIGHBOUR_LIST);
    halo_job job = start_extent(halo, TIGHT_HALO);
    job.travel = atoms->past.padding / 2 + MARGIN;
    ENQUEUE(halo->queue, exchange.mark_listed_atoms, pass, job.marks);
    halo_run_step(halo, job, MARK_GRID_ATOMS, atoms->arrays.num_slots);
    halo_count_requests(halo, TIGHT_HALO);
}

leyden_status halo_follow_hosts(worker_halo *halo)
{
    bool keeps_sizes = false;
    TRY(request_positions(halo, WIDE_HALO));
    fit_rooms(halo, &keeps_sizes);
    return request_positions(halo, TIGHT_HALO);
}
