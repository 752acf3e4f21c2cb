// The external field's forces, and the energies that belong to single atoms.
#include "cuda/accumulate.cuh"
#include "cuda/operations.cuh"
#include "physics/electrodes.h"

namespace gpu
{

// A thread owns one atom, and a warp one floating-point sum of each energy.
__global__ static void add_atom_terms(const __grid_constant__ atom_arrays atoms, index_range ids,
                                      uniform_field field, double splitting, bool with_energy)
{
    const int64_t id = ids.begin + thread_index();
    atom_result result = {};
    if (id < ids.end) {
        result = single_atom_terms(&atoms, static_cast<int>(id), field, splitting);
        add_force(atoms, atoms.slot_of[id], result.force.x, result.force.y, result.force.z);
    }
    if (!with_energy)
        return;
#pragma unroll
    for (int which = 0; which < NUM_SUMS; which++)
        add_warp_sum(atoms.totals, static_cast<tally_sum>(which), result.sums[which]);
}

void atom_terms(void *opaque, const atom_arrays *atoms, index_range ids, uniform_field field,
                double splitting, bool with_energy)
{
    launch_each(state_of(opaque), add_atom_terms, ids.end - ids.begin, *atoms, ids, field,
                splitting, with_energy);
}

} // namespace gpu
