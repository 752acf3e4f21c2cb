// The neighbour list. Bounding boxes of segments, then blocks, then clusters narrow the search; no
// pair of atoms is looked at, because the tile kernel prunes again at every evaluation.
#include "cuda/list_units.cuh"
#include "cuda/precise_operations.cuh"

#include <algorithm>
#include <climits>

namespace PRECISION_NAMESPACE
{

constexpr int SEARCH_WARPS = 4, SEARCH_THREADS = SEARCH_WARPS * WARP;
constexpr int MOST_CANDIDATES = 3 * SEARCH_THREADS; // blocks whose atoms are listed together
// A large system also has a box for each stretch of WARP segments, so that a row need not test all.
constexpr int FEWEST_FOR_STRETCHES = 4 * SEARCH_THREADS; // segments
constexpr int BATCH = 4; // candidate blocks whose loads are in flight together

struct search_work {
    atom_arrays atoms;
    real_box box;
    real radius, coulomb_radius; // for atoms with a strength, and for the others
    tile_slice slice;
    bounds *clusters, *blocks, *segments, *stretches; // the last may be null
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

__device__ static bounds with_slack(bounds box)
{
    const real slack = static_cast<real>(ENCLOSURE_SLACK);
    return {box.centre, {box.half.x + slack, box.half.y + slack, box.half.z + slack, 0}};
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
        const bounds segment =
            enclose_images(work.box, blocks[lane % SEGMENT_BLOCKS], SEGMENT_BLOCKS);
        if (lane == 0)
            work.segments[blockIdx.x] = with_slack(segment);
    }
}

// A block is one warp and owns one stretch, and a lane one segment.
__global__ static void bound_stretches(const __grid_constant__ search_work work, int num_segments)
{
    await_predecessor();
    const bounds segment = work.segments[min(static_cast<int>(thread_index()), num_segments - 1)];
    const bounds stretch = enclose_images(work.box, segment, WARP);
    if (lane_index() == 0)
        work.stretches[blockIdx.x] = with_slack(stretch);
}

// Of a block that may have atoms in reach. A bit stands for one of its slots.
struct candidate {
    int column;
    uint32_t listed, strong, in_wall;
    int strong_before, others_before; // the entries of earlier candidates
};

struct search_scratch {
    candidate candidates[MOST_CANDIDATES];
    int segments[SEARCH_THREADS], warp_counts[SEARCH_WARPS];
    int first_unit, num_strong;
};

// One thread block's search of one row. Its threads all take the same way through these functions.
struct row_search {
    const search_work &work;
    search_scratch &scratch;
    int row, lane = lane_index(), warp = threadIdx.x / WARP;
    atom_set set;
    row_columns columns;
    bounds block;
    bool one_shift;
    index_range exclusions; // of the lane's atom of the row
    uint32_t solid;         // the row's atoms that do not meet the wall

    __device__ row_search(const search_work &all, search_scratch &own, int own_row)
        : work(all), scratch(own), row(own_row), set(set_of_slot(&all.atoms, own_row * BLOCK_SIZE)),
          columns(columns_of_row(&all.atoms, own_row)), block(all.blocks[own_row])
    {
        one_shift = one_shift_serves(&work.box, half_sides(block), work.radius);
        exclusions = exclusions_of(work.atoms, row * BLOCK_SIZE + lane);
        solid = __ballot_sync(ALL_LANES, holds_wall_atom(&work.atoms, row * BLOCK_SIZE + lane));
        if (work.atoms.in_wall && set == ELECTRODE_ATOMS)
            solid = ALL_LANES;
    }

    __device__ bool reaches(const bounds &other) const
    {
        const real3 half = {block.half.x + other.half.x, block.half.y + other.half.y,
                            block.half.z + other.half.z};
        return may_be_within(&work.box, separation(other.centre, block.centre), half, work.radius);
    }

