/* Reads the lines of a LAMMPS data file's atoms, bonds, angles and types. */
#include "io/lammps/sections.h"

#include "io/text/spelling.h"

#include <string.h>

enum { STYLE_FULL, STYLE_CHARGE, STYLE_MOLECULAR, STYLE_BOND, STYLE_ANGLE, STYLE_ATOMIC };

const char *const lammps_atom_styles[] = {"full",  "charge", "molecular", "bond",
                                          "angle", "atomic", NULL};

leyden_status lammps_read_number(const char *word, const char *what, double *value)
{
    if (!parse_real(word, value))
        return FAIL(LEYDEN_ERROR_FILE, "%s must be a number, not \"%.40s\"", what, word);
    return LEYDEN_SUCCESS;
}

static leyden_status read_id(const char *word, const char *what, int64_t *id)
{
    if (!parse_long_integer(word, id) || *id < 0)
        return FAIL(LEYDEN_ERROR_FILE, "%s must be a whole number, not \"%.40s\"", what, word);
    return LEYDEN_SUCCESS;
}

/* By number or label; -1 if there is no such type. */
static int find_type(const type_list *types, const char *word)
{
    int number = 0;
    if (parse_integer(word, &number))
        return number >= 1 && number <= types->count ? number - 1 : -1;
    for (int type = 0; type < types->count; type++)
        if (types->labels[type] && strcmp(types->labels[type], word) == 0)
            return type;
    return -1;
}

leyden_status lammps_read_type(const type_list *types, const char *word, int *type)
{
    *type = find_type(types, word);
    if (*type < 0)
        return FAIL(LEYDEN_ERROR_FILE,
                    "\"%.40s\" is not one of the header's %d %s types, nor a label from above",
                    word, types->count, types->kind);
    return LEYDEN_SUCCESS;
}

static leyden_status require_words(const data_reader *reader, int count, const char *columns)
{
    if (reader->num_words != count)
        return FAIL(LEYDEN_ERROR_FILE, "this line has %d columns, and needs %d: %s",
                    reader->num_words, count, columns);
    return LEYDEN_SUCCESS;
}

/* ---- Atoms ---- */

leyden_status lammps_start_atoms(data_reader *reader)
{
    static const char *const other_styles[] = {
        "amoeba",    "body", "dielectric", "dipole", "electron", "hybrid",     "sphere", "spin",
        "ellipsoid", "line", "template",   "tri",    "bpm",      "dpd",        "edpd",   "mdpd",
        "tdpd",      "peri", "rheo",       "smd",    "sph",      "wavepacket", NULL};
    if (reader->atom_style >= 0)
        return LEYDEN_SUCCESS;
    reader->style[strcspn(reader->style, "/")] = '\0'; /* full/kk */
    if (find_word(reader->style, other_styles) >= 0)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "leyden does not read atom style %s; it reads full, charge, molecular, bond, "
                    "angle and atomic",
                    reader->style);
    reader->atom_style = find_word(reader->style, lammps_atom_styles);
    return LEYDEN_SUCCESS;
}

/* Styles charge and molecular have six columns each, but only the latter has bonds. */
static leyden_status guess_atom_style(data_reader *reader)
{
    const int columns = reader->num_words > 7 ? reader->num_words - 3 : reader->num_words;
    if (columns < 5 || columns > 7)
        return FAIL(LEYDEN_ERROR_FILE, "no atom style that leyden reads has %d columns",
                    reader->num_words);
    const int six_columns = reader->announces_bonds ? STYLE_MOLECULAR : STYLE_CHARGE;
    reader->atom_style = (const int[]){STYLE_ATOMIC, six_columns, STYLE_FULL}[columns - 5];
    reader->style_is_guessed = true;
    reader->could_be_molecular = reader->atom_style == STYLE_CHARGE;
    return LEYDEN_SUCCESS;
}

static leyden_status read_atom_columns(data_reader *reader)
{
    structure *cell = reader->cell;
    const int style = reader->atom_style;
    cell->has_molecules = style != STYLE_CHARGE && style != STYLE_ATOMIC;
    cell->has_charges = style == STYLE_FULL || style == STYLE_CHARGE;
    const int columns = 5 + cell->has_molecules + cell->has_charges;
    if (reader->num_words != columns && reader->num_words != columns + 3)
        return FAIL(LEYDEN_ERROR_FILE,
                    "this line has %d columns; atom style %s has %d, or %d with image flags",
                    reader->num_words, lammps_atom_styles[style], columns, columns + 3);

    structure_atom atom = {.line = text_lines_number(reader->lines), .angle_type = -1};
    char *const *word = reader->words;
    TRY(read_id(*word++, "the atom id", &atom.id));
    if (cell->has_molecules)
        TRY(read_id(*word++, "the molecule id", &atom.molecule));
    TRY(lammps_read_type(&cell->atom_types, *word++, &atom.type));
    if (cell->has_charges)
        TRY(lammps_read_number(*word++, "the charge", &atom.charge));
    for (int axis = 0; axis < 3; axis++) {
        TRY(lammps_read_number(word[axis], "a coordinate", &atom.position[axis]));
        atom.position[axis] *= reader->units.length;
        if (reader->num_words > columns && !parse_integer(word[3 + axis], &atom.images[axis]))
            return FAIL(LEYDEN_ERROR_FILE, "an image flag must be a whole number, not \"%.40s\"",
                        word[3 + axis]);
    }
    turn_position(&cell->turn, cell->origin, atom.position);
    reader->could_be_molecular =
        reader->could_be_molecular && find_type(&cell->atom_types, reader->words[2]) >= 0;
    return structure_add_atom(cell, &atom);
}

