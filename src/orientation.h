/* Turns a cell of any orientation into leyden's, with a along x and b in the xy plane, and back.
 * The readers and the program both compile this. `axes` are leyden's x, y and z, row by row, in the
 * cell's own coordinates; for a left-handed cell they are a reflection. */
#ifndef LEYDEN_ORIENTATION_H
#define LEYDEN_ORIENTATION_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

static inline double dot_product(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The vectors whose dot products with a position are its fractions of a, b and c, in 1/nm, and the
 * distances between the box's opposite faces, in nm. */
static inline void reciprocal_vectors(const double box[9], double vectors[3][3], double widths[3])
{
    const double volume = box[0] * box[4] * box[8];
    for (size_t i = 0; i < 3; i++) {
        const double *u = &box[3 * ((i + 1) % 3)];
        const double *v = &box[3 * ((i + 2) % 3)];
        vectors[i][0] = (u[1] * v[2] - u[2] * v[1]) / volume;
        vectors[i][1] = (u[2] * v[0] - u[0] * v[2]) / volume;
        vectors[i][2] = (u[0] * v[1] - u[1] * v[0]) / volume;
        widths[i] = 1 / hypot(hypot(vectors[i][0], vectors[i][1]), vectors[i][2]);
    }
}

/* Gram and Schmidt's method. Returns false if the cell has no volume or is not finite. A cell that
 * already lies as leyden's do gives the identity, to the bit.
 * @param negligible  a smaller share of a vector's length is rounding, and becomes zero: a slab
 *                    needs its c exactly along z */
static inline bool orient_cell(const double cell[9], double negligible, double axes[9],
                               double box[9])
{
    memset(box, 0, 9 * sizeof *box);
    for (size_t i = 0; i < 3; i++) {
        double *axis = memcpy(&axes[3 * i], &cell[3 * i], 3 * sizeof *axes);
        const double rounding = negligible * sqrt(dot_product(axis, axis));
        for (size_t j = 0; j < i; j++) {
            const double along = dot_product(axis, &axes[3 * j]);
            box[3 * i + j] = fabs(along) > rounding ? along : 0;
            for (size_t c = 0; c < 3; c++)
                axis[c] -= along * axes[3 * j + c];
        }
        const double height = box[4 * i] = sqrt(dot_product(axis, axis));
        if (!(height > rounding))
            return false;
        for (int c = 0; c < 3; c++)
            axis[c] /= height;
    }
    return true;
}

static inline void turn_to_leyden(const double axes[9], size_t count, double *vectors)
{
    for (double *v = vectors; v < vectors + 3 * count; v += 3) {
        const double old[3] = {v[0], v[1], v[2]};
        for (size_t c = 0; c < 3; c++)
            v[c] = dot_product(old, &axes[3 * c]);
    }
}

static inline void transpose_matrix(const double matrix[9], double result[9])
{
    for (int i = 0; i < 9; i++)
        result[i] = matrix[i % 3 * 3 + i / 3];
}

static inline void turn_back(const double axes[9], size_t count, double *vectors)
{
    double inverse[9];
    transpose_matrix(axes, inverse);
    turn_to_leyden(inverse, count, vectors);
}

/* The rows, and then the columns. */
static inline void turn_tensor_back(const double axes[9], double tensor[9])
{
    double columns[9];
    turn_back(axes, 3, tensor);
    transpose_matrix(tensor, columns);
    turn_back(axes, 3, columns);
    transpose_matrix(columns, tensor);
}

#endif
