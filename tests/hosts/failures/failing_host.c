/* A host whose rank 1 fails in the way that the first argument names. The second is the backend,
 * and a third the number of workers. Each rank that goes on prints the status and message that it
 * got, and whether it is the one to report them. */
#include "engine/forces/kernel_cache.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { VICTIM = 1, SMALL_SIDE = 8, LARGE_SIDE = 40 };

static void expect(bool is_true, const char *what)
{
    if (is_true)
        return;
    fprintf(stderr, "unexpected: %s: %s\n", what, leyden_error_message());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

#define EXPECT(condition) expect(condition, #condition)

static struct {
    MPI_Comm comm, survivors;
    int rank, size;
    leyden_options *options;
    leyden_context *context;
    int side, count, *ids; /* of a cubic lattice of ions; this rank's atoms */
    double box[9], *positions;
} host;

static void space_atoms(double spacing)
{
    host.box[0] = host.box[4] = host.box[8] = spacing * host.side;
    for (int i = 0; i < host.count; i++)
        for (int axis = 0, rest = host.ids[i]; axis < 3; axis++, rest /= host.side)
            host.positions[3 * i + axis] = spacing * (rest % host.side);
}

static leyden_model *make_lattice(int side)
{
    const int num_atoms = side * side * side;
    double *charges = calloc(num_atoms, sizeof *charges);
    host.side = side;
    host.ids = calloc(num_atoms, sizeof *host.ids);
    host.positions = calloc(num_atoms, sizeof(double[3]));
    if (!charges || !host.ids || !host.positions)
        abort();
    for (int atom = 0; atom < num_atoms; atom++) {
        charges[atom] = atom % 2 ? 0.1 : -0.1;
        if (atom % host.size == host.rank)
            host.ids[host.count++] = atom;
    }
    space_atoms(0.5);
    leyden_model *model = NULL;
    EXPECT(!leyden_model_create(num_atoms, &model) && !leyden_model_set_periodic(model, 1) &&
           !leyden_model_set_method(model, LEYDEN_METHOD_REACTION_FIELD, 1) &&
           !leyden_model_set_charges(model, charges));
    free(charges);
    return model;
}

static leyden_status create(leyden_model *model)
{
    const leyden_status status =
        leyden_context_create(model, host.options, host.comm, &host.context);
    leyden_model_destroy(model);
    return status;
}

static leyden_status evaluate(void)
{
    return leyden_evaluate(host.context, host.box, host.positions, LEYDEN_FORCES);
}

static void start(int side)
{
    EXPECT(!create(make_lattice(side)));
    EXPECT(!leyden_set_local_atoms(host.context, host.count, host.ids));
}

static leyden_status evaluate_until_failure(void)
{
    leyden_status status = LEYDEN_SUCCESS;
    while (status == LEYDEN_SUCCESS)
        status = evaluate();
    return status;
}

/* At whatever point of an evaluation the rank is by then. */
static void signal_soon(int number)
{
    timer_t timer;
    EXPECT(!timer_create(CLOCK_MONOTONIC,
                         &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number},
                         &timer));
    EXPECT(!timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 50000000}, NULL));
}

static leyden_status signalled(int number)
{
    start(SMALL_SIDE);
    EXPECT(!evaluate());
    if (host.rank == VICTIM)
        signal_soon(number);
    return evaluate_until_failure();
}

static leyden_status stopped(void)
{
    return signalled(SIGSTOP);
}

static leyden_status killed(void)
{
    return signalled(SIGKILL);
}

static leyden_status absent(void)
{
    if (host.rank == VICTIM)
        pause();
    return create(make_lattice(SMALL_SIDE));
}

/* All hosts are away for longer than the timeout, and then one for good. */
static leyden_status stuck(void)
{
    start(SMALL_SIDE);
    sleep(3);
    EXPECT(!evaluate());
    printf("a pause is no failure\n");
    fflush(stdout);
    if (host.rank == VICTIM)
        pause();
    return evaluate();
}

/* Leaves the victim a little more address space than it has. */
static void limit_memory(void)
{
    char pages[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fgets(pages, sizeof pages, file) && fclose(file) == 0);
    const rlim_t bytes = strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE) + (4 << 20);
    EXPECT(host.rank != VICTIM || !setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}));
}

