/* Restrictions gather what their definition says, and their transposes are their adjoints. */
#include "suite.h"

#include "support/allocation.h"
#include "support/assertions.h"
#include "support/host.h"
#include "support/random.h"
#include "support/typed_array.h"

#include <stdlib.h>

enum {
    ELEMENTS = 131,
    POINTS = 5,
    COMPONENTS = 3,
    NUM_POINTS = ELEMENTS * POINTS,
    LENGTH = NUM_POINTS * COMPONENTS
};

static leyden_device *device;

static void create_device(void)
{
    device = host_device();
}

static void destroy_device(void)
{
    leyden_device_destroy(device);
}

/* Small whole numbers keep every sum exact in either type. */
static double *random_integers(int64_t length, uint64_t seed)
{
    random_stream stream = {seed};
    double *values = allocate_zeros(length, sizeof *values);
    for (int64_t i = 0; i < length; i++)
        values[i] = random_index(&stream, 201) - 100;
    return values;
}

static double inner_product(const double *u, const double *v, int64_t length)
{
    double sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += u[i] * v[i];
    return sum;
}

/* Entry n of an element vector should come from the node sources[n]. */
static void check_and_destroy(leyden_restriction *restriction, array_kind kind, int64_t node_length,
                              const int64_t sources[LENGTH])
{
    double *u = random_integers(node_length, 1);
    double *v = random_integers(LENGTH, 2);
    double *gathered = allocate_zeros(LENGTH, sizeof *gathered);
    double *scattered = allocate_zeros(node_length, sizeof *scattered);
    const typed_array nodes = typed_array_create(device, kind, node_length, u);
    const typed_array input = typed_array_create(device, kind, LENGTH, v);
    const typed_array output = typed_array_create(device, kind, LENGTH, v);

    assert_success(
        leyden_restriction_apply(restriction, kind.memory, kind.type, nodes.data, output.data));
    typed_array_read(output, gathered);
    for (int n = 0; n < LENGTH; n++)
        assert_near(gathered[n], u[sources[n]], 0);

    /* The nodes still hold u, which the transpose must add to. */
    assert_success(leyden_restriction_add_transpose(restriction, kind.memory, kind.type, input.data,
                                                    nodes.data));
    typed_array_read(nodes, scattered);
    for (int64_t i = 0; i < node_length; i++)
        scattered[i] -= u[i];
    assert_near(inner_product(gathered, v, LENGTH), inner_product(u, scattered, node_length), 0);
    for (int n = 0; n < LENGTH; n++)
        scattered[sources[n]] -= v[n];
    assert_near(inner_product(scattered, scattered, node_length), 0, 0);

    typed_array_destroy(output);
    typed_array_destroy(input);
    typed_array_destroy(nodes);
    free(scattered);
    free(gathered);
    free(v);
    free(u);
    leyden_restriction_destroy(restriction);
}

/* Components side by side, in planes of their own, and overlapping those of other points. A
 * quarter of the points share one node, and some nodes have none. */
START_TEST(an_indexed_restriction_and_its_transpose_are_adjoint)
{
    enum { SITES = 301 };
    static const int64_t layouts[][2] = {{COMPONENTS, 1}, {1, SITES}, {1, 2}};
    const int64_t site_stride = layouts[_i / NUM_ARRAY_KINDS][0];
    const int64_t component_stride = layouts[_i / NUM_ARRAY_KINDS][1];
    const int64_t node_length = (int64_t)SITES * COMPONENTS;
    random_stream stream = {3};
    int64_t offsets[NUM_POINTS];
    int64_t sources[LENGTH];
    for (int p = 0; p < NUM_POINTS; p++) {
        offsets[p] = site_stride * (p % 4 == 0 ? SITES - 1 : random_index(&stream, SITES));
        for (int c = 0; c < COMPONENTS; c++)
            sources[p * COMPONENTS + c] = offsets[p] + c * component_stride;
    }
    leyden_restriction *restriction = NULL;
    assert_success(leyden_restriction_create(device, ELEMENTS, POINTS, COMPONENTS, component_stride,
                                             node_length, offsets, &restriction));
    memset(offsets, 0, sizeof offsets);
    check_and_destroy(restriction, nth_array_kind(_i), node_length, sources);
}
END_TEST

/* Transposed, with gaps, and with each element's last point the next one's first. */
START_TEST(a_strided_restriction_and_its_transpose_are_adjoint)
{
    static const int64_t layouts[][3] = {{ELEMENTS, NUM_POINTS, 1}, {4, 1, 23}, {3, 1, 12}};
    const int64_t *strides = layouts[_i / NUM_ARRAY_KINDS];
    int64_t sources[LENGTH];
    for (int e = 0, n = 0; e < ELEMENTS; e++)
        for (int p = 0; p < POINTS; p++)
            for (int c = 0; c < COMPONENTS; c++)
                sources[n++] = p * strides[0] + c * strides[1] + e * strides[2];
    const int64_t node_length = sources[LENGTH - 1] + 1;
    leyden_restriction *restriction = NULL;
    assert_success(leyden_restriction_create_strided(device, ELEMENTS, POINTS, COMPONENTS,
                                                     node_length, strides, &restriction));
    check_and_destroy(restriction, nth_array_kind(_i), node_length, sources);
}
END_TEST

START_TEST(a_restriction_of_no_elements_changes_nothing)
{
    const int64_t no_offsets[1] = {0};
    double nodes[2] = {1, 2};
    double elements[1] = {3};
    leyden_restriction *restriction = NULL;
    assert_success(leyden_restriction_create(device, 0, 1, 1, 1, 2, no_offsets, &restriction));
    assert_success(
        leyden_restriction_apply(restriction, LEYDEN_MEMORY_HOST, LEYDEN_DOUBLE, nodes, elements));
    assert_success(leyden_restriction_add_transpose(restriction, LEYDEN_MEMORY_HOST, LEYDEN_DOUBLE,
                                                    elements, nodes));
    ck_assert(nodes[0] == 1 && nodes[1] == 2 && elements[0] == 3);
    leyden_restriction_destroy(restriction);
}
END_TEST

START_TEST(a_restriction_that_reaches_outside_the_nodes_is_refused)
{
    const int64_t last_component_outside[2] = {0, 8};
    const int64_t negative[2] = {0, -1};
    const int64_t strides[3] = {3, 1, 6};
    leyden_restriction *restriction = NULL;
    assert_status(
        leyden_restriction_create(device, 2, 1, 3, 1, 10, last_component_outside, &restriction),
        LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_restriction_create(device, 2, 1, 3, 1, 10, negative, &restriction),
                  LEYDEN_ERROR_ARGUMENT);
    assert_status(leyden_restriction_create_strided(device, 2, 2, 3, 11, strides, &restriction),
                  LEYDEN_ERROR_ARGUMENT);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("restriction");
    TCase *restriction = tcase_create("restriction");
    tcase_add_checked_fixture(restriction, create_device, destroy_device);
    tcase_add_loop_test(restriction, an_indexed_restriction_and_its_transpose_are_adjoint, 0,
                        3 * NUM_ARRAY_KINDS);
    tcase_add_loop_test(restriction, a_strided_restriction_and_its_transpose_are_adjoint, 0,
                        3 * NUM_ARRAY_KINDS);
    tcase_add_test(restriction, a_restriction_of_no_elements_changes_nothing);
    tcase_add_test(restriction, a_restriction_that_reaches_outside_the_nodes_is_refused);
    suite_add_tcase(suite, restriction);
    return suite;
}
