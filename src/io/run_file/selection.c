/* How a run file names types, and selects atoms by type, molecule, id, region and group. */
#include "io/run_file/reader.h"

#include "io/text/spelling.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DESCRIPTION_SIZE = 256, MAX_GROUPS = 1000 };

typedef struct id_range {
    int64_t low, high;
} id_range;

/* "7", "1-4", "1:4", or LAMMPS's "1*4", "1*", "*4" and "*". */
static bool parse_range(const char *text, id_range *range)
{
    char low[32];
    const size_t length = strcspn(text, "-:*");
    if (length >= sizeof low)
        return false;
    (void)snprintf(low, sizeof low, "%.*s", (int)length, text);
    const bool may_be_open = text[length] == '*';
    const char *high = text[length] ? text + length + 1 : low;
    *range = (id_range){0, INT64_MAX};
    return ((may_be_open && !*low) || parse_long_integer(low, &range->low)) &&
           ((may_be_open && !*high) || parse_long_integer(high, &range->high)) &&
           range->low <= range->high;
}

/* Letter case decides only between labels that differ in nothing else. */
static const char *find_label(const type_list *types, const char *word)
{
    const char *found = NULL;
    bool is_ambiguous = false;
    for (int type = 0; type < types->count; type++) {
        const char *label = types->labels[type];
        if (!label || !is_same_word(label, word))
            continue;
        if (strcmp(label, word) == 0)
            return label;
        is_ambiguous |= found && strcmp(found, label) != 0;
        found = label;
    }
    return is_ambiguous ? NULL : found;
}

static bool mark_types(const type_list *types, const char *word, bool *by_type)
{
    id_range range;
    const bool is_range = parse_range(word, &range);
    const char *label = is_range ? NULL : find_label(types, word);
    bool found = false;
    for (int type = 0; type < types->count; type++) {
        if (is_range ? type + 1 >= range.low && type + 1 <= range.high
                     : label && types->labels[type] && strcmp(types->labels[type], label) == 0)
            by_type[type] = found = true;
    }
    return found;
}

static void append(char text[DESCRIPTION_SIZE], const char *separator, const char *word)
{
    const size_t length = strlen(text);
    (void)snprintf(text + length, DESCRIPTION_SIZE - length, "%s%s", separator, word);
}

static const char *describe_types(const type_list *types, char text[DESCRIPTION_SIZE])
{
    (void)snprintf(text, DESCRIPTION_SIZE, "types 1 to %d", types->count);
    for (int type = 0, count = 0; type < types->count; type++)
        if (types->labels[type])
            append(text, count++ ? ", " : ": ", types->labels[type]);
    return text;
}

leyden_status run_mark_types(const run_reader *reader, const tree_node *word, bool *by_type)
{
    char types[DESCRIPTION_SIZE];
    if (word->kind != NODE_SCALAR)
        return FAIL_AT(word, LEYDEN_ERROR_FILE, "a type must be a number, a range or a label");
    if (!mark_types(&reader->cell.atom_types, word->text, by_type))
        return FAIL_AT(word, LEYDEN_ERROR_MODEL, "there is no type \"%.60s\"; %s has %s",
                       word->text, reader->structure_name,
                       describe_types(&reader->cell.atom_types, types));
    return LEYDEN_SUCCESS;
}

leyden_status run_values_by_type(run_reader *reader, const tree_node *map, const char *what,
                                 const tree_node ***by_type)
{
    const int num_types = reader->cell.atom_types.count;
    *by_type = (const tree_node **)run_allocate(reader, num_types, sizeof(const tree_node *));
    if (!*by_type)
        return LEYDEN_ERROR_MEMORY;
    TRY(run_check_map(map, what, NULL));
    for (int i = 0; map && i < map->count; i++) {
        bool named[MAX_TYPES] = {false};
        TRY(run_mark_types(reader, map->keys[i], named));
        for (int type = 0; type < num_types; type++) {
            if (named[type] && (*by_type)[type])
                return FAIL_AT(map->keys[i], LEYDEN_ERROR_FILE, "%s names type %d twice", what,
                               type + 1);
            if (named[type])
                (*by_type)[type] = map->items[i];
        }
    }
    return LEYDEN_SUCCESS;
}

/* ---- Selectors: each marks the atoms that its value matches ---- */