    // The clusters' centres are relative to the block's.
    __device__ bool reaches(const bounds (&clusters)[CLUSTERS], real4 point, real radius) const
    {
        const real3 d = nearest_image(&work.box, separation(point, block.centre));
        const real4 offset = {d.x, d.y, d.z, 0};
        bool is_near = false;
        if (one_shift) {
#pragma unroll
            for (const bounds &cluster : clusters)
                is_near |= squared_gap(separation(offset, cluster.centre), half_sides(cluster)) <
                           radius * radius;
        } else {
#pragma unroll
            for (const bounds &cluster : clusters)
                is_near |= may_be_within(&work.box, separation(offset, cluster.centre),
                                         half_sides(cluster), radius);
        }
        return is_near;
    }

    // Before exclusions.
    __device__ uint32_t mask_of(int slot, bool is_in_wall) const
    {
        return triangle_mask(work.atoms, row, slot) & (is_in_wall ? ~solid : ALL_LANES);
    }

    // Calls `store` with the places from `count` on, in the order of the threads that are chosen.
    // Returns the new count.
    template <typename Store> __device__ int append(bool is_chosen, int count, Store store)
    {
        const unsigned chosen = __ballot_sync(ALL_LANES, is_chosen);
        if (lane == 0)
            scratch.warp_counts[warp] = __popc(chosen);
        __syncthreads();
        int place = count + count_below(chosen, lane);
#pragma unroll
        for (int other = 0; other < SEARCH_WARPS; other++) {
            place += other < warp ? scratch.warp_counts[other] : 0;
            count += scratch.warp_counts[other];
        }
        if (is_chosen)
            store(place);
        __syncthreads();
        return count;
    }

    // A warp owns BATCH candidates at a time, and a lane one atom of each.
    __device__ void test_atoms(int count)
    {
        const atom_arrays &atoms = work.atoms;
        bounds clusters[CLUSTERS];
#pragma unroll
        for (int c = 0; c < CLUSTERS; c++) {
            clusters[c] = work.clusters[row * CLUSTERS + c];
            const real3 d = nearest_image(&work.box, separation(clusters[c].centre, block.centre));
            clusters[c].centre = {d.x, d.y, d.z, 0};
        }
        for (int first = warp * BATCH; first < count; first += SEARCH_WARPS * BATCH) {
            int slots[BATCH];
            real4 points[BATCH];
            bool is_strong[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                slots[i] = scratch.candidates[min(first + i, count - 1)].column * BLOCK_SIZE + lane;
                points[i] = static_cast<const real4 *>(atoms.points)[slots[i]];
                is_strong[i] = has_strength(atoms, slots[i]);
            }
#pragma unroll
            for (int i = 0; i < BATCH; i++) {
                const bool is_in_wall = solid && holds_wall_atom(&atoms, slots[i]);
                const bool is_listed =
                    reaches(clusters, points[i], is_strong[i] ? work.radius : work.coulomb_radius) &
                    !is_padding(&atoms, slots[i]) & (mask_of(slots[i], is_in_wall) != 0);
                const unsigned listed = __ballot_sync(ALL_LANES, is_listed);
                const unsigned strong = __ballot_sync(ALL_LANES, is_strong[i]);
                const unsigned in_wall = __ballot_sync(ALL_LANES, is_in_wall);
                if (lane == 0 && first + i < count) {
                    candidate &tested = scratch.candidates[first + i];
                    tested.listed = listed;
                    tested.strong = listed & strong;
                    tested.in_wall = in_wall;
                }
            }
        }
        __syncthreads();
    }

