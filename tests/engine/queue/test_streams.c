/* leyden waits for what the host has queued in its own stream, and leaves it its CUDA context. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/main.h"

#include <stdlib.h>
#include <time.h>

#if LEYDEN_HAVE_CUDA
#include <cuda_runtime_api.h>
#include <dlfcn.h>

static void hold_up_stream(void *unused)
{
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
}
#endif

/* On a GPU, the copy is still queued when this returns. */
static void copy_late(void *stream, void *target, const void *pinned, size_t bytes)
{
#if LEYDEN_HAVE_CUDA
    if (test_backend() == LEYDEN_BACKEND_CUDA) {
        ck_assert(cudaLaunchHostFunc(stream, hold_up_stream, NULL) == cudaSuccess);
        ck_assert(cudaMemcpyAsync(target, pinned, bytes, cudaMemcpyDefault, stream) == cudaSuccess);
        return;
    }
#endif
    (void)stream;
    memcpy(target, pinned, bytes);
}

static void *open_stream(bool is_default)
{
    void *stream = NULL;
#if LEYDEN_HAVE_CUDA
    if (test_backend() == LEYDEN_BACKEND_CUDA && !is_default)
        ck_assert(cudaStreamCreateWithFlags((cudaStream_t *)&stream, cudaStreamNonBlocking) ==
                  cudaSuccess);
#endif
    (void)is_default;
    return stream;
}

static void close_stream(void *stream)
{
#if LEYDEN_HAVE_CUDA
    if (stream)
        ck_assert(cudaStreamDestroy(stream) == cudaSuccess);
#endif
    (void)stream;
}

START_TEST(arrays_are_used_after_the_hosts_stream_has_written_them)
{
    test_system *cell = build_full_cell();
    leyden_context *reference = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    leyden_context *context = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    leyden_device *device = leyden_context_device(context);
    const size_t bytes = sizeof(double[3]) * (size_t)cell->num_atoms;
    void *stream = open_stream(_i), *positions = NULL, *forces = NULL, *pinned = NULL;
    assert_success(leyden_allocate(device, LEYDEN_MEMORY_DEVICE, bytes, &positions));
    assert_success(leyden_allocate(device, LEYDEN_MEMORY_DEVICE, bytes, &forces));
    assert_success(leyden_allocate(device, LEYDEN_MEMORY_PINNED, bytes, &pinned));
    for (leyden_array array = LEYDEN_ARRAY_POSITIONS; array <= LEYDEN_ARRAY_FORCES; array++)
        assert_success(
            leyden_describe_array(context, array, LEYDEN_DOUBLE, LEYDEN_MEMORY_DEVICE, 3, 1));
    assert_success(leyden_set_force_mode(context, LEYDEN_ADD));
    assert_success(leyden_set_stream(context, stream));

    for (int frame = 0; frame < 3; frame++) {
        flow(cell, 0.002);
        results *expected = host_evaluate(reference, cell);
        memcpy(pinned, cell->positions, bytes);
        copy_late(stream, positions, pinned, bytes);
        assert_success(leyden_evaluate(context, cell->box, positions, FORCES_AND_ENERGY));
        copy_late(stream, forces, pinned, bytes);
        assert_success(leyden_get_forces(context, forces));
        assert_success(leyden_copy(device, pinned, forces, bytes));
        const double(*sums)[3] = (const double(*)[3])pinned;
        for (int i = 0; i < cell->num_atoms; i++)
            for (int x = 0; x < 3; x++)
                ck_assert_double_eq(sums[i][x], cell->positions[i][x] + expected->forces[i][x]);
        results_destroy(expected);
    }
    leyden_free(device, LEYDEN_MEMORY_PINNED, pinned);
    leyden_free(device, LEYDEN_MEMORY_DEVICE, forces);
    leyden_free(device, LEYDEN_MEMORY_DEVICE, positions);
    close_stream(stream);
    leyden_context_destroy(context);
    leyden_context_destroy(reference);
    system_destroy(cell);
}
END_TEST

