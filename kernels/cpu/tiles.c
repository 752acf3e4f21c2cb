/* The forces, energies and virial of the pairs in tiles. */
#include "cpu/accumulate.h"
#include "cpu/shares.h"
#include "cpu/tile_work.h"
#include "physics/slots.h"

#include <string.h>

enum { LONGEST_SUM = 256 }; /* packets in one floating-point sum of a row's forces */

/* The constants that an inner loop is compiled for. */
typedef struct loop_form {
    int num_terms;
    bool with_energy, one_shift, has_coulomb;
    lennard_jones_form lennard_jones;
    bool has_table;
} loop_form;

/* A packet's entries in the table, for one atom of the row. They are mixed geometrically with a
 * size of 1. */
typedef struct lane_entries {
    _Alignas(LANES * sizeof(real)) real sigma[LANES];
    real four_epsilon[LANES];
} lane_entries;

SPECIALISED void look_up(const meeting_list *list, const lane_atoms *lanes, int type,
                         lane_entries *restrict entries)
{
    const real_law *law = &list->law;
    if (law->num_types <= LANES) {
        select_lanes(list->short_table[type][0], lanes->size, entries->sigma);
        select_lanes(list->short_table[type][1], lanes->size, entries->four_epsilon);
        return;
    }
#pragma omp simd
    for (int j = 0; j < LANES; j++) {
        const int entry = type * law->num_types + (int)lanes->size[j];
        entries->sigma[j] = (real)law->table[entry].sigma;
        entries->four_epsilon[j] = (real)law->table[entry].four_epsilon;
    }
}

/* Pairs that do not count may give NaN, so they are dropped by selection. */
SPECIALISED void add_pair(tile_work *restrict work, const real_law *law, const loop_form *form,
                          int index, int64_t i, int j, const lane_entries *entries,
                          lane_forces *restrict from_lanes)
{
    const row_atoms *row = &work->list.row;
    const lane_atoms *lanes = &work->list.lanes[index];
    const real3 d = pair_separation(&work->list, form->one_shift, i, lanes, j);
    const real r2 = squared_norm(d), inverse_r = inverse_sqrt(r2);
    const bool is_pair = is_allowed(lanes, i, j);
    real force = 0;
    if (form->has_coulomb) {
        const bool counts = is_pair & (r2 < law->squared_coulomb_cutoff);
        const real charges = row->charge[i] * lanes->charge[j];
        const pair_term coulomb = coulomb_term(law, form->num_terms, r2, inverse_r);
        force = counts ? charges * coulomb.force : 0;
        if (form->with_energy)
            work->energies.coulomb[j] += counts ? charges * coulomb.energy : 0;
    }
    if (form->lennard_jones != WITHOUT_LENNARD_JONES) {
        const bool counts = is_pair & (r2 < law->squared_cutoff);
        const real2 lane = {form->has_table ? entries->sigma[j] : lanes->size[j],
                            lanes->strength[j] * (form->has_table ? entries->four_epsilon[j] : 1)};
        const real2 own = {form->has_table ? 1 : row->size[i], row->strength[i]};
        const real inverse_r2 = form->has_coulomb ? inverse_r * inverse_r : 1 / r2;
        const pair_term term =
            lennard_jones_by_square(law, form->lennard_jones, lane, own, r2, inverse_r, inverse_r2);
        const real own_force = counts ? term.force : 0;
        force = form->has_coulomb ? force + own_force : own_force;
        if (form->with_energy)
            work->energies.lennard_jones[j] += counts ? term.energy : 0;
    }
    add_to_lane(&work->on_row[i], j, force, d);
    add_to_lane(from_lanes, j, force, d);
    if (form->with_energy && !form->one_shift)
        add_lane_virial(&work->virials, j, virial_of_pair(force, d));
}

