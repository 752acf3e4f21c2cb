// The neighbour list. Bounding boxes of segments, then blocks, then clusters narrow the search; no
// pair of atoms is looked at, because the tile kernel prunes again at every evaluation.
#include "cuda/list_units.cuh"
#include "cuda/precise_operations.cuh"

#include <algorithm>
#include <climits>

namespace PRECISION_NAMESPACE
{

constexpr int SEGMENT_BLOCKS = SEGMENT_SIZE / BLOCK_SIZE;
constexpr int SEARCH_WARPS = 2;
constexpr int BATCH = 4; // candidate blocks whose loads are in flight together

struct search_work {
    atom_arrays atoms;
    real_box box;
    real radius;
    index_range rows;
    bounds *clusters, *blocks, *segments;
    unit_pool pools[2];
    int *unit_counts;
};

// Around the images that are nearest to the first box of each group of lanes.
__device__ static bounds enclose_images(const real_box &box, const bounds &part, int width)
{
    const real4 first = {__shfl_sync(ALL_LANES, part.centre.x, 0, width),
                         __shfl_sync(ALL_LANES, part.centre.y, 0, width),
                         __shfl_sync(ALL_LANES, part.centre.z, 0, width), 0};
    bounds whole =
        enclose(nearest_image(&box, separation(part.centre, first)), half_sides(part), width);
    whole.centre = {whole.centre.x + first.x, whole.centre.y + first.y, whole.centre.z + first.z,
                    0};
    return whole;
}

// A thread block owns one segment, a warp one block and a thread one slot.
__global__ static void __launch_bounds__(SEGMENT_SIZE)
    find_bounds(const __grid_constant__ search_work work)
{
    __shared__ bounds blocks[SEGMENT_BLOCKS];
    const atom_arrays &atoms = work.atoms;
    const int lane = lane_index();
    const bool is_present = thread_index() < atoms.num_slots;
    const int slot = is_present ? thread_index() : atoms.num_slots - BLOCK_SIZE + lane;
    const bool is_held = holds_block(&atoms, slot / BLOCK_SIZE);
    const real4 point = static_cast<const real4 *>(atoms.points)[is_held ? slot : slot - lane];
    const bounds cluster = enclose_images(work.box, {point, {0, 0, 0, 0}}, CLUSTER_SIZE);
    bounds block = enclose_images(work.box, cluster, BLOCK_SIZE);
    if (!is_held)
        block.half.x = block.half.y = block.half.z = static_cast<real>(ABSENT_EXTENT);
    if (is_present && is_held) {
        static_cast<real4 *>(atoms.listed_points)[slot] = point;
        if (lane % CLUSTER_SIZE == 0)
            work.clusters[slot / CLUSTER_SIZE] = cluster;
    }
    if (lane == 0)
        blocks[threadIdx.x / WARP] = block;
    if (is_present && lane == 0) {
        work.blocks[slot / BLOCK_SIZE] = block;
        if (is_held && !is_padding(&atoms, slot + BLOCK_SIZE - 1) &&
            real_max(block.half.x, real_max(block.half.y, block.half.z)) <
                static_cast<real>(COLLAPSED_EXTENT)) {
            atomicMax(&atoms.movement->collapsed_atom, atoms.num_atoms - atoms.atom_of[slot]);
            atoms.movement->stale = 1;
        }
    }
    if (thread_index() < 2)
        work.unit_counts[threadIdx.x] = 0;
    __syncthreads();
    if (threadIdx.x < WARP) {
        bounds segment = enclose_images(work.box, blocks[lane % SEGMENT_BLOCKS], SEGMENT_BLOCKS);
        const real slack = static_cast<real>(ENCLOSURE_SLACK);
        segment.half = {segment.half.x + slack, segment.half.y + slack, segment.half.z + slack, 0};
        if (lane == 0)
            work.segments[blockIdx.x] = segment;
    }
}

// Appends a warp's entries to the units of its row, in the order in which they come.
struct unit_writer {
    const search_work &work;
    atom_set set;
    unit_header header;
    int unit = -1;

