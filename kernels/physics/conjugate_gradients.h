/* Conjugate gradients for A q = b under constraints on sums of q, preconditioned by G^T G.
 * Each constraint's mean, weighted by the inverse diagonal, is taken out of the residual, and is
 * its multiplier. The same weights take its sum out of the preconditioned residual z.
 *
 * A step runs over the rows, and its finish adds their partial sums in index order. CG_START and
 * CG_DIRECTION put a vector on the electrode atoms; the engine then adds its potentials there.
 *
 *   CG_GUESS           q from earlier solutions
 *   CG_START           q meets the constraints
 *   CG_RESIDUAL        r = b - A q
 *   CG_PRECONDITIONED  beta, once two sparse products have made z = G^T G r
 *   CG_DIRECTION       p = z + beta p
 *   CG_PRODUCT         A p, and alpha
 *   CG_UPDATE          q += alpha p, r -= alpha A p, and whether that ends the solve
 *   CG_SOLUTION        q goes to the atoms
 *
 * Iterations after the end leave q and the multipliers as they are, so the engine may queue more of
 * them than it needs. */
#ifndef LEYDEN_PHYSICS_CONJUGATE_GRADIENTS_H
#define LEYDEN_PHYSICS_CONJUGATE_GRADIENTS_H

#include "physics/solution.h"

/* An electrode's mean residual shifts its whole charge, so it must be this many times smaller than
 * the tolerance. */
#define CG_MEAN_STRICTNESS 5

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
    const cg_sums sums = {{weight * residual, residual, residual * residual, 1}};
    return sums;
}

FORMULA double centred_residual(const atom_arrays *atoms, const cg_arrays *cg, int row)
{
    const int constraint = constraint_of_row(atoms, row);
    return cg->residual[row] - (constraint < 0 ? 0 : cg->constraints[constraint].mean);
}

/* Sums every `stride`th term of a row of G r from the term `first` on, or of G^T times that. */
FORMULA double sparse_terms(const atom_arrays *atoms, const cg_arrays *cg, bool is_transpose,
                            int row, int first, int stride)
{
    const sparse_matrix matrix = is_transpose ? cg->transpose : cg->factor;
    const int64_t end = matrix.starts[row + 1];
    double sum = 0;
    for (int64_t i = matrix.starts[row] + first; i < end; i += stride) {
        const sparse_entry entry = matrix.entries[i];
        sum += (double)entry.value * (is_transpose ? cg->halfway[entry.column]
                                                   : centred_residual(atoms, cg, entry.column));
    }
    return sum;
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
    const double excess = constraint < 0 ? 0 : cg->constraints[constraint].excess;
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
        cg->charges[row] -= weight * excess;
        cg->direction[row] = cg->product[row] = 0;
        place_trial_charge(atoms, row, cg->charges[row]);
    } else if (step == CG_RESIDUAL) {
        const double potential = trial_potential(atoms, &equations->around, row);
        sums = store_residual(cg, row, equations->right_hand_side[row] - potential, weight);
    } else if (step == CG_SOLUTION) {
        store_cg_solution(atoms, cg, row);
    } else if (scalars.has_ended) {
        place_trial_charge(atoms, row, 0);
    } else if (step == CG_PRECONDITIONED) {
        sums.terms[0] = cg->preconditioned[row];
        sums.terms[1] = cg->halfway[row] * cg->halfway[row];
    } else if (step == CG_DIRECTION) {
        cg->direction[row] =
            cg->preconditioned[row] - weight * excess + scalars.beta * cg->direction[row];
        place_trial_charge(atoms, row, scalars.scale * cg->direction[row]);
    } else if (step == CG_PRODUCT) {
        cg->product[row] = trial_potential(atoms, &equations->around, row) / scalars.scale;
        sums.terms[0] = cg->direction[row] * cg->product[row];
    } else {
        cg->charges[row] += scalars.alpha * cg->direction[row];
        sums = store_residual(
            cg, row, centred_residual(atoms, cg, row) - scalars.alpha * cg->product[row], weight);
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
    const cg_constraint empty = {0, 0, 0, 0, 0, 0, 0, 0};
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
        cg->constraints[k].excess =
            (cg->constraints[k].charge - equations->targets[k]) / cg->constraints[k].weight;
    const cg_scalars start = {0, 0, 0, 0, 1, cg->tolerance, 0, cg->max_iterations, false};
    *cg->scalars = start;
}

