/* The pair reduction against sums in extended precision. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/host.h"
#include "support/random.h"
#include "support/typed_array.h"

#include <float.h>
#include <stdlib.h>

typedef struct pair_array {
    int size, components;
    bool with_diagonal;
} pair_array;

/* Entries have 24 bits, so both types hold them exactly. A diagonal to be left out is poisoned. */
static double *random_pairs(pair_array shape, long double *sums)
{
    random_stream stream = {(uint64_t)shape.size};
    double *pairs =
        allocate_zeros((int64_t)shape.size * shape.size * shape.components, sizeof *pairs);
    double *entry = pairs;
    for (int i = 0; i < shape.size; i++)
        for (int j = 0; j < shape.size; j++)
            for (int c = 0; c < shape.components; c++, entry++) {
                *entry = (float)random_between(&stream, -1, 1);
                if (i != j || shape.with_diagonal)
                    sums[i * shape.components + c] += *entry;
                else
                    *entry = NAN;
            }
    return pairs;
}

/* Additions in floats would miss the limit by far wherever a row nearly cancels. */
static void check_row_sums(leyden_device *device, array_kind kind, pair_array shape)
{
    const int length = shape.size * shape.components;
    long double *expected = allocate_zeros(length, sizeof *expected);
    double *values = random_pairs(shape, expected);
    const typed_array pairs =
        typed_array_create(device, kind, (int64_t)length * shape.size, values);
    /* Stale values to overwrite, and one more that must survive. */
    double *actual = allocate_zeros(length + 1, sizeof *actual);
    for (int n = 0; n <= length; n++)
        actual[n] = 7;
    const typed_array sums = typed_array_create(device, kind, length + 1, actual);

    assert_success(leyden_sum_rows(device, kind.memory, kind.type, shape.size, shape.components,
                                   shape.with_diagonal, pairs.data, sums.data));
    typed_array_read(sums, actual);
    for (int n = 0; n < length; n++) {
        const double sum = (double)expected[n];
        if (!(fabs(actual[n] - sum) <=
              type_epsilon(kind.type) * fabs(sum) + 4 * shape.size * DBL_EPSILON))
            ck_abort_msg("size %d, %d components, diagonal %d: sum %d is %.17g, not %.17g",
                         shape.size, shape.components, shape.with_diagonal, n, actual[n], sum);
    }
    assert_near(actual[length], 7, 0);
    typed_array_destroy(sums);
    free(actual);
    typed_array_destroy(pairs);
    free(values);
    free(expected);
}

START_TEST(rows_that_are_no_multiple_of_a_block_have_their_sums)
{
    static const int sizes[] = {1, 2, 31, 32, 33, 127, 129, 257, 515};
    leyden_device *device = host_device();
    for (size_t n = 0; n < sizeof sizes / sizeof sizes[0]; n++)
        for (int variant = 0; variant < 4; variant++)
            check_row_sums(device, nth_array_kind(_i),
                           (pair_array){sizes[n], variant < 2 ? 1 : 3, variant % 2});
    leyden_device_destroy(device);
}
END_TEST

START_TEST(rows_of_several_blocks_have_their_sums)
{
    leyden_device *device = host_device();
    check_row_sums(device, (array_kind){LEYDEN_FLOAT, LEYDEN_MEMORY_DEVICE},
                   (pair_array){4099, 1, false});
    check_row_sums(device, (array_kind){LEYDEN_DOUBLE, LEYDEN_MEMORY_HOST},
                   (pair_array){1031, 3, true});
    leyden_device_destroy(device);
}
END_TEST

START_TEST(a_shape_that_is_not_offered_is_refused)
{
    const double pairs[2] = {0};
    double sums[2];
    leyden_device *device = host_device();
    assert_status(leyden_sum_rows(device, LEYDEN_MEMORY_HOST, LEYDEN_DOUBLE, 1, 2, 1, pairs, sums),
                  LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_sum_rows(device, LEYDEN_MEMORY_HOST, LEYDEN_DOUBLE, -1, 1, 1, pairs, sums),
                  LEYDEN_ERROR_ARGUMENT);
    leyden_device_destroy(device);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("row_sums");
    TCase *sums = tcase_create("row_sums");
    tcase_add_loop_test(sums, rows_that_are_no_multiple_of_a_block_have_their_sums, 0,
                        NUM_ARRAY_KINDS);
    tcase_add_test(sums, rows_of_several_blocks_have_their_sums);
    tcase_add_test(sums, a_shape_that_is_not_offered_is_refused);
    suite_add_tcase(suite, sums);
    return suite;
}