    __device__ void close()
    {
        if (unit >= 0 && unit < work.pools[set].capacity && lane_index() == 0)
            reinterpret_cast<unit_header *>(work.pools[set].headers)[unit] = header;
        unit = -1;
    }

    __device__ void open(bool has_electrode_atoms)
    {
        close();
        if (lane_index() == 0) {
            unit = atomicAdd(&work.unit_counts[set], 1);
            if (unit >= work.pools[set].capacity)
                work.atoms.totals->full_lists = 1;
        }
        unit = __shfl_sync(ALL_LANES, unit, 0);
        header = {header.row, 0, 0, has_electrode_atoms};
    }

    __device__ void append(unsigned pending, uint2 entry, bool has_lennard_jones, bool is_electrode)
    {
        const unsigned own = 1U << lane_index(), before = own - 1;
        const unsigned fronts = __ballot_sync(ALL_LANES, has_lennard_jones);
        while (pending) {
            if (unit < 0 || header.num_front + header.num_back == work.pools[set].fill ||
                header.has_electrode_atoms != is_electrode)
                open(is_electrode);
            const int room = work.pools[set].fill - header.num_front - header.num_back;
            const unsigned taken =
                pending & __ballot_sync(ALL_LANES, __popc(pending & before) < room);
            const int place = has_lennard_jones ? header.num_front + __popc(taken & fronts & before)
                                                : UNIT_SIZE - 1 - header.num_back -
                                                      __popc(taken & ~fronts & before);
            if ((taken & own) && unit < work.pools[set].capacity)
                work.pools[set].entries[static_cast<int64_t>(unit) * UNIT_SIZE + place] = entry;
            header.num_front += __popc(taken & fronts);
            header.num_back += __popc(taken & ~fronts);
            pending &= ~taken;
        }
    }
};

struct search_scratch {
    int candidates[3 * WARP];
    uint32_t marked_blocks[WARP]; // bit (block % 1024): the row may have exclusions in that block
    uint32_t excluded[WARP];
};

// One warp's search of one row.
struct row_search {
    const search_work &work;
    search_scratch &scratch;
    int row;
    unit_writer writer;
    bounds block;
    real3 cluster_offsets[CLUSTERS], cluster_halves[CLUSTERS];
    bool one_shift;
    index_range exclusions;
    uint32_t solid; // the row's atoms that do not meet the wall

    __device__ row_search(const search_work &all, search_scratch &own, int own_row)
        : work(all), scratch(own),
          row(own_row), writer{all,
                               set_of_slot(&all.atoms, own_row * BLOCK_SIZE),
                               {own_row, 0, 0, 0}},
          block(all.blocks[own_row])
    {
#pragma unroll
        for (int c = 0; c < CLUSTERS; c++) {
            const bounds cluster = work.clusters[row * CLUSTERS + c];
            cluster_offsets[c] = nearest_image(&work.box, separation(cluster.centre, block.centre));
            cluster_halves[c] = half_sides(cluster);
        }
        one_shift = one_shift_serves(&work.box, half_sides(block), work.radius);
        exclusions = exclusions_of(work.atoms, row * BLOCK_SIZE + lane_index());
        solid =
            __ballot_sync(ALL_LANES, holds_wall_atom(&work.atoms, row * BLOCK_SIZE + lane_index()));
        if (work.atoms.in_wall && writer.set == ELECTRODE_ATOMS)
            solid = ALL_LANES;
        scratch.marked_blocks[lane_index()] = 0;
        __syncwarp();
        for (int e = exclusions.begin; e < exclusions.end; e++) {
            const int other = work.atoms.exclusion_slots[e] / BLOCK_SIZE;
            atomicOr(&scratch.marked_blocks[other / WARP % WARP], 1U << other % WARP);
        }
        __syncwarp();
    }

    __device__ bool reaches(const bounds &other) const
    {
        const real3 half = {block.half.x + other.half.x, block.half.y + other.half.y,
                            block.half.z + other.half.z};
        return may_be_within(&work.box, separation(other.centre, block.centre), half, work.radius);
    }

