/* A run file's electrodes, and what controls and solves for their charges. */
#include "io/run_file/reader.h"

#include "io/text/spelling.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 128 };

typedef struct electrode_entry {
    const tree_node *map;
    const char *name;     /* NULL for the default */
    char what[NAME_SIZE]; /* for messages */
    double width, thomas_fermi_scale, potential, charge;
    bool charge_is_fixed;
} electrode_entry;

static leyden_status read_name(const leyden_model *model, electrode_entry *entry)
{
    TRY(run_text(entry->map, "name", &entry->name));
    if (!entry->name) {
        (void)snprintf(entry->what, NAME_SIZE, "electrode %d", model->num_electrodes);
        return LEYDEN_SUCCESS;
    }
    (void)snprintf(entry->what, NAME_SIZE, "electrode \"%.100s\"", entry->name);
    for (int i = 0; i < model->num_electrodes; i++)
        if (strcmp(model->electrodes[i].name, entry->name) == 0)
            return FAIL_AT(entry->map, LEYDEN_ERROR_MODEL, "two electrodes are named \"%s\"",
                           entry->name);
    return LEYDEN_SUCCESS;
}

/* Changes only what the map has a key for. */
static leyden_status read_metal(unit_system units, const tree_node *map, double *width,
                                double *scale)
{
    static const char *const keys[] = {"length", "atomic_volume", NULL};
    const tree_node *screening = run_value(map, "thomas_fermi");
    double eta = 0, length = 0, volume = 1;
    TRY(run_exclude(map, "eta", "width"));
    TRY(run_number(map, "eta", POSITIVE, 1, &eta));
    TRY(run_number(map, "width", POSITIVE, units.length, width));
    if (eta > 0)
        *width = units.length / eta;

    TRY(run_check_map(screening, "thomas_fermi", keys));
    for (int i = 0; screening && keys[i]; i++)
        TRY(run_require(screening, "thomas_fermi", keys[i]));
    TRY(run_number(screening, "length", NOT_NEGATIVE, 1, &length));
    TRY(run_number(screening, "atomic_volume", POSITIVE, 1, &volume));
    if (screening)
        *scale = length * length / volume / units.length;
    return LEYDEN_SUCCESS;
}

/* Gives its own values to the atoms of the electrode that a part selects. */
static leyden_status read_part(const run_reader *reader, const tree_node *map, int electrode,
                               int *atoms, double *widths, double *scales)
{
    static const char *const keys[] = {SELECTION_KEYS, "eta", "width", "thomas_fermi", NULL};
    const char *name = reader->model->electrodes[electrode].name;
    double width = -1, scale = -1;
    int count = 0, inside = 0;
    TRY(run_check_map(map, "a part of an electrode", keys));
    TRY(run_select(reader, map, "a part of an electrode", atoms, &count));
    TRY(read_metal(reader->units, map, &width, &scale));
    if (width < 0 && scale < 0)
        return FAIL_AT(map, LEYDEN_ERROR_FILE,
                       "a part of \"%s\" needs \"eta\", \"width\" or \"thomas_fermi\"", name);
    for (const int *atom = atoms; atom < atoms + count; atom++) {
        if (reader->model->electrode_of[*atom] != electrode)
            continue;
        inside++;
        widths[*atom] = width < 0 ? widths[*atom] : width;
        scales[*atom] = scale < 0 ? scales[*atom] : scale;
    }
    if (inside == 0)
        return FAIL_AT(map, LEYDEN_ERROR_MODEL, "a part of \"%s\" selects none of its atoms", name);
    return LEYDEN_SUCCESS;
}

