/* Runs a suite on the hosts of a job. The argument is the size of the service, if there is one,
 * or `lead` for one host that the other ranks follow. */
#include "support/main.h"
#include "hosts.h"
#include "suite.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

MPI_Comm hosts;
int host_rank, num_hosts;
static SRunner *runner;

leyden_backend test_backend(void)
{
    const char *name = getenv("LEYDEN_TEST_BACKEND");
    return name && strcmp(name, "cuda") == 0 ? LEYDEN_BACKEND_CUDA : LEYDEN_BACKEND_CPU;
}

void end_job_after_failure(void)
{
    if (srunner_ntests_failed(runner) == 0)
        return;
    printf("On host %d:\n", host_rank);
    srunner_print(runner, CK_NORMAL);
    (void)fflush(stdout);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static leyden_status probe_backend(void)
{
    leyden_options *options = NULL;
    leyden_device *device = NULL;
    leyden_options_create(&options);
    leyden_options_set_backend(options, test_backend());
    const leyden_status status = leyden_device_create(options, hosts, &device);
    leyden_device_destroy(device);
    leyden_options_destroy(options);
    return status;
}

static bool join_service(long size)
{
    return leyden_join(&hosts) == LEYDEN_SUCCESS && leyden_service_size() == size;
}

int main(int argc, char **argv)
{
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const char *argument = argc > 1 ? argv[1] : "0";
    int is_host = 1;
    hosts = MPI_COMM_SELF;
    if (strcmp(argument, "lead") == 0 ? leyden_lead(MPI_COMM_WORLD, &is_host) != LEYDEN_SUCCESS
                                      : !join_service(strtol(argument, NULL, 10))) {
        printf("The job is not as \"%s\" says: %s\n", argument, leyden_error_message());
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    if (!is_host)
        return MPI_Finalize();
    MPI_Comm_rank(hosts, &host_rank);
    MPI_Comm_size(hosts, &num_hosts);
    int status = EXIT_SKIPPED;
    if (probe_backend() == LEYDEN_SUCCESS) {
        runner = srunner_create(test_suite());
        srunner_set_fork_status(runner, CK_NOFORK);
        srunner_run_all(runner, host_rank == 0 ? CK_ENV : CK_SILENT);
        end_job_after_failure();
        status = srunner_ntests_run(runner) > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        srunner_free(runner);
    } else {
        printf("Skipped: %s\n", leyden_error_message());
    }
    MPI_Finalize();
    return status;
}
