/* A context's state between evaluations, in CPU memory: one array of doubles, which is also the
 * body of a checkpoint file. docs/restarts.md gives the layout; changing it needs a new version. */
#ifndef LEYDEN_ENGINE_CHECKPOINT_H
#define LEYDEN_ENGINE_CHECKPOINT_H

#include "engine/context.h"

typedef struct saved_box {
    double ax, bx, by, cx, cy, cz;
} saved_box;

typedef struct saved_scalars {
    double origin[3], empty_capacitance;
    double num_solutions, newest_solution, field_guess, field_slope;
    double references, is_restless, has_reference, has_order;
    double grid[3], spline_order;
    double height;
    saved_box matrix_box, list_box;
    double since_list, since_sort, stride, earlier_stride;
} saved_scalars;

typedef struct saved_electrode {
    double potential, charge, charge_is_fixed;
} saved_electrode;

/* Since version 2. Zeros, which version 1 reads as, leave each of them to the next evaluation. */
typedef struct saved_choices {
    double is_placed, bottom, margin, first_side, is_wrapped;
    double amplification, needs_double;
    double age, patience;
    double has_field, field[3]; /* the external one; without it the context keeps its own */
    saved_box preconditioner_box;
} saved_choices;

typedef struct checkpoint {
    uint64_t method_identity;
    size_t bytes;
    saved_scalars *scalars; /* the start of the array */
    saved_electrode *electrodes;
    double *charges;                      /* by id */
    double *solutions, *matrix_positions; /* CG_HISTORY and three for each row */
    saved_order order;
    double *parameters; /* of the expressions */
    saved_choices *choices;
    double *preconditioner_positions;            /* since version 2; three for each row */
    pme_cell *cell;                              /* since version 3 */
    double *has_charging_modes, *charging_modes; /* likewise; one, and some for each row */
} checkpoint;

size_t charging_mode_bytes(const worker_context *context);

/* Of the backend, the precision, the padding and PME's parameters, as they are now. */
uint64_t method_identity(const worker_context *context);

/* Each allocates a checkpoint for the context, and fills it: from the context, which is not
 * collective, or on all ranks from the file that rank 0 has read and checked. */
leyden_status checkpoint_take(worker_context *context, memory_pool *pool, checkpoint *saved);
leyden_status checkpoint_read(worker_context *context, const char *path, memory_pool *pool,
                              checkpoint *saved);

/* Not periodic if none was saved. */
double_box restore_box(saved_box box);

#endif
