/* Fills the slots from a frame, and measures how far the atoms have moved. Every rank repeats the
 * first, so it is kept to one pass, and they share the second. */
#include "physics/load.h"
#include "cpu/shares.h"
#include "cpu/variant.h"

#include <string.h>

enum { LOOK_AHEAD = 12 }; /* atoms */

/* The host's positions have rarely been in this core's cache. */
SPECIALISED void prefetch_position(const atom_arrays *atoms, const frame_input *frame, int id)
{
    if (is_site(atoms, id)) /* a hidden site has no location */
        return;
    const array_view *view = &frame->source.view;
    const int64_t size = view->is_float ? sizeof(float) : sizeof(double);
    const char *x = (const char *)view->data + frame->location_of[id] * view->atom_stride * size;
    __builtin_prefetch(x);
    __builtin_prefetch(x + 2 * view->component_stride * size);
}

/* In the order of ids, only the points are scattered. Threads would share their cache lines. */
SPECIALISED void load_by_id(const atom_arrays *atoms, const frame_input *frame, motion *moved)
{
    for (int id = 0; id < atoms->num_atoms; id++) {
        const int later = lesser(id + LOOK_AHEAD, atoms->num_atoms - 1);
        prefetch_position(atoms, frame, later);
        __builtin_prefetch((real4 *)atoms->points + atoms->slot_of[later], 1);
        load_atom(atoms, frame, id, atoms->slot_of[id], false, atoms->sites.has_shapes, moved);
    }
}

SPECIALISED void load_by_slot(const atom_arrays *atoms, const frame_input *frame, index_range slots,
                              motion *moved)
{
    for (int slot = slots.begin; slot < slots.end; slot++) {
        const int64_t later = atom_in_slot(atoms, lesser(slot + LOOK_AHEAD, slots.end - 1));
        prefetch_position(atoms, frame, (int)later);
        __builtin_prefetch(&atoms->positions[3 * later], 1);
        __builtin_prefetch(&atoms->charges[later]);
        load_atom(atoms, frame, atoms->atom_of[slot], slot, false, atoms->sites.has_shapes, moved);
    }
}

static void clear_sums(const atom_arrays *atoms, index_range slots)
{
    const size_t count = (size_t)(slots.end - slots.begin);
    for (int64_t axis = 0; axis < 3; axis++)
        memset(atoms->forces + axis * atoms->num_slots + slots.begin, 0,
               count * sizeof *atoms->forces);
    memset(atoms->magnitudes + slots.begin, 0, count * sizeof *atoms->magnitudes);
    for (int slot = greater(slots.begin, atoms->first_electrode_slot); slot < slots.end; slot++)
        atoms->potentials[slot] = 0;
}

/* Each rank puts its own in a place of its own. */
static void fold_over_ranks(const worker_team *team, motion *moved)
{
    motion of_rank[team->size];
    memset(of_rank, 0, sizeof of_rank);
    of_rank[team->rank] = *moved;
    team->communicate(team->queue,
                      &(collective){.kind = SUM_AT_ALL,
                                    .data = of_rank,
                                    .count = team->size * (int64_t)(sizeof(motion) / sizeof(int)),
                                    .word_size = sizeof(int)});
    for (int rank = 0; rank < team->size; rank++)
        fold_motion(moved, of_rank[rank]);
}

/* A thread owns a range of each set's slots. */
void VARIANT(load)(void *opaque, const atom_arrays *atoms, const frame_input *frame)
{
    const cpu_state *state = opaque;
    const worker_team *team = state->team;
#pragma omp parallel num_threads(state->threads) if (atoms->num_slots > FEW_ITEMS)
    {
        /* No store can reach these copies, so what follows from them stays out of the loops. */
        const atom_arrays arrays = *atoms;
        const frame_input input = *frame;
        real4 *points = arrays.points;
        motion moved = {0};
        clear_sums(&arrays, own_share((index_range){0, arrays.num_slots}));
        if (omp_get_num_threads() == 1)
            load_by_id(&arrays, &input, &moved);
        for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS && omp_get_num_threads() > 1;
             set++)
            load_by_slot(&arrays, &input, own_share(slots_of(&arrays, (atom_set)set)), &moved);
#pragma omp barrier
        for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++) {
            const index_range all = slots_of(&arrays, (atom_set)set);
            const index_range own =
                own_share(input.measure ? even_share(all, team->rank, team->size) : all);
            for (int slot = own.begin; input.measure && slot < own.end; slot++)
                measure_motion(&arrays, &input, slot, points[slot], &moved);
            for (int slot = own.begin; !input.measure && slot < own.end; slot++) {
                renew_slot(&arrays, arrays.atom_of[slot], slot, points[slot]);
                moved.order += order_checksum(arrays.atom_of[slot], slot);
            }
            for (int slot = all.end; omp_get_thread_num() == 0 && slot % BLOCK_SIZE != 0; slot++) {
                points[slot] = points[all.end - 1];
                points[slot].w = 0;
                if (!input.measure)
                    renew_slot(&arrays, atom_in_slot(&arrays, slot), slot, points[slot]);
            }
        }
#pragma omp critical(leyden_motion)
        fold_motion(atoms->movement, moved);
    }
    if (frame->measure)
        fold_over_ranks(team, atoms->movement);
}