static leyden_status match_types(const run_reader *reader, const tree_node *list, bool *matches)
{
    bool by_type[MAX_TYPES] = {false};
    const tree_node *unknown = NULL;
    for (int i = 0; i < run_num_items(list); i++)
        if (!mark_types(&reader->cell.atom_types, run_item(list, i)->text, by_type))
            unknown = run_item(list, i);
    bool any = false;
    for (int atom = 0; atom < reader->cell.num_atoms; atom++)
        any |= matches[atom] = by_type[reader->cell.atoms[atom].type];
    /* If nothing matches, the caller says so, and names the types. */
    if (unknown && (any || unknown->kind != NODE_SCALAR))
        return run_mark_types(reader, unknown, by_type);
    return LEYDEN_SUCCESS;
}

static int compare_lows(const void *left, const void *right)
{
    const int64_t a = ((const id_range *)left)->low, b = ((const id_range *)right)->low;
    return (a > b) - (a < b);
}

/* Sorts the ranges, and extends each to the highest end so far, so that one search finds an id. */
static leyden_status read_ranges(const tree_node *list, int count, id_range *ranges)
{
    for (int i = 0; i < count; i++) {
        const tree_node *item = run_item(list, i);
        if (!parse_range(item->text, &ranges[i]))
            return FAIL_AT(item, LEYDEN_ERROR_FILE,
                           "\"%.60s\" is neither a whole number nor a rising range such as 1-100",
                           item->text);
    }
    qsort(ranges, count, sizeof *ranges, compare_lows);
    for (int i = 1; i < count; i++)
        if (ranges[i].high < ranges[i - 1].high)
            ranges[i].high = ranges[i - 1].high;
    return LEYDEN_SUCCESS;
}

static bool is_in_ranges(const id_range *ranges, int count, int64_t id)
{
    int first = 0; /* of the ranges that start above the id */
    for (int end = count; first < end;) {
        const int middle = (first + end) / 2;
        if (ranges[middle].low <= id)
            first = middle + 1;
        else
            end = middle;
    }
    return first > 0 && id <= ranges[first - 1].high;
}

static leyden_status match_ranges(const structure *cell, const tree_node *list, bool by_molecule,
                                  bool *matches)
{
    const int count = run_num_items(list);
    id_range *ranges = calloc(count + 1, sizeof *ranges);
    const leyden_status status = ranges ? read_ranges(list, count, ranges) : OUT_OF_MEMORY;
    for (int i = 0; status == LEYDEN_SUCCESS && i < cell->num_atoms; i++)
        matches[i] =
            is_in_ranges(ranges, count, by_molecule ? cell->atoms[i].molecule : cell->atoms[i].id);
    free(ranges);
    return status;
}

static leyden_status match_molecules(const run_reader *reader, const tree_node *list, bool *matches)
{
    if (!reader->cell.has_molecules)
        return FAIL_AT(list, LEYDEN_ERROR_MODEL,
                       "%s has no molecule ids: select by types, ids or region",
                       reader->structure_name);
    return match_ranges(&reader->cell, list, true, matches);
}

static leyden_status match_ids(const run_reader *reader, const tree_node *list, bool *matches)
{
    return match_ranges(&reader->cell, list, false, matches);
}

static leyden_status read_bounds(const tree_node *list, const char *axis, double unit,
                                 double bounds[2])
{
    static const char *const open_ends[2][6] = {{"-inf", "-.inf", "inf", "edge", NULL},
                                                {"inf", ".inf", "+inf", "+.inf", "edge", NULL}};
    bounds[0] = -INFINITY;
    bounds[1] = INFINITY;
    if (!list)
        return LEYDEN_SUCCESS;
    if (run_num_items(list) != 2)
        return FAIL_AT(list, LEYDEN_ERROR_FILE, "a region's %s must be a list: [low, high]", axis);
    for (int end = 0; end < 2; end++) {
        if (find_word(list->items[end]->text, open_ends[end]) < 0)
            TRY(run_node_number(list->items[end], "a region's bound", ANY_NUMBER, &bounds[end]));
        bounds[end] *= unit;
    }
    if (bounds[0] > bounds[1])
        return FAIL_AT(list, LEYDEN_ERROR_FILE, "a region's %s must have its lower bound first",
                       axis);
    return LEYDEN_SUCCESS;
}

static void wrap(const run_reader *reader, double position[3])
{
    const structure *cell = &reader->cell;
    double rest[3], shifts[3];
    for (int axis = 2; axis >= 0; axis--) {
        rest[axis] = position[axis] - cell->origin[axis];
        for (int vector = axis + 1; vector < 3; vector++)
            rest[axis] -= rest[vector] * cell->box[3 * vector + axis];
        rest[axis] /= cell->box[4 * axis];
        shifts[axis] = floor(rest[axis]);
    }
    if (reader->model->boundary == LEYDEN_BOUNDARY_SLAB)
        shifts[2] = 0;
    for (int i = 0; i < 9; i++)
        position[i % 3] -= shifts[i / 3] * cell->box[i];
}

