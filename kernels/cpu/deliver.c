/* The way between a host's arrays and leyden's. A thread owns a range of the host's atoms. */
#include "cpu/operations.h"
#include "cpu/state.h"
#include "physics/host_arrays.h"

void cpu_pack_positions(void *opaque, const position_packing *packing)
{
    const cpu_state *state = opaque;
    const int64_t count = packing->count + packing->num_asked;
#pragma omp parallel num_threads(state->threads) if (count > FEW_ITEMS)
    {
        const position_packing own = *packing; /* no store can reach it */
#pragma omp for schedule(static) nowait
        for (int64_t item = 0; item < count; item++)
            pack_position(&own, item);
    }
}

void cpu_check_headroom(void *opaque, const atom_arrays *atoms)
{
    (void)opaque;
    uint32_t excess = 0;
#pragma omp simd reduction(| : excess)
    for (int slot = 0; slot < atoms->num_slots; slot++)
        excess |= atoms->magnitudes[slot] > MAGNITUDE_LIMIT;
    if (excess)
        atoms->totals->overflows = 1;
    atoms->totals->largest_magnitude = 0;
}

void cpu_deliver(void *opaque, const atom_arrays *atoms, const delivery *results,
                 evaluation_report *report)
{
    const cpu_state *state = opaque;
    if (results && results_are_sound(atoms)) {
#pragma omp parallel num_threads(state->threads) if (results->count > FEW_ITEMS)
        {
            const atom_arrays arrays = *atoms;
            const delivery wanted = *results;
#pragma omp for schedule(static) nowait
            for (int place = 0; place < wanted.count; place++)
                deliver_atom(&arrays, &wanted, place, has_usual_forces(&arrays));
        }
    }
    if (report) {
        report->totals = *atoms->totals;
        report->movement = *atoms->movement;
        *atoms->totals = (tally){0};
        *atoms->movement = (motion){0};
    }
}
