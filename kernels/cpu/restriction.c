/* A restriction and its transpose. A thread owns a range of the entries that are written. */
#include "physics/restriction.h"
#include "cpu/operations.h"
#include "cpu/state.h"

void cpu_restrict_nodes(void *opaque, const restriction_tables *tables, bool is_float,
                        const void *nodes, void *elements)
{
    const cpu_state *state = opaque;
    const int64_t count = tables->num_entries;
#pragma omp parallel for num_threads(state->threads) if (count > FEW_ITEMS) schedule(static)
    for (int64_t entry = 0; entry < count; entry++)
        gather_entry(tables, is_float, nodes, elements, entry);
}

void cpu_add_back(void *opaque, const restriction_tables *tables, bool is_float,
                  const void *elements, void *nodes)
{
    const cpu_state *state = opaque;
    const int64_t count = tables->num_targets;
#pragma omp parallel for num_threads(state->threads) if (count > FEW_ITEMS) schedule(static)
    for (int64_t target = 0; target < count; target++)
        add_back_target(tables, is_float, elements, nodes, target);
}
