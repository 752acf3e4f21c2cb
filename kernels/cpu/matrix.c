/* Builds the electrode matrix. */
#include "physics/matrix.h"
#include "cpu/pme.h"

/* The matrix is filled in squares, within which neighbouring pairs read the same parts of G. */
enum { SQUARE = 32 };

typedef struct matrix_problem {
    const atom_arrays *atoms;
    const double_box *box;
    const pair_law *law;
    const surroundings *around;
    const pme_grid *grid;
    const real *green;
    const grid_footprint *footprints;
    double shift;
} matrix_problem;

SPECIALISED void fill_columns(const matrix_problem *problem, int order, int left, double *matrix)
{
    const int size = problem->atoms->num_electrode_atoms;
    for (int top = left; top < size; top += SQUARE) {
        for (int column = left; column < lesser(left + SQUARE, size); column++) {
            for (int row = greater(top, column); row < lesser(top + SQUARE, size); row++) {
                const double reciprocal =
                    reciprocal_element(problem->green, problem->grid->size, order,
                                       &problem->footprints[row], &problem->footprints[column]);
                matrix[(int64_t)column * size + row] =
                    matrix_element(problem->atoms, problem->box, problem->law->cutoff,
                                   problem->around, row, column, reciprocal) +
                    problem->shift;
            }
        }
    }
}

/* A thread owns SQUARE columns at a time, the longest first. */
void VARIANT(build_matrix)(void *opaque, const atom_arrays *atoms, const double_box *box,
                           const pair_law *law, const surroundings *around, double shift,
                           double *matrix)
{
    cpu_state *state = opaque;
    const int size = atoms->num_electrode_atoms;
    grid_footprint *footprints = cpu_scratch(state, (size_t)size * sizeof *footprints);
    if (!state->pme || !footprints)
        return;
    const pme_grid *grid = &state->pme->grid;
    const grid_map map = make_grid_map(box, grid);
    const real *green = VARIANT(green_function)(state);
    const matrix_problem problem = {atoms, box, law, around, grid, green, footprints, shift};
#pragma omp parallel num_threads(state->threads)
    {
#pragma omp for schedule(static)
        for (int row = 0; row < size; row++)
            WITH_CONSTANT_ORDER(grid->order,
                                footprints[row] = footprint_of_row(atoms, box, &map, ORDER, row));
#pragma omp for schedule(dynamic) nowait
        for (int left = 0; left < size; left += SQUARE)
            WITH_CONSTANT_ORDER(grid->order, fill_columns(&problem, ORDER, left, matrix));
    }
}
