/* The public functions that create options and that set one with an argument of its own type. */
#include "api/option_table.h"
#include "mpi/ranks.h"

#include <stdlib.h>

leyden_status leyden_options_create(leyden_options **options)
{
    REQUIRE(options);
    TRY_ALLOCATE(*options, malloc(sizeof **options));
    **options = options_or_defaults(NULL);
    return LEYDEN_SUCCESS;
}

void leyden_options_destroy(leyden_options *options)
{
    free(options);
}

leyden_status leyden_options_set_backend(leyden_options *options, leyden_backend backend)
{
    return leyden_options_set_number(options, "backend", backend);
}

leyden_status leyden_options_set_precision(leyden_options *options, leyden_precision precision)
{
    return leyden_options_set_number(options, "precision", precision);
}

leyden_status leyden_options_set_solver(leyden_options *options, leyden_solver solver)
{
    return leyden_options_set_number(options, "solver", solver);
}

leyden_status leyden_options_set_threads(leyden_options *options, int count)
{
    return leyden_options_set_number(options, "threads", count);
}

leyden_status leyden_options_set_gpu(leyden_options *options, int gpu)
{
    return leyden_options_set_number(options, "gpu", gpu);
}

leyden_status leyden_options_set_workers(leyden_options *options, int count)
{
    return leyden_options_set_number(options, "workers", count);
}

leyden_status leyden_options_set_solver_rank(leyden_options *options, int rank)
{
    return leyden_options_set_number(options, "solver_rank", rank);
}

leyden_status leyden_options_set_reciprocal_rank(leyden_options *options, int rank)
{
    return leyden_options_set_number(options, "reciprocal_rank", rank);
}

leyden_status leyden_options_set_sharing(leyden_options *options, int sharing)
{
    return leyden_options_set_number(options, "sharing", sharing);
}

leyden_status leyden_options_set_balancing(leyden_options *options, int enabled)
{
    return leyden_options_set_number(options, "balancing", enabled != 0);
}

leyden_status leyden_options_set_timeout(leyden_options *options, double seconds)
{
    return leyden_options_set_number(options, "timeout", seconds);
}

leyden_status leyden_options_set_padding(leyden_options *options, double padding)
{
    return leyden_options_set_number(options, "padding", padding);
}

leyden_status leyden_options_set_list_capacity(leyden_options *options, int64_t entries)
{
    return leyden_options_set_number(options, "list_capacity", (double)entries);
}

leyden_status leyden_options_set_electrode_tolerance(leyden_options *options, double distance)
{
    return leyden_options_set_number(options, "electrode_tolerance", distance);
}

leyden_status leyden_options_set_matrix_memory(leyden_options *options, int64_t bytes)
{
    return leyden_options_set_number(options, "matrix_memory", (double)bytes);
}

leyden_status leyden_options_set_convergence(leyden_options *options, double tolerance,
                                             int max_iterations)
{
    REQUIRE(options);
    leyden_options changed = *options; /* so that a refusal changes neither */
    TRY(leyden_options_set_number(&changed, "cg_tolerance", tolerance));
    TRY(leyden_options_set_number(&changed, "max_iterations", max_iterations));
    *options = changed;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_options_set_matrix_file(leyden_options *options, const char *path)
{
    return leyden_options_set(options, "matrix_file", path ? path : "");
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
