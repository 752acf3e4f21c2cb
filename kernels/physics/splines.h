/* Smooth particle-mesh Ewald (Essmann et al., J. Chem. Phys. 103, 8577): where a charge goes on
 * the grid, and the influence function. Grids are [a][b][c], with c the fastest. */
#ifndef LEYDEN_PHYSICS_SPLINES_H
#define LEYDEN_PHYSICS_SPLINES_H

#include "physics/grid_parts.h"
#include "physics/periodic.h"
#include "physics/real.h"
#include "physics/splitting.h"
#include "physics/virial.h"

/* A grid coordinate is the product of a point with that axis's gradient. */
typedef struct grid_map {
    real3 gradients[3];
    int size[3];
} grid_map;

/* An atom touches `order` points along an axis: first, first + 1 and so on, modulo the size. */
typedef struct grid_place {
    int first;
    real fraction;
} grid_place;

FORMULA grid_map make_grid_map(const double_box *box, const pme_grid *grid)
{
    grid_map map;
    for (int axis = 0; axis < 3; axis++) {
        const double_vector slopes = reciprocal_vector(box, grid->vectors.at[axis]);
        const int size = map.size[axis] = grid->size[axis];
        const real3 gradient = {(real)(size * slopes.x), (real)(size * slopes.y),
                                (real)(size * slopes.z)};
        map.gradients[axis] = gradient;
    }
    return map;
}

/* A first point of a wrapped atom in a reduced box is less than two sizes from the grid. */
FORMULA grid_place place_on_axis(real coordinate, int lead, int size)
{
    const real below = real_floor(coordinate);
    int first = (int)below - lead;
    first += first < 0 ? size : 0;
    first += first < 0 ? size : 0;
    first -= first >= size ? size : 0;
    first -= first >= size ? size : 0;
    const grid_place place = {first, coordinate - below};
    return place;
}

FORMULA grid_place place_on_grid(const grid_map *map, real4 point, int axis)
{
    const real3 gradient = map->gradients[axis];
    return place_on_axis(gradient.x * point.x + gradient.y * point.y + gradient.z * point.z,
                         axis == 1 ? ROW_LEAD : 0, map->size[axis]);
}

/* Raises cardinal B-spline weights from order - 1 to order. */
FORMULA void raise_spline(real *weights, int order, real fraction)
{
    const real scale = 1 / (real)(order - 1);
    weights[order - 1] = scale * fraction * weights[order - 2];
    UNROLLED
    for (int i = order - 2; i > 0; i--)
        weights[i] = scale * ((fraction + (real)(order - 1 - i)) * weights[i - 1] +
                              ((real)(i + 1) - fraction) * weights[i]);
    weights[0] *= scale * (1 - fraction);
}

/* The weights of the `order` points, and their derivatives by the grid coordinate. */
FORMULA void spline_weights(int order, real fraction, real *weights, real *slopes)
{
    weights[0] = 1;
    UNROLLED
    for (int k = 2; k < order; k++)
        raise_spline(weights, k, fraction);
    UNROLLED
    for (int i = 0; i < order; i++)
        slopes[i] = (i > 0 ? weights[i - 1] : 0) - (i < order - 1 ? weights[i] : 0);
    raise_spline(weights, order, fraction);
}

/* The force on a charge, from the potential's derivatives by the grid coordinates. */
FORMULA real3 force_from_grid(const grid_map *map, real charge, real3 slope)
{
    const real3 a = map->gradients[0], b = map->gradients[1], c = map->gradients[2];
    const real3 force = {-charge * (slope.x * a.x + slope.y * b.x + slope.z * c.x),
                         -charge * (slope.x * a.y + slope.y * b.y + slope.z * c.y),
                         -charge * (slope.x * a.z + slope.y * b.z + slope.z * c.z)};
    return force;
}

FORMULA int signed_frequency(int index, int size)
{
    return 2 * index > size ? index - size : index;
}

