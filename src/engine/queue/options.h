/* How a model is computed. */
#ifndef LEYDEN_ENGINE_QUEUE_OPTIONS_H
#define LEYDEN_ENGINE_QUEUE_OPTIONS_H

#include "leyden.h"

#include <stdbool.h>

enum { PATH_SIZE = 4096 };

struct leyden_options {
    leyden_backend backend;
    leyden_precision precision;
    leyden_solver solver;
    int threads, workers, max_iterations;
    int gpu; /* NO_GPU leaves it to the binding */
    int solver_rank, reciprocal_rank, sharing;
    bool has_reciprocal_rank, balances;
    char matrix_file[PATH_SIZE]; /* empty for none */
    double padding, electrode_tolerance, cg_tolerance;
    double timeout; /* seconds; 0 leaves it to the environment */
    leyden_watch *watch;
    int64_t list_capacity, matrix_memory;
    leyden_warning_handler warning_handler;
    leyden_progress_handler progress_handler;
    void *warning_data, *progress_data;
};

#endif
