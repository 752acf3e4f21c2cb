/* Arrays of either type in any kind of memory, filled from doubles and read back into them. */
#ifndef TESTS_SUPPORT_TYPED_ARRAY_H
#define TESTS_SUPPORT_TYPED_ARRAY_H

#include <leyden.h>

typedef struct array_kind {
    leyden_type type;
    leyden_memory memory;
} array_kind;

enum { NUM_ARRAY_KINDS = 6 };

/** Each pairing of a type with a kind of memory, for loop tests. */
array_kind nth_array_kind(int nth);

typedef struct typed_array {
    leyden_device *device;
    array_kind kind;
    int64_t length;
    void *data;
} typed_array;

typed_array typed_array_create(leyden_device *device, array_kind kind, int64_t length,
                               const double *values);

void typed_array_read(typed_array array, double *values);

void typed_array_destroy(typed_array array);

/** The relative spacing of the type's numbers. */
double type_epsilon(leyden_type type);

#endif