/* One axis's factor of the influence function: U^2 / (sum over aliases of U^2)^2, with U the
 * spline's transform. It gives the least error in the energy (Hockney and Eastwood), and unlike
 * the Euler spline's modulus it stays finite at the Nyquist frequency for odd orders. */
FORMULA double spline_deconvolution(int index, int size, int order)
{
    const double f = (double)signed_frequency(index, size) / size;
    if (f == 0)
        return 1;
    double aliases = 0;
    for (int m = 16; m > 0; m--)
        aliases += pow(f / (f + m), 2 * order) + pow(f / (f - m), 2 * order);
    return pow(PI * f / sin(PI * f), 2 * order) / ((1 + aliases) * (1 + aliases));
}

/* The reciprocal lattice vector m at frequency indices i, j and k. */
FORMULA double_vector wave_vector(const double_box *box, const pme_grid *grid, int i, int j, int k)
{
    const int *size = grid->size, *vectors = grid->vectors.at;
    double_vector m = {0, 0, 0};
    m = add_scaled(m, signed_frequency(i, size[0]), reciprocal_vector(box, vectors[0]));
    m = add_scaled(m, signed_frequency(j, size[1]), reciprocal_vector(box, vectors[1]));
    return add_scaled(m, signed_frequency(k, size[2]), reciprocal_vector(box, vectors[2]));
}

/* k smooth_share() / (pi V m^2) at frequency indices i, j and k. Times the three axes'
 * deconvolutions, and between unnormalised transforms, it turns charges into potentials. Nyquist
 * frequencies, whose sign is ambiguous and whose weight is far below the tolerance, are left out.
 */
FORMULA double ewald_kernel(const double_box *box, const pme_grid *grid, ewald_splitting splitting,
                            int i, int j, int k)
{
    const int *size = grid->size;
    if ((i == 0 && j == 0 && k == 0) || 2 * i == size[0] || 2 * j == size[1] || 2 * k == size[2])
        return 0;
    const double m2 = squared_length(wave_vector(box, grid, i, j, k));
    return COULOMB_CONSTANT * smooth_share(splitting, 4 * PI * PI * m2).value /
           (PI * box_volume(box) * m2);
}

/* Twice the derivative of the logarithm of ewald_kernel() by m^2. It is large only where the kernel
 * is as small, and 0 where the kernel is. */
FORMULA double kernel_steepness(ewald_splitting splitting, double_vector m)
{
    const double m2 = squared_length(m);
    const spectrum_point share = smooth_share(splitting, 4 * PI * PI * m2);
    return share.value == 0 ? 0 : 8 * PI * PI * share.slope / share.value - 2 / m2;
}

/* One component of a wave's virial, over its energy. It is 0 for the wave that has none. */
FORMULA double wave_virial_factor(const double_box *box, const pme_grid *grid,
                                  ewald_splitting splitting, int i, int j, int k, int component)
{
    if (i == 0 && j == 0 && k == 0)
        return 0;
    const double_vector m = wave_vector(box, grid, i, j, k);
    virial_sum factors = {{1, 1, 1, 0, 0, 0}};
    add_central_virial(&factors, kernel_steepness(splitting, m), m);
    return factors.components[component];
}

/* Adds the virial of one entry of the charges' half spectrum, which for k > 0 stands for two waves.
 * A strain changes neither the spectrum nor the deconvolutions, only ewald_kernel(). */
FORMULA void add_wave_virial(virial_sum *sum, const double_box *box, const pme_grid *grid,
                             ewald_splitting splitting, int i, int j, int k, real2 amplitude,
                             real influence)
{
    if (influence == 0)
        return;
    const double power = (double)amplitude.x * amplitude.x + (double)amplitude.y * amplitude.y;
    const double energy = (k == 0 ? 0.5 : 1) * influence * power;
    const double_vector m = wave_vector(box, grid, i, j, k);
    add_isotropic_virial(sum, energy);
    add_central_virial(sum, energy * kernel_steepness(splitting, m), m);
}

#endif
