/* How a host has laid out its arrays, on a rank with a device or without. */
#ifndef LEYDEN_ENGINE_EXCHANGE_ARRAY_LAYOUTS_H
#define LEYDEN_ENGINE_EXCHANGE_ARRAY_LAYOUTS_H

#include "arrays.h"
#include "status.h"

typedef struct array_layouts {
    array_view views[LEYDEN_ARRAY_POTENTIALS + 1]; /* by leyden_array; without data */
    leyden_memory memories[LEYDEN_ARRAY_POTENTIALS + 1];
    bool adds_forces;
    const void *corrections; /* NULL, or an array that is added to the positions */
} array_layouts;

/* Dense doubles in leyden's units, in CPU memory that a worker shares with guests. */
typedef struct guest_arrays {
    double *positions, *forces, *charges;
} guest_arrays;

/* NULL if that quantity is not among them. */
static inline double *guest_array_of(const guest_arrays *arrays, delivered_quantity quantity)
{
    return quantity == DELIVER_FORCES    ? arrays->forces
           : quantity == DELIVER_CHARGES ? arrays->charges
                                         : NULL;
}

array_view dense_view(void *data, int components);
array_layouts default_layouts(void);

/* As the calls of leyden.h. */
leyden_status describe_array(array_layouts *layouts, leyden_array array, leyden_type type,
                             leyden_memory memory, int64_t atom_stride, int64_t component_stride);
leyden_status set_array_unit(array_layouts *layouts, leyden_array array, double unit);
leyden_status set_force_mode(array_layouts *layouts, leyden_write_mode mode);

/* Refuses strides under which two components of `count` atoms are the same entry. */
leyden_status check_strides(const array_layouts *layouts, leyden_array array, int count);

/* From dense doubles in leyden's units to a view of CPU memory. */
void write_values(const double *values, int count, int components, const array_view *view,
                  bool add);

#endif
