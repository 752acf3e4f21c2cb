// The layout of the neighbour list. A unit is up to UNIT_SIZE gathered atoms of one block row, the
// work of one warp. Where a unit lies in its pool varies from run to run; what it holds does not.
#ifndef LEYDEN_CUDA_LIST_UNITS_CUH
#define LEYDEN_CUDA_LIST_UNITS_CUH

#include "cuda/accumulate.cuh"
#include "physics/bounds.h"
#include "physics/slots.h"

namespace PRECISION_NAMESPACE
{

constexpr int UNIT_TILES = 8, UNIT_SIZE = UNIT_TILES * WARP;
constexpr int CLUSTERS = BLOCK_SIZE / CLUSTER_SIZE;

// Atoms with a strength, that is with Lennard-Jones or expressions, come first in a unit, so that
// most warp-wide passes see one kind. An entry is a slot and a mask, whose bit i says that the pair
// with atom i of the row is to be computed.
struct __align__(16) unit_header
{
    int row, size, num_strong;
    int has_electrode_atoms; // then all entries are electrode atoms
};

struct bounds {
    real4 centre, half;
};

__device__ inline real3 half_sides(const bounds &box)
{
    return {box.half.x, box.half.y, box.half.z};
}

// Of the boxes that aligned groups of `width` lanes hold, each given by centre and half sides.
__device__ inline bounds enclose(real3 centre, real3 half, int width)
{
    const real3 low = {group_min(centre.x - half.x, width), group_min(centre.y - half.y, width),
                       group_min(centre.z - half.z, width)};
    const real3 high = {group_max(centre.x + half.x, width), group_max(centre.y + half.y, width),
                        group_max(centre.z + half.z, width)};
    return {{(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2, 0},
            {(high.x - low.x) / 2, (high.y - low.y) / 2, (high.z - low.z) / 2, 0}};
}

// The pairs of a row with a slot that is no padding, before exclusions: each pair once.
__device__ inline uint32_t triangle_mask(const atom_arrays &atoms, int row, int slot)
{
    const int first = row * BLOCK_SIZE;
    const int count = slots_of(&atoms, set_of_slot(&atoms, first)).end - first;
    const uint32_t present = count >= BLOCK_SIZE ? ALL_LANES : (1U << count) - 1;
    return slot / BLOCK_SIZE != row ? present : present & ~((2U << (slot - first)) - 1);
}

__device__ inline bool has_strength(const atom_arrays &atoms, int slot)
{
    return static_cast<const real2 *>(atoms.lennard_jones)[slot].y != 0;
}

// The entries of the exclusion table that belong to a slot.
__device__ inline index_range exclusions_of(const atom_arrays &atoms, int slot)
{
    const int id = atoms.atom_of[slot];
    if (id < 0)
        return {0, 0};
    return {atoms.exclusion_starts[id], atoms.exclusion_starts[id + 1]};
}

} // namespace PRECISION_NAMESPACE

#endif
