// The direct sum, and the atoms' shares of the energy and the virial.
#include "cuda/accumulate.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/atom_shares.h"

namespace PRECISION_NAMESPACE
{

// A thread owns one block or one segment of slots.
__global__ static void find_bounds(const __grid_constant__ atom_arrays atoms, int count,
                                   slot_bounds *bounds)
{
    const int64_t index = thread_index();
    if (index < count)
        bounds[index] = bounds_of_slots(&atoms, static_cast<int>(index));
}

__device__ static void add_exactly(tally *totals, exact_sum *target, double value)
{
    if (value != 0)
        add_large_value(totals, target, value);
}

__device__ static void add_share(tally *totals, exact_sum *shares, int id, const atom_share &share)
{
    for (int which = 0; which < NUM_SHARES; which++)
        add_exactly(totals, shares + (int64_t{id} * NUM_SHARES + which), share.values[which]);
}

// A warp owns one slot and all its sums, and a lane one atom of each block that the slot meets.
__global__ static void __launch_bounds__(THREADS)
    add_direct_pairs(const __grid_constant__ rounded_pass pass,
                     const __grid_constant__ direct_job job)
{
    static_assert(WARP == DIRECT_LANES);
    const atom_arrays &atoms = pass.atoms;
    const int slot = job.slots.begin + static_cast<int>(thread_index() / WARP);
    if (slot >= job.slots.end || is_padding(&atoms, slot))
        return;
    direct_sums sums = sum_directly(&pass, &job, slot, lane_index());
    sums.force = {warp_sum(sums.force.x), warp_sum(sums.force.y), warp_sum(sums.force.z)};
    sums.potential = warp_sum(sums.potential);
    sums.lennard_jones = warp_sum(sums.lennard_jones);
    sums.expressions = warp_sum(sums.expressions);
    for (double &component : sums.virial.components)
        component = warp_sum(component);
    if (lane_index() != 0)
        return;
    tally *totals = atoms.totals;
    if (job.output == DIRECT_POTENTIALS)
        return add_potential(atoms, slot, sums.potential);
    if (job.output == DIRECT_SHARES)
        return add_share(totals, job.shares, atoms.atom_of[slot],
                         share_of_pairs(&atoms, slot, &sums));
    add_force(atoms, slot, sums.force.x, sums.force.y, sums.force.z);
    if (!pass.with_energy)
        return;
    add_exactly(totals, &totals->sums[SUM_COULOMB], direct_coulomb(&atoms, slot, &sums) / 2);
    add_exactly(totals, &totals->sums[SUM_LENNARD_JONES], sums.lennard_jones / 2);
    add_exactly(totals, &totals->sums[SUM_EXPRESSIONS], sums.expressions / 2);
    for (int which = 0; which < NUM_VIRIAL_COMPONENTS; which++)
        add_exactly(totals, &totals->virial[which], sums.virial.components[which] / 2);
}

// A thread owns one term.
__global__ static void __launch_bounds__(THREADS)
    add_shared_terms(const __grid_constant__ rounded_pass pass,
                     const __grid_constant__ share_job job)
{
    const int64_t index = job.range.begin + thread_index();
    if (index >= job.range.end)
        return;
    const shared_term term = share_term(&pass, &job, static_cast<int>(index));
    for (const int id : term.atoms)
        add_share(pass.atoms.totals, job.shares, id, term.half);
}

void bound_slots(void *opaque, const atom_arrays *atoms, slot_bounds *bounds)
{
    const int count = count_bounds(atoms);
    launch_each(state_of(opaque), find_bounds, count, *atoms, count, bounds);
}

void direct_pairs(void *opaque, const tile_pass *pass, const direct_job *job)
{
    launch_each(state_of(opaque), add_direct_pairs,
                int64_t{WARP} * (job->slots.end - job->slots.begin), round_pass(pass), *job);
}

void share_terms(void *opaque, const tile_pass *pass, const share_job *job)
{
    launch_each(state_of(opaque), add_shared_terms, job->range.end - job->range.begin,
                round_pass(pass), *job);
}

} // namespace PRECISION_NAMESPACE
