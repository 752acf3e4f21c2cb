/* A meeting is one atom of a row with all lanes of a packet. Before the pair kernels compute any,
 * a cheap test drops those without a pair in the cutoff, and so most of the list's padding. */
#ifndef LEYDEN_CPU_MEETINGS_H
#define LEYDEN_CPU_MEETINGS_H

#include "cpu/lanes.h"
#include "cpu/neighbour_list.h"
#include "physics/pair_law.h"

enum { STRETCH = 32 }; /* packets that are gathered, computed and stored together */

typedef struct row_atoms {
    block_shape shape;
    real charge[BLOCK_SIZE]; /* times Coulomb's constant */
    real size[BLOCK_SIZE], strength[BLOCK_SIZE];
    const real *squared_widths;
    real widest; /* of those */
    uint32_t with_lennard_jones, with_short_range;
    bool one_shift; /* whether the images nearest to the centre serve all pairs */
    bool one_shift_for_coulomb;
} row_atoms;

/* A packet's atoms, as offsets from the row's centre. */
typedef struct lane_atoms {
    _Alignas(LANES * sizeof(real)) real x[LANES];
    real y[LANES], z[LANES], half_squared_offset[LANES], charge[LANES];
    real size[LANES], strength[LANES]; /* if the packet has a short range */
    lane_mask forbidden[LANES];
} lane_atoms;

typedef struct meeting_list {
    const atom_arrays *atoms;
    real_box box;
    real_law law;
    real short_table[LANES][2][LANES]; /* sigmas and 4 epsilons, if a vector holds all types */
    row_atoms row;

    packet_span stretch;
    lane_atoms lanes[STRETCH];
    uint32_t met[STRETCH];         /* the atoms of the row that each packet must meet */
    uint32_t near[STRETCH];        /* those of them that may be within Coulomb's range */
    uint32_t overlapping[STRETCH]; /* in a row with Gaussians, those that may overlap a lane */
} meeting_list;

void VARIANT(start_meetings)(meeting_list *list, const tile_pass *pass);
void VARIANT(choose_row)(meeting_list *list, int row);

/* Lists the row's meetings with the first STRETCH packets of a span, or with all if it is short. */
void VARIANT(list_meetings)(meeting_list *list, packet_span packets);

/* A pair whose Gaussians overlap. These are few, so the loops over lanes take all charges for
 * points, and these pairs get their difference one at a time. */
typedef struct overlap {
    int i, j; /* the atom of the row, and the lane */
    real3 separation;
    pair_term term; /* gaussian_term() */
} overlap;

/* Writes the overlaps of an electrode row with one packet of the stretch; returns how many. */
int VARIANT(find_overlaps)(const meeting_list *list, int index,
                           overlap overlaps[BLOCK_SIZE * LANES]);

/* From lane j to atom i of the row. */
SPECIALISED real3 pair_separation(const meeting_list *list, bool one_shift, int64_t i,
                                  const lane_atoms *lanes, int j)
{
    const block_shape *row = &list->row.shape;
    const real3 d = {row->x[i] - lanes->x[j], row->y[i] - lanes->y[j], row->z[i] - lanes->z[j]};
    return one_shift ? d : nearest_image(&list->box, d);
}

/* A load fills a vector faster than a shift does. */
#define FOUR_BITS(n) 1U << (n), 2U << (n), 4U << (n), 8U << (n)
static const lane_mask ATOM_BITS[BLOCK_SIZE] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                                FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                                FOUR_BITS(24), FOUR_BITS(28)};

SPECIALISED bool is_allowed(const lane_atoms *lanes, int64_t i, int j)
{
    return (lanes->forbidden[j] & ATOM_BITS[i]) == 0;
}

#endif
