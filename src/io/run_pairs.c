/* A run file's Lennard-Jones: coefficients by pair of types, mixing, and the cutoff's treatment. */
#include "io/run_reader.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* Has a row for each type that has atoms. */
typedef struct pair_table {
    int size;
    int *row_of_type; /* -1 for the others */
    int *type_of_row;
    double *epsilons, *sigmas;
    bool *is_given;
} pair_table;

enum { NO_MIXING = -1, NAME_SIZE = 80 };

static leyden_status create_table(run_reader *reader, pair_table *table)
{
    const structure *cell = &reader->cell;
    table->row_of_type = run_allocate(reader, cell->atom_types.count, sizeof(int));
    table->type_of_row = run_allocate(reader, cell->atom_types.count, sizeof(int));
    if (!table->row_of_type || !table->type_of_row)
        return LEYDEN_ERROR_MEMORY;
    bool has_atoms[MAX_TYPES] = {false};
    for (int atom = 0; atom < cell->num_atoms; atom++)
        has_atoms[cell->atoms[atom].type] = true;
    for (int type = 0; type < cell->atom_types.count; type++) {
        table->row_of_type[type] = has_atoms[type] ? table->size : -1;
        if (has_atoms[type])
            table->type_of_row[table->size++] = type;
    }
    const size_t entries = (size_t)table->size * table->size;
    table->epsilons = run_allocate(reader, entries, sizeof(double));
    table->sigmas = run_allocate(reader, entries, sizeof(double));
    table->is_given = run_allocate(reader, entries, sizeof(bool));
    return table->epsilons && table->sigmas && table->is_given ? LEYDEN_SUCCESS
                                                               : LEYDEN_ERROR_MEMORY;
}

static void give_pair(pair_table *table, int first_type, int second_type, double epsilon,
                      double sigma)
{
    const int rows[2] = {table->row_of_type[first_type], table->row_of_type[second_type]};
    for (int i = 0; i < 2 && rows[0] >= 0 && rows[1] >= 0; i++) {
        const int entry = rows[i] * table->size + rows[1 - i];
        table->epsilons[entry] = epsilon;
        table->sigmas[entry] = sigma;
        table->is_given[entry] = true;
    }
}

static leyden_status take_structure_pairs(run_reader *reader, pair_table *table)
{
    const double cutoff = model_lennard_jones_cutoff(reader->model);
    double other_cutoff = 0;
    for (int i = 0; i < reader->cell.num_pairs; i++) {
        const structure_pair *pair = &reader->cell.pairs[i];
        give_pair(table, pair->types[0], pair->types[1], pair->epsilon, pair->sigma);
        if (pair->cutoff > 0 && pair->epsilon > 0 && fabs(pair->cutoff - cutoff) > 1e-5 * cutoff)
            other_cutoff = pair->cutoff;
    }
    if (other_cutoff == 0)
        return LEYDEN_SUCCESS;
    return model_add_warning(reader->model,
                             "%s gives a pair the cutoff %g, but leyden ends Lennard-Jones at the "
                             "run file's, %g, for all pairs",
                             reader->structure_name, other_cutoff / reader->units.length,
                             cutoff / reader->units.length);
}

static leyden_status read_entry(const run_reader *reader, const tree_node *entry, pair_table *table)
{
    static const char *const keys[] = {"types", "epsilon", "sigma", NULL};
    const char *what = "an entry of pair_coefficients";
    TRY(run_check_map(entry, what, keys));
    for (int i = 0; keys[i]; i++)
        TRY(run_require(entry, what, keys[i]));
    double epsilon = 0, sigma = 0;
    TRY(run_number(entry, "epsilon", NOT_NEGATIVE, reader->units.energy, &epsilon));
    TRY(run_number(entry, "sigma", NOT_NEGATIVE, reader->units.length, &sigma));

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
                give_pair(table, first, second, epsilon, sigma);
    return LEYDEN_SUCCESS;
}

static void mix(const pair_table *table, int row, int column, int mixing, double *epsilon,
                double *sigma)
{
    const int first = row * (table->size + 1), second = column * (table->size + 1);
    *epsilon = sqrt(table->epsilons[first] * table->epsilons[second]);
    *sigma = mixing == LEYDEN_MIXING_GEOMETRIC ? sqrt(table->sigmas[first] * table->sigmas[second])
                                               : (table->sigmas[first] + table->sigmas[second]) / 2;
}

/* Up to the rounding of a change of units. */
static bool is_equal(double a, double b)
{
    return fabs(a - b) <= 8 * DBL_EPSILON * fmax(a, b);
}

static bool is_mixed(const pair_table *table, int row, int column, int mixing)
{
    const int entry = row * table->size + column;
    double epsilon, sigma;
    mix(table, row, column, mixing, &epsilon, &sigma);
    if (table->epsilons[entry] == 0 || table->sigmas[entry] == 0)
        return epsilon == 0 || sigma == 0;
    return is_equal(epsilon, table->epsilons[entry]) && is_equal(sigma, table->sigmas[entry]);
}

static const char *name_row(const run_reader *reader, const pair_table *table, int row,
                            char name[NAME_SIZE])
{
    const int type = table->type_of_row[row];
    const char *label = reader->cell.atom_types.labels[type];
    if (label)
        return label;
    (void)snprintf(name, NAME_SIZE, "%d", type + 1);
    return name;
}

