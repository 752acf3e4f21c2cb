// The terms that belong to one atom, and the moments of the charges that they need.
#include "cuda/accumulate.cuh"
#include "cuda/operations.cuh"
#include "physics/electrodes.h"
#include "physics/slots.h"

namespace gpu
{

// A thread owns one slot, and a warp one floating-point sum of each energy.
__global__ static void add_atom_terms(const __grid_constant__ atom_arrays atoms, tile_slice slice,
                                      const __grid_constant__ surroundings around,
                                      atom_output output)
{
    const int nth = static_cast<int>(thread_index() / BLOCK_SIZE);
    if (nth >= count_rows(slice))
        return;
    const int slot = nth_row(slice, nth) * BLOCK_SIZE + lane_index(), id = atoms.atom_of[slot];
    atom_result result = {};
    if (id >= 0 && output == ATOM_POTENTIALS) {
        add_potential(atoms, slot, own_potential(&atoms, id, &around));
    } else if (id >= 0) {
        result = single_atom_terms(&atoms, id, &around);
        add_force(atoms, slot, result.force.x, result.force.y, result.force.z);
    }
    if (output != ATOM_FORCES_AND_ENERGIES)
        return;
#pragma unroll
    for (int which = 0; which < NUM_SUMS; which++)
        add_warp_sum(atoms.totals, static_cast<tally_sum>(which), result.sums[which]);
}

void atom_terms(void *opaque, const atom_arrays *atoms, tile_slice slice,
                const surroundings *around, atom_output output)
{
    launch_each(state_of(opaque), add_atom_terms, count_rows(slice) * BLOCK_SIZE, *atoms, slice,
                *around, output);
}

// A thread owns one slot, and a warp one floating-point sum of each moment.
__global__ static void add_moments(const __grid_constant__ atom_arrays atoms, atom_set set,
                                   index_range slots, const __grid_constant__ surroundings around)
{
    const int slot = static_cast<int>(slots.begin + thread_index());
#pragma unroll
    for (int power = 0; power < NUM_MOMENTS; power++)
        add_warp_sum(atoms.totals, &atoms.moments[set * NUM_MOMENTS + power],
                     slot < slots.end ? slot_moment(&atoms, &around, slot, power) : 0);
}

void sum_moments(void *opaque, const atom_arrays *atoms, atom_set set, index_range slots,
                 const surroundings *around)
{
    launch_each(state_of(opaque), add_moments, slots.end - slots.begin, *atoms, set, slots,
                *around);
}

} // namespace gpu
