/* Reads the frames of a LAMMPS text dump. A frame is a run of items, each a heading and its lines:
 * UNITS and TIME if they were asked for, TIMESTEP, NUMBER OF ATOMS, BOX BOUNDS, and ATOMS last. */
#include "io/growing_array.h"
#include "io/trajectory/formats.h"
#include "model/model.h"
#include "status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024 };

/* From the most to the least preferred. */
static const struct position_style {
    const char *names[3];
    bool is_scaled, is_unwrapped;
} styles[] = {
    {{"xu", "yu", "zu"}, false, true},
    {{"xsu", "ysu", "zsu"}, true, true},
    {{"x", "y", "z"}, false, false},
    {{"xs", "ys", "zs"}, true, false},
};
enum { NUM_STYLES = sizeof styles / sizeof *styles };

static const char *const image_names[3] = {"ix", "iy", "iz"};

/* Columns count from 0, and are -1 where the frame has none or none is needed. */
typedef struct dump_layout {
    int num_columns, id, type, element, charge, coordinates[3], images[3];
    int styles[3];
} dump_layout;

bool dump_line_is_item(const char *line)
{
    char start[sizeof "ITEM:"] = "";
    line += strspn(line, " \t");
    memcpy(start, line, strnlen(line, sizeof start - 1));
    return is_same_word(start, "item:");
}

static void remove_comment(char *line)
{
    line[strcspn(line, "#")] = '\0';
}

/* Gives NULL at the end of the file. */
static leyden_status next_content(text_lines *lines, char **line)
{
    do {
        TRY(text_lines_next(lines, line));
        if (*line)
            remove_comment(*line);
    } while (*line && (*line)[strspn(*line, " \t")] == '\0');
    return LEYDEN_SUCCESS;
}

static leyden_status read_words(text_lines *lines, const char *item, int count, char **words)
{
    char *line;
    TRY(next_content(lines, &line));
    if (!line)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE, "the file is truncated: it ends in ITEM: %s",
                            item);
    const int found = split_words(line, words, count);
    if (found != count)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                            "the line has %d words, and ITEM: %s takes %d here", found, item,
                            count);
    return LEYDEN_SUCCESS;
}

/* ---- The items before the atoms ---- */

static leyden_status read_integer(text_lines *lines, const char *item, int64_t least, int64_t most,
                                  int64_t *value)
{
    char *word;
    TRY(read_words(lines, item, 1, &word));
    if (!parse_long_integer(word, value) || *value < least || *value > most)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                            "ITEM: %s is \"%.40s\", and must be an integer from %lld to %lld", item,
                            word, (long long)least, (long long)most);
    return LEYDEN_SUCCESS;
}

static leyden_status read_units(text_lines *lines, lammps_dump *dump)
{
    char *word;
    TRY(read_words(lines, "UNITS", 1, &word));
    dump->units = find_lammps_units(word);
    if (!dump->units || dump->units->length == 0)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_UNSUPPORTED,
                            "leyden knows no length for the units \"%.40s\"", word);
    dump->length_unit = dump->units->length;
    return LEYDEN_SUCCESS;
}

/* A tilted box is given by the bounds of all its corners, with xy, xz and yz as a third column. */
static leyden_status take_bounds(const text_lines *lines, double rows[3][4],
                                 trajectory_frame *frame)
{
    const double xy = rows[0][2], xz = rows[1][2], yz = rows[2][2];
    const double below[3] = {fmin(0, xy) + fmin(0, xz), fmin(0, yz), 0};
    const double above[3] = {fmax(0, xy) + fmax(0, xz), fmax(0, yz), 0};
    frame->box[3] = xy;
    frame->box[6] = xz;
    frame->box[7] = yz;
    for (size_t axis = 0; axis < 3; axis++) {
        frame->origin[axis] = rows[axis][0] - below[axis];
        const double width = rows[axis][1] - above[axis] - frame->origin[axis];
        if (!(width > 0) || !isfinite(width))
            return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                                "the bounds make no box: its width along %c is %g", "xyz"[axis],
                                width);
        frame->box[4 * axis] = width;
    }
    return LEYDEN_SUCCESS;
}

