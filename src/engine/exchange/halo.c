/* Plans a worker's halo, and moves its positions. */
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

static size_t mark_bytes(const worker_halo *halo)
{
    return (size_t)halo->atoms->arrays.num_slots / BLOCK_SIZE * sizeof(uint32_t);
}

static size_t counter_bytes(const worker_halo *halo)
{
    return (2 * (size_t)halo->queue->team.size + 1) * sizeof(int);
}

static leyden_status allocate_tables(worker_halo *halo)
{
    const leyden_memory device = LEYDEN_MEMORY_DEVICE;
    const size_t by_id = (size_t)halo->atoms->num_host_atoms * sizeof(int);
    memory_pool *pool = &halo->pool;
    pool_release(pool);
    halo->asked = halo->sent = (staging_buffer){0};
    halo->exceptions =
        pool_allocate(pool, device, (size_t)halo->all_exceptions * sizeof(exception_pair));
    halo->worked = pool_allocate(pool, device, mark_bytes(halo));
    halo->needed = pool_allocate(pool, device, mark_bytes(halo));
    halo->starts = pool_allocate(pool, device, counter_bytes(halo));
    halo->counters = pool_allocate(pool, device, counter_bytes(halo));
    halo->counts = pool_allocate(pool, LEYDEN_MEMORY_PINNED, counter_bytes(halo));
    halo->job.place_of = pool_allocate(pool, device, by_id);
    halo->job.wanted = pool_allocate(pool, device, by_id);
    return name_purpose("a halo", pool_status(pool));
}

static void run_step(const worker_halo *halo, halo_job job, halo_step step, int64_t count)
{
    job.step = step;
    if (count > 0)
        ENQUEUE(halo->queue, exchange.plan_halo, &halo->atoms->arrays, &job, count);
}

leyden_status halo_begin(worker_halo *halo, grid_reach grid, slot_bounds *bounds)
{
    work_queue *queue = halo->queue;
    const atom_system *atoms = halo->atoms;
    if (halo->team_size != queue->team.size) {
        halo->team_size = 0;
        TRY(queue_settle(queue, allocate_tables(halo)));
        halo->team_size = queue->team.size;
    }
    halo->job = (halo_job){.marks = halo->worked,
                           .box = atoms->frame.box,
                           .bounds = bounds,
                           .slice = halo->sharing->slice,
                           .radius = schedule_list_radius(&atoms->past, &atoms->frame.box),
                           .list_travel = SORT_LIMIT + MARGIN / 2,
                           .travel = halo_travel(halo) + MARGIN,
                           .grid = grid,
                           .rank = queue->team.rank,
                           .num_ranks = queue->team.size,
                           .num_host_atoms = atoms->num_host_atoms,
                           .starts = halo->starts,
                           .place_of = halo->job.place_of,
                           .wanted = halo->job.wanted};
    atom_arrays sorted = atoms->arrays;
    sorted.points = sorted.sorted_points;
    begin_stage(queue, STAGE_SORT);
    queue_clear(queue, halo->counters, counter_bytes(halo));
    ENQUEUE(queue, forces.bound_slots, &sorted, bounds);
    run_step(halo, halo->job, MARK_OWN_BLOCKS, sorted.num_slots / BLOCK_SIZE);
    for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++) {
        halo->job.rows = halo->job.slice.rows[set];
        run_step(halo, halo->job, MARK_NEIGHBOURS, count_segment_pairs(halo->job.rows));
    }
    return LEYDEN_SUCCESS;
}

void halo_add_atoms(const worker_halo *halo, const int *ids, int count, int stride)
{
    halo_job job = halo->job;
    job.ids = ids;
    job.id_stride = stride;
    run_step(halo, job, MARK_ATOMS, count);
}

void halo_add_exceptions(const worker_halo *halo, const exception_pair *pairs)
{
    halo_job job = halo->job;
    job.pairs = pairs;
    job.picked = halo->exceptions;
    job.counters = halo->counters + 2 * (size_t)job.num_ranks;
    run_step(halo, job, PICK_EXCEPTIONS, halo->all_exceptions);
}

