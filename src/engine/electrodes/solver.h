/* The interface of the ways to solve for the electrodes' charges.
 *
 * Each solver keeps its state to itself, and gets it as `self`. All operations are collective
 * unless they say otherwise, and those that a solver does not need are NULL. */
#ifndef LEYDEN_ENGINE_ELECTRODES_SOLVER_H
#define LEYDEN_ENGINE_ELECTRODES_SOLVER_H

#include "engine/electrodes/system.h"

typedef struct solver_table {
    leyden_solver kind;
    /* The CPU waits for the device during a solve, and all ranks own rows. */
    bool is_iterative;
    bool can_be_recorded;

    /* Not collective. Tells the state that this solver has been chosen. */
    void (*select)(void *self);
    /* Not collective. Refuses unless this rank has memory for the solver, and `reserve` bytes more.
     */
    leyden_status (*check_memory)(void *self, double reserve);
    /* Prepares for the electrodes' reference positions, in the frame's box. */
    leyden_status (*build)(void *self);
    /* Prepares for the system's constraints, after build(). `height` is that of the reference box.
     */
    leyden_status (*constrain)(void *self, double height);
    /* Gives the rows their owners, for a team of several, and ends with owners_adopt(). */
    leyden_status (*divide)(void *self, memory_pool *scratch);
    /* Prepares for the rows of a new halo. `keeps_sizes` is as in word_exchange_plan(). */
    leyden_status (*follow_halo)(void *self, listed_rows held, memory_pool *scratch,
                                 bool *keeps_sizes);
    /* Frees what build() and constrain() allocated. Not collective. */
    void (*release)(void *self);

    /* Not collective. Is given the frame's motion before the electrolyte's potentials are found.
     * Returns true if it has put a guess on the electrode atoms, whose potentials solve() then
     * expects too. */
    bool (*predict)(void *self, const motion *moved);
    /* Turns each rank's part of the potentials at the electrode atoms into charges on all ranks. */
    leyden_status (*solve)(void *self, const tile_pass *pass);
    /* Not collective. Says whether the latest solve converged. Its cause may be another fault of
     * the frame, so solve() does not fail for it. */
    leyden_status (*verdict)(const void *self);
    /* Not collective. Notes that the evaluation of the latest solve has succeeded. */
    void (*accept)(void *self);

    /* Overwrites a right-hand side in CPU memory by its charges, on the solver rank at least. They
     * sum to zero if the model holds the total. The latest results stay as they are. */
    leyden_status (*solve_vector)(void *self, const tile_pass *pass, double *vector);
    /* Not collective. The bytes of a stored matrix that one solve reads on this rank. */
    double (*solve_bytes)(const void *self);
} solver_table;

#endif
