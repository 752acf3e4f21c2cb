/* The forces and energies of the pairs in tiles. */
#include "cpu/accumulate.h"
#include "cpu/overlaps.h"
#include "cpu/shares.h"
#include "physics/slots.h"

#include <string.h>

enum {
    STRETCH = 16,     /* packets that are loaded, computed and stored together */
    LONGEST_SUM = 256 /* packets in one floating-point sum of a row's forces */
};

typedef struct lane_forces {
    _Alignas(LANES * sizeof(real)) real x[LANES];
    real y[LANES], z[LANES];
} lane_forces;

typedef struct lane_energies {
    _Alignas(CACHE_LINE) double coulomb[LANES];
    double lennard_jones[LANES];
} lane_energies;

typedef struct tile_work {
    real_box box;
    real_law law;
    row_atoms row;
    lane_forces on_row[BLOCK_SIZE];
    lane_energies energies;
    lane_atoms lanes[STRETCH];
    lane_forces on_lanes[STRETCH];
} tile_work;

typedef enum lennard_jones_form { WITHOUT_LENNARD_JONES, PLAIN, SHAPED } lennard_jones_form;

/* The constants that an inner loop is compiled for. */
typedef struct loop_form {
    int num_terms;
    bool with_energy, masked, one_shift;
    lennard_jones_form lennard_jones;
} loop_form;

/* Pairs that do not count may give NaN, so they are dropped by selection. */
SPECIALISED void add_pair(tile_work *restrict work, const loop_form *form, int i,
                          const lane_atoms *restrict lanes, int j, lane_forces *restrict on_lanes,
                          lane_energies *restrict energies)
{
    const row_atoms *row = &work->row;
    const real3 d = pair_separation(&work->box, form->one_shift, row, i, lanes, j);
    const real r2 = squared_norm(d), inverse_r = inverse_sqrt(r2);
    const real charges = row->charge[i] * lanes->charge[j];
    const pair_term coulomb = coulomb_term(&work->law, form->num_terms, r2, inverse_r);
    pair_term lennard_jones = {0, 0};
    real force = charges * coulomb.force;
    if (form->lennard_jones != WITHOUT_LENNARD_JONES) {
        lennard_jones =
            lennard_jones_term(row->half_sigma[i] + lanes->half_sigma[j],
                               row->root_epsilon[i] * lanes->root_epsilon[j], inverse_r);
        if (form->lennard_jones == SHAPED)
            lennard_jones = shape_lennard_jones(&work->law, lennard_jones, r2, inverse_r);
        force += lennard_jones.force;
    }
    bool counts = r2 < work->law.squared_cutoff;
    if (form->masked)
        counts &= (lanes->forbidden[j] & (lane_mask)1 << i) == 0;
    force = counts ? force : 0;
    work->on_row[i].x[j] += force * d.x;
    work->on_row[i].y[j] += force * d.y;
    work->on_row[i].z[j] += force * d.z;
    on_lanes->x[j] -= force * d.x;
    on_lanes->y[j] -= force * d.y;
    on_lanes->z[j] -= force * d.z;
    if (form->with_energy) {
        const real energy = charges * coulomb.energy;
        energies->coulomb[j] += counts ? energy : 0;
        if (form->lennard_jones != WITHOUT_LENNARD_JONES)
            energies->lennard_jones[j] += counts ? lennard_jones.energy : 0;
    }
}

/* Lanes are a packet's atoms, which meet some atoms of the row in turn. */
SPECIALISED void meet_atoms(tile_work *restrict work, loop_form form, uint32_t atoms, int index)
{
    lane_forces on_lanes = work->on_lanes[index];
    for (; atoms; atoms &= atoms - 1) {
        const int i = __builtin_ctz(atoms);
#pragma omp simd
        for (int j = 0; j < LANES; j++)
            add_pair(work, &form, i, &work->lanes[index], j, &on_lanes, &work->energies);
    }
    work->on_lanes[index] = on_lanes;
}

SPECIALISED void meet_packet(tile_work *work, loop_form form, const packet *source, int index)
{
    const uint32_t both =
        source->has_lennard_jones ? source->reach & work->row.with_lennard_jones : 0;
    form.lennard_jones = WITHOUT_LENNARD_JONES;
    meet_atoms(work, form, source->reach & ~both, index);
    if (both && work->law.lennard_jones_is_shaped) {
        form.lennard_jones = SHAPED;
        meet_atoms(work, form, both, index);
    } else if (both) {
        form.lennard_jones = PLAIN;
        meet_atoms(work, form, both, index);
    }
}

SPECIALISED void meet_packets(tile_work *work, int num_terms, bool with_energy,
                              const packet *packets, int count)
{
    const loop_form unmasked = {num_terms, with_energy, false, true, PLAIN};
    const loop_form masked = {num_terms, with_energy, true, true, PLAIN};
    const loop_form wrapped = {num_terms, with_energy, true, false, PLAIN};
    for (int index = 0; index < count; index++) {
        if (!work->row.one_shift)
            meet_packet(work, wrapped, &packets[index], index);
        else if (with_energy || packets[index].is_masked)
            meet_packet(work, masked, &packets[index], index);
        else
            meet_packet(work, unmasked, &packets[index], index);
    }
}

