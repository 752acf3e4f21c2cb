/* A run file's four-site water: finds the molecules, and places their M sites. */
#include "io/run_file/reader.h"

#include <inttypes.h>
#include <math.h>

typedef struct water_kind {
    const tree_node *map;
    bool is_oxygen[MAX_TYPES], is_hydrogen[MAX_TYPES], is_site[MAX_TYPES];
    bool has_site_atoms;
    double distance, bond_length, angle; /* the last two are 0 if the data file is to give them */
    bool *is_taken;                      /* by atom */
    int num_molecules;
} water_kind;

/* An oxygen's hydrogens, or its site. */
typedef struct partners {
    int count, atoms[2], bond_types[2];
} partners;

static leyden_status read_kind(const run_reader *reader, water_kind *kind)
{
    static const char *const keys[] = {"oxygen",      "hydrogen", "distance", "site",
                                       "bond_length", "angle",    NULL};
    const tree_node *map = kind->map;
    TRY(run_check_map(map, "tip4p", keys));
    for (int i = 0; i < 3; i++)
        TRY(run_require(map, "tip4p", keys[i]));
    TRY(run_number(map, "distance", NOT_NEGATIVE, reader->units.length, &kind->distance));
    TRY(run_number(map, "bond_length", POSITIVE, reader->units.length, &kind->bond_length));
    TRY(run_number(map, "angle", POSITIVE, 1, &kind->angle));

    const tree_node *lists[] = {run_value(map, "oxygen"), run_value(map, "hydrogen"),
                                run_value(map, "site")};
    bool *const marks[] = {kind->is_oxygen, kind->is_hydrogen, kind->is_site};
    for (int role = 0; role < 3; role++)
        for (int i = 0; i < run_num_items(lists[role]); i++)
            TRY(run_mark_types(reader, run_item(lists[role], i), marks[role]));
    for (int type = 0; type < reader->cell.atom_types.count; type++)
        if (kind->is_oxygen[type] + kind->is_hydrogen[type] + kind->is_site[type] > 1)
            return FAIL_AT(map, LEYDEN_ERROR_MODEL, "tip4p gives type %d two roles", type + 1);
    kind->has_site_atoms = lists[2] != NULL;
    return LEYDEN_SUCCESS;
}

static void add_partner(partners *found, int atom, int bond_type)
{
    for (int i = 0; i < found->count && i < 2; i++)
        if (found->atoms[i] == atom)
            return;
    if (found->count < 2) {
        found->atoms[found->count] = atom;
        found->bond_types[found->count] = bond_type;
    }
    found->count++;
}

/* Among the atoms that are bonded to the oxygen, or else those that follow it. */
static leyden_status find_partners(const run_reader *reader, water_kind *kind, int oxygen,
                                   bool wants_site, partners *found)
{
    const structure *cell = &reader->cell;
    const bond_graph *graph = &reader->bonds;
    const bool *is_wanted = wants_site ? kind->is_site : kind->is_hydrogen;
    for (size_t i = graph->starts[oxygen]; i < graph->starts[oxygen + 1]; i++)
        if (is_wanted[cell->atoms[graph->links[i].atom].type])
            add_partner(found, graph->links[i].atom, graph->links[i].type);
    const int last = found->count > 0 ? oxygen : oxygen + 2 + kind->has_site_atoms;
    for (int atom = oxygen + 1; atom <= last && atom < cell->num_atoms; atom++)
        if (is_wanted[cell->atoms[atom].type])
            add_partner(found, atom, -1);

    if (found->count != (wants_site ? 1 : 2))
        return FAIL_AT(kind->map, LEYDEN_ERROR_MODEL,
                       "the oxygen with id %" PRId64 " (%s:%lld) needs %s, bonded to it or "
                       "following it by id, and has %d",
                       cell->atoms[oxygen].id, reader->structure_name, cell->atoms[oxygen].line,
                       wants_site ? "one site" : "two hydrogens", found->count);
    for (int i = 0; i < found->count; i++) {
        if (kind->is_taken[found->atoms[i]])
            return FAIL_AT(kind->map, LEYDEN_ERROR_MODEL,
                           "the atom with id %" PRId64 " is in two water molecules",
                           cell->atoms[found->atoms[i]].id);
        kind->is_taken[found->atoms[i]] = true;
    }
    return LEYDEN_SUCCESS;
}

