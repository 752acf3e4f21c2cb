/* The state of reading a run file, and the steps that each turn some of its keys into the model. */
#ifndef LEYDEN_IO_RUN_FILE_READER_H
#define LEYDEN_IO_RUN_FILE_READER_H

#include "io/model_file.h"
#include "io/run_file/values.h"
#include "io/structure.h"
#include "model/model.h"

/* The keys of a selection, for the key lists of the maps that are one. */
#define SELECTION_KEYS "types", "molecules", "ids", "region", "groups"

enum { OWN_LENNARD_JONES = 1, OWN_EXPRESSION = 2 };

/* Who is bonded to whom. Atom i's bonds are links[starts[i]] to links[starts[i + 1] - 1]. */
typedef struct bond_graph {
    int num_atoms;
    size_t *starts;
    struct bond_link {
        int atom, type;
    } * links;
} bond_graph;

/* Free the graph after a failure too. */
leyden_status bond_graph_create(const structure *cell, bond_graph *graph);
void bond_graph_free(bond_graph *graph);

/* Gives the model an exclusion or a scaled pair for each pair whose shortest path has one, two or
 * three bonds, unless both its weights are 1. */
leyden_status bond_graph_weigh_pairs(const bond_graph *graph, const double coulomb_weights[3],
                                     const double lennard_jones_weights[3], leyden_model *model);

typedef struct run_reader {
    const tree_node *root;
    unit_system units;
    const char *structure_name; /* as the run file gives it */
    const char *structure_path;
    structure cell;
    bond_graph bonds;
    leyden_model *model;

    /* Tables by pair of types have a row for each type that has atoms. */
    int num_rows;
    int *row_of_type; /* -1 for the others */
    int *type_of_row;
    unsigned char *own_laws; /* by pair: which of the laws below the run file gives it */

    int num_groups;
    bool **groups; /* by atom, for the entries under "groups" that have been read */
    host_groups host_groups;

    struct run_allocation *allocations;
} run_reader;

/* Zeros that live until the reading ends. NULL, with the error message set, if there is no room. */
void *run_allocate(run_reader *reader, size_t count, size_t size);

/* ---- Selections ---- */

/* Marks the types that a number, range, label or * names. One that names none is an error. */
leyden_status run_mark_types(const run_reader *reader, const tree_node *word, bool *by_type);

/* Reads a map from types to values, which may be NULL: gives each type's node, or NULL. */
leyden_status run_values_by_type(run_reader *reader, const tree_node *map, const char *what,
                                 const tree_node ***by_type);

leyden_status run_read_groups(run_reader *reader);

/* Lists the atoms that the map's SELECTION_KEYS select, in `atoms`, which has room for all. To
 * select none is an error, in which `what` names the map. */
leyden_status run_select(const run_reader *reader, const tree_node *map, const char *what,
                         int *atoms, int *count);

/* ---- Pairs of types ---- */

enum { TYPE_NAME_SIZE = 16 };

leyden_status run_number_rows(run_reader *reader);

/* The label of a row's type, or else its number. */
const char *run_name_row(const run_reader *reader, int row, char name[TYPE_NAME_SIZE]);

/* Writes `mark` at both places of a pair of types in a table, if both types have atoms. */
void run_mark_pair(const run_reader *reader, const int types[2], int mark, int *by_pair);

/* The same for each pair that an entry's "types" name: one word for like pairs, or two. */
leyden_status run_mark_pairs(const run_reader *reader, const tree_node *entry, int mark,
                             int *by_pair);

/* In a table by pair; -1 if a type has no atoms. */
int run_place_of_pair(const run_reader *reader, const int types[2]);

/* Whether pair_coefficients has the pair, or both like pairs to mix it from. */
bool run_gives_lennard_jones(const run_reader *reader, const int types[2]);

/* Notes a law for the pairs whose marks are above `least`, or for all if `by_pair` is NULL. */
void run_note_own_law(const run_reader *reader, int law, const int *by_pair, int least);

/* ---- An expression's coefficients by pair of types ---- */

typedef struct pair_coefficients {
    int num_names, num_sets;
    const char *const *names;
    double *sets;     /* a value for each name, set after set */
    int *set_of_pair; /* by row and column, from 1; 0 where the pair is not listed */
} pair_coefficients;

/* Reads an entry's "coefficients", under names of the user's own. */
leyden_status run_read_coefficients(run_reader *reader, const tree_node *entry,
                                    pair_coefficients *table);

/* The same for a preset's constants. The entry may be NULL, and overrides the structure's,
 * whose pairs are then the first sets, each at its own index. */
leyden_status run_read_preset(run_reader *reader, const tree_node *entry, const pair_preset *preset,
                              bool takes_structure, pair_coefficients *table);

/* Defines the names in the model's latest expression, checks it, and makes it zero for pairs that
 * are not listed. Its messages lack file and line. */
leyden_status run_bind_coefficients(run_reader *reader, const pair_coefficients *table);

/* ---- What the structure says of itself, against the run file ---- */

leyden_status run_check_length_unit(const run_reader *reader);

/* For a structure some of whose coefficients count. Those are its only energies. */
leyden_status run_check_energy_unit(const run_reader *reader);

/* Checks the structure's pairs of one law (NULL for Lennard-Jones) that the run file leaves in
 * force.
 * @param settings  the run file's map for that law, or NULL
 * @param by_pair   counts the structure's pairs from 1, and has other marks for the run file's
 * @param cutoff    receives the one that those pairs share, if it is theirs to set; else 0 */
leyden_status run_take_structure_pairs(const run_reader *reader, const pair_preset *law,
                                       const tree_node *settings, const int *by_pair,
                                       double *cutoff);

/* Refuses the pairs that could not be read and that the run file does not replace. */
leyden_status run_check_structure_pairs(const run_reader *reader);

/* ---- Steps ---- */

leyden_status run_read_boundary(const run_reader *reader);

bool run_turns_lennard_jones_off(const run_reader *reader);
leyden_status run_read_pairs(run_reader *reader);

leyden_status run_read_parameters(run_reader *reader);
leyden_status run_read_pair_expressions(run_reader *reader);
leyden_status run_read_gyration(run_reader *reader);

/* Adds the bonds that it implies to the structure and its graph. */
leyden_status run_read_water(run_reader *reader);

leyden_status run_read_electrodes(run_reader *reader);

#endif
