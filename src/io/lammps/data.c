/* Reads a LAMMPS data file's header, and walks its sections. A section ends at the next heading,
 * and must then have as many lines as the header says. */
#include "io/lammps/sections.h"
#include "io/text/spelling.h"
#include "model/model.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { PHRASE_SIZE = 96, MAX_BONDED_TYPES = 10000000 };

/* The header's counts, in the order of count_names. */
typedef enum header_count {
    ATOMS,
    BONDS,
    ANGLES,
    DIHEDRALS,
    IMPROPERS,
    ATOM_TYPES,
    BOND_TYPES,
    ANGLE_TYPES,
    TYPE_PAIRS, /* follows from ATOM_TYPES */
    UNCOUNTED
} header_count;

static const char *const count_names[] = {"atoms",      "bonds",       "angles",
                                          "dihedrals",  "impropers",   "atom types",
                                          "bond types", "angle types", NULL};

typedef struct section {
    const char *heading;
    header_count length;
    leyden_status (*start)(data_reader *), (*read)(data_reader *), (*end)(data_reader *);
} section;

/* The first five stand in the order of their counts. */
static const section sections[] = {
    {"Atoms", ATOMS, lammps_start_atoms, lammps_read_atom, lammps_end_atoms},
    {"Bonds", BONDS, lammps_start_topology, lammps_read_bond, NULL},
    {"Angles", ANGLES, lammps_start_topology, lammps_read_angle, NULL},
    {"Dihedrals", DIHEDRALS, NULL, NULL, NULL},
    {"Impropers", IMPROPERS, NULL, NULL, NULL},
    {"Velocities", ATOMS, NULL, NULL, NULL},
    {"Masses", ATOM_TYPES, NULL, lammps_read_mass, NULL},
    {"Pair Coeffs", ATOM_TYPES, NULL, lammps_read_like_pair, NULL},
    {"PairIJ Coeffs", TYPE_PAIRS, NULL, lammps_read_any_pair, NULL},
    {"Bond Coeffs", BOND_TYPES, NULL, lammps_read_equilibrium, NULL},
    {"Angle Coeffs", ANGLE_TYPES, NULL, lammps_read_equilibrium, NULL},
    {"Atom Type Labels", ATOM_TYPES, NULL, lammps_read_label, NULL},
    {"Bond Type Labels", BOND_TYPES, NULL, lammps_read_label, NULL},
    {"Angle Type Labels", ANGLE_TYPES, NULL, lammps_read_label, NULL},
};

enum { NUM_SECTIONS = sizeof sections / sizeof *sections };

static const char *const unused_sections[] = {"Dihedral Coeffs",
                                              "Improper Coeffs",
                                              "Dihedral Type Labels",
                                              "Improper Type Labels",
                                              "BondBond Coeffs",
                                              "BondAngle Coeffs",
                                              "MiddleBondTorsion Coeffs",
                                              "EndBondTorsion Coeffs",
                                              "AngleTorsion Coeffs",
                                              "AngleAngleTorsion Coeffs",
                                              "BondBond13 Coeffs",
                                              "AngleAngle Coeffs",
                                              "CMAP",
                                              NULL};

/* Numbers and then a phrase; `places` index the box's nine numbers followed by the origin's. */
static const struct box_line {
    const char *phrase;
    int count, places[3];
} box_lines[] = {
    {"xlo xhi", 2, {9, 0}},     {"ylo yhi", 2, {10, 4}},        {"zlo zhi", 2, {11, 8}},
    {"xy xz yz", 3, {3, 6, 7}}, {"avec", 3, {0, 1, 2}},         {"bvec", 3, {3, 4, 5}},
    {"cvec", 3, {6, 7, 8}},     {"abc origin", 3, {9, 10, 11}},
};

enum { FIRST_VECTOR_LINE = 4 };

static leyden_status next_line(data_reader *reader)
{
    for (reader->num_words = 0; reader->num_words == 0;) {
        char *line = NULL;
        TRY(text_lines_next(reader->lines, &line));
        if (!line)
            break;
        reader->comment = strchr(line, '#');
        if (reader->comment)
            *reader->comment++ = '\0';
        reader->num_words = split_words(line, reader->words, MAX_WORDS);
    }
    return LEYDEN_SUCCESS;
}

static leyden_status locate(const data_reader *reader, leyden_status status)
{
    if (status == LEYDEN_SUCCESS)
        return status;
    if (status == LEYDEN_ERROR_FILE && text_lines_ran_out(reader->lines))
        set_error_message("the file looks truncated: %s", leyden_error_message());
    (void)text_lines_locate(reader->lines, status);
    return status;
}

