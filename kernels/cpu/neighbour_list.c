/* Finds each row's neighbours, and packs those that reach the same atoms of the row together. */
#include "cpu/neighbour_list.h"
#include "cpu/lanes.h"
#include "cpu/shares.h"
#include "physics/slots.h"

#include <float.h>
#include <string.h>

typedef struct neighbour {
    int slot;
    uint32_t reach;
} neighbour;

/* A thread's arrays for one row. They have room for all atoms, of which it uses a few pages. */
typedef struct row_scratch {
    uint32_t *forbidden; /* by slot; zero between rows */
    int *blocks;
    neighbour *found, *ordered;
    int *ranks;
    uint8_t *keys;
    packet *packets;
} row_scratch;

typedef struct neighbour_list {
    bounds_tree tree;
    uint32_t *strong_atoms;  /* by block: a bit for each atom with a strength */
    row_scratch *scratch;    /* by thread */
    packet_span (*spans)[2]; /* by row, and by the set of its neighbours */
    packet *packets;         /* rows lie here in no fixed order */
    int64_t capacity, growths;
} neighbour_list;

/* What is the same for all rows of a build. */
typedef struct search {
    const atom_arrays *atoms;
    const bounds_tree *tree;
    const uint32_t *strong_atoms;
    real_box box;
    real radius;       /* for two atoms with a strength */
    real short_radius; /* for all other pairs */
} search;

void VARIANT(release_list)(cpu_state *state)
{
    neighbour_list *list = state->list;
    if (!list)
        return;
    cpu_free(list->packets);
    for (int thread = 0; list->scratch && thread < state->threads; thread++) {
        const row_scratch *scratch = &list->scratch[thread];
        cpu_free(scratch->packets);
        cpu_free(scratch->keys);
        cpu_free(scratch->ranks);
        cpu_free(scratch->ordered);
        cpu_free(scratch->found);
        cpu_free(scratch->blocks);
        cpu_free(scratch->forbidden);
    }
    cpu_free(list->strong_atoms);
    cpu_free(list->spans);
    cpu_free(list->scratch);
    VARIANT(release_tree)(&list->tree);
    cpu_free(list);
    state->list = NULL;
}

static void *require_array(cpu_state *state, int64_t count, size_t size)
{
    return cpu_require(state, (size_t)count * size, "the neighbour list");
}

static bool allocate_scratch(cpu_state *state, row_scratch *scratch, int num_slots)
{
    scratch->forbidden = require_array(state, num_slots, sizeof(uint32_t));
    scratch->blocks = require_array(state, num_slots / BLOCK_SIZE, sizeof(int));
    scratch->found = require_array(state, num_slots, sizeof(neighbour));
    scratch->ordered = require_array(state, num_slots, sizeof(neighbour));
    scratch->ranks = require_array(state, num_slots, sizeof(int));
    scratch->keys = require_array(state, num_slots, sizeof(uint8_t));
    scratch->packets = require_array(state, num_slots / LANES, sizeof(packet));
    return scratch->forbidden && scratch->blocks && scratch->found && scratch->ordered &&
           scratch->ranks && scratch->keys && scratch->packets;
}

void VARIANT(prepare_list)(cpu_state *state, const atom_arrays *atoms)
{
    const int rows = atoms->num_slots / BLOCK_SIZE;
    neighbour_list *list = state->list = require_array(state, 1, sizeof *list);
    if (!list)
        return;
    list->scratch = require_array(state, state->threads, sizeof *list->scratch);
    list->spans = require_array(state, rows, sizeof *list->spans);
    list->strong_atoms = require_array(state, rows, sizeof *list->strong_atoms);
    bool complete = list->scratch && list->spans && list->strong_atoms &&
                    VARIANT(allocate_tree)(state, &list->tree, rows);
    for (int thread = 0; complete && thread < state->threads; thread++)
        complete = allocate_scratch(state, &list->scratch[thread], atoms->num_slots);
    if (!complete)
        VARIANT(release_list)(state);
}

static void clear_rows(const neighbour_list *list)
{
    memset(list->spans, 0, (size_t)list->tree.num_blocks * sizeof *list->spans);
}

/* Empties the list. */
static bool resize(cpu_state *state, int64_t capacity)
{
    neighbour_list *list = state->list;
    clear_rows(list);
    cpu_free(list->packets);
    list->packets = require_array(state, capacity, sizeof(packet));
    list->capacity = list->packets ? capacity : 0;
    return list->packets != NULL;
}

