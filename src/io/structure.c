/* Holds a structure, and hands its file to the reader of its format. */
#include "io/structure.h"

#include "io/growing_array.h"
#include "io/text/spelling.h"
#include "model/arguments.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static leyden_status read_either_format(text_lines *lines, unit_system units, int atom_style,
                                        structure *cell)
{
    const char *path = text_lines_path(lines);
    char *line = NULL;
    int count = 0;
    TRY(text_lines_next(lines, &line));
    if (!line)
        return FAIL(LEYDEN_ERROR_FILE, "%s: the file is empty", path);
    text_lines_repeat(lines);
    const bool is_xyz = has_extension(path, ".xyz") || has_extension(path, ".extxyz") ||
                        parse_integer(line, &count);
    return is_xyz ? xyz_structure_read(lines, cell)
                  : lammps_data_read(lines, units, atom_style, cell);
}

leyden_status structure_read(const char *path, unit_system units, int atom_style, structure *cell)
{
    *cell = (structure){0};
    input_file *file = NULL;
    text_lines *lines = NULL;
    TRY(input_file_open(path, &file));
    leyden_status status = text_lines_attach(file, &lines);
    if (status == LEYDEN_SUCCESS)
        status = read_either_format(lines, units, atom_style, cell);
    if (status != LEYDEN_SUCCESS)
        status = input_file_explain(file, status);
    text_lines_close(lines);
    input_file_close(file);
    return status;
}

static void free_types(type_list *types)
{
    for (int i = 0; types->labels && i < types->count; i++)
        free(types->labels[i]);
    free((void *)types->labels);
    free(types->values);
}

void structure_free(structure *cell)
{
    free_types(&cell->angle_types);
    free_types(&cell->bond_types);
    free_types(&cell->atom_types);
    for (int i = 0; i < cell->num_unread_pairs; i++)
        free(cell->unread_pairs[i].reason);
    free(cell->unread_pairs);
    free(cell->pairs);
    free(cell->bonds);
    free(cell->atoms);
}

leyden_status structure_create_types(type_list *types, const char *kind, int count)
{
    types->kind = kind;
    types->count = count;
    types->labels = (char **)calloc((size_t)count + 1, sizeof *types->labels);
    types->values = calloc((size_t)count + 1, sizeof *types->values);
    return types->labels && types->values ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
}

leyden_status structure_add_atom(structure *cell, const structure_atom *atom)
{
    const double count = cell->num_atoms + 1.0;
    if (cell->num_atoms % (1 << 20) == 0)
        TRY(check_machine_memory(count * (sizeof *atom + MODEL_BYTES_PER_ATOM), count, "atoms"));
    TRY_GROW(cell->atoms, cell->num_atoms);
    cell->atoms[cell->num_atoms++] = *atom;
    return LEYDEN_SUCCESS;
}

leyden_status structure_add_bond(structure *cell, structure_bond bond)
{
    TRY_GROW(cell->bonds, cell->num_bonds);
    cell->bonds[cell->num_bonds++] = bond;
    return LEYDEN_SUCCESS;
}

leyden_status structure_add_pair(structure *cell, structure_pair pair)
{
    TRY_GROW(cell->pairs, cell->num_pairs);
    cell->pairs[cell->num_pairs++] = pair;
    return LEYDEN_SUCCESS;
}

leyden_status structure_add_unread_pair(structure *cell, unread_pair pair)
{
    TRY_GROW(cell->unread_pairs, cell->num_unread_pairs);
    pair.reason = strdup(leyden_error_message());
    cell->unread_pairs[cell->num_unread_pairs++] = pair;
    return pair.reason ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
}

static int compare_ids(const void *left, const void *right)
{
    const int64_t a = ((const structure_atom *)left)->id, b = ((const structure_atom *)right)->id;
    return (a > b) - (a < b);
}

leyden_status structure_sort_atoms(structure *cell, const char *path)
{
    qsort(cell->atoms, cell->num_atoms, sizeof *cell->atoms, compare_ids);
    for (int i = 1; i < cell->num_atoms; i++) {
        const long long a = cell->atoms[i - 1].line, b = cell->atoms[i].line;
        if (cell->atoms[i - 1].id == cell->atoms[i].id)
            return FAIL(LEYDEN_ERROR_FILE,
                        "%s:%lld: the atom id %" PRId64 " is repeated; it is also on line %lld",
                        path, a > b ? a : b, cell->atoms[i].id, a > b ? b : a);
    }
    return LEYDEN_SUCCESS;
}

int structure_find_atom(const structure *cell, int64_t id)
{
    if (id >= 1 && id <= cell->num_atoms && cell->atoms[id - 1].id == id)
        return (int)(id - 1);
    const structure_atom key = {.id = id};
    const structure_atom *found =
        bsearch(&key, cell->atoms, cell->num_atoms, sizeof key, compare_ids);
    return found ? (int)(found - cell->atoms) : -1;
}

void structure_warn(structure *cell, const text_lines *lines, const char *format, ...)
{
    if (cell->num_warnings == MAX_STRUCTURE_WARNINGS)
        return;
    char *text = cell->warnings[cell->num_warnings++];
    (void)snprintf(text, MESSAGE_SIZE, "%s:%lld: ", text_lines_path(lines),
                   text_lines_number(lines));
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, MESSAGE_SIZE - length, format, arguments);
    va_end(arguments);
}
