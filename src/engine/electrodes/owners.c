/* Plans and queues the messages between the rows' owners and the other workers. */
#include "engine/electrodes/owners.h"

#include "engine/forces/exceptions.h"
#include "physics/slots.h"

#include <string.h>

static int count_rows_of(const row_owners *owners)
{
    return owners->atoms->arrays.num_electrode_atoms;
}

leyden_status owners_set_up(row_owners *owners, const atom_system *atoms, const int *row_atoms)
{
    work_queue *queue = atoms->queue;
    *owners = (row_owners){.queue = queue,
                           .atoms = atoms,
                           .row_atoms = row_atoms,
                           .potentials.queue = queue,
                           .charges.queue = queue};
    owners->rank_of = pool_allocate(&queue->pool, LEYDEN_MEMORY_HOST,
                                    (size_t)count_rows_of(owners) * sizeof(int));
    return pool_status(&queue->pool);
}

void owners_drop(row_owners *owners)
{
    owners->is_current = owners->suit_halo = false;
}

static leyden_status upload_own_atoms(row_owners *owners, memory_pool *scratch)
{
    work_queue *queue = owners->queue;
    int *ids =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)count_rows_of(owners) * sizeof(int));
    TRY(pool_status(scratch));
    owners->num_own = 0;
    for (int row = 0; row < count_rows_of(owners); row++)
        if (owners->rank_of[row] == queue->team.rank)
            ids[owners->num_own++] = owners->row_atoms[row];
    const size_t bytes = (size_t)owners->num_own * sizeof(int);
    TRY(reserve_staging(&queue->pool, &owners->own_atoms, LEYDEN_MEMORY_DEVICE, bytes));
    if (bytes > 0)
        queue_copy(queue, owners->own_atoms.data, ids, bytes);
    return LEYDEN_SUCCESS;
}

/* The first rows also look after one electrode's potential each. */
static leyden_status list_charges(const row_owners *owners, word_list *list, memory_pool *scratch)
{
    const int rows = count_rows_of(owners), words = rows + owners->atoms->arrays.num_electrodes;
    TRY(allocate_word_list(list, (size_t)words, scratch));
    for (int word = 0; word < words; word++)
        list_word(list, word, owners->rank_of[word < rows ? word : word - rows]);
    return LEYDEN_SUCCESS;
}

leyden_status owners_adopt(row_owners *owners, bool shares_charges, bool sums_moments,
                           memory_pool *scratch)
{
    word_list list = {0};
    leyden_status status = upload_own_atoms(owners, scratch);
    if (status == LEYDEN_SUCCESS && shares_charges)
        status = list_charges(owners, &list, scratch);
    TRY(word_exchange_plan(&owners->charges, status, &list, scratch, NULL));
    owners->sums_moments = sums_moments;
    owners->is_current = true;
    return LEYDEN_SUCCESS;
}

void owners_declare_needs(const row_owners *owners, const worker_halo *halo)
{
    halo_add_atoms(halo, owners->own_atoms.data, owners->num_own, 1);
}

/* The electrodes' moments, as words of the array of potentials. */
static index_range words_of_moments(const atom_arrays *atoms)
{
    const int first = (int)((int64_t *)moment_sums(atoms, ELECTRODE_ATOMS) - atoms->potentials);
    return (index_range){first, first + MOMENT_WORDS};
}

static leyden_status list_potentials(const row_owners *owners, const worker_halo *halo,
                                     memory_pool *scratch, word_list *list, listed_rows *held)
{
    const atom_arrays *atoms = &owners->atoms->arrays;
    const worker_team *team = &owners->queue->team;
    const size_t size = (size_t)count_rows_of(owners);
    const int first = atoms->first_electrode_slot;
    const uint32_t *marks =
        pool_download(scratch, halo->extents[WIDE_HALO].worked + first / BLOCK_SIZE,
                      (size_t)length_of(whole_slice(atoms).rows[ELECTRODE_ATOMS]) * sizeof *marks);
    const int *ids = pool_download(scratch, atoms->atom_of + first, size * sizeof *ids);
    int *rows = pool_allocate(scratch, LEYDEN_MEMORY_HOST, size * sizeof *rows);
    *held = (listed_rows){rows, 0};
    TRY(allocate_word_list(list, size + (size_t)team->size * MOMENT_WORDS, scratch));
    for (int i = 0; i < (int)size; i++) {
        if (!(marks[i / BLOCK_SIZE] >> i % BLOCK_SIZE & 1))
            continue;
        const int row = rows[held->count++] = owners->atoms->matrix_row_of[ids[i]];
        list_word(list, first + i, owners->rank_of[row]);
    }
    if (owners->sums_moments)
        list_words_of_all(list, team, words_of_moments(atoms));
    return LEYDEN_SUCCESS;
}

leyden_status owners_follow_halo(row_owners *owners, const worker_halo *halo, memory_pool *scratch,
                                 listed_rows *held, bool *keeps_sizes)
{
    word_list list = {0};
    TRY(word_exchange_plan(&owners->potentials, list_potentials(owners, halo, scratch, &list, held),
                           &list, scratch, keeps_sizes));
    owners->suit_halo = true;
    return LEYDEN_SUCCESS;
}

bool owners_use_halo(const row_owners *owners)
{
    return owners->atoms->arrays.needed && owners->suit_halo;
}

void owners_sum_potentials(const row_owners *owners)
{
    const atom_arrays *atoms = &owners->atoms->arrays;
    if (owners_use_halo(owners)) {
        add_words_back(&owners->potentials, atoms->potentials);
        return;
    }
    communicate_for_solve(owners->queue, SUM_AT_ALL,
                          atoms->potentials + atoms->first_electrode_slot, count_rows_of(owners));
    if (owners->sums_moments)
        sum_at_all(owners->queue, moment_sums(atoms, ELECTRODE_ATOMS), MOMENT_WORDS);
}

void owners_share_charges(const row_owners *owners, double *charges)
{
    fetch_words(&owners->charges, charges);
}

leyden_status owners_share_positions(const row_owners *owners, double *positions)
{
    const ranks *group = owners->queue->group;
    if (group->size == 1)
        return LEYDEN_SUCCESS;
    for (size_t row = 0; row < (size_t)count_rows_of(owners); row++)
        if (owners->rank_of[row] != group->rank)
            memset(positions + 3 * row, 0, sizeof(double[3]));
    return ranks_reduce(group, positions, 3 * count_rows_of(owners), MPI_DOUBLE, MPI_SUM);
}