void VARIANT(reserve_list)(void *opaque, const int64_t entries[2])
{
    cpu_state *state = opaque;
    const int64_t capacity = (entries[0] + entries[1] + LANES - 1) / LANES;
    if (state->list && capacity > state->list->capacity)
        resize(state, capacity);
}

int64_t VARIANT(list_growths)(void *opaque)
{
    const cpu_state *state = opaque;
    return state->list ? state->list->growths : 0;
}

/* A bit for each slot of a block that holds an atom. */
static uint32_t atoms_of_block(const atom_arrays *atoms, int block)
{
    const int first = block * BLOCK_SIZE;
    const int count = slots_of(atoms, set_of_slot(atoms, first)).end - first;
    return count >= BLOCK_SIZE ? UINT32_MAX : (1U << count) - 1;
}

/* Sets or clears what a row must not meet. Within its own block, a pair is the later atom's. */
static void mark_forbidden(const atom_arrays *atoms, int row, bool set, uint32_t *forbidden)
{
    const int first = row * BLOCK_SIZE;
    for (int i = 0; i < BLOCK_SIZE; i++)
        forbidden[first + i] = set ? UINT32_MAX >> (BLOCK_SIZE - 1 - i) : 0;
    for (uint32_t rest = atoms_of_block(atoms, row); rest; rest &= rest - 1) {
        const int i = __builtin_ctz(rest), id = atoms->atom_of[first + i];
        for (int k = atoms->exclusion_starts[id]; k < atoms->exclusion_starts[id + 1]; k++) {
            const int slot = atoms->exclusion_slots[k];
            forbidden[slot] = set ? forbidden[slot] | 1U << i : 0;
        }
    }
}

static uint32_t wall_of_block(const atom_arrays *atoms, int block)
{
    uint32_t wall = 0;
    for (int i = 0; i < BLOCK_SIZE; i++)
        wall |= (uint32_t)holds_wall_atom(atoms, block * BLOCK_SIZE + i) << i;
    return wall;
}

/* The atoms of a row that do not meet the wall. */
static uint32_t solid_of_row(const atom_arrays *atoms, int row)
{
    if (!atoms->in_wall)
        return 0;
    return set_of_slot(atoms, row * BLOCK_SIZE) == ELECTRODE_ATOMS ? atoms_of_block(atoms, row)
                                                                   : wall_of_block(atoms, row);
}

/* Forbids those to meet the wall atoms of the scratch's blocks. Drops the blocks that are left
 * with no pair, and returns how many remain. */
static int forbid_wall(const atom_arrays *atoms, int row, uint32_t solid,
                       const row_scratch *scratch, int count)
{
    const bool is_all_solid = solid == atoms_of_block(atoms, row);
    int kept = 0;
    for (int k = 0; k < count; k++) {
        const int block = scratch->blocks[k];
        const uint32_t wall = wall_of_block(atoms, block);
        if (is_all_solid && wall == atoms_of_block(atoms, block))
            continue;
        scratch->blocks[kept++] = block;
        for (uint32_t rest = wall; rest; rest &= rest - 1)
            scratch->forbidden[block * BLOCK_SIZE + __builtin_ctz(rest)] |= solid;
    }
    return kept;
}

static bool has_short_range(const atom_arrays *atoms, int slot)
{
    return ((const real2 *)atoms->lennard_jones)[slot].y != 0;
}

/* Returns the number of packets. */
static int pack(const atom_arrays *atoms, const neighbour *neighbours, int count,
                const uint32_t *forbidden, packet *packets)
{
    for (int first = 0; first < count; first += LANES) {
        packet *target = &packets[first / LANES];
        uint32_t reach = 0;
        bool short_range = false;
        for (int j = 0; j < LANES; j++) {
            const neighbour entry = neighbours[lesser(first + j, count - 1)];
            target->slots[j] = entry.slot;
            target->forbidden[j] = first + j < count ? forbidden[entry.slot] : UINT32_MAX;
            reach |= entry.reach;
            short_range |= has_short_range(atoms, entry.slot);
        }
        target->reach = reach;
        target->has_short_range = short_range;
    }
    return pieces_of(count, LANES);
}

enum { HALF = BLOCK_SIZE / 2, GRADES = 4, NUM_KEYS = 2 * GRADES * GRADES };