/* Lanes are a packet's atoms, which meet some atoms of the row in turn. */
SPECIALISED void meet_atoms(tile_work *restrict work, const real_law *law, loop_form form,
                            int index, uint32_t atoms)
{
    /* These sums start at -0. A plain loop that clears them would become a string instruction,
     * which takes as long as several meetings. */
    lane_forces from_lanes;
#pragma omp simd
    for (int j = 0; j < LANES; j++)
        from_lanes.x[j] = from_lanes.y[j] = from_lanes.z[j] = -(real)0;
    for (; atoms; atoms &= atoms - 1) {
        const int64_t i = __builtin_ctzll(atoms);
        lane_entries entries;
        if (form.has_table)
            look_up(&work->list, &work->list.lanes[index], (int)work->list.row.size[i], &entries);
#pragma omp simd
        for (int j = 0; j < LANES; j++)
            add_pair(work, law, &form, index, i, j, &entries, &from_lanes);
    }
#pragma omp simd
    for (int j = 0; j < LANES; j++) {
        work->on_lanes[index].x[j] -= from_lanes.x[j];
        work->on_lanes[index].y[j] -= from_lanes.y[j];
        work->on_lanes[index].z[j] -= from_lanes.z[j];
    }
}

/* `atoms` has the row's atoms that each packet meets in this form. */
SPECIALISED void meet_in_form(tile_work *restrict work, const real_law *law, loop_form form,
                              const uint32_t *atoms)
{
    for (int index = 0; index < work->list.stretch.count; index++)
        if (atoms[index])
            meet_atoms(work, law, form, index, atoms[index]);
}

SPECIALISED void meet_with_lennard_jones(tile_work *restrict work, const real_law *law,
                                         loop_form form, const uint32_t *atoms)
{
    if (law->table && law->lennard_jones_is_shaped) {
        form.lennard_jones = SHAPED;
        form.has_table = true;
        meet_in_form(work, law, form, atoms);
    } else if (law->table) {
        form.lennard_jones = PLAIN;
        form.has_table = true;
        meet_in_form(work, law, form, atoms);
    } else if (law->lennard_jones_is_shaped) {
        form.lennard_jones = SHAPED;
        meet_in_form(work, law, form, atoms);
    } else {
        form.lennard_jones = PLAIN;
        meet_in_form(work, law, form, atoms);
    }
}

/* A stretch's meetings, by the terms that they have. */
typedef struct sorted_meetings {
    uint32_t coulomb[STRETCH], both[STRETCH], lennard_jones[STRETCH];
} sorted_meetings;

SPECIALISED void meet_all(tile_work *restrict work, const sorted_meetings *sorted, bool with_energy,
                          bool one_shift)
{
    real_law law = work->list.law;
    if (law.table) {
        law.product_weight = 1;
        law.sum_weight = 0;
    }
    loop_form form = {LONG_POLYNOMIAL, with_energy, one_shift, true, WITHOUT_LENNARD_JONES, false};
    if (!LEYDEN_DOUBLE_PAIRS && law.has_short_polynomial) {
        form.num_terms = SHORT_POLYNOMIAL;
        meet_in_form(work, &law, form, sorted->coulomb);
        meet_with_lennard_jones(work, &law, form, sorted->both);
    } else {
        meet_in_form(work, &law, form, sorted->coulomb);
        meet_with_lennard_jones(work, &law, form, sorted->both);
    }
    form.has_coulomb = false;
    meet_with_lennard_jones(work, &law, form, sorted->lennard_jones);
}

static void add_point_pairs(tile_work *work, bool with_energy)
{
    const meeting_list *list = &work->list;
    sorted_meetings sorted = {{0}, {0}, {0}};
    for (int index = 0; index < list->stretch.count; index++) {
        const uint32_t near = list->near[index];
        const uint32_t strong = list->stretch.first[index].has_short_range
                                    ? list->met[index] & list->row.with_lennard_jones
                                    : 0;
        sorted.coulomb[index] = near & ~strong;
        sorted.both[index] = near & strong;
        sorted.lennard_jones[index] = strong & ~near;
    }
    memset(work->on_lanes, 0, (size_t)list->stretch.count * sizeof work->on_lanes[0]);
    if (list->row.one_shift && with_energy)
        meet_all(work, &sorted, true, true);
    else if (list->row.one_shift)
        meet_all(work, &sorted, false, true);
    else if (with_energy)
        meet_all(work, &sorted, true, false);
    else
        meet_all(work, &sorted, false, false);
}