    // One warp numbers the entries of some candidates, and takes units for them.
    __device__ void open_units(index_range range, bool has_electrode_atoms)
    {
        const unit_pool &pool = work.pools[set];
        int total = 0; // strong entries in the lower 16 bits, and the others above
        for (int first = range.begin; first < range.end; first += WARP) {
            const bool is_present = first + lane < range.end;
            candidate &own = scratch.candidates[is_present ? first + lane : first];
            const int counts =
                is_present ? __popc(own.strong) | __popc(own.listed ^ own.strong) << 16 : 0;
            int sum = counts;
#pragma unroll
            for (int distance = 1; distance < WARP; distance *= 2) {
                const int earlier = __shfl_up_sync(ALL_LANES, sum, distance);
                sum += lane >= distance ? earlier : 0;
            }
            if (is_present) {
                own.strong_before = (total + sum - counts) & 0xffff;
                own.others_before = (total + sum - counts) >> 16;
            }
            total += __shfl_sync(ALL_LANES, sum, WARP - 1);
        }
        const int num_strong = total & 0xffff, size = num_strong + (total >> 16);
        const int fill = UNIT_SIZE >> pool.halvings,
                  units = ((size << pool.halvings) + UNIT_SIZE - 1) / UNIT_SIZE;
        int first_unit = 0;
        if (lane == 0) {
            first_unit = scratch.first_unit = atomicAdd(&work.unit_counts[set], units);
            scratch.num_strong = num_strong;
            if (first_unit + units > pool.capacity)
                work.atoms.totals->full_lists = 1;
        }
        first_unit = __shfl_sync(ALL_LANES, first_unit, 0);
        for (int unit = lane; unit < units && first_unit + unit < pool.capacity; unit += WARP)
            reinterpret_cast<unit_header *>(pool.headers)[first_unit + unit] = {
                row, min(size - unit * fill, fill), max(min(num_strong - unit * fill, fill), 0),
                has_electrode_atoms};
    }

    // Null if that atom of the candidate is not listed, or the pool is full.
    __device__ uint2 *entry_of(const candidate &found, int atom) const
    {
        const unit_pool &pool = work.pools[set];
        const int number = found.strong >> atom & 1
                               ? found.strong_before + count_below(found.strong, atom)
                               : scratch.num_strong + found.others_before +
                                     count_below(found.listed ^ found.strong, atom);
        const unsigned spaced = static_cast<unsigned>(number) << pool.halvings;
        const int64_t unit = scratch.first_unit + spaced / UNIT_SIZE;
        return (found.listed >> atom & 1) && unit < pool.capacity
                   ? pool.entries + unit * UNIT_SIZE + (spaced % UNIT_SIZE >> pool.halvings)
                   : nullptr;
    }

    // Candidates ascend, so a bisection finds the one of an excluded atom.
    __device__ void mask_exclusions(index_range range) const
    {
        for (int e = exclusions.begin + warp; e < exclusions.end; e += SEARCH_WARPS) {
            const int other = work.atoms.exclusion_slots[e];
            int low = range.begin;
            for (int high = range.end; high - low > 1;) {
                const int middle = (low + high) / 2;
                (scratch.candidates[middle].column <= other / BLOCK_SIZE ? low : high) = middle;
            }
            if (scratch.candidates[low].column != other / BLOCK_SIZE)
                continue;
            if (uint2 *entry = entry_of(scratch.candidates[low], other % BLOCK_SIZE))
                atomicAnd(&entry->y, ~(1U << lane));
        }
    }

    __device__ void write_units(index_range range, bool has_electrode_atoms)
    {
        if (warp == 0)
            open_units(range, has_electrode_atoms);
        __syncthreads();
        for (int i = range.begin + warp; i < range.end; i += SEARCH_WARPS) {
            const candidate found = scratch.candidates[i];
            const int slot = found.column * BLOCK_SIZE + lane;
            if (!found.listed)
                continue;
            if (uint2 *entry = entry_of(found, lane))
                *entry = make_uint2(slot, mask_of(slot, found.in_wall >> lane & 1));
        }
        __syncthreads();
        mask_exclusions(range);
        __syncthreads();
    }

