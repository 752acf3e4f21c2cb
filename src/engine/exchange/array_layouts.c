/* How a host has laid out its arrays. */
#include "engine/exchange/array_layouts.h"

#include "engine/queue/device.h"
#include "physics/host_arrays.h"

#include <string.h>

#define MAX_STRIDE ((int64_t)1 << 30)

array_view dense_view(void *data, int components)
{
    return (array_view){.data = data, .atom_stride = components, .component_stride = 1, .unit = 1};
}

array_layouts default_layouts(void)
{
    const array_view vectors = dense_view(NULL, 3), scalars = dense_view(NULL, 1);
    return (array_layouts){.views = {vectors, vectors, scalars, scalars}};
}

static leyden_status check_array(leyden_array array)
{
    if ((unsigned)array > LEYDEN_ARRAY_POTENTIALS)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no array %d", (int)array);
    return LEYDEN_SUCCESS;
}

leyden_status describe_array(array_layouts *layouts, leyden_array array, leyden_type type,
                             leyden_memory memory, int64_t atom_stride, int64_t component_stride)
{
    TRY(check_array(array));
    if (type == LEYDEN_FIXED_POINT && array != LEYDEN_ARRAY_FORCES)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "only forces can be in fixed point");
    TRY(check_memory_and_type(memory, type == LEYDEN_FIXED_POINT ? LEYDEN_DOUBLE : type));
    if (array >= LEYDEN_ARRAY_CHARGES)
        component_stride = 1;
    if (atom_stride < 1 || atom_stride > MAX_STRIDE || component_stride < 1 ||
        component_stride > MAX_STRIDE)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the strides %lld and %lld are not both from 1 to %lld",
                    (long long)atom_stride, (long long)component_stride, (long long)MAX_STRIDE);
    array_view *view = &layouts->views[array];
    *view = (array_view){NULL,       type == LEYDEN_FLOAT,      atom_stride, component_stride,
                         view->unit, type == LEYDEN_FIXED_POINT};
    layouts->memories[array] = memory;
    return LEYDEN_SUCCESS;
}

leyden_status set_array_unit(array_layouts *layouts, leyden_array array, double unit)
{
    TRY(check_array(array));
    if (!(unit > 0) || !isfinite(unit))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "an array's unit must be positive, and is %g", unit);
    layouts->views[array].unit = unit;
    return LEYDEN_SUCCESS;
}

leyden_status set_force_mode(array_layouts *layouts, leyden_write_mode mode)
{
    if ((unsigned)mode > LEYDEN_ADD)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no write mode %d", (int)mode);
    layouts->adds_forces = mode == LEYDEN_ADD;
    return LEYDEN_SUCCESS;
}

leyden_status check_strides(const array_layouts *layouts, leyden_array array, int count)
{
    const array_view *view = &layouts->views[array];
    for (int64_t apart = 1; apart <= 2 && array < LEYDEN_ARRAY_CHARGES; apart++) {
        const int64_t distance = apart * view->component_stride;
        if (distance % view->atom_stride == 0 && distance / view->atom_stride < count)
            return FAIL(LEYDEN_ERROR_ARGUMENT,
                        "with strides %lld and %lld, the components of %d atoms overlap",
                        (long long)view->atom_stride, (long long)view->component_stride, count);
    }
    return LEYDEN_SUCCESS;
}

void write_values(const double *values, int count, int components, const array_view *view, bool add)
{
    const bool is_dense = !view->is_float && !view->is_fixed_point &&
                          view->atom_stride == components && view->component_stride == 1;
    const size_t entries = (size_t)components * (size_t)count;
    if (is_dense && !add && view->unit == 1) {
        memcpy(view->data, values, sizeof *values * entries);
        return;
    }
    if (is_dense && add) { /* as write_component(), in a loop that the compiler can vectorise */
        double *sums = view->data;
        const double unit = view->unit;
        for (size_t i = 0; i < entries; i++)
            sums[i] += values[i] / unit;
        return;
    }
    for (int place = 0; place < count; place++)
        for (int component = 0; component < components; component++)
            write_component(view, add, place, component, *values++);
}
