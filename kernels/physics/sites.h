/* Virtual sites: where one lies among its parents, and what part of its force each parent gets. */
#ifndef LEYDEN_PHYSICS_SITES_H
#define LEYDEN_PHYSICS_SITES_H

#include "physics/periodic.h"

/* From the first parent to the others, by the minimum image. Without a third, its arm is zero. */
typedef struct site_arms {
    double_vector second, third;
} site_arms;

FORMULA double_vector cross_product(double_vector a, double_vector b)
{
    const double_vector c = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return c;
}

FORMULA double_vector scaled(double weight, double_vector v)
{
    const double_vector product = {weight * v.x, weight * v.y, weight * v.z};
    return product;
}

FORMULA double_vector combine_arms(const double weights[2], site_arms arms)
{
    return add_scaled(scaled(weights[0], arms.second), weights[1], arms.third);
}

/* 0 for a vector of zeros, so that an axis which the parents do not define drops out. */
FORMULA double inverse_length(double_vector v)
{
    const double length = sqrt(squared_length(v));
    return length > 0 ? 1 / length : 0;
}

/* The gradient by a vector, given that by the vector's direction. */
FORMULA double_vector through_direction(double_vector gradient, double_vector v)
{
    const double inverse = inverse_length(v);
    const double along = (gradient.x * v.x + gradient.y * v.y + gradient.z * v.z) * inverse;
    return scaled(inverse, add_scaled(gradient, -along * inverse, v));
}

/* How far the shape moves a site from the weighted mean of its parents. */
FORMULA double_vector shape_offset(const site_shape *shape, site_arms arms)
{
    const double_vector x = combine_arms(shape->x_weights, arms);
    const double_vector z = cross_product(x, combine_arms(shape->y_weights, arms));
    const double_vector unit_x = scaled(inverse_length(x), x),
                        unit_z = scaled(inverse_length(z), z);
    double_vector offset = scaled(shape->cross_weight, cross_product(arms.second, arms.third));
    offset = add_scaled(offset, shape->offset[0], unit_x);
    offset = add_scaled(offset, shape->offset[1], cross_product(unit_z, unit_x));
    return add_scaled(offset, shape->offset[2], unit_z);
}

/* The gradient of force . shape_offset() by each arm, which is that parent's part of the force. The
 * first parent gets minus their sum. */
FORMULA site_arms shape_forces(const site_shape *shape, site_arms arms, double_vector force)
{
    const double_vector x = combine_arms(shape->x_weights, arms);
    const double_vector y = combine_arms(shape->y_weights, arms), z = cross_product(x, y);
    const double *offset = shape->offset;
    const double_vector by_unit_x = add_scaled(
        scaled(offset[0], force), offset[1] * inverse_length(z), cross_product(force, z));
    const double_vector by_unit_z = add_scaled(
        scaled(offset[2], force), offset[1] * inverse_length(x), cross_product(x, force));
    const double_vector by_z = through_direction(by_unit_z, z);
    const double_vector by_x =
        add_scaled(through_direction(by_unit_x, x), 1, cross_product(y, by_z));
    const double_vector by_y = cross_product(by_z, x);
    site_arms forces = {scaled(shape->cross_weight, cross_product(arms.third, force)),
                        scaled(shape->cross_weight, cross_product(force, arms.second))};
    forces.second =
        add_scaled(add_scaled(forces.second, shape->x_weights[0], by_x), shape->y_weights[0], by_y);
    forces.third =
        add_scaled(add_scaled(forces.third, shape->x_weights[1], by_x), shape->y_weights[1], by_y);
    return forces;
}

/* `positions` are by id. */
FORMULA site_arms arms_of(const double_box *box, const double *positions, int num_parents,
                          const int parents[3])
{
    const double_vector first = vector_at(positions, parents[0]);
    const site_arms arms = {
        minimum_image(box, difference(vector_at(positions, parents[1]), first)),
        minimum_image(box,
                      difference(vector_at(positions, parents[num_parents > 2 ? 2 : 0]), first))};
    return arms;
}

/* What a parent gets of a shaped site's force, beside its weight times that. */
FORMULA double_vector shaped_share(const site_recipe *recipe, const double_box *box,
                                   const double *positions, int parent, double_vector force)
{
    const site_arms forces = shape_forces(
        &recipe->shape, arms_of(box, positions, recipe->num_parents, recipe->parents), force);
    return parent == recipe->parents[0]   ? add_scaled(scaled(-1, forces.second), -1, forces.third)
           : parent == recipe->parents[1] ? forces.second
                                          : forces.third;
}

#endif