/* How much of half a row a neighbour reaches, as a Gray code of four grades. */
static int grade_of(uint32_t reach)
{
    static const uint8_t grades[HALF + 1] = {0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 2, 2};
    return grades[__builtin_popcount(reach)];
}

/* Bits for Lennard-Jones and for the grade of each half of the row. Grades
 * leave 7% fewer meetings in water than a bit for each cluster that is reached at all. */
static uint8_t packing_key(uint32_t reach, bool short_range)
{
    const int grades = GRADES * grade_of(reach >> HALF) + grade_of(reach & ((1U << HALF) - 1));
    return (uint8_t)(grades + GRADES * GRADES * short_range);
}

/* A stable counting sort of what was found. Keys follow each other as in a Gray code, so that a
 * packet which holds two of them wastes least. */
static void order_neighbours(const atom_arrays *atoms, const row_scratch *scratch, int count)
{
    int counts[NUM_KEYS] = {0}, starts[NUM_KEYS];
    const row_scratch own = *scratch;
    const real2 *lennard_jones = atoms->lennard_jones;
    for (int k = 0; k < count; k++) {
        const neighbour entry = own.found[k];
        const uint8_t key = own.keys[k] =
            packing_key(entry.reach, lennard_jones[entry.slot].y != 0);
        own.ranks[k] = counts[key]++;
    }
    for (int step = 0, total = 0; step < NUM_KEYS; step++) {
        starts[step ^ step >> 1] = total;
        total += counts[step ^ step >> 1];
    }
    for (int k = 0; k < count; k++)
        own.ordered[starts[own.keys[k]] + own.ranks[k]] = own.found[k];
}

enum { CANDIDATES = 256 };

/* Atoms of one kind, with a strength or without, that are near a row's bounds. */
typedef struct candidates {
    _Alignas(CACHE_LINE) real x[CANDIDATES]; /* from the row's centre */
    real y[CANDIDATES], z[CANDIDATES];
    uint32_t reach[CANDIDATES];
    int slots[CANDIDATES], count;
    real radii[BLOCK_SIZE], widest; /* within which each atom of the row lists them */
} candidates;

static void start_candidates(const search *task, uint32_t far_reaching, candidates *near)
{
    near->count = 0;
    near->widest = far_reaching ? task->radius : task->short_radius;
    for (int i = 0; i < BLOCK_SIZE; i++)
        near->radii[i] = far_reaching >> i & 1 ? task->radius : task->short_radius;
}

static uint32_t strong_atoms_of(const atom_arrays *atoms, int block)
{
    uint32_t strong = 0;
    for (int i = 0; i < BLOCK_SIZE; i++)
        strong |= (uint32_t)has_short_range(atoms, block * BLOCK_SIZE + i) << i;
    return strong;
}

/* A block's atoms as offsets from a row's centre, and their squared gaps to the row's bounds. */
typedef struct placed_block {
    _Alignas(CACHE_LINE) real x[BLOCK_SIZE];
    real y[BLOCK_SIZE], z[BLOCK_SIZE], gaps[BLOCK_SIZE];
} placed_block;

SPECIALISED void place_atom(const real_box *box, real3 half, real radius, real x, real y, real z,
                            placed_block *placed, int i)
{
    const real3 image = nearest_image(box, (real3){x, y, z});
    placed->x[i] = image.x;
    placed->y[i] = image.y;
    placed->z[i] = image.z;
    placed->gaps[i] = least_squared_gap(box, (real3){x, y, z}, half, radius);
}

SPECIALISED void place_block(real_box box, bool is_triclinic, real radius, const block_shape *row,
                             const block_shape *column, placed_block *restrict placed)
{
    const real3 half = row->half,
                shift = {column->centre.x - row->centre.x, column->centre.y - row->centre.y,
                         column->centre.z - row->centre.z};
    box.triclinic = is_triclinic;
#pragma omp simd
    for (int i = 0; i < BLOCK_SIZE; i++)
        place_atom(&box, half, radius, column->x[i] + shift.x, column->y[i] + shift.y,
                   column->z[i] + shift.z, placed, i);
}

