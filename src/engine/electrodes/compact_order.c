/* Morton's order: the bits of the three coordinates take turns in a key. */
#include "engine/electrodes/compact_order.h"

#include "physics/periodic.h"

#include <stdlib.h>

enum { BITS = 10 }; /* of each coordinate */

static uint64_t key_of(const double_box *box, double_vector position)
{
    const double_vector at = wrap_position(box, position);
    const double side = fmax(box->ax, fmax(box->by, box->cz)), cells = 1 << BITS;
    const double coordinates[3] = {at.x, at.y, at.z};
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t cell = (uint64_t)fmin(fmax(coordinates[axis] / side * cells, 0), cells - 1);
        for (int bit = 0; bit < BITS; bit++)
            key |= (cell >> bit & 1) << (3 * bit + 2 - axis);
    }
    return key;
}

static int compare_entries(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* An entry has its key in the upper half, and its row in the lower. The rows of each run then
 * ascend again, which suits the arrays that are read by row. */
leyden_status find_compact_order(const electrode_system *system, const double_box *box,
                                 const double *positions, int *order, memory_pool *scratch)
{
    const leyden_model *model = system->atoms->model;
    uint64_t *entries =
        pool_allocate(scratch, LEYDEN_MEMORY_HOST, (size_t)system->size * sizeof *entries);
    TRY(pool_status(scratch));
    for (int row = 0; row < system->size; row++)
        entries[row] = key_of(box, vector_at(positions, row)) << 32 | (uint64_t)row;
    for (int electrode = 0, first = 0; electrode < model->num_electrodes; electrode++) {
        const int count = model->electrodes[electrode].count;
        qsort(entries + first, (size_t)count, sizeof *entries, compare_entries);
        for (int place = 0; place < count; place++)
            entries[first + place] =
                (uint64_t)(place / RUN_SIZE) << 32 | (entries[first + place] & UINT32_MAX);
        qsort(entries + first, (size_t)count, sizeof *entries, compare_entries);
        first += count;
    }
    for (int place = 0; place < system->size; place++)
        order[place] = (int)(entries[place] & UINT32_MAX);
    return LEYDEN_SUCCESS;
}
