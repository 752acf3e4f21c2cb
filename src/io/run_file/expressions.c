/* A run file's global parameters, pair expressions, and gyration groups with their expressions. */
#include "expression/parser.h"
#include "io/run_file/reader.h"
#include "model/expression_study.h"

#include <string.h>

leyden_status run_read_parameters(run_reader *reader)
{
    const tree_node *map = run_value(reader->root, "parameters");
    TRY(run_check_map(map, "parameters", NULL));
    for (int i = 0; map && i < map->count; i++) {
        const tree_node *name = map->keys[i];
        double value = 0;
        TRY(run_blame(name, check_name("a parameter", name->text)));
        TRY(run_node_number(map->items[i], name->text, ANY_NUMBER, &value));
        TRY(run_blame(name, leyden_model_set_parameter(reader->model, name->text, value)));
    }
    return LEYDEN_SUCCESS;
}

/* ---- What both kinds of expression have. Each step works on the model's latest. ---- */

static int latest(const run_reader *reader)
{
    return reader->model->num_expressions - 1;
}

static leyden_status check_text(const tree_node *energy)
{
    if (!*energy->text)
        return FAIL_AT(energy, LEYDEN_ERROR_FILE,
                       "energy must be an expression, such as \"k * (r - 2)^2\"");
    return LEYDEN_SUCCESS;
}

static leyden_status read_spline(run_reader *reader, const tree_node *name, const tree_node *map)
{
    static const char *const keys[] = {"range", "values", "periodic", NULL};
    TRY(run_check_map(map, "a spline", keys));
    TRY(run_require(map, "a spline", "range"));
    TRY(run_require(map, "a spline", "values"));
    const tree_node *ends = run_value(map, "range"), *list = run_value(map, "values");
    if (run_num_items(ends) != 2)
        return FAIL_AT(ends, LEYDEN_ERROR_FILE, "a spline's range must be a list: [low, high]");
    double range[2] = {0}, *values = run_allocate(reader, run_num_items(list), sizeof *values);
    if (!values)
        return LEYDEN_ERROR_MEMORY;
    bool is_periodic = false;
    TRY(run_switch(map, "periodic", &is_periodic));
    for (int end = 0; end < 2; end++)
        TRY(run_node_number(run_item(ends, end), "an end of a range", ANY_NUMBER, &range[end]));
    for (int i = 0; i < run_num_items(list); i++)
        TRY(run_node_number(run_item(list, i), "a spline's value", ANY_NUMBER, &values[i]));
    return run_blame(name, leyden_model_add_spline(reader->model, latest(reader), name->text,
                                                   run_num_items(list), values, range[0], range[1],
                                                   is_periodic));
}

static leyden_status read_units_and_splines(run_reader *reader, const tree_node *entry)
{
    const tree_node *splines = run_value(entry, "splines");
    TRY(run_check_map(splines, "splines", NULL));
    for (int i = 0; splines && i < splines->count; i++)
        TRY(read_spline(reader, splines->keys[i], splines->items[i]));
    return leyden_model_set_expression_units(reader->model, latest(reader), reader->units.length,
                                             reader->units.energy);
}

/* ---- Pairs ---- */

static leyden_status read_atom_parameter(run_reader *reader, const tree_node *name,
                                         const tree_node *map)
{
    const structure *cell = &reader->cell;
    const tree_node **nodes = NULL;
    TRY(run_blame(name, check_name("a parameter", name->text)));
    TRY(run_values_by_type(reader, map, name->text, &nodes));
    double *by_row = run_allocate(reader, reader->num_rows, sizeof *by_row);
    double *by_atom = run_allocate(reader, cell->num_atoms, sizeof *by_atom);
    if (!by_row || !by_atom)
        return LEYDEN_ERROR_MEMORY;
    for (int row = 0; row < reader->num_rows; row++) {
        const tree_node *node = nodes[reader->type_of_row[row]];
        char type[TYPE_NAME_SIZE];
        if (!node)
            return FAIL_AT(name, LEYDEN_ERROR_MODEL,
                           "the parameter \"%s\" has no value for type %s", name->text,
                           run_name_row(reader, row, type));
        TRY(run_node_number(node, name->text, ANY_NUMBER, &by_row[row]));
    }
    for (int atom = 0; atom < cell->num_atoms; atom++)
        by_atom[atom] = by_row[reader->row_of_type[cell->atoms[atom].type]];
    return run_blame(
        name, leyden_model_set_atom_parameter(reader->model, latest(reader), name->text, by_atom));
}

