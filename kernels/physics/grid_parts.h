/* How ranks divide PME's grid. Each of the team's grid ranks owns a range of planes of constant a,
 * where it spreads, gathers and transforms along b and c, and a range of sheets of constant b,
 * where it transforms along a. Both ascend with the rank, and planes follow x as slices do. */
#ifndef LEYDEN_PHYSICS_GRID_PARTS_H
#define LEYDEN_PHYSICS_GRID_PARTS_H

#include "physics/inline.h"
#include "team.h"

FORMULA int length_of(index_range range)
{
    return range.end - range.begin;
}

FORMULA bool is_within(index_range range, int index)
{
    return range.begin <= index && index < range.end;
}

/* Whether several ranks have a part of the grid. */
FORMULA bool shares_grid(const worker_team *team)
{
    return length_of(team->grid_ranks) > 1;
}

/* A rank's even share of `size` planes or sheets; empty if it is none of `owners`. */
FORMULA index_range part_of_axis(index_range owners, int size, int rank)
{
    const int64_t part = rank - owners.begin;
    index_range own = {0, 0};
    if (is_within(owners, rank)) {
        own.begin = (int)(size * part / length_of(owners));
        own.end = (int)(size * (part + 1) / length_of(owners));
    }
    return own;
}

FORMULA index_range planes_of_rank(const worker_team *team, const pme_grid *grid, int rank)
{
    return part_of_axis(team->grid_ranks, grid->size[0], rank);
}

FORMULA index_range sheets_of_rank(const worker_team *team, const pme_grid *grid, int rank)
{
    return part_of_axis(team->grid_ranks, grid->size[1], rank);
}

/* A rank gathers at the atoms whose first plane it owns, so it needs some further planes. Their
 * indices count modulo the size. */
FORMULA index_range gathered_planes(const worker_team *team, const pme_grid *grid, int rank)
{
    index_range planes = planes_of_rank(team, grid, rank);
    const int reach = length_of(planes) > 0 ? length_of(planes) + grid->order - 1 : 0;
    planes.end = planes.begin + (reach < grid->size[0] ? reach : grid->size[0]);
    return planes;
}

/* Complex numbers in a line of the spectrum, along c. */
FORMULA int waves_in_line(const pme_grid *grid)
{
    return grid->size[2] / 2 + 1;
}

/* The sheets that a copy has for one rank. */
FORMULA index_range copied_sheets(const spectrum_copy *copy, int rank)
{
    const index_range part = part_of_axis(copy->ranks, length_of(copy->sheets), rank);
    const index_range sheets = {copy->sheets.begin + part.begin, copy->sheets.begin + part.end};
    return sheets;
}

/* The line of the messages at which some sheets of a plane start. */
FORMULA int64_t place_of_lines(const spectrum_copy *copy, index_range sheets, int plane)
{
    return (int64_t)length_of(copy->planes) * (sheets.begin - copy->sheets.begin) +
           (int64_t)(plane - copy->planes.begin) * length_of(sheets);
}

FORMULA bool stays_on_rank(const spectrum_copy *copy, int rank, int plane)
{
    return rank == copy->own_rank && is_within(copy->kept_planes, plane);
}

#endif