FORMULA void finish_preconditioned(const atom_arrays *atoms, const electrode_equations *equations,
                                   const cg_arrays *cg)
{
    double product = 0;
    for (int k = 0; k < equations->num_constraints; k++)
        cg->constraints[k].excess = 0;
    for (int e = 0; e < atoms->num_electrodes; e++) {
        const int k = atoms->electrodes[e].constraint;
        const cg_sums sums = sum_of_runs(cg, atoms->electrodes[e].runs);
        product += sums.terms[1];
        if (k >= 0)
            cg->constraints[k].excess += sums.terms[0] / cg->constraints[k].weight;
    }
    /* A direction is scaled to charges of about 0.02 e, which suit the fixed-point sums. */
    cg_scalars *scalars = cg->scalars;
    scalars->beta = scalars->iterations == 0 ? 0 : product / scalars->product;
    scalars->product = product;
    scalars->scale = product > 0 ? sqrt(atoms->num_electrode_atoms / product) : 1;
    scalars->iterations++;
}

/* The sums are of a residual that still holds its means. Those are small after the first update, so
 * taking them out of the sums loses no digits, and only an update may end the solve. */
FORMULA void finish_residual(const atom_arrays *atoms, const electrode_equations *equations,
                             const cg_arrays *cg, bool is_update)
{
    double squared_error = 0, squared_means = 0;
    for (int e = 0; e < atoms->num_electrodes; e++) {
        const electrode_parameters electrode = atoms->electrodes[e];
        const cg_sums sums = sum_of_runs(cg, electrode.runs);
        squared_error += sums.terms[2];
        squared_means += sums.terms[1] * sums.terms[1] / fmax(sums.terms[3], 1.0);
        if (electrode.constraint >= 0) {
            cg->constraints[electrode.constraint].weighted_residual += sums.terms[0];
            cg->constraints[electrode.constraint].residual += sums.terms[1];
        }
    }
    for (int k = 0; k < equations->num_constraints; k++) {
        cg_constraint constraint = cg->constraints[k];
        const double mean = constraint.weighted_residual / constraint.weight;
        const double explained = mean * (2 * constraint.residual - mean * constraint.count);
        squared_error -= explained;
        squared_means -= explained;
        constraint.weighted_residual = constraint.residual = 0;
        constraint.mean = mean;
        constraint.multiplier -= mean;
        cg->constraints[k] = constraint;
    }
    cg_scalars *scalars = cg->scalars;
    scalars->squared_error = squared_error / atoms->num_electrode_atoms;
    const double limit = scalars->tolerance * scalars->tolerance;
    const bool goes_on =
        scalars->squared_error > limit || CG_MEAN_STRICTNESS * CG_MEAN_STRICTNESS * squared_means >
                                              limit * atoms->num_electrode_atoms;
    scalars->has_ended = is_update && (!goes_on || scalars->iterations == scalars->max_iterations);
}

FORMULA void cg_finish(const atom_arrays *atoms, const electrode_equations *equations,
                       const cg_arrays *cg, cg_step step)
{
    if (step == CG_GUESS) {
        finish_guess(atoms, equations, cg);
    } else if (cg->scalars->has_ended) {
        return;
    } else if (step == CG_PRECONDITIONED) {
        finish_preconditioned(atoms, equations, cg);
    } else if (step == CG_PRODUCT) {
        const index_range all = {0, cg->num_runs};
        const double curvature = sum_of_runs(cg, all).terms[0];
        cg->scalars->alpha = curvature > 0 ? cg->scalars->product / curvature : (double)NAN;
    } else {
        finish_residual(atoms, equations, cg, step == CG_UPDATE);
    }
}

#endif
