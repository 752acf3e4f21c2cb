/* The main function of every test program: starts MPI, picks the backend and runs one suite. */
#include "main.h"

#include "../suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* CTest's SKIP_RETURN_CODE. */
enum { EXIT_SKIPPED = 77 };

static leyden_backend backend = LEYDEN_BACKEND_CPU;
static SRunner *runner;

leyden_backend test_backend(void)
{
    return backend;
}

static void end_job_after_failure(void)
{
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size == 1 || srunner_ntests_failed(runner) == 0)
        return;
    printf("On rank %d:\n", rank);
    srunner_print(runner, CK_NORMAL);
    (void)fflush(stdout);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

void meet_all_ranks(void)
{
    end_job_after_failure();
    /* A blocking barrier would spin on a core that a working rank needs. */
    const struct timespec pause = {.tv_nsec = 1000000};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        nanosleep(&pause, NULL);
}

static leyden_status probe_gpu(void)
{
    leyden_options *options = NULL;
    leyden_device *device = NULL;
    leyden_status status = leyden_options_create(&options);
    if (status == LEYDEN_SUCCESS)
        status = leyden_options_set_backend(options, LEYDEN_BACKEND_CUDA);
    if (status == LEYDEN_SUCCESS)
        status = leyden_device_create(options, MPI_COMM_SELF, &device);
    leyden_device_destroy(device);
    leyden_options_destroy(options);
    return status;
}

/* Returns EXIT_SUCCESS if the suite can run, and otherwise the status to exit with. */
static int choose_backend(int rank)
{
    const char *name = getenv("LEYDEN_TEST_BACKEND");
    if (name == NULL || strcmp(name, "cpu") == 0)
        return EXIT_SUCCESS;
    if (strcmp(name, "cuda") != 0) {
        if (rank == 0)
            printf("LEYDEN_TEST_BACKEND is \"%s\"; it must be cpu or cuda\n", name);
        return EXIT_FAILURE;
    }
    backend = LEYDEN_BACKEND_CUDA;
    int missing = probe_gpu() != LEYDEN_SUCCESS;
    if (missing && rank == 0)
        printf("Skipped: %s\n", leyden_error_message());
    MPI_Allreduce(MPI_IN_PLACE, &missing, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    return missing ? EXIT_SKIPPED : EXIT_SUCCESS;
}

static int run_suite(int rank)
{
    runner = srunner_create(test_suite());
    /* Neither MPI nor CUDA survives a fork. */
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, rank == 0 ? CK_ENV : CK_SILENT);
    meet_all_ranks();
    const int passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int status = choose_backend(rank);
    if (status == EXIT_SUCCESS)
        status = run_suite(rank);
    MPI_Finalize();
    return status;
}