/* The line's words from `first` on, with one space between them. */
static const char *phrase_from(const data_reader *reader, int first, char phrase[PHRASE_SIZE])
{
    *phrase = '\0';
    for (int i = first; i < reader->num_words && i < MAX_WORDS; i++) {
        const size_t length = strlen(phrase);
        (void)snprintf(phrase + length, PHRASE_SIZE - length, "%s%s", i > first ? " " : "",
                       reader->words[i]);
    }
    return phrase;
}

/* A line in a section may start with a label, but then has a number. */
static bool at_heading(const data_reader *reader)
{
    for (int i = 0; i < reader->num_words && i < MAX_WORDS; i++)
        if (strchr("0123456789+-.", *reader->words[i]))
            return false;
    return reader->num_words > 0;
}

static leyden_status read_box_line(data_reader *reader, const struct box_line *kind,
                                   const double *numbers)
{
    structure *cell = reader->cell;
    for (int i = 0; i < kind->count; i++) {
        const int place = kind->places[i];
        const double value = kind->count == 2 && i == 1 ? numbers[1] - numbers[0] : numbers[i];
        *(place < 9 ? &cell->box[place] : &cell->origin[place - 9]) = value * reader->units.length;
    }
    if (kind->count == 2 && numbers[1] <= numbers[0])
        return FAIL(LEYDEN_ERROR_FILE, "the box's upper bound must be above its lower one");
    reader->has_vectors |= kind >= &box_lines[FIRST_VECTOR_LINE];
    return LEYDEN_SUCCESS;
}

static leyden_status read_header_line(data_reader *reader, int64_t *counts)
{
    char phrase[PHRASE_SIZE];
    double numbers[3] = {0};
    int count = 0;
    while (count < 3 && count < reader->num_words &&
           parse_real(reader->words[count], &numbers[count]))
        count++;
    phrase_from(reader, count, phrase);
    for (size_t i = 0; i < sizeof box_lines / sizeof *box_lines; i++)
        if (count == box_lines[i].count && is_same_word(phrase, box_lines[i].phrase))
            return read_box_line(reader, &box_lines[i], numbers);
    int64_t value = 0;
    if (count != 1 || !*phrase || !parse_long_integer(reader->words[0], &value) || value < 0)
        return FAIL(LEYDEN_ERROR_FILE, "\"%s\" is not a line of a LAMMPS data file's header",
                    phrase_from(reader, 0, phrase));

    static const int64_t limits[] = {MAX_ATOMS, INT_MAX,   INT64_MAX,        INT64_MAX,
                                     INT64_MAX, MAX_TYPES, MAX_BONDED_TYPES, MAX_BONDED_TYPES};
    const int kind = find_word(phrase, count_names);
    if (kind >= 0 && value > limits[kind])
        return FAIL(LEYDEN_ERROR_FILE, "leyden reads at most %" PRId64 " %s, not %" PRId64,
                    limits[kind], phrase, value);
    if (kind >= 0)
        counts[kind] = value;
    return LEYDEN_SUCCESS;
}

static leyden_status check_header(const structure *cell, const int64_t *counts, bool has_vectors)
{
    if (counts[ATOMS] == 0)
        return FAIL(LEYDEN_ERROR_FILE, "the header has no atoms; LAMMPS data starts with a title "
                                       "line, and then has a line such as \"100 atoms\"");
    if (counts[ATOM_TYPES] == 0)
        return FAIL(LEYDEN_ERROR_FILE, "the header has no line for \"atom types\"");
    for (size_t axis = 0; axis < 3; axis++)
        if (dot_product(&cell->box[3 * axis], &cell->box[3 * axis]) == 0 ||
            (cell->box[4 * axis] == 0 && !has_vectors))
            return FAIL(LEYDEN_ERROR_FILE, "the header has no line for \"%s\"",
                        box_lines[has_vectors ? FIRST_VECTOR_LINE + axis : axis].phrase);
    return LEYDEN_SUCCESS;
}

/* write_data ends its title with "units = real". People write "units real" or "metal units". */
static const lammps_units *find_units_in_title(char *title)
{
    static const char separators[] = " \t=:,;.()[]#\"";
    const lammps_units *found = NULL;
    char *rest = NULL;
    const char *before = "";
    for (const char *word = strtok_r(title, separators, &rest); word;
         before = word, word = strtok_r(NULL, separators, &rest)) {
        if (is_same_word(before, "units") && find_lammps_units(word))
            return find_lammps_units(word);
        const lammps_units *named = find_lammps_units(before);
        if (is_same_word(word, "units") && named && named->energy > 0)
            found = named;
    }
    return found;
}

