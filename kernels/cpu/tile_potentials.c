/* Real-space potentials of the pairs in tiles. */
#include "cpu/accumulate.h"
#include "cpu/meetings.h"
#include "physics/slots.h"

#include <string.h>

typedef struct potential_work {
    meeting_list list;
    _Alignas(CACHE_LINE) real sums[BLOCK_SIZE][LANES]; /* over Coulomb's constant */
    real on_lanes[STRETCH][LANES];
    bool is_mutual; /* the row's potentials at its neighbours are wanted too */
} potential_work;

/* The pair's Coulomb energy per unit of k q q. */
SPECIALISED real pair_coupling(const meeting_list *list, int num_terms, bool one_shift, int index,
                               int i, int j)
{
    const lane_atoms *lanes = &list->lanes[index];
    const real r2 = squared_norm(pair_separation(list, one_shift, i, lanes, j));
    const real potential = coulomb_term(&list->law, num_terms, r2, inverse_sqrt(r2)).energy;
    bool counts = r2 < list->law.squared_coulomb_cutoff;
    counts &= is_allowed(&list->lanes[index], i, j);
    return counts ? potential : 0;
}

SPECIALISED void add_point_charges(potential_work *restrict work, int num_terms, bool one_shift)
{
    const meeting_list *list = &work->list;
    for (int index = 0; index < list->stretch.count; index++) {
        for (uint32_t rest = list->near[index]; rest; rest &= rest - 1) {
            const int i = __builtin_ctz(rest);
#pragma omp simd
            for (int j = 0; j < LANES; j++) {
                const real coupling = pair_coupling(list, num_terms, one_shift, index, i, j);
                work->sums[i][j] += list->lanes[index].charge[j] * coupling;
                work->on_lanes[index][j] += list->row.charge[i] * coupling;
            }
        }
    }
}

SPECIALISED void add_stretch(potential_work *restrict work, bool one_shift)
{
    if (!LEYDEN_DOUBLE_PAIRS && work->list.law.has_short_polynomial)
        add_point_charges(work, SHORT_POLYNOMIAL, one_shift);
    else
        add_point_charges(work, LONG_POLYNOMIAL, one_shift);
}

static void add_gaussians(potential_work *work, int index)
{
    const lane_atoms *lanes = &work->list.lanes[index];
    overlap overlaps[BLOCK_SIZE * LANES];
    const int count = VARIANT(find_overlaps)(&work->list, index, overlaps);
    for (const overlap *pair = overlaps; pair < overlaps + count; pair++) {
        work->sums[pair->i][pair->j] += lanes->charge[pair->j] * pair->term.energy;
        work->on_lanes[index][pair->j] += work->list.row.charge[pair->i] * pair->term.energy;
    }
}

static void store_lanes(const potential_work *work, int index)
{
    for (int j = 0; j < LANES; j++)
        if (work->on_lanes[index][j] != 0)
            add_potential(work->list.atoms, work->list.stretch.first[index].slots[j],
                          work->on_lanes[index][j]);
}

/* Atoms without charge, such as a wall behind an electrode, give the row no potential. */
static void drop_uncharged(meeting_list *list)
{
    for (int index = 0; index < list->stretch.count; index++) {
        bool is_charged = false;
        for (int j = 0; j < LANES; j++)
            is_charged |= list->lanes[index].charge[j] != 0;
        if (!is_charged)
            list->near[index] = list->overlapping[index] = 0;
    }
}

static void add_row(potential_work *work, int row, packet_span span)
{
    meeting_list *list = &work->list;
    VARIANT(choose_row)(list, row);
    memset(work->sums, 0, sizeof work->sums);
    for (int first = 0; first < span.count; first += STRETCH) {
        VARIANT(list_meetings)(list, (packet_span){span.first + first, span.count - first});
        if (!work->is_mutual)
            drop_uncharged(list);
        memset(work->on_lanes, 0, sizeof work->on_lanes);
        if (list->row.one_shift_for_coulomb)
            add_stretch(work, true);
        else
            add_stretch(work, false);
        for (int index = 0; index < list->stretch.count; index++) {
            if (list->row.widest > 0 && list->overlapping[index])
                add_gaussians(work, index);
            if (work->is_mutual)
                store_lanes(work, index);
        }
    }
    for (int i = 0; i < BLOCK_SIZE; i++)
        add_potential(list->atoms, row * BLOCK_SIZE + i,
                      COULOMB_CONSTANT * sum_of_lanes(work->sums[i]));
}

/* A thread owns whole rows. Lanes are a packet's atoms, which meet those of the row in turn. */
static void add_rows(const cpu_state *state, const tile_pass *pass, atom_set set, atom_set columns,
                     bool is_mutual)
{
    const index_range rows = pass->slice.rows[set];
    if (!state->list || rows.begin == rows.end)
        return;
#pragma omp parallel num_threads(state->threads) if (rows.end - rows.begin > 1)
    {
        potential_work work;
        work.is_mutual = is_mutual;
        VARIANT(start_meetings)(&work.list, pass);
#pragma omp for schedule(dynamic) nowait
        for (int row = rows.begin; row < rows.end; row++) {
            const packet_span span = VARIANT(neighbours_of)(state, pass, row, columns);
            if (span.count > 0)
                add_row(&work, row, span);
        }
    }
}

void VARIANT(tile_potentials)(void *opaque, const tile_pass *pass, potential_pairs pairs)
{
    if (pairs == AMONG_ALL)
        add_rows(opaque, pass, ELECTROLYTE_ATOMS, ELECTROLYTE_ATOMS, true);
    if (pairs != AMONG_ELECTRODES)
        add_rows(opaque, pass, ELECTRODE_ATOMS, ELECTROLYTE_ATOMS, pairs == AMONG_ALL);
    if (pairs != ELECTROLYTE_AT_ELECTRODES)
        add_rows(opaque, pass, ELECTRODE_ATOMS, ELECTRODE_ATOMS, true);
}
