// Fills the slots from a frame, and measures how far atoms have moved.
#include "cuda/accumulate.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/load.h"

#include <array>

namespace PRECISION_NAMESPACE
{

// A lane takes each of the two maxima. Most warps find them larger than their own, and need no
// atomic. Floats that are not negative order as their bits do.
__device__ static void raise_displacements(motion *all, const motion &moved)
{
    const int since_list = group_max(__float_as_int(moved.since_list));
    const int since_sort = group_max(__float_as_int(moved.since_sort));
    const int value = lane_index() == 0 ? since_list : since_sort;
    int *maximum = reinterpret_cast<int *>(lane_index() == 0 ? &all->since_list : &all->since_sort);
    if (lane_index() < 2 && value > 0 && value > __ldcg(maximum))
        atomicMax(maximum, value);
}

// A thread owns one slot, and a warp one block.
template <site_kinds Kinds>
__global__ static void load_slots(const __grid_constant__ atom_arrays atoms,
                                  const __grid_constant__ frame_input frame)
{
    const int slot = any_visited_slot(&atoms, static_cast<int>(thread_index()));
    if (slot < 0)
        return;
    const int id = atom_in_slot(&atoms, slot);
    const bool padding = is_padding(&atoms, slot);
    const bool measures =
        frame.purpose == LOAD_AND_MEASURE && !padding && has_row(frame.measured, slot / BLOCK_SIZE);
    const earlier_points earlier = measures ? earlier_points_of(&atoms, slot) : earlier_points();
    motion moved = {};
    if (is_needed(&atoms, slot)) {
        const real4 point = load_atom(&atoms, &frame, id, slot, padding, Kinds, &moved);
        if (frame.purpose == LOAD_AND_RENEW)
            renew_slot(&atoms, id, slot, point);
        else if (measures)
            measure_motion(&frame, earlier, point, &moved);
        for (int64_t axis = 0; axis < 3; axis++)
            atoms.forces[axis * atoms.num_slots + slot] = 0;
        atoms.magnitudes[slot] = 0;
        if (slot >= atoms.first_electrode_slot)
            atoms.potentials[slot] = 0;
    }

    motion *all = atoms.movement;
    raise_displacements(all, moved);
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
    const auto kernels =
        std::array{load_slots<NO_SITES>, load_slots<PLAIN_SITES>, load_slots<SHAPED_SITES>};
    launch_each(state_of(opaque), kernels[kinds_of_sites(atoms)], count_all_visits(atoms), *atoms,
                *frame);
}

} // namespace PRECISION_NAMESPACE