START_TEST(ordinary_memory_that_is_described_as_pinned_gets_its_forces)
{
    test_system *cell = build_full_cell();
    results *expected = host_evaluate_afresh(cell, LEYDEN_PRECISION_MIXED);
    leyden_context *context = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    results *actual = results_create(cell->num_atoms);
    assert_success(leyden_describe_array(context, LEYDEN_ARRAY_FORCES, LEYDEN_DOUBLE,
                                         LEYDEN_MEMORY_PINNED, 3, 1));
    assert_success(leyden_bind_forces(context, actual->forces));
    assert_success(leyden_evaluate(context, cell->box, cell->positions, FORCES_AND_ENERGY));
    ck_assert_mem_eq(actual->forces, expected->forces, sizeof(double[3]) * (size_t)cell->num_atoms);
    results_destroy(actual);
    results_destroy(expected);
    leyden_context_destroy(context);
    system_destroy(cell);
}
END_TEST

#if LEYDEN_HAVE_CUDA
static void *driver_call(const char *name)
{
    void *call = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    ck_assert_msg(call != NULL, "the driver has no %s", name);
    return call;
}

static void assert_context_is(void *expected)
{
    int (*get_current)(void **) = NULL;
    *(void **)&get_current = driver_call("cuCtxGetCurrent");
    void *current = NULL;
    ck_assert(get_current(&current) == 0 && current == expected);
}

/* The caller has no context, or like OpenMM one that is not the GPU's primary one. */
START_TEST(the_callers_cuda_context_stays_current)
{
    int (*create)(void **, unsigned, int) = NULL, (*set_current)(void *) = NULL;
    int (*destroy)(void *) = NULL;
    *(void **)&create = driver_call("cuCtxCreate_v2");
    *(void **)&set_current = driver_call("cuCtxSetCurrent");
    *(void **)&destroy = driver_call("cuCtxDestroy_v2");
    void *own = NULL, *memory = NULL;
    ck_assert_int_eq(_i ? create(&own, 0, 0) : set_current(NULL), 0);
    test_system *system = build_small_cell(LEYDEN_BOUNDARY_SLAB, 60);
    leyden_context *context = host_context(system, host_options(LEYDEN_PRECISION_MIXED));
    assert_context_is(own);
    for (int frame = 0; frame < 3; frame++) {
        assert_next_frame_is_right(context, system, LEYDEN_PRECISION_MIXED);
        assert_context_is(own);
    }
    leyden_device *device = leyden_context_device(context);
    assert_success(leyden_allocate(device, LEYDEN_MEMORY_DEVICE, 64, &memory));
    leyden_free(device, LEYDEN_MEMORY_DEVICE, memory);
    assert_status(leyden_set_potential(context, 7, 0), LEYDEN_ERROR_ARGUMENT);
    assert_context_is(own);
    leyden_context_destroy(context);
    assert_context_is(own);
    ck_assert(!own || destroy(own) == 0);
    system_destroy(system);
}
END_TEST

START_TEST(a_gpu_is_taken_by_its_number_or_refused)
{
    int count = 0;
    ck_assert(cudaGetDeviceCount(&count) == cudaSuccess);
    leyden_options *options = NULL;
    leyden_device *device = NULL;
    assert_success(leyden_options_create(&options));
    assert_success(leyden_options_set_gpu(options, count));
    assert_status(leyden_device_create(options, MPI_COMM_SELF, &device), LEYDEN_ERROR_ARGUMENT);
    assert_message_names(count);
    assert_success(leyden_options_set_gpu(options, count - 1));
    assert_success(leyden_device_create(options, MPI_COMM_SELF, &device));
    ck_assert_int_eq(leyden_device_gpu(device), count - 1);
    leyden_device_destroy(device);
    leyden_options_destroy(options);
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("streams");
    TCase *streams = tcase_create("streams");
    tcase_add_loop_test(streams, arrays_are_used_after_the_hosts_stream_has_written_them, 0, 2);
    tcase_add_test(streams, ordinary_memory_that_is_described_as_pinned_gets_its_forces);
#if LEYDEN_HAVE_CUDA
    if (test_backend() == LEYDEN_BACKEND_CUDA) {
        tcase_add_loop_test(streams, the_callers_cuda_context_stays_current, 0, 2);
        tcase_add_test(streams, a_gpu_is_taken_by_its_number_or_refused);
    }
#endif
    suite_add_tcase(suite, streams);
    return suite;
}
