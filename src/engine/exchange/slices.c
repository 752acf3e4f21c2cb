/* Each rank's part of the work. */
#include "engine/exchange/slices.h"

#include "physics/slots.h"

tile_slice slice_of_tiles(work_share share, const atom_arrays *atoms, bool has_cutoff)
{
    if (!has_cutoff)
        share = (work_share){sqrt(share.begin), sqrt(share.end)};
    tile_slice slice = whole_slice(atoms);
    for (index_range *rows = slice.rows; rows < slice.rows + 2; rows++)
        *rows = slice_of_range(share, *rows, 1);
    return slice;
}

int64_t count_tiles_in(tile_slice slice)
{
    int64_t count = 0;
    for (const index_range *rows = slice.rows; rows < slice.rows + 2; rows++)
        count += first_tile_of_row(rows->end) - first_tile_of_row(rows->begin);
    return count;
}

int64_t count_tiles_before(tile_slice slice, const atom_arrays *atoms)
{
    tile_slice earlier = whole_slice(atoms);
    for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++)
        earlier.rows[set].end = slice.rows[set].begin;
    return count_tiles_in(earlier);
}

index_range slice_of_range(work_share share, index_range items, int unit)
{
    const int count = length_of(items);
    const double units = ceil((double)count / unit);
    const double begin = rint(share.begin * units) * unit, end = rint(share.end * units) * unit;
    return (index_range){items.begin + (int)begin,
                         items.begin + (int)fmax(begin, fmin(end, count))};
}

index_range slice_of_items(work_share share, int count, int unit)
{
    return slice_of_range(share, (index_range){0, count}, unit);
}
