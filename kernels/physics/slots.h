/* The arithmetic of slots, blocks and tile indices. */
#ifndef LEYDEN_PHYSICS_SLOTS_H
#define LEYDEN_PHYSICS_SLOTS_H

#include "physics/inline.h"

FORMULA int length_of(index_range range)
{
    return range.end - range.begin;
}

FORMULA bool is_within(index_range range, int index)
{
    return range.begin <= index && index < range.end;
}

/* The slots of a set's atoms, without the padding. */
FORMULA index_range slots_of(const atom_arrays *atoms, atom_set set)
{
    const index_range electrolyte = {0, atoms->num_electrolyte_atoms};
    const index_range electrodes = {atoms->first_electrode_slot,
                                    atoms->first_electrode_slot + atoms->num_electrode_atoms};
    return set == ELECTRODE_ATOMS ? electrodes : electrolyte;
}

FORMULA atom_set set_of_slot(const atom_arrays *atoms, int slot)
{
    return slot < atoms->first_electrode_slot ? ELECTROLYTE_ATOMS : ELECTRODE_ATOMS;
}

FORMULA bool is_padding(const atom_arrays *atoms, int slot)
{
    return slot >= slots_of(atoms, set_of_slot(atoms, slot)).end;
}

/* A bit for each slot of a block that this worker loads. */
FORMULA uint32_t needed_slots(const atom_arrays *atoms, int block)
{
    return atoms->needed ? atoms->needed[block] : ~0U;
}

FORMULA bool is_needed(const atom_arrays *atoms, int slot)
{
    return needed_slots(atoms, slot / BLOCK_SIZE) >> slot % BLOCK_SIZE & 1;
}

/* A bit for each atom of a block that this worker may have to spread or gather at. */
FORMULA uint32_t grid_atoms(const atom_arrays *atoms, int block)
{
    const int first = block * BLOCK_SIZE;
    const int padding = first + BLOCK_SIZE - slots_of(atoms, set_of_slot(atoms, first)).end;
    return (atoms->needed ? atoms->on_grid[block] : ~0U) & ~0U >> (padding > 0 ? padding : 0);
}

/* To build a list, a worker loads the whole of each block that its rows can reach. */
FORMULA bool holds_block(const atom_arrays *atoms, int block)
{
    return needed_slots(atoms, block) == ~0U;
}

/* The neighbour list leaves out a wall atom's pairs with the wall and with electrodes. */
FORMULA bool holds_wall_atom(const atom_arrays *atoms, int slot)
{
    return atoms->in_wall && !is_padding(atoms, slot) && atoms->in_wall[atoms->atom_of[slot]];
}

FORMULA int64_t first_tile_of_row(int64_t row)
{
    return row * (row + 1) / 2;
}

FORMULA int row_of_tile(int64_t index)
{
    int64_t row = (int64_t)((sqrt(8 * (double)index + 1) - 1) / 2);
    while (first_tile_of_row(row) > index)
        row--;
    while (first_tile_of_row(row + 1) <= index)
        row++;
    return (int)row;
}

FORMULA tile_slice whole_slice(const atom_arrays *atoms)
{
    const int boundary = atoms->first_electrode_slot / BLOCK_SIZE;
    const tile_slice all = {{{0, boundary}, {boundary, atoms->num_slots / BLOCK_SIZE}}};
    return all;
}

/* A set's rows form a ring, as the layers of a periodic cell do. Of two blocks in one set, the one
 * that follows within half a turn lists the other, so all rows have about as many pairs. An
 * electrode row also lists the electrolyte. A row thus lists all blocks up to itself but those of
 * `skipped`, and those of `beyond`. */
typedef struct row_columns {
    int row;
    index_range skipped, beyond;
} row_columns;

FORMULA row_columns columns_of_row(const atom_arrays *atoms, int row)
{
    const int boundary = atoms->first_electrode_slot / BLOCK_SIZE;
    const int begin = row < boundary ? 0 : boundary;
    const int end = row < boundary ? boundary : atoms->num_slots / BLOCK_SIZE;
    const int half = (end - begin) / 2;
    const row_columns columns = {row, {begin, row - half}, {row + half + 1, end}};
    return columns;
}

