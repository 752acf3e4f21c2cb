/* How ranks divide PME's grid. Each of the team's grid ranks owns a range of planes of constant a,
 * where it transforms along b and c, and a range of sheets of constant b, where it transforms along
 * a. It spreads the electrolyte and gathers forces on its pencil, which lies where its slice does:
 * on its planes, or else on some rows of the planes of a few ranks. It spreads the electrodes and
 * gathers potentials on its planes, so that the solve's passes need no messages for pencils. */
#ifndef LEYDEN_PHYSICS_GRID_PARTS_H
#define LEYDEN_PHYSICS_GRID_PARTS_H

#include "physics/slots.h"
#include "team.h"

/* Splines start this many rows early, which only shifts the grid. A row then takes charge from both
 * sides about alike, so the atoms of a rank's pencil lie closer around its slice. */
enum { ROW_LEAD = 2 };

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

FORMULA bool has_pencils(const worker_team *team)
{
    return team->grid_layers > 0;
}

/* The grid rank whose even slice starts nearest to the start of a layer. */
FORMULA int first_rank_of_layer(const worker_team *team, int layer)
{
    const int layers = team->grid_layers, count = length_of(team->grid_ranks);
    return team->grid_ranks.begin + (2 * count * layer + layers) / (2 * layers);
}

/* How many of a layer's rows come before a rank's, which start where its even slice does. */
FORMULA int rows_before_rank(const worker_team *team, int rows, int layer, int rank)
{
    if (rank == first_rank_of_layer(team, layer))
        return 0;
    if (rank == first_rank_of_layer(team, layer + 1))
        return rows;
    const int64_t count = length_of(team->grid_ranks), part = rank - team->grid_ranks.begin;
    return (int)(rows * (part * team->grid_layers - count * layer) / count);
}

FORMULA grid_patch whole_planes(const worker_team *team, const pme_grid *grid, int rank)
{
    const grid_patch planes = {planes_of_rank(team, grid, rank), {0, grid->size[1]}};
    return planes;
}

/* The ranks of a layer pool their planes, and divide the rows in the direction of the path. */
FORMULA grid_patch pencil_of_rank(const worker_team *team, const pme_grid *grid, int rank)
{
    const int rows = grid->size[1];
    grid_patch pencil = whole_planes(team, grid, rank);
    if (!has_pencils(team) || !is_within(team->grid_ranks, rank))
        return pencil;
    int layer = 0;
    while (first_rank_of_layer(team, layer + 1) <= rank)
        layer++;
    pencil.planes.begin = planes_of_rank(team, grid, first_rank_of_layer(team, layer)).begin;
    pencil.planes.end = planes_of_rank(team, grid, first_rank_of_layer(team, layer + 1) - 1).end;
    const int begin = rows_before_rank(team, rows, layer, rank);
    const int end = rows_before_rank(team, rows, layer, rank + 1);
    pencil.rows.begin = layer % 2 ? rows - end : begin;
    pencil.rows.end = layer % 2 ? rows - begin : end;
    return pencil;
}

/* Where a rank spreads the charges of a set. */
FORMULA grid_patch spread_patch(const worker_team *team, const pme_grid *grid, atom_set set)
{
    return set == ELECTRODE_ATOMS ? whole_planes(team, grid, team->rank)
                                  : pencil_of_rank(team, grid, team->rank);
}

FORMULA int lines_in(grid_patch patch)
{
    return length_of(patch.planes) * length_of(patch.rows);
}

/* What the splines that start in a range reach. Its indices count modulo the size. */
FORMULA index_range reach_of_splines(const pme_grid *grid, int axis, index_range range)
{
    const int reach = length_of(range) > 0 ? length_of(range) + grid->order - 1 : 0;
    range.end = range.begin + (reach < grid->size[axis] ? reach : grid->size[axis]);
    return range;
}

/* A rank gathers at the atoms whose first line is in its pencil, so it needs some further lines. */
FORMULA grid_patch gathered_pencil(const worker_team *team, const pme_grid *grid, int rank)
{
    const grid_patch own = pencil_of_rank(team, grid, rank);
    const grid_patch gathered = {reach_of_splines(grid, 0, own.planes),
                                 reach_of_splines(grid, 1, own.rows)};
    return gathered;
}

/* The index in the whole grid, by plane and then by row, of one of a patch's lines. */
FORMULA int line_of_patch(const pme_grid *grid, grid_patch patch, int line)
{
    const int rows = length_of(patch.rows);
    return (patch.planes.begin + line / rows) % grid->size[0] * grid->size[1] +
           (patch.rows.begin + line % rows) % grid->size[1];
}

/* The complex numbers that a line along c is transformed to, of which the grid keeps the first. */
FORMULA int all_waves_of_line(const pme_grid *grid)
{
    return grid->size[2] / 2 + 1;
}

FORMULA spectrum_parts whole_spectrum(const pme_grid *grid, void *waves)
{
    const spectrum_parts whole = {{0, grid->size[0]}, {0, 1}, 0, 0, NULL, waves};
    return whole;
}

FORMULA index_range sheets_in(const spectrum_parts *parts, const pme_grid *grid, int rank)
{
    return part_of_axis(parts->ranks, grid->size[1], rank);
}

/* The line of `of_planes` at which some sheets of a plane start. */
FORMULA int64_t place_of_lines(const spectrum_parts *parts, index_range sheets, int plane)
{
    return (int64_t)length_of(parts->planes) * sheets.begin +
           (int64_t)(plane - parts->planes.begin) * length_of(sheets);
}

/* One line of a plane that the rank transforms, or of one of its own sheets. */
FORMULA void *find_line(const spectrum_parts *parts, const pme_grid *grid, int plane, int sheet,
                        size_t wave_size)
{
    const int rank =
        parts->ranks.begin + (int)(((sheet + 1LL) * length_of(parts->ranks) - 1) / grid->size[1]);
    const index_range sheets = sheets_in(parts, grid, rank);
    const bool is_own = rank == parts->own_rank;
    const int64_t line =
        (is_own ? (int64_t)plane * length_of(sheets) : place_of_lines(parts, sheets, plane)) +
        sheet - sheets.begin;
    return (char *)(is_own ? parts->of_sheets : parts->of_planes) +
           (size_t)(line * grid->waves) * wave_size;
}

#endif
