// The order of atoms in space: a sort by column, then median splits within each segment.
#include "cuda/accumulate.cuh"
#include "cuda/precise_operations.cuh"
#include "physics/slots.h"
#include "physics/sort_key.h"

namespace PRECISION_NAMESPACE
{

// A thread owns one atom.
__global__ static void make_keys(const __grid_constant__ atom_arrays atoms,
                                 const __grid_constant__ column_grid grid, uint32_t *keys, int *ids)
{
    const int64_t id = thread_index();
    if (id < atoms.num_atoms) {
        keys[id] = sort_key(&atoms, &grid, static_cast<int>(id));
        ids[id] = static_cast<int>(id);
    }
}

struct placed_atom {
    float at[3];
    int id; // -1 past the last atom
};

// The longest side of the `size` atoms around this thread's.
__device__ static int longest_axis(const placed_atom &atom, int size)
{
    __shared__ float lows[3][SEGMENT_SIZE / WARP], highs[3][SEGMENT_SIZE / WARP];
    float low[3], high[3];
    const int warp = threadIdx.x / WARP, warps = size / WARP;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = group_min(atom.id < 0 ? INFINITY : atom.at[axis], size);
        high[axis] = group_max(atom.id < 0 ? -INFINITY : atom.at[axis], size);
        if (lane_index() == 0) {
            lows[axis][warp] = low[axis];
            highs[axis][warp] = high[axis];
        }
    }
    __syncthreads();
    float sides[3];
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        for (int other = 1; other < warps; other++) {
            low[axis] = fminf(low[axis], lows[axis][warp ^ other]);
            high[axis] = fmaxf(high[axis], highs[axis][warp ^ other]);
        }
        sides[axis] = high[axis] - low[axis];
    }
    return sides[0] >= sides[1] && sides[0] >= sides[2] ? 0 : sides[1] >= sides[2] ? 1 : 2;
}

// In a full cluster, atoms with a strength take the even places first: see tile_unit.cuh.
__device__ static int place_by_strength(const atom_arrays &atoms, int id, int place)
{
    const int first = lane_index() / CLUSTER_SIZE * CLUSTER_SIZE, own = place % CLUSTER_SIZE;
    const bool is_strong = id >= 0 && atoms.parameters[id].strength != 0;
    const unsigned strong = __ballot_sync(ALL_LANES, is_strong) >> first & 0xff;
    const bool is_full = (__ballot_sync(ALL_LANES, id >= 0) >> first & 0xff) == 0xff;
    const int rank =
        is_strong ? count_below(strong, own) : __popc(strong) + count_below(~strong, own);
    return is_full ? place - own + 2 * rank % CLUSTER_SIZE + 2 * rank / CLUSTER_SIZE : place;
}

// Called by a whole block. Where its segment goes among the electrodes' whole ones.
__device__ static int turn_of_segment(const uint32_t *sorted_keys, int whole)
{
    const int own = static_cast<int>(blockIdx.x);
    if (own >= whole)
        return own;
    const uint32_t *middles = sorted_keys + SEGMENT_SIZE / 2;
    int turn = 0;
    for (int first = 0; first < whole; first += SEGMENT_SIZE) {
        const int other = first + static_cast<int>(threadIdx.x);
        turn += __syncthreads_count(other < whole &&
                                    segment_precedes(middles[other * SEGMENT_SIZE], other,
                                                     middles[own * SEGMENT_SIZE], own));
    }
    return turn;
}

// A block owns one segment and a thread one place in it. At each level a thread counts the atoms
// of its part that come before its own along the part's longest side, and moves its atom there.
__global__ static void __launch_bounds__(SEGMENT_SIZE)
    refine_segments(const __grid_constant__ atom_arrays atoms, const int *sorted_ids,
                    const uint32_t *sorted_keys, index_range slots, int turning_segments)
{
    __shared__ __align__(16) float keys[SEGMENT_SIZE];
    __shared__ placed_atom moved[SEGMENT_SIZE];
    const int place = threadIdx.x, rank_in_set = blockIdx.x * SEGMENT_SIZE + place;
    placed_atom atom = {{0, 0, 0}, -1};
    if (slots.begin + rank_in_set < slots.end) {
        const int id = sorted_ids[rank_in_set];
        const real4 point = static_cast<const real4 *>(atoms.points)[atoms.slot_of[id]];
        atom = {
            {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)},
            id};
    }
    for (int size = SEGMENT_SIZE; size > CLUSTER_SIZE; size /= 2) {
        const int axis = longest_axis(atom, size), first = place & -size;
        const float along = axis == 0 ? atom.at[0] : axis == 1 ? atom.at[1] : atom.at[2];
        const float key = atom.id < 0 ? INFINITY : along;
        keys[place] = key;
        __syncthreads();
        int rank = first;
#pragma unroll 16
        for (int other = first; other < first + size; other++)
            rank += other < place ? keys[other] <= key : keys[other] < key;
        moved[rank] = atom;
        __syncthreads();
        atom = moved[place];
    }
    const int slot = slots.begin + turn_of_segment(sorted_keys, turning_segments) * SEGMENT_SIZE +
                     place_by_strength(atoms, atom.id, place);
    if (atom.id >= 0) {
        atoms.atom_of[slot] = atom.id;
        atoms.slot_of[atom.id] = slot;
    }
}

// A thread owns one entry of the exclusion table.
__global__ static void place_exclusions(const __grid_constant__ atom_arrays atoms)
{
    const int64_t entry = thread_index();
    if (entry < atoms.num_exclusions)
        atoms.exclusion_slots[entry] = atoms.slot_of[atoms.exclusion_ids[entry]];
}

void sort(void *opaque, const atom_arrays *atoms, const column_path *path)
{
    state &s = state_of(opaque);
    launch_each(s, make_keys, atoms->num_atoms, *atoms, round_path(path), s.sort.keys, s.sort.ids);
    sort_by_key(s, atoms->num_atoms);
    for (const atom_set set : {ELECTROLYTE_ATOMS, ELECTRODE_ATOMS}) {
        const index_range slots = slots_of(atoms, set);
        const int count = length_of(slots);
        const int first = set == ELECTRODE_ATOMS ? atoms->num_electrolyte_atoms : 0;
        launch(s, refine_segments, blocks_for(count, SEGMENT_SIZE), SEGMENT_SIZE, *atoms,
               s.sort.sorted_ids + first, s.sort.sorted_keys + first, slots,
               set == ELECTRODE_ATOMS ? count / SEGMENT_SIZE : 0);
    }
    launch_each(s, place_exclusions, atoms->num_exclusions, *atoms);
}

} // namespace PRECISION_NAMESPACE
