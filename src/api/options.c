/* How a model is computed. */
#include "api/options.h"

#include "mpi/placement.h"
#include "mpi/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 4096 };

leyden_options options_or_defaults(const leyden_options *options)
{
    return options ? *options
                   : (leyden_options){.gpu = NO_GPU,
                                      .padding = -1,
                                      .electrode_tolerance = 1e-5,
                                      .sharing = LEYDEN_SHARE_AUTO,
                                      .balances = true};
}

uint64_t options_fingerprint(const leyden_options *options)
{
    const double shared[] = {options->backend,
                             options->precision,
                             options->solver,
                             options->padding,
                             options->electrode_tolerance,
                             options->cg_tolerance,
                             options->max_iterations,
                             options->workers,
                             options->solver_rank,
                             options->reciprocal_rank,
                             options->has_reciprocal_rank,
                             options->sharing,
                             options->balances};
    return extend_fingerprint(0, shared, sizeof shared);
}

leyden_status leyden_options_create(leyden_options **options)
{
    REQUIRE(options);
    *options = malloc(sizeof **options);
    if (!*options)
        return OUT_OF_MEMORY;
    **options = options_or_defaults(NULL);
    return LEYDEN_SUCCESS;
}

void leyden_options_destroy(leyden_options *options)
{
    free(options);
}

static leyden_status check_choice(const char *what, int choice, int last)
{
    if (choice < 0 || choice > last)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "there is no %s %d", what, choice);
    return LEYDEN_SUCCESS;
}

static leyden_status check_range(const char *what, double value, double least, double most)
{
    if (!(value >= least && value <= most))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%s is %g, and must be from %g to %g", what, value,
                    least, most);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_backend(leyden_options *options, leyden_backend backend)
{
    REQUIRE(options);
    TRY(check_choice("backend", (int)backend, LEYDEN_BACKEND_CUDA));
    options->backend = backend;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_precision(leyden_options *options, leyden_precision precision)
{
    REQUIRE(options);
    TRY(check_choice("precision", (int)precision, LEYDEN_PRECISION_DOUBLE));
    options->precision = precision;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_solver(leyden_options *options, leyden_solver solver)
{
    REQUIRE(options);
    TRY(check_choice("solver", (int)solver, LEYDEN_SOLVER_CG));
    options->solver = solver;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_threads(leyden_options *options, int count)
{
    REQUIRE(options);
    TRY(check_range("the number of threads", count, 0, MAX_THREADS));
    options->threads = count;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_gpu(leyden_options *options, int gpu)
{
    REQUIRE(options);
    options->gpu = gpu < 0 ? NO_GPU : gpu;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_workers(leyden_options *options, int count)
{
    REQUIRE(options);
    if (count != LEYDEN_ONE_PER_GPU)
        TRY(check_range("the number of workers", count, 0, 1e9));
    options->workers = count;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_solver_rank(leyden_options *options, int rank)
{
    REQUIRE(options);
    TRY(check_range("the solver rank", rank, 0, 1e9));
    options->solver_rank = rank;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_reciprocal_rank(leyden_options *options, int rank)
{
    REQUIRE(options);
    TRY(check_range("the reciprocal rank", rank, 0, 1e9));
    options->reciprocal_rank = rank;
    options->has_reciprocal_rank = true;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_sharing(leyden_options *options, int sharing)
{
    REQUIRE(options);
    TRY(check_choice("way of sharing", sharing,
                     LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID | LEYDEN_SHARE_AUTO));
    options->sharing = sharing;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_balancing(leyden_options *options, int enabled)
{
    REQUIRE(options);
    options->balances = enabled != 0;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_timeout(leyden_options *options, double seconds)
{
    REQUIRE(options);
    TRY(check_range("the timeout in seconds", seconds, 0, INFINITY));
    options->timeout = seconds;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_watch(leyden_options *options, leyden_watch *watch)
{
    REQUIRE(options);
    options->watch = watch;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_watch_create(const leyden_options *options, MPI_Comm comm,
                                  leyden_watch **watch)
{
    REQUIRE(watch);
    *watch = NULL;
    TRY(check_communicator(comm));
    return watch_open(comm, NULL, options ? options->timeout : 0, watch);
}

leyden_status leyden_options_set_padding(leyden_options *options, double padding)
{
    REQUIRE(options);
    if (!(padding < 0))
        TRY(check_range("the padding in nm", padding, 0, 100));
    options->padding = padding < 0 ? -1 : padding;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_list_capacity(leyden_options *options, int64_t entries)
{
    REQUIRE(options);
    TRY(check_range("the list capacity", (double)entries, 0, 1e11));
    options->list_capacity = entries;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_electrode_tolerance(leyden_options *options, double distance)
{
    REQUIRE(options);
    TRY(check_range("the electrode tolerance in nm", distance, 0, 1));
    options->electrode_tolerance = distance;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_convergence(leyden_options *options, double tolerance,
                                             int max_iterations)
{
    REQUIRE(options);
    TRY(check_range("the tolerance of conjugate gradients in kJ/mol/e", tolerance, 0, 100));
    TRY(check_range("the number of iterations", max_iterations, 0, 1e9));
    options->cg_tolerance = tolerance;
    options->max_iterations = max_iterations;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_matrix_file(leyden_options *options, const char *path)
{
    REQUIRE(options);
    path = path ? path : "";
    TRY(check_range("the length of the matrix file's path", (double)strlen(path), 0,
                    PATH_SIZE - 1));
    memcpy(options->matrix_file, path, strlen(path) + 1);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_matrix_memory(leyden_options *options, int64_t bytes)
{
    REQUIRE(options);
    TRY(check_range("the matrix memory", (double)bytes, 0, INFINITY));
    options->matrix_memory = bytes;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_warning_handler(leyden_options *options,
                                                 leyden_warning_handler handler, void *user_data)
{
    REQUIRE(options);
    options->warning_handler = handler;
    options->warning_data = user_data;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_progress_handler(leyden_options *options,
                                                  leyden_progress_handler handler, void *user_data)
{
    REQUIRE(options);
    options->progress_handler = handler;
    options->progress_data = user_data;
    return LEYDEN_SUCCESS;
}