/* Each row of a general triclinic box is a vector, and then one coordinate of the origin. */
static leyden_status read_box(text_lines *lines, char *heading, trajectory_frame *frame)
{
    int count = 2, num_flags = 0;
    for (const char *word = next_word(&heading); word; word = next_word(&heading)) {
        if (is_same_word(word, "xy") || is_same_word(word, "abc"))
            count = is_same_word(word, "xy") ? 3 : 4;
        else if (num_flags < 3 && strlen(word) == 2 && strspn(word, "pfsmPFSM") == 2)
            frame->is_open[num_flags++] = !is_same_word(word, "pp");
    }
    double rows[3][4] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        char *words[4];
        TRY(read_words(lines, "BOX BOUNDS", count, words));
        for (int i = 0; i < count; i++)
            if (!parse_real(words[i], &rows[axis][i]))
                return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                                    "the box's bounds hold \"%.40s\", which is not a finite number",
                                    words[i]);
    }
    frame->has_box = frame->has_origin = true;
    memset(frame->box, 0, sizeof frame->box);
    if (count < 4)
        return take_bounds(lines, rows, frame);
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(&frame->box[3 * axis], rows[axis], 3 * sizeof(double));
        frame->origin[axis] = rows[axis][3];
    }
    return LEYDEN_SUCCESS;
}

/* Reads an item other than ATOMS, whose heading goes on with `rest`. */
static leyden_status read_item(lammps_dump *dump, text_lines *lines, const char *name, char *rest,
                               trajectory_frame *frame)
{
    if (is_same_word(name, "units"))
        return read_units(lines, dump);
    if (is_same_word(name, "time")) {
        char *time;
        return read_words(lines, "TIME", 1, &time);
    }
    if (is_same_word(name, "timestep"))
        return read_integer(lines, "TIMESTEP", 0, INT64_MAX, &frame->step);
    if (is_same_word(name, "box"))
        return read_box(lines, rest, frame);
    char *words[2];
    if (!is_same_word(name, "number") || split_words(rest, words, 2) != 2 ||
        !is_same_word(words[1], "atoms"))
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                            "this is no item of a dump of style atom or custom");
    int64_t count;
    TRY(read_integer(lines, "NUMBER OF ATOMS", 1, MAX_ATOMS, &count));
    frame->num_atoms = (int)count;
    frame->count_line = text_lines_number(lines);
    return LEYDEN_SUCCESS;
}

/* ---- The atoms ---- */

static void note_column(const char *name, dump_layout *layout)
{
    const int column = layout->num_columns++;
    if (is_same_word(name, "id"))
        layout->id = column;
    if (is_same_word(name, "type") || (is_same_word(name, "typelabel") && layout->type < 0))
        layout->type = column;
    if (is_same_word(name, "element"))
        layout->element = column;
    if (is_same_word(name, "q"))
        layout->charge = column;
    for (int axis = 0; axis < 3; axis++) {
        if (is_same_word(name, image_names[axis]))
            layout->images[axis] = column;
        for (int style = 0; style < layout->styles[axis]; style++) {
            if (is_same_word(name, styles[style].names[axis])) {
                layout->styles[axis] = style;
                layout->coordinates[axis] = column;
            }
        }
    }
}

static leyden_status read_layout(const text_lines *lines, char *heading,
                                 const trajectory_frame *frame, dump_layout *layout)
{
    *layout = (dump_layout){.id = -1,
                            .type = -1,
                            .element = -1,
                            .charge = -1,
                            .images = {-1, -1, -1},
                            .styles = {NUM_STYLES, NUM_STYLES, NUM_STYLES}};
    for (const char *name = next_word(&heading); name; name = next_word(&heading))
        note_column(name, layout);
    if (layout->id < 0)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                            "the dump has no column id, so its atoms cannot be told apart");
    bool is_tilted = false;
    for (int i = 0; i < 9; i++)
        is_tilted |= i % 4 != 0 && frame->box[i] != 0;
    for (int axis = 0; axis < 3; axis++) {
        const char letter = "xyz"[axis];
        if (layout->styles[axis] == NUM_STYLES)
            return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                                "the dump has no column %c, %cu, %cs or %csu", letter, letter,
                                letter, letter);
        if (is_tilted && layout->styles[axis] != layout->styles[0])
            return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                                "a triclinic dump needs one kind of coordinate, and has %s with %s",
                                styles[layout->styles[0]].names[0],
                                styles[layout->styles[axis]].names[axis]);
        if (styles[layout->styles[axis]].is_unwrapped)
            layout->images[axis] = -1;
    }
    return LEYDEN_SUCCESS;
}