leyden_status lammps_read_atom(data_reader *reader)
{
    if (reader->atom_style < 0)
        TRY(guess_atom_style(reader));
    const leyden_status status = read_atom_columns(reader);
    if (status == LEYDEN_ERROR_FILE && reader->style_is_guessed)
        return FAIL(status, "%s (if the atom style is not %s, set atom_style in the run file)",
                    leyden_error_message(), lammps_atom_styles[reader->atom_style]);
    return status;
}

leyden_status lammps_end_atoms(data_reader *reader)
{
    const char *path = text_lines_path(reader->lines);
    if (reader->could_be_molecular)
        return FAIL(LEYDEN_ERROR_FILE,
                    "%s:%lld: the columns of Atoms fit both styles charge and molecular: set "
                    "atom_style in the run file",
                    path, reader->cell->atoms[0].line);
    return structure_sort_atoms(reader->cell, path);
}

/* ---- Bonds and angles ---- */

leyden_status lammps_start_topology(data_reader *reader)
{
    if (reader->cell->num_atoms == 0)
        return FAIL(LEYDEN_ERROR_FILE, "this section must come after Atoms");
    return LEYDEN_SUCCESS;
}

static leyden_status read_members(const data_reader *reader, int count, int *atoms)
{
    for (int i = 0; i < count; i++) {
        int64_t id = 0;
        TRY(read_id(reader->words[2 + i], "an atom id", &id));
        atoms[i] = structure_find_atom(reader->cell, id);
        if (atoms[i] < 0)
            return FAIL(LEYDEN_ERROR_FILE, "no atom has the id %s", reader->words[2 + i]);
        if (i > 0 && atoms[i] == atoms[i - 1])
            return FAIL(LEYDEN_ERROR_FILE, "atom %s is joined to itself", reader->words[2 + i]);
    }
    return LEYDEN_SUCCESS;
}

leyden_status lammps_read_bond(data_reader *reader)
{
    structure_bond bond = {0};
    TRY(require_words(reader, 4, "id, type and two atoms"));
    TRY(lammps_read_type(&reader->cell->bond_types, reader->words[1], &bond.type));
    TRY(read_members(reader, 2, bond.atoms));
    return structure_add_bond(reader->cell, bond);
}

leyden_status lammps_read_angle(data_reader *reader)
{
    int atoms[3] = {0}, type = 0;
    TRY(require_words(reader, 5, "id, type and three atoms"));
    TRY(lammps_read_type(&reader->cell->angle_types, reader->words[1], &type));
    TRY(read_members(reader, 3, atoms));
    reader->cell->atoms[atoms[1]].angle_type = type;
    return LEYDEN_SUCCESS;
}

/* The equilibrium is the last number of style harmonic (K, r0) and of style zero (r0). */
leyden_status lammps_read_equilibrium(data_reader *reader)
{
    type_list *types = reader->types;
    int type = 0;
    double value = 0;
    TRY(lammps_read_type(types, reader->words[0], &type));
    const bool is_harmonic = !*reader->style || is_same_word(reader->style, "harmonic");
    const int last = reader->num_words - 1;
    if (((is_harmonic && last == 2) || (is_same_word(reader->style, "zero") && last == 1)) &&
        parse_real(reader->words[last], &value))
        types->values[type] =
            types == &reader->cell->bond_types ? value * reader->units.length : value;
    return LEYDEN_SUCCESS;
}

/* ---- Types ---- */

leyden_status lammps_read_mass(data_reader *reader)
{
    type_list *types = &reader->cell->atom_types;
    int type = 0;
    TRY(require_words(reader, 2, "type and mass"));
    TRY(lammps_read_type(types, reader->words[0], &type));
    return lammps_read_number(reader->words[1], "the mass", &types->values[type]);
}

leyden_status lammps_read_label(data_reader *reader)
{
    type_list *types = reader->types;
    int type = 0;
    TRY(require_words(reader, 2, "type and label"));
    TRY(lammps_read_type(types, reader->words[0], &type));
    const char *label = reader->words[1];
    if (*label >= '0' && *label <= '9')
        return FAIL(LEYDEN_ERROR_FILE, "the label \"%.40s\" starts with a digit", label);
    if (types->labels[type])
        return FAIL(LEYDEN_ERROR_FILE, "%s type %d has two labels", types->kind, type + 1);
    if (find_type(types, label) >= 0)
        return FAIL(LEYDEN_ERROR_FILE, "two %s types have the label \"%.40s\"", types->kind, label);
    types->labels[type] = strdup(label);
    return types->labels[type] ? LEYDEN_SUCCESS : OUT_OF_MEMORY;
}
