/* A program that starts or ends a job in the unusual way that its argument names. */
#include "mpi/link.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void expect(bool is_true, const char *what)
{
    if (is_true)
        return;
    fprintf(stderr, "%s: %s\n", what, leyden_error_message());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

#define EXPECT(condition) expect(condition, #condition)

static const double box[9] = {3, 0, 0, 0, 3, 0, 0, 0, 3};
static const double positions[2][3] = {{1, 1, 0.5}, {1, 1, 2}};

/* Contexts that a host never destroys, kept where a leak checker sees them. */
static leyden_context *volatile left_alive[2];

static int is_leader;

static void ignore_progress(const char *task, double fraction, void *unused)
{
    (void)task, (void)fraction, (void)unused;
}

/* Two electrodes of one atom each, which rank 0 owns. Building their matrix reports progress. */
static leyden_context *begin_evaluation(MPI_Comm hosts)
{
    static const int ids[2] = {0, 1};
    leyden_model *model = NULL;
    leyden_options *options = NULL;
    leyden_context *context = NULL;
    int rank = 0;
    MPI_Comm_rank(hosts, &rank);
    EXPECT(!leyden_model_create(2, &model) && !leyden_model_set_periodic(model, 1) &&
           !leyden_model_set_method(model, LEYDEN_METHOD_PME, 1));
    for (int atom = 0; atom < 2; atom++)
        EXPECT(!leyden_model_add_electrode(model, NULL, 1, &ids[atom], atom, 0.05, 0));
    EXPECT(!leyden_options_create(&options) && !leyden_options_set_threads(options, 1) &&
           !leyden_options_set_backend(options, LEYDEN_BACKEND_CPU) &&
           !leyden_options_set_progress_handler(options, ignore_progress, NULL));
    EXPECT(!leyden_context_create(model, options, hosts, &context));
    EXPECT((leyden_context_device(context) != NULL) == is_leader);
    EXPECT(!leyden_set_local_atoms(context, rank == 0 ? 2 : 0, ids));
    EXPECT(!leyden_evaluate_begin(context, box, positions, LEYDEN_FORCES));
    leyden_options_destroy(options);
    leyden_model_destroy(model);
    return context;
}

static MPI_Comm split(int colour)
{
    MPI_Comm own = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, colour, 0, &own);
    return own;
}

static void idle(void)
{
    MPI_Comm hosts = MPI_COMM_NULL;
    EXPECT(!leyden_join(&hosts) && leyden_service_size() == 1);
    EXPECT(leyden_join(&hosts) == LEYDEN_ERROR_ARGUMENT);
}

static void abandon(void)
{
    MPI_Comm hosts = MPI_COMM_NULL;
    EXPECT(!leyden_join(&hosts));
    left_alive[0] = begin_evaluation(hosts);
    EXPECT(!leyden_evaluate_end(left_alive[0]));
    left_alive[1] = begin_evaluation(hosts);
}

/* As LAMMPS does. */
static void free_hosts(void)
{
    MPI_Comm hosts = split(0);
    EXPECT(leyden_connect(hosts, 0) == LEYDEN_ERROR_ARGUMENT);
    EXPECT(!leyden_connect(hosts, 60) && !leyden_connect(hosts, 60));
    leyden_context_destroy(begin_evaluation(hosts));
    leyden_context *context = begin_evaluation(hosts);
    EXPECT(!leyden_evaluate_end(context));
    MPI_Comm_free(&hosts);
    EXPECT(leyden_service_size() == 0);
    MPI_Barrier(MPI_COMM_WORLD);
    leyden_context_destroy(context);
}

static void disconnect(void)
{
    MPI_Comm hosts = split(0);
    EXPECT(!leyden_connect(hosts, 60));
    leyden_context *context = begin_evaluation(hosts);
    leyden_disconnect();
    leyden_disconnect();
    EXPECT(leyden_evaluate_end(context) == LEYDEN_ERROR_COMMUNICATION);
    EXPECT(leyden_connect(hosts, 60) == LEYDEN_ERROR_ARGUMENT);
    leyden_context_destroy(context);
    MPI_Comm_free(&hosts);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void finalize(void)
{
    MPI_Comm hosts = split(0);
    EXPECT(!leyden_connect(hosts, 60));
    left_alive[0] = begin_evaluation(hosts);
    EXPECT(strstr(leyden_context_device_name(left_alive[0]), "3 threads") != NULL);
}

/* Two leaders, of which one ends its followers itself, each in the middle of an evaluation. */
static void lead_replicas(void)
{
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm replica = split(rank / 2);
    EXPECT(!leyden_lead(replica, &is_leader) && is_leader == (rank % 2 == 0));
    for (int i = 0; is_leader && i < 2; i++) {
        left_alive[i] = begin_evaluation(MPI_COMM_SELF);
        EXPECT(leyden_context_num_workers(left_alive[i]) == 2);
    }
    if (rank == 0) {
        leyden_disconnect();
        EXPECT(leyden_evaluate_end(left_alive[1]) == LEYDEN_ERROR_COMMUNICATION);
        leyden_context_destroy(left_alive[1]);
    }
    EXPECT(rank > 1 || leyden_lead(replica, &is_leader) == LEYDEN_ERROR_ARGUMENT);
    MPI_Comm_free(&replica);
}

/* The leader rests for longer than the timeout, and its follower uses little of a core. */
static void lead_slowly(void)
{
    enum { REST = 4 };
    setenv("LEYDEN_TIMEOUT", "3", 1);
    const clock_t start = clock();
    EXPECT(!leyden_lead(MPI_COMM_WORLD, &is_leader));
    if (!is_leader) {
        EXPECT(clock() - start < REST * CLOCKS_PER_SEC / 4);
        return;
    }
    leyden_context *context = begin_evaluation(MPI_COMM_SELF);
    EXPECT(!leyden_evaluate_end(context));
    sleep(REST);
    EXPECT(!leyden_evaluate(context, box, positions, LEYDEN_FORCES));
    leyden_context_destroy(context);
}

static void deaf(void)
{
    pause();
}

static void impatient(void)
{
    EXPECT(!leyden_connect(split(0), 0.2));
}

static void mute(void)
{
    split(1);
    pause();
}

static void greet_as_old(int colour, int peer)
{
    split(colour);
    const greeting own = {.version = "0.0.9", .num_ranks = 1};
    greeting other;
    MPI_Sendrecv(&own, sizeof own, MPI_BYTE, peer, GREETING_TAG, &other, sizeof other, MPI_BYTE,
                 peer, GREETING_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    pause();
}

static void old_host(void)
{
    greet_as_old(HOST_COLOUR, 1);
}

static void old_service(void)
{
    greet_as_old(SERVICE_COLOUR, 0);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {{"idle", idle},
                {"abandon", abandon},
                {"free", free_hosts},
                {"disconnect", disconnect},
                {"finalize", finalize},
                {"deaf", deaf},
                {"impatient", impatient},
                {"mute", mute},
                {"old_host", old_host},
                {"old_service", old_service},
                {"replicas", lead_replicas},
                {"slow_leader", lead_slowly}};
    for (size_t i = 0; argc == 2 && i < sizeof ways / sizeof *ways; i++)
        if (strcmp(argv[1], ways[i].name) == 0) {
            MPI_Init(&argc, &argv);
            ways[i].run();
            MPI_Finalize();
            leyden_disconnect();
            return EXIT_SUCCESS;
        }
    return EXIT_FAILURE;
}
