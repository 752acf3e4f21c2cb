/* Asks the hosts for a halo's atoms, and moves their positions. */
#include "engine/exchange/halo.h"

#include "physics/slots.h"

static void list_pieces(const worker_halo *halo, halo_job job)
{
    const atom_arrays *atoms = &halo->atoms->arrays;
    for (job.set = ELECTROLYTE_ATOMS; job.set <= ELECTRODE_ATOMS; job.set++) {
        const int count = count_all_pieces(atoms, job.set);
        job.counters = halo->counters + 2 * (size_t)job.num_ranks + PIECE_COUNTERS + job.set;
        queue_clear(halo->queue, job.counters, sizeof(int));
        if (count > 0)
            queue_clear(halo->queue, atoms->pieces[job.set].ends, (size_t)count * sizeof(int));
        halo_run_step(halo, job, LIST_PIECES, count);
    }
}

static void list_wanted_atoms(const worker_halo *halo, atom_extent extent)
{
    const atom_arrays *atoms = &halo->atoms->arrays;
    const halo_atoms *own = &halo->extents[extent];
    const host_tables hosts = host_tables_of(halo->host);
    halo_job job = halo->job;
    job.marks = own->needed;
    job.place_of = own->place_of;
    job.counters = halo->counters;
    job.ids = hosts.own_ids;
    job.location_of = hosts.location_of;
    if (extent == WIDE_HALO)
        queue_copy(halo->queue, halo->starts, hosts.starts,
                   ((size_t)job.num_ranks + 1) * sizeof(int));
    queue_copy(halo->queue, own->needed, own->worked, halo_mark_bytes(halo));
    queue_clear(halo->queue, halo->counters, (size_t)job.num_ranks * sizeof(int));
    halo_run_step(halo, job, MARK_HOSTED, hosts.starts[job.rank + 1] - hosts.starts[job.rank]);
    if (atoms->sites.recipes || !job.box.periodic)
        halo_run_step(halo, job, MARK_PARENTS, atoms->num_slots);
    halo_run_step(halo, job, REQUEST_ATOMS, atoms->num_slots);
    if (extent == WIDE_HALO)
        list_pieces(halo, job);
}

void halo_count_requests(const worker_halo *halo, atom_extent extent)
{
    const int size = halo->team_size;
    word_range words[size];
    for (int rank = 0; rank < size; rank++)
        words[rank] = (word_range){rank, 1};
    list_wanted_atoms(halo, extent);
    communicate(halo->queue, &(collective){.kind = EXCHANGE,
                                           .data = halo->counters,
                                           .word_size = sizeof(int),
                                           .sends = words,
                                           .receives = words,
                                           .received = halo->counters + size});
    queue_copy(halo->queue, halo->extents[extent].counts, halo->counters, halo_counter_bytes(halo));
}

/* Where each rank's part lies, with `width` words an atom, of what this rank wants and of what it
 * is asked for. Returns the number of atoms that it is asked for. */
static int64_t lay_out_messages(const worker_halo *halo, atom_extent extent, int64_t width,
                                word_range *wanted, word_range *asked)
{
    const int *starts = host_tables_of(halo->host).starts, *counts = halo->extents[extent].counts;
    int64_t total = 0;
    for (int rank = 0; rank < halo->team_size; rank++) {
        const int count = rank == halo->job.rank ? 0 : counts[halo->team_size + rank];
        wanted[rank] = (word_range){width * starts[rank], width * counts[rank]};
        asked[rank] = (word_range){width * total, width * count};
        total += count;
    }
    return total;
}

leyden_status halo_reserve_messages(worker_halo *halo)
{
    word_range wanted[halo->team_size], asked[halo->team_size];
    const size_t count = (size_t)lay_out_messages(halo, WIDE_HALO, 1, wanted, asked);
    for (halo_atoms *own = halo->extents; own < halo->extents + ALL_ATOMS; own++)
        TRY(reserve_staging(&halo->pool, &own->asked, LEYDEN_MEMORY_DEVICE, count * sizeof(int)));
    return reserve_staging(&halo->pool, &halo->sent, LEYDEN_MEMORY_DEVICE,
                           count * sizeof(double[3]));
}

void halo_ask(worker_halo *halo, atom_extent extent)
{
    halo_atoms *own = &halo->extents[extent];
    word_range wanted[halo->team_size], asked[halo->team_size];
    lay_out_messages(halo, extent, 1, wanted, asked);
    communicate(halo->queue, &(collective){.kind = EXCHANGE,
                                           .data = halo->job.wanted,
                                           .word_size = sizeof(int),
                                           .sends = wanted,
                                           .receives = asked,
                                           .received = own->asked.data});
    own->num_atoms = 0;
    for (int rank = 0; rank < halo->team_size; rank++)
        own->num_atoms += own->counts[rank];
}

void halo_exchange_positions(const worker_halo *halo, atom_extent extent, position_packing packing)
{
    const halo_atoms *own = &halo->extents[extent];
    word_range wanted[halo->team_size], asked[halo->team_size];
    packing.num_asked = lay_out_messages(halo, extent, 3, wanted, asked);
    packing.asked = own->asked.data;
    packing.sent = halo->sent.data;
    ENQUEUE(halo->queue, exchange.pack_positions, &packing);
    communicate(halo->queue, &(collective){.kind = EXCHANGE,
                                           .data = halo->sent.data,
                                           .word_size = sizeof(double),
                                           .sends = asked,
                                           .receives = wanted,
                                           .received = packing.all});
    if (!halo->host->mimicked_starts)
        halo->atoms->frame.location_of = own->place_of;
}
