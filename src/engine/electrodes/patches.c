/* Halves a set of rows across its longest side, at a whole number of patches, again and again. */
#include "engine/electrodes/patches.h"

#include "physics/periodic.h"

#include <stdlib.h>

/* Coordinates are rounded to this many nm, so that noise does not shuffle a plane of a crystal. */
#define RESOLUTION 0.01

typedef struct located_row {
    double at[3], key;
    int row;
} located_row;

static int compare_keys(const void *first, const void *second)
{
    const located_row *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->row - b->row;
}

static int longest_axis(const located_row *rows, int count)
{
    int longest = 0;
    double length = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = rows[0].at[axis], high = low;
        for (int i = 1; i < count; i++) {
            low = fmin(low, rows[i].at[axis]);
            high = fmax(high, rows[i].at[axis]);
        }
        if (high - low > length) {
            length = high - low;
            longest = axis;
        }
    }
    return longest;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the count. */
static void halve(located_row *rows, int count)
{
    if (count <= INVERSE_TILE)
        return;
    const int axis = longest_axis(rows, count), first = count_stretches(count) / 2 * INVERSE_TILE;
    for (int i = 0; i < count; i++)
        rows[i].key = rows[i].at[axis];
    qsort(rows, (size_t)count, sizeof *rows, compare_keys);
    halve(rows, first);
    halve(rows + first, count - first);
}

/* Takes fractional coordinates along one axis to the period that starts after their widest gap. An
 * electrode that the box's faces cut is then whole, and so are two that touch across them. */
static void join_across_faces(located_row *rows, int count, int axis)
{
    for (int i = 0; i < count; i++)
        rows[i].key = rows[i].at[axis] - floor(rows[i].at[axis]);
    qsort(rows, (size_t)count, sizeof *rows, compare_keys);
    int start = 0;
    double widest = rows[0].key + 1 - rows[count - 1].key;
    for (int i = 1; i < count; i++) {
        if (rows[i].key - rows[i - 1].key > widest) {
            widest = rows[i].key - rows[i - 1].key;
            start = i;
        }
    }
    for (int i = 0; i < count; i++)
        rows[i].at[axis] = rows[i].key - rows[start].key + (i < start);
}

leyden_status find_patches(const electrode_system *system, int *rows, memory_pool *scratch)
{
    const double_box *box = &system->atoms->frame.box;
    const int size = system->size;
    const double *positions = pool_download(scratch, system->atoms->arrays.matrix_positions,
                                            (size_t)size * 3 * sizeof(double));
    located_row *located =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)size * sizeof *located);
    TRY(pool_status(scratch));
    for (int row = 0; row < size; row++) {
        store_vector(located[row].at, 0, fractional_coordinates(box, vector_at(positions, row)));
        located[row].row = row;
    }
    for (int axis = 0; axis < 3; axis++)
        join_across_faces(located, size, axis);
    for (int i = 0; i < size; i++) {
        const double_vector at = combine_vectors(box, vector_at(located[i].at, 0));
        store_vector(located[i].at, 0,
                     (double_vector){rint(at.x / RESOLUTION), rint(at.y / RESOLUTION),
                                     rint(at.z / RESOLUTION)});
    }
    halve(located, size);
    for (int place = 0; place < count_stretches(size) * INVERSE_TILE; place++)
        rows[place] = place < size ? located[place].row : -1;
    return LEYDEN_SUCCESS;
}
