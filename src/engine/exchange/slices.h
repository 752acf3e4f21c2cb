/* Each rank's part of the work. */
#ifndef LEYDEN_ENGINE_EXCHANGE_SLICES_H
#define LEYDEN_ENGINE_EXCHANGE_SLICES_H

#include "arrays.h"

/* A rank's part of a whole, as fractions of it. */
typedef struct work_share {
    double begin, end;
} work_share;

/* With a cutoff all rows cost about the same; without, all tiles do. */
tile_slice slice_of_tiles(work_share share, int num_rows, bool has_cutoff);

/* A range of `count` items that starts on a multiple of `unit`. */
index_range slice_of_items(work_share share, int count, int unit);

#endif
