/* leyden serve: workers for a host program in the same MPI job. The other ranks of the world are
 * the host's, so nothing here is collective over it, and a rank that fails ends the job. */
#include "cli/job.h"
#include "cli/verbs.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

/* Seconds for MPI to start, if it is needed only to end the job. */
enum { USAGE_TIMEOUT = 10 };

/* Seconds; a timer's field may be no wider than an int. */
#define LONGEST_TIMEOUT 1e9

static char timeout_message[512];

static void give_up(int signal_number)
{
    (void)signal_number;
    const ssize_t written = write(STDERR_FILENO, timeout_message, strlen(timeout_message));
    (void)written;
    _exit(EXIT_FAILURE);
}

/* Neither MPI_Init() nor a collective call can be left once the host fails to make it too. */
static void start_watchdog(double seconds)
{
    snprintf(timeout_message, sizeof timeout_message,
             "leyden: no host has connected in %g s. The job's other ranks must call leyden_join() "
             "or leyden_connect(); lmp needs `-m 0` as its first arguments, and the `leyden` "
             "command in its input. For a host that is slow to start, raise --timeout\n",
             seconds);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    const int64_t microseconds = (int64_t)ceil(1e6 * fmin(seconds, LONGEST_TIMEOUT));
    const struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

static void stop_watchdog(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

static bool serve(const command_line *arguments)
{
    leyden_options *options = NULL;
    leyden_service *service = NULL;
    bool ok =
        options_from_arguments(arguments, &options) && succeeded(leyden_service_open(&service));
    stop_watchdog();
    ok = ok && succeeded(leyden_service_run(service, options));
    leyden_options_destroy(options);
    return ok;
}

/* An option that would be ignored is an error. */
static bool check_options(int argc, char **argv)
{
    static const char *const own[] = {"--backend", "--gpu", "--threads", "--timeout"};
    for (int i = 2; i < argc; i++) {
        const size_t length = strcspn(argv[i], "=");
        bool is_own = strncmp(argv[i], "--", 2) != 0;
        for (size_t j = 0; j < sizeof own / sizeof *own; j++)
            is_own = is_own || strncmp(argv[i], own[j], length) == 0;
        if (!is_own)
            return FAILURE("%.*s is the host's to choose: without --ipi, leyden serve takes "
                           "--backend, --gpu, --threads and --timeout",
                           (int)length, argv[i]);
    }
    return true;
}

bool is_service(int argc, char **argv)
{
    for (int i = 2; i < argc; i++)
        if (strncmp(argv[i], "--ipi", strlen("--ipi")) == 0)
            return false;
    return argc > 1 && strcmp(argv[1], "serve") == 0;
}

static int complain(int status)
{
    fprintf(stderr, "leyden: %s\n", failure_message());
    return status;
}

int run_service(int argc, char **argv)
{
    command_line arguments;
    int status = parse_arguments(argc, argv, &arguments) && check_options(argc, argv)
                     ? EXIT_SUCCESS
                     : complain(EXIT_USAGE);
    /* Not every launcher ends the job for a rank that fails before MPI has started. */
    if (status == EXIT_SUCCESS)
        start_watchdog(arguments.timeout);
    else
        alarm(USAGE_TIMEOUT);
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    if (status == EXIT_SUCCESS && !serve(&arguments))
        status = complain(EXIT_FAILURE);
    if (status != EXIT_SUCCESS && job_size() > 1)
        MPI_Abort(MPI_COMM_WORLD, status);
    MPI_Finalize();
    return status;
}