/* `cutoff` holds unless the entry has one. */
static leyden_status read_settings(run_reader *reader, const tree_node *entry, double cutoff)
{
    leyden_model *model = reader->model;
    double distance = -1;
    bool shift = false, tail = false;
    TRY(run_number(entry, "cutoff", POSITIVE, reader->units.length, &cutoff));
    TRY(run_number(entry, "switching_distance", NOT_NEGATIVE, reader->units.length, &distance));
    TRY(run_switch(entry, "shift", &shift));
    TRY(run_switch(entry, "tail", &tail));
    TRY(leyden_model_set_expression_cutoff(model, latest(reader), cutoff, distance));
    TRY(leyden_model_set_expression_shift(model, latest(reader), shift));
    TRY(leyden_model_set_expression_correction(model, latest(reader), tail));
    return read_units_and_splines(reader, entry);
}

/* A context would find a tail that diverges too, but could not name the line. */
static leyden_status check_tail(const run_reader *reader)
{
    if (!reader->model->expressions[latest(reader)].has_correction)
        return LEYDEN_SUCCESS;
    expression_study study;
    leyden_status status = study_open(reader->model, latest(reader), &study);
    if (status == LEYDEN_SUCCESS)
        status = integrate_tail(&study);
    study_close(&study);
    return status;
}

static leyden_status read_own_law(run_reader *reader, const tree_node *entry)
{
    const tree_node *energy = run_value(entry, "energy"),
                    *by_atom = run_value(entry, "atom_parameters");
    if (!energy)
        return FAIL_AT(entry, LEYDEN_ERROR_FILE,
                       "a pair expression needs the key \"energy\" or \"preset\"");
    TRY(check_text(energy));
    TRY(run_blame(energy, leyden_model_add_pair_expression(reader->model, energy->text)));
    TRY(read_settings(reader, entry, 0));
    TRY(run_check_map(by_atom, "atom_parameters", NULL));
    for (int i = 0; by_atom && i < by_atom->count; i++)
        TRY(read_atom_parameter(reader, by_atom->keys[i], by_atom->items[i]));
    if (run_key(entry, "coefficients")) {
        pair_coefficients table;
        TRY(run_read_coefficients(reader, entry, &table));
        TRY(run_blame(energy, run_bind_coefficients(reader, &table)));
    } else {
        run_note_own_law(reader, OWN_EXPRESSION, NULL, 0);
        TRY(run_blame(energy, model_check_expression(reader->model, latest(reader))));
    }
    return run_blame(run_key(entry, "tail"), check_tail(reader));
}

/* The entry is NULL for a law that only the structure has. */
static leyden_status add_preset(run_reader *reader, const tree_node *entry,
                                const pair_preset *preset, bool takes_structure)
{
    leyden_model *model = reader->model;
    pair_coefficients table;
    TRY(run_read_preset(reader, entry, preset, takes_structure, &table));
    double cutoff = 0;
    if (takes_structure)
        TRY(run_take_structure_pairs(reader, preset, entry, table.set_of_pair, &cutoff));
    TRY(leyden_model_add_pair_expression(model, preset->energy));
    TRY(read_settings(reader, entry, cutoff));
    TRY(run_blame(entry ? entry : run_key(reader->root, "structure"),
                  run_bind_coefficients(reader, &table)));
    return run_blame(run_key(entry, "tail"), check_tail(reader));
}

/* The first entry of a preset takes what the structure has of it. */
static leyden_status read_pair_entry(run_reader *reader, const tree_node *entry,
                                     bool is_waiting[NUM_PRESETS])
{
    static const char *const keys[] = {
        "energy", "preset", "coefficients", "atom_parameters",    "splines",
        "cutoff", "shift",  "tail",         "switching_distance", NULL};
    const char *names[NUM_PRESETS + 1] = {NULL};
    for (int i = 0; i < NUM_PRESETS; i++)
        names[i] = pair_presets[i].name;
    int preset = -1;
    TRY(run_check_map(entry, "a pair expression", keys));
    TRY(run_choice(entry, "preset", names, &preset));
    if (preset < 0)
        return read_own_law(reader, entry);
    TRY(run_exclude(entry, "preset", "energy"));
    TRY(run_exclude(entry, "preset", "atom_parameters"));
    TRY(run_exclude(entry, "preset", "splines"));
    const bool takes_structure = is_waiting[preset];
    is_waiting[preset] = false;
    return add_preset(reader, entry, &pair_presets[preset], takes_structure);
}

