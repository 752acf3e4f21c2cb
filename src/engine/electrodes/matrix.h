/* The solvers that build the electrode matrix and factor it by Cholesky, on the solver rank.
 *
 * Double precision keeps the factor. Mixed precision keeps the inverse, compressed and in floats.
 */
#ifndef LEYDEN_ENGINE_ELECTRODES_MATRIX_H
#define LEYDEN_ENGINE_ELECTRODES_MATRIX_H

#include "engine/electrodes/solver.h"

typedef struct electrode_matrix electrode_matrix;

/* The form in which a solver keeps the matrix. */
typedef struct matrix_form {
    double bytes;
    double least_pivot; /* a pivot below this share of the largest leaves no correct digit */
    /* Fills `kept` and `uniform_response` from the Cholesky factor. NULL if the factor is kept. */
    leyden_status (*convert)(electrode_matrix *matrix, double *factor);
    /* Turns the potentials at the electrode atoms into their charges. */
    void (*find_charges)(const electrode_matrix *matrix);
    /* On the solver rank, overwrites a vector in CPU memory by A^-1 times it. */
    leyden_status (*apply_to_vector)(const electrode_matrix *matrix, double *vector);
} matrix_form;

struct electrode_matrix {
    electrode_system *system;
    matrix_form form;
    int64_t builds;
    bool is_short_lived; /* it is likely to be rebuilt soon, so compressing it would not pay */
    memory_pool pool, kept_pool, response_pool;
    double *uniform_response; /* A^-1 1, in CPU memory; NULL except on the solver rank */
    /* The factor, or the inverse's tiles. Other ranks have none, or their share of the tiles. */
    void *kept;
    inverse_arrays inverse;
    word_exchange entries; /* of the extended vector, that a share of the tiles meets */
};

/* The state of both is an electrode_matrix. */
extern const solver_table factor_solver, inverse_solver;

/* The operations that the two have in common. */
leyden_status matrix_check_memory(void *self, double reserve);
leyden_status matrix_build(void *self);
leyden_status matrix_constrain(void *self, double height);
/* Leaves all rows to the solver rank. */
leyden_status matrix_divide(void *self, memory_pool *scratch);
void matrix_release(void *self);
leyden_status matrix_solve(void *self, const tile_pass *pass);
leyden_status matrix_solve_vector(void *self, const tile_pass *pass, double *vector);

/* inverse_shares.c. Ranks that share the inverse each own some patches, and apply some tiles. */
index_range patches_of_rank(const electrode_matrix *matrix, int rank);
index_range tiles_of_rank(const electrode_matrix *matrix, int rank);
/* Collective. Gives each rank its tiles. */
leyden_status deal_tiles(electrode_matrix *matrix);
leyden_status divide_inverse(void *self, memory_pool *scratch);

/* The user's matrix file, on the solver rank. Reading returns false if the matrix must be built,
 * with a warning unless there is no file. */
bool read_matrix_file(const electrode_matrix *matrix, uint64_t key, size_t bytes);
void write_matrix_file(const electrode_matrix *matrix, uint64_t key, size_t bytes);
/* Collective. Whether the matrix file is of version 1, which needs the parameters of first_pme().
 */
leyden_status find_first_matrix_file(const work_queue *queue, const leyden_model *model,
                                     bool *is_found);

#endif
