// What the tile kernels share: a warp stages one unit in shared memory, and for each of the row's
// four clusters picks atoms by their distance from the cluster's bounding box. Near ones are within
// Coulomb's cutoff. Far ones have a strength, and are within the cutoff.
//
// It then takes the clusters in turn. Every lane holds all eight atoms of the cluster in registers
// and one picked atom at a time, so the loop over pairs has no shuffle. Lane l holds the cluster
// rotated by 2 l, which lets few shuffles bring each atom's sums together and keeps even slots
// even. A sort gives those to the atoms with a strength, so the odd ones can often do without that
// term.
#ifndef LEYDEN_CUDA_TILE_UNIT_CUH
#define LEYDEN_CUDA_TILE_UNIT_CUH

#include "cuda/list_units.cuh"
#include "cuda/short_range_law.cuh"

namespace PRECISION_NAMESPACE
{

struct tile_work {
    atom_arrays atoms;
    real_box box;
    real_law law;
    unit_pool pool;
    const int *unit_count;
    const bounds *blocks;
    bool skip_electrode_pairs, with_virial;
    bool is_listed;     // else units are runs of the triangle,
    int64_t first_unit; // and block 0 has this one
};

// Without a cutoff, a unit is UNIT_TILES consecutive tiles of a row, and units are numbered row by
// row. The rows of band b = row / UNIT_TILES have b + 1 each.
__host__ __device__ inline int64_t first_unit_of_row(int row)
{
    const int64_t band = row / UNIT_TILES;
    return UNIT_TILES * first_tile_of_row(band) + row % UNIT_TILES * (band + 1);
}

struct __align__(16) gathered_sum
{
    real x, y, z;
    uint32_t mask;
};

// Positions are relative to the row's centre.
template <bool Gaussian, typename Law = built_in_law> struct staged_unit {
    real4 points[UNIT_SIZE], row_points[BLOCK_SIZE];
    gathered_sum sums[UNIT_SIZE];
    int slots[UNIT_SIZE];
    bounds clusters[CLUSTERS];
    typename Law::atom parameters[UNIT_SIZE], row_parameters[BLOCK_SIZE];
    real squared_widths[Gaussian ? UNIT_SIZE : 1], row_squared_widths[Gaussian ? BLOCK_SIZE : 1];
    uint8_t picked[CLUSTERS][UNIT_SIZE]; // near atoms from the front, and far ones from the back
};

static_assert(UNIT_SIZE <= 256, "picked atoms are bytes");

// One warp's unit. Lane l has entry l of each tile.
template <bool Gaussian, typename Law = built_in_law> struct tile_unit {
    const tile_work &work;
    staged_unit<Gaussian, Law> &staged;
    unit_header header;
    uint2 entries[UNIT_TILES]; // the mask is 0 where there is none
    bool one_shift;            // else every pair needs its own periodic image
    uint32_t strong;           // the row's atoms that have a strength; 0 if only Coulomb counts

    uint64_t near_counts, far_counts; // 16 bits for each cluster

    __device__ int num_near(int cluster) const
    {
        return static_cast<int>(near_counts >> 16 * cluster) & 0xffff;
    }

    __device__ int num_picked(int cluster) const
    {
        return static_cast<int>((near_counts + far_counts) >> 16 * cluster) & 0xffff;
    }

    __device__ int size() const
    {
        return header.size;
    }

    __device__ int row_slot() const
    {
        return header.row * BLOCK_SIZE + lane_index();
    }

    // Finds this block's unit, in the list or else in the triangle, and stages it. Returns false if
    // there is none, or if `is_skipped` rejects a listed unit by whether it has electrode atoms.
    template <typename Test>
    __device__ __forceinline__ bool open(bool is_listed, bool is_coulomb_only, Test is_skipped)
    {
        __builtin_assume(threadIdx.x < WARP);
        if (!is_listed)
            walk_triangle();
        else if (!read_unit() || is_skipped(header.has_electrode_atoms))
            return false;
        stage(is_coulomb_only);
        return true;
    }

    // Gaussian charges need PME, so their units are always listed.
    __device__ __forceinline__ bool open_for_forces()
    {
        return open(Gaussian || work.is_listed, false, [this](int has_electrode_atoms) {
            return has_electrode_atoms && work.skip_electrode_pairs;
        });
    }

    // Returns false if the block has no unit. No load here waits for another.
    __device__ bool read_unit()
    {
        const int count = *work.unit_count, stale = work.atoms.movement->stale;
        const uint2 *listed = work.pool.entries + static_cast<int64_t>(blockIdx.x) * UNIT_SIZE;
        header = reinterpret_cast<const unit_header *>(work.pool.headers)[blockIdx.x];
#pragma unroll
        for (int tile = 0; tile < UNIT_TILES; tile++)
            entries[tile] = __ldcs(listed + tile * WARP + lane_index());
#pragma unroll
        for (int tile = 0; tile < UNIT_TILES; tile++)
            if (tile * WARP + lane_index() >= size())
                entries[tile] = make_uint2(row_slot(), 0);
        return static_cast<int>(blockIdx.x) < count && !stale;
    }

    // Without a list: finds the unit by its index, and masks its exclusions.
    __device__ void walk_triangle()
    {
        const atom_arrays &atoms = work.atoms;
        const int64_t unit = work.first_unit + blockIdx.x;
        const int band = row_of_tile(unit / UNIT_TILES);
        const int in_band = static_cast<int>(unit - first_unit_of_row(band * UNIT_TILES));
        const int row = band * UNIT_TILES + in_band / (band + 1);
        const int first = in_band % (band + 1) * UNIT_SIZE;
        const int end = min((row + 1) * BLOCK_SIZE, atoms.num_electrolyte_atoms);
        header = {row, min(end - first, UNIT_SIZE), min(end - first, UNIT_SIZE), 0};
        for (int k = lane_index(); k < UNIT_SIZE; k += WARP)
            staged.sums[k].mask = k < size() ? triangle_mask(atoms, row, first + k) : 0;
        __syncwarp();
        const index_range exclusions = exclusions_of(atoms, row_slot());
        for (int e = exclusions.begin; e < exclusions.end; e++) {
            const int k = atoms.exclusion_slots[e] - first;
            if (k >= 0 && k < UNIT_SIZE)
                atomicAnd(&staged.sums[k].mask, ~(1U << lane_index()));
        }
        __syncwarp();
#pragma unroll
        for (int tile = 0; tile < UNIT_TILES; tile++) {
            const int k = tile * WARP + lane_index();
            entries[tile] = make_uint2(min(first + k, end - 1), staged.sums[k].mask);
        }
    }

    __device__ real4 relative_point(real4 point, real4 centre) const
    {
        const real3 d = nearest_image(&work.box, separation(point, centre));
        return {d.x, d.y, d.z, point.w};
    }

    __device__ void stage(bool is_coulomb_only)
    {
        const atom_arrays &atoms = work.atoms;
        const real4 *points = static_cast<const real4 *>(atoms.points);
        const real *squared_widths = static_cast<const real *>(atoms.squared_widths);
        const int lane = lane_index();
        const real4 centre =
            work.is_listed ? work.blocks[header.row].centre : points[header.row * BLOCK_SIZE];
        real4 own = points[row_slot()], gathered[UNIT_TILES];
        const bool is_strong = !is_coulomb_only && has_strength(atoms, row_slot());
#pragma unroll
        for (int tile = 0; tile < UNIT_TILES; tile++)
            gathered[tile] = points[entries[tile].x];
        if (!is_coulomb_only)
            staged.row_parameters[lane] = Law::load(atoms, row_slot());
        if constexpr (Gaussian)
            staged.row_squared_widths[lane] = squared_widths[row_slot()];
#pragma unroll
        for (int tile = 0; tile < UNIT_TILES; tile++) {
            const int k = tile * WARP + lane, slot = entries[tile].x;
            if (!is_coulomb_only && k < header.num_strong)
                staged.parameters[k] = Law::load(atoms, slot);
            if constexpr (Gaussian)
                staged.squared_widths[k] = header.has_electrode_atoms ? squared_widths[slot] : 0;
            staged.sums[k] = {0, 0, 0, entries[tile].y};
            staged.slots[k] = slot;
        }
#pragma unroll
        for (int tile = 0; tile < UNIT_TILES; tile++)
            staged.points[tile * WARP + lane] = gathered[tile];

        own = relative_point(own, centre);
        own.w *= static_cast<real>(COULOMB_CONSTANT);
        staged.row_points[lane] = own;
        strong = __ballot_sync(ALL_LANES, is_strong);
        const real3 offset = {own.x, own.y, own.z};
        one_shift = __all_sync(ALL_LANES, one_shift_serves(&work.box, offset, work.law.cutoff));
        const bounds cluster = enclose(offset, {0, 0, 0}, CLUSTER_SIZE);
        if (lane % CLUSTER_SIZE == 0)
            staged.clusters[lane / CLUSTER_SIZE] = cluster;
        __syncwarp();
        pick(centre);
        __syncwarp();
    }

    static constexpr real SLACK = static_cast<real>(1.00001); // for rounding

    struct picker {
        bounds clusters[CLUSTERS];
        real near_reach, far_reach; // squared
        int num_near[CLUSTERS], num_far[CLUSTERS];
    };

    template <bool WithFar, bool Wrapped>
    __device__ void pick_from_tile(picker &state, int k, real4 centre)
    {
        const uint32_t mask = staged.sums[k].mask;
        const uint32_t far_mask = k < header.num_strong ? mask & strong : 0;
        const real4 point = staged.points[k] = relative_point(staged.points[k], centre);
#pragma unroll
        for (int c = 0; c < CLUSTERS; c++) {
            const uint32_t cluster = 0xffU << c * CLUSTER_SIZE;
            const real3 d = separation(point, state.clusters[c].centre),
                        half = half_sides(state.clusters[c]);
            const real gap = Wrapped
                                 ? least_squared_gap(&work.box, d, half, work.law.cutoff * SLACK)
                                 : squared_gap(d, half);
            const bool is_near = (gap < state.near_reach) & ((mask & cluster) != 0);
            const unsigned near = __ballot_sync(ALL_LANES, is_near);
            if (is_near)
                staged.picked[c][state.num_near[c] + count_below(near, lane_index())] = k;
            state.num_near[c] += __popc(near);
            if constexpr (WithFar) {
                const bool is_far =
                    !is_near & (gap < state.far_reach) & ((far_mask & cluster) != 0);
                const unsigned far = __ballot_sync(ALL_LANES, is_far);
                if (is_far)
                    staged.picked[c][UNIT_SIZE - 1 - state.num_far[c] -
                                     count_below(far, lane_index())] = k;
                state.num_far[c] += __popc(far);
            }
        }
    }

    __device__ void pick(real4 centre)
    {
        picker state = {
            {}, work.law.squared_coulomb_cutoff * SLACK, work.law.squared_cutoff * SLACK, {}, {}};
#pragma unroll
        for (int c = 0; c < CLUSTERS; c++)
            state.clusters[c] = staged.clusters[c];
        const int may_be_far = strong && state.near_reach < state.far_reach ? header.num_strong : 0;
        int first = 0;
#pragma unroll 1
        for (; !one_shift && first < size(); first += WARP)
            pick_from_tile<true, true>(state, first + lane_index(), centre);
#pragma unroll 1
        for (; first < may_be_far; first += WARP)
            pick_from_tile<true, false>(state, first + lane_index(), centre);
#pragma unroll 1
        for (; first < size(); first += WARP)
            pick_from_tile<false, false>(state, first + lane_index(), centre);
        near_counts = far_counts = 0;
#pragma unroll
        for (int c = 0; c < CLUSTERS; c++) {
            near_counts |= static_cast<uint64_t>(state.num_near[c]) << 16 * c;
            far_counts |= static_cast<uint64_t>(state.num_far[c]) << 16 * c;
        }
    }
};

constexpr int HALF_CLUSTER = CLUSTER_SIZE / 2;

// Where in the row a lane finds its i-th atom of a cluster.
__device__ inline int rotated(int cluster, int i)
{
    return cluster * CLUSTER_SIZE + (2 * lane_index() + i) % CLUSTER_SIZE;
}

// Bit i of the result is the mask's bit for that atom.
__device__ inline uint32_t rotated_mask(uint32_t mask, int cluster)
{
    return __byte_perm(mask, 0, cluster * 0x11) >> 2 * lane_index() % CLUSTER_SIZE;
}

// The atom of the row whose sums a lane keeps. It is in cluster lane / CLUSTER_SIZE.
__device__ inline int summed_atom()
{
    return rotated(lane_index() / CLUSTER_SIZE, lane_index() / HALF_CLUSTER % 2);
}

// From each lane's sums for its rotated atoms, gives the warp's for the place of summed_atom().
__device__ inline real sum_over_lanes(const real (&sums)[CLUSTER_SIZE])
{
    real even = sums[0], odd = sums[1];
#pragma unroll
    for (int i = 1; i < HALF_CLUSTER; i++) {
        even += __shfl_sync(ALL_LANES, sums[2 * i], lane_index() - i, HALF_CLUSTER);
        odd += __shfl_sync(ALL_LANES, sums[2 * i + 1], lane_index() - i, HALF_CLUSTER);
    }
    const bool keeps_odd = lane_index() / HALF_CLUSTER % 2;
    real total =
        (keeps_odd ? odd : even) + __shfl_xor_sync(ALL_LANES, keeps_odd ? even : odd, HALF_CLUSTER);
#pragma unroll
    for (int distance = CLUSTER_SIZE; distance < WARP; distance *= 2)
        total += __shfl_xor_sync(ALL_LANES, total, distance);
    return total;
}

// One pass of a warp over a cluster and up to WARP of its picked atoms.
struct cluster_pass {
    bool is_picked;
    int k;                // the lane's atom of the unit
    bool has_coulomb;     // this and the next are the same for the whole warp
    bool has_strength[2]; // among the even atoms of the cluster, and among the odd ones

    template <typename Unit> __device__ cluster_pass(const Unit &unit, int cluster, int first)
    {
        const int near = unit.num_near(cluster), picked = unit.num_picked(cluster);
        const int place = min(first + lane_index(), picked - 1);
        is_picked = first + lane_index() < picked;
        k = unit.staged.picked[cluster][place < near ? place : UNIT_SIZE - 1 - (place - near)];
        has_coulomb = first < near;
        const bool meets_strength = __any_sync(ALL_LANES, k < unit.header.num_strong);
        const uint32_t strong = meets_strength ? unit.strong >> cluster * CLUSTER_SIZE : 0;
        has_strength[0] = strong & 0x55;
        has_strength[1] = strong & 0xaa;
    }
};

} // namespace PRECISION_NAMESPACE

#endif
