/* A structure from the first frame of extended XYZ. */
#include "io/structure.h"
#include "io/trajectory/formats.h"

#include <string.h>

static const double angstrom = 0.1;

/* The type column's, or else the species' place in the order of appearance. */
static int type_of(const xyz_frame *frame, int atom, const type_list *types)
{
    if (frame->types)
        return frame->types[atom] < 1 ? -1 : frame->types[atom] - 1;
    int type = 0;
    while (type < types->count && strcmp(types->labels[type], frame->species[atom]) != 0)
        type++;
    return type;
}

static leyden_status add_atom(const char *path, const xyz_frame *frame, int index, structure *cell)
{
    type_list *types = &cell->atom_types;
    structure_atom atom = {.id = frame->ids ? frame->ids[index] : index + 1,
                           .molecule = frame->molecules ? frame->molecules[index] : 0,
                           .line = frame->line + 2 + index,
                           .type = type_of(frame, index, types),
                           .angle_type = -1,
                           .charge = frame->charges ? frame->charges[index] : 0};
    if (atom.type < 0 || atom.type >= MAX_TYPES)
        return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: types must count from 1 to at most %d", path,
                    atom.line, MAX_TYPES);
    if (atom.id < 0)
        return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: the id is negative", path, atom.line);
    if (atom.type >= types->count)
        types->count = atom.type + 1;

    char **label = &types->labels[atom.type];
    if (frame->species && !*label && !(*label = strdup(frame->species[index])))
        return OUT_OF_MEMORY;
    if (frame->species && strcmp(*label, frame->species[index]) != 0)
        return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: type %d is %s here, and %s above", path, atom.line,
                    atom.type + 1, frame->species[index], *label);
    for (int axis = 0; axis < 3; axis++)
        atom.position[axis] = frame->positions[3 * (size_t)index + axis] * angstrom;
    turn_position(&cell->turn, cell->origin, atom.position);
    return structure_add_atom(cell, &atom);
}

static leyden_status convert_frame(const char *path, const xyz_frame *frame, structure *cell)
{
    if (frame->num_atoms < 1)
        return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: the structure has no atoms", path, frame->line);
    if (!frame->has_lattice)
        return FAIL(LEYDEN_ERROR_FILE,
                    "%s:%lld: a structure needs a box: Lattice=\"ax 0 0 bx by 0 cx cy cz\"", path,
                    frame->line + 1);
    if (!frame->species && !frame->types)
        return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: a structure needs a column of species or of types",
                    path, frame->line + 1);
    for (int i = 0; i < 9; i++)
        cell->box[i] = frame->lattice[i] * angstrom;
    for (int axis = 0; frame->has_origin && axis < 3; axis++)
        cell->origin[axis] = frame->origin[axis] * angstrom;
    for (int axis = 0; axis < 3; axis++)
        cell->is_open[axis] = !frame->periodic[axis];
    cell->turn = frame->turn;
    cell->numbers_types = frame->types != NULL;
    cell->has_charges = frame->charges != NULL;
    cell->has_molecules = frame->molecules != NULL;

    TRY(structure_create_types(&cell->atom_types, "atom", MAX_TYPES));
    cell->atom_types.count = 0;
    for (int i = 0; i < frame->num_atoms; i++)
        TRY(add_atom(path, frame, i, cell));
    return structure_sort_atoms(cell, path);
}

leyden_status xyz_structure_read(text_lines *lines, structure *cell)
{
    xyz_frame frame = {0};
    bool found = false;
    leyden_status status = xyz_read_frame(lines, &frame, &found);
    if (status == LEYDEN_SUCCESS && !found)
        status = FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE, "the file has no frame");
    if (status == LEYDEN_SUCCESS)
        status = convert_frame(text_lines_path(lines), &frame, cell);
    xyz_release_frame(&frame);
    return status;
}