static leyden_status complete_table(const run_reader *reader, int mixing, pair_table *table)
{
    const tree_node *place = run_key(reader->root, "pair_coefficients");
    place = place ? place : run_key(reader->root, "structure");
    char names[2][NAME_SIZE];
    for (int row = 0; row < table->size; row++) {
        const char *name = name_row(reader, table, row, names[0]);
        if (!table->is_given[row * (table->size + 1)])
            return FAIL_AT(place, LEYDEN_ERROR_MODEL,
                           "type %s has no pair coefficients in %s or here: add {types: [%s], "
                           "epsilon: ..., sigma: ...} to pair_coefficients",
                           name, reader->structure_name, name);
    }
    for (int entry = 0; entry < table->size * table->size; entry++) {
        const int row = entry / table->size, column = entry % table->size;
        if (table->is_given[entry])
            continue;
        mix(table, row, column, mixing, &table->epsilons[entry], &table->sigmas[entry]);
        if (mixing == NO_MIXING && !is_mixed(table, row, column, LEYDEN_MIXING_GEOMETRIC))
            return FAIL_AT(
                place, LEYDEN_ERROR_MODEL,
                "types %s and %s have no pair coefficients, and there is no mixing rule: "
                "add \"mixing: geometric\" (LAMMPS's default for lj/cut) or \"mixing: "
                "arithmetic\"",
                name_row(reader, table, row, names[0]), name_row(reader, table, column, names[1]));
    }
    return LEYDEN_SUCCESS;
}

static bool follows_rule(const pair_table *table, int mixing)
{
    for (int row = 0; row < table->size; row++)
        for (int column = 0; column < row; column++)
            if (!is_mixed(table, row, column, mixing))
                return false;
    return true;
}

static leyden_status set_by_atom(run_reader *reader, const pair_table *table, leyden_mixing mixing)
{
    const structure *cell = &reader->cell;
    double *sigmas = run_allocate(reader, cell->num_atoms, sizeof *sigmas);
    double *epsilons = run_allocate(reader, cell->num_atoms, sizeof *epsilons);
    if (!sigmas || !epsilons)
        return LEYDEN_ERROR_MEMORY;
    for (int atom = 0; atom < cell->num_atoms; atom++) {
        const int entry = table->row_of_type[cell->atoms[atom].type] * (table->size + 1);
        sigmas[atom] = table->sigmas[entry];
        epsilons[atom] = table->epsilons[entry];
    }
    TRY(leyden_model_set_mixing(reader->model, mixing));
    return leyden_model_set_lennard_jones(reader->model, sigmas, epsilons);
}

/* Coefficients by atom are faster than a table, so any rule that gives the table is used. */
static leyden_status set_coefficients(run_reader *reader, const pair_table *table, int mixing)
{
    const leyden_mixing rules[] = {mixing == NO_MIXING ? LEYDEN_MIXING_ARITHMETIC : mixing,
                                   LEYDEN_MIXING_ARITHMETIC, LEYDEN_MIXING_GEOMETRIC};
    for (int i = 0; i < 3; i++)
        if (follows_rule(table, rules[i]))
            return set_by_atom(reader, table, rules[i]);

    int *rows = run_allocate(reader, reader->cell.num_atoms, sizeof *rows);
    if (!rows)
        return LEYDEN_ERROR_MEMORY;
    for (int atom = 0; atom < reader->cell.num_atoms; atom++)
        rows[atom] = table->row_of_type[reader->cell.atoms[atom].type];
    return leyden_model_set_pair_table(reader->model, table->size, rows, table->sigmas,
                                       table->epsilons);
}

static leyden_status read_cutoff_treatment(const run_reader *reader)
{
    static const char *const keys[] = {"cutoff", "shift", "tail", "switching_distance", NULL};
    const tree_node *map = run_value(reader->root, "lennard_jones");
    leyden_model *model = reader->model;
    double cutoff = 0, distance = -1;
    bool shift = false, tail = false;
    TRY(run_check_map(map, "lennard_jones", keys));
    TRY(run_number(map, "cutoff", POSITIVE, reader->units.length, &cutoff));
    TRY(run_number(map, "switching_distance", NOT_NEGATIVE, reader->units.length, &distance));
    TRY(run_switch(map, "shift", &shift));
    TRY(run_switch(map, "tail", &tail));
    TRY(run_blame(map, leyden_model_set_lennard_jones_cutoff(model, cutoff)));
    TRY(run_blame(map, leyden_model_set_switching_distance(model, distance)));
    TRY(leyden_model_set_lennard_jones_shift(model, shift));
    TRY(leyden_model_set_dispersion_correction(model, tail));
    return LEYDEN_SUCCESS;
}

leyden_status run_read_pairs(run_reader *reader)
{
    static const char *const rules[] = {
        [LEYDEN_MIXING_ARITHMETIC] = "arithmetic", [LEYDEN_MIXING_GEOMETRIC] = "geometric", NULL};
    const tree_node *entries = run_value(reader->root, "pair_coefficients");
    int mixing = NO_MIXING;
    pair_table table = {0};
    TRY(run_choice(reader->root, "mixing", rules, &mixing));
    TRY(read_cutoff_treatment(reader));
    TRY(create_table(reader, &table));
    TRY(take_structure_pairs(reader, &table));
    for (int i = 0; i < run_num_items(entries); i++)
        TRY(read_entry(reader, run_item(entries, i), &table));
    TRY(complete_table(reader, mixing, &table));
    return run_blame(reader->root, set_coefficients(reader, &table, mixing));
}