static leyden_status read_parts(run_reader *reader, const tree_node *electrodes, int *atoms)
{
    leyden_model *model = reader->model;
    double *widths = run_allocate(reader, model->num_atoms, sizeof *widths);
    double *scales = run_allocate(reader, model->num_atoms, sizeof *scales);
    if (!widths || !scales)
        return LEYDEN_ERROR_MEMORY;
    for (int atom = 0; atom < model->num_atoms; atom++) {
        const atom_metal metal = model_metal_of(model, atom);
        widths[atom] = metal.gaussian_width;
        scales[atom] = metal.thomas_fermi_scale;
    }
    bool has_parts = false;
    for (int electrode = 0; electrode < model->num_electrodes; electrode++) {
        const tree_node *parts = run_value(run_item(electrodes, electrode), "parts");
        for (int i = 0; i < run_num_items(parts); i++) {
            TRY(read_part(reader, run_item(parts, i), electrode, atoms, widths, scales));
            has_parts = true;
        }
    }
    if (!has_parts)
        return LEYDEN_SUCCESS;
    TRY(run_blame(electrodes, leyden_model_set_gaussian_widths(model, widths)));
    return run_blame(electrodes, leyden_model_set_thomas_fermi_scales(model, scales));
}

static leyden_status read_control(electrode_entry *entry)
{
    bool floats = false;
    TRY(run_switch(entry->map, "floating", &floats));
    TRY(run_number(entry->map, "potential", ANY_NUMBER, LEYDEN_VOLT, &entry->potential));
    TRY(run_number(entry->map, "charge", ANY_NUMBER, 1, &entry->charge));
    const bool has_potential = run_key(entry->map, "potential") != NULL;
    const bool has_charge = run_key(entry->map, "charge") != NULL;
    if (has_potential && has_charge)
        return FAIL_AT(entry->map, LEYDEN_ERROR_MODEL,
                       "%s has both a potential and a charge: set one, and leyden solves for the "
                       "other",
                       entry->what);
    if (has_potential + has_charge + floats != 1)
        return FAIL_AT(entry->map, LEYDEN_ERROR_MODEL,
                       "%s needs exactly one of \"potential\", \"charge\" and \"floating: true\"",
                       entry->what);
    entry->charge_is_fixed = !has_potential;
    return LEYDEN_SUCCESS;
}

static leyden_status read_electrode(const run_reader *reader, const tree_node *map, int *atoms)
{
    static const char *const keys[] = {
        "name",   SELECTION_KEYS, "eta",          "width", "potential",
        "charge", "floating",     "thomas_fermi", "parts", NULL};
    leyden_model *model = reader->model;
    electrode_entry entry = {.map = map};
    int count = 0;
    TRY(run_check_map(map, "an electrode", keys));
    TRY(read_name(model, &entry));
    TRY(run_select(reader, map, entry.what, atoms, &count));
    TRY(read_metal(reader->units, map, &entry.width, &entry.thomas_fermi_scale));
    if (entry.width == 0)
        return FAIL_AT(map, LEYDEN_ERROR_FILE,
                       "%s needs \"eta\" or \"width\" for its Gaussian charges", entry.what);
    TRY(read_control(&entry));
    for (int i = 0; i < count; i++)
        if (model->electrode_of[atoms[i]] >= 0)
            return FAIL_AT(map, LEYDEN_ERROR_MODEL,
                           "%s selects the atom with id %" PRId64 ", which is already in \"%s\"",
                           entry.what, reader->cell.atoms[atoms[i]].id,
                           model->electrodes[model->electrode_of[atoms[i]]].name);
    TRY(run_blame(map, leyden_model_add_electrode(model, entry.name, count, atoms, entry.potential,
                                                  entry.width, entry.thomas_fermi_scale)));
    if (!entry.charge_is_fixed)
        return LEYDEN_SUCCESS;
    return run_blame(
        map, leyden_model_fix_electrode_charge(model, model->num_electrodes - 1, entry.charge));
}

static leyden_status read_total_charge(const run_reader *reader)
{
    const tree_node *total = run_value(reader->root, "total_charge");
    leyden_model *model = reader->model;
    bool symm = false;
    double charge = 0;
    TRY(run_switch(reader->root, "symm", &symm));
    if (symm) {
        TRY(run_exclude(reader->root, "symm", "total_charge"));
        return leyden_model_fix_electrode_total(model, 0);
    }
    if (!total)
        return LEYDEN_SUCCESS;
    if (same_keyword(total->text, "free"))
        return leyden_model_free_total_charge(model);
    TRY(run_node_number(total, "total_charge, unless it is \"free\",", ANY_NUMBER, &charge));
    return leyden_model_fix_total_charge(model, charge);
}

