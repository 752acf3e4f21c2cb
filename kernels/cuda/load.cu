// Fills the slots from a frame, and measures how far atoms have moved.
#include "cuda/accumulate.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/load.h"

namespace PRECISION_NAMESPACE
{

// Most warps find that the maximum is already larger than theirs, and need no atomic.
__device__ static void raise_to_warp_max(int *maximum, int value)
{
    value = group_max(value);
    if (lane_index() == 0 && value > __ldcg(maximum))
        atomicMax(maximum, value);
}

// A thread owns one slot, and a warp one block. Floats that are not negative order as their bits
// do. Shaped sites would cost every other model a block of occupancy.
template <bool Shapes>
__global__ static void load_slots(const __grid_constant__ atom_arrays atoms,
                                  const __grid_constant__ frame_input frame)
{
    const int slot = any_visited_slot(&atoms, static_cast<int>(thread_index()));
    if (slot < 0 || needed_slots(&atoms, slot / BLOCK_SIZE) == 0)
        return;
    const int id = atom_in_slot(&atoms, slot);
    const bool padding = is_padding(&atoms, slot);
    motion moved = {};
    if (is_needed(&atoms, slot)) {
        const real4 point = load_atom(&atoms, &frame, id, slot, padding, Shapes, &moved);
        if (frame.purpose == LOAD_AND_RENEW)
            renew_slot(&atoms, id, slot, point);
        else if (frame.purpose == LOAD_AND_MEASURE && !padding &&
                 has_row(frame.measured, slot / BLOCK_SIZE))
            measure_motion(&atoms, &frame, slot, point, &moved);
        for (int64_t axis = 0; axis < 3; axis++)
            atoms.forces[axis * atoms.num_slots + slot] = 0;
        atoms.magnitudes[slot] = 0;
        if (slot >= atoms.first_electrode_slot)
            atoms.potentials[slot] = 0;
    }

    motion *all = atoms.movement;
    raise_to_warp_max(reinterpret_cast<int *>(&all->since_list), __float_as_int(moved.since_list));
    raise_to_warp_max(reinterpret_cast<int *>(&all->since_sort), __float_as_int(moved.since_sort));
    if (frame.purpose == LOAD_AND_RENEW) {
        const uint32_t checksum = warp_sum(padding ? 0 : order_checksum(id, slot));
        if (lane_index() == 0)
            atomicAdd(&all->order, checksum);
    }
    if (moved.stale)
        all->stale = 1;
    if (moved.electrodes_moved)
        all->electrodes_moved = 1;
    if (moved.at_boundary)
        all->at_boundary = 1;
    if (moved.far_out)
        all->far_out = 1;
    if (moved.bad_atom)
        atomicMax(&all->bad_atom, moved.bad_atom);
}

void load(void *opaque, const atom_arrays *atoms, const frame_input *frame)
{
    launch_each(state_of(opaque), atoms->sites.has_shapes ? load_slots<true> : load_slots<false>,
                count_all_visits(atoms), *atoms, *frame);
}

} // namespace PRECISION_NAMESPACE
