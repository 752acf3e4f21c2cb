/* The pairs that tiles leave out. A thread owns whole runs of them. */
#include "physics/exceptions.h"
#include "cpu/accumulate.h"
#include "cpu/shares.h"
#include "cpu/variant.h"

void VARIANT(exception_potentials)(void *opaque, const tile_pass *pass,
                                   const exception_arrays *exceptions, index_range range,
                                   potential_pairs pairs)
{
    const cpu_state *state = opaque;
    const real_law law = round_law(pass->law);
    const int count = range.end - range.begin;
#pragma omp parallel for num_threads(state->threads) if (count > FEW_ITEMS) schedule(static)
    for (int index = range.begin; index < range.end; index++) {
        const exception_pair both[2] = {exceptions->pairs[index],
                                        reversed_pair(exceptions->pairs[index])};
        for (int i = 0; i < 2; i++)
            add_potential(
                pass->atoms, pass->atoms->slot_of[both[i].first],
                exception_potential(pass->atoms, pass->box, &law, exceptions, both[i], pairs));
    }
}

/* Adds a force to the first atom of a pair, and its opposite to the second. */
SPECIALISED void add_opposite_forces(const cpu_worker *worker, const atom_arrays *atoms,
                                     exception_pair pair, real3 force)
{
    const int first = atoms->slot_of[pair.first], second = atoms->slot_of[pair.second];
    if (!(real_abs(force.x) + real_abs(force.y) + real_abs(force.z) < (real)LARGE_FORCE)) {
        add_force(worker, atoms, first, force.x, force.y, force.z);
        add_force(worker, atoms, second, -force.x, -force.y, -force.z);
        return;
    }
    slot_sums fixed;
    fix_small_force(force.x, force.y, force.z, 0, &fixed);
    worker->forces[first] += fixed;
    worker->forces[second] -= fixed;
    worker->touched[(unsigned)first / BLOCK_SIZE] = worker->touched[(unsigned)second / BLOCK_SIZE] =
        true;
}

/* Rounds a term into a run's sum, or adds a large one to the total itself. */
SPECIALISED void add_term(const atom_arrays *atoms, exact_sum *total, int64_t *sum, double term)
{
    if (fabs(term) < TERM_LIMIT)
        *sum += to_fixed(term, FRACTION_SCALE);
    else
        add_exactly(atoms, total, term);
}

static void add_sum_of_terms(exact_sum *total, int64_t sum)
{
    if (sum == 0)
        return;
    add_atomically(&total->digits[0], sum >> FRACTION_BITS);
    add_atomically(&total->fraction, sum & FRACTION_MASK);
}

static void add_run(const cpu_worker *worker, const tile_pass *pass, const real_law *law,
                    const exception_arrays *exceptions, index_range members)
{
    const atom_arrays *atoms = pass->atoms;
    tally *totals = atoms->totals;
    int64_t coulomb = 0, lennard_jones = 0, virial[NUM_VIRIAL_COMPONENTS] = {0};
    for (int index = members.begin; index < members.end; index++) {
        const exception_pair pair = exceptions->pairs[index];
        if (pair.first == pair.second)
            continue;
        const exception_result result = exception_terms(atoms, pass->box, law, exceptions, pair);
        if (result.is_distant && is_split(atoms, pass->box, law, pair))
            __atomic_store_n(&atoms->totals->split_pairs, 1, __ATOMIC_RELAXED);
        add_opposite_forces(worker, atoms, pair, result.force);
        if (!pass->with_energy)
            continue;
        add_term(atoms, &totals->sums[SUM_COULOMB], &coulomb, result.coulomb);
        add_term(atoms, &totals->sums[SUM_LENNARD_JONES], &lennard_jones, result.lennard_jones);
        if (!pass->with_virial)
            continue;
        virial_sum own = {{0}};
        add_exception_virial(&own, atoms, pass->box, exceptions, pair, &result);
        for (int which = 0; which < NUM_VIRIAL_COMPONENTS; which++)
            add_term(atoms, &totals->virial[which], &virial[which], own.components[which]);
    }
    add_sum_of_terms(&totals->sums[SUM_COULOMB], coulomb);
    add_sum_of_terms(&totals->sums[SUM_LENNARD_JONES], lennard_jones);
    for (int which = 0; which < NUM_VIRIAL_COMPONENTS; which++)
        add_sum_of_terms(&totals->virial[which], virial[which]);
}

void VARIANT(exception_forces)(void *opaque, const tile_pass *pass,
                               const exception_arrays *exceptions, index_range range)
{
    cpu_state *state = opaque;
    const int runs = pieces_of(range.end - range.begin, RUN_SIZE);
    if (!state->workers || runs < 1)
        return;
    const real_law law = round_law(pass->law);
    deal_items(state, (index_range){0, runs});
#pragma omp parallel num_threads(state->threads) if (runs > 1)
    {
        const cpu_worker *worker = &state->workers[omp_get_thread_num()];
        for (int emptied = 0, run; (run = take_item(state, &emptied)) >= 0;)
            add_run(worker, pass, &law, exceptions, run_in(range, run));
        cpu_fold_forces(state, pass->atoms);
    }
}
