/* What goes into the solve for the electrode charges, and what comes out of it. */
#include "cpu/accumulate.h"
#include "cpu/operations.h"
#include "physics/electrodes.h"
#include "physics/slots.h"

void cpu_read_diagonal(void *opaque, int size, const double *matrix, double *diagonal)
{
    (void)opaque;
    for (int64_t row = 0; row < size; row++)
        diagonal[row] = matrix[row * size + row];
}

/* A thread owns whole tiles. The inverse is symmetric, so its columns serve as rows. */
void cpu_pack_inverse(void *opaque, int size, const double *matrix, float *tiles)
{
    const cpu_state *state = opaque;
    const int64_t count = first_tile_of_row(pieces_of(size, INVERSE_TILE));
#pragma omp parallel for num_threads(state->threads) schedule(static)
    for (int64_t index = 0; index < count; index++) {
        const int64_t tile_row = row_of_tile(index);
        const int64_t top = tile_row * INVERSE_TILE;
        const int64_t left = (index - first_tile_of_row(tile_row)) * INVERSE_TILE;
        float *entry = tiles + index * INVERSE_TILE * INVERSE_TILE;
        for (int64_t row = top; row < top + INVERSE_TILE; row++)
            for (int64_t column = left; column < left + INVERSE_TILE; column++)
                *entry++ = row < size && column < size ? (float)matrix[row * size + column] : 0;
    }
}

/* A thread owns a range of rows. */
void cpu_assemble(void *opaque, const atom_arrays *atoms, const electrode_equations *equations)
{
    const cpu_state *state = opaque;
    const int size = atoms->num_electrode_atoms;
#pragma omp parallel for num_threads(state->threads) if (size > FEW_ITEMS) schedule(static)
    for (int row = 0; row < size; row++) {
        equations->right_hand_side[row] = right_hand_side(atoms, equations, row);
        equations->solution[row] = 0;
    }
    equations->solution[size] = 0;
}

void cpu_sum_constraints(void *opaque, const atom_arrays *atoms,
                         const electrode_equations *equations)
{
    (void)opaque;
    uint64_t *sums = (uint64_t *)equations->constrained_sums;
    for (int constraint = 0; constraint < equations->num_constraints; constraint++)
        sums[constraint] = 0;
    for (int row = 0; row < atoms->num_electrode_atoms; row++)
        if (constraint_of_row(atoms, row) >= 0)
            sums[constraint_of_row(atoms, row)] += (uint64_t)equations->solution[row];
}

void cpu_round_solution(void *opaque, const atom_arrays *atoms,
                        const electrode_equations *equations)
{
    (void)opaque;
    const int size = atoms->num_electrode_atoms;
    uint64_t *solution = (uint64_t *)equations->solution;
    for (int row = 0; row < size; row++) {
        const uint64_t term = solution_term(atoms, equations->right_hand_side[row]);
        solution[row] += term;
        solution[size] += term;
    }
}