    __device__ bool reaches(real4 point) const
    {
        const real3 d = nearest_image(&work.box, separation(point, block.centre));
        bool is_near = false;
#pragma unroll
        for (int c = 0; c < CLUSTERS; c++) {
            const real3 offset = cluster_offsets[c];
            const real3 e = {d.x - offset.x, d.y - offset.y, d.z - offset.z};
            is_near |= one_shift ? squared_gap(e, cluster_halves[c]) < work.radius * work.radius
                                 : may_be_within(&work.box, e, cluster_halves[c], work.radius);
        }
        return is_near;
    }

    // The row's atoms that exclude this lane's atom of a block.
    __device__ uint32_t excluded_by_row(int column)
    {
        if (!(scratch.marked_blocks[column / WARP % WARP] >> column % WARP & 1))
            return 0;
        scratch.excluded[lane_index()] = 0;
        __syncwarp();
        for (int e = exclusions.begin; e < exclusions.end; e++) {
            const int other = work.atoms.exclusion_slots[e];
            if (other / BLOCK_SIZE == column)
                atomicOr(&scratch.excluded[other % BLOCK_SIZE], 1U << lane_index());
        }
        __syncwarp();
        return scratch.excluded[lane_index()];
    }

    __device__ void list_block(int column, real4 point, bool has_lennard_jones)
    {
        const atom_arrays &atoms = work.atoms;
        const int slot = column * BLOCK_SIZE + lane_index();
        const bool is_near = reaches(point) && !is_padding(&atoms, slot);
        if (!__any_sync(ALL_LANES, is_near))
            return;
        uint32_t mask = triangle_mask(atoms, row, slot) & ~excluded_by_row(column);
        if (solid && holds_wall_atom(&atoms, slot))
            mask &= ~solid;
        writer.append(__ballot_sync(ALL_LANES, is_near && mask), make_uint2(slot, mask),
                      has_lennard_jones, slot >= atoms.first_electrode_slot);
    }

    __device__ void list_candidates(int count)
    {
        __syncwarp();
        for (int first = 0; first < count; first += BATCH) {
            int columns[BATCH];
            real4 points[BATCH];
            real strengths[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                columns[i] = scratch.candidates[min(first + i, count - 1)];
                const int slot = columns[i] * BLOCK_SIZE + lane_index();
                points[i] = static_cast<const real4 *>(work.atoms.points)[slot];
                strengths[i] = static_cast<const real2 *>(work.atoms.lennard_jones)[slot].y;
            }
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                if (first + i < count)
                    list_block(columns[i], points[i], strengths[i] != 0);
        }
        __syncwarp();
    }

