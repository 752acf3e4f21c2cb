/* What a backend does for engine/electrodes: the matrix, and the steps of each solver. */
#ifndef LEYDEN_OPERATIONS_ELECTRODES_H
#define LEYDEN_OPERATIONS_ELECTRODES_H

#include "inverse.h"

typedef struct electrode_operations {
    /* Fills the lower triangle of a column-major matrix with matrix_element() + shift, from
     * atoms->matrix_positions. May overwrite the grids. */
    void (*build_matrix)(void *state, const atom_arrays *atoms, const double_box *box,
                         const pair_law *law, const surroundings *around, double shift,
                         double *matrix);
    /* Runs place_solution() on each row; `equations` is NULL if the charges are known. */
    void (*place_charges)(void *state, const atom_arrays *atoms,
                          const electrode_equations *equations);
    /* Runs cg_row() on each row of a job. If the step has_sums(), adds up what that returns over
     * each run. If the job finishes, then adds up all runs of each electrode, and runs cg_finish()
     * once. */
    void (*cg_rows)(void *state, const atom_arrays *atoms, const electrode_equations *equations,
                    const cg_arrays *cg, const cg_job *job);
    /* Writes the sums of sparse_term() for the rows at some places of the order: to `halfway`, or
     * the transpose's to `preconditioned`. */
    void (*cg_precondition)(void *state, const atom_arrays *atoms, const cg_arrays *cg,
                            bool is_transpose, index_range places);

    /* Overwrites the lower triangle by its Cholesky factor, and waits. Returns -1, or the first
     * row whose pivot is not positive. */
    int (*factor)(void *state, int size, double *matrix);
    /* Overwrites the factor by the whole inverse, both triangles. Takes scratch memory of at most
     * inversion_scratch() bytes. */
    void (*invert)(void *state, int size, double *matrix);
    size_t (*inversion_scratch)(void *state, int size);
    /* Reads the diagonal of a matrix into a vector. */
    void (*read_diagonal)(void *state, int size, const double *matrix, double *diagonal);
    /* Rounds the inverse to floats, as row-major tiles numbered like the atoms' tiles. Diagonal
     * tiles are whole, and what lies past the edge is zero. */
    void (*pack_inverse)(void *state, int size, const double *matrix, float *tiles);
    /* Runs compress_item() on each item of a step. It is for mixed precision only. */
    void (*compress_inverse)(void *state, const compression_arrays *work, compression_step step);
    /* Fills the extended vector with value_at() of each place of some patches and with the
     * amplitudes of their modes, and zeroes the whole solution. */
    void (*extend_vector)(void *state, const atom_arrays *atoms,
                          const electrode_equations *equations, const inverse_arrays *inverse,
                          const double *given, index_range patches);
    /* Adds a range of the tiles times that vector to the solution and to the constraints' charges.
     * `tiles` is the first of the range. It is for mixed precision only. */
    void (*apply_inverse)(void *state, const atom_arrays *atoms,
                          const electrode_equations *equations, const inverse_arrays *inverse,
                          const float *tiles, index_range range);
    /* Runs collect_solution() on each place of some patches. */
    void (*collect_charges)(void *state, const atom_arrays *atoms,
                            const electrode_equations *equations, const inverse_arrays *inverse,
                            double *result, index_range patches);

    /* Writes right_hand_side() of each row. */
    void (*assemble)(void *state, const atom_arrays *atoms, const electrode_equations *equations);
    /* Overwrites a vector by A^-1 times it, through two triangular solves. */
    void (*substitute)(void *state, int size, const double *factor, double *vector);
    /* Rounds the right-hand side, once substitute() has solved it, to the solution. Writes that
     * solution's sum over each constraint's rows. */
    void (*round_solution)(void *state, const atom_arrays *atoms,
                           const electrode_equations *equations);
} electrode_operations;

#endif
