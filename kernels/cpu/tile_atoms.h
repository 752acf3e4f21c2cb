/* The two sides of a tile as the pair kernels see them: a row's atoms one by one, and a packet's
 * side by side. Both are offsets from the row's centre. */
#ifndef LEYDEN_CPU_TILE_ATOMS_H
#define LEYDEN_CPU_TILE_ATOMS_H

#include "cpu/neighbour_list.h"
#include "physics/pair_law.h"

/* A mask of a row's atoms that is as wide as a real, so that both fill the same vectors. */
#if LEYDEN_DOUBLE_PAIRS
typedef uint64_t lane_mask;
#else
typedef uint32_t lane_mask;
#endif

typedef struct row_atoms {
    block_shape shape;
    real charge[BLOCK_SIZE]; /* times Coulomb's constant */
    real half_sigma[BLOCK_SIZE], root_epsilon[BLOCK_SIZE];
    uint32_t with_lennard_jones;
    bool one_shift; /* whether the images nearest to the centre serve all pairs */
    int first_slot;
} row_atoms;

typedef struct lane_atoms {
    _Alignas(CACHE_LINE) real x[LANES];
    real y[LANES], z[LANES], charge[LANES];
    real half_sigma[LANES], root_epsilon[LANES]; /* if the packet has Lennard-Jones */
    lane_mask forbidden[LANES];
} lane_atoms;

static inline void load_row(const atom_arrays *atoms, const real_box *box, real cutoff, int index,
                            row_atoms *restrict row)
{
    const int first = row->first_slot = index * BLOCK_SIZE;
    const real4 *points = (const real4 *)atoms->points + first;
    const real2 *lennard_jones = (const real2 *)atoms->lennard_jones + first;
    VARIANT(shape_block)(box, points, &row->shape);
    row->one_shift = one_shift_serves(box, row->shape.half, cutoff);
    uint32_t with_lennard_jones = 0;
    for (int i = 0; i < BLOCK_SIZE; i++) {
        row->charge[i] = (real)(COULOMB_CONSTANT * points[i].w);
        row->half_sigma[i] = lennard_jones[i].x;
        row->root_epsilon[i] = lennard_jones[i].y;
        with_lennard_jones |= (uint32_t)(lennard_jones[i].y != 0) << i;
    }
    row->with_lennard_jones = with_lennard_jones;
}

static inline void load_lanes(const atom_arrays *atoms, const real_box *box, real3 centre,
                              const packet *source, lane_atoms *restrict lanes)
{
    const real4 *points = atoms->points;
    const real2 *lennard_jones = atoms->lennard_jones;
    for (int j = 0; j < LANES; j++) {
        const real4 point = points[source->slots[j]];
        lanes->x[j] = point.x;
        lanes->y[j] = point.y;
        lanes->z[j] = point.z;
        lanes->charge[j] = point.w;
    }
    for (int j = 0; source->has_lennard_jones && j < LANES; j++) {
        lanes->half_sigma[j] = lennard_jones[source->slots[j]].x;
        lanes->root_epsilon[j] = lennard_jones[source->slots[j]].y;
    }
#pragma omp simd
    for (int j = 0; j < LANES; j++) {
        store_image(box, lanes->x[j] - centre.x, lanes->y[j] - centre.y, lanes->z[j] - centre.z,
                    &lanes->x[j], &lanes->y[j], &lanes->z[j]);
        lanes->forbidden[j] = source->forbidden[j];
    }
}

/* From a lane to atom i of the row. */
SPECIALISED real3 pair_separation(const real_box *box, bool one_shift, const row_atoms *row, int i,
                                  const lane_atoms *lanes, int j)
{
    const real3 d = {row->shape.x[i] - lanes->x[j], row->shape.y[i] - lanes->y[j],
                     row->shape.z[i] - lanes->z[j]};
    return one_shift ? d : nearest_image(box, d);
}

static inline real sum_of_lanes(const real *values)
{
    real sums[4] = {0, 0, 0, 0};
    for (int first = 0; first < LANES; first += 4)
        for (int k = 0; k < 4; k++)
            sums[k] += values[first + k];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

#endif
