/* The way between a host's arrays and leyden's. A thread owns a range of the host's atoms. */
#include "cpu/operations.h"
#include "cpu/state.h"
#include "physics/host_arrays.h"

void cpu_pack_positions(void *opaque, const position_source *source, const int *places,
                        int64_t count, double *packed)
{
    const cpu_state *state = opaque;
#pragma omp parallel for num_threads(state->threads) if (count > FEW_ITEMS) schedule(static)
    for (int64_t i = 0; i < count; i++)
        store_vector(packed, i, source_position(source, places ? places[i] : i));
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