static void add_gaussians(tile_work *work, int index, bool with_virial)
{
    const meeting_list *list = &work->list;
    overlap overlaps[BLOCK_SIZE * LANES];
    const int count = VARIANT(find_overlaps)(list, index, overlaps);
    for (const overlap *pair = overlaps; pair < overlaps + count; pair++) {
        const real charges = list->row.charge[pair->i] * list->lanes[index].charge[pair->j];
        const real force = charges * pair->term.force;
        add_to_lane(&work->on_row[pair->i], pair->j, force, pair->separation);
        add_to_lane(&work->on_lanes[index], pair->j, -force, pair->separation);
        work->energies.coulomb[pair->j] += charges * pair->term.energy;
        if (with_virial && !list->row.one_shift)
            add_lane_virial(&work->virials, pair->j, virial_of_pair(force, pair->separation));
    }
}

SPECIALISED void add_atom_virial(lane_virials *virials, int j, real x, real y, real z,
                                 const lane_forces *forces)
{
    add_lane_virial(
        virials, j,
        virial_of_atom((real3){x, y, z}, (real3){forces->x[j], forces->y[j], forces->z[j]}));
}

/* With one shift, the virial of the stretch's atoms; else its pairs have left theirs in the lanes.
 */
static void take_stretch_virial(tile_work *restrict work, virial_sum *restrict sum)
{
    const meeting_list *list = &work->list;
    lane_virials *virials = &work->virials;
    for (int index = 0; list->row.one_shift && index < list->stretch.count; index++) {
        const lane_atoms *lanes = &list->lanes[index];
#pragma omp simd
        for (int j = 0; j < LANES; j++)
            add_atom_virial(virials, j, lanes->x[j], lanes->y[j], lanes->z[j],
                            &work->on_lanes[index]);
    }
    add_half(sum, (doubled_virial){sum_of_lanes(virials->xx), sum_of_lanes(virials->yy),
                                   sum_of_lanes(virials->zz), sum_of_lanes(virials->xy),
                                   sum_of_lanes(virials->xz), sum_of_lanes(virials->yz)});
}

/* Adds the part of the row's own atoms, and hands the sum in. */
static void store_virial(const tile_work *work, virial_sum *sum)
{
    const row_atoms *row = &work->list.row;
    for (int i = 0; row->one_shift && i < BLOCK_SIZE; i++) {
        const lane_forces *forces = &work->on_row[i];
        const real3 offset = {row->shape.x[i], row->shape.y[i], row->shape.z[i]};
        const real3 force = {sum_of_lanes(forces->x), sum_of_lanes(forces->y),
                             sum_of_lanes(forces->z)};
        add_half(sum, virial_of_atom(offset, force));
    }
    add_to_virial(work->list.atoms, sum);
}

static void store_lanes(const cpu_worker *worker, const atom_arrays *atoms,
                        const int *restrict slots, const lane_forces *restrict forces)
{
    slot_sums *sums = worker->forces;
    bool *touched = worker->touched;
    real sizes[LANES];
#pragma omp simd
    for (int j = 0; j < LANES; j++)
        sizes[j] = real_abs(forces->x[j]) + real_abs(forces->y[j]) + real_abs(forces->z[j]);
    if (lanes_below(sizes, (real)LARGE_FORCE) != ALL_LANES) {
        for (int j = 0; j < LANES; j++)
            add_force(worker, atoms, slots[j], forces->x[j], forces->y[j], forces->z[j]);
        return;
    }
    for (int j = 0; j < LANES; j += 4) {
        quad rows[4] = {*(const quad *)&forces->x[j],
                        *(const quad *)&forces->y[j],
                        *(const quad *)&forces->z[j],
                        {0}};
        transpose(rows);
        UNROLLED
        for (int k = 0; k < 4; k++) {
            const unsigned slot = (unsigned)slots[j + k];
            slot_sums fixed;
            fix_small_force(rows[k][0], rows[k][1], rows[k][2], rows[k][3], &fixed);
            sums[slot] += fixed;
            touched[slot / BLOCK_SIZE] = true;
        }
    }
}

