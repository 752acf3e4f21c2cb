// What the tile kernels share: a warp stages one unit in shared memory, and for each of the row's
// four clusters picks the atoms that are now within the cutoff of the cluster's bounding box.
//
// It then takes the clusters in turn. Every lane holds all eight atoms of the cluster in registers
// and one picked atom at a time, so the loop over pairs has no shuffle and no memory access, and
// pruning leaves about two in five of its pairs within the cutoff. Lane l holds
// the cluster rotated by l, which lets seven shuffles bring each atom's sums together.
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
    bounds clusters[CLUSTERS];
    typename Law::atom parameters[UNIT_SIZE], row_parameters[BLOCK_SIZE];
    real squared_widths[Gaussian ? UNIT_SIZE : 1], row_squared_widths[Gaussian ? BLOCK_SIZE : 1];
    uint8_t picked[CLUSTERS][UNIT_SIZE];
    int num_picked[CLUSTERS];
};

static_assert(UNIT_SIZE <= 256, "picked atoms are bytes");

// One warp's unit. Lane l has entry l of each tile.
template <bool Gaussian, typename Law = built_in_law> struct tile_unit {
    const tile_work &work;
    staged_unit<Gaussian, Law> &staged;
    unit_header header;
    uint2 entries[UNIT_TILES]; // the mask is 0 where there is none
    bool one_shift;            // else every pair needs its own periodic image

    __device__ int size() const
    {
        return header.num_front + header.num_back;
    }

    __device__ int row_slot() const
    {
        return header.row * BLOCK_SIZE + lane_index();
    }

    // Finds this block's unit, in the list or else in the triangle, and stages it. Returns false if
    // there is none, or if `is_skipped` rejects a listed unit by whether it has electrode atoms.
    template <typename Test> __device__ __forceinline__ bool open(bool is_listed, Test is_skipped)
    {
        if (is_listed) {
            if (!read_header() || is_skipped(header.has_electrode_atoms))
                return false;
            read_entries();
        } else {
            walk_triangle();
        }
        stage();
        return true;
    }

    // Gaussian charges need PME, so their units are always listed.
    __device__ __forceinline__ bool open_for_forces()
    {
        return open(Gaussian || work.is_listed, [this](int has_electrode_atoms) {
            return has_electrode_atoms && work.skip_electrode_pairs;
        });
    }

    // Returns false if the block has no unit.
    __device__ bool read_header()
    {
        const int count = *work.unit_count, stale = work.atoms.movement->stale;
        header = reinterpret_cast<const unit_header *>(work.pool.headers)[blockIdx.x];
        return static_cast<int>(blockIdx.x) < count && !stale;
    }

    __device__ void read_entries()
    {
        const uint2 *listed = work.pool.entries + static_cast<int64_t>(blockIdx.x) * UNIT_SIZE;
#pragma unroll
        for (int tile = 0; tile < UNIT_TILES; tile++) {
            const int k = tile * WARP + lane_index();
            const int place = k < header.num_front ? k : UNIT_SIZE - 1 - (k - header.num_front);
            entries[tile] = k < size() ? __ldcs(listed + place) : make_uint2(row_slot(), 0);
        }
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
        header = {row, min(end - first, UNIT_SIZE), 0, 0};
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

    __device__ void stage()
    {
        const atom_arrays &atoms = work.atoms;
        const real4 *points = static_cast<const real4 *>(atoms.points);

        const real *squared_widths = static_cast<const real *>(atoms.squared_widths);
        const int lane = lane_index();
        const real4 centre =
            work.is_listed ? work.blocks[header.row].centre : points[header.row * BLOCK_SIZE];
        real4 own = points[row_slot()];
        staged.row_parameters[lane] = Law::load(atoms, row_slot());
        if constexpr (Gaussian)
            staged.row_squared_widths[lane] = squared_widths[row_slot()];
        real4 gathered[UNIT_TILES];
#pragma unroll
        for (int tile = 0; tile < UNIT_TILES; tile++) {
            const int k = tile * WARP + lane, slot = entries[tile].x;
            gathered[tile] = points[slot];
            staged.parameters[k] = Law::has_expressions || k < header.num_front
                                       ? Law::load(atoms, slot)
                                       : typename Law::atom{};
            if constexpr (Gaussian)
                staged.squared_widths[k] = header.has_electrode_atoms ? squared_widths[slot] : 0;
        }

        own = relative_point(own, centre);
        own.w *= static_cast<real>(COULOMB_CONSTANT);
        staged.row_points[lane] = own;
        const real3 offset = {own.x, own.y, own.z};
        one_shift = __all_sync(ALL_LANES, one_shift_serves(&work.box, offset, work.law.cutoff));
        const bounds cluster = enclose(offset, {0, 0, 0}, CLUSTER_SIZE);
        if (lane % CLUSTER_SIZE == 0)
            staged.clusters[lane / CLUSTER_SIZE] = cluster;
        __syncwarp();
        pick(gathered, centre);
        __syncwarp();
    }

    // Without one shift, a cluster's box says little, and every listed atom is picked.
    __device__ void pick(const real4 (&gathered)[UNIT_TILES], real4 centre)
    {
        const int lane = lane_index();
        const real reach = one_shift ? work.law.squared_cutoff * static_cast<real>(1.00001)
                                     : static_cast<real>(INFINITY);
        bounds clusters[CLUSTERS];
        int counts[CLUSTERS] = {};
#pragma unroll
        for (int c = 0; c < CLUSTERS; c++)
            clusters[c] = staged.clusters[c];
#pragma unroll
        for (int tile = 0; tile < UNIT_TILES; tile++) {
            if (tile * WARP >= size())
                break;
            const int k = tile * WARP + lane;
            const uint32_t mask = entries[tile].y;
            const real4 point = relative_point(gathered[tile], centre);
            staged.points[k] = point;
            staged.sums[k] = {0, 0, 0, mask};
#pragma unroll
            for (int c = 0; c < CLUSTERS; c++) {
                const real gap =
                    squared_gap(separation(point, clusters[c].centre), half_sides(clusters[c]));
                const bool is_picked = (gap < reach) & ((mask >> c * CLUSTER_SIZE & 0xff) != 0);
                const unsigned all = __ballot_sync(ALL_LANES, is_picked);
                if (is_picked)
                    staged.picked[c][counts[c] + __popc(all & ((1U << lane) - 1))] = k;
                counts[c] += __popc(all);
            }
        }
        if (lane == 0) {
#pragma unroll
            for (int c = 0; c < CLUSTERS; c++)
                staged.num_picked[c] = counts[c];
        }
    }
};

// Where in the row a lane finds its i-th atom of a cluster.
__device__ inline int rotated(int cluster, int i)
{
    return cluster * CLUSTER_SIZE + (lane_index() + i) % CLUSTER_SIZE;
}

// Bit i of the result is the mask's bit for that atom.
__device__ inline uint32_t rotated_mask(uint32_t mask, int cluster)
{
    return __byte_perm(mask, 0, cluster * 0x11) >> lane_index() % CLUSTER_SIZE;
}

// From each lane's sums for its rotated atoms, gives lane l the warp's for atom l % CLUSTER_SIZE.
__device__ inline real sum_over_lanes(const real (&sums)[CLUSTER_SIZE])
{
    real total = sums[0];
#pragma unroll
    for (int i = 1; i < CLUSTER_SIZE; i++)
        total += __shfl_sync(ALL_LANES, sums[i], lane_index() - i, CLUSTER_SIZE);
#pragma unroll
    for (int distance = CLUSTER_SIZE; distance < WARP; distance *= 2)
        total += __shfl_xor_sync(ALL_LANES, total, distance);
    return total;
}

} // namespace PRECISION_NAMESPACE

#endif
