/* Conjugate gradients for A q = b under constraints on sums of q, preconditioned by G^T G.
 * Each constraint's mean, weighted by the inverse diagonal, is taken out of the residual, and is
 * its multiplier. The same weights take its sum out of the preconditioned residual z.
 *
 * A step runs over the rows, and its finish uses their sums over each electrode. CG_START and
 * CG_DIRECTION put a vector on the electrode atoms; the engine then adds its potentials there.
 *
 *   CG_GUESS           q from earlier solutions
 *   CG_START           q meets the constraints
 *   CG_RESIDUAL        r = b - A q
 *   CG_JOINT_RESIDUAL  the same, from the potentials of the electrolyte and of q together
 *   CG_PRECONDITIONED  beta, once two sparse products have made z = G^T G r
 *   CG_DIRECTION       p = z + beta p
 *   CG_PRODUCT         A p, and alpha
 *   CG_UPDATE          q += alpha p, r -= alpha A p, and whether that ends the solve
 *   CG_SOLUTION        q goes to the atoms, with the charging modes' correction
 *
 * Iterations after the end leave q and the multipliers as they are, so the engine may queue more of
 * them than it needs. */
#ifndef LEYDEN_PHYSICS_CONJUGATE_GRADIENTS_H
#define LEYDEN_PHYSICS_CONJUGATE_GRADIENTS_H

#include "physics/slots.h"
#include "physics/solution.h"

/* An electrode's mean residual shifts its whole charge. Unless the charging modes correct that, it
 * must be this many times smaller than the tolerance. */
#define CG_MEAN_STRICTNESS 5

enum { PRECONDITIONED_SUMS = 2 }; /* the first terms of CG_PRECONDITIONED, which its finish reads */

FORMULA bool has_sums(cg_step step)
{
    return step != CG_START && step != CG_DIRECTION && step != CG_SOLUTION;
}

FORMULA listed_rows rows_of_run(const cg_arrays *cg, const cg_job *job, int run)
{
    if (!job->listed.rows) {
        const listed_rows own = {cg->order + cg->runs[run].begin, length_of(cg->runs[run])};
        return own;
    }
    const int first = run * RUN_SIZE, rest = job->listed.count - first;
    const listed_rows part = {job->listed.rows + first, rest < RUN_SIZE ? rest : RUN_SIZE};
    return part;
}

FORMULA void place_trial_charge(const atom_arrays *atoms, int row, double charge)
{
    place_charge(atoms, row, charge);
    atoms->potentials[atoms->slot_of[atoms->matrix_atoms[row]]] = 0;
}

/* The part of A times the electrode atoms' charges that is in neither the pairs nor the grid. */
FORMULA double trial_rest(const atom_arrays *atoms, const surroundings *around, int row)
{
    return potential_beyond_pairs(atoms, atoms->matrix_atoms[row], around,
                                  moments_of(atoms, ELECTRODE_ATOMS));
}

FORMULA double trial_potential(const atom_arrays *atoms, const surroundings *around, int row)
{
    return (double)atoms->potentials[atoms->slot_of[atoms->matrix_atoms[row]]] / FORCE_SCALE +
           trial_rest(atoms, around, row);
}

FORMULA double charging_mode(const atom_arrays *atoms, const cg_arrays *cg, int mode, int row)
{
    return mode < cg->num_charging_modes
               ? cg->charging_modes[(int64_t)mode * atoms->num_electrode_atoms + row]
               : 0;
}

FORMULA cg_sums store_residual(const atom_arrays *atoms, const cg_arrays *cg, int row,
                               double residual, double weight)
{
    cg_sums sums = {{weight * residual, residual, residual * residual, 1}};
    UNROLLED
    for (int mode = 0; mode < CG_CHARGING_MODES; mode++)
        sums.terms[CG_SUMS - CG_CHARGING_MODES + mode] =
            residual * charging_mode(atoms, cg, mode, row);
    cg->residual[row] = residual;
    return sums;
}

