/* Turns coefficients by pair of types into tables, and into definitions that look them up. */
#include "expression/parser.h"
#include "io/run_file/reader.h"
#include "model/expressions.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const entry_name = "an entry of coefficients";

static leyden_status create_table(run_reader *reader, int capacity, const char *const *names,
                                  pair_coefficients *table)
{
    *table = (pair_coefficients){.names = names};
    while (names[table->num_names])
        table->num_names++;
    table->sets = run_allocate(reader, (size_t)capacity * table->num_names, sizeof(double));
    table->set_of_pair =
        run_allocate(reader, (size_t)reader->num_rows * reader->num_rows, sizeof(int));
    return table->sets && table->set_of_pair ? LEYDEN_SUCCESS : LEYDEN_ERROR_MEMORY;
}

static double *add_set(pair_coefficients *table)
{
    return table->sets + (size_t)table->num_sets++ * table->num_names;
}

/* ---- The user's own names, whose letter case matters ---- */

static leyden_status check_own_name(const run_reader *reader, const tree_node *key)
{
    static const char *const lengths[] = {"r", "dx", "dy", "dz"};
    TRY(run_blame(key, check_name("a coefficient", key->text)));
    bool is_taken = model_find_parameter(reader->model, key->text) >= 0;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        is_taken |= strcmp(key->text, lengths[i]) == 0;
    if (is_taken)
        return FAIL_AT(
            key, LEYDEN_ERROR_MODEL,
            "\"%s\" is a distance or a global parameter, and cannot be a coefficient too",
            key->text);
    return LEYDEN_SUCCESS;
}

static leyden_status read_own_set(const tree_node *entry, pair_coefficients *table)
{
    double *set = add_set(table);
    for (int name = 0; name < table->num_names; name++) {
        int i = 0;
        while (i < entry->count && strcmp(entry->keys[i]->text, table->names[name]) != 0)
            i++;
        if (i == entry->count)
            return FAIL_AT(entry, LEYDEN_ERROR_FILE,
                           "this entry lacks \"%s\", which the first one has", table->names[name]);
        TRY(run_node_number(entry->items[i], table->names[name], ANY_NUMBER, &set[name]));
    }
    if (entry->count > 1 + table->num_names)
        return FAIL_AT(entry, LEYDEN_ERROR_FILE,
                       "this entry has a coefficient that the first one lacks");
    return LEYDEN_SUCCESS;
}

leyden_status run_read_coefficients(run_reader *reader, const tree_node *entry,
                                    pair_coefficients *table)
{
    const tree_node *list = run_value(entry, "coefficients");
    const int count = run_num_items(list);
    if (count == 0)
        return FAIL_AT(list, LEYDEN_ERROR_FILE, "the list of coefficients is empty");
    for (int i = 0; i < count; i++) {
        TRY(run_check_map(run_item(list, i), entry_name, NULL));
        TRY(run_require(run_item(list, i), entry_name, "types"));
    }
    const tree_node *first = run_item(list, 0);
    if (first->count > MAX_EXPRESSION_NAMES)
        return FAIL_AT(first, LEYDEN_ERROR_FILE, "a pair has at most %d coefficients",
                       MAX_EXPRESSION_NAMES - 1);
    const char **names = (const char **)run_allocate(reader, first->count, sizeof *names);
    if (!names)
        return LEYDEN_ERROR_MEMORY;
    for (int i = 0, known = 0; i < first->count; i++) {
        if (first->keys[i] == run_key(first, "types"))
            continue;
        TRY(check_own_name(reader, first->keys[i]));
        names[known++] = first->keys[i]->text;
    }
    TRY(create_table(reader, count, names, table));
    for (int i = 0; i < count; i++) {
        TRY(read_own_set(run_item(list, i), table));
        TRY(run_mark_pairs(reader, run_item(list, i), table->num_sets, table->set_of_pair));
    }
    run_note_own_law(reader, OWN_EXPRESSION, table->set_of_pair, 0);
    return LEYDEN_SUCCESS;
}

/* ---- Presets ---- */

static leyden_status read_preset_set(const tree_node *entry, const pair_preset *preset,
                                     pair_coefficients *table)
{
    double given[MAX_PRESET_CONSTANTS] = {0};
    TRY(run_check_map(entry, entry_name, preset->keys));
    for (int i = 0; preset->keys[i]; i++)
        TRY(run_require(entry, entry_name, preset->keys[i]));
    for (int i = 1; preset->keys[i]; i++)
        TRY(run_number(entry, preset->keys[i], ANY_NUMBER, 1, &given[i - 1]));
    return run_blame(entry, preset->derive(given, add_set(table)));
}

/* Pair Coeffs, which is what write_data gives by default, loses the unlike pairs. */
static leyden_status require_unlike_pairs(const run_reader *reader, const pair_preset *preset,
                                          const pair_coefficients *table)
{
    const int size = reader->num_rows, *sets = table->set_of_pair;
    char names[2][TYPE_NAME_SIZE];
    for (int row = 0; row < size; row++)
        for (int column = row + 1; column < size; column++)
            if (sets[row * size + row] && sets[column * size + column] &&
                !sets[row * size + column])
                return FAIL_AT(
                    run_key(reader->root, "structure"), LEYDEN_ERROR_MODEL,
                    "%s has only the like pairs of style %s, which has no mixing rule: give types "
                    "%s and %s their coefficients under \"pair_expressions: {preset: %s, "
                    "coefficients: ...}\", or use LAMMPS's \"write_data FILE pair ij\"",
                    reader->structure_name, preset->lammps_style,
                    run_name_row(reader, row, names[0]), run_name_row(reader, column, names[1]),
                    preset->name);
    return LEYDEN_SUCCESS;
}

