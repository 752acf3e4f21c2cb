/* Interpolates the grid's potential and its gradient at the atoms. */
#include "cpu/accumulate.h"
#include "cpu/pme.h"
#include "cpu/shares.h"
#include "physics/slots.h"

_Static_assert((int)BATCH == (int)BLOCK_SIZE, "a batch is a block, with its padding");

/* By slot of a block: the potential, and its derivatives by the grid coordinates. */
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
    for (int atom = 0; atom < BATCH; atom++) {
        UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            const grid_place place = place_on_grid(&map, points[atom], axis);
            first[axis][atom] = place.first;
            batch.fractions[axis][atom] = place.fraction;
        }
    }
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

/* A thread owns whole blocks. */
void VARIANT(gather_potentials)(void *opaque, const atom_arrays *atoms, atom_set set)
{
    const cpu_state *state = opaque;
    const index_range slots = slots_of(atoms, set);
    if (!state->pme)
        return;
#pragma omp parallel for num_threads(state->threads) schedule(static)
    for (int first = slots.begin; first < slots.end; first += BLOCK_SIZE) {
        grid_values values;
        interpolate_block(state->pme, (const real4 *)atoms->points + first, &values);
        for (int atom = 0; atom < lesser(BLOCK_SIZE, slots.end - first); atom++)
            add_potential(atoms, first + atom, values.potential[atom]);
    }
}

/* Returns the block's sum of charge times potential. */
static double add_block_forces(const pme_state *pme, const atom_arrays *atoms, int first)
{
    const real4 *points = (const real4 *)atoms->points + first;
    const int count = lesser(BLOCK_SIZE, slots_of(atoms, set_of_slot(atoms, first)).end - first);
    grid_values values;
    interpolate_block(pme, points, &values);
    double sum = 0;
    for (int atom = 0; atom < count; atom++) {
        const real3 slope = {values.slopes[0][atom], values.slopes[1][atom],
                             values.slopes[2][atom]};
        const real3 force = force_from_grid(&pme->map, points[atom].w, slope);
        add_owned_force(atoms, first + atom, force.x, force.y, force.z);
        sum += (double)points[atom].w * values.potential[atom];
    }
    return sum;
}

/* A thread owns whole runs of slots, and so their forces. */
void VARIANT(gather_forces)(void *opaque, const atom_arrays *atoms, bool with_energy)
{
    const cpu_state *state = opaque;
    const index_range slots = {0, atoms->num_slots};
    const int runs = pieces_of(slots.end, RUN_SIZE);
    if (!state->pme)
        return;
#pragma omp parallel for num_threads(state->threads) if (runs > 1) schedule(static)
    for (int run = 0; run < runs; run++) {
        const index_range members = run_in(slots, run);
        double sum = 0;
        for (int first = members.begin; first < members.end; first += BLOCK_SIZE)
            sum += add_block_forces(state->pme, atoms, first);
        if (with_energy)
            add_to_tally(atoms, SUM_COULOMB, sum / 2);
    }
}
