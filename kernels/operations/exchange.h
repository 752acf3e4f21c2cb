/* What a backend does for engine/exchange: it moves positions and results between hosts and
 * workers. */
#ifndef LEYDEN_OPERATIONS_EXCHANGE_H
#define LEYDEN_OPERATIONS_EXCHANGE_H

#include "team.h"

typedef struct exchange_operations {
    /* Writes source_position() of `count` atoms as dense doubles. */
    void (*pack_positions)(void *state, const position_source *source, int count, double *packed);
    /* Collective. Sums the tally on all ranks, and with `with_forces` each force where it is
     * needed. */
    void (*route_forces)(void *state, const atom_arrays *atoms, const force_routes *routes,
                         bool with_forces);
    /* Runs drop_foreign_force() on each slot. */
    void (*drop_foreign_forces)(void *state, const atom_arrays *atoms, const force_routes *routes);
    /* Given magnitudes that are summed over ranks: sets totals->overflows if any slot is out of
     * headroom, and clears totals->largest_magnitude. */
    void (*check_headroom)(void *state, const atom_arrays *atoms);
    /* Runs deliver_atom() on each atom of `results`, which may be NULL, if results_are_sound().
     * Then, given pinned memory for a report, moves totals and movement there and zeroes them. */
    void (*deliver)(void *state, const atom_arrays *atoms, const delivery *results,
                    evaluation_report *report);
} exchange_operations;

static inline int components_of(delivered_quantity quantity)
{
    if (quantity == DELIVER_ATOM_VIRIALS)
        return NUM_VIRIAL_COMPONENTS;
    return quantity == DELIVER_FORCES || quantity == DELIVER_POSITIONS ? 3 : 1;
}

#endif
