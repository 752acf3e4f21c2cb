/* What goes into the solve for the electrode charges, and what comes out of it. */
#include "cpu/accumulate.h"
#include "cpu/operations.h"
#include "physics/patches.h"
#include "physics/slots.h"

#include <string.h>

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

/* A thread owns whole patches. */
void cpu_extend_vector(void *opaque, const atom_arrays *atoms, const electrode_equations *equations,
                       const inverse_arrays *inverse, const double *given, index_range patches)
{
    const cpu_state *state = opaque;
    const inverse_layout *layout = &inverse->layout;
#pragma omp parallel for num_threads(state->threads) if (inverse->length > FEW_ITEMS)              \
    schedule(static)
    for (int patch = patches.begin; patch < patches.end; patch++) {
        double *values = inverse->vector + (int64_t)patch * INVERSE_TILE;
        for (int i = 0; i < INVERSE_TILE; i++)
            values[i] = value_at(atoms, equations, layout, given, patch * INVERSE_TILE + i);
        const index_range modes = modes_of(layout, patch);
        for (int mode = modes.begin; mode < modes.end; mode++) {
            double amplitude = 0;
            for (int i = 0; i < INVERSE_TILE; i++)
                amplitude += (double)layout->modes[(int64_t)mode * INVERSE_TILE + i] * values[i];
            inverse->vector[entry_of_mode(layout, mode)] = amplitude;
        }
    }
    memset(inverse->solution, 0,
           (size_t)(inverse->length + atoms->num_electrodes) * sizeof(int64_t));
}

/* A thread owns a range of rows. */
void cpu_assemble(void *opaque, const atom_arrays *atoms, const electrode_equations *equations)
{
    const cpu_state *state = opaque;
    const int size = atoms->num_electrode_atoms;
#pragma omp parallel for num_threads(state->threads) if (size > FEW_ITEMS) schedule(static)
    for (int row = 0; row < size; row++)
        equations->right_hand_side[row] = right_hand_side(atoms, equations, row);
}

void cpu_round_solution(void *opaque, const atom_arrays *atoms,
                        const electrode_equations *equations)
{
    (void)opaque;
    uint64_t *sums = (uint64_t *)equations->constrained_sums;
    memset(sums, 0, (size_t)equations->num_constraints * sizeof *sums);
    for (int row = 0; row < atoms->num_electrode_atoms; row++) {
        const uint64_t term = solution_term(atoms, equations->right_hand_side[row]);
        equations->solution[row] = (int64_t)term;
        if (constraint_of_row(atoms, row) >= 0)
            sums[constraint_of_row(atoms, row)] += term;
    }
}
