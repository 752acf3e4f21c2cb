/* Interpolates the grid's forces on the atoms, and their energies. */
#include "cpu/accumulate.h"
#include "cpu/pme.h"
#include "physics/slots.h"

/* By atom of a batch: the potential, and its derivatives by the grid coordinates. */
typedef struct grid_values {
    _Alignas(CACHE_LINE) real potential[BATCH];
    real slopes[3][BATCH];
} grid_values;

/* Sums over a and b with the points along c side by side, then over c with the atoms side by side.
 */
SPECIALISED void interpolate(const pme_state *pme, int order, const real4 *points,
                             grid_values *restrict values)
{
    const grid_map map = pme->map;
    spline_batch batch;
    int first[3][BATCH];
    place_batch(&map, points, first, &batch);
    compute_splines(&batch, order, true);

    _Alignas(CACHE_LINE) real sums[3][BATCH][WINDOW];
    for (int atom = 0; atom < BATCH; atom++) {
        int64_t planes[MAX_SPLINE_ORDER], lines[MAX_SPLINE_ORDER];
        wrapped_offsets(order, first[0][atom], map.size[0], pme->plane, planes);
        wrapped_offsets(order, first[1][atom], map.size[1], pme->line, lines);
        window value = {0}, by_a = {0}, by_b = {0};
        UNROLLED
        for (int i = 0; i < order; i++) {
            const real *plane = pme->potentials + planes[i] + first[2][atom];
            window plane_value = {0}, plane_by_b = {0};
            UNROLLED
            for (int j = 0; j < order; j++) {
                const window line = *(const window *)(plane + lines[j]);
                plane_value += batch.weights[1][j][atom] * line;
                plane_by_b += batch.slopes[1][j][atom] * line;
            }
            value += batch.weights[0][i][atom] * plane_value;
            by_a += batch.slopes[0][i][atom] * plane_value;
            by_b += batch.weights[0][i][atom] * plane_by_b;
        }
        *(window *)sums[0][atom] = value;
        *(window *)sums[1][atom] = by_a;
        *(window *)sums[2][atom] = by_b;
    }

    for (int atom = 0; atom < BATCH; atom++) {
        real value = 0, by_a = 0, by_b = 0, by_c = 0;
        UNROLLED
        for (int k = 0; k < order; k++) {
            value += batch.weights[2][k][atom] * sums[0][atom][k];
            by_a += batch.weights[2][k][atom] * sums[1][atom][k];
            by_b += batch.weights[2][k][atom] * sums[2][atom][k];
            by_c += batch.slopes[2][k][atom] * sums[0][atom][k];
        }
        values->potential[atom] = value;
        values->slopes[0][atom] = by_a;
        values->slopes[1][atom] = by_b;
        values->slopes[2][atom] = by_c;
    }
}

static void interpolate_block(const pme_state *pme, const real4 *points, grid_values *values)
{
    WITH_CONSTANT_ORDER(pme->grid.order, interpolate(pme, ORDER, points, values));
}

enum { PIECE_SLOTS = 1024 }; /* that a thread takes at a time */

/* Atoms from several blocks, whose first lines are in this rank's pencil. */
typedef struct waiting_atoms {
    real4 points[BATCH];
    int slots[BATCH], count;
} waiting_atoms;

/* Each atom's energy is rounded alone, so that it does not matter which atoms come together. */
static void finish_batch(const pme_state *pme, const atom_arrays *atoms, bool with_energy,
                         waiting_atoms *batch, exact_sum *energy)
{
    for (int atom = batch->count; atom < BATCH; atom++)
        batch->points[atom] = batch->points[0];
    grid_values values;
    interpolate_block(pme, batch->points, &values);
    for (int atom = 0; atom < batch->count; atom++) {
        const real3 slope = {values.slopes[0][atom], values.slopes[1][atom],
                             values.slopes[2][atom]};
        const real3 force = force_from_grid(&pme->map, batch->points[atom].w, slope);
        add_owned_force(atoms, batch->slots[atom], force.x, force.y, force.z);
    }
    for (int atom = 0; with_energy && atom < batch->count; atom++) {
        const double own = (double)batch->points[atom].w * values.potential[atom] / 2;
        double rest = own;
        if (fabs(own) < DIGIT_BASE) {
            energy->digits[0] += take_digit(&rest, 0);
            energy->fraction += to_fixed(rest, FRACTION_SCALE);
        } else {
            add_to_tally(atoms, SUM_COULOMB, own);
        }
    }
    batch->count = 0;
}

/* A thread owns whole pieces of the slots, and so their sums. */
static void gather(const cpu_state *state, const atom_arrays *atoms, atom_set set, bool with_energy)
{
    const pme_state *pme = state->pme;
    const index_range slots = slots_of(atoms, set);
    if (!pme)
        return;
    const grid_patch pencil = own_pencil(pme);
    const real4 *points = atoms->points;
#pragma omp parallel num_threads(state->threads) if (slots.end - slots.begin > PIECE_SLOTS)
    {
        waiting_atoms batch = {.count = 0};
        exact_sum energy = {0};
#pragma omp for schedule(dynamic) nowait
        for (int piece = slots.begin; piece < slots.end; piece += PIECE_SLOTS) {
            for (int first = piece; first < lesser(piece + PIECE_SLOTS, slots.end);
                 first += BLOCK_SIZE) {
                const uint32_t present = grid_atoms(atoms, first / BLOCK_SIZE);
                if (present == 0)
                    continue;
                for (uint32_t rest =
                         present & VARIANT(points_on_patch)(pme, points + first, pencil);
                     rest; rest &= rest - 1) {
                    batch.slots[batch.count] = first + __builtin_ctz(rest);
                    batch.points[batch.count] = points[batch.slots[batch.count]];
                    if (++batch.count == BATCH)
                        finish_batch(pme, atoms, with_energy, &batch, &energy);
                }
            }
        }
        if (batch.count > 0)
            finish_batch(pme, atoms, with_energy, &batch, &energy);
        add_atomically(&atoms->totals->sums[SUM_COULOMB].digits[0], energy.digits[0]);
        add_atomically(&atoms->totals->sums[SUM_COULOMB].fraction, energy.fraction);
    }
}

void VARIANT(gather_forces)(void *opaque, const atom_arrays *atoms, bool with_energy)
{
    for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++)
        gather(opaque, atoms, (atom_set)set, with_energy);
}
