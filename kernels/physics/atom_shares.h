/* The energy and the virial of each term in real space, for the atoms that share it. */
#ifndef LEYDEN_PHYSICS_ATOM_SHARES_H
#define LEYDEN_PHYSICS_ATOM_SHARES_H

#include "physics/direct_pairs.h"
#include "physics/electrodes.h"
#include "physics/weighted_pairs.h"

typedef struct atom_share {
    double values[NUM_SHARES];
} atom_share;

FORMULA atom_share half_of(double energy, const virial_sum *virial)
{
    atom_share half = {{energy / 2}};
    for (int which = 0; which < NUM_VIRIAL_COMPONENTS; which++)
        half.values[SHARE_OF_VIRIAL + which] = virial->components[which] / 2;
    return half;
}

FORMULA atom_share share_of_pairs(const atom_arrays *atoms, int slot, const direct_sums *sums)
{
    return half_of(direct_coulomb(atoms, slot, sums) + sums->lennard_jones + sums->expressions,
                   &sums->virial);
}

/* Each of the two atoms gets `half`. They are the same atom if the term is its own. */
typedef struct shared_term {
    int atoms[2];
    atom_share half;
} shared_term;

/* The background goes as one over the volume, and the slab correction as the height over the area.
 */
FORMULA shared_term share_own_terms(const atom_arrays *atoms, const surroundings *around, int id)
{
    const atom_result own = single_atom_terms(atoms, id, around);
    const double background =
        atoms->charges[id] * around->background * moments_of_all(atoms).charge / 2;
    const double slab = own.sums[SUM_SLAB];
    const virial_sum virial = {{background + slab, background + slab, background - slab, 0, 0, 0}};
    const double energy = background + own.sums[SUM_COULOMB] + own.sums[SUM_THOMAS_FERMI] +
                          own.sums[SUM_HARDNESS] + own.sums[SUM_ELECTRODE_POTENTIAL] +
                          own.sums[SUM_EXTERNAL_FIELD];
    const shared_term term = {{id, id}, half_of(energy, &virial)};
    return term;
}

FORMULA shared_term share_term(const rounded_pass *pass, const share_job *job, int index)
{
    const atom_arrays *atoms = &pass->atoms;
    virial_sum virial = {{0}};
    if (job->terms == EXCEPTION_TERMS) {
        const exception_pair pair = job->exceptions.pairs[index];
        const exception_result result =
            exception_terms(atoms, &pass->box, &pass->law, &job->exceptions, pair);
        add_exception_virial(&virial, atoms, &pass->box, &job->exceptions, pair, &result);
        const shared_term term = {{pair.first, pair.second},
                                  half_of((double)result.coulomb + result.lennard_jones, &virial)};
        return term;
    }
    if (job->terms == WEIGHTED_TERMS) {
        const weighted_pair pair = job->weighted_pairs[index];
        const weighted_result result = weighted_pair_terms(
            atoms, &pass->box, pass->law.squared_cutoff, &pass->code, pass->uniforms.of, pair);
        add_half(&virial, result.virial);
        const shared_term term = {{pair.first, pair.second}, half_of(result.energy, &virial)};
        return term;
    }
    return share_own_terms(atoms, &job->around, index);
}

#endif
