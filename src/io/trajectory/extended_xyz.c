/* Reads one frame of extended XYZ: an atom count, a comment of key=value pairs, and a line for
 * each atom with the columns that the key Properties declares. Plain XYZ has any comment, and
 * species, x, y and z first in each line. */
#include "io/growing_array.h"
#include "io/trajectory/formats.h"
#include "model/model.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 1 << 20, FIRST_CAPACITY = 1024 };

typedef enum xyz_field { SPECIES, X, Y, Z, CHARGE, TYPE, MOLECULE, ID, NUM_FIELDS } xyz_field;

static const char *const field_names[NUM_FIELDS] = {
    "the species", "x", "y", "z", "the charge", "the type", "the molecule", "the id"};

/* Where two properties give one field, the earlier entry wins. */
static const struct property {
    const char *name, *kinds;
    int width;
    xyz_field field;
} properties[] = {
    {"species", "SsIi", 1, SPECIES},
    {"element", "Ss", 1, SPECIES},
    {"type", "Ss", 1, SPECIES},
    {"pos", "RrIi", 3, X},
    {"positions", "RrIi", 3, X},
    {"charge", "RrIi", 1, CHARGE},
    {"charges", "RrIi", 1, CHARGE},
    {"initial_charges", "RrIi", 1, CHARGE},
    {"type", "Ii", 1, TYPE},
    {"molecule", "Ii", 1, MOLECULE},
    {"mol", "Ii", 1, MOLECULE},
    {"mol-id", "Ii", 1, MOLECULE},
    {"id", "Ii", 1, ID},
};
enum { NUM_PROPERTIES = sizeof properties / sizeof *properties };

typedef struct xyz_layout {
    int columns[NUM_FIELDS]; /* -1 for a field that the frame lacks */
    int num_columns;
    bool is_declared; /* else lines may have more columns */
    bool has_initial_charges;
} xyz_layout;

/* ---- The comment ---- */

static char *split_at_colon(char **cursor)
{
    char *part = *cursor;
    char *colon = part ? strchr(part, ':') : NULL;
    if (colon)
        *colon = '\0';
    *cursor = colon ? colon + 1 : NULL;
    return part;
}

static leyden_status read_properties(char *text, xyz_layout *layout)
{
    int winners[NUM_FIELDS];
    *layout = (xyz_layout){.is_declared = true};
    for (int field = 0; field < NUM_FIELDS; field++) {
        layout->columns[field] = -1;
        winners[field] = NUM_PROPERTIES;
    }
    while (text) {
        const char *name = split_at_colon(&text), *kind = split_at_colon(&text);
        const char *width_text = split_at_colon(&text);
        int width;
        if (!width_text || strlen(kind) != 1 || !parse_integer(width_text, &width) || width < 1 ||
            width > MAX_COLUMNS - layout->num_columns)
            return FAIL(LEYDEN_ERROR_FILE,
                        "Properties must be a run of name:kind:columns, such as pos:R:3, and is "
                        "not at \"%.40s\"",
                        name);
        for (int i = 0; i < NUM_PROPERTIES; i++) {
            const struct property *known = &properties[i];
            if (!is_same_word(name, known->name) || !strchr(known->kinds, *kind) ||
                width != known->width || winners[known->field] < i)
                continue;
            winners[known->field] = i;
            if (known->field == CHARGE)
                layout->has_initial_charges = is_same_word(name, "initial_charges");
            for (int k = 0; k < width; k++)
                layout->columns[known->field + k] = layout->num_columns + k;
        }
        layout->num_columns += width;
    }
    if (layout->columns[X] < 0)
        return FAIL(LEYDEN_ERROR_FILE, "Properties has no positions, pos:R:3");
    return LEYDEN_SUCCESS;
}

/* An array may be "1 2 3", {1 2 3}, [1, 2, 3] or rows of the last. */
static int split_array(char *text, char **words, int capacity)
{
    for (char *mark = strpbrk(text, "[],"); mark; mark = strpbrk(mark, "[],"))
        *mark = ' ';
    return split_words(text, words, capacity);
}

static leyden_status read_reals(const char *key, char *text, int count, double *values)
{
    char *words[9];
    const int found = split_array(text, words, 9);
    if (found != count)
        return FAIL(LEYDEN_ERROR_FILE, "%s has %d numbers, and must have %d", key, found, count);
    for (int i = 0; i < count; i++)
        if (!parse_real(words[i], &values[i]))
            return FAIL(LEYDEN_ERROR_FILE, "%s holds \"%.40s\", which is not a finite number", key,
                        words[i]);
    return LEYDEN_SUCCESS;
}

