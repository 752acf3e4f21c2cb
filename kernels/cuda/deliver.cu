// Between a host's arrays and the device: packed positions, results, and the report.
#include "cuda/accumulate.cuh"
#include "cuda/operations.cuh"
#include "physics/host_arrays.h"

#include <algorithm>

namespace gpu
{

// A thread owns one position.
__global__ static void pack_atoms(const __grid_constant__ position_packing packing)
{
    if (thread_index() < packing.count + packing.num_asked)
        pack_position(&packing, thread_index());
}

void pack_positions(void *opaque, const position_packing *packing)
{
    launch_each(state_of(opaque), pack_atoms, packing->count + packing->num_asked, *packing);
}

// A thread owns one slot.
__global__ static void check_slots(const __grid_constant__ atom_arrays atoms)
{
    const int64_t slot = thread_index();
    if (slot < atoms.num_slots && atoms.magnitudes[slot] > MAGNITUDE_LIMIT)
        flag_overflow(atoms.totals);
    if (slot == 0)
        atoms.totals->largest_magnitude = 0;
}

void check_headroom(void *opaque, const atom_arrays *atoms)
{
    launch_each(state_of(opaque), check_slots, atoms->num_slots, *atoms);
}

// Some words of a record for each lane of a warp, in turns, so that they reach the CPU as few
// packets.
template <typename Record> struct lane_words {
    static constexpr int WORDS = sizeof(Record) / sizeof(int), TURNS = (WORDS + WARP - 1) / WARP;
    int *source, held[TURNS];

    __device__ explicit lane_words(Record *record) : source(reinterpret_cast<int *>(record))
    {
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++)
            held[turn] = __ldcg(source + min(turn * WARP + lane_index(), WORDS - 1));
    }

    __device__ void move_to(Record *target) const
    {
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++)
            if (const int word = turn * WARP + lane_index(); word < WORDS) {
                reinterpret_cast<int *>(target)[word] = held[turn];
                source[word] = 0;
            }
    }
};

// Called by one warp of each block. The warp that is last to have read the flags moves the report,
// which saves a launch at the end of every evaluation.
__device__ static bool judge_results(const atom_arrays &atoms, evaluation_report *report,
                                     unsigned *finished_blocks)
{
    const bool is_sound = results_are_sound(&atoms);
    if (!report)
        return is_sound;
    const lane_words<tally> totals(atoms.totals);
    const lane_words<motion> movement(atoms.movement);
    __threadfence();
    __syncwarp();
    if (__any_sync(ALL_LANES, lane_index() == 0 &&
                                  atomicInc(finished_blocks, gridDim.x - 1) == gridDim.x - 1)) {
        totals.move_to(&report->totals);
        movement.move_to(&report->movement);
    }
    return is_sound;
}

// A block owns runs of THREADS local atoms, and has one more warp that judges the results
// meanwhile. A thread fetches one atom, and the block then writes their components in the order of
// a dense array: pinned memory takes whole cache lines several times as fast as parts of them.
template <bool Usual>
__global__ static void __launch_bounds__(THREADS + WARP)
    deliver_atoms(const __grid_constant__ atom_arrays atoms,
                  const __grid_constant__ delivery results, int components,
                  evaluation_report *report, unsigned *finished_blocks)
{
    __shared__ double values[3 * THREADS];
    __shared__ bool is_sound;
    const int thread = static_cast<int>(threadIdx.x);
    await_predecessor();
    if (thread >= THREADS) {
        const bool verdict = judge_results(atoms, report, finished_blocks);
        if (thread == THREADS)
            is_sound = verdict;
    }
    for (int first = blockIdx.x * THREADS; first < results.count; first += gridDim.x * THREADS) {
        const int count = min(THREADS, results.count - first);
        delivery fetched = results;
        fetched.ids += first;
        fetched.view = {values, false, components, 1, 1, false};
        fetched.add = false;
        if (thread < count)
            deliver_atom(&atoms, &fetched, thread, Usual);
        __syncthreads();
        for (int entry = thread; is_sound && entry < components * count; entry += THREADS + WARP) {
            const int place = components == 3 ? entry / 3 : entry;
            write_component(&results.view, results.add, first + place, entry - place * components,
                            values[entry]);
        }
        if (!is_sound && results.culprit && thread < count)
            spoil_force(&atoms, &results, first + thread);
        __syncthreads();
    }
}

void deliver(void *opaque, const atom_arrays *atoms, const delivery *results,
             evaluation_report *report)
{
    state &s = state_of(opaque);
    const delivery wanted = results ? *results : delivery();
    const unsigned blocks = std::clamp(blocks_for(wanted.count), 1U, 1024U);
    launch_chained(s, has_usual_forces(atoms) ? deliver_atoms<true> : deliver_atoms<false>, blocks,
                   THREADS + WARP, 0, *atoms, wanted, components_of(wanted.quantity), report,
                   s.finished_blocks);
}

} // namespace gpu
