/* Counts the pairs that tiles.c computes, by listing the same meetings. */
#include "cpu/meetings.h"
#include "physics/slots.h"

/* Within the cutoff that applies to them. */
static int count_within_cutoff(const meeting_list *list, int index, int i)
{
    const real2 *strengths = list->atoms->lennard_jones;
    const packet *source = &list->stretch.first[index];
    const bool is_strong = list->row.with_short_range >> i & 1;
    int count = 0;
    for (int j = 0; j < LANES; j++) {
        const real3 d = pair_separation(list, list->row.one_shift, i, &list->lanes[index], j);
        const real limit = is_strong && strengths[source->slots[j]].y != 0
                               ? list->law.squared_cutoff
                               : list->law.squared_coulomb_cutoff;
        count += squared_norm(d) < limit && is_allowed(&list->lanes[index], i, j);
    }
    return count;
}

/* A meeting computes all its lanes, whatever they hold. */
static void count_packets(meeting_list *list, packet_span packets, pair_counts *counts)
{
    for (int first = 0; first < packets.count; first += STRETCH) {
        VARIANT(list_meetings)(list, (packet_span){packets.first + first, packets.count - first});
        for (int index = 0; index < list->stretch.count; index++) {
            for (uint32_t rest = list->met[index]; rest; rest &= rest - 1) {
                counts->computed += LANES;
                counts->within_cutoff += count_within_cutoff(list, index, __builtin_ctz(rest));
            }
        }
    }
}

/* A thread owns one row at a time. */
void VARIANT(count_pairs)(void *opaque, const tile_pass *pass, atom_set set, pair_counts *counts)
{
    const cpu_state *state = opaque;
    const index_range rows = pass->slice.rows[set];
    if (!state->list)
        return;
#pragma omp parallel num_threads(state->threads)
    {
        meeting_list list;
        pair_counts own = {0, 0};
        VARIANT(start_meetings)(&list, pass);
#pragma omp for schedule(dynamic) nowait
        for (int row = rows.begin; row < rows.end; row++) {
            VARIANT(choose_row)(&list, row);
            count_packets(&list, VARIANT(neighbours_of)(state, pass, row, ELECTROLYTE_ATOMS), &own);
            if (set == ELECTRODE_ATOMS && !pass->skip_electrode_pairs)
                count_packets(&list, VARIANT(neighbours_of)(state, pass, row, set), &own);
        }
#pragma omp atomic
        counts->computed += own.computed;
#pragma omp atomic
        counts->within_cutoff += own.within_cutoff;
    }
}