/* Writers that have no box store zeros. */
static leyden_status read_lattice(char *text, xyz_frame *frame)
{
    TRY(read_reals("Lattice", text, 9, frame->lattice));
    frame->has_lattice = false;
    for (int i = 0; i < 9; i++)
        frame->has_lattice |= frame->lattice[i] != 0;
    return frame->has_lattice ? turn_box(frame->lattice, &frame->turn) : LEYDEN_SUCCESS;
}

static leyden_status read_periodicity(char *text, bool periodic[3])
{
    char *words[3];
    const int count = split_array(text, words, 3);
    bool is_valid = count == 1 || count == 3;
    for (int axis = 0; is_valid && axis < 3; axis++) {
        const char *word = words[axis % count];
        periodic[axis] =
            is_same_word(word, "t") || is_same_word(word, "true") || is_same_word(word, "1");
        is_valid = periodic[axis] || is_same_word(word, "f") || is_same_word(word, "false") ||
                   is_same_word(word, "0");
    }
    return is_valid ? LEYDEN_SUCCESS
                    : FAIL(LEYDEN_ERROR_FILE, "pbc must be three of T and F, such as \"T T F\"");
}

/* The end of the key or value that starts here: its closing mark, or the first of `stops`. */
static char *find_token_end(char *token, const char *stops)
{
    if (*token == '"' || *token == '\'' || *token == '{') {
        const int closing = *token == '{' ? '}' : *token;
        char *end = token + 1;
        while (*end != '\0' && *end != closing)
            end += end[0] == '\\' && end[1] != '\0' ? 2 : 1;
        return end;
    }
    char *end = token;
    for (int depth = 0; *end != '\0' && (depth > 0 || !strchr(stops, *end)); end++)
        depth += (*end == '[') - (*end == ']');
    return end;
}

/* Ends the next key or value in place, without its quotes. `stop` receives what stood there. */
static char *take_token(char **cursor, const char *stops, char *stop)
{
    char *token = *cursor + strspn(*cursor, " \t");
    char *end = find_token_end(token, stops);
    const bool is_quoted = *token == '"' || *token == '\'' || *token == '{';
    *stop = *end;
    *cursor = *end == '\0' ? end : end + 1;
    *end = '\0';
    return token + is_quoted;
}

/* A word without a value gives NULL. LAMMPS's plain XYZ says "Timestep: 100". */
static char *take_pair(char **cursor, char **key)
{
    char stop;
    *key = take_token(cursor, " \t=", &stop);
    if (stop != '=' && !is_same_word(*key, "timestep:")) {
        *cursor += strspn(*cursor, " \t");
        if (**cursor != '=')
            return NULL;
        ++*cursor;
    }
    return take_token(cursor, " \t", &stop);
}

static leyden_status read_comment(char *text, xyz_frame *frame, xyz_layout *layout)
{
    bool has_periodicity = false;
    while (*text != '\0') {
        char *key, *value = take_pair(&text, &key);
        if (!value)
            continue;
        if (is_same_word(key, "properties")) {
            TRY(read_properties(value, layout));
        } else if (is_same_word(key, "lattice")) {
            TRY(read_lattice(value, frame));
        } else if (is_same_word(key, "origin")) {
            TRY(read_reals("Origin", value, 3, frame->origin));
            frame->has_origin = true;
        } else if (is_same_word(key, "pbc")) {
            TRY(read_periodicity(value, frame->periodic));
            has_periodicity = true;
        } else if (is_same_word(key, "step") || is_same_word(key, "timestep") ||
                   is_same_word(key, "timestep:")) {
            /* Some writers mean the step's length by these keys, so another value is no error. */
            int64_t step;
            if (parse_long_integer(value, &step) && step >= 0 &&
                (frame->step < 0 || is_same_word(key, "step")))
                frame->step = step;
        }
    }
    for (int axis = 0; !has_periodicity && axis < 3; axis++)
        frame->periodic[axis] = frame->has_lattice;
    return LEYDEN_SUCCESS;
}

/* ---- The atoms ---- */

static leyden_status make_room(xyz_frame *frame, const xyz_layout *layout, size_t count)
{
    const int *columns = layout->columns;
    bool fits = true;
    frame->positions = resized(frame->positions, count * 3 * sizeof(double), &fits);
    if (columns[SPECIES] >= 0)
        frame->species = resized(frame->species, count * SPECIES_SIZE, &fits);
    if (columns[CHARGE] >= 0)
        frame->charges = resized(frame->charges, count * sizeof(double), &fits);
    if (columns[TYPE] >= 0)
        frame->types = resized(frame->types, count * sizeof(int), &fits);
    if (columns[MOLECULE] >= 0)
        frame->molecules = resized(frame->molecules, count * sizeof(int64_t), &fits);
    if (columns[ID] >= 0)
        frame->ids = resized(frame->ids, count * sizeof(int64_t), &fits);
    return fits ? LEYDEN_SUCCESS
                : FAIL(LEYDEN_ERROR_MEMORY, "no memory for %d atoms", frame->num_atoms);
}

