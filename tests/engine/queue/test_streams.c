/* leyden waits for what the host has queued in its own stream, and leaves it its CUDA context. */
#include "suite.h"

#include "support/assertions.h"
#include "support/builders.h"
#include "support/comparison.h"
#include "support/host.h"
#include "support/main.h"

#include <math.h>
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

/* A host with OpenMM's arrays: positions as two floats each, and forces as planes of integers. */
typedef struct device_host {
    test_system *cell;
    leyden_context *context;
    void *stream;
    float *positions; /* four for each atom, and then as many corrections */
    int64_t *forces;
    size_t bytes; /* of either array */
    void *pinned[2];
} device_host;

static const int64_t OWN_FORCE = 12345;

static device_host open_host(leyden_options *options, void *stream)
{
    device_host host = {.cell = build_full_cell(), .stream = stream};
    const int count = host.cell->num_atoms;
    leyden_context *context = host.context = host_context(host.cell, options);
    leyden_device *device = leyden_context_device(context);
    host.bytes = sizeof(float[8]) * (size_t)count;
    assert_success(
        leyden_allocate(device, LEYDEN_MEMORY_DEVICE, host.bytes, (void **)&host.positions));
    assert_success(
        leyden_allocate(device, LEYDEN_MEMORY_DEVICE, host.bytes, (void **)&host.forces));
    for (int i = 0; i < 2; i++)
        assert_success(leyden_allocate(device, LEYDEN_MEMORY_PINNED, host.bytes, &host.pinned[i]));
    assert_success(leyden_describe_array(context, LEYDEN_ARRAY_POSITIONS, LEYDEN_FLOAT,
                                         LEYDEN_MEMORY_DEVICE, 4, 1));
    assert_success(leyden_describe_array(context, LEYDEN_ARRAY_FORCES, LEYDEN_FIXED_POINT,
                                         LEYDEN_MEMORY_DEVICE, 1, count));
    assert_success(leyden_set_force_mode(context, LEYDEN_ADD));
    assert_success(leyden_bind_forces(context, host.forces));
    assert_success(leyden_bind_corrections(context, host.positions + (size_t)4 * count));
    assert_success(leyden_set_stream(context, stream));
    return host;
}

static void close_host(const device_host *host)
{
    leyden_device *device = leyden_context_device(host->context);
    for (int i = 0; i < 2; i++)
        leyden_free(device, LEYDEN_MEMORY_PINNED, host->pinned[i]);
    leyden_free(device, LEYDEN_MEMORY_DEVICE, host->forces);
    leyden_free(device, LEYDEN_MEMORY_DEVICE, host->positions);
    leyden_context_destroy(host->context);
    system_destroy(host->cell);
}

static void copy_in_stream(void *stream, void *target, const void *source, size_t bytes, bool waits)
{
#if LEYDEN_HAVE_CUDA
    if (test_backend() == LEYDEN_BACKEND_CUDA) {
        ck_assert(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream) == cudaSuccess);
        ck_assert(!waits || cudaStreamSynchronize(stream) == cudaSuccess);
        return;
    }
#endif
    (void)stream, (void)waits;
    memcpy(target, source, bytes);
}

/* Rounds the cell's positions to what two floats hold. The host writes its own forces between the
 * halves, and touches nothing but through its stream. The sums end up in pinned[1]. */
static leyden_status step_in_stream(const device_host *host)
{
    const size_t count = (size_t)host->cell->num_atoms;
    float *split = host->pinned[0];
    int64_t *own = host->pinned[1];
    for (size_t i = 0; i < count; i++)
        for (size_t x = 0; x < 3; x++) {
            double *exact = &host->cell->positions[i][x];
            const volatile float large = (float)*exact, small = (float)(*exact - large);
            split[4 * i + x] = large;
            split[4 * (count + i) + x] = small;
            *exact = (double)large + small;
            own[x * count + i] = OWN_FORCE;
        }
    copy_in_stream(host->stream, host->positions, split, host->bytes, false);
    leyden_status status = leyden_evaluate_begin(host->context, host->cell->box, host->positions,
                                                 LEYDEN_FORCES | LEYDEN_IN_STREAM);
    copy_in_stream(host->stream, host->forces, own, host->bytes, false);
    if (status == LEYDEN_SUCCESS)
        status = leyden_evaluate_end(host->context);
    copy_in_stream(host->stream, own, host->forces, host->bytes, true);
    return status;
}

/* The jump makes a prediction fall short, and the voltage and the field change at every step. */
static void assert_steps_have_the_usual_bits(const device_host *host)
{
    test_system *cell = host->cell;
    const int count = cell->num_atoms;
    leyden_context *reference = host_context(cell, host_options(LEYDEN_PRECISION_MIXED));
    results *expected = results_create(count);
    for (int frame = 0; frame < 40; frame++) {
        flow(cell, frame == 25 ? 0.15 : 0.006);
        for (int i = 0; i < 2; i++) {
            leyden_context *context = i ? reference : host->context;
            assert_success(leyden_set_potential(context, 0, 3.0 * frame));
            assert_success(leyden_set_field(context, (double[]){0, 0, 2.0 * (frame - 10)}));
        }
        assert_success(step_in_stream(host));
        assert_success(leyden_evaluate(reference, cell->box, cell->positions, LEYDEN_FORCES));
        assert_success(leyden_get_forces(reference, expected->forces));
        const int64_t *sums = host->pinned[1];
        for (int i = 0; i < count; i++)
            for (int x = 0; x < 3; x++)
                ck_assert_int_eq(sums[x * count + i],
                                 OWN_FORCE + llrint(ldexp(expected->forces[i][x], 32)));
    }
    double charges[2];
    assert_success(leyden_get_electrode(host->context, 0, &charges[0], NULL));
    assert_success(leyden_get_electrode(reference, 0, &charges[1], NULL));
    ck_assert_double_eq(charges[0], charges[1]);
    ck_assert_int_eq(host_statistic(host->context, LEYDEN_STATISTIC_MATRIX_BUILDS), 1);
    results_destroy(expected);
    leyden_context_destroy(reference);
}