    // Each half of the warp looks at the blocks of one of the segments in reach.
    __device__ void run()
    {
        static_assert(2 * SEGMENT_BLOCKS == WARP);
        const int lane = lane_index(), last_segment = row / SEGMENT_BLOCKS;
        int count = 0;
        for (int first = 0; first <= last_segment; first += WARP) {
            unsigned segments = __ballot_sync(ALL_LANES, first + lane <= last_segment &&
                                                             reaches(work.segments[first + lane]));
            const bool is_last = first + WARP > last_segment;
            do {
                const unsigned rest = segments & (segments - 1);
                const unsigned mine = lane < SEGMENT_BLOCKS ? segments : rest;
                const int column =
                    (first + __ffs(mine) - 1) * SEGMENT_BLOCKS + lane % SEGMENT_BLOCKS;
                const bool is_candidate = mine && column <= row && reaches(work.blocks[column]);
                const unsigned found = __ballot_sync(ALL_LANES, is_candidate);
                if (is_candidate)
                    scratch.candidates[count + __popc(found & ((1U << lane) - 1))] = column;
                count += __popc(found);
                segments = rest & (rest - 1);
                if (count >= 2 * WARP || (is_last && !segments)) {
                    list_candidates(count);
                    count = 0;
                }
            } while (segments);
        }
        writer.close();
    }
};

// A warp owns one row. Late rows have the most neighbours, so they start first.
__global__ static void __launch_bounds__(SEARCH_WARPS *WARP)
    search_rows(const __grid_constant__ search_work work)
{
    __shared__ search_scratch scratch[SEARCH_WARPS];
    const int row = work.rows.end - 1 - static_cast<int>(thread_index() / WARP);
    if (row >= work.rows.begin && !work.atoms.movement->stale)
        row_search(work, scratch[threadIdx.x / WARP], row).run();
}

void prepare_list(state &s, const atom_arrays &atoms)
{
    list_state &list = s.list;
    const char *what = "making room for the neighbour list";
    const int slots = atoms.num_slots;
    reallocate(s, list.cluster_bounds, slots / CLUSTER_SIZE * sizeof(bounds), what);
    reallocate(s, list.block_bounds, slots / BLOCK_SIZE * sizeof(bounds), what);
    reallocate(s, list.segment_bounds, blocks_for(slots, SEGMENT_SIZE) * sizeof(bounds), what);
    reallocate(s, list.unit_counts, 2 * sizeof(int), what);
    // A set of few rows leaves most of the GPU idle, so its time is that of one unit. Halving the
    // units then saves a tenth of a step at 7,000 atoms, and smaller ones save no more.
    constexpr int FEW_ATOMS = 8192;
    list.pools[ELECTROLYTE_ATOMS].fill =
        UNIT_SIZE / (atoms.num_electrolyte_atoms <= FEW_ATOMS ? 2 : 1);
    list.pools[ELECTRODE_ATOMS].fill = UNIT_SIZE / (atoms.num_electrode_atoms <= FEW_ATOMS ? 2 : 1);
}

void reserve_list(void *opaque, const int64_t entries[2])
{
    state &s = state_of(opaque);
    const char *what = "making room for the neighbour list";
    int needed[2] = {0, 0};
    check(s,
          cudaMemcpyAsync(needed, s.list.unit_counts, sizeof needed, cudaMemcpyDefault, s.stream),
          what);
    check(s, cudaMemsetAsync(s.list.unit_counts, 0, sizeof needed, s.stream), what);
    check(s, cudaStreamSynchronize(s.stream), what);
    for (int set = 0; set < 2; set++) {
        unit_pool &pool = s.list.pools[set];
        const bool was_full = needed[set] > pool.capacity;
        const int64_t units = std::max<int64_t>(blocks_for(entries[set], pool.fill),
                                                was_full ? needed[set] + needed[set] / 8LL + 8 : 0);
        if (units <= pool.capacity)
            continue;
        s.list.growths += was_full;
        pool.capacity = 0;
        if (reallocate(s, pool.headers, units * sizeof(unit_header), what) &&
            reallocate(s, pool.entries, units * UNIT_SIZE * sizeof(uint2), what))
            pool.capacity = static_cast<int>(std::min<int64_t>(units, INT_MAX));
    }
}

void build_list(void *opaque, const tile_pass *pass, double radius)
{
    state &s = state_of(opaque);
    const list_state &list = s.list;
    const tile_slice slice = pass->slice;
    const index_range rows = {row_of_tile(slice.start_tile_index),
                              row_of_tile(slice.start_tile_index + slice.num_tile_indices)};
    const search_work work = {*pass->atoms,
                              round_box(pass->box),
                              static_cast<real>(radius),
                              rows,
                              static_cast<bounds *>(list.cluster_bounds),
                              static_cast<bounds *>(list.block_bounds),
                              static_cast<bounds *>(list.segment_bounds),
                              {list.pools[0], list.pools[1]},
                              list.unit_counts};
    launch(s, find_bounds, blocks_for(pass->atoms->num_slots, SEGMENT_SIZE), SEGMENT_SIZE, work);
    launch(s, search_rows, blocks_for(rows.end - rows.begin, SEARCH_WARPS), SEARCH_WARPS * WARP,
           work);
}

} // namespace PRECISION_NAMESPACE