    // Lists the first `taken` of `count` candidates, the electrodes' apart from the electrolyte's,
    // and moves the rest to the front.
    __device__ void list_first(int taken, int in_electrolyte, int count)
    {
        test_atoms(taken);
#pragma unroll 1
        for (int part = 0; part < 2; part++) {
            const index_range range = {part ? in_electrolyte : 0, part ? taken : in_electrolyte};
            if (range.begin < range.end)
                write_units(range, part == 1);
        }
        const int thread = threadIdx.x;
        if (taken + thread < count)
            scratch.candidates[thread].column = scratch.candidates[taken + thread].column;
        if (taken < count)
            __syncthreads();
    }

    // The first of the groups of SEARCH_THREADS segments, from `first` on, that has a stretch in
    // reach or the last one. `near` has the bits of the WARP stretches around the group before.
    __device__ int next_group(int first, unsigned &near) const
    {
        constexpr int STRETCH_BLOCKS = WARP * SEGMENT_BLOCKS;
        const int last = last_column(columns) / STRETCH_BLOCKS;
        for (; work.stretches && first / WARP <= last; first += SEARCH_THREADS) {
            const int stretch = first / WARP, own = stretch + lane;
            if (stretch % WARP == 0)
                near = __ballot_sync(
                    ALL_LANES,
                    own == last || (lists_any(columns, own * STRETCH_BLOCKS, STRETCH_BLOCKS) &&
                                    reaches(work.stretches[own])));
            if (near >> stretch % WARP & ((1U << SEARCH_WARPS) - 1))
                break;
        }
        return first;
    }

