/* Plans a worker's halos. One thread does that, so its lists keep the order of their sources. */
#include "physics/halo.h"
#include "cpu/neighbour_list.h"

void VARIANT(plan_halo)(void *opaque, const atom_arrays *atoms, const halo_job *job, int64_t count)
{
    (void)opaque;
    /* No store can reach these copies. */
    const atom_arrays arrays = *atoms;
    const halo_job own = *job;
    const int stride = own.step == MARK_GRID_ATOMS ? BLOCK_SIZE : 1;
    for (int64_t item = 0; item < count; item += stride) {
        if (own.step == REQUEST_ATOMS && own.marks[item / BLOCK_SIZE] == 0)
            item += BLOCK_SIZE - 1;
        else
            plan_halo_item(&arrays, &own, item);
    }
}

/* Most packets have only the slice's own atoms, which are marked. */
void VARIANT(mark_listed_atoms)(void *opaque, const tile_pass *pass, uint32_t *marks)
{
    const cpu_state *state = opaque;
    for (int item = 0; state->list && item < 2 * count_rows(pass->slice); item++) {
        const int row = nth_row(pass->slice, item / 2);
        const index_range own = slots_in_slice(pass->atoms, pass->slice, (atom_set)(item % 2));
        const packet_span span = VARIANT(neighbours_of)(state, pass, row, (atom_set)(item % 2));
        for (int index = 0; index < span.count; index++) {
            const int *slots = span.first[index].slots;
            int foreign = 0;
            for (int lane = 0; lane < LANES; lane++)
                foreign |= (slots[lane] < own.begin) | (slots[lane] >= own.end);
            for (int lane = 0; foreign && lane < LANES; lane++)
                mark_slot(marks, slots[lane]);
        }
    }
}
