/* Conjugate gradients for A q = b under constraints on sums of q, preconditioned by the diagonal D.
 * Each constraint's weighted mean is taken out of the residual, and is its multiplier.
 *
 * A step runs over the rows, and its finish adds their partial sums in index order. CG_START and
 * CG_DIRECTION put a vector on the electrode atoms; the engine then adds its potentials there.
 *
 *   CG_GUESS      q from earlier solutions
 *   CG_START      q meets the constraints
 *   CG_RESIDUAL   r = b - A q
 *   CG_DIRECTION  p = r / D + beta p
 *   CG_PRODUCT    A p, and alpha
 *   CG_UPDATE     q += alpha p, r -= alpha A p, and beta
 *   CG_SOLUTION   q goes to the atoms */
#ifndef LEYDEN_PHYSICS_CONJUGATE_GRADIENTS_H
#define LEYDEN_PHYSICS_CONJUGATE_GRADIENTS_H

#include "physics/solution.h"

typedef struct cg_sums {
    double terms[CG_SUMS];
} cg_sums;

FORMULA void place_trial_charge(const atom_arrays *atoms, int row, double charge)
{
    place_charge(atoms, row, charge);
    atoms->potentials[atoms->slot_of[atoms->matrix_atoms[row]]] = 0;
}

/* A times the charges that are on the electrode atoms. */
FORMULA double trial_potential(const atom_arrays *atoms, const surroundings *around, int row)
{
    const int id = atoms->matrix_atoms[row];
    return (double)atoms->potentials[atoms->slot_of[id]] / FORCE_SCALE +
           potential_beyond_pairs(atoms, id, around, moments_of(atoms, ELECTRODE_ATOMS));
}

FORMULA cg_sums store_residual(const cg_arrays *cg, int row, double residual, double weight)
{
    cg->residual[row] = residual;
    const cg_sums sums = {
        {weight * residual, residual, weight * residual * residual, residual * residual}};
    return sums;
}

FORMULA void store_cg_solution(const atom_arrays *atoms, const cg_arrays *cg, int row)
{
    atoms->electrode_charges[row] = cg->charges[row];
    place_charge(atoms, row, cg->charges[row]);
    if (row < atoms->num_electrodes) {
        const int k = atoms->electrodes[row].constraint;
        atoms->electrode_charges[atoms->num_electrode_atoms + row] =
            atoms->electrodes[row].potential + (k < 0 ? 0 : cg->constraints[k].multiplier);
    }
}

FORMULA cg_sums cg_row(const atom_arrays *atoms, const electrode_equations *equations,
                       const cg_arrays *cg, cg_step step, int row)
{
    const int constraint = constraint_of_row(atoms, row);
    const double mean = constraint < 0 ? 0 : cg->constraints[constraint].mean;
    const double weight = 1 / own_stiffness(atoms, row);
    const cg_scalars scalars = *cg->scalars;
    cg_sums sums = {{0}};
    if (step == CG_GUESS) {
        for (int age = 0; age < CG_HISTORY; age++)
            if (cg->history[age])
                sums.terms[0] += cg->history_weights[age] * cg->history[age][row];
        cg->charges[row] = sums.terms[0];
        sums.terms[1] = weight;
        sums.terms[2] = 1;
    } else if (step == CG_START) {
        cg->charges[row] -= weight * mean;
        cg->direction[row] = cg->product[row] = 0;
        place_trial_charge(atoms, row, cg->charges[row]);
    } else if (step == CG_RESIDUAL) {
        const double potential = trial_potential(atoms, &equations->around, row);
        sums = store_residual(cg, row, equations->right_hand_side[row] - potential, weight);
    } else if (step == CG_DIRECTION) {
        cg->direction[row] =
            weight * (cg->residual[row] - mean) + scalars.beta * cg->direction[row];
        place_trial_charge(atoms, row, scalars.scale * cg->direction[row]);
    } else if (step == CG_PRODUCT) {
        cg->product[row] = trial_potential(atoms, &equations->around, row) / scalars.scale;
        sums.terms[0] = cg->direction[row] * cg->product[row];
    } else if (step == CG_UPDATE) {
        cg->charges[row] += scalars.alpha * cg->direction[row];
        sums = store_residual(cg, row, cg->residual[row] - mean - scalars.alpha * cg->product[row],
                              weight);
    } else {
        store_cg_solution(atoms, cg, row);
    }
    return sums;
}