/* Of each hydrogen. At equilibrium their midpoint is b cos(angle / 2) from the oxygen. */
static leyden_status find_weight(const run_reader *reader, const water_kind *kind, int oxygen,
                                 const partners *hydrogens, double *weight)
{
    const structure *cell = &reader->cell;
    const int *bond_types = hydrogens->bond_types, angle_type = cell->atoms[oxygen].angle_type;
    double length = kind->bond_length, angle = kind->angle;
    if (length == 0 && bond_types[0] >= 0 &&
        cell->bond_types.values[bond_types[0]] == cell->bond_types.values[bond_types[1]])
        length = cell->bond_types.values[bond_types[0]];
    if (angle == 0 && angle_type >= 0)
        angle = cell->angle_types.values[angle_type];
    if (length <= 0 || angle <= 0)
        return FAIL_AT(kind->map, LEYDEN_ERROR_MODEL,
                       "tip4p needs the key \"%s\", as %s has no harmonic %s Coeffs that give one "
                       "for the oxygen with id %" PRId64,
                       length <= 0 ? "bond_length" : "angle", reader->structure_name,
                       length <= 0 ? "Bond" : "Angle", cell->atoms[oxygen].id);
    const double height = length * cos(angle * M_PI / 360);
    if (angle <= M_PI || angle >= 180)
        return FAIL_AT(kind->map, LEYDEN_ERROR_MODEL,
                       "tip4p's angle is %g, and must be in degrees and below 180", angle);
    if (kind->distance >= height)
        return FAIL_AT(kind->map, LEYDEN_ERROR_MODEL,
                       "tip4p's distance, %g, puts the site beyond the hydrogens, at %g: check "
                       "its units",
                       kind->distance / reader->units.length, height / reader->units.length);
    *weight = kind->distance / (2 * height);
    return LEYDEN_SUCCESS;
}

static leyden_status add_molecule(run_reader *reader, water_kind *kind, int oxygen)
{
    partners hydrogens = {0}, site = {0};
    double weight = 0;
    TRY(find_partners(reader, kind, oxygen, false, &hydrogens));
    const int parents[3] = {oxygen, hydrogens.atoms[0], hydrogens.atoms[1]};
    for (int i = 0; i < 2; i++)
        if (hydrogens.bond_types[i] < 0)
            TRY(structure_add_bond(&reader->cell, (structure_bond){{oxygen, parents[i + 1]}, -1}));
    kind->num_molecules++;
    if (kind->distance == 0 && !kind->has_site_atoms)
        return LEYDEN_SUCCESS;

    TRY(find_weight(reader, kind, oxygen, &hydrogens, &weight));
    if (!kind->has_site_atoms)
        return run_blame(kind->map, leyden_model_add_four_site_water(
                                        reader->model, oxygen, parents[1], parents[2], weight));

    TRY(find_partners(reader, kind, oxygen, true, &site));
    for (int i = 0; i < 3; i++)
        TRY(structure_add_bond(&reader->cell, (structure_bond){{site.atoms[0], parents[i]}, -1}));
    const double weights[3] = {1 - 2 * weight, weight, weight};
    return run_blame(kind->map, leyden_model_add_virtual_site(reader->model, site.atoms[0], 3,
                                                              parents, weights));
}

leyden_status run_read_water(run_reader *reader)
{
    const structure *cell = &reader->cell;
    water_kind kind = {.map = run_value(reader->root, "tip4p")};
    if (!kind.map && *cell->water_style)
        return FAIL_AT(run_key(reader->root, "structure"), LEYDEN_ERROR_MODEL,
                       "%s has the pair style %s, whose oxygens' charges are on M sites: add "
                       "\"tip4p: {oxygen: TYPE, hydrogen: TYPE, distance: ...}\" from LAMMPS's "
                       "pair_style command",
                       reader->structure_name, cell->water_style);
    if (!kind.map)
        return LEYDEN_SUCCESS;
    TRY(read_kind(reader, &kind));
    kind.is_taken = run_allocate(reader, cell->num_atoms, sizeof *kind.is_taken);
    if (!kind.is_taken)
        return LEYDEN_ERROR_MEMORY;

    for (int atom = 0; atom < cell->num_atoms; atom++)
        if (kind.is_oxygen[cell->atoms[atom].type])
            TRY(add_molecule(reader, &kind, atom));
    if (kind.num_molecules == 0)
        return FAIL_AT(kind.map, LEYDEN_ERROR_MODEL, "%s has no atoms of tip4p's oxygen type",
                       reader->structure_name);
    for (int atom = 0; atom < cell->num_atoms; atom++)
        if (kind.is_site[cell->atoms[atom].type] && !kind.is_taken[atom])
            return FAIL_AT(kind.map, LEYDEN_ERROR_MODEL,
                           "the site with id %" PRId64 " belongs to no oxygen",
                           cell->atoms[atom].id);
    bond_graph_free(&reader->bonds);
    return bond_graph_create(cell, &reader->bonds);
}