static void store_row(const tile_work *work, const cpu_worker *worker, int row, bool with_energy)
{
    const atom_arrays *atoms = work->list.atoms;
    for (int i = 0; i < BLOCK_SIZE; i++)
        add_force(worker, atoms, row * BLOCK_SIZE + i, sum_of_lanes(work->on_row[i].x),
                  sum_of_lanes(work->on_row[i].y), sum_of_lanes(work->on_row[i].z));
    if (!with_energy)
        return;
    double coulomb = 0, lennard_jones = 0, expressions = 0;
    for (int j = 0; j < LANES; j++) {
        coulomb += work->energies.coulomb[j];
        lennard_jones += work->energies.lennard_jones[j];
        expressions += work->energies.expressions[j];
    }
    add_to_tally(atoms, SUM_COULOMB, coulomb);
    add_to_tally(atoms, SUM_LENNARD_JONES, lennard_jones);
    add_to_tally(atoms, SUM_EXPRESSIONS, expressions);
}

/* One floating-point sum: a row with up to LONGEST_SUM of its packets. */
static void add_packets(tile_work *work, const cpu_worker *worker, int row, packet_span packets,
                        const tile_pass *pass)
{
    meeting_list *list = &work->list;
    VARIANT(choose_row)(list, row);
    memset(work->on_row, 0, sizeof work->on_row);
    memset(&work->energies, 0, sizeof work->energies);
    virial_sum virial = {{0}};
    for (int first = 0; first < packets.count; first += STRETCH) {
        VARIANT(list_meetings)(list, (packet_span){packets.first + first, packets.count - first});
        if (pass->with_energy)
            memset(&work->virials, 0, sizeof work->virials);
        add_point_pairs(work, pass->with_energy);
        if (pass->law->expressions)
            VARIANT(add_expressions)(work, pass, row);
        for (int index = 0; list->row.widest > 0 && index < list->stretch.count; index++)
            if (list->overlapping[index])
                add_gaussians(work, index, pass->with_virial);
        for (int index = 0; index < list->stretch.count; index++)
            if (list->met[index])
                store_lanes(worker, list->atoms, list->stretch.first[index].slots,
                            &work->on_lanes[index]);
        if (pass->with_virial)
            take_stretch_virial(work, &virial);
    }
    store_row(work, worker, row, pass->with_energy);
    if (pass->with_virial)
        store_virial(work, &virial);
}

/* A thread owns one row's neighbours in one set of atoms at a time, and forces of its own. */
void VARIANT(tile_forces)(void *opaque, const tile_pass *pass, atom_set set)
{
    cpu_state *state = opaque;
    const index_range rows = pass->slice.rows[set];
    const int parts = set == ELECTRODE_ATOMS && !pass->skip_electrode_pairs ? 2 : 1;
    if (!state->list || rows.begin == rows.end)
        return;
    deal_items(state, (index_range){parts * rows.begin, parts * rows.end});
#pragma omp parallel num_threads(state->threads) if (parts * (rows.end - rows.begin) > 1)
    {
        const cpu_worker *worker = &state->workers[omp_get_thread_num()];
        tile_work work;
        VARIANT(start_meetings)(&work.list, pass);
        for (int emptied = 0, item; (item = take_item(state, &emptied)) >= 0;) {
            const int row = item / parts;
            const atom_set columns = item % parts ? ELECTRODE_ATOMS : ELECTROLYTE_ATOMS;
            const packet_span span = VARIANT(neighbours_of)(state, pass, row, columns);
            for (int first = 0; first < span.count; first += LONGEST_SUM) {
                const packet_span part = {span.first + first,
                                          lesser(LONGEST_SUM, span.count - first)};
                add_packets(&work, worker, row, part, pass);
            }
        }
        cpu_fold_forces(state, pass->atoms);
    }
}
