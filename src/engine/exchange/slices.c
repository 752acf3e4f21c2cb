/* Each rank's part of the work. */
#include "engine/exchange/slices.h"

#include "physics/slots.h"

tile_slice slice_of_tiles(work_share share, int num_rows, bool has_cutoff)
{
    if (!has_cutoff)
        share = (work_share){sqrt(share.begin), sqrt(share.end)};
    const index_range rows = slice_of_items(share, num_rows, 1);
    const int64_t start = first_tile_of_row(rows.begin);
    return (tile_slice){start, first_tile_of_row(rows.end) - start};
}

index_range slice_of_items(work_share share, int count, int unit)
{
    const double units = ceil((double)count / unit);
    const double begin = rint(share.begin * units) * unit, end = rint(share.end * units) * unit;
    return (index_range){(int)begin, (int)fmax(begin, fmin(end, count))};
}