FORMULA cg_sums sum_of_runs(const cg_arrays *cg, index_range runs)
{
    cg_sums sums = {{0}};
    for (int64_t run = runs.begin; run < runs.end; run++)
        for (int i = 0; i < CG_SUMS; i++)
            sums.terms[i] += cg->partial_sums[CG_SUMS * run + i];
    return sums;
}

FORMULA void finish_guess(const atom_arrays *atoms, const electrode_equations *equations,
                          const cg_arrays *cg)
{
    const cg_constraint empty = {0, 0, 0, 0, 0, 0, 0};
    for (int k = 0; k < equations->num_constraints; k++)
        cg->constraints[k] = empty;
    for (int e = 0; e < atoms->num_electrodes; e++) {
        if (atoms->electrodes[e].constraint < 0)
            continue;
        const cg_sums sums = sum_of_runs(cg, atoms->electrodes[e].runs);
        cg_constraint *constraint = &cg->constraints[atoms->electrodes[e].constraint];
        constraint->charge += sums.terms[0];
        constraint->weight += sums.terms[1];
        constraint->count += sums.terms[2];
    }
    for (int k = 0; k < equations->num_constraints; k++)
        cg->constraints[k].mean =
            (cg->constraints[k].charge - equations->targets[k]) / cg->constraints[k].weight;
    cg->scalars->alpha = 0;
}

/* The sums are of a residual that still holds its means. Those are small after the first update, so
 * taking them out of the sums loses no digits. */
FORMULA void finish_residual(const atom_arrays *atoms, const electrode_equations *equations,
                             const cg_arrays *cg)
{
    double product = 0, squared_error = 0;
    for (int e = 0; e < atoms->num_electrodes; e++) {
        const electrode_parameters electrode = atoms->electrodes[e];
        const cg_sums sums = sum_of_runs(cg, electrode.runs);
        product += sums.terms[2];
        squared_error += sums.terms[3];
        if (electrode.constraint >= 0) {
            cg->constraints[electrode.constraint].weighted_residual += sums.terms[0];
            cg->constraints[electrode.constraint].residual += sums.terms[1];
        }
    }
    for (int k = 0; k < equations->num_constraints; k++) {
        cg_constraint constraint = cg->constraints[k];
        const double mean = constraint.weighted_residual / constraint.weight;
        product -= mean * constraint.weighted_residual;
        squared_error -= mean * (2 * constraint.residual - mean * constraint.count);
        constraint.weighted_residual = constraint.residual = 0;
        constraint.mean = mean;
        constraint.multiplier -= mean;
        cg->constraints[k] = constraint;
    }
    /* A direction is scaled to charges of about 0.02 e, which suit the fixed-point sums. */
    cg_scalars *scalars = cg->scalars;
    scalars->beta = scalars->alpha == 0 ? 0 : product / scalars->product;
    scalars->product = product;
    scalars->scale = product > 0 ? sqrt(atoms->num_electrode_atoms / product) : 1;
    scalars->squared_error = squared_error / atoms->num_electrode_atoms;
}

FORMULA void cg_finish(const atom_arrays *atoms, const electrode_equations *equations,
                       const cg_arrays *cg, cg_step step)
{
    if (step == CG_GUESS) {
        finish_guess(atoms, equations, cg);
    } else if (step == CG_PRODUCT) {
        const index_range all = {0, cg->num_runs};
        const double curvature = sum_of_runs(cg, all).terms[0];
        cg->scalars->alpha = curvature > 0 ? cg->scalars->product / curvature : (double)NAN;
    } else {
        finish_residual(atoms, equations, cg);
    }
}

#endif
