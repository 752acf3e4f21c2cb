/* The terms of the energy that belong to one atom, and the equations for electrode charges. */
#ifndef LEYDEN_PHYSICS_ELECTRODES_H
#define LEYDEN_PHYSICS_ELECTRODES_H

#include "physics/fixed_point.h"

/* The next three are energies over q^2, in kJ/mol/e^2. */

FORMULA double ewald_self_coefficient(double splitting)
{
    return -COULOMB_CONSTANT * splitting * TWO_OVER_ROOT_PI / 2;
}

FORMULA double gaussian_self_coefficient(const electrode_parameters *electrode)
{
    return COULOMB_CONSTANT / (sqrt(2 * PI) * electrode->gaussian_width);
}

FORMULA double thomas_fermi_coefficient(const electrode_parameters *electrode)
{
    return COULOMB_CONSTANT * 2 * PI * electrode->thomas_fermi_scale;
}

/* The potential of the uniform background that neutralises one unit of charge. */
FORMULA double background_coefficient(double splitting, double volume)
{
    return -COULOMB_CONSTANT * PI / (splitting * splitting * volume);
}

FORMULA double field_potential(uniform_field field, double_vector position)
{
    return -(field.x * position.x + field.y * position.y + field.z * position.z);
}

typedef struct atom_result {
    double_vector force;
    double sums[NUM_SUMS];
} atom_result;

FORMULA atom_result single_atom_terms(const atom_arrays *atoms, int id, uniform_field field,
                                      double splitting)
{
    const double q = atoms->charges[id];
    atom_result result = {{q * field.x, q * field.y, q * field.z}, {0}};
    result.sums[SUM_COULOMB] = q * q * ewald_self_coefficient(splitting);
    result.sums[SUM_EXTERNAL_FIELD] = q * field_potential(field, vector_at(atoms->positions, id));
    const int row = atoms->matrix_row_of[id];
    if (row >= 0) {
        const electrode_parameters *electrode = &atoms->electrodes[atoms->matrix_electrodes[row]];
        result.sums[SUM_COULOMB] += q * q * gaussian_self_coefficient(electrode);
        result.sums[SUM_THOMAS_FERMI] = q * q * thomas_fermi_coefficient(electrode);
        result.sums[SUM_ELECTRODE_POTENTIAL] = -q * electrode->potential;
        result.sums[SUM_ELECTRODE_CHARGE] = q;
    }
    return result;
}

/* The applied potential, less what the electrolyte and the field put at the row's atom. */
FORMULA double right_hand_side(const atom_arrays *atoms, const electrode_equations *equations,
                               int row)
{
    const int id = atoms->matrix_atoms[row];
    const int64_t electrolyte = atoms->potentials[atoms->slot_of[id] - atoms->first_electrode_slot];
    return atoms->electrodes[atoms->matrix_electrodes[row]].potential -
           field_potential(equations->field, vector_at(atoms->positions, id)) -
           (double)electrolyte / FORCE_SCALE - equations->background_potential;
}

/* The solution, plus as much of A^-1 1 as brings its sum to the total charge. */
FORMULA double constrained_charge(const atom_arrays *atoms, const electrode_equations *equations,
                                  int row)
{
    const double charge = (double)equations->solution[row] / SOLUTION_SCALE;
    if (!equations->response)
        return charge;
    const double sum = (double)equations->solution[atoms->num_electrode_atoms] / SOLUTION_SCALE;
    return charge + equations->response[row] * (equations->total_charge - sum);
}

#endif