FORMULA double centred_residual(const atom_arrays *atoms, const cg_arrays *cg, int row)
{
    const int constraint = constraint_of_row(atoms, row);
    return cg->residual[row] - (constraint < 0 ? 0 : cg->constraints[constraint].mean);
}

/* One term of a row of G r, or of G^T times that. */
FORMULA double sparse_term(const atom_arrays *atoms, const cg_arrays *cg, bool is_transpose,
                           sparse_entry entry)
{
    return (double)entry.value *
           (is_transpose ? cg->halfway[entry.column] : centred_residual(atoms, cg, entry.column));
}

FORMULA void store_cg_solution(const atom_arrays *atoms, const cg_arrays *cg, int row)
{
    double charge = cg->charges[row];
    for (int mode = 0; mode < CG_CHARGING_MODES && cg->scalars->corrects_totals; mode++)
        charge += cg->scalars->amplitudes[mode] * charging_mode(atoms, cg, mode, row);
    atoms->electrode_charges[row] = charge;
    place_charge(atoms, row, charge);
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
        UNROLLED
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
        sums = store_residual(atoms, cg, row, equations->right_hand_side[row] - potential, weight);
    } else if (step == CG_JOINT_RESIDUAL) {
        const double rest = trial_rest(atoms, &equations->around, row);
        sums =
            store_residual(atoms, cg, row, right_hand_side(atoms, equations, row) - rest, weight);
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
        sums = store_residual(atoms, cg, row,
                              centred_residual(atoms, cg, row) - scalars.alpha * cg->product[row],
                              weight);
    }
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
        const cg_sums sums = cg->electrode_sums[e];
        cg_constraint *constraint = &cg->constraints[atoms->electrodes[e].constraint];
        constraint->charge += sums.terms[0];
        constraint->weight += sums.terms[1];
        constraint->count += sums.terms[2];
    }
    for (int k = 0; k < equations->num_constraints; k++)
        cg->constraints[k].excess =
            (cg->constraints[k].charge - equations->targets[k]) / cg->constraints[k].weight;
    const cg_scalars start = {
        0, 0, 0, 0, 1, {0}, cg->tolerance, 0, cg->max_iterations, cg->corrects_totals, false};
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
        const cg_sums sums = cg->electrode_sums[e];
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
    cg_scalars scalars = *cg->scalars;
    double squared_error = 0, squared_means = 0;
    for (int e = 0; e < atoms->num_electrodes; e++) {
        const electrode_parameters electrode = atoms->electrodes[e];
        const cg_sums sums = cg->electrode_sums[e];
        UNROLLED
        for (int mode = 0; mode < CG_CHARGING_MODES; mode++)
            scalars.amplitudes[mode] = (e > 0 ? scalars.amplitudes[mode] : 0) +
                                       sums.terms[CG_SUMS - CG_CHARGING_MODES + mode];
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
    scalars.squared_error = squared_error / atoms->num_electrode_atoms;
    const double limit = scalars.tolerance * scalars.tolerance;
    const bool means_count = !scalars.corrects_totals || atoms->num_electrodes > CG_CHARGING_MODES;
    const bool goes_on = scalars.squared_error > limit ||
                         (means_count && CG_MEAN_STRICTNESS * CG_MEAN_STRICTNESS * squared_means >
                                             limit * atoms->num_electrode_atoms);
    scalars.has_ended = is_update && (!goes_on || scalars.iterations == scalars.max_iterations);
    *cg->scalars = scalars;
    if (is_update)
        *cg->report = scalars;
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
        double curvature = 0;
        for (int e = 0; e < atoms->num_electrodes; e++)
            curvature += cg->electrode_sums[e].terms[0];
        cg->scalars->alpha = curvature > 0 ? cg->scalars->product / curvature : (double)NAN;
    } else {
        finish_residual(atoms, equations, cg, step == CG_UPDATE);
    }
}

#endif