static leyden_status no_memory_for_set_up(void)
{
    leyden_model *model = make_lattice(2 * LARGE_SIDE);
    limit_memory();
    return create(model);
}

static leyden_status no_memory_for_list(void)
{
    start(LARGE_SIDE);
    EXPECT(!evaluate());
    limit_memory();
    space_atoms(0.08);
    return evaluate();
}

/* The victim's GPU reads positions from an address that is nobody's, just before a collective. */
static leyden_status fault(void)
{
    if (host.rank != VICTIM)
        return evaluate();
    EXPECT(!leyden_describe_array(host.context, LEYDEN_ARRAY_POSITIONS, LEYDEN_DOUBLE,
                                  LEYDEN_MEMORY_DEVICE, 3, 1));
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return leyden_evaluate(host.context, host.box, (void *)(uintptr_t)4096, LEYDEN_FORCES);
}

static leyden_status early_fault(void)
{
    start(SMALL_SIDE);
    return fault();
}

static leyden_status late_fault(void)
{
    start(SMALL_SIDE);
    EXPECT(!evaluate() && !evaluate());
    return fault();
}

/* One rank writes a kernel of so many bytes to the cache. */
static int cache_kernel(size_t bytes)
{
    signal(SIGXFSZ, SIG_IGN);
    void *binary = calloc(bytes, 1);
    const leyden_status status = write_cached_kernel("source", binary, bytes);
    free(binary);
    fprintf(stderr, "%s\n", leyden_error_message());
    return status == LEYDEN_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void report(leyden_status status)
{
    const leyden_breakdown breakdown = leyden_last_breakdown();
    printf("status %d%s: %s\n", status, breakdown == LEYDEN_BROKEN_REPORTING ? ", reporting" : "",
           leyden_error_message());
    if (breakdown != LEYDEN_INTACT && host.context) {
        EXPECT(evaluate() == LEYDEN_ERROR_COMMUNICATION);
        EXPECT(leyden_set_origin(host.context, host.box) == LEYDEN_ERROR_COMMUNICATION);
        EXPECT(leyden_get_forces(host.context, host.positions) == LEYDEN_ERROR_COMMUNICATION);
    }
    leyden_context_destroy(host.context);
    printf("destroyed\n");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        leyden_status (*run)(void);
        bool victim_survives;
    } ways[] = {{"stopped", stopped, false},
                {"killed", killed, false},
                {"absent", absent, false},
                {"stuck", stuck, false},
                {"set_up", no_memory_for_set_up, true},
                {"list", no_memory_for_list, true},
                {"early_fault", early_fault, true},
                {"late_fault", late_fault, true}};
    if (argc == 3 && strcmp(argv[1], "cache") == 0)
        return cache_kernel(strtoul(argv[2], NULL, 10));
    size_t way = 0;
    while (argc >= 3 && way < sizeof ways / sizeof *ways && strcmp(argv[1], ways[way].name) != 0)
        way++;
    if (argc < 3 || way == sizeof ways / sizeof *ways)
        return EXIT_FAILURE;

    MPI_Init(&argc, &argv);
    EXPECT(!leyden_join(&host.comm));
    MPI_Comm_rank(host.comm, &host.rank);
    MPI_Comm_size(host.comm, &host.size);
    MPI_Comm_split(host.comm, host.rank == VICTIM && !ways[way].victim_survives, 0,
                   &host.survivors);
    EXPECT(
        !leyden_options_create(&host.options) && !leyden_options_set_threads(host.options, 1) &&
        !leyden_options_set_workers(host.options, argc > 3 ? (int)strtol(argv[3], NULL, 10) : 0) &&
        !leyden_options_set_backend(host.options, strcmp(argv[2], "cuda") ? LEYDEN_BACKEND_CPU
                                                                          : LEYDEN_BACKEND_CUDA));
    const leyden_status status = ways[way].run();
    /* The launcher wakes a stopped rank to end it. */
    if (host.rank == VICTIM && !ways[way].victim_survives)
        pause();
    report(status);
    MPI_Barrier(host.survivors);
    /* With a service, ending the job is left to that. */
    if (leyden_service_size() > 0)
        pause();
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    return EXIT_FAILURE;
}
