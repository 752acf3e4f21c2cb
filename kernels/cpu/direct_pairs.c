/* The direct sum, and the atoms' shares of the energy and the virial. */
#include "cpu/accumulate.h"
#include "cpu/shares.h"
#include "cpu/variant.h"
#include "physics/atom_shares.h"

void VARIANT(bound_slots)(void *opaque, const atom_arrays *atoms, slot_bounds *bounds)
{
    const cpu_state *state = opaque;
    const int count = count_bounds(atoms);
#pragma omp parallel for num_threads(state->threads) if (atoms->num_slots > FEW_ITEMS)             \
    schedule(static)
    for (int index = 0; index < count; index++)
        bounds[index] = bounds_of_slots(atoms, index);
}

static void add_share(const atom_arrays *atoms, exact_sum *shares, int id, const atom_share *share)
{
    for (int which = 0; which < NUM_SHARES; which++)
        add_exactly(atoms, &shares[(int64_t)id * NUM_SHARES + which], share->values[which]);
}

static void add_direct_forces(const rounded_pass *pass, int slot, const direct_sums *sums)
{
    const atom_arrays *atoms = &pass->atoms;
    add_owned_force(atoms, slot, sums->force.x, sums->force.y, sums->force.z);
    if (!pass->with_energy)
        return;
    add_to_tally(atoms, SUM_COULOMB, direct_coulomb(atoms, slot, sums) / 2);
    add_to_tally(atoms, SUM_LENNARD_JONES, sums->lennard_jones / 2);
    add_to_tally(atoms, SUM_EXPRESSIONS, sums->expressions / 2);
    for (int which = 0; which < NUM_VIRIAL_COMPONENTS; which++)
        add_exactly(atoms, &atoms->totals->virial[which], sums->virial.components[which] / 2);
}

/* A thread owns a slot at a time, and all its sums. */
void VARIANT(direct_pairs)(void *opaque, const tile_pass *pass, const direct_job *job)
{
    const cpu_state *state = opaque;
    const rounded_pass rounded = round_pass(pass);
    const atom_arrays *atoms = pass->atoms;
#pragma omp parallel for num_threads(state->threads) schedule(dynamic, CLUSTER_SIZE)
    for (int slot = job->slots.begin; slot < job->slots.end; slot++) {
        if (is_padding(atoms, slot))
            continue;
        const direct_sums sums = sum_directly(&rounded, job, slot, 0);
        if (job->output == DIRECT_POTENTIALS) {
            add_potential(atoms, slot, sums.potential);
        } else if (job->output == DIRECT_FORCES) {
            add_direct_forces(&rounded, slot, &sums);
        } else {
            const atom_share share = share_of_pairs(atoms, slot, &sums);
            add_share(atoms, job->shares, atoms->atom_of[slot], &share);
        }
    }
}

/* A thread owns a term at a time. */
void VARIANT(share_terms)(void *opaque, const tile_pass *pass, const share_job *job)
{
    const cpu_state *state = opaque;
    const rounded_pass rounded = round_pass(pass);
    const int count = job->range.end - job->range.begin;
#pragma omp parallel for num_threads(state->threads) if (count > FEW_ITEMS) schedule(static)
    for (int index = job->range.begin; index < job->range.end; index++) {
        const shared_term term = share_term(&rounded, job, index);
        for (int i = 0; i < 2; i++)
            add_share(pass->atoms, job->shares, term.atoms[i], &term.half);
    }
}