leyden_status run_read_preset(run_reader *reader, const tree_node *entry, const pair_preset *preset,
                              bool takes_structure, pair_coefficients *table)
{
    const structure *cell = &reader->cell;
    const tree_node *list = run_value(entry, "coefficients");
    TRY(create_table(reader, cell->num_pairs + run_num_items(list), preset->constants, table));
    for (int i = 0; takes_structure && i < cell->num_pairs; i++) {
        memcpy(add_set(table), cell->pairs[i].constants, table->num_names * sizeof(double));
        if (cell->pairs[i].preset == preset)
            run_mark_pair(reader, cell->pairs[i].types, table->num_sets, table->set_of_pair);
    }
    const int num_structure_sets = table->num_sets;
    for (int i = 0; i < run_num_items(list); i++) {
        TRY(read_preset_set(run_item(list, i), preset, table));
        TRY(run_mark_pairs(reader, run_item(list, i), table->num_sets, table->set_of_pair));
    }
    run_note_own_law(reader, OWN_EXPRESSION, table->set_of_pair, num_structure_sets);
    if (table->num_sets == 0)
        return FAIL_AT(entry, LEYDEN_ERROR_FILE, "the preset %s needs \"coefficients\"",
                       preset->name);
    return takes_structure && !cell->has_unlike_pairs ? require_unlike_pairs(reader, preset, table)
                                                      : LEYDEN_SUCCESS;
}

/* ---- Tables ---- */

#define TABLE_NAME "leyden_table_%d"
#define BOTH_ROWS "leyden_row1, leyden_row2"

enum { DEFINITION_SIZE = MAX_NAME_LENGTH + 96 };

typedef struct binding {
    run_reader *reader;
    const pair_coefficients *table;
    int expression;
    double *values; /* by pair */
    char *definitions;
    size_t length;
    int marker; /* a table that is zero for just the pairs that are not listed, or -1 */
} binding;

/* A value that all pairs share becomes a constant. Past the last name, a listed pair has 1. */
static leyden_status define(binding *work, int index, const char *name)
{
    const pair_coefficients *table = work->table;
    const bool is_flag = index == table->num_names;
    const int size = work->reader->num_rows;
    double shared = NAN;
    bool varies = is_flag, has_zero = false;
    for (int pair = 0; pair < size * size; pair++) {
        const int set = table->set_of_pair[pair];
        work->values[pair] = 0;
        if (set == 0)
            continue;
        const double value = work->values[pair] =
            is_flag ? 1 : table->sets[(size_t)(set - 1) * table->num_names + index];
        varies |= !isnan(shared) && value != shared;
        has_zero |= fabs(value) < FLT_MIN;
        shared = value;
    }
    if (varies && !has_zero && work->marker < 0)
        work->marker = index;
    shared = isnan(shared) ? 0 : shared;

    char function[32];
    (void)snprintf(function, sizeof function, TABLE_NAME, index);
    work->length += snprintf(work->definitions + work->length, DEFINITION_SIZE, "; %s = %s(%s)",
                             name, function, varies ? BOTH_ROWS : "0");
    return leyden_model_add_table(work->reader->model, work->expression, function,
                                  varies ? size : 1, varies ? size : 0,
                                  varies ? work->values : &shared);
}

static leyden_status give_rows(const binding *work)
{
    const structure *cell = &work->reader->cell;
    double *rows = run_allocate(work->reader, cell->num_atoms, sizeof *rows);
    if (!rows)
        return LEYDEN_ERROR_MEMORY;
    for (int atom = 0; atom < cell->num_atoms; atom++)
        rows[atom] = work->reader->row_of_type[cell->atoms[atom].type];
    return leyden_model_set_atom_parameter(work->reader->model, work->expression, "leyden_row",
                                           rows);
}

static leyden_status surround_energy(const binding *work, const char *before, const char *after)
{
    char **energy = &work->reader->model->expressions[work->expression].energy;
    const size_t size = strlen(before) + strlen(*energy) + strlen(after) + 1;
    char *text = malloc(size);
    if (!text)
        return OUT_OF_MEMORY;
    (void)snprintf(text, size, "%s%s%s", before, *energy, after);
    free(*energy);
    *energy = text;
    return LEYDEN_SUCCESS;
}

leyden_status run_bind_coefficients(run_reader *reader, const pair_coefficients *table)
{
    const int num_pairs = reader->num_rows * reader->num_rows;
    binding work = {.reader = reader,
                    .table = table,
                    .marker = -1,
                    .expression = reader->model->num_expressions - 1,
                    .values = run_allocate(reader, num_pairs, sizeof(double)),
                    .definitions = run_allocate(reader, table->num_names + 2, DEFINITION_SIZE)};
    if (!work.values || !work.definitions)
        return LEYDEN_ERROR_MEMORY;
    bool lists_all = true;
    for (int pair = 0; pair < num_pairs; pair++)
        lists_all &= table->set_of_pair[pair] > 0;
    work.definitions[work.length++] = '\n'; /* where a message stops quoting */
    TRY(give_rows(&work));
    for (int i = 0; i < table->num_names; i++)
        TRY(define(&work, i, table->names[i]));
    if (!lists_all && work.marker < 0)
        TRY(define(&work, table->num_names, "leyden_listed"));
    TRY(surround_energy(&work, "", work.definitions));

    /* Checked before anything precedes it, so that columns are the user's. */
    TRY(model_check_expression(reader->model, work.expression));
    if (lists_all)
        return LEYDEN_SUCCESS;
    char choice[DEFINITION_SIZE];
    (void)snprintf(
        choice, sizeof choice,
        "select(" TABLE_NAME "(" BOTH_ROWS "), leyden_energy, 0); leyden_energy = ", work.marker);
    return surround_energy(&work, choice, "");
}