START_TEST(forces_in_the_hosts_stream_have_the_usual_bits)
{
    const device_host host = open_host(host_options(LEYDEN_PRECISION_MIXED), open_stream(_i));
    assert_steps_have_the_usual_bits(&host);
    close_host(&host);
    close_stream(host.stream);
}
END_TEST

/* A charge makes the forces overflow where no atom has moved, so a GPU does not wait for them. */
START_TEST(a_fault_that_nobody_waited_for_is_not_lost)
{
    const device_host host = open_host(host_options(LEYDEN_PRECISION_MIXED), open_stream(false));
    const int atom = system_atom_of(host.cell, NO_ELECTRODE, 0);
    for (int frame = 0; frame < 3; frame++)
        assert_success(step_in_stream(&host));
    assert_success(leyden_set_charges(host.context, 1, &atom, &(double){1e60}));
    leyden_status status = step_in_stream(&host);
    ck_assert((status == LEYDEN_SUCCESS) == (test_backend() == LEYDEN_BACKEND_CUDA));
    assert_success(leyden_set_charges(host.context, 1, &atom, &host.cell->charges[atom]));
    if (status == LEYDEN_SUCCESS) {
        ck_assert_double_gt(ldexp((double)((int64_t *)host.pinned[1])[atom], -32), 2e9);
        status = _i ? step_in_stream(&host) : leyden_get_electrode(host.context, 0, NULL, NULL);
        assert_message_has("before this call");
    }
    assert_status(status, LEYDEN_ERROR_GEOMETRY);
    assert_success(step_in_stream(&host));
    close_host(&host);
    close_stream(host.stream);
}
END_TEST

START_TEST(a_force_that_does_not_fit_an_integer_is_held_at_the_limit)
{
    const device_host host = open_host(host_options(LEYDEN_PRECISION_MIXED), NULL);
    const test_system *cell = host.cell;
    int pair[2] = {-1, -1}; /* the first and the last of the electrolyte with Lennard-Jones */
    for (int id = 0; id < cell->num_atoms; id++)
        if (cell->electrode_of[id] == NO_ELECTRODE && cell->epsilons[id] > 0)
            pair[pair[0] >= 0] = id;
    for (int x = 0; x < 3; x++)
        cell->positions[pair[1]][x] = cell->positions[pair[0]][x] + (x == 0 ? 0.01 : 0);
    assert_success(step_in_stream(&host));
    ck_assert_int_eq(((int64_t *)host.pinned[1])[pair[0]], OWN_FORCE - llrint(ldexp(2.1e9, 32)));
    close_host(&host);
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

START_TEST(leyden_works_in_the_callers_own_cuda_context)
{
    int (*create)(void **, unsigned, int) = NULL, (*destroy)(void *) = NULL;
    int (*get_attribute)(void *, int, void *) = NULL;
    *(void **)&create = driver_call("cuCtxCreate_v2");
    *(void **)&destroy = driver_call("cuCtxDestroy_v2");
    *(void **)&get_attribute = driver_call("cuPointerGetAttribute");
    enum { CONTEXT_OF_POINTER = 1 };
    void *own = NULL, *of_forces = NULL;
    ck_assert_int_eq(create(&own, 0, 0), 0);
    leyden_options *options = host_options(LEYDEN_PRECISION_MIXED);
    assert_success(leyden_options_set(options, "gpu", "current"));
    const device_host host = open_host(options, NULL);
    ck_assert(get_attribute((void *)&of_forces, CONTEXT_OF_POINTER, host.forces) == 0 &&
              of_forces == own);
    assert_steps_have_the_usual_bits(&host);
    close_host(&host);
    assert_context_is(own);
    ck_assert_int_eq(destroy(own), 0);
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
    tcase_add_loop_test(streams, forces_in_the_hosts_stream_have_the_usual_bits, 0, 2);
    tcase_add_loop_test(streams, a_fault_that_nobody_waited_for_is_not_lost, 0, 2);
    tcase_add_test(streams, a_force_that_does_not_fit_an_integer_is_held_at_the_limit);
#if LEYDEN_HAVE_CUDA
    if (test_backend() == LEYDEN_BACKEND_CUDA) {
        tcase_add_test(streams, leyden_works_in_the_callers_own_cuda_context);
        tcase_add_loop_test(streams, the_callers_cuda_context_stays_current, 0, 2);
        tcase_add_test(streams, a_gpu_is_taken_by_its_number_or_refused);
    }
#endif
    suite_add_tcase(suite, streams);
    return suite;
}
