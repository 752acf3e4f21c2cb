/* Gives the atoms their slots: a radix sort by sort_key(), then halving within each segment. */
#include "cpu/shares.h"
#include "cpu/variant.h"
#include "physics/slots.h"
#include "physics/sort_key.h"

#include <string.h>

enum { DIGIT_BITS = 8, RADIX = 1 << DIGIT_BITS };

/* An entry has its key in the upper half. The lower half says whose it is, and breaks ties. */
static uint64_t make_entry(uint32_t key, int owner)
{
    return (uint64_t)key << 32 | (uint32_t)owner;
}

static int owner_of(uint64_t entry)
{
    return (int)(entry & UINT32_MAX);
}

/* A stable pass, for all threads of a region. A thread owns a range of the source and one row of
 * `counts`, and writes each digit behind what the threads before it have of that digit. */
static void sort_by_digit(const uint64_t *source, uint64_t *target, int count, int shift,
                          int (*counts)[RADIX])
{
    const int own = omp_get_thread_num(), team = omp_get_num_threads();
    const index_range share = own_share((index_range){0, count});
    memset(counts[own], 0, sizeof counts[own]);
    for (int i = share.begin; i < share.end; i++)
        counts[own][(source[i] >> shift) % RADIX]++;
#pragma omp barrier
    int next[RADIX], total = 0;
    for (int digit = 0; digit < RADIX; digit++) {
        for (int thread = 0; thread < team; thread++) {
            if (thread == own)
                next[digit] = total;
            total += counts[thread][digit];
        }
    }
    for (int i = share.begin; i < share.end; i++)
        target[next[(source[i] >> shift) % RADIX]++] = source[i];
#pragma omp barrier
}

static void swap_entries(uint64_t *entries, int a, int b)
{
    const uint64_t kept = entries[a];
    entries[a] = entries[b];
    entries[b] = kept;
}

/* Moves the `wanted` least of some distinct entries to the front, by quickselect. */
static void select_least(uint64_t *entries, int count, int wanted)
{
    for (int low = 0, high = count; low < wanted && wanted < high;) {
        swap_entries(entries, low + (high - low) / 2, high - 1);
        const uint64_t pivot = entries[high - 1];
        int below = low;
        for (int i = low; i < high - 1; i++) { /* without a branch, which would be a coin toss */
            const bool less = entries[i] < pivot;
            swap_entries(entries, i, below);
            below += less;
        }
        swap_entries(entries, below, high - 1);
        if (below < wanted)
            low = below + 1;
        else
            high = below;
    }
}

/* Integers in the order of the floats. */
static uint32_t ordered_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

typedef struct segment {
    float coordinates[SEGMENT_SIZE][4];
    uint64_t entries[SEGMENT_SIZE]; /* whose owners index the coordinates */
} segment;

