/* Arrays of either type in any kind of memory. */
#include "typed_array.h"

#include "allocation.h"
#include "assertions.h"

#include <float.h>
#include <stdlib.h>

array_kind nth_array_kind(int nth)
{
    return (array_kind){(leyden_type)(nth % 2), (leyden_memory)(nth / 2 % 3)};
}

static size_t size_in_bytes(typed_array array)
{
    return (size_t)array.length *
           (array.kind.type == LEYDEN_FLOAT ? sizeof(float) : sizeof(double));
}

typed_array typed_array_create(leyden_device *device, array_kind kind, int64_t length,
                               const double *values)
{
    typed_array array = {device, kind, length, NULL};
    assert_success(leyden_allocate(device, kind.memory, size_in_bytes(array), &array.data));
    if (kind.type == LEYDEN_DOUBLE) {
        assert_success(leyden_copy(device, array.data, values, size_in_bytes(array)));
        return array;
    }
    float *floats = allocate_zeros(length, sizeof *floats);
    for (int64_t i = 0; i < length; i++)
        floats[i] = (float)values[i];
    assert_success(leyden_copy(device, array.data, floats, size_in_bytes(array)));
    free(floats);
    return array;
}

void typed_array_read(typed_array array, double *values)
{
    if (array.kind.type == LEYDEN_DOUBLE) {
        assert_success(leyden_copy(array.device, values, array.data, size_in_bytes(array)));
        return;
    }
    float *floats = allocate_zeros(array.length, sizeof *floats);
    assert_success(leyden_copy(array.device, floats, array.data, size_in_bytes(array)));
    for (int64_t i = 0; i < array.length; i++)
        values[i] = floats[i];
    free(floats);
}

void typed_array_destroy(typed_array array)
{
    leyden_free(array.device, array.kind.memory, array.data);
}

double type_epsilon(leyden_type type)
{
    return type == LEYDEN_FLOAT ? FLT_EPSILON : DBL_EPSILON;
}
