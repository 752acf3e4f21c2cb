/* The leyden program: starts MPI, runs one verb, and prints one message if that fails. */
#include "cli/job.h"
#include "cli/known_options.h"
#include "cli/output/file.h"
#include "cli/output/progress.h"
#include "cli/verbs.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These need no MPI, which a cluster's login node may refuse to start. */
static bool answer_help_or_version(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help(verb_named(argv[1]));
            return true;
        }
        if (strcmp(argv[i], "--version") == 0) {
            printf("leyden %s\n", leyden_version());
            return true;
        }
    }
    return false;
}

/* Collective. The ranks of a job may have different command lines. */
static void deal_gpus(command_line *arguments)
{
    int longest = arguments->num_gpus, place = 0;
    job_reduce(&longest, 1, MPI_INT, MPI_MAX);
    if (longest < 2)
        return;
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
    arguments->own_gpu = arguments->num_gpus > 0 ? place % arguments->num_gpus : 0;
}

static int run(int argc, char **argv)
{
    command_line arguments;
    const bool is_parsed = parse_arguments(argc, argv, &arguments);
    const double timeout = is_parsed && arguments.has_timeout ? arguments.timeout : 0;
    if (!all_ranks(start_job_watch(timeout) && is_parsed))
        return EXIT_USAGE;
    deal_gpus(&arguments);
    enable_progress(arguments.progress);
    /* The verbs OF_RESULTS have run before MPI would start. */
    static bool (*const runners[])(const command_line *) = {[VERB_EVAL] = run_eval,
                                                            [VERB_ANALYZE] = run_analyze,
                                                            [VERB_BENCH] = run_bench,
                                                            [VERB_SERVE] = run_ipi_client,
                                                            [VERB_INFO] = run_info};
    return all_ranks(runners[arguments.verb](&arguments)) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool run_on_results(const command_line *arguments)
{
    if (arguments->verb == VERB_SCALING)
        return run_scaling(arguments);
    return arguments->verb == VERB_CURVE ? run_curve(arguments) : run_dynamics(arguments);
}

static int run_without_mpi(int argc, char **argv)
{
    command_line arguments;
    remove_temporaries_on_signals();
    const int status = !parse_arguments(argc, argv, &arguments) ? EXIT_USAGE
                       : run_on_results(&arguments)             ? EXIT_SUCCESS
                                                                : EXIT_FAILURE;
    if (status != EXIT_SUCCESS)
        fprintf(stderr, "leyden: %s\n", failure_message());
    return status;
}

int main(int argc, char **argv)
{
    if (answer_help_or_version(argc, argv))
        return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;

    /* A file past the size limit is then an error with a message, like one on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    if (argc > 1 && ((int)verb_named(argv[1]) & OF_RESULTS))
        return run_without_mpi(argc, argv);
    if (is_service(argc, argv))
        return run_service(argc, argv);

    /* First, as MPI's plugins may take these signals and pass them only to earlier handlers. */
    remove_temporaries_on_signals();
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const int status = run(argc, argv);
    clear_progress();
    fflush(stdout);
    if (status != EXIT_SUCCESS && job_rank() == 0)
        fprintf(stderr, "leyden: %s\n", failure_message());
    /* A launcher ends the job when the first rank exits with a failure. */
    job_barrier();
    end_job_watch();
    MPI_Finalize();
    return status;
}
