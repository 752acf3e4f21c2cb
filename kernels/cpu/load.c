/* Fills the slots from a frame, and measures how far the atoms have moved. */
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
        load_atom(atoms, frame, id, atoms->slot_of[id], false, kinds_of_sites(atoms), moved);
    }
}

/* Loads the needed slots of a segment, but for the padding. */
SPECIALISED void load_segment(const atom_arrays *atoms, const frame_input *frame, index_range slots,
                              motion *moved)
{
    int needed[SEGMENT_SIZE], count = 0;
    for (int first = slots.begin; first < slots.end; first += BLOCK_SIZE)
        for (uint32_t rest = needed_slots(atoms, first / BLOCK_SIZE); rest; rest &= rest - 1) {
            const int slot = first + __builtin_ctz(rest);
            if (atoms->atom_of[slot] >= 0)
                needed[count++] = slot;
        }
    for (int i = 0; i < count; i++) {
        const int64_t later = atoms->atom_of[needed[i + LOOK_AHEAD < count ? i + LOOK_AHEAD : i]];
        prefetch_position(atoms, frame, (int)later);
        __builtin_prefetch(&atoms->positions[3 * later], 1);
        __builtin_prefetch(&atoms->charges[later]);
        load_atom(atoms, frame, atoms->atom_of[needed[i]], needed[i], false, kinds_of_sites(atoms),
                  moved);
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

static void clear_needed_sums(const atom_arrays *atoms, index_range slots)
{
    for (int first = slots.begin; first < slots.end; first += BLOCK_SIZE) {
        if (holds_block(atoms, first / BLOCK_SIZE)) {
            clear_sums(atoms, (index_range){first, first + BLOCK_SIZE});
            continue;
        }
        for (uint32_t rest = needed_slots(atoms, first / BLOCK_SIZE); rest; rest &= rest - 1)
            clear_sums(atoms,
                       (index_range){first + __builtin_ctz(rest), first + __builtin_ctz(rest) + 1});
    }
}

/* What several ranks usually load: dense doubles in nm, with no sites to place. */
static bool is_plain(const atom_arrays *atoms, const frame_input *frame)
{
    const position_source *source = &frame->source;
    return !atoms->sites.recipes && !frame->around.boundary.is_wrapped && frame->box.periodic &&
           !source->corrections && !source->images && !source->view.is_float &&
           source->view.atom_stride == 3 && source->view.component_stride == 1;
}

/* Constants let the compiler drop all other cases, which saves a fifth of a halo's load. */
static void load_plain_segment(atom_arrays atoms, frame_input frame, index_range slots)
{
    atoms.sites = (site_arrays){0};
    frame.source = (position_source){
        .view = {frame.source.view.data, false, 3, 1, frame.source.view.unit, false}};
    frame.around.boundary.is_wrapped = false;
    frame.box.periodic = true;
    frame.purpose = LOAD_ONLY;
    load_segment(&atoms, &frame, slots, NULL);
}

static bool meets_slice(tile_slice slice, index_range slots)
{
    bool meets = false;
    for (const index_range *rows = slice.rows; rows < slice.rows + 2; rows++)
        meets |= slots.begin < rows->end * BLOCK_SIZE && rows->begin * BLOCK_SIZE < slots.end;
    return meets;
}

/* For all threads of a region. A thread owns whole segments. The faults of a slot that this rank
 * does not measure are another's to find. */
SPECIALISED void load_by_slot(const atom_arrays *atoms, const frame_input *frame, motion *moved)
{
#pragma omp for schedule(dynamic, 8)
    for (int first = 0; first < atoms->num_slots; first += SEGMENT_SIZE) {
        const index_range slots = {first, lesser(first + SEGMENT_SIZE, atoms->num_slots)};
        const bool is_foreign = !meets_slice(frame->measured, slots);
        clear_needed_sums(atoms, slots);
        if (is_foreign && is_plain(atoms, frame))
            load_plain_segment(*atoms, *frame, slots);
        else
            load_segment(atoms, frame, slots, moved);
    }
}

/* For all threads of a region, once the points are there. A thread owns a range of the slots. */
SPECIALISED void finish_set(const atom_arrays *atoms, const frame_input *frame, atom_set set,
                            motion *moved)
{
    real4 *points = atoms->points;
    const bool renews = frame->purpose == LOAD_AND_RENEW;
    const index_range all = slots_of(atoms, set);
    const index_range own = own_share(renews ? all : slots_in_slice(atoms, frame->measured, set));
    for (int slot = own.begin; frame->purpose == LOAD_AND_MEASURE && slot < own.end; slot++)
        measure_motion(frame, earlier_points_of(atoms, slot), points[slot], moved);
    for (int slot = own.begin; renews && slot < own.end; slot++) {
        renew_slot(atoms, atoms->atom_of[slot], slot, points[slot]);
        moved->order += order_checksum(atoms->atom_of[slot], slot);
    }
    for (int slot = all.end; omp_get_thread_num() == 0 && slot % BLOCK_SIZE != 0; slot++) {
        points[slot] = points[all.end - 1];
        points[slot].w = 0;
        if (renews)
            renew_slot(atoms, atom_in_slot(atoms, slot), slot, points[slot]);
    }
}

void VARIANT(load)(void *opaque, const atom_arrays *atoms, const frame_input *frame)
{
    const cpu_state *state = opaque;
#pragma omp parallel num_threads(state->threads) if (atoms->num_slots > FEW_ITEMS)
    {
        /* No store can reach these copies, so what follows from them stays out of the loops. */
        const atom_arrays arrays = *atoms;
        const frame_input input = *frame;
        motion moved = {0};
        if (omp_get_num_threads() == 1 && !arrays.needed) {
            clear_sums(&arrays, (index_range){0, arrays.num_slots});
            load_by_id(&arrays, &input, &moved);
        } else {
            load_by_slot(&arrays, &input, &moved);
        }
        for (int set = ELECTROLYTE_ATOMS; set <= ELECTRODE_ATOMS; set++)
            finish_set(&arrays, &input, (atom_set)set, &moved);
#pragma omp critical(leyden_motion)
        {
            fold_motion(atoms->movement, moved);
            atoms->movement->order += moved.order;
        }
    }
}