static leyden_status read_header(data_reader *reader, int64_t *counts)
{
    structure *cell = reader->cell;
    char *title = NULL;
    TRY(text_lines_next(reader->lines, &title));
    cell->is_lammps_data = cell->numbers_types = true;
    cell->title_units = title ? find_units_in_title(title) : NULL;
    TRY(next_line(reader));
    while (reader->num_words > 0 && !at_heading(reader)) {
        TRY(locate(reader, read_header_line(reader, counts)));
        TRY(next_line(reader));
    }
    TRY(locate(reader, check_header(cell, counts, reader->has_vectors)));
    TRY(locate(reader, turn_box(cell->box, &cell->turn)));

    counts[TYPE_PAIRS] = counts[ATOM_TYPES] * (counts[ATOM_TYPES] + 1) / 2;
    reader->announces_bonds = counts[BONDS] > 0;
    for (int kind = BONDS, count = 0; kind <= IMPROPERS; kind++)
        if (counts[kind] > 0)
            cell->bonded_terms[count++] = sections[kind].heading;
    TRY(structure_create_types(&cell->atom_types, "atom", (int)counts[ATOM_TYPES]));
    TRY(structure_create_types(&cell->bond_types, "bond", (int)counts[BOND_TYPES]));
    return structure_create_types(&cell->angle_types, "angle", (int)counts[ANGLE_TYPES]);
}

/* Starts at the heading, and ends at the next one. */
static leyden_status read_section(data_reader *reader, const section *kind, const int64_t *counts)
{
    const char *style = reader->comment ? next_word(&reader->comment) : NULL;
    (void)snprintf(reader->style, STYLE_SIZE, "%s", style ? style : "");
    for (char *letter = reader->style; *letter; letter++)
        if (*letter >= 'A' && *letter <= 'Z')
            *letter += 'a' - 'A';
    remove_accelerator(reader->style);
    reader->types = kind->length == BOND_TYPES    ? &reader->cell->bond_types
                    : kind->length == ANGLE_TYPES ? &reader->cell->angle_types
                                                  : &reader->cell->atom_types;
    if (kind->start)
        TRY(locate(reader, kind->start(reader)));

    const bool is_counted = kind->length != UNCOUNTED;
    int64_t count = 0;
    for (;; count++) {
        TRY(next_line(reader));
        if (reader->num_words == 0 || at_heading(reader))
            break;
        if (is_counted && count == counts[kind->length])
            return FAIL_AT_LINE(reader->lines, LEYDEN_ERROR_FILE,
                                "%s has more than the %" PRId64 " lines that the header implies",
                                kind->heading, count);
        if (!kind->read)
            continue;
        TRY(locate(reader, kind->read(reader)));
        if (kind->length != BONDS && kind->length != ANGLES)
            input_file_count_entries(text_lines_file(reader->lines), 1);
        if (text_lines_ran_out(reader->lines) && !reader->comment)
            structure_warn(reader->cell, reader->lines,
                           "the last line has no ending, so it may be cut off");
    }
    if (is_counted && count < counts[kind->length])
        return FAIL_AT_LINE(reader->lines, LEYDEN_ERROR_FILE,
                            "%s%s has %" PRId64 " of its %" PRId64 " lines",
                            reader->num_words == 0 ? "the file is truncated: " : "", kind->heading,
                            count, counts[kind->length]);
    return kind->end ? kind->end(reader) : LEYDEN_SUCCESS;
}

static leyden_status read_next_section(data_reader *reader, const int64_t *counts, bool *seen)
{
    char heading[PHRASE_SIZE];
    phrase_from(reader, 0, heading);
    for (int i = 0; i < NUM_SECTIONS; i++) {
        if (!is_same_word(heading, sections[i].heading))
            continue;
        if (seen[i])
            return FAIL_AT_LINE(reader->lines, LEYDEN_ERROR_FILE, "this is a second %s section",
                                sections[i].heading);
        seen[i] = true;
        return read_section(reader, &sections[i], counts);
    }
    if (find_word(heading, unused_sections) < 0)
        structure_warn(reader->cell, reader->lines, "the unknown section \"%s\" is skipped",
                       heading);
    return read_section(reader, &(section){.heading = heading, .length = UNCOUNTED}, counts);
}

leyden_status lammps_data_read(text_lines *lines, unit_system units, int atom_style,
                               structure *cell)
{
    data_reader reader = {.lines = lines, .units = units, .cell = cell, .atom_style = atom_style};
    int64_t counts[UNCOUNTED] = {0};
    bool seen[NUM_SECTIONS] = {false};
    TRY(read_header(&reader, counts));
    while (reader.num_words > 0)
        TRY(read_next_section(&reader, counts, seen));
    for (int kind = ATOMS; kind <= IMPROPERS; kind++)
        if (counts[kind] > 0 && !seen[kind])
            return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                                "the file is truncated, or its header is wrong: it has %" PRId64
                                " %s, and no %s section",
                                counts[kind], count_names[kind], sections[kind].heading);
    return LEYDEN_SUCCESS;
}