static leyden_status read_hardness(run_reader *reader)
{
    const tree_node *key = run_key(reader->root, "hardness"), **values = NULL;
    const structure *cell = &reader->cell;
    if (!key)
        return LEYDEN_SUCCESS;
    TRY(run_values_by_type(reader, run_value(reader->root, "hardness"), "hardness", &values));
    double *by_type = run_allocate(reader, cell->atom_types.count, sizeof *by_type);
    double *by_atom = run_allocate(reader, cell->num_atoms, sizeof *by_atom);
    if (!by_type || !by_atom)
        return LEYDEN_ERROR_MEMORY;
    for (int type = 0; type < cell->atom_types.count; type++)
        if (values[type])
            TRY(run_node_number(values[type], "a hardness", NOT_NEGATIVE, &by_type[type]));
    bool has_effect = false;
    for (int atom = 0; atom < cell->num_atoms; atom++) {
        by_atom[atom] = by_type[cell->atoms[atom].type] * reader->units.energy;
        has_effect |= values[cell->atoms[atom].type] && reader->model->electrode_of[atom] >= 0;
    }
    if (!has_effect)
        return FAIL_AT(key, LEYDEN_ERROR_MODEL, "hardness names no type of an electrode atom");
    return run_blame(key, leyden_model_set_hardness(reader->model, by_atom));
}

static leyden_status read_solver(const run_reader *reader)
{
    static const char *const solvers[] = {[LEYDEN_SOLVER_AUTO] = "auto",
                                          [LEYDEN_SOLVER_MATRIX] = "matrix",
                                          [LEYDEN_SOLVER_CG] = "cg",
                                          NULL};
    leyden_model *model = reader->model;
    int solver = LEYDEN_SOLVER_AUTO;
    TRY(run_choice(reader->root, "solver", solvers, &solver));
    model->solver = (leyden_solver)solver;
    TRY(run_number(reader->root, "cg_tolerance", POSITIVE, LEYDEN_VOLT, &model->cg_tolerance));

    bool moving = false;
    for (int atom = 0; atom < model->num_atoms; atom++)
        moving |= model->electrode_of[atom] >= 0 &&
                  reader->bonds.starts[atom + 1] > reader->bonds.starts[atom];
    TRY(run_switch(reader->root, "moving_electrodes", &moving));
    return leyden_model_set_moving_electrodes(model, moving);
}

static leyden_status read_thermopotentiostat(const run_reader *reader)
{
    static const char *const keys[] = {"temperature", "time_constant", "seed", NULL};
    const tree_node *map = run_value(reader->root, "thermopotentiostat");
    const tree_node *seed_node = run_value(map, "seed");
    double temperature = 0, time_constant = 0;
    int64_t seed = 0;
    if (!map)
        return LEYDEN_SUCCESS;
    TRY(run_check_map(map, "thermopotentiostat", keys));
    for (int i = 0; i < 2; i++)
        TRY(run_require(map, "thermopotentiostat", keys[i]));
    TRY(run_number(map, "temperature", NOT_NEGATIVE, 1, &temperature));
    TRY(run_number(map, "time_constant", POSITIVE, reader->units.time, &time_constant));
    if (seed_node && (!parse_long_integer(seed_node->text, &seed) || seed < 0))
        return FAIL_AT(seed_node, LEYDEN_ERROR_FILE,
                       "seed must be a whole number from 0 to %" PRId64, INT64_MAX);
    return run_blame(map, leyden_model_set_thermopotentiostat(reader->model, temperature,
                                                              time_constant, (uint64_t)seed));
}

leyden_status run_read_electrodes(run_reader *reader)
{
    const tree_node *list = run_value(reader->root, "electrodes");
    int *atoms = run_allocate(reader, reader->cell.num_atoms, sizeof *atoms);
    if (!atoms)
        return LEYDEN_ERROR_MEMORY;
    for (int i = 0; i < run_num_items(list); i++)
        TRY(read_electrode(reader, run_item(list, i), atoms));
    TRY(read_parts(reader, list, atoms));
    TRY(read_total_charge(reader));
    TRY(read_hardness(reader));
    TRY(read_solver(reader));
    return read_thermopotentiostat(reader);
}
