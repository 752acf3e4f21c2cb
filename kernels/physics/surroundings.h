/* The smooth potentials that span the cell: the uniform field, the neutralising background, and
 * the slab correction (Yeh and Berkowitz; for charged cells Ballenegger, Arnold and Cerda). */
#ifndef LEYDEN_PHYSICS_SURROUNDINGS_H
#define LEYDEN_PHYSICS_SURROUNDINGS_H

#include "physics/fixed_point.h"
#include "physics/splitting.h"

/* An atom this near to the box's top or bottom, in nm, is on it: files round their positions. */
#define BOUNDARY_SLACK 5e-4

FORMULA double from_middle(const surroundings *around, double z)
{
    return z - (around->boundary.bottom + around->height / 2);
}

FORMULA double wrapped_height(const surroundings *around, double z)
{
    return z - around->height * floor((z - around->boundary.bottom) / around->height);
}

/* In a finite field, 1 for the top electrode and -1 for the bottom one. */
FORMULA int side_of(const surroundings *around, int electrode)
{
    return electrode == 0 ? around->boundary.first_side : -around->boundary.first_side;
}

/* Whether an atom is leaving a slab, or an electrode's has passed through a finite field's boundary
 * and come out at the other end of the cell. `electrode` is -1 in the electrolyte. */
FORMULA bool is_at_boundary(const surroundings *around, int electrode, double z)
{
    const double limit = around->height / 2 - around->boundary.margin;
    if (around->is_slab)
        return fabs(from_middle(around, z)) > limit + BOUNDARY_SLACK;
    return around->has_finite_field && electrode >= 0 &&
           side_of(around, electrode) * from_middle(around, wrapped_height(around, z)) < -limit;
}

/* With a finite field's -(V_top - V_bottom) / L along z. */
FORMULA uniform_field field_between(const surroundings *around, uniform_field field,
                                    double first_potential, double second_potential)
{
    field.z -= side_of(around, 0) * (first_potential - second_potential) / around->height;
    return field;
}

/* The field of the potentials that go into the solve, and of those that come out of it. */

FORMULA uniform_field applied_field(const atom_arrays *atoms, const surroundings *around)
{
    if (!around->has_finite_field)
        return *atoms->field;
    return field_between(around, *atoms->field, atoms->electrodes[0].potential,
                         atoms->electrodes[1].potential);
}

FORMULA uniform_field solved_field(const atom_arrays *atoms, const surroundings *around)
{
    if (!around->has_finite_field)
        return *atoms->field;
    const double *potentials = atoms->electrode_charges + atoms->num_electrode_atoms;
    return field_between(around, *atoms->field, potentials[0], potentials[1]);
}

/* A finite field sees electrode atoms inside its cell, and all others unwrapped. */
FORMULA double field_potential(const atom_arrays *atoms, const surroundings *around,
                               uniform_field field, int id)
{
    double_vector position = vector_at(atoms->positions, id);
    if (around->has_finite_field && atoms->matrix_row_of[id] >= 0)
        position.z = wrapped_height(around, position.z);
    return -(field.x * position.x + field.y * position.y + field.z * position.z);
}

FORMULA double background_coefficient(ewald_splitting splitting, double volume)
{
    return 4 * PI * COULOMB_CONSTANT * smooth_share(splitting, 0).slope / volume;
}

typedef struct charge_moments {
    double charge, dipole, spread;
} charge_moments;

/* What a slot that is no padding adds to moment number `power`. */
FORMULA double slot_moment(const atom_arrays *atoms, const surroundings *around, int slot,
                           int power)
{
    const int id = atoms->atom_of[slot];
    const double z = around->is_slab ? from_middle(around, vector_at(atoms->positions, id).z) : 0;
    return atoms->charges[id] * (power == 0 ? 1 : power == 1 ? z : z * z);
}

FORMULA charge_moments moments_of(const atom_arrays *atoms, atom_set set)
{
    const exact_sum *sums = atoms->moments + (set == ELECTRODE_ATOMS ? NUM_MOMENTS : 0);
    const charge_moments moments = {from_exact_sum(sums[0]), from_exact_sum(sums[1]),
                                    from_exact_sum(sums[2])};
    return moments;
}

FORMULA charge_moments moments_of_all(const atom_arrays *atoms)
{
    const charge_moments a = moments_of(atoms, ELECTROLYTE_ATOMS),
                         b = moments_of(atoms, ELECTRODE_ATOMS);
    const charge_moments all = {a.charge + b.charge, a.dipole + b.dipole, a.spread + b.spread};
    return all;
}

/* The sum over charges of -(2 pi k / V) q ((z - z_q)^2 + L^2 / 6); zero unless the cell is a slab.
 */
FORMULA double slab_potential(const surroundings *around, charge_moments moments, double z)
{
    z = from_middle(around, z);
    return around->slab_scale * (2 * moments.dipole * z - moments.spread -
                                 moments.charge * (z * z + around->slab_constant));
}

FORMULA double slab_field(const surroundings *around, charge_moments moments, double z)
{
    return -2 * around->slab_scale * (moments.dipole - moments.charge * from_middle(around, z));
}

#endif