/* Whether the row lists any of `count` blocks. */
FORMULA bool lists_any(row_columns columns, int first, int count)
{
    const int last = first + count - 1;
    return (first <= columns.row &&
            (first < columns.skipped.begin || last >= columns.skipped.end)) ||
           (length_of(columns.beyond) > 0 && last >= columns.beyond.begin &&
            first < columns.beyond.end);
}

/* The last block that the row lists. */
FORMULA int last_column(row_columns columns)
{
    return length_of(columns.beyond) > 0 ? columns.beyond.end - 1 : columns.row;
}

FORMULA int count_segments(const atom_arrays *atoms)
{
    return (atoms->num_slots + SEGMENT_SIZE - 1) / SEGMENT_SIZE;
}

FORMULA int count_all_pieces(const atom_arrays *atoms, atom_set set)
{
    return (length_of(slots_of(atoms, set)) + PIECE_SIZE - 1) / PIECE_SIZE;
}

/* The items of a kernel that works on the needed slots of a set. They are whole blocks. */
typedef struct slot_visits {
    const int *ends; /* of the pieces, or NULL for all slots */
    int count;
    index_range slots; /* as slots_of() */
} slot_visits;

FORMULA slot_visits visits_of(const atom_arrays *atoms, atom_set set)
{
    const slot_visits visits = {atoms->needed ? atoms->pieces[set].ends : NULL,
                                atoms->needed
                                    ? atoms->pieces[set].count * PIECE_SIZE
                                    : length_of(whole_slice(atoms).rows[set]) * BLOCK_SIZE,
                                slots_of(atoms, set)};
    return visits;
}

/* The slot of such an item, which may be padding; or -1 for none. */
FORMULA int visited_slot(slot_visits visits, int item)
{
    if (item >= visits.count)
        return -1;
    if (!visits.ends)
        return visits.slots.begin + item;
    const int slot = visits.ends[item / PIECE_SIZE] - PIECE_SIZE + item % PIECE_SIZE;
    return slot >= 0 && slot - slot % BLOCK_SIZE < visits.slots.end ? slot : -1;
}

/* The same for both sets, one after the other. */

FORMULA int count_all_visits(const atom_arrays *atoms)
{
    return visits_of(atoms, ELECTROLYTE_ATOMS).count + visits_of(atoms, ELECTRODE_ATOMS).count;
}

FORMULA int any_visited_slot(const atom_arrays *atoms, int item)
{
    if (!atoms->needed)
        return item < atoms->num_slots ? item : -1;
    const slot_visits first = visits_of(atoms, ELECTROLYTE_ATOMS);
    return item < first.count ? visited_slot(first, item)
                              : visited_slot(visits_of(atoms, ELECTRODE_ATOMS), item - first.count);
}

FORMULA bool has_row(tile_slice slice, int block)
{
    return is_within(slice.rows[ELECTROLYTE_ATOMS], block) ||
           is_within(slice.rows[ELECTRODE_ATOMS], block);
}

FORMULA int count_rows(tile_slice slice)
{
    return length_of(slice.rows[ELECTROLYTE_ATOMS]) + length_of(slice.rows[ELECTRODE_ATOMS]);
}

FORMULA int nth_row(tile_slice slice, int n)
{
    const int beyond = n - length_of(slice.rows[ELECTROLYTE_ATOMS]);
    return beyond < 0 ? slice.rows[ELECTROLYTE_ATOMS].begin + n
                      : slice.rows[ELECTRODE_ATOMS].begin + beyond;
}

/* Those of a slice's rows of one set, without the padding. */
FORMULA index_range slots_in_slice(const atom_arrays *atoms, tile_slice slice, atom_set set)
{
    const int end = slots_of(atoms, set).end;
    index_range slots = {slice.rows[set].begin * BLOCK_SIZE, slice.rows[set].end * BLOCK_SIZE};
    slots.begin = slots.begin < end ? slots.begin : end;
    slots.end = slots.end < end ? slots.end : end;
    return slots;
}

#endif
