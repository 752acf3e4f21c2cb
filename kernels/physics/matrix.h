/* The electrode matrix, element by element. */
#ifndef LEYDEN_PHYSICS_MATRIX_H
#define LEYDEN_PHYSICS_MATRIX_H

#include "physics/electrodes.h"
#include "physics/images.h"
#include "physics/splines.h"

/* An electrode atom on the PME grid. */
typedef struct grid_footprint {
    int first[3];
    real weights[3][MAX_SPLINE_ORDER];
} grid_footprint;

FORMULA grid_footprint footprint_of_row(const atom_arrays *atoms, const double_box *box,
                                        const grid_map *map, int order, int row)
{
    const double_vector wrapped = wrap_position(box, vector_at(atoms->matrix_positions, row));
    const real4 point = {(real)wrapped.x, (real)wrapped.y, (real)wrapped.z, 0};
    grid_footprint footprint = {{0}, {{0}}};
    for (int axis = 0; axis < 3; axis++) {
        const grid_place place = place_on_grid(map, point, axis);
        real slopes[MAX_SPLINE_ORDER];
        footprint.first[axis] = place.first;
        spline_weights(order, place.fraction, footprint.weights[axis], slopes);
    }
    return footprint;
}

/* The sum over grid points p and s of w_a(p) G(p - s) w_b(s), which is the operator that PME
 * applies. `green` is G, the inverse transform of the influence function. The weights are
 * separable, so one cross-correlation an axis leaves (2 order - 1)^3 reads. The order should be a
 * constant. */
FORMULA double reciprocal_element(const real *green, const int size[3], int order,
                                  const grid_footprint *a, const grid_footprint *b)
{
    enum { MAX_LAGS = 2 * MAX_SPLINE_ORDER - 1 };
    const int lags = 2 * order - 1;
    real overlap[3][MAX_LAGS] = {{0}};
    int index[3][MAX_LAGS] = {{0}};
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        UNROLLED
        for (int p = 0; p < order; p++) {
            UNROLLED
            for (int s = 0; s < order; s++)
                overlap[axis][p - s + order - 1] += a->weights[axis][p] * b->weights[axis][s];
        }
        int point = (a->first[axis] - b->first[axis] - (order - 1) + 2 * size[axis]) % size[axis];
        UNROLLED
        for (int lag = 0; lag < lags; lag++) {
            index[axis][lag] = point;
            point = point + 1 == size[axis] ? 0 : point + 1;
        }
    }
    double sum = 0;
    for (int i = 0; i < lags; i++) {
        real columns[MAX_LAGS] = {0};
        UNROLLED
        for (int j = 0; j < lags; j++) {
            const real *line = green + ((int64_t)index[0][i] * size[1] + index[1][j]) * size[2];
            UNROLLED
            for (int k = 0; k < lags; k++)
                columns[k] += overlap[1][j] * line[index[2][k]];
        }
        real plane = 0;
        UNROLLED
        for (int k = 0; k < lags; k++)
            plane += overlap[2][k] * columns[k];
        sum += (double)(overlap[0][i] * plane);
    }
    return sum;
}

/* The real-space part of an element at a squared distance, which may be zero. */
FORMULA double screened_gaussians(const atom_metal *a, const atom_metal *b, const pair_law *law,
                                  double r2)
{
    const double r = sqrt(fmax(r2, 1e-30)), width = hypot(a->gaussian_width, b->gaussian_width);
    double smooth = 0;
    for (int i = law->num_terms - 1; i >= 0; i--)
        smooth = smooth * (law->argument_scale * r2 - 1) + law->energy_terms[i];
    return COULOMB_CONSTANT * (erf(r / width) / r - smooth);
}

/* The same from all images within Coulomb's range. With itself an atom has all but the nearest. */
FORMULA double sum_over_images(const atom_metal *a, const atom_metal *b, const double_box *box,
                               const pair_law *law, double_vector apart)
{
    const double cutoff = law->coulomb_cutoff;
    const double_vector reach = {cutoff, cutoff, cutoff};
    image_walk walk = start_images(box, minimum_image(box, apart), reach);
    double sum = 0;
    while (next_image(box, &walk)) {
        const double r2 = squared_length(difference(walk.d, walk.shift));
        if (r2 < cutoff * cutoff && (a != b || r2 > 0))
            sum += screened_gaussians(a, b, law, r2);
    }
    return sum;
}

/* The second derivative of the energy by the charges of two rows, given its reciprocal part. */
FORMULA double matrix_element(const atom_arrays *atoms, const double_box *box, const pair_law *law,
                              const surroundings *around, int row, int column, double reciprocal)
{
    const atom_metal *a = &atoms->metals[row], *b = &atoms->metals[column];
    const double_vector apart = difference(vector_at(atoms->matrix_positions, row),
                                           vector_at(atoms->matrix_positions, column));
    const double splitting = around->splitting, cutoff = law->coulomb_cutoff;
    const double smooth = reciprocal + around->background -
                          around->slab_scale * (apart.z * apart.z + around->slab_constant);
    const double own =
        row == column ? smooth + 2 * ewald_self_coefficient(splitting) + own_stiffness(atoms, row)
                      : smooth;
    if (box_is_narrow(box, cutoff))
        return own + sum_over_images(a, b, box, law, apart);
    const double r2 = squared_length(minimum_image(box, apart));
    if (row == column || !(r2 < cutoff * cutoff))
        return own;
    return own + screened_gaussians(a, b, law, r2);
}

#endif
