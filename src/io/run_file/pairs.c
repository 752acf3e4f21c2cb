/* A run file's Lennard-Jones: coefficients by pair of types, mixing, and the cutoff's treatment. */
#include "io/run_file/reader.h"

#include "io/text/spelling.h"

#include <float.h>
#include <math.h>

typedef struct pair_table {
    int size;
    double *epsilons, *sigmas;
    int *sources; /* 0 if the pair is not given; else its place among the structure's pairs and then
                     the run file's, from 1 */
} pair_table;

enum { NO_MIXING = -1 };

static leyden_status read_entry(const run_reader *reader, const tree_node *entry,
                                structure_pair *pair)
{
    static const char *const keys[] = {"types", "epsilon", "sigma", NULL};
    const char *what = "an entry of pair_coefficients";
    TRY(run_check_map(entry, what, keys));
    for (int i = 0; keys[i]; i++)
        TRY(run_require(entry, what, keys[i]));
    TRY(run_number(entry, "epsilon", NOT_NEGATIVE, reader->units.energy, &pair->epsilon));
    return run_number(entry, "sigma", NOT_NEGATIVE, reader->units.length, &pair->sigma);
}

/* A pair to which the structure gives another law has an epsilon of zero, as has the entry after
 * the run file's last. */
static leyden_status read_table(run_reader *reader, const tree_node *entries, pair_table *table)
{
    const structure *cell = &reader->cell;
    const size_t count = (size_t)reader->num_rows * reader->num_rows;
    *table = (pair_table){reader->num_rows, run_allocate(reader, count, sizeof(double)),
                          run_allocate(reader, count, sizeof(double)),
                          run_allocate(reader, count, sizeof(int))};
    structure_pair *own = run_allocate(reader, (size_t)run_num_items(entries) + 1, sizeof *own);
    if (!table->epsilons || !table->sigmas || !table->sources || !own)
        return LEYDEN_ERROR_MEMORY;
    for (int i = 0; i < cell->num_pairs; i++)
        run_mark_pair(reader, cell->pairs[i].types, 1 + i, table->sources);
    for (int i = 0; i < run_num_items(entries); i++) {
        TRY(read_entry(reader, run_item(entries, i), &own[i]));
        TRY(run_mark_pairs(reader, run_item(entries, i), 1 + cell->num_pairs + i, table->sources));
    }
    run_note_own_law(reader, OWN_LENNARD_JONES, table->sources, cell->num_pairs);
    for (int i = 0; i < cell->num_unread_pairs; i++)
        if (!run_gives_lennard_jones(reader, cell->unread_pairs[i].types))
            run_mark_pair(reader, cell->unread_pairs[i].types,
                          1 + cell->num_pairs + run_num_items(entries), table->sources);
    for (size_t entry = 0; entry < count; entry++) {
        const int source = table->sources[entry] - 1;
        if (source < 0)
            continue;
        const structure_pair *pair =
            source < cell->num_pairs ? &cell->pairs[source] : &own[source - cell->num_pairs];
        table->epsilons[entry] = pair->epsilon;
        table->sigmas[entry] = pair->sigma;
    }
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

static leyden_status complete_table(const run_reader *reader, int mixing, pair_table *table)
{
    const tree_node *place = run_key(reader->root, "pair_coefficients");
    place = place ? place : run_key(reader->root, "structure");
    char names[2][TYPE_NAME_SIZE];
    for (int row = 0; row < table->size; row++) {
        const char *name = run_name_row(reader, row, names[0]);
        if (!table->sources[row * (table->size + 1)])
            return FAIL_AT(place, LEYDEN_ERROR_MODEL,
                           "type %s has no pair coefficients in %s or here: add {types: [%s], "
                           "epsilon: ..., sigma: ...} to pair_coefficients",
                           name, reader->structure_name, name);
    }
    for (int entry = 0; entry < table->size * table->size; entry++) {
        const int row = entry / table->size, column = entry % table->size;
        if (table->sources[entry])
            continue;
        mix(table, row, column, mixing, &table->epsilons[entry], &table->sigmas[entry]);
        if (mixing == NO_MIXING && !is_mixed(table, row, column, LEYDEN_MIXING_GEOMETRIC))
            return FAIL_AT(
                place, LEYDEN_ERROR_MODEL,
                "types %s and %s have no pair coefficients, and there is no mixing rule: "
                "add \"mixing: geometric\" (LAMMPS's default for lj/cut) or \"mixing: "
                "arithmetic\"",
                run_name_row(reader, row, names[0]), run_name_row(reader, column, names[1]));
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
        const int entry = reader->row_of_type[cell->atoms[atom].type] * (table->size + 1);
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
        rows[atom] = reader->row_of_type[reader->cell.atoms[atom].type];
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

bool run_turns_lennard_jones_off(const run_reader *reader)
{
    static const char *const refusals[] = {"off", "false", "no", NULL};
    const tree_node *settings = run_value(reader->root, "lennard_jones");
    return settings && find_word(settings->text, refusals) >= 0;
}

leyden_status run_read_pairs(run_reader *reader)
{
    static const char *const rules[] = {
        [LEYDEN_MIXING_ARITHMETIC] = "arithmetic", [LEYDEN_MIXING_GEOMETRIC] = "geometric", NULL};
    const tree_node *entries = run_value(reader->root, "pair_coefficients");
    int mixing = NO_MIXING;
    pair_table table;
    TRY(run_choice(reader->root, "mixing", rules, &mixing));
    const tree_node *settings = run_value(reader->root, "lennard_jones");
    if (run_turns_lennard_jones_off(reader))
        return run_num_items(entries) == 0 ? LEYDEN_SUCCESS
                                           : FAIL_AT(settings, LEYDEN_ERROR_MODEL,
                                                     "Lennard-Jones is off, and pair_coefficients "
                                                     "are Lennard-Jones's: remove one of the two");
    TRY(read_cutoff_treatment(reader));
    if (reader->cell.num_pairs == 0 && run_num_items(entries) == 0 &&
        run_num_items(run_value(reader->root, "pair_expressions")) > 0)
        return LEYDEN_SUCCESS;
    TRY(read_table(reader, entries, &table));
    double cutoff = 0;
    TRY(run_take_structure_pairs(reader, NULL, settings, table.sources, &cutoff));
    if (cutoff > 0)
        TRY(leyden_model_set_lennard_jones_cutoff(reader->model, cutoff));
    TRY(complete_table(reader, mixing, &table));
    return run_blame(reader->root, set_coefficients(reader, &table, mixing));
}
