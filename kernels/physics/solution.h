/* The way of the electrode charges from a solver back to the atoms. */
#ifndef LEYDEN_PHYSICS_SOLUTION_H
#define LEYDEN_PHYSICS_SOLUTION_H

#include "physics/electrodes.h"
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

/* Brings the matrix's solution to the constraints, unless a broadcast has brought the result. The
 * first rows also look after one electrode's potential each. */
FORMULA void place_solution(const atom_arrays *atoms, const electrode_equations *equations, int row)
{
    const int size = atoms->num_electrode_atoms;
    if (equations) {
        atoms->electrode_charges[row] = (double)equations->solution[row] / SOLUTION_SCALE +
                                        weigh_deficits(equations, equations->responses + row, size);
        if (row < atoms->num_electrodes) {
            const electrode_parameters *electrode = &atoms->electrodes[row];
            const int k = electrode->constraint;
            atoms->electrode_charges[size + row] =
                electrode->potential + (k < 0 ? 0
                                              : weigh_deficits(equations, equations->elastances + k,
                                                               equations->num_constraints));
        }
    }
    place_charge(atoms, row, atoms->electrode_charges[row]);
}

#endif