static leyden_status match_region(const run_reader *reader, const tree_node *map, bool *matches)
{
    static const char *const axes[] = {"x", "y", "z", NULL};
    double bounds[3][2];
    TRY(run_check_map(map, "a region", axes));
    for (int axis = 0; axis < 3; axis++)
        TRY(read_bounds(run_value(map, axes[axis]), axes[axis], reader->units.length,
                        bounds[axis]));
    for (int atom = 0; atom < reader->cell.num_atoms; atom++) {
        double position[3];
        memcpy(position, reader->cell.atoms[atom].position, sizeof position);
        wrap(reader, position);
        turn_position_back(&reader->cell.turn, reader->cell.origin, position);
        matches[atom] = true;
        for (int axis = 0; axis < 3; axis++)
            matches[atom] &= position[axis] >= bounds[axis][0] && position[axis] <= bounds[axis][1];
    }
    return LEYDEN_SUCCESS;
}

static leyden_status refuse_group(const run_reader *reader, const tree_node *name)
{
    char others[DESCRIPTION_SIZE] = "";
    for (int group = 0; group < reader->host_groups.count; group++)
        append(others,
               group ? ", " : ", or use one of the host's: ", reader->host_groups.names[group]);
    return FAIL_AT(
        name, LEYDEN_ERROR_MODEL,
        "there is no group \"%.60s\"; define it under \"groups\", above any group that uses it%s",
        name->text, others);
}

static leyden_status match_host_group(const run_reader *reader, const tree_node *name,
                                      bool *matches)
{
    const host_groups *host = &reader->host_groups;
    size_t start = 0;
    int group = 0;
    while (group < host->count && strcmp(host->names[group], name->text) != 0)
        start += host->sizes[group++];
    if (group == host->count)
        return refuse_group(reader, name);
    for (int i = 0; i < host->sizes[group]; i++) {
        const int atom = structure_find_atom(&reader->cell, host->ids[start + i]);
        if (atom < 0)
            return FAIL_AT(name, LEYDEN_ERROR_MODEL,
                           "the host's group \"%.60s\" has an atom with id %" PRId64
                           ", and %s has none",
                           name->text, host->ids[start + i], reader->structure_name);
        matches[atom] = true;
    }
    return LEYDEN_SUCCESS;
}

static leyden_status match_groups(const run_reader *reader, const tree_node *list, bool *matches)
{
    const tree_node *groups = run_value(reader->root, "groups");
    for (int i = 0; i < run_num_items(list); i++) {
        const tree_node *name = run_item(list, i);
        int group = 0;
        while (group < reader->num_groups && !is_same_word(groups->keys[group]->text, name->text))
            group++;
        if (group == reader->num_groups) {
            TRY(match_host_group(reader, name, matches));
            continue;
        }
        for (int atom = 0; atom < reader->cell.num_atoms; atom++)
            matches[atom] |= reader->groups[group][atom];
    }
    return LEYDEN_SUCCESS;
}

/* ---- Selections ---- */

typedef enum selector { BY_TYPE, BY_MOLECULE, BY_ID, BY_REGION, BY_GROUP, NUM_SELECTORS } selector;

static const char *const selection_keys[] = {SELECTION_KEYS, NULL};

/* What the structure has, for a selector that matches none of it. */
static void describe_structure(const structure *cell, selector kind, char text[DESCRIPTION_SIZE])
{
    id_range range = {INT64_MAX, INT64_MIN};
    for (int i = 0; i < cell->num_atoms; i++) {
        const int64_t id = kind == BY_MOLECULE ? cell->atoms[i].molecule : cell->atoms[i].id;
        range.low = id < range.low ? id : range.low;
        range.high = id > range.high ? id : range.high;
    }
    if (kind == BY_TYPE)
        describe_types(&cell->atom_types, text);
    else
        (void)snprintf(text, DESCRIPTION_SIZE, "%s %" PRId64 " to %" PRId64, selection_keys[kind],
                       range.low, range.high);
}