static void add_candidates(const search *task, const block_shape *row, int block,
                           candidates near[restrict 2])
{
    placed_block placed;
    if (task->box.triclinic)
        place_block(task->box, true, task->radius, row, &task->tree->shapes[block], &placed);
    else
        place_block(task->box, false, task->radius, row, &task->tree->shapes[block], &placed);
    const uint32_t present = atoms_of_block(task->atoms, block);
    const uint32_t strong = task->strong_atoms[block];
    for (int kind = 0; kind < 2; kind++) {
        candidates *own = &near[kind];
        const uint32_t inside = present & (kind ? strong : ~strong) &
                                block_below(placed.gaps, own->widest * own->widest);
        int count = own->count;
        for (uint32_t rest = inside; rest; rest &= rest - 1, count++) {
            const int i = __builtin_ctz(rest);
            own->x[count] = placed.x[i];
            own->y[count] = placed.y[i];
            own->z[count] = placed.z[i];
            own->slots[count] = block * BLOCK_SIZE + i;
        }
        own->count = count;
    }
}

/* Lanes are candidates, which meet each atom of the row in turn. See ROUNDING_SLACK. */
static void measure_reach(const block_shape *row, candidates *restrict near)
{
    real starts[BLOCK_SIZE];
    for (int i = 0; i < BLOCK_SIZE; i++)
        starts[i] = (1 - ROUNDING_SLACK) * row->half_squared_offset[i] -
                    (1 + ROUNDING_SLACK) * near->radii[i] * near->radii[i] / 2;
    const int count = pieces_of(near->count, LANES) * LANES;
    for (int k = 0; k < count; k++) {
        const real3 d = {near->x[k], near->y[k], near->z[k]};
        const real limit = (ROUNDING_SLACK - 1) * squared_norm(d) / 2;
        uint32_t reach = 0;
        UNROLLED
        for (int i = BLOCK_SIZE - 1; i >= 0; i--) {
            const real half = starts[i] - row->x[i] * d.x - row->y[i] * d.y - row->z[i] * d.z;
            reach = 2 * reach + (half < limit);
        }
        near->reach[k] = reach;
    }
}

/* For a row that is large against the box, where each pair has an image of its own. */
static void measure_wrapped_reach(real_box box, const block_shape *row, candidates *restrict near)
{
    const real3 point = {0, 0, 0};
    for (int k = 0; k < near->count; k++) {
        uint32_t reach = 0;
        for (int i = 0; i < BLOCK_SIZE; i++) {
            const real3 d = {near->x[k] - row->x[i], near->y[k] - row->y[i],
                             near->z[k] - row->z[i]};
            reach |= (uint32_t)may_be_within(&box, d, point, near->radii[i]) << i;
        }
        near->reach[k] = reach;
    }
}

/* Moves the candidates that are near an atom of the row behind the `count` found so far. */
static int sift_candidates(const search *task, int row, const row_scratch *scratch,
                           candidates *near, int count)
{
    const block_shape *shape = &task->tree->shapes[row];
    const uint32_t present = atoms_of_block(task->atoms, row);
    for (int k = near->count; k % LANES != 0; k++)
        near->x[k] = near->y[k] = near->z[k] = 0;
    if (one_shift_serves(&task->box, shape->half, near->widest))
        measure_reach(shape, near);
    else
        measure_wrapped_reach(task->box, shape, near);
    for (int k = 0; k < near->count; k++) {
        const int slot = near->slots[k];
        const uint32_t reach = near->reach[k] & present & ~scratch->forbidden[slot];
        scratch->found[count] = (neighbour){slot, reach};
        count += reach != 0;
    }
    near->count = 0;
    return count;
}

/* Packs the row's neighbours among some blocks into the scratch; returns the number of packets. */
static int search_blocks(const search *task, int row, const row_scratch *scratch,
                         index_range listed)
{
    candidates near[2];
    start_candidates(task, 0, &near[0]);
    start_candidates(task, task->strong_atoms[row], &near[1]);
    int count = 0;
    for (int k = listed.begin; k < listed.end; k++) {
        add_candidates(task, &task->tree->shapes[row], scratch->blocks[k], near);
        for (int kind = 0; kind < 2; kind++)
            if (near[kind].count > CANDIDATES - BLOCK_SIZE || k + 1 == listed.end)
                count = sift_candidates(task, row, scratch, &near[kind], count);
    }
    order_neighbours(task->atoms, scratch, count);
    return pack(task->atoms, scratch->ordered, count, scratch->forbidden, scratch->packets);
}

