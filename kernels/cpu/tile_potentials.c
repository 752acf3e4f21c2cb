/* The real-space potential of the electrolyte at electrode atoms. */
#include "cpu/accumulate.h"
#include "cpu/overlaps.h"
#include "physics/slots.h"

typedef struct potential_work {
    real_box box;
    real_law law;
    row_atoms row;
    _Alignas(CACHE_LINE) real sums[BLOCK_SIZE][LANES]; /* over Coulomb's constant */
} potential_work;

SPECIALISED real pair_potential(const potential_work *work, int num_terms, bool one_shift, int i,
                                const lane_atoms *lanes, int j)
{
    const real r2 = squared_norm(pair_separation(&work->box, one_shift, &work->row, i, lanes, j));
    const real potential =
        lanes->charge[j] * coulomb_term(&work->law, num_terms, r2, inverse_sqrt(r2)).energy;
    const bool counts =
        (r2 < work->law.squared_cutoff) & ((lanes->forbidden[j] & (lane_mask)1 << i) == 0);
    return counts ? potential : 0;
}

SPECIALISED void add_packet(potential_work *restrict work, int num_terms, bool one_shift,
                            uint32_t reach, const lane_atoms *restrict lanes)
{
    for (; reach; reach &= reach - 1) {
        const int i = __builtin_ctz(reach);
#pragma omp simd
        for (int j = 0; j < LANES; j++)
            work->sums[i][j] += pair_potential(work, num_terms, one_shift, i, lanes, j);
    }
}

static void add_row(const tile_pass *pass, int index, packet_span span)
{
    const atom_arrays *atoms = pass->atoms;
    const bool is_short = !LEYDEN_DOUBLE_PAIRS && pass->law->num_terms == SHORT_POLYNOMIAL;
    potential_work work = {.box = round_box(pass->box), .law = round_law(pass->law)};
    load_row(atoms, &work.box, work.law.cutoff, index, &work.row);
    const real widest = widest_of_row(atoms, &work.row);
    uint32_t reached = 0;
    for (const packet *source = span.first; source < span.first + span.count; source++) {
        lane_atoms lanes;
        load_lanes(atoms, &work.box, work.row.shape.centre, source, &lanes);
        if (!work.row.one_shift)
            add_packet(&work, LONG_POLYNOMIAL, false, source->reach, &lanes);
        else if (is_short)
            add_packet(&work, SHORT_POLYNOMIAL, true, source->reach, &lanes);
        else
            add_packet(&work, LONG_POLYNOMIAL, true, source->reach, &lanes);
        overlap overlaps[MAX_OVERLAPS];
        const int count = find_overlaps(atoms, &work.box, work.law.squared_cutoff, &work.row,
                                        widest, source, &lanes, overlaps);
        for (const overlap *pair = overlaps; pair < overlaps + count; pair++)
            work.sums[pair->i][pair->j] += lanes.charge[pair->j] * pair->term.energy;
        reached |= source->reach;
    }
    for (; reached; reached &= reached - 1) {
        const int i = __builtin_ctz(reached);
        add_potential(atoms, work.row.first_slot + i,
                      COULOMB_CONSTANT * sum_of_lanes(work.sums[i]));
    }
}

/* A thread owns whole rows. Lanes are a packet's atoms, which meet those of the row in turn. */
void VARIANT(tile_potentials)(void *opaque, const tile_pass *pass)
{
    const cpu_state *state = opaque;
    const index_range rows = rows_of(pass->atoms, pass->slice, ELECTRODE_ATOMS);
    if (!state->list || rows.begin == rows.end)
        return;
#pragma omp parallel for num_threads(state->threads) schedule(dynamic)
    for (int row = rows.begin; row < rows.end; row++) {
        const packet_span span = VARIANT(neighbours_of)(state, pass, row, ELECTROLYTE_ATOMS);
        if (span.count > 0)
            add_row(pass, row, span);
    }
}
