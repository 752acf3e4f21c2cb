/* The terms of the energy that belong to one atom, and the equations for electrode charges. */
#ifndef LEYDEN_PHYSICS_ELECTRODES_H
#define LEYDEN_PHYSICS_ELECTRODES_H

#include "physics/surroundings.h"

/* The next three are energies over q^2, in kJ/mol/e^2. */

FORMULA double ewald_self_coefficient(double splitting)
{
    return -COULOMB_CONSTANT * splitting * TWO_OVER_ROOT_PI / 2;
}

FORMULA double gaussian_self_coefficient(const atom_metal *metal)
{
    return COULOMB_CONSTANT / (sqrt(2 * PI) * metal->gaussian_width);
}

FORMULA double thomas_fermi_coefficient(const atom_metal *metal)
{
    return COULOMB_CONSTANT * 2 * PI * metal->thomas_fermi_scale;
}

/* The second derivative by its charge of an electrode atom's Gaussian, Thomas-Fermi and hardness
 * energies: nearly the matrix's diagonal. */
FORMULA double metal_stiffness(const atom_metal *metal)
{
    return 2 * (gaussian_self_coefficient(metal) + thomas_fermi_coefficient(metal)) +
           metal->hardness;
}

FORMULA double own_stiffness(const atom_arrays *atoms, int row)
{
    return metal_stiffness(&atoms->metals[row]);
}

FORMULA bool has_atom_forces(const surroundings *around)
{
    return around->has_external_field || around->is_slab || around->has_finite_field;
}

typedef struct atom_result {
    double_vector force;
    double sums[NUM_SUMS];
} atom_result;

FORMULA atom_result single_atom_terms(const atom_arrays *atoms, int id, const surroundings *around)
{
    const double q = atoms->charges[id];
    const uniform_field field = solved_field(atoms, around);
    const double_vector position = vector_at(atoms->positions, id);
    atom_result result = {{q * field.x, q * field.y, q * field.z}, {0}};
    result.sums[SUM_COULOMB] = q * q * ewald_self_coefficient(around->splitting);
    result.sums[SUM_EXTERNAL_FIELD] = q * field_potential(atoms, around, field, id);
    if (around->is_slab) {
        const charge_moments all = moments_of_all(atoms);
        result.force.z += q * slab_field(around, all, position.z);
        result.sums[SUM_SLAB] = q * slab_potential(around, all, position.z) / 2;
        result.sums[SUM_COULOMB] += result.sums[SUM_SLAB];
    }
    const int row = atoms->matrix_row_of[id];
    if (row >= 0) {
        const electrode_parameters *electrode = &atoms->electrodes[atoms->matrix_electrodes[row]];
        const atom_metal *metal = &atoms->metals[row];
        result.sums[SUM_COULOMB] += q * q * gaussian_self_coefficient(metal);
        result.sums[SUM_THOMAS_FERMI] = q * q * thomas_fermi_coefficient(metal);
        result.sums[SUM_HARDNESS] = q * q * metal->hardness / 2;
        result.sums[SUM_ELECTRODE_POTENTIAL] =
            electrode->charge_is_fixed ? 0 : -q * electrode->potential;
        result.sums[SUM_ELECTRODE_CHARGE] = q;
    }
    return result;
}

/* The potential that charges of the given moments put at an atom, which is one of them, beside
 * that of pairs and the grid. */
FORMULA double potential_beyond_pairs(const atom_arrays *atoms, int id, const surroundings *around,
                                      charge_moments moments)
{
    const int row = atoms->matrix_row_of[id];
    const double stiffness =
        2 * ewald_self_coefficient(around->splitting) + (row < 0 ? 0 : own_stiffness(atoms, row));
    return stiffness * atoms->charges[id] + around->background * moments.charge +
           slab_potential(around, moments, vector_at(atoms->positions, id).z);
}

/* The same of all charges, with the field's. */
FORMULA double own_potential(const atom_arrays *atoms, int id, const surroundings *around)
{
    return potential_beyond_pairs(atoms, id, around, moments_of_all(atoms)) +
           field_potential(atoms, around, solved_field(atoms, around), id);
}

/* The applied potential, less what the electrolyte and the field put at the row's atom. */
FORMULA double right_hand_side(const atom_arrays *atoms, const electrode_equations *equations,
                               int row)
{
    const surroundings *around = &equations->around;
    const int id = atoms->matrix_atoms[row];
    double potential = (double)atoms->potentials[atoms->slot_of[id]] / FORCE_SCALE +
                       around->background * around->electrolyte_charge +
                       field_potential(atoms, around, applied_field(atoms, around), id);
    if (around->is_slab)
        potential += slab_potential(around, moments_of(atoms, ELECTROLYTE_ATOMS),
                                    vector_at(atoms->positions, id).z);
    return atoms->electrodes[atoms->matrix_electrodes[row]].potential - potential;
}

FORMULA int constraint_of_row(const atom_arrays *atoms, int row)
{
    return atoms->electrodes[atoms->matrix_electrodes[row]].constraint;
}

#endif