static leyden_status refuse_selector(const run_reader *reader, const tree_node *map,
                                     const char *what, selector kind)
{
    const char *key = selection_keys[kind];
    const tree_node *list = run_value(map, key);
    if (run_num_items(list) == 0)
        return FAIL_AT(map, LEYDEN_ERROR_MODEL, "%s selects no atoms (its list of %s is empty)",
                       what, key);
    if (kind == BY_REGION)
        return FAIL_AT(map, LEYDEN_ERROR_MODEL, "%s selects no atoms (%s has none in the region)",
                       what, reader->structure_name);
    if (kind == BY_GROUP)
        return FAIL_AT(map, LEYDEN_ERROR_MODEL, "%s selects no atoms (group \"%.60s\" is empty)",
                       what, run_item(list, 0)->text);
    char wanted[DESCRIPTION_SIZE], present[DESCRIPTION_SIZE];
    (void)snprintf(wanted, sizeof wanted, "%.*s", (int)strlen(key) - (run_num_items(list) == 1),
                   key);
    for (int i = 0; i < run_num_items(list); i++)
        append(wanted, i ? ", " : " ", run_item(list, i)->text);
    describe_structure(&reader->cell, kind, present);
    return FAIL_AT(map, LEYDEN_ERROR_MODEL, "%s selects no atoms (%s; %s has %s)", what, wanted,
                   reader->structure_name, present);
}

static leyden_status intersect_selectors(const run_reader *reader, const tree_node *map,
                                         const char *what, bool *matches, int *atoms, int *count)
{
    static leyden_status (*const match[])(const run_reader *, const tree_node *, bool *) = {
        match_types, match_molecules, match_ids, match_region, match_groups};
    const size_t num_atoms = reader->cell.num_atoms;
    bool has_selector = false;
    for (selector kind = BY_TYPE; kind < NUM_SELECTORS; kind++) {
        const tree_node *value = run_value(map, selection_keys[kind]);
        if (!value)
            continue;
        has_selector = true;
        memset(matches, 0, num_atoms);
        TRY(match[kind](reader, value, matches));
        if (!memchr(matches, true, num_atoms))
            return refuse_selector(reader, map, what, kind);
        int kept = 0;
        for (int i = 0; i < *count; i++)
            if (matches[atoms[i]])
                atoms[kept++] = atoms[i];
        *count = kept;
    }
    if (!has_selector)
        return FAIL_AT(map, LEYDEN_ERROR_MODEL,
                       "%s selects no atoms: give it types, molecules, ids, region or groups",
                       what);
    if (*count == 0)
        return FAIL_AT(map, LEYDEN_ERROR_MODEL,
                       "%s selects no atoms (each of its keys matches some, but none matches all)",
                       what);
    return LEYDEN_SUCCESS;
}

leyden_status run_select(const run_reader *reader, const tree_node *map, const char *what,
                         int *atoms, int *count)
{
    bool *matches = calloc(reader->cell.num_atoms, sizeof *matches);
    if (!matches)
        return OUT_OF_MEMORY;
    for (*count = 0; *count < reader->cell.num_atoms; ++*count)
        atoms[*count] = *count;
    const leyden_status status = intersect_selectors(reader, map, what, matches, atoms, count);
    free(matches);
    return status;
}

leyden_status run_read_groups(run_reader *reader)
{
    const tree_node *groups = run_value(reader->root, "groups");
    TRY(run_check_map(groups, "groups", NULL));
    if (!groups)
        return LEYDEN_SUCCESS;
    if (groups->count > MAX_GROUPS)
        return FAIL_AT(groups, LEYDEN_ERROR_FILE, "a run file has at most %d groups", MAX_GROUPS);
    int *atoms = run_allocate(reader, reader->cell.num_atoms, sizeof *atoms);
    reader->groups = (bool **)run_allocate(reader, groups->count, sizeof *reader->groups);
    if (!atoms || !reader->groups)
        return LEYDEN_ERROR_MEMORY;

    for (int group = 0; group < groups->count; reader->num_groups = ++group) {
        const tree_node *name = groups->keys[group];
        char what[DESCRIPTION_SIZE];
        int count = 0;
        (void)snprintf(what, sizeof what, "group \"%.60s\"", name->text);
        for (int other = 0; other < group; other++)
            if (is_same_word(groups->keys[other]->text, name->text))
                return FAIL_AT(name, LEYDEN_ERROR_FILE, "%s is defined twice", what);
        TRY(run_check_map(groups->items[group], what, selection_keys));
        TRY(run_select(reader, groups->items[group], what, atoms, &count));
        reader->groups[group] = run_allocate(reader, reader->cell.num_atoms, sizeof(bool));
        if (!reader->groups[group])
            return LEYDEN_ERROR_MEMORY;
        for (int i = 0; i < count; i++)
            reader->groups[group][atoms[i]] = true;
    }
    return LEYDEN_SUCCESS;
}
