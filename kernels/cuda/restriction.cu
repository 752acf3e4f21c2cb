// A restriction and its transpose.
#include "cuda/operations.cuh"
#include "physics/restriction.h"

namespace gpu
{

// A thread owns one entry of the element vector.
__global__ static void gather_entries(const __grid_constant__ restriction_tables tables,
                                      bool is_float, const void *nodes, void *elements)
{
    if (thread_index() < tables.num_entries)
        gather_entry(&tables, is_float, nodes, elements, thread_index());
}

// A thread owns one entry of the node vector, so no atomics are needed.
__global__ static void add_back_targets(const __grid_constant__ restriction_tables tables,
                                        bool is_float, const void *elements, void *nodes)
{
    if (thread_index() < tables.num_targets)
        add_back_target(&tables, is_float, elements, nodes, thread_index());
}

void restrict_nodes(void *opaque, const restriction_tables *tables, bool is_float,
                    const void *nodes, void *elements)
{
    launch_each(state_of(opaque), gather_entries, tables->num_entries, *tables, is_float, nodes,
                elements);
}

void add_back(void *opaque, const restriction_tables *tables, bool is_float, const void *elements,
              void *nodes)
{
    launch_each(state_of(opaque), add_back_targets, tables->num_targets, *tables, is_float,
                elements, nodes);
}

} // namespace gpu
