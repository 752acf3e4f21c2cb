/* A restriction and its transpose, one entry at a time. */
#ifndef LEYDEN_PHYSICS_RESTRICTION_H
#define LEYDEN_PHYSICS_RESTRICTION_H

#include "physics/host_arrays.h"

/* The node entry that an entry of the element vector comes from. */
FORMULA int64_t node_of_entry(const restriction_tables *tables, int64_t entry)
{
    const int64_t point = entry / tables->components, component = entry % tables->components;
    const int64_t offset = tables->offsets ? tables->offsets[point]
                                           : point % tables->element_size * tables->strides[0] +
                                                 point / tables->element_size * tables->strides[2];
    return offset + component * tables->strides[1];
}

FORMULA void gather_entry(const restriction_tables *tables, bool is_float, const void *nodes,
                          void *elements, int64_t entry)
{
    write_entry(elements, is_float, entry,
                read_entry(nodes, is_float, node_of_entry(tables, entry)));
}

FORMULA void add_back_target(const restriction_tables *tables, bool is_float, const void *elements,
                             void *nodes, int64_t target)
{
    const int64_t node = tables->targets[target];
    double sum = read_entry(nodes, is_float, node);
    for (int64_t i = tables->starts[target]; i < tables->starts[target + 1]; i++)
        sum += read_entry(elements, is_float, tables->sources[i]);
    write_entry(nodes, is_float, node, sum);
}

#endif
