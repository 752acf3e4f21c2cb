/* Spreads charges onto the grid. A point adds its terms in an order that no partition changes: by
 * the first plane that the atoms touch, then by slot. So the grid needs no integers. */
#include "cpu/pme.h"
#include "cpu/shares.h"
#include "physics/slots.h"

#include <string.h>

/* A counting sort, for all threads of a region. A thread owns a range of slots, and writes to each
 * bin behind the threads before it. Atoms without charge are left out, and so are most of
 * those that miss the patch. */
static void bin_charges(const pme_state *pme, const atom_arrays *atoms, index_range slots,
                        grid_patch patch)
{
    const int own = omp_get_thread_num(), team = omp_get_num_threads(), bins = pme->grid.size[0];
    const index_range blocks =
        own_share((index_range){slots.begin / BLOCK_SIZE, pieces_of(slots.end, BLOCK_SIZE)});
    /* With one plane and one row to spare, for rounding. */
    const grid_patch near = {{patch.planes.begin - pme->grid.order, patch.planes.end + 1},
                             {patch.rows.begin - pme->grid.order, patch.rows.end + 1}};
    const grid_map map = pme->map;
    placed_charge *const first = pme->placed + (int64_t)blocks.begin * BLOCK_SIZE, *end = first;
    int *counts = pme->bin_counts + own * pme->bin_stride, *next = counts + bins;
    memset(counts, 0, (size_t)bins * sizeof *counts);
    for (int block = blocks.begin; block < blocks.end; block++) {
        const uint32_t needed = grid_atoms(atoms, block);
        if (needed == 0)
            continue;
        const real4 *own_points = (const real4 *)atoms->points + (int64_t)block * BLOCK_SIZE;
        for (uint32_t rest = needed & VARIANT(points_on_patch)(pme, own_points, near); rest;
             rest &= rest - 1) {
            const real4 point = own_points[__builtin_ctz(rest)];
            UNROLLED
            for (int axis = 0; axis < 3; axis++) {
                const grid_place place = place_on_grid(&map, point, axis);
                end->first[axis] = place.first;
                end->fraction[axis] = place.fraction;
            }
            end->charge = point.w;
            counts[end->first[0]] += point.w != 0;
            end += point.w != 0;
        }
    }
#pragma omp barrier
    for (int bin = 0, total = 0; bin < bins; bin++) {
        for (int thread = 0; thread < team; thread++) {
            if (thread == own)
                next[bin] = total;
            total += pme->bin_counts[thread * pme->bin_stride + bin];
        }
        if (own == 0)
            pme->bin_starts[bin + 1] = total;
    }
    for (const placed_charge *placed = first; placed < end; placed++)
        pme->binned[next[placed->first[0]]++] = *placed;
#pragma omp barrier
}

/* Adds up to BATCH atoms whose first plane is `bin`, which may be negative, to some planes. */
SPECIALISED void spread_batch(const pme_state *pme, real *charges, int order,
                              const placed_charge *atoms, int count, int bin, index_range planes)
{
    spline_batch batch;
    for (int atom = 0; atom < BATCH; atom++)
        for (int axis = 0; axis < 3; axis++)
            batch.fractions[axis][atom] = atom < count ? atoms[atom].fraction[axis] : 0;
    compute_splines(&batch, order, false);
    window along_c[BATCH] = {{0}};
    for (int atom = 0; atom < count; atom++)
        for (int k = 0; k < order; k++)
            along_c[atom][k] = batch.weights[2][k][atom];

    const int begin = greater(planes.begin - bin, 0), end = lesser(planes.end - bin, order);
    for (int atom = 0; atom < count; atom++) {
        int64_t lines[MAX_SPLINE_ORDER];
        window sheet[MAX_SPLINE_ORDER];
        wrapped_offsets(order, atoms[atom].first[1], pme->grid.size[1], pme->line, lines);
        UNROLLED
        for (int j = 0; j < order; j++)
            sheet[j] = along_c[atom] * atoms[atom].charge * batch.weights[1][j][atom];
        for (int i = begin; i < end; i++) {
            real *plane = charges + (bin + i) * pme->plane + atoms[atom].first[2];
            const real weight = batch.weights[0][i][atom];
            UNROLLED
            for (int j = 0; j < order; j++)
                *(window *)(plane + lines[j]) += weight * sheet[j];
        }
    }
}

static void spread_onto_planes(const pme_state *pme, real *charges, index_range planes)
{
    const int order = pme->grid.order;
    for (int bin = planes.begin - order + 1; bin < planes.end; bin++) {
        const int *start = &pme->bin_starts[bin < 0 ? bin + pme->grid.size[0] : bin];
        for (int first = start[0]; first < start[1]; first += BATCH)
            WITH_CONSTANT_ORDER(order, spread_batch(pme, charges, ORDER, pme->binned + first,
                                                    lesser(BATCH, start[1] - first), bin, planes));
    }
}

/* Moves what was spread past the end of each line to its start. */
static void wrap_lines(const pme_state *pme, real *plane, index_range rows)
{
    const int length = pme->grid.size[2];
    for (int j = rows.begin; j < rows.end; j++) {
        real *line = plane + j * pme->line;
        for (int k = 0; k < pme->grid.order - 1; k++)
            line[k] += line[length + k];
        *(window *)(line + length) = (window){0};
    }
}

/* Empties some rows of a plane, or fills them from another's. Nothing is past their ends. */
static void start_lines(const pme_state *pme, real *plane, const real *given, index_range rows)
{
    const int64_t length = given ? pme->grid.size[2] : 0;
    for (int64_t first = rows.begin * pme->line; first < rows.end * pme->line; first += pme->line) {
        if (given)
            memcpy(plane + first, given + first, (size_t)length * sizeof(real));
        memset(plane + first + length, 0, (size_t)(pme->line - length) * sizeof(real));
    }
}

/* A thread owns a range of planes, and visits every atom that touches one of them. What that
 * leaves on the rows beside the patch is never read. */
void VARIANT(spread_charges)(void *opaque, const atom_arrays *atoms, atom_set set, bool add,
                             double largest_charge)
{
    const cpu_state *state = opaque;
    pme_state *pme = state->pme;
    (void)largest_charge;
    if (!pme)
        return;
    const grid_patch patch = spread_patch(pme->team, &pme->grid, set);
    pme->has_electrode_charges = set == ELECTRODE_ATOMS;
    real *charges = pme->has_electrode_charges ? pme->potentials : pme->charges;
#pragma omp parallel num_threads(state->threads)
    {
        const index_range planes = own_share(patch.planes);
        bin_charges(pme, atoms, slots_of(atoms, set), patch);
        for (int plane = planes.begin; plane < planes.end; plane++)
            start_lines(pme, charges + plane * pme->plane,
                        add ? pme->charges + plane * pme->plane : NULL, patch.rows);
        if (planes.begin < planes.end)
            spread_onto_planes(pme, charges, planes);
        for (int plane = planes.begin; plane < planes.end; plane++)
            wrap_lines(pme, charges + plane * pme->plane, patch.rows);
    }
}
