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

// Thread i moves word i, so that the writes reach the CPU as few packets.
template <typename Record> __device__ static void move_words(Record *target, Record *source)
{
    static_assert(sizeof(Record) <= THREADS * sizeof(int), "a thread moves one word");
    if (threadIdx.x < sizeof(Record) / sizeof(int)) {
        int *word = reinterpret_cast<int *>(source) + threadIdx.x;
        reinterpret_cast<int *>(target)[threadIdx.x] = __ldcg(word);
        *word = 0;
    }
}

// A thread fetches one local atom, and the block then writes their components in the order of a
// dense array: pinned memory takes whole cache lines several times as fast as parts of them.
__device__ static void deliver_run(const atom_arrays &atoms, const delivery &results,
                                   int components, int first, bool is_usual)
{
    __shared__ double values[3 * THREADS];
    const int count = min(THREADS, results.count - first), thread = static_cast<int>(threadIdx.x);
    delivery fetched = results;
    fetched.ids += first;
    fetched.view = {values, false, components, 1, 1, false};
    fetched.add = false;
    if (thread < count)
        deliver_atom(&atoms, &fetched, thread, is_usual);
    __syncthreads();
    for (int entry = thread; entry < components * count; entry += THREADS) {
        const int place = components == 3 ? entry / 3 : entry;
        write_component(&results.view, results.add, first + place, entry - place * components,
                        values[entry]);
    }
    __syncthreads();
}

// A block owns runs of local atoms. The block that is last to have read the flags moves the report,
// which saves a launch at the end of every evaluation.
template <bool Usual>
__global__ static void deliver_atoms(const __grid_constant__ atom_arrays atoms,
                                     const __grid_constant__ delivery results, int components,
                                     evaluation_report *report, unsigned *finished_blocks)
{
    __shared__ bool is_sound, is_last;
    await_predecessor();
    if (threadIdx.x == 0) {
        is_sound = results_are_sound(&atoms);
        __threadfence();
        is_last = report && atomicInc(finished_blocks, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) {
        move_words(&report->totals, atoms.totals);
        move_words(&report->movement, atoms.movement);
    }
    for (int first = blockIdx.x * THREADS; is_sound && first < results.count;
         first += gridDim.x * THREADS)
        deliver_run(atoms, results, components, first, Usual);
    if (!is_sound && results.culprit)
        for (int64_t place = thread_index(); place < results.count; place += gridDim.x * THREADS)
            spoil_force(&atoms, &results, static_cast<int>(place));
}

void deliver(void *opaque, const atom_arrays *atoms, const delivery *results,
             evaluation_report *report)
{
    state &s = state_of(opaque);
    const delivery wanted = results ? *results : delivery();
    const unsigned blocks = std::clamp(blocks_for(wanted.count), 1U, 1024U);
    launch_chained(s, has_usual_forces(atoms) ? deliver_atoms<true> : deliver_atoms<false>, blocks,
                   THREADS, 0, *atoms, wanted, components_of(wanted.quantity), report,
                   s.finished_blocks);
}

} // namespace gpu
