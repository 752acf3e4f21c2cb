/* The way of the electrode charges from a solver back to the atoms. */
#ifndef LEYDEN_PHYSICS_SOLUTION_H
#define LEYDEN_PHYSICS_SOLUTION_H

#include "physics/patches.h"
#include "physics/real.h"

FORMULA void place_charge(const atom_arrays *atoms, int row, double charge)
{
    const int id = atoms->matrix_atoms[row];
    atoms->charges[id] = charge;
    ((real4 *)atoms->points)[atoms->slot_of[id]].w = (real)charge;
}

/* The sum over constraints of the charge that each still lacks, times weights a stride apart. */
FORMULA double weigh_deficits(const electrode_equations *equations, const double *weights,
                              int64_t stride)
{
    double sum = 0;
    for (int k = 0; k < equations->num_constraints; k++)
        sum += weights[k * stride] *
               (equations->targets[k] - (double)equations->constrained_sums[k] / SOLUTION_SCALE);
    return sum;
}

/* Brings a row's element of A^-1 b to the constraints. The first rows also look after one
 * electrode's potential each. */
FORMULA void place_constrained(const atom_arrays *atoms, const electrode_equations *equations,
                               int row, double charge)
{
    const int size = atoms->num_electrode_atoms;
    charge += weigh_deficits(equations, equations->responses + row, size);
    atoms->electrode_charges[row] = charge;
    place_charge(atoms, row, charge);
    if (row < atoms->num_electrodes) {
        const electrode_parameters *electrode = &atoms->electrodes[row];
        const int k = electrode->constraint;
        atoms->electrode_charges[size + row] =
            electrode->potential + (k < 0 ? 0
                                          : weigh_deficits(equations, equations->elastances + k,
                                                           equations->num_constraints));
    }
}

/* Places the equations' solution, or without equations the charges that are known. */
FORMULA void place_solution(const atom_arrays *atoms, const electrode_equations *equations, int row)
{
    if (equations)
        place_constrained(atoms, equations, row, (double)equations->solution[row] / SOLUTION_SCALE);
    else
        place_charge(atoms, row, atoms->electrode_charges[row]);
}

/* Places the inverse's solution, or only writes it by row if there is a `result`. */
FORMULA void collect_solution(const atom_arrays *atoms, const electrode_equations *equations,
                              const inverse_arrays *inverse, double *result, int place)
{
    const int row = row_at(atoms, &inverse->layout, place);
    const double charge = solution_at(inverse, place);
    if (row >= 0 && result)
        result[row] = charge;
    else if (row >= 0)
        place_constrained(atoms, equations, row, charge);
}

#endif