/* `used` counts the packets of all rows, also of those that find no room. */
static void list_row(const search *task, const neighbour_list *list, int row, int64_t *used)
{
    const row_scratch *scratch = &list->scratch[omp_get_thread_num()];
    const uint32_t solid = solid_of_row(task->atoms, row);
    int count = VARIANT(find_blocks)(task->tree, &task->box, columns_of_row(task->atoms, row),
                                     task->radius, scratch->blocks);
    mark_forbidden(task->atoms, row, true, scratch->forbidden);
    if (solid)
        count = forbid_wall(task->atoms, row, solid, scratch, count);
    int boundary = count;
    while (boundary > 0 &&
           scratch->blocks[boundary - 1] * BLOCK_SIZE >= task->atoms->first_electrode_slot)
        boundary--;
    const index_range listed[2] = {{0, boundary}, {boundary, count}};
    for (int set = 0; set < 2; set++) {
        const int packets = listed[set].begin < listed[set].end
                                ? search_blocks(task, row, scratch, listed[set])
                                : 0;
        if (packets == 0)
            continue;
        const int64_t start = __atomic_fetch_add(used, packets, __ATOMIC_RELAXED);
        if (start + packets <= list->capacity) {
            memcpy(list->packets + start, scratch->packets, (size_t)packets * sizeof(packet));
            list->spans[row][set] = (packet_span){list->packets + start, packets};
        }
    }
    mark_forbidden(task->atoms, row, false, scratch->forbidden);
    for (int k = 0; solid && k < count; k++)
        memset(&scratch->forbidden[(size_t)scratch->blocks[k] * BLOCK_SIZE], 0,
               BLOCK_SIZE * sizeof(uint32_t));
}

/* A thread owns whole rows. Returns the number of packets that they need. */
static int64_t list_rows(cpu_state *state, const search *task, tile_slice slice)
{
    int64_t used = 0;
    const int count = count_rows(slice);
    deal_items(state, (index_range){0, count});
#pragma omp parallel num_threads(state->threads) if (count > 1)
    for (int emptied = 0, item; (item = take_item(state, &emptied)) >= 0;)
        list_row(task, state->list, nth_row(slice, item), &used);
    return used;
}

void VARIANT(build_list)(void *opaque, const tile_pass *pass, double radius)
{
    cpu_state *state = opaque;
    neighbour_list *list = state->list;
    const atom_arrays *atoms = pass->atoms;
    if (!list)
        return;
    /* The search rounds other than the tiles do, by some last digits of a coordinate. */
    const double_box *box = pass->box;
    const double margin = 4 * FLT_EPSILON * (radius + box->ax + box->by + box->cz);
    const pair_law *law = pass->law;
    const double spared = isinf(law->cutoff) ? 0 : law->cutoff - law->coulomb_cutoff;
    const search task = {atoms,
                         &list->tree,
                         list->strong_atoms,
                         round_box(box),
                         (real)(radius + margin),
                         (real)fmax(radius + margin - spared, 0)};
    VARIANT(bound_blocks)(state, &list->tree, atoms, &task.box);
    clear_rows(list);
    if (atoms->movement->stale || isinf(pass->law->cutoff))
        return;

    for (int block = 0; block < list->tree.num_blocks; block++)
        list->strong_atoms[block] = holds_block(atoms, block) ? strong_atoms_of(atoms, block) : 0;
    const int64_t needed = list_rows(state, &task, pass->slice);
    if (needed > list->capacity && resize(state, needed + needed / 4)) {
        list->growths++;
        list_rows(state, &task, pass->slice);
    }
}

packet_span VARIANT(neighbours_of)(const cpu_state *state, const tile_pass *pass, int row,
                                   atom_set columns)
{
    const atom_arrays *atoms = pass->atoms;
    if (!isinf(pass->law->cutoff))
        return state->list->spans[row][columns];

    const row_scratch *scratch = &state->list->scratch[omp_get_thread_num()];
    const index_range slots = slots_of(atoms, columns);
    const uint32_t present = atoms_of_block(atoms, row);
    int count = 0;
    mark_forbidden(atoms, row, true, scratch->forbidden);
    for (int slot = slots.begin; slot < lesser(slots.end, (row + 1) * BLOCK_SIZE); slot++)
        scratch->found[count++] = (neighbour){slot, present & ~scratch->forbidden[slot]};
    order_neighbours(atoms, scratch, count);
    const int packets = pack(atoms, scratch->ordered, count, scratch->forbidden, scratch->packets);
    mark_forbidden(atoms, row, false, scratch->forbidden);
    return (packet_span){scratch->packets, packets};
}
