/* Turns a YAML run file and the structure that it names into a model. */
#include "io/elements.h"
#include "io/model_file.h"
#include "io/run_file/reader.h"
#include "io/text/spelling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const top_level_keys[] = {"structure",
                                             "units",
                                             "atom_style",
                                             "cutoff",
                                             "tolerance",
                                             "mixing",
                                             "pair_coefficients",
                                             "lennard_jones",
                                             "special_bonds",
                                             "charges",
                                             "elements",
                                             "boundary",
                                             "boundary_at_origin",
                                             "slab_vacuum",
                                             "external_field",
                                             "groups",
                                             "electrodes",
                                             "wall",
                                             "total_charge",
                                             "symm",
                                             "hardness",
                                             "moving_electrodes",
                                             "solver",
                                             "cg_tolerance",
                                             "thermopotentiostat",
                                             "tip4p",
                                             "gyration",
                                             "parameters",
                                             "pair_expressions",
                                             "gyration_expressions",
                                             NULL};

/* Words from LAMMPS, and keys that belong one level down, for which spelling is a poor guide. */
static const struct {
    const char *key, *advice;
} misplaced_keys[] = {
    {"slab", "boundary: slab"},
    {"ffield", "boundary: finite-field"},
    {"finite_field", "boundary: finite-field"},
    {"algo", "solver"},
    {"neigh_modify", "wall"},
    {"read_data", "structure"},
    {"efield", "external_field"},
    {"pair_style", "pair_expressions: {preset: ...}"},
    {"preset", "pair_expressions: {preset: ...}"},
    {"expressions", "pair_expressions"},
    {"shift", "lennard_jones: {shift: ...}"},
    {"dispersion", "lennard_jones: {tail: ...}"},
    {"switching_distance", "lennard_jones: {switching_distance: ...}"},
};

struct run_allocation {
    struct run_allocation *older;
    void *memory;
};

void *run_allocate(run_reader *reader, size_t count, size_t size)
{
    struct run_allocation *allocation = malloc(sizeof *allocation);
    void *memory = calloc(count ? count : 1, size);
    if (!allocation || !memory) {
        free(memory);
        free(allocation);
        set_error_message("%s: no memory for %zu values", reader->root->path, count);
        return NULL;
    }
    *allocation = (struct run_allocation){reader->allocations, memory};
    reader->allocations = allocation;
    return memory;
}

static void free_allocations(run_reader *reader)
{
    while (reader->allocations) {
        struct run_allocation *allocation = reader->allocations;
        reader->allocations = allocation->older;
        free(allocation->memory);
        free(allocation);
    }
}

static leyden_status check_top_level(const tree_node *root)
{
    if (root->kind != NODE_MAP)
        return FAIL_AT(root, LEYDEN_ERROR_FILE,
                       "this is neither an OpenMM System nor a run file, which is a map of keys "
                       "such as \"structure: cell.data\"");
    for (size_t i = 0; i < sizeof misplaced_keys / sizeof *misplaced_keys; i++) {
        const tree_node *key = run_key(root, misplaced_keys[i].key);
        if (key)
            return FAIL_AT(key, LEYDEN_ERROR_FILE, "unknown key \"%s\"; did you mean \"%s\"?",
                           key->text, misplaced_keys[i].advice);
    }
    TRY(run_check_map(root, "a run file", top_level_keys));
    TRY(run_require(root, "a run file", "structure"));
    return run_require(root, "a run file", "cutoff");
}

static leyden_status read_structure(run_reader *reader)
{
    static const char *const unit_names[] = {"nm", "real", "metal", NULL};
    static const unit_system systems[] = {{1, 1, 1}, {0.1, 4.184, 1e-3}, {0.1, LEYDEN_VOLT, 1}};
    const tree_node *root = reader->root;
    int units = 0, atom_style = -1;
    TRY(run_choice(root, "units", unit_names, &units));
    TRY(run_choice(root, "atom_style", lammps_atom_styles, &atom_style));
    TRY(run_text(root, "structure", &reader->structure_name));
    reader->units = systems[units];

    const char *name = reader->structure_name, *slash = strrchr(root->path, '/');
    const int folder_length = slash && *name != '/' ? (int)(slash + 1 - root->path) : 0;
    const size_t size = folder_length + strlen(name) + 1;
    char *path = run_allocate(reader, size, 1);
    if (!path)
        return LEYDEN_ERROR_MEMORY;
    (void)snprintf(path, size, "%.*s%s", folder_length, root->path, name);
    reader->structure_path = path;

    const leyden_status status = structure_read(path, reader->units, atom_style, &reader->cell);
    struct stat file;
    if (status != LEYDEN_SUCCESS && (stat(path, &file) != 0 || S_ISDIR(file.st_mode)))
        return run_blame(run_value(root, "structure"), status);
    return status;
}

