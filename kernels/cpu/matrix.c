/* Builds the electrode matrix. */
#include "physics/matrix.h"
#include "cpu/lanes.h"
#include "cpu/pme.h"

/* The matrix is filled in squares, within which neighbouring pairs read the same parts of G. */
enum { SQUARE = 32 };

/* Two splines overlap at 2 order - 1 lags, which fit in a window and a quad. */
enum { LAGS = WINDOW + 4 };
_Static_assert(LAGS >= 2 * MAX_SPLINE_ORDER - 1, "the lags must fit");

typedef struct matrix_problem {
    const atom_arrays *atoms;
    const double_box *box;
    const pair_law *law;
    const surroundings *around;
    const pme_grid *grid;
    const real *green; /* its lines go on for LAGS points, which repeat their first ones */
    const grid_footprint *footprints;
    double shift;
} matrix_problem;

/* An atom's weights in reverse, between zeros, so that each shift of them is one read. */
typedef struct reversed_footprint {
    int last[3];
    real weights[3][MAX_SPLINE_ORDER + LAGS];
} reversed_footprint;

SPECIALISED reversed_footprint reverse_footprint(const grid_footprint *footprint, const int size[3],
                                                 int order)
{
    reversed_footprint reversed = {{0}, {{0}}};
    for (int axis = 0; axis < 3; axis++) {
        reversed.last[axis] = (footprint->first[axis] + order - 1) % size[axis];
        for (int s = 0; s < order; s++)
            reversed.weights[axis][MAX_SPLINE_ORDER + order - 1 - s] = footprint->weights[axis][s];
    }
    return reversed;
}

/* reciprocal_element(), with the lags along a line of the grid side by side. */
SPECIALISED double reciprocal_in_windows(const matrix_problem *problem, int order,
                                         const grid_footprint *a, const reversed_footprint *b)
{
    const int *size = problem->grid->size, lags = 2 * order - 1;
    const int64_t line = size[2] + LAGS;
    real overlap[3][LAGS];
    int point[3];
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        window head = {0};
        quad tail = {0};
        UNROLLED
        for (int p = 0; p < order; p++) {
            const real *shifted = &b->weights[axis][MAX_SPLINE_ORDER - p];
            head += a->weights[axis][p] * *(const window *)shifted;
            tail += a->weights[axis][p] * *(const quad *)(shifted + WINDOW);
        }
        *(window *)overlap[axis] = head;
        *(quad *)(overlap[axis] + WINDOW) = tail;
        point[axis] = a->first[axis] - b->last[axis];
        point[axis] += point[axis] < 0 ? size[axis] : 0;
    }
    int64_t lines[LAGS];
    UNROLLED
    for (int j = 0; j < lags; j++) {
        lines[j] = point[1] * line + point[2];
        point[1] = point[1] + 1 == size[1] ? 0 : point[1] + 1;
    }
    window heads = {0};
    quad tails = {0};
    for (int i = 0; i < lags; i++) {
        const real *plane = problem->green + line * size[1] * point[0];
        window head = {0};
        quad tail = {0};
        UNROLLED
        for (int j = 0; j < lags; j++) {
            head += overlap[1][j] * *(const window *)(plane + lines[j]);
            tail += overlap[1][j] * *(const quad *)(plane + lines[j] + WINDOW);
        }
        heads += overlap[0][i] * head;
        tails += overlap[0][i] * tail;
        point[0] = point[0] + 1 == size[0] ? 0 : point[0] + 1;
    }
    double sum = 0;
    UNROLLED
    for (int k = 0; k < lags; k++)
        sum += (double)overlap[2][k] * (double)(k < WINDOW ? heads[k % WINDOW] : tails[k % 4]);
    return sum;
}

SPECIALISED void fill_columns(const matrix_problem *problem, int order, int left, double *matrix)
{
    const int size = problem->atoms->num_electrode_atoms;
    reversed_footprint columns[SQUARE];
    for (int column = left; column < lesser(left + SQUARE, size); column++)
        columns[column - left] =
            reverse_footprint(&problem->footprints[column], problem->grid->size, order);
    for (int top = left; top < size; top += SQUARE) {
        for (int column = left; column < lesser(left + SQUARE, size); column++) {
            for (int row = greater(top, column); row < lesser(top + SQUARE, size); row++) {
                const double reciprocal = reciprocal_in_windows(
                    problem, order, &problem->footprints[row], &columns[column - left]);
                matrix[(int64_t)column * size + row] =
                    matrix_element(problem->atoms, problem->box, problem->law, problem->around, row,
                                   column, reciprocal) +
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
    if (!state->pme)
        return;
    const pme_grid *grid = &state->pme->grid;
    const int64_t lines = (int64_t)grid->size[0] * grid->size[1], line = grid->size[2] + LAGS;
    grid_footprint *footprints = cpu_scratch(state, (size_t)size * sizeof *footprints +
                                                        (size_t)(lines * line) * sizeof(real));
    if (!footprints)
        return;
    const grid_map map = make_grid_map(box, grid);
    const real *dense = VARIANT(green_function)(state);
    if (!dense)
        return;
    real *green = (real *)(footprints + size);
    const matrix_problem problem = {atoms, box, law, around, grid, green, footprints, shift};
#pragma omp parallel num_threads(state->threads)
    {
#pragma omp for schedule(static) nowait
        for (int64_t index = 0; index < lines; index++)
            for (int k = 0; k < line; k++)
                green[index * line + k] = dense[index * grid->size[2] + k % grid->size[2]];
#pragma omp for schedule(static)
        for (int row = 0; row < size; row++)
            WITH_CONSTANT_ORDER(grid->order,
                                footprints[row] = footprint_of_row(atoms, box, &map, ORDER, row));
#pragma omp for schedule(dynamic) nowait
        for (int left = 0; left < size; left += SQUARE)
            WITH_CONSTANT_ORDER(grid->order, fill_columns(&problem, ORDER, left, matrix));
    }
}