typedef struct dump_row {
    int64_t id;
    double coordinates[3];
    int images[3];
    int type; /* 0 for a label */
    double charge;
    const char *element, *label;
} dump_row;

static leyden_status read_value(const dump_layout *layout, int column, const char *word,
                                dump_row *row)
{
    if (column == layout->id && !parse_long_integer(word, &row->id))
        return FAIL(LEYDEN_ERROR_FILE, "id is \"%.40s\", and must be an integer", word);
    if (column == layout->charge && !parse_real(word, &row->charge))
        return FAIL(LEYDEN_ERROR_FILE, "q is \"%.40s\", and must be a finite number", word);
    if (column == layout->type && !parse_integer(word, &row->type))
        row->label = word;
    if (column == layout->element)
        row->element = word;
    for (int axis = 0; axis < 3; axis++) {
        if (column == layout->coordinates[axis] && !parse_real(word, &row->coordinates[axis]))
            return FAIL(LEYDEN_ERROR_FILE, "%s is \"%.40s\", and must be a finite number",
                        styles[layout->styles[axis]].names[axis], word);
        if (column == layout->images[axis] && !parse_integer(word, &row->images[axis]))
            return FAIL(LEYDEN_ERROR_FILE, "%s is \"%.40s\", and must be an integer",
                        image_names[axis], word);
    }
    return LEYDEN_SUCCESS;
}

static leyden_status read_row(const text_lines *lines, char *line, const dump_layout *layout,
                              dump_row *row)
{
    int column = 0;
    for (const char *word = next_word(&line); word; word = next_word(&line), column++)
        if (read_value(layout, column, word, row) != LEYDEN_SUCCESS)
            return text_lines_locate(lines, LEYDEN_ERROR_FILE);
    if (column != layout->num_columns)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                            "the line has %d columns, and ITEM: ATOMS names %d", column,
                            layout->num_columns);
    return LEYDEN_SUCCESS;
}

/* The box is still in the file's unit. */
static void unwrap_row(const dump_layout *layout, const trajectory_frame *frame,
                       const dump_row *row, double length_unit, double position[3])
{
    double multiples[3];
    for (int axis = 0; axis < 3; axis++) {
        const bool is_scaled = styles[layout->styles[axis]].is_scaled;
        position[axis] = is_scaled ? frame->origin[axis] : row->coordinates[axis];
        multiples[axis] = row->images[axis] + (is_scaled ? row->coordinates[axis] : 0);
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int vector = 0; vector < 3; vector++)
            position[axis] += multiples[vector] * frame->box[3 * vector + axis];
        position[axis] *= length_unit;
    }
}

/* The arrays grow with the lines that come, so a damaged count claims no memory. */
static leyden_status make_room(lammps_dump *dump, const text_lines *lines, int num_atoms)
{
    const int doubled = 2 * dump->capacity + FIRST_CAPACITY;
    const size_t capacity = doubled < num_atoms ? doubled : num_atoms;
    bool fits = true;
    dump->positions = resized(dump->positions, capacity * 3 * sizeof *dump->positions, &fits);
    dump->ids = resized(dump->ids, capacity * sizeof *dump->ids, &fits);
    dump->types = resized(dump->types, capacity * sizeof *dump->types, &fits);
    dump->charges = resized(dump->charges, capacity * sizeof *dump->charges, &fits);
    dump->species = resized(dump->species, capacity * SPECIES_SIZE, &fits);
    if (!fits)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_MEMORY, "no memory for %d atoms", num_atoms);
    dump->capacity = (int)capacity;
    return LEYDEN_SUCCESS;
}

