/* Interpolates the grid's potential at the atoms. Each plane's part is rounded alone, so a rank
 * needs no planes but its own. */
#include "cpu/accumulate.h"
#include "cpu/pme.h"

/* Bit i of `chosen` stands for the slot `first_slot` + i. */
SPECIALISED void add_block(const pme_state *pme, int order, const atom_arrays *atoms,
                           int first_slot, uint32_t chosen, index_range planes)
{
    const grid_map map = pme->map;
    spline_batch batch;
    int first[3][BATCH];
    place_batch(&map, (const real4 *)atoms->points + first_slot, first, &batch);
    compute_splines(&batch, order, false);
    for (; chosen; chosen &= chosen - 1) {
        const int atom = __builtin_ctz(chosen);
        int64_t own_planes[MAX_SPLINE_ORDER], lines[MAX_SPLINE_ORDER], sum = 0;
        wrapped_offsets(order, first[0][atom], map.size[0], 1, own_planes);
        wrapped_offsets(order, first[1][atom], map.size[1], pme->line, lines);
        for (int i = 0; i < order; i++) {
            if (!is_within(planes, (int)own_planes[i]))
                continue;
            const real *plane = pme->potentials + own_planes[i] * pme->plane + first[2][atom];
            window along_c = {0};
            UNROLLED
            for (int j = 0; j < order; j++)
                along_c += batch.weights[1][j][atom] * *(const window *)(plane + lines[j]);
            real part = 0;
            UNROLLED
            for (int k = 0; k < order; k++)
                part += batch.weights[2][k][atom] * along_c[k];
            sum += fixed_potential(atoms, first_slot + atom, batch.weights[0][i][atom] * part);
        }
        atoms->potentials[first_slot + atom] =
            (int64_t)((uint64_t)atoms->potentials[first_slot + atom] + (uint64_t)sum);
    }
}

/* A thread owns whole blocks, and so their sums. */
void VARIANT(gather_potentials)(void *opaque, const atom_arrays *atoms, atom_set set)
{
    const cpu_state *state = opaque;
    const pme_state *pme = state->pme;
    const index_range slots = slots_of(atoms, set);
    if (!pme)
        return;
    const grid_patch own = whole_planes(pme->team, &pme->grid, pme->team->rank);
    const grid_patch near = {{own.planes.begin - pme->grid.order + 1, own.planes.end}, own.rows};
#pragma omp parallel for num_threads(state->threads) if (length_of(slots) > 2 * SEGMENT_SIZE)      \
    schedule(dynamic, SEGMENT_BLOCKS)
    for (int first = slots.begin; first < slots.end; first += BLOCK_SIZE) {
        uint32_t chosen = grid_atoms(atoms, first / BLOCK_SIZE);
        if (chosen)
            chosen &= VARIANT(points_on_patch)(pme, (const real4 *)atoms->points + first, near);
        if (chosen)
            WITH_CONSTANT_ORDER(pme->grid.order,
                                add_block(pme, ORDER, atoms, first, chosen, own.planes));
    }
}