leyden_status run_read_pair_expressions(run_reader *reader)
{
    const tree_node *list = run_value(reader->root, "pair_expressions");
    bool is_waiting[NUM_PRESETS] = {false};
    for (int i = 0; i < reader->cell.num_pairs; i++)
        if (reader->cell.pairs[i].preset)
            is_waiting[reader->cell.pairs[i].preset - pair_presets] = true;
    for (int i = 0; i < run_num_items(list); i++)
        TRY(read_pair_entry(reader, run_item(list, i), is_waiting));
    for (int i = 0; i < NUM_PRESETS; i++)
        if (is_waiting[i])
            TRY(add_preset(reader, NULL, &pair_presets[i], true));
    return LEYDEN_SUCCESS;
}

/* ---- Radii of gyration ---- */

typedef struct named_radii {
    int count, groups[MAX_EXPRESSION_NAMES];
    const char *names[MAX_EXPRESSION_NAMES];
} named_radii;

static leyden_status name_radius(const run_reader *reader, const tree_node *name, int group,
                                 named_radii *radii)
{
    TRY(run_blame(name, check_name("a radius of gyration", name->text)));
    bool is_taken = model_find_parameter(reader->model, name->text) >= 0;
    for (int i = 0; i < radii->count; i++)
        is_taken |= strcmp(radii->names[i], name->text) == 0;
    if (is_taken)
        return FAIL_AT(name, LEYDEN_ERROR_MODEL,
                       "\"%s\" already names a parameter or another gyration group", name->text);
    if (radii->count == MAX_EXPRESSION_NAMES)
        return FAIL_AT(name, LEYDEN_ERROR_MODEL, "at most %d gyration groups may have names",
                       MAX_EXPRESSION_NAMES);
    radii->names[radii->count] = name->text;
    radii->groups[radii->count++] = group;
    return LEYDEN_SUCCESS;
}

static leyden_status read_gyration_groups(run_reader *reader, named_radii *radii)
{
    static const char *const keys[] = {SELECTION_KEYS, "name", "strength", NULL};
    const tree_node *list = run_value(reader->root, "gyration");
    int *atoms = run_allocate(reader, reader->cell.num_atoms, sizeof *atoms);
    if (!atoms)
        return LEYDEN_ERROR_MEMORY;
    for (int i = 0; i < run_num_items(list); i++) {
        const tree_node *map = run_item(list, i);
        double strength = 0;
        int count = 0;
        TRY(run_check_map(map, "a gyration group", keys));
        TRY(run_number(map, "strength", ANY_NUMBER, reader->units.energy / reader->units.length,
                       &strength));
        TRY(run_select(reader, map, "a gyration group", atoms, &count));
        TRY(run_blame(map, leyden_model_add_gyration_group(reader->model, count, atoms, strength)));
        if (run_key(map, "name"))
            TRY(name_radius(reader, run_value(map, "name"), i, radii));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status read_gyration_entry(run_reader *reader, const tree_node *entry,
                                         const named_radii *radii)
{
    static const char *const keys[] = {"energy", "splines", NULL};
    TRY(run_check_map(entry, "a gyration expression", keys));
    TRY(run_require(entry, "a gyration expression", "energy"));
    const tree_node *energy = run_value(entry, "energy");
    TRY(check_text(energy));
    if (radii->count == 0)
        return FAIL_AT(
            energy, LEYDEN_ERROR_MODEL,
            "a gyration expression needs a group under \"gyration\" that has a \"name\"");
    TRY(run_blame(energy,
                  leyden_model_add_gyration_expression(reader->model, energy->text, radii->count,
                                                       radii->names, radii->groups)));
    TRY(read_units_and_splines(reader, entry));
    return run_blame(energy, model_check_expression(reader->model, latest(reader)));
}

leyden_status run_read_gyration(run_reader *reader)
{
    const tree_node *list = run_value(reader->root, "gyration_expressions");
    named_radii radii = {0};
    TRY(read_gyration_groups(reader, &radii));
    for (int i = 0; i < run_num_items(list); i++)
        TRY(read_gyration_entry(reader, run_item(list, i), &radii));
    return LEYDEN_SUCCESS;
}