static leyden_status create_model(run_reader *reader)
{
    const structure *cell = &reader->cell;
    double cutoff = 0, tolerance = 0;
    TRY(run_number(reader->root, "cutoff", POSITIVE, reader->units.length, &cutoff));
    TRY(run_number(reader->root, "tolerance", POSITIVE, 1, &tolerance));
    TRY(leyden_model_create(cell->num_atoms, &reader->model));
    leyden_model *model = reader->model;
    model->file_length_unit = reader->units.length;
    TRY(leyden_model_set_periodic(model, true));
    TRY(leyden_model_set_periodic_exceptions(model, true));
    TRY(run_blame(run_key(reader->root, "cutoff"),
                  leyden_model_set_method(model, LEYDEN_METHOD_PME, cutoff)));
    if (tolerance > 0)
        TRY(run_blame(run_key(reader->root, "tolerance"),
                      leyden_model_set_tolerance(model, tolerance)));
    for (int i = 0; i < cell->num_bonds; i++)
        model->stated.bonds += cell->bonds[i].type >= 0;
    for (int i = 0; cell->bonded_terms[i]; i++)
        TRY(model_add_host_force(model, cell->bonded_terms[i]));
    for (int i = 0; i < cell->num_warnings; i++)
        TRY(model_add_warning(model, "%s", cell->warnings[i]));
    model->stated.type_numbers = cell->numbers_types;
    model->stated.charges = run_key(reader->root, "charges") != NULL;
    if (cell->turn.is_needed)
        memcpy(model->stated.axes, cell->turn.axes, sizeof model->stated.axes);
    TRY(model_add_source(model, reader->root->path));
    TRY(model_add_source(model, reader->structure_path));
    return LEYDEN_SUCCESS;
}

static leyden_status set_configuration(run_reader *reader)
{
    const structure *cell = &reader->cell;
    double *positions = run_allocate(reader, cell->num_atoms, 3 * sizeof *positions);
    int64_t *ids = run_allocate(reader, cell->num_atoms, sizeof *ids);
    if (!positions || !ids)
        return LEYDEN_ERROR_MEMORY;
    TRY_RESIZE(reader->model->file_types, cell->num_atoms);
    const int periodic_axes = reader->model->boundary == LEYDEN_BOUNDARY_SLAB ? 2 : 3;
    for (int i = 0; i < cell->num_atoms; i++) {
        double *position = positions + 3 * (size_t)i;
        memcpy(position, cell->atoms[i].position, 3 * sizeof *position);
        for (int vector = 0; vector < periodic_axes; vector++)
            for (int axis = 0; axis < 3; axis++)
                position[axis] += cell->atoms[i].images[vector] * cell->box[3 * vector + axis];
        ids[i] = cell->atoms[i].id;
        reader->model->file_types[i] = cell->atoms[i].type + 1;
    }
    TRY(leyden_model_set_configuration(reader->model, cell->box, positions));
    TRY(leyden_model_set_origin(reader->model, cell->origin));
    return model_set_file_ids(reader->model, ids);
}

static leyden_status read_charges(run_reader *reader)
{
    const structure *cell = &reader->cell;
    const tree_node **values = NULL;
    TRY(run_values_by_type(reader, run_value(reader->root, "charges"), "charges", &values));
    double *by_type = run_allocate(reader, cell->atom_types.count, sizeof *by_type);
    double *charges = run_allocate(reader, cell->num_atoms, sizeof *charges);
    if (!by_type || !charges)
        return LEYDEN_ERROR_MEMORY;
    for (int type = 0; type < cell->atom_types.count; type++)
        if (values[type])
            TRY(run_node_number(values[type], "a charge", ANY_NUMBER, &by_type[type]));

    int uncharged_type = -1;
    for (int i = 0; i < cell->num_atoms; i++) {
        const int type = cell->atoms[i].type;
        if (reader->model->electrode_of[i] >= 0)
            continue;
        charges[i] = values[type] ? by_type[type] : cell->atoms[i].charge;
        if (!values[type] && !cell->has_charges)
            uncharged_type = type;
    }
    if (uncharged_type >= 0)
        TRY(model_add_warning(reader->model,
                              "%s has no charges, and \"charges\" in %s leaves out type %d, so "
                              "its atoms have none",
                              reader->structure_name, reader->root->path, uncharged_type + 1));
    return leyden_model_set_charges(reader->model, charges);
}

