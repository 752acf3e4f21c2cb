/* Brings forces to the ranks that need them. A rank has added to a small part of the slots, so it
 * sends only forces that are not zero. */
#include "physics/routes.h"
#include "cpu/operations.h"
#include "cpu/state.h"

#include <string.h>

static void send_force(const atom_arrays *atoms, const force_routes *routes, int64_t slot,
                       int target)
{
    int64_t *message = routes->sent + place_of_sent(routes->starts, target);
    int64_t *record = message + ROUTE_HEADER +
                      ROUTE_WORDS * __atomic_fetch_add(&message[TALLY_WORDS], 1, __ATOMIC_RELAXED);
    record[0] = slot;
    for (int64_t axis = 0; axis < 3; axis++)
        record[1 + axis] = atoms->forces[axis * atoms->num_slots + slot];
}

static void send_slot(const atom_arrays *atoms, const force_routes *routes, int rank, int slot)
{
    for (int nth = 0; nth < (atoms->sites.recipes ? 3 : 1); nth++) {
        const int target = target_of_force(atoms, routes, rank, atoms->atom_of[slot], nth);
        if (target >= 0)
            send_force(atoms, routes, slot, target);
    }
}

/* A thread owns whole blocks. Where a record lies in its message varies, and no sum does. */
static void send_forces(const cpu_state *state, const atom_arrays *atoms,
                        const force_routes *routes)
{
    const int64_t *x = atoms->forces, *y = x + atoms->num_slots, *z = y + atoms->num_slots;
#pragma omp parallel for num_threads(state->threads) if (atoms->num_slots > 16 * FEW_ITEMS)        \
    schedule(dynamic, 64)
    for (int first = 0; first < atoms->num_slots; first += BLOCK_SIZE) {
        for (uint32_t rest = needed_slots(atoms, first / BLOCK_SIZE); rest; rest &= rest - 1) {
            const int slot = first + __builtin_ctz(rest);
            if ((x[slot] | y[slot] | z[slot]) != 0 && atoms->atom_of[slot] >= 0)
                send_slot(atoms, routes, state->team->rank, slot);
        }
    }
}

static void add_message(const atom_arrays *atoms, const uint64_t *message, int64_t count)
{
    uint64_t *totals = (uint64_t *)atoms->totals, *forces = (uint64_t *)atoms->forces;
    for (int word = 0; word < TALLY_WORDS; word++)
        totals[word] += message[word];
    const uint64_t *record = message + ROUTE_HEADER;
    for (int64_t i = 0; i < count; i++, record += ROUTE_WORDS)
        for (uint64_t axis = 0; axis < 3; axis++)
            forces[axis * (uint64_t)atoms->num_slots + record[0]] += record[1 + axis];
}

void cpu_route_forces(void *opaque, const atom_arrays *atoms, const force_routes *routes,
                      bool with_forces)
{
    const cpu_state *state = opaque;
    const worker_team *team = state->team;
    const int64_t room = message_words(routes->starts, team->rank);
    word_range sends[team->size], receives[team->size];
    for (int rank = 0; rank < team->size; rank++) {
        sends[rank].begin = place_of_sent(routes->starts, rank);
        memcpy(routes->sent + sends[rank].begin, atoms->totals, sizeof(tally));
        routes->sent[sends[rank].begin + TALLY_WORDS] = 0;
        memcpy(motion_in(routes->sent + sends[rank].begin), atoms->movement, sizeof(motion));
        receives[rank] = (word_range){rank * room, room};
        memset(routes->received + receives[rank].begin, 0, ROUTE_HEADER * sizeof(int64_t));
    }
    if (with_forces)
        send_forces(state, atoms, routes);
    for (int rank = 0; rank < team->size; rank++)
        sends[rank].count =
            ROUTE_HEADER + ROUTE_WORDS * routes->sent[sends[rank].begin + TALLY_WORDS];
    team->communicate(team->queue, &(collective){.kind = EXCHANGE,
                                                 .data = routes->sent,
                                                 .word_size = sizeof(int64_t),
                                                 .sends = sends,
                                                 .receives = receives,
                                                 .received = routes->received,
                                                 .may_fall_short = true});
    for (int rank = 0; rank < team->size; rank++) {
        int64_t *message = routes->received + receives[rank].begin;
        const int64_t count = count_records(routes->starts, team->rank, message);
        motion seen;
        memcpy(&seen, motion_in(message), sizeof seen);
        fold_motion(atoms->movement, seen);
        add_message(atoms, (const uint64_t *)message, count);
        routes->rooms[team->size + rank].needed = count;
    }
}

void cpu_drop_foreign_atoms(void *opaque, const atom_arrays *atoms, const force_routes *routes)
{
    const cpu_state *state = opaque;
#pragma omp parallel for num_threads(state->threads) if (atoms->num_slots > FEW_ITEMS)             \
    schedule(static)
    for (int slot = 0; slot < atoms->num_slots; slot++)
        drop_foreign_atom(atoms, routes->owner_of, state->team->rank, slot);
}
