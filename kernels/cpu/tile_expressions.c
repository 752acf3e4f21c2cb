/* The expressions of the pairs in tiles. A stretch's meetings of atoms that have any are gathered
 * into batches for the interpreter, and its results join the built-in law's sums. */
#include "cpu/interpreter.h"
#include "cpu/tile_work.h"

typedef struct meeting_batch {
    batch pairs;
    uint8_t packets[BATCH_MEETINGS], row_atoms[BATCH_MEETINGS];
} meeting_batch;

/* A pair that does not count is put at a distance that no function is slow for. */
SPECIALISED void gather_geometry(const meeting_list *list, bool one_shift, int index, int i,
                                 batch *restrict pairs, real *restrict counts)
{
    const int m = pairs->count;
    const real far = real_min(list->law.squared_cutoff, 1);
#pragma omp simd
    for (int j = 0; j < LANES; j++) {
        const real3 d = pair_separation(list, one_shift, i, &list->lanes[index], j);
        const bool is_in =
            (squared_norm(d) < list->law.squared_cutoff) & is_allowed(&list->lanes[index], i, j);
        const real r2 = is_in ? squared_norm(d) : far, inverse_r = inverse_sqrt(r2);
        counts[j] = is_in ? 1 : 0;
        pairs->geometry[DISTANCE].of[m][j] = r2 * inverse_r;
        pairs->geometry[INVERSE_DISTANCE].of[m][j] = inverse_r;
        pairs->geometry[SQUARED_DISTANCE].of[m][j] = r2;
        pairs->geometry[SEPARATION_X].of[m][j] = d.x;
        pairs->geometry[SEPARATION_Y].of[m][j] = d.y;
        pairs->geometry[SEPARATION_Z].of[m][j] = d.z;
    }
}

SPECIALISED real3 vector_of(const batch_values *components, int m, int j)
{
    return (real3){components[0].of[m][j], components[1].of[m][j], components[2].of[m][j]};
}

SPECIALISED real3 vector_if(bool counts, real3 v)
{
    return (real3){counts ? v.x : 0, counts ? v.y : 0, counts ? v.z : 0};
}

static void add_forces(tile_work *restrict work, const meeting_batch *restrict met,
                       const batch_values *restrict counts, bool has_vectors)
{
    const batch *pairs = &met->pairs;
    for (int m = 0; m < pairs->count; m++) {
        lane_forces *restrict on_row = &work->on_row[met->row_atoms[m]];
        lane_forces *restrict on_lanes = &work->on_lanes[met->packets[m]];
#pragma omp simd
        for (int j = 0; j < LANES; j++) {
            const real force =
                counts->of[m][j] != 0 ? pairs->outputs[PAIR_CENTRAL_FORCE].of[m][j] : 0;
            add_to_lane(on_row, j, force, vector_of(pairs->geometry + SEPARATION_X, m, j));
            add_to_lane(on_lanes, j, -force, vector_of(pairs->geometry + SEPARATION_X, m, j));
        }
        if (!has_vectors)
            continue;
#pragma omp simd
        for (int j = 0; j < LANES; j++) {
            add_to_lane(on_row, j, 1,
                        vector_if(counts->of[m][j] != 0,
                                  vector_of(pairs->outputs + PAIR_FIRST_FORCE, m, j)));
            add_to_lane(on_lanes, j, 1,
                        vector_if(counts->of[m][j] != 0,
                                  vector_of(pairs->outputs + PAIR_SECOND_FORCE, m, j)));
        }
    }
}

/* Of a row that one shift does not serve. */
static void add_pair_virials(tile_work *work, const batch *pairs, const batch_values *counts,
                             bool has_vectors)
{
    for (int m = 0; m < pairs->count; m++) {
        for (int j = 0; j < LANES; j++) {
            if (counts->of[m][j] == 0)
                continue;
            const real3 d = vector_of(pairs->geometry + SEPARATION_X, m, j);
            add_lane_virial(&work->virials, j,
                            virial_of_pair(pairs->outputs[PAIR_CENTRAL_FORCE].of[m][j], d));
            if (has_vectors)
                add_lane_virial(
                    &work->virials, j,
                    virial_of_atom(d, vector_of(pairs->outputs + PAIR_FIRST_FORCE, m, j)));
        }
    }
}

static void finish_batch(tile_work *work, const tile_pass *pass, meeting_batch *met,
                         const batch_values *counts)
{
    const expression_law *law = pass->law->expressions;
    const program *code = &law->on_device;
    batch *pairs = &met->pairs;
    VARIANT(interpret)
    (code, pass->with_energy ? code->count : code->count_without_first_output, pairs);
    add_forces(work, met, counts, law->has_vectors);
    for (int m = 0; pass->with_energy && m < pairs->count; m++) {
#pragma omp simd
        for (int j = 0; j < LANES; j++)
            work->energies.expressions[j] +=
                counts->of[m][j] != 0 ? pairs->outputs[PAIR_ENERGY].of[m][j] : 0;
    }
    if (pass->with_virial && !work->list.row.one_shift)
        add_pair_virials(work, pairs, counts, law->has_vectors);
    pairs->count = 0;
}

void VARIANT(add_expressions)(tile_work *work, const tile_pass *pass, int row)
{
    const meeting_list *list = &work->list;
    const int64_t num_values = pass->atoms->num_atom_values;
    const real *values = pass->atoms->slot_values;
    meeting_batch met;
    batch_values counts;
    batch *pairs = &met.pairs;
    pairs->count = 0;
    for (int i = 0; i < pass->law->expressions->num_uniforms; i++)
        pairs->uniforms.of[i] = (real)pass->law->expressions->uniforms[i];
    for (int index = 0; index < list->stretch.count; index++) {
        const packet *source = &list->stretch.first[index];
        uint32_t atoms =
            source->has_short_range ? list->met[index] & list->row.with_short_range : 0;
        _Alignas(CACHE_LINE) real of_lanes[MAX_ATOM_VALUES][LANES];
        for (int v = 0; atoms && v < num_values; v++)
            for (int j = 0; j < LANES; j++)
                of_lanes[v][j] = values[source->slots[j] * num_values + v];
        for (; atoms; atoms &= atoms - 1) {
            const int i = __builtin_ctz(atoms), m = pairs->count;
            if (list->row.one_shift)
                gather_geometry(list, true, index, i, pairs, counts.of[m]);
            else
                gather_geometry(list, false, index, i, pairs, counts.of[m]);
            for (int v = 0; v < num_values; v++) {
                const real own = values[((int64_t)row * BLOCK_SIZE + i) * num_values + v];
#pragma omp simd
                for (int j = 0; j < LANES; j++) {
                    pairs->first[v].of[m][j] = own;
                    pairs->second[v].of[m][j] = of_lanes[v][j];
                }
            }
            met.packets[m] = (uint8_t)index;
            met.row_atoms[m] = (uint8_t)i;
            if (++pairs->count == BATCH_MEETINGS)
                finish_batch(work, pass, &met, &counts);
        }
    }
    if (pairs->count > 0)
        finish_batch(work, pass, &met, &counts);
}
