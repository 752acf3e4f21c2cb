/* The solver without a matrix; physics/conjugate_gradients.h has the algorithm.
 *
 * Each rank owns some rows of the vectors, and adds its share of each product with A, which costs
 * one pass of PME over the electrodes. */
#ifndef LEYDEN_ENGINE_ELECTRODES_CONJUGATE_GRADIENTS_H
#define LEYDEN_ENGINE_ELECTRODES_CONJUGATE_GRADIENTS_H

#include "engine/electrodes/preconditioner.h"
#include "engine/electrodes/solver.h"

/* What the solver carries from one evaluation to the next, beside its latest solutions. */
typedef struct cg_memory {
    int num_solutions, newest;
    double guess, slope; /* a finite field's unknown potential, and how the mismatch follows it */
    bool has_charging_modes; /* for the preconditioner's geometry */
} cg_memory;

enum { LOGGED_SOLVES = 65 }; /* the evaluations of one rank in a round of a rehearsal */

/* A rank that is rehearsed alone cannot converge, so it repeats the effort of real solves. */
typedef struct effort_log {
    int iterations[LOGGED_SOLVES]; /* of the latest real evaluations, round and round */
    int64_t logged, replayed;
} effort_log;

/* What a rank fetches of each vector, counted from the start of the residual. */
typedef struct cg_shares {
    word_exchange residual, halfway, preconditioned;
    int *held_rows, num_held; /* as owners_follow_halo() lists them; on the device */
} cg_shares;

typedef struct cg_solver {
    electrode_system *system;
    double tolerance;
    preconditioner preconditioner;
    cg_arrays arrays;
    index_range *runs; /* the arrays', in CPU memory */
    cg_shares shares;
    cg_scalars *scalars; /* the arrays' report */
    int64_t *saved_potentials;
    double *solved_potentials; /* pinned: those of a finite field's two electrodes */

    double *solutions[CG_HISTORY];
    cg_memory past, next; /* `next` counts once the evaluation has succeeded */

    /* The iterations of the last two solves, on a device that the CPU should seldom wait for. */
    int recent[2];
    effort_log efforts;

    const tile_pass *pass; /* of the solve under way */
    bool is_predicted;     /* its guess has gone into the electrolyte's pass */
    bool has_failed;       /* the latest solve did not converge */
    int products;          /* with the matrix, in the latest evaluation */
    int64_t iterations;    /* in all evaluations */
} cg_solver;

/* The last recording is the solver's, for one iteration. */
enum { ITERATION_RECORDING = MAX_RECORDINGS - 1 };

/* Its state is a cg_solver. */
extern const solver_table iterative_solver;

leyden_status cg_set_up(cg_solver *cg, electrode_system *system);
/* Takes the user's tolerance, or one that suits the accuracy of the forces. */
void cg_choose_tolerance(cg_solver *cg);
/* Starts the evaluations of a rehearsed rank. Those of a team of one are real, and start a new log.
 */
void cg_start_rehearsal(cg_solver *cg);

/* cg_shares.c. All but the first are collective. */

/* Whether the products lack the parts of other ranks. */
bool cg_is_rehearsed(const cg_solver *cg);
/* As in the solver_table. */
leyden_status cg_divide(void *self, memory_pool *scratch);
leyden_status cg_follow_halo(void *self, listed_rows held, memory_pool *scratch, bool *keeps_sizes);
void cg_run_step(const cg_solver *cg, cg_step step);
/* The two sparse products. */
void cg_precondition(const cg_solver *cg);

#endif