static leyden_status read_elements(run_reader *reader)
{
    const structure *cell = &reader->cell;
    const tree_node **values = NULL;
    TRY(run_values_by_type(reader, run_value(reader->root, "elements"), "elements", &values));
    const char **by_type =
        (const char **)run_allocate(reader, cell->atom_types.count, sizeof *by_type);
    const char **by_atom = (const char **)run_allocate(reader, cell->num_atoms, sizeof *by_atom);
    if (!by_type || !by_atom)
        return LEYDEN_ERROR_MEMORY;
    for (int type = 0; type < cell->atom_types.count; type++) {
        const char *guess = element_of_mass(cell->atom_types.values[type]);
        by_type[type] = guess ? guess : cell->atom_types.labels[type];
        if (!values[type])
            continue;
        const char *name = values[type]->text, *symbol = element_of_name(name);
        if (!*name || strpbrk(name, " \t\n\r"))
            return FAIL_AT(values[type], LEYDEN_ERROR_FILE, "an element must be one word");
        by_type[type] = symbol ? symbol : name;
    }
    for (int atom = 0; atom < cell->num_atoms; atom++)
        by_atom[atom] = by_type[cell->atoms[atom].type];
    return model_set_species(reader->model, by_atom);
}

static leyden_status read_special_bonds(const run_reader *reader)
{
    static const char *const keys[] = {"lj", "coulomb", NULL};
    const tree_node *map = run_value(reader->root, "special_bonds");
    double lennard_jones[3] = {0}, coulomb[3] = {0};
    TRY(run_check_map(map, "special_bonds", keys));
    TRY(run_three_numbers(map, "lj", ZERO_TO_ONE, lennard_jones));
    TRY(run_three_numbers(map, "coulomb", ZERO_TO_ONE, coulomb));
    return run_blame(run_key(reader->root, "structure"),
                     bond_graph_weigh_pairs(&reader->bonds, coulomb, lennard_jones, reader->model));
}

static leyden_status read_wall(run_reader *reader)
{
    static const char *const keys[] = {SELECTION_KEYS, NULL};
    const tree_node *map = run_value(reader->root, "wall");
    if (!map)
        return LEYDEN_SUCCESS;
    int *atoms = run_allocate(reader, reader->cell.num_atoms, sizeof *atoms);
    int count = 0;
    if (!atoms)
        return LEYDEN_ERROR_MEMORY;
    TRY(run_check_map(map, "the wall", keys));
    TRY(run_select(reader, map, "the wall", atoms, &count));
    TRY(leyden_model_set_wall(reader->model, count, atoms));
    return run_blame(run_key(reader->root, "wall"), model_check_wall(reader->model));
}

/* The model's messages know no lines. The first of these words in one tells the key at fault. */
static leyden_status validate(const run_reader *reader)
{
    static const struct {
        const char *words, *key;
    } causes[] = {{"thermopotentiostat", "thermopotentiostat"},
                  {"total charge", "total_charge"},
                  {"total charge", "symm"},
                  {"tail", "lennard_jones"},
                  {"external field", "external_field"},
                  {"finite field", "boundary"},
                  {"slab", "boundary"},
                  {"Lennard-Jones", "lennard_jones"},
                  {"switching", "lennard_jones"},
                  {"four-site", "tip4p"},
                  {"virtual site", "tip4p"},
                  {"", "electrodes"},
                  {"", "structure"}};
    const leyden_status status = model_validate(reader->model);
    for (size_t i = 0; status != LEYDEN_SUCCESS && i < sizeof causes / sizeof *causes; i++)
        if (strstr(leyden_error_message(), causes[i].words) && run_key(reader->root, causes[i].key))
            return run_blame(run_key(reader->root, causes[i].key), status);
    return status;
}

static leyden_status build_model(run_reader *reader)
{
    TRY(check_top_level(reader->root));
    TRY(read_structure(reader));
    TRY(create_model(reader));
    TRY(run_check_length_unit(reader));
    TRY(run_read_boundary(reader));
    TRY(run_blame(run_key(reader->root, "structure"), set_configuration(reader)));
    TRY(bond_graph_create(&reader->cell, &reader->bonds));
    TRY(run_read_groups(reader));
    TRY(run_read_electrodes(reader));
    TRY(read_charges(reader));
    TRY(read_wall(reader));
    TRY(read_elements(reader));
    TRY(run_number_rows(reader));
    TRY(run_read_pairs(reader));
    TRY(run_read_parameters(reader));
    TRY(run_read_pair_expressions(reader));
    TRY(run_check_structure_pairs(reader));
    TRY(run_read_water(reader));
    TRY(read_special_bonds(reader));
    TRY(run_read_gyration(reader));
    return validate(reader);
}

leyden_status run_file_read(const char *path, host_groups groups, leyden_model **model)
{
    yaml_tree tree;
    run_reader reader = {.host_groups = groups};
    leyden_status status = yaml_tree_read(path, &tree);
    if (status == LEYDEN_SUCCESS) {
        reader.root = tree.root;
        status = build_model(&reader);
    }
    if (status == LEYDEN_SUCCESS)
        *model = reader.model;
    else
        leyden_model_destroy(reader.model);
    free_allocations(&reader);
    bond_graph_free(&reader.bonds);
    structure_free(&reader.cell);
    yaml_tree_free(&tree);
    return status;
}
