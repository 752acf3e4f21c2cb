/* How a run file names pairs of types, and their places in its tables. */
#include "io/run_file/reader.h"

#include <stdio.h>

leyden_status run_number_rows(run_reader *reader)
{
    const structure *cell = &reader->cell;
    reader->row_of_type = run_allocate(reader, cell->atom_types.count, sizeof(int));
    reader->type_of_row = run_allocate(reader, cell->atom_types.count, sizeof(int));
    if (!reader->row_of_type || !reader->type_of_row)
        return LEYDEN_ERROR_MEMORY;
    bool has_atoms[MAX_TYPES] = {false};
    for (int atom = 0; atom < cell->num_atoms; atom++)
        has_atoms[cell->atoms[atom].type] = true;
    for (int type = 0; type < cell->atom_types.count; type++) {
        reader->row_of_type[type] = has_atoms[type] ? reader->num_rows : -1;
        if (has_atoms[type])
            reader->type_of_row[reader->num_rows++] = type;
    }
    reader->own_laws = run_allocate(reader, (size_t)reader->num_rows * reader->num_rows, 1);
    return reader->own_laws ? LEYDEN_SUCCESS : LEYDEN_ERROR_MEMORY;
}

const char *run_name_row(const run_reader *reader, int row, char name[TYPE_NAME_SIZE])
{
    const int type = reader->type_of_row[row];
    const char *label = reader->cell.atom_types.labels[type];
    if (label)
        return label;
    (void)snprintf(name, TYPE_NAME_SIZE, "%d", type + 1);
    return name;
}

void run_mark_pair(const run_reader *reader, const int types[2], int mark, int *by_pair)
{
    const int row = reader->row_of_type[types[0]], column = reader->row_of_type[types[1]];
    if (row >= 0 && column >= 0)
        by_pair[row * reader->num_rows + column] = by_pair[column * reader->num_rows + row] = mark;
}

leyden_status run_mark_pairs(const run_reader *reader, const tree_node *entry, int mark,
                             int *by_pair)
{
    const tree_node *types = run_value(entry, "types");
    const int count = run_num_items(types), num_types = reader->cell.atom_types.count;
    if (count != 1 && count != 2)
        return FAIL_AT(types, LEYDEN_ERROR_FILE, "a pair's types must be one or two, not %d",
                       count);
    bool is_first[MAX_TYPES] = {false}, is_second[MAX_TYPES] = {false};
    TRY(run_mark_types(reader, run_item(types, 0), is_first));
    TRY(run_mark_types(reader, run_item(types, count - 1), is_second));
    for (int first = 0; first < num_types; first++)
        for (int second = 0; is_first[first] && second < num_types; second++)
            if (is_second[second] && (count == 2 || first == second))
                run_mark_pair(reader, (const int[]){first, second}, mark, by_pair);
    return LEYDEN_SUCCESS;
}

void run_note_own_law(const run_reader *reader, int law, const int *by_pair, int least)
{
    for (int pair = 0; pair < reader->num_rows * reader->num_rows; pair++)
        if (!by_pair || by_pair[pair] > least)
            reader->own_laws[pair] |= law;
}

int run_place_of_pair(const run_reader *reader, const int types[2])
{
    const int row = reader->row_of_type[types[0]], column = reader->row_of_type[types[1]];
    return row < 0 || column < 0 ? -1 : row * reader->num_rows + column;
}

static bool lists_lennard_jones(const run_reader *reader, int first, int second)
{
    const int place = run_place_of_pair(reader, (const int[]){first, second});
    return place >= 0 && reader->own_laws[place] & OWN_LENNARD_JONES;
}

bool run_gives_lennard_jones(const run_reader *reader, const int types[2])
{
    return lists_lennard_jones(reader, types[0], types[1]) ||
           (lists_lennard_jones(reader, types[0], types[0]) &&
            lists_lennard_jones(reader, types[1], types[1]));
}