static int longest_side(const segment *atoms, index_range part)
{
    float low[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    float high[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (int i = part.begin; i < part.end; i++) {
        const float *point = atoms->coordinates[owner_of(atoms->entries[i])];
#pragma omp simd
        for (int axis = 0; axis < 4; axis++) {
            low[axis] = point[axis] < low[axis] ? point[axis] : low[axis];
            high[axis] = point[axis] > high[axis] ? point[axis] : high[axis];
        }
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (high[axis] - low[axis] > high[longest] - low[longest])
            longest = axis;
    return longest;
}

/* Cuts fall between blocks, and within a block between clusters. */
static void halve_down_to_clusters(segment *atoms, int count)
{
    index_range pending[SEGMENT_SIZE / CLUSTER_SIZE] = {{0, count}};
    for (int depth = 1; depth > 0;) {
        const index_range part = pending[--depth];
        const int size = part.end - part.begin;
        if (size <= CLUSTER_SIZE)
            continue;
        const int axis = longest_side(atoms, part);
        for (int i = part.begin; i < part.end; i++) {
            const int owner = owner_of(atoms->entries[i]);
            atoms->entries[i] = make_entry(ordered_bits(atoms->coordinates[owner][axis]), owner);
        }
        const int unit = size > BLOCK_SIZE ? BLOCK_SIZE : CLUSTER_SIZE;
        const int half = pieces_of(size, 2 * unit) * unit;
        select_least(atoms->entries + part.begin, size, half);
        pending[depth++] = (index_range){part.begin, part.begin + half};
        pending[depth++] = (index_range){part.begin + half, part.end};
    }
}

static void place_segment(const atom_arrays *atoms, const uint64_t *sorted, int count,
                          int first_slot)
{
    segment own;
    for (int i = 0; i < count; i++) {
        const real4 point = ((const real4 *)atoms->points)[atoms->slot_of[owner_of(sorted[i])]];
        own.coordinates[i][0] = (float)point.x;
        own.coordinates[i][1] = (float)point.y;
        own.coordinates[i][2] = (float)point.z;
        own.coordinates[i][3] = 0;
        own.entries[i] = make_entry(0, i);
    }
    halve_down_to_clusters(&own, count);
    for (int i = 0; i < count; i++) {
        const int id = owner_of(sorted[owner_of(own.entries[i])]);
        atoms->atom_of[first_slot + i] = id;
        atoms->slot_of[id] = first_slot + i;
    }
    for (int i = count; i % BLOCK_SIZE != 0; i++)
        atoms->atom_of[first_slot + i] = -1;
}

static uint32_t middle_key(const uint64_t *sorted, int index)
{
    return (uint32_t)(sorted[(int64_t)index * SEGMENT_SIZE + SEGMENT_SIZE / 2] >> 32);
}

/* Where one of the electrodes' first `whole` segments goes among them. */
static int turn_of_segment(const uint64_t *sorted, int whole, int index)
{
    int turn = 0;
    for (int other = 0; other < whole; other++)
        turn +=
            segment_precedes(middle_key(sorted, other), other, middle_key(sorted, index), index);
    return turn;
}

/* For all threads of a region. A thread owns whole segments, and their atoms' entries in slot_of.
 */
static void place_set(const atom_arrays *atoms, const uint64_t *sorted, atom_set set)
{
    const index_range slots = slots_of(atoms, set);
    const int count = length_of(slots), whole = set == ELECTRODE_ATOMS ? count / SEGMENT_SIZE : 0;
#pragma omp for schedule(dynamic) nowait
    for (int index = 0; index < pieces_of(count, SEGMENT_SIZE); index++) {
        const int first = index * SEGMENT_SIZE;
        const int turn = index < whole ? turn_of_segment(sorted, whole, index) : index;
        place_segment(atoms, sorted + first, lesser(SEGMENT_SIZE, count - first),
                      slots.begin + turn * SEGMENT_SIZE);
    }
}

void VARIANT(sort)(void *opaque, const atom_arrays *atoms, const column_path *path)
{
    cpu_state *state = opaque;
    const int count = atoms->num_atoms;
    uint64_t *entries = cpu_scratch(state, 2 * (size_t)count * sizeof *entries +
                                               (size_t)state->threads * sizeof(int[RADIX]));
    if (!entries)
        return;
    uint64_t *spare = entries + count;
    int(*counts)[RADIX] = (void *)(spare + count);
    const column_grid grid = round_path(path);

#pragma omp parallel num_threads(state->threads) if (count > SEGMENT_SIZE)
    {
#pragma omp for schedule(static)
        for (int id = 0; id < count; id++)
            entries[id] = make_entry(sort_key(atoms, &grid, id), id);
        for (int shift = 32; shift < 64; shift += 2 * DIGIT_BITS) {
            sort_by_digit(entries, spare, count, shift, counts);
            sort_by_digit(spare, entries, count, shift + DIGIT_BITS, counts);
        }
        place_set(atoms, entries, ELECTROLYTE_ATOMS);
        place_set(atoms, entries + atoms->num_electrolyte_atoms, ELECTRODE_ATOMS);
#pragma omp barrier
#pragma omp for schedule(static) nowait
        for (int entry = 0; entry < atoms->num_exclusions; entry++)
            atoms->exclusion_slots[entry] = atoms->slot_of[atoms->exclusion_ids[entry]];
    }
}
