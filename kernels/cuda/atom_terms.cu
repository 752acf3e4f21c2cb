// The terms that belong to one atom, and the moments of the charges that they need.
#include "cuda/accumulate.cuh"
#include "cuda/operations.cuh"
#include "physics/electrodes.h"
#include "physics/slots.h"

namespace gpu
{

// A thread owns one atom, and a warp one floating-point sum of each energy.
__global__ static void add_atom_terms(const __grid_constant__ atom_arrays atoms, index_range ids,
                                      const __grid_constant__ surroundings around,
                                      atom_output output)
{
    const int id = static_cast<int>(ids.begin + thread_index());
    atom_result result = {};
    if (id < ids.end && output == ATOM_POTENTIALS) {
        add_potential(atoms, atoms.slot_of[id], own_potential(&atoms, id, &around));
    } else if (id < ids.end) {
        result = single_atom_terms(&atoms, id, &around);
        add_force(atoms, atoms.slot_of[id], result.force.x, result.force.y, result.force.z);
    }
    if (output != ATOM_FORCES_AND_ENERGIES)
        return;
#pragma unroll
    for (int which = 0; which < NUM_SUMS; which++)
        add_warp_sum(atoms.totals, static_cast<tally_sum>(which), result.sums[which]);
}

void atom_terms(void *opaque, const atom_arrays *atoms, index_range ids, const surroundings *around,
                atom_output output)
{
    launch_each(state_of(opaque), add_atom_terms, ids.end - ids.begin, *atoms, ids, *around,
                output);
}

// A thread owns one slot, and a warp one floating-point sum of each moment.
__global__ static void add_moments(const __grid_constant__ atom_arrays atoms, atom_set set,
                                   const __grid_constant__ surroundings around)
{
    const index_range slots = slots_of(&atoms, set);
    const int slot = static_cast<int>(slots.begin + thread_index());
#pragma unroll
    for (int power = 0; power < NUM_MOMENTS; power++)
        add_warp_sum(atoms.totals, &atoms.moments[set * NUM_MOMENTS + power],
                     slot < slots.end ? slot_moment(&atoms, &around, slot, power) : 0);
}

void sum_moments(void *opaque, const atom_arrays *atoms, atom_set set, const surroundings *around)
{
    const index_range slots = slots_of(atoms, set);
    launch_each(state_of(opaque), add_moments, slots.end - slots.begin, *atoms, set, *around);
}

} // namespace gpu
