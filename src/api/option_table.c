/* One row for each option. A new option needs a member of leyden_options, and a row here. */
#include "api/option_table.h"

#include "mpi/placement.h"

#include <limits.h>
#include <math.h>

#define MEMBER(member, its_type) .offset = offsetof(leyden_options, member), .type = (its_type)

#define LARGEST_COUNT 1e9

/* clang-format off */
const option_row option_table[] = {
    {.name = "backend", MEMBER(backend, OPTION_INT), .most = LEYDEN_BACKEND_CUDA,
     .words = {{"auto", LEYDEN_BACKEND_AUTO}, {"cpu", LEYDEN_BACKEND_CPU},
               {"cuda", LEYDEN_BACKEND_CUDA}},
     .placeholder = "auto|cpu|cuda", .values = "auto, cpu or cuda",
     .help = "where to compute; default: cuda if every rank has a GPU"},

    {.name = "gpu", MEMBER(gpu, OPTION_INT), .may_differ = true,
     .initial = NO_GPU, .least = LEYDEN_CURRENT_GPU, .most = INT_MAX, .numbers = FROM_ZERO,
     .words = {{"current", LEYDEN_CURRENT_GPU}},
     .placeholder = "N", .values = "a GPU's number from 0, or current",
     .help = "this rank's GPU; default: a node's ranks take all in turn"},

    {.name = "threads", MEMBER(threads, OPTION_INT), .may_differ = true,
     .most = 4096, .numbers = ABOVE_ZERO,
     .placeholder = "N", .values = "a positive count up to 4096",
     .help = "threads for each rank of the CPU backend"},

    {.name = "precision", MEMBER(precision, OPTION_INT), .most = LEYDEN_PRECISION_DOUBLE,
     .words = {{"mixed", LEYDEN_PRECISION_MIXED}, {"double", LEYDEN_PRECISION_DOUBLE}},
     .placeholder = "mixed|double", .values = "mixed or double",
     .help = "of the arithmetic; default: mixed"},

    {.name = "padding", MEMBER(padding, OPTION_DOUBLE), .unit = "nm",
     .initial = -1, .most = 100, .numbers = FROM_ZERO,
     .placeholder = "NM", .values = "a distance from 0 to 100 nm",
     .help = "reach of the neighbour list past the cutoff"},

    {.name = "list_capacity", MEMBER(list_capacity, OPTION_INT64), .may_differ = true,
     .most = 1e11, .numbers = ABOVE_ZERO,
     .placeholder = "N", .values = "a positive count up to 1e11",
     .help = "entries that a rank's neighbour list has room for at first"},

    {.name = "solver", MEMBER(solver, OPTION_INT), .most = LEYDEN_SOLVER_CG,
     .words = {{"auto", LEYDEN_SOLVER_AUTO}, {"matrix", LEYDEN_SOLVER_MATRIX},
               {"cg", LEYDEN_SOLVER_CG}},
     .placeholder = "auto|matrix|cg", .values = "auto, matrix or cg",
     .help = "for the electrode charges; default: auto"},

    {.name = "cg_tolerance", MEMBER(cg_tolerance, OPTION_DOUBLE), .unit = "kJ/mol/e",
     .most = 100, .numbers = ABOVE_ZERO,
     .placeholder = "KJ/MOL/E", .values = "a positive potential up to 100 kJ/mol/e, which is 1.036 V",
     .help = "residual at which conjugate gradients stop"},

    {.name = "max_iterations", MEMBER(max_iterations, OPTION_INT),
     .most = LARGEST_COUNT, .numbers = ABOVE_ZERO,
     .placeholder = "N", .values = "a positive count up to 1e9",
     .help = "after which conjugate gradients fail; default: 1000"},

    {.name = "electrode_tolerance", MEMBER(electrode_tolerance, OPTION_DOUBLE), .unit = "nm",
     .initial = 1e-5, .most = 1, .numbers = FROM_ZERO,
     .placeholder = "NM", .values = "a distance from 0 to 1 nm",
     .help = "how far electrodes may move before the matrix is rebuilt"},

    {.name = "matrix_file", MEMBER(matrix_file, OPTION_PATH), .may_differ = true,
     .placeholder = "FILE", .values = "a file",
     .help = "keep the factorisation here, and reuse it"},

    {.name = "matrix_memory", MEMBER(matrix_memory, OPTION_INT64), .may_differ = true,
     .most = INFINITY, .numbers = ABOVE_ZERO,
     .placeholder = "BYTES", .values = "a positive number of bytes, like 8e9",
     .help = "the most that the matrix may take; default: what is free"},

    {.name = "workers", MEMBER(workers, OPTION_INT),
     .least = LEYDEN_ONE_PER_GPU, .most = LARGEST_COUNT, .numbers = ABOVE_ZERO,
     .words = {{"all", LEYDEN_EVERY_RANK}, {"every_rank", LEYDEN_EVERY_RANK},
               {"gpus", LEYDEN_ONE_PER_GPU}, {"one_per_gpu", LEYDEN_ONE_PER_GPU},
               {"auto", LEYDEN_ONE_PER_GPU}},
     .placeholder = "N|all|gpus", .values = "a positive count, all or gpus",
     .help = "ranks that compute, or one for each GPU; default: all"},

    {.name = "solver_rank", MEMBER(solver_rank, OPTION_INT),
     .most = LARGEST_COUNT, .numbers = FROM_ZERO,
     .placeholder = "N", .values = "a worker's rank, from 0",
     .help = "the worker with the electrode matrix; default: 0"},

    {.name = "reciprocal_rank", MEMBER(reciprocal_rank, OPTION_INT),
     .given_offset = offsetof(leyden_options, has_reciprocal_rank),
     .most = LARGEST_COUNT, .numbers = FROM_ZERO,
     .placeholder = "N", .values = "a worker's rank, from 0",
     .help = "the worker with reciprocal space; default: 0"},

    /* A list that does not name the grid leaves it to the library. */
    {.name = "sharing", .keyword = "share", MEMBER(sharing, OPTION_INT),
     .initial = LEYDEN_SHARE_AUTO,
     .most = LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID | LEYDEN_SHARE_AUTO,
     .words = {{"auto", LEYDEN_SHARE_AUTO}, {"grid", LEYDEN_SHARE_GRID},
               {"none", LEYDEN_SHARE_NOTHING}, {"no-grid", LEYDEN_SHARE_NOTHING},
               {"solve", LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_AUTO},
               {"solve,grid", LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID},
               {"grid,solve", LEYDEN_SHARE_SOLVE | LEYDEN_SHARE_GRID},
               {"solve,no-grid", LEYDEN_SHARE_SOLVE}, {"no-grid,solve", LEYDEN_SHARE_SOLVE}},
     .placeholder = "LIST", .values = "auto, none, solve, grid, solve,grid or solve,no-grid",
     .help = "what workers share: auto, none, solve, grid or solve,[no-]grid"},

    {.name = "balancing", .keyword = "balance", MEMBER(balances, OPTION_BOOL),
     .initial = 1, .most = 1,
     .words = {{"on", 1}, {"off", 0}, {"yes", 1}, {"no", 0}},
     .placeholder = "on|off", .values = "on, off, yes or no",
     .help = "move the slices by measured times; default: on"},

    {.name = "timeout", MEMBER(timeout, OPTION_DOUBLE), .unit = "s", .may_differ = true,
     .most = INFINITY, .numbers = ABOVE_ZERO,
     .placeholder = "S", .values = "a positive time in seconds",
     .help = "how long to wait for another rank or a GPU"},

    {.name = NULL}};
/* clang-format on */