static bool store_field(xyz_frame *frame, size_t atom, xyz_field field, const char *word)
{
    switch (field) {
    case SPECIES:
        if (strlen(word) >= SPECIES_SIZE)
            return false;
        memcpy(frame->species[atom], word, strlen(word) + 1);
        return true;
    case CHARGE:
        return parse_real(word, &frame->charges[atom]);
    case TYPE:
        return parse_integer(word, &frame->types[atom]);
    case MOLECULE:
        return parse_long_integer(word, &frame->molecules[atom]);
    case ID:
        return parse_long_integer(word, &frame->ids[atom]);
    default:
        return parse_real(word, &frame->positions[3 * atom + (field - X)]);
    }
}

static const char *field_rule(int field)
{
    if (field == SPECIES)
        return "at most 31 bytes long";
    return field < TYPE ? "a finite number" : "an integer";
}

static leyden_status read_atom(char *line, const xyz_layout *layout, int atom, xyz_frame *frame)
{
    int column = 0;
    for (const char *word = next_word(&line); word && *word != '#';
         word = next_word(&line), column++)
        for (int field = 0; field < NUM_FIELDS; field++)
            if (layout->columns[field] == column && !store_field(frame, atom, field, word))
                return FAIL(LEYDEN_ERROR_FILE, "%s is \"%.40s\", and must be %s",
                            field_names[field], word, field_rule(field));
    if (column < layout->num_columns || (layout->is_declared && column > layout->num_columns))
        return FAIL(LEYDEN_ERROR_FILE, "the line has %d columns, and %s %d", column,
                    layout->is_declared ? "Properties declares" : "species and position take",
                    layout->num_columns);
    return LEYDEN_SUCCESS;
}

static leyden_status locate(const text_lines *lines, leyden_status status)
{
    return status == LEYDEN_SUCCESS ? status : text_lines_locate(lines, status);
}

/* The arrays grow with the lines that come, so a damaged count claims no memory. */
static leyden_status read_atoms(text_lines *lines, const xyz_layout *layout, xyz_frame *frame)
{
    for (int atom = 0, capacity = 0; atom < frame->num_atoms; atom++) {
        char *line;
        TRY(text_lines_next(lines, &line));
        if (!line)
            return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                                "the file is truncated: it ends after %d of %d atoms", atom,
                                frame->num_atoms);
        if (atom == capacity) {
            capacity = 2 * capacity + FIRST_CAPACITY;
            capacity = capacity < frame->num_atoms ? capacity : frame->num_atoms;
            TRY(locate(lines, make_room(frame, layout, capacity)));
        }
        TRY(locate(lines, read_atom(line, layout, atom, frame)));
        input_file_count_entries(text_lines_file(lines), 1);
    }
    return LEYDEN_SUCCESS;
}

leyden_status xyz_read_frame(text_lines *lines, xyz_frame *frame, bool *found)
{
    *found = false;
    xyz_release_frame(frame);
    frame->step = -1;
    char *line;
    TRY(text_lines_next_filled(lines, &line));
    if (!line)
        return LEYDEN_SUCCESS;
    frame->line = text_lines_number(lines);
    const char *count = next_word(&line), *rest = next_word(&line);
    if (!parse_integer(count, &frame->num_atoms) || (rest && *rest != '#'))
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                            "a frame of XYZ starts with its number of atoms alone, not with "
                            "\"%.40s%s\"",
                            count, rest ? " ..." : "");
    if (frame->num_atoms < 1 || frame->num_atoms > MAX_ATOMS)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                            "the frame claims %d atoms, and may have from 1 to %d",
                            frame->num_atoms, MAX_ATOMS);

    TRY(text_lines_next(lines, &line));
    if (!line)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                            "the file is truncated: it ends after the number of atoms");
    xyz_layout layout = {.columns = {0, 1, 2, 3, -1, -1, -1, -1}, .num_columns = 4};
    TRY(locate(lines, read_comment(line, frame, &layout)));
    TRY(read_atoms(lines, &layout, frame));
    frame->has_initial_charges = layout.has_initial_charges;
    *found = true;
    return LEYDEN_SUCCESS;
}

void xyz_release_frame(xyz_frame *frame)
{
    free(frame->ids);
    free(frame->molecules);
    free(frame->types);
    free(frame->charges);
    free(frame->species);
    free(frame->positions);
    *frame = (xyz_frame){0};
}