    // The segments in reach are taken a few at a time. Which those are depends on the blocks that a
    // worker holds, so only the count of candidates may decide which are listed together.
    __device__ void run()
    {
        constexpr int SEGMENTS_AT_ONCE = SEARCH_THREADS / SEGMENT_BLOCKS;
        constexpr int LISTED_TOGETHER = MOST_CANDIDATES - SEARCH_THREADS;
        static_assert(LISTED_TOGETHER >= SEARCH_THREADS, "the rest must move past no other");
        const int thread = threadIdx.x, last_segment = last_column(columns) / SEGMENT_BLOCKS;
        const int first_electrode_block = work.atoms.first_electrode_slot / BLOCK_SIZE;
        int count = 0, in_electrolyte = 0;
        unsigned near_stretches = 0;
        for (int first = next_group(0, near_stretches); first <= last_segment;
             first = next_group(first + SEARCH_THREADS, near_stretches)) {
            const int segment = first + thread;
            // The last one always counts, since it is what ends the search.
            const bool is_near = segment == last_segment ||
                                 (lists_any(columns, segment * SEGMENT_BLOCKS, SEGMENT_BLOCKS) &&
                                  reaches(work.segments[segment]));
            if (!__syncthreads_or(is_near))
                continue;
            const int segments =
                append(is_near, 0, [&](int place) { scratch.segments[place] = segment; });
            for (int i = 0; i < segments; i += SEGMENTS_AT_ONCE) {
                const int own = i + thread / SEGMENT_BLOCKS;
                const int column = scratch.segments[min(own, segments - 1)] * SEGMENT_BLOCKS +
                                   thread % SEGMENT_BLOCKS;
                const bool is_candidate =
                    own < segments && lists_any(columns, column, 1) && reaches(work.blocks[column]);
                in_electrolyte +=
                    __syncthreads_count(is_candidate && column < first_electrode_block);
                count = append(is_candidate, count,
                               [&](int place) { scratch.candidates[place].column = column; });
                const bool is_last =
                    first + SEARCH_THREADS > last_segment && i + SEGMENTS_AT_ONCE >= segments;
                while (count > LISTED_TOGETHER || (is_last && count > 0)) {
                    const int taken = min(count, LISTED_TOGETHER);
                    list_first(taken, min(in_electrolyte, taken), count);
                    count -= taken;
                    in_electrolyte = max(in_electrolyte - taken, 0);
                }
            }
        }
    }
};

// A thread block owns one row. Electrode rows have the most neighbours, so they start first.
__global__ static void __launch_bounds__(SEARCH_THREADS, LEYDEN_DOUBLE_PAIRS ? 4 : 6)
    search_rows(const __grid_constant__ search_work work)
{
    __shared__ search_scratch scratch;
    await_predecessor();
    if (!work.atoms.movement->stale)
        row_search(work, scratch, nth_row(work.slice, static_cast<int>(gridDim.x - 1 - blockIdx.x)))
            .run();
}

void prepare_list(state &s, const atom_arrays &atoms)
{
    list_state &list = s.list;
    const char *what = "making room for the neighbour list";
    const int slots = atoms.num_slots;
    reallocate(s, list.cluster_bounds, slots / CLUSTER_SIZE * sizeof(bounds), what);
    reallocate(s, list.block_bounds, slots / BLOCK_SIZE * sizeof(bounds), what);
    reallocate(s, list.segment_bounds, count_segments(&atoms) * sizeof(bounds), what);
    reallocate(s, list.stretch_bounds, blocks_for(slots, WARP * SEGMENT_SIZE) * sizeof(bounds),
               what);
    reallocate(s, list.unit_counts, 2 * sizeof(int), what);
    // A set of few rows leaves most of the GPU idle, so its time is that of one unit. Smaller units
    // then save a tenth of a step at 7,000 atoms.
    for (const atom_set set : {ELECTROLYTE_ATOMS, ELECTRODE_ATOMS}) {
        const int count = slots_of(&atoms, set).end - slots_of(&atoms, set).begin;
        list.pools[set].halvings = count <= 2048 ? 2 : count <= 8192 ? 1 : 0;
    }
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
        pool_history &past = s.list.histories[set];
        if (was_full)
            past.surplus = 1.125 * needed[set] / std::max(past.expected, 1.0);
        past.expected = blocks_for(entries[set], UNIT_SIZE >> pool.halvings);
        const double grown = past.surplus > 0 ? past.expected * past.surplus + 8 : 0;
        const int units = static_cast<int>(std::min<double>(fmax(past.expected, grown), INT_MAX));
        s.list.growths += was_full;
        int &allocated = past.allocated;
        if (units > allocated) {
            const size_t count = units;
            allocated = reallocate(s, pool.headers, count * sizeof(unit_header), what) &&
                                reallocate(s, pool.entries, count * UNIT_SIZE * sizeof(uint2), what)
                            ? units
                            : 0;
        }
        // Each unit of the capacity costs a block in every pass, so it follows the slice down too.
        pool.capacity = std::min(units, allocated);
    }
}

void build_list(void *opaque, const tile_pass *pass, double radius)
{
    state &s = state_of(opaque);
    const list_state &list = s.list;
    const int segments = count_segments(pass->atoms);
    const search_work work = {
        *pass->atoms,
        round_box(pass->box),
        static_cast<real>(radius),
        static_cast<real>(fmax(radius - (pass->law->cutoff - pass->law->coulomb_cutoff), 0)),
        pass->slice,
        static_cast<bounds *>(list.cluster_bounds),
        static_cast<bounds *>(list.block_bounds),
        static_cast<bounds *>(list.segment_bounds),
        segments < FEWEST_FOR_STRETCHES ? nullptr : static_cast<bounds *>(list.stretch_bounds),
        {list.pools[0], list.pools[1]},
        list.unit_counts};
    launch(s, find_bounds, segments, SEGMENT_SIZE, work);
    if (work.stretches)
        launch_chained(s, bound_stretches, blocks_for(segments, WARP), WARP, 0, work, segments);
    launch_chained(s, search_rows, count_rows(pass->slice), SEARCH_THREADS, 0, work);
}

} // namespace PRECISION_NAMESPACE
