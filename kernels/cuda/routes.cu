// Brings forces to the ranks that need them. A message has the room that the engine expects it to
// need; one that needs more has the evaluation repeated.
#include "cuda/accumulate.cuh"
#include "cuda/operations.cuh"
#include "physics/routes.h"

#include <algorithm>
#include <alloca.h>
#include <cstddef>

namespace gpu
{

// A thread owns one slot. Lanes with one target take their places in its message together.
__global__ static void pack_forces(const __grid_constant__ atom_arrays atoms,
                                   const __grid_constant__ force_routes routes, int rank)
{
    admit_successor();
    const int slot = any_visited_slot(&atoms, static_cast<int>(thread_index()));
    if (slot < 0)
        return;
    const int atom = atoms.atom_of[slot];
    const int64_t *forces = atoms.forces + slot, x = forces[0], y = forces[atoms.num_slots],
                  z = forces[2LL * atoms.num_slots];
    const int id = is_needed(&atoms, slot) & ((x | y | z) != 0) ? atom : -1;
    for (int nth = 0; nth < (atoms.sites.recipes ? 3 : 1); nth++) {
        const int target = id < 0 ? -1 : target_of_force(&atoms, &routes, rank, id, nth);
        const unsigned peers = __match_any_sync(ALL_LANES, target),
                       before = peers & ((1U << lane_index()) - 1);
        int first = 0;
        if (target >= 0 && before == 0)
            first = atomicAdd(&routes.counters[target], __popc(peers));
        const int64_t place = __shfl_sync(ALL_LANES, first, __ffs(peers) - 1) + __popc(before);
        if (target < 0)
            continue;
        longlong2 *record = reinterpret_cast<longlong2 *>(
            routes.sent + place_of_sent(routes.device_starts, target) + ROUTE_HEADER +
            ROUTE_WORDS * place);
        record[0] = {slot, x};
        record[1] = {y, z};
    }
}

// One block writes all headers, once it is known whether any message is too long. It reads the
// first rooms from the CPU's memory while it waits.
__global__ static void seal_messages(tally *totals, const motion *moved,
                                     const __grid_constant__ force_routes routes, int size)
{
    const int thread = static_cast<int>(threadIdx.x);
    const int64_t first_room = thread < size ? routes.rooms[thread].room : 0;
    await_predecessor();
    for (int target = thread; target < size; target += THREADS) {
        int64_t *message = routes.sent + place_of_sent(routes.device_starts, target);
        const motion seen = *moved;
        const int count = routes.counters[target];
        routes.counters[target] = 0;
        message[TALLY_WORDS] = count;
        *motion_in(message) = seen;
        if (count > (target == thread ? first_room : routes.rooms[target].room))
            totals->full_lists = 1;
    }
    __syncthreads();
    constexpr int AT_ONCE = THREADS / TALLY_WORDS;
    const int word = thread % TALLY_WORDS;
    const int64_t value = reinterpret_cast<const int64_t *>(totals)[word];
    for (int target = thread / TALLY_WORDS; thread < AT_ONCE * TALLY_WORDS && target < size;
         target += AT_ONCE)
        routes.sent[place_of_sent(routes.device_starts, target) + word] = value;
}

// As fold_motion(), for one word. No field is negative, and such floats order as their bits do.
__device__ static void fold_word(motion *total, const motion *part, int word)
{
    if (word != static_cast<int>(offsetof(motion, order) / sizeof(int)))
        atomicMax(reinterpret_cast<int *>(total) + word, reinterpret_cast<const int *>(part)[word]);
}

// A row of blocks owns one message, and a thread one force and one word each of the tally and the
// motion.
__global__ static void add_messages(const __grid_constant__ atom_arrays atoms,
                                    const __grid_constant__ force_routes routes, int rank)
{
    const int source = blockIdx.y;
    int64_t *message = routes.received + source * message_words(routes.device_starts, rank);
    const int64_t place = thread_index();
    admit_successor();
    if (source == rank)
        return;
    if (place == 0) {
        routes.rooms[gridDim.y + source].needed = message[TALLY_WORDS];
        routes.rooms[source].needed =
            routes.sent[place_of_sent(routes.device_starts, source) + TALLY_WORDS];
    }
    if (place < TALLY_WORDS)
        add_integer(reinterpret_cast<int64_t *>(atoms.totals) + place, message[place]);
    if (place < static_cast<int64_t>(sizeof(motion) / sizeof(int)))
        fold_word(atoms.movement, motion_in(message), static_cast<int>(place));
    if (reinterpret_cast<const tally *>(message)->full_lists ||
        place >= count_records(routes.device_starts, rank, message))
        return;
    const int64_t *record = message + ROUTE_HEADER + ROUTE_WORDS * place;
    if (static_cast<uint64_t>(record[0]) >= static_cast<uint64_t>(atoms.num_slots))
        return; // a failed rank's message
#pragma unroll
    for (int64_t axis = 0; axis < 3; axis++)
        add_integer(atoms.forces + axis * atoms.num_slots + record[0], record[1 + axis]);
}

void route_forces(void *opaque, const atom_arrays *atoms, const force_routes *routes,
                  bool with_forces)
{
    state &s = state_of(opaque);
    const worker_team &team = *s.team;
    const auto room_of = [&](int message) { return with_forces ? routes->rooms[message].room : 0; };
    word_range *sends = static_cast<word_range *>(alloca(2 * sizeof(word_range) * team.size)),
               *receives = sends + team.size;
    int64_t most = TALLY_WORDS;
    for (int rank = 0; rank < team.size; rank++) {
        sends[rank] = {place_of_sent(routes->starts, rank),
                       ROUTE_HEADER + ROUTE_WORDS * room_of(rank)};
        receives[rank] = {rank * message_words(routes->starts, team.rank),
                          ROUTE_HEADER + ROUTE_WORDS * room_of(team.size + rank)};
        most = std::max(most, rank == team.rank ? 0 : room_of(team.size + rank));
    }
    if (with_forces)
        launch_each(s, pack_forces, count_all_visits(atoms), *atoms, *routes, team.rank);
    launch_chained(s, seal_messages, 1, THREADS, 0, atoms->totals, atoms->movement, *routes,
                   team.size);
    const collective what = {EXCHANGE, routes->sent,     0,    sizeof(int64_t), 0, sends,
                             receives, routes->received, false};
    team.communicate(team.queue, &what);
    launch(s, add_messages, dim3(blocks_for(most), team.size), THREADS, *atoms, *routes, team.rank);
}

// A thread owns one slot.
__global__ static void drop_slots(const __grid_constant__ atom_arrays atoms, const int *owner_of,
                                  int rank)
{
    if (thread_index() < atoms.num_slots)
        drop_foreign_atom(&atoms, owner_of, rank, thread_index());
}

void drop_foreign_atoms(void *opaque, const atom_arrays *atoms, const force_routes *routes)
{
    state &s = state_of(opaque);
    launch_each(s, drop_slots, atoms->num_slots, *atoms, routes->owner_of, s.team->rank);
}

} // namespace gpu
