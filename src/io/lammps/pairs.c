/* Reads the lines of a LAMMPS data file's pair coefficients. A line that leyden cannot use keeps
 * the reason, which becomes an error unless the run file replaces that pair. */
#include "io/lammps/sections.h"

#include <stdio.h>
#include <string.h>

/* From word `first` on: epsilon and sigma, and then either cutoffs or CHARMM's two 1-4
 * coefficients. */
static leyden_status read_lennard_jones(const data_reader *reader, int first, structure_pair *pair)
{
    double numbers[4] = {0};
    const int count = reader->num_words - first;
    if (count < 2 || count > (pair->style ? 4 : 2))
        return FAIL(LEYDEN_ERROR_FILE,
                    "this line has %d columns, and needs %d, the last two epsilon and sigma; more "
                    "need a pair style in the heading, such as \"# lj/cut\" or \"# buck\"",
                    reader->num_words, first + 2);
    for (int i = 0; i < count; i++)
        TRY(lammps_read_number(reader->words[first + i], "a pair coefficient", &numbers[i]));
    if (numbers[0] < 0 || numbers[1] < 0)
        return FAIL(LEYDEN_ERROR_FILE, "epsilon and sigma must not be negative");

    const bool has_cutoff = pair->style && !(pair->style->traits & HAS_ONE_FOUR_COLUMNS) &&
                            (count == 3 || strchr(pair->style->name, '/'));
    pair->epsilon = numbers[0] * reader->units.energy;
    pair->sigma = numbers[1] * reader->units.length;
    pair->cutoff = has_cutoff ? numbers[2] * reader->units.length : 0;
    return LEYDEN_SUCCESS;
}

/* From word `first` on: the coefficients, and then up to two cutoffs, of which Coulomb's is the
 * second. */
static leyden_status read_preset(const data_reader *reader, int first, structure_pair *pair)
{
    double numbers[MAX_PRESET_CONSTANTS + 2] = {0};
    const int count = reader->num_words - first;
    int needed = 0;
    while (pair->preset->keys[1 + needed])
        needed++;
    if (count < needed || count > needed + 2)
        return FAIL(LEYDEN_ERROR_FILE, "this line has %d coefficients, and pair style %s has %d",
                    count, pair->preset->lammps_style, needed);
    for (int i = 0; i < count; i++)
        TRY(lammps_read_number(reader->words[first + i], "a pair coefficient", &numbers[i]));
    pair->cutoff = numbers[needed] * reader->units.length;
    return pair->preset->derive(numbers, pair->constants);
}

/* An empty style stands for Lennard-Jones. */
static leyden_status read_coefficients(const data_reader *reader, const char *style, int first,
                                       structure_pair *pair)
{
    if (*style && !pair->style)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "pair style %s is not 12-6 Lennard-Jones, buck, born or morse: give its pairs "
                    "their law under pair_expressions or pair_coefficients in the run file",
                    style);
    pair->preset = pair->style ? preset_of_style(pair->style) : NULL;
    return pair->preset ? read_preset(reader, first, pair)
                        : read_lennard_jones(reader, first, pair);
}

/* After the types comes the style, if it is a hybrid's. Gives the index of the next word. */
static int find_style(const data_reader *reader, int num_types, char style[STYLE_SIZE])
{
    const char *word = num_types < reader->num_words ? reader->words[num_types] : "";
    const bool is_in_line = *word >= 'a' && *word <= 'z';
    const bool is_in_heading =
        is_pair_style(reader->style) && strncmp(reader->style, "hybrid", 6) != 0;
    (void)snprintf(style, STYLE_SIZE, "%s", is_in_line ? word : is_in_heading ? reader->style : "");
    remove_accelerator(style);
    return num_types + is_in_line;
}

static leyden_status read_pair(data_reader *reader, int num_types)
{
    structure *cell = reader->cell;
    char style[STYLE_SIZE];
    const int first = find_style(reader, num_types, style);
    structure_pair pair = {.line = text_lines_number(reader->lines),
                           .style = find_pair_style(style)};
    if (strstr(style, "tip4p"))
        memcpy(cell->water_style, style, sizeof style);
    /* A whole section of such a style says nothing; one line of a hybrid says that it has none. */
    const bool has_no_law = pair.style && pair.style->traits & HAS_NO_LAW;
    if (has_no_law && first == num_types)
        return LEYDEN_SUCCESS;
    if (reader->num_words < num_types)
        return FAIL(LEYDEN_ERROR_FILE, "this line has one column, and must start with two types");
    TRY(lammps_read_type(&cell->atom_types, reader->words[0], &pair.types[0]));
    TRY(lammps_read_type(&cell->atom_types, reader->words[num_types - 1], &pair.types[1]));

    const leyden_status status =
        has_no_law ? LEYDEN_SUCCESS : read_coefficients(reader, style, first, &pair);
    if (status == LEYDEN_SUCCESS) {
        cell->has_unlike_pairs |= num_types == 2;
        return structure_add_pair(cell, pair);
    }
    if (text_lines_ran_out(reader->lines))
        return status;
    (void)text_lines_locate(reader->lines, status);
    return structure_add_unread_pair(
        cell, (unread_pair){.types = {pair.types[0], pair.types[1]},
                            .is_of_lennard_jones = strncmp(style, "lj", 2) == 0,
                            .status = status});
}

leyden_status lammps_read_like_pair(data_reader *reader)
{
    return read_pair(reader, 1);
}

leyden_status lammps_read_any_pair(data_reader *reader)
{
    return read_pair(reader, 2);
}