/* Says whether the row names a species: the element is C for all atoms unless the input sets it. */
static bool keep_identity(lammps_dump *dump, const dump_row *row, int atom)
{
    const char *name = row->label ? row->label : row->element ? row->element : "";
    char *species = &dump->species[(size_t)atom * SPECIES_SIZE];
    const size_t length = strnlen(name, SPECIES_SIZE - 1);
    memcpy(species, name, length);
    species[length] = '\0';
    dump->ids[atom] = row->id;
    dump->types[atom] = row->type;
    dump->charges[atom] = row->charge * (dump->units ? dump->units->charge : 1);
    return *name && strcmp(name, "C") != 0;
}

static leyden_status read_atoms(lammps_dump *dump, text_lines *lines, char *heading,
                                trajectory_frame *frame)
{
    if (frame->num_atoms == 0 || !frame->has_box)
        return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                            "ITEM: ATOMS comes without ITEM: %s before it",
                            frame->has_box ? "NUMBER OF ATOMS" : "BOX BOUNDS");
    dump_layout layout;
    bool has_species = false;
    TRY(read_layout(lines, heading, frame, &layout));
    for (int atom = 0; atom < frame->num_atoms; atom++) {
        char *line;
        TRY(next_content(lines, &line));
        if (!line || dump_line_is_item(line))
            return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE, "the %s after %d of %d atoms",
                                line ? "frame ends" : "file is truncated: it ends", atom,
                                frame->num_atoms);
        if (atom == 0)
            frame->first_atom_line = text_lines_number(lines);
        if (atom == dump->capacity)
            TRY(make_room(dump, lines, frame->num_atoms));
        dump_row row = {0};
        TRY(read_row(lines, line, &layout, &row));
        double *position = &dump->positions[3 * (size_t)atom];
        unwrap_row(&layout, frame, &row, dump->length_unit, position);
        if (!isfinite(position[0] + position[1] + position[2]))
            return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE, "the unwrapped position is not finite");
        has_species |= keep_identity(dump, &row, atom);
        input_file_count_entries(text_lines_file(lines), 1);
    }
    frame->positions = dump->positions;
    frame->ids = dump->ids;
    frame->types = layout.type >= 0 ? dump->types : NULL;
    frame->species = has_species ? dump->species : NULL;
    frame->charges = layout.charge >= 0 ? dump->charges : NULL;
    frame->units = dump->units;
    for (int i = 0; i < 9; i++)
        frame->box[i] *= dump->length_unit;
    for (int axis = 0; axis < 3; axis++)
        frame->origin[axis] *= dump->length_unit;
    if (turn_box(frame->box, &frame->turn) != LEYDEN_SUCCESS)
        return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: %s", text_lines_path(lines), frame->count_line,
                    leyden_error_message());
    return LEYDEN_SUCCESS;
}

leyden_status dump_read_frame(lammps_dump *dump, text_lines *lines, trajectory_frame *frame,
                              bool *found)
{
    *found = false;
    *frame = (trajectory_frame){.step = -1, .is_dump = true};
    for (bool has_begun = false;; has_begun = true) {
        char *line;
        TRY(next_content(lines, &line));
        if (!line && !has_begun)
            return LEYDEN_SUCCESS;
        if (!line)
            return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE,
                                "the file is truncated: it ends before ITEM: ATOMS");
        if (!dump_line_is_item(line))
            return FAIL_AT_LINE(lines, LEYDEN_ERROR_FILE, "expected ITEM: and found \"%.40s\"%s",
                                line, has_begun ? "" : ": the frame has more atoms than it says");
        line += strspn(line, " \t") + strlen("ITEM:");
        const char *name = next_word(&line);
        if (name && is_same_word(name, "atoms")) {
            TRY(read_atoms(dump, lines, line, frame));
            *found = true;
            return LEYDEN_SUCCESS;
        }
        TRY(read_item(dump, lines, name ? name : "", line, frame));
    }
}

void dump_release(lammps_dump *dump)
{
    free(dump->species);
    free(dump->charges);
    free(dump->types);
    free(dump->ids);
    free(dump->positions);
}