static void compute_stretch(tile_work *work, const tile_pass *pass, const packet *packets,
                            int count)
{
    const bool is_short = !LEYDEN_DOUBLE_PAIRS && pass->law->num_terms == SHORT_POLYNOMIAL;
    if (is_short && pass->with_energy)
        meet_packets(work, SHORT_POLYNOMIAL, true, packets, count);
    else if (is_short)
        meet_packets(work, SHORT_POLYNOMIAL, false, packets, count);
    else if (pass->with_energy)
        meet_packets(work, LONG_POLYNOMIAL, true, packets, count);
    else
        meet_packets(work, LONG_POLYNOMIAL, false, packets, count);
}

static void add_gaussians(tile_work *work, const atom_arrays *atoms, const packet *packets,
                          int count)
{
    const real widest = widest_of_row(atoms, &work->row);
    for (int index = 0; index < count; index++) {
        overlap overlaps[MAX_OVERLAPS];
        const int found = find_overlaps(atoms, &work->box, work->law.squared_cutoff, &work->row,
                                        widest, &packets[index], &work->lanes[index], overlaps);
        for (const overlap *pair = overlaps; pair < overlaps + found; pair++) {
            const int j = pair->j;
            const real charges = work->row.charge[pair->i] * work->lanes[index].charge[j];
            const real force = charges * pair->term.force;
            lane_forces *on_atom = &work->on_row[pair->i], *on_lanes = &work->on_lanes[index];
            on_atom->x[j] += force * pair->separation.x;
            on_atom->y[j] += force * pair->separation.y;
            on_atom->z[j] += force * pair->separation.z;
            on_lanes->x[j] -= force * pair->separation.x;
            on_lanes->y[j] -= force * pair->separation.y;
            on_lanes->z[j] -= force * pair->separation.z;
            work->energies.coulomb[j] += charges * pair->term.energy;
        }
    }
}

static void store_lanes(const cpu_worker *worker, const atom_arrays *atoms, const packet *source,
                        const lane_forces *forces)
{
    for (int j = 0; j < LANES; j++)
        add_force(worker, atoms, source->slots[j], forces->x[j], forces->y[j], forces->z[j]);
}

/* One floating-point sum: a row with up to LONGEST_SUM of its packets. */
static void add_packets(tile_work *work, const cpu_worker *worker, const tile_pass *pass,
                        const packet *packets, int count)
{
    const atom_arrays *atoms = pass->atoms;
    memset(work->on_row, 0, sizeof work->on_row);
    memset(&work->energies, 0, sizeof work->energies);
    for (int first = 0; first < count; first += STRETCH) {
        const packet *stretch = packets + first;
        const int length = lesser(STRETCH, count - first);
        for (int index = 0; index < length; index++) {
            load_lanes(atoms, &work->box, work->row.shape.centre, &stretch[index],
                       &work->lanes[index]);
            work->on_lanes[index] = (lane_forces){{0}, {0}, {0}};
        }
        compute_stretch(work, pass, stretch, length);
        if (work->row.first_slot >= atoms->first_electrode_slot)
            add_gaussians(work, atoms, stretch, length);
        for (int index = 0; index < length; index++)
            store_lanes(worker, atoms, &stretch[index], &work->on_lanes[index]);
    }
    for (int i = 0; i < BLOCK_SIZE; i++)
        add_force(worker, atoms, work->row.first_slot + i, sum_of_lanes(work->on_row[i].x),
                  sum_of_lanes(work->on_row[i].y), sum_of_lanes(work->on_row[i].z));
    if (pass->with_energy) {
        double coulomb = 0, lennard_jones = 0;
        for (int j = 0; j < LANES; j++) {
            coulomb += work->energies.coulomb[j];
            lennard_jones += work->energies.lennard_jones[j];
        }
        add_to_tally(atoms, SUM_COULOMB, coulomb);
        add_to_tally(atoms, SUM_LENNARD_JONES, lennard_jones);
    }
}

/* A thread owns one row's neighbours in one set of atoms at a time, and forces of its own. */
void VARIANT(tile_forces)(void *opaque, const tile_pass *pass, atom_set set)
{
    cpu_state *state = opaque;
    const index_range rows = rows_of(pass->atoms, pass->slice, set);
    const int parts = set == ELECTRODE_ATOMS && !pass->skip_electrode_pairs ? 2 : 1;
    if (!state->list || rows.begin == rows.end)
        return;
    deal_items(state, (index_range){parts * rows.begin, parts * rows.end});
#pragma omp parallel num_threads(state->threads) if (parts * (rows.end - rows.begin) > 1)
    {
        const cpu_worker *worker = &state->workers[omp_get_thread_num()];
        tile_work work;
        work.box = round_box(pass->box);
        work.law = round_law(pass->law);
        for (int emptied = 0, item; (item = take_item(state, &emptied)) >= 0;) {
            const int row = item / parts;
            const atom_set columns = item % parts ? ELECTRODE_ATOMS : ELECTROLYTE_ATOMS;
            const packet_span span = VARIANT(neighbours_of)(state, pass, row, columns);
            if (span.count > 0)
                load_row(pass->atoms, &work.box, work.law.cutoff, row, &work.row);
            for (int first = 0; first < span.count; first += LONGEST_SUM)
                add_packets(&work, worker, pass, span.first + first,
                            lesser(LONGEST_SUM, span.count - first));
        }
        cpu_fold_forces(state, pass->atoms);
    }
}
