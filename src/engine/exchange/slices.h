/* Each rank's part of the work. */
#ifndef LEYDEN_ENGINE_EXCHANGE_SLICES_H
#define LEYDEN_ENGINE_EXCHANGE_SLICES_H

#include "arrays.h"

/* A rank's part of a whole, as fractions of it. */
typedef struct work_share {
    double begin, end;
} work_share;

/* The same share of each set's rows, so both lie in one region. With a cutoff all rows cost about
 * the same; without, all tiles do. */
tile_slice slice_of_tiles(work_share share, const atom_arrays *atoms, bool has_cutoff);
/* For the statistics, row r counts r + 1 tiles, as without a list. They are numbered in the order
 * of the shares that they belong to. */
int64_t count_tiles_in(tile_slice slice);
int64_t count_tiles_before(tile_slice slice, const atom_arrays *atoms);

/* A part of some items that starts a multiple of `unit` after their first. */
index_range slice_of_range(work_share share, index_range items, int unit);
/* The same of the items from 0 to `count`. */
index_range slice_of_items(work_share share, int count, int unit);

#endif