static void list_wanted_atoms(const worker_halo *halo)
{
    const atom_arrays *atoms = &halo->atoms->arrays;
    const host_tables hosts = host_tables_of(halo->host);
    halo_job job = halo->job;
    job.marks = halo->needed;
    job.counters = halo->counters;
    job.ids = hosts.own_ids;
    job.location_of = hosts.location_of;
    queue_copy(halo->queue, halo->starts, hosts.starts, ((size_t)job.num_ranks + 1) * sizeof(int));
    queue_copy(halo->queue, halo->needed, halo->worked, mark_bytes(halo));
    queue_clear(halo->queue, halo->counters, (size_t)job.num_ranks * sizeof(int));
    run_step(halo, job, MARK_HOSTED, hosts.starts[job.rank + 1] - hosts.starts[job.rank]);
    if (atoms->sites.recipes || !job.box.periodic)
        run_step(halo, job, MARK_PARENTS, atoms->num_slots);
    run_step(halo, job, REQUEST_ATOMS, atoms->num_slots);
}

static leyden_status exchange_counts(const worker_halo *halo)
{
    const int size = halo->team_size;
    word_range words[size];
    for (int rank = 0; rank < size; rank++)
        words[rank] = (word_range){rank, 1};
    communicate(halo->queue, &(collective){.kind = EXCHANGE,
                                           .data = halo->counters,
                                           .word_size = sizeof(int),
                                           .sends = words,
                                           .receives = words,
                                           .received = halo->counters + size});
    queue_copy(halo->queue, halo->counts, halo->counters, counter_bytes(halo));
    return queue_wait(halo->queue);
}

/* Where each rank's part lies, with `width` words an atom, of what this rank wants and of what it
 * is asked for. Returns the number of atoms that it is asked for. */
static int64_t lay_out_messages(const worker_halo *halo, int64_t width, word_range *wanted,
                                word_range *asked)
{
    const int *starts = host_tables_of(halo->host).starts;
    int64_t total = 0;
    for (int rank = 0; rank < halo->team_size; rank++) {
        const int count = rank == halo->job.rank ? 0 : halo->counts[halo->team_size + rank];
        wanted[rank] = (word_range){width * starts[rank], width * halo->counts[rank]};
        asked[rank] = (word_range){width * total, width * count};
        total += count;
    }
    return total;
}

static leyden_status reserve_messages(worker_halo *halo, size_t count)
{
    TRY(reserve_staging(&halo->pool, &halo->asked, LEYDEN_MEMORY_DEVICE, count * sizeof(int)));
    return reserve_staging(&halo->pool, &halo->sent, LEYDEN_MEMORY_DEVICE,
                           count * sizeof(double[3]));
}

/* The spare room is a sixteenth. It shrinks only when it has doubled. */
static void fit_exceptions(worker_halo *halo)
{
    const int count = halo->counts[2 * (size_t)halo->team_size], spare = count / 16 + RUN_SIZE;
    if (halo->exception_room < count || halo->exception_room > count + 2 * spare)
        halo->exception_room =
            spare < halo->all_exceptions - count ? count + spare : halo->all_exceptions;
    if (halo->exception_room > count)
        queue_clear(halo->queue, halo->exceptions + count,
                    (size_t)(halo->exception_room - count) * sizeof(exception_pair));
}

leyden_status halo_finish(worker_halo *halo)
{
    word_range wanted[halo->team_size], asked[halo->team_size];
    list_wanted_atoms(halo);
    leyden_status status = exchange_counts(halo);
    if (status == LEYDEN_SUCCESS)
        status = name_purpose(
            "a halo", reserve_messages(halo, (size_t)lay_out_messages(halo, 1, wanted, asked)));
    TRY(queue_settle(halo->queue, status));
    communicate(halo->queue, &(collective){.kind = EXCHANGE,
                                           .data = halo->job.wanted,
                                           .word_size = sizeof(int),
                                           .sends = wanted,
                                           .receives = asked,
                                           .received = halo->asked.data});
    fit_exceptions(halo);
    halo->num_atoms = 0;
    for (int rank = 0; rank < halo->team_size; rank++)
        halo->num_atoms += halo->counts[rank];
    halo->atoms->arrays.needed = halo->needed;
    halo->is_current = true;
    return LEYDEN_SUCCESS;
}

void halo_exchange_positions(const worker_halo *halo)
{
    word_range wanted[halo->team_size], asked[halo->team_size];
    const int64_t count = lay_out_messages(halo, 3, wanted, asked);
    const position_source hosted = {.view = dense_view(halo->host->all_positions.data, 3)};
    if (count > 0)
        ENQUEUE(halo->queue, exchange.pack_positions, &hosted, halo->asked.data, count,
                halo->sent.data);
    communicate(halo->queue, &(collective){.kind = EXCHANGE,
                                           .data = halo->sent.data,
                                           .word_size = sizeof(double),
                                           .sends = asked,
                                           .receives = wanted,
                                           .received = hosted.view.data});
    if (!halo->host->mimicked_starts)
        halo->atoms->frame.location_of = halo->job.place_of;
}
