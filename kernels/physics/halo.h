/* Finds the atoms that a worker needs, and where their positions are. */
#ifndef LEYDEN_PHYSICS_HALO_H
#define LEYDEN_PHYSICS_HALO_H

#include "operations/exchange.h"
#include "physics/bounds.h"
#include "physics/grid_parts.h"
#include "physics/slots.h"

/* A GPU has a thread for each item, and a CPU takes them in turn. */

FORMULA void mark_slots(uint32_t *marks, int block, uint32_t slots)
{
#ifdef __CUDA_ARCH__
    if ((__ldcg(marks + block) & slots) != slots)
        atomicOr(marks + block, slots);
#else
    marks[block] |= slots;
#endif
}

/* The lanes of a warp that count with one counter take consecutive places. */
FORMULA int claim_place(int *counter)
{
#ifdef __CUDA_ARCH__
    const unsigned peers =
        __match_any_sync(__activemask(), reinterpret_cast<unsigned long long>(counter));
    const unsigned before = peers & ((1U << threadIdx.x % 32) - 1);
    const int first = before == 0 ? atomicAdd(counter, __popc(peers)) : 0;
    return __shfl_sync(peers, first, __ffs(peers) - 1) + __popc(before);
#else
    return (*counter)++;
#endif
}

FORMULA void mark_slot(uint32_t *marks, int slot)
{
    mark_slots(marks, slot / BLOCK_SIZE, 1U << slot % BLOCK_SIZE);
}

FORMULA void mark_atom(const atom_arrays *atoms, const halo_job *job, int id)
{
    mark_slot(job->marks, atoms->slot_of[id]);
}

/* -1 if the slot is padding, or is not marked. */
FORMULA int marked_atom(const atom_arrays *atoms, const halo_job *job, int slot)
{
    return job->marks[slot / BLOCK_SIZE] >> slot % BLOCK_SIZE & 1 ? atoms->atom_of[slot] : -1;
}

/* Whether anything that travels from within a box can touch a patch of the grid. */
FORMULA bool may_touch(const halo_job *job, const patch_reach *patch, double_vector centre,
                       double_vector half)
{
    for (int along = 0; along < 2; along++) {
        const double low = patch->low[along], high = patch->high[along];
        const double_vector m = vector_at(job->grid.gradients[along], 0);
        const double offset = m.x * centre.x + m.y * centre.y + m.z * centre.z - (low + high) / 2;
        const double reach = (high - low) / 2 + fabs(m.x) * (half.x + job->travel) +
                             fabs(m.y) * (half.y + job->travel) +
                             fabs(m.z) * (half.z + job->travel);
        if (!(low < high && fabs(offset - rint(offset)) <= reach))
            return false;
    }
    return true;
}

FORMULA bool may_touch_grid(const atom_arrays *atoms, const halo_job *job, int slot,
                            double_vector centre, double_vector half)
{
    return may_touch(job, &job->grid.pencil, centre, half) ||
           (slot >= atoms->first_electrode_slot && may_touch(job, &job->grid.planes, centre, half));
}

FORMULA bool atom_may_touch_grid(const atom_arrays *atoms, const halo_job *job, const void *points,
                                 int slot)
{
    const real4 point = ((const real4 *)points)[slot];
    const double_vector at = {point.x, point.y, point.z}, none = {0, 0, 0};
    return may_touch_grid(atoms, job, slot, at, none);
}

FORMULA void mark_grid_block(const atom_arrays *atoms, const halo_job *job, int block)
{
    const int first = block * BLOCK_SIZE;
    uint32_t near = 0;
    if (may_touch_grid(atoms, job, first, vector_at(job->bounds[block].centre, 0),
                       vector_at(job->bounds[block].half, 0)))
        for (int i = 0; i < BLOCK_SIZE; i++)
            near |= (uint32_t)atom_may_touch_grid(atoms, job, atoms->sorted_points, first + i) << i;
    job->grid_marks[block] = near;
    job->marks[block] |= near;
}

/* Ends a block of a tight halo, which has no atom that the wide one lacks. It keeps all the wide
 * one's electrode atoms, so that the solver's messages last as long as that. On a GPU, the block's
 * slots are the lanes of a warp. */
FORMULA void mark_grid_atoms(const atom_arrays *atoms, const halo_job *job, int slot)
{
    const int block = slot / BLOCK_SIZE;
    const bool is_electrolyte = slot < atoms->first_electrode_slot;
    uint32_t near = job->wide_grid_marks[block];
    if (near && is_electrolyte) {
#ifdef __CUDA_ARCH__
        near &= __ballot_sync(~0U, atom_may_touch_grid(atoms, job, atoms->points, slot));
#else
        for (int i = 0; i < BLOCK_SIZE; i++)
            near &= ~((uint32_t)!atom_may_touch_grid(atoms, job, atoms->points, slot + i) << i);
#endif
    }
    if (slot % BLOCK_SIZE != 0)
        return;
    job->grid_marks[block] = near;
    job->marks[block] = (is_electrolyte ? job->marks[block] | near : ~0U) & job->wide_marks[block];
}

/* The half sides of a box that holds some blocks' boxes at any list build. A list bounds the images
 * nearest to a block's first atom, so a block that is wide against the cell may come to cover any
 * part of it. In a tilted cell another image also shifts the axes before that one. */
FORMULA double_vector room_of(const halo_job *job, const slot_bounds *blocks)
{
    const double_box *box = &job->box;
    double_vector half = {blocks->half[0] + job->list_travel, blocks->half[1] + job->list_travel,
                          blocks->half[2] + job->list_travel};
    if (!box->periodic)
        return half;
    const bool spans_z = 4 * half.z >= box->cz;
    const bool spans_y = 4 * half.y >= box->by || (spans_z && box->triclinic);
    const bool spans_x = 4 * half.x >= box->ax || (spans_y && box->triclinic);
    half.x += spans_x ? box->ax : 0;
    half.y += spans_y ? box->by : 0;
    half.z += spans_z ? box->cz : 0;
    return half;
}

/* False only if no list for the rows can reach a box of the columns. */
FORMULA bool may_list(const halo_job *job, const slot_bounds *rows, const slot_bounds *columns)
{
    const real_box box = round_box(&job->box);
    const double_vector room = add_scaled(room_of(job, rows), 1, room_of(job, columns));
    const real3 d = {(real)(columns->centre[0] - rows->centre[0]),
                     (real)(columns->centre[1] - rows->centre[1]),
                     (real)(columns->centre[2] - rows->centre[2])};
    const real3 half = {(real)room.x, (real)room.y, (real)room.z};
    return may_be_within(&box, d, half, (real)job->radius);
}

/* Marks the blocks of one segment that the rows of another may list. */
FORMULA void mark_neighbours(const atom_arrays *atoms, const halo_job *job, int64_t pair)
{
    const index_range rows = job->slice.rows[job->set];
    const int segments = count_segments(atoms);
    const int own = rows.begin / SEGMENT_BLOCKS + (int)(pair / segments);
    const int other = (int)(pair % segments), first = other * SEGMENT_BLOCKS;
    const slot_bounds *of_segments = job->bounds + atoms->num_slots / BLOCK_SIZE;
    if (!may_list(job, &of_segments[own], &of_segments[other]))
        return;
    const int num_blocks = atoms->num_slots / BLOCK_SIZE;
    for (int block = first; block < first + SEGMENT_BLOCKS && block < num_blocks; block++)
        for (int i = 0; i < SEGMENT_BLOCKS && job->marks[block] != ~0U; i++) {
            const int row = own * SEGMENT_BLOCKS + i;
            if (is_within(rows, row) && lists_any(columns_of_row(atoms, row), block, 1) &&
                may_list(job, &job->bounds[row], &job->bounds[block])) {
                mark_slots(job->marks, block, ~0U);
                break;
            }
        }
}

/* A pair goes to the worker whose row would list it, and so usually has both atoms already. */
FORMULA void pick_exception(const atom_arrays *atoms, const halo_job *job, exception_pair pair)
{
    const int first = atoms->slot_of[pair.first] / BLOCK_SIZE;
    const int second = atoms->slot_of[pair.second] / BLOCK_SIZE;
    const bool is_firsts = lists_any(columns_of_row(atoms, first), second, 1);
    if (!has_row(job->slice, is_firsts ? first : second))
        return;
    job->picked[claim_place(job->counters)] = pair;
    mark_atom(atoms, job, is_firsts ? pair.second : pair.first);
}

/* A host's worker collects the forces on its atoms, and on their sites. */
FORMULA void mark_hosted(const atom_arrays *atoms, const halo_job *job, int id)
{
    const site_arrays *sites = &atoms->sites;
    mark_atom(atoms, job, id);
    if (sites->recipes)
        for (int i = sites->link_starts[id]; i < sites->link_starts[id + 1]; i++)
            mark_atom(atoms, job, sites->links[i].site);
}

/* Without a box, all points count from atom 0. No parent is a site itself. */
FORMULA void mark_parents(const atom_arrays *atoms, const halo_job *job, int slot)
{
    const bool is_origin = !job->box.periodic && atoms->atom_of[slot] == 0;
    const int id = is_origin ? 0 : marked_atom(atoms, job, slot);
    if (is_origin)
        mark_atom(atoms, job, id);
    if (id < 0 || !atoms->sites.recipes || atoms->sites.recipe_of[id] < 0)
        return;
    const site_recipe *recipe = &atoms->sites.recipes[atoms->sites.recipe_of[id]];
    for (int i = 0; i < recipe->num_parents; i++)
        mark_atom(atoms, job, recipe->parents[i]);
}

FORMULA int host_at(const halo_job *job, int location)
{
    int low = 0;
    for (int high = job->num_ranks; high - low > 1;) {
        const int middle = (low + high) / 2;
        low = job->starts[middle] <= location ? middle : low;
        high = job->starts[middle] <= location ? high : middle;
    }
    return low;
}

/* The positions from another host arrive at the start of that host's locations, in the order in
 * which they were asked for. The rank's own counter gets the atoms that need no message. */
FORMULA void request_atom(const atom_arrays *atoms, const halo_job *job, int slot)
{
    const int id = marked_atom(atoms, job, slot);
    if (id < 0)
        return;
    const bool is_hidden = id >= job->num_host_atoms;
    const int location = is_hidden ? 0 : job->location_of[id];
    const int host = is_hidden ? job->rank : host_at(job, location);
    const int place = job->starts[host] + claim_place(&job->counters[host]);
    if (host != job->rank)
        job->wanted[place] = location;
    if (!is_hidden)
        job->place_of[id] = host == job->rank ? location : place;
}

FORMULA void list_piece(const atom_arrays *atoms, const halo_job *job, int piece)
{
    const index_range rows = whole_slice(atoms).rows[job->set];
    const int first = rows.begin + piece * (PIECE_SIZE / BLOCK_SIZE);
    uint32_t marks = 0;
    for (int block = first; block < first + PIECE_SIZE / BLOCK_SIZE && block < rows.end; block++)
        marks |= job->marks[block];
    if (marks)
        atoms->pieces[job->set].ends[claim_place(job->counters)] = first * BLOCK_SIZE + PIECE_SIZE;
}

FORMULA void plan_halo_item(const atom_arrays *atoms, const halo_job *job, int64_t item)
{
    switch (job->step) {
    case MARK_OWN_BLOCKS:
        job->marks[item] = has_row(job->slice, (int)item) ? ~0U : 0;
        break;
    case MARK_GRID_BLOCKS:
        mark_grid_block(atoms, job, (int)item);
        break;
    case MARK_GRID_ATOMS:
        mark_grid_atoms(atoms, job, (int)item);
        break;
    case LIST_PIECES:
        list_piece(atoms, job, (int)item);
        break;
    case MARK_NEIGHBOURS:
        mark_neighbours(atoms, job, item);
        break;
    case PICK_EXCEPTIONS:
        pick_exception(atoms, job, job->pairs[item]);
        break;
    case MARK_ATOMS:
        mark_atom(atoms, job, job->ids[item * job->id_stride]);
        break;
    case MARK_HOSTED:
        mark_hosted(atoms, job, job->ids[item]);
        break;
    case MARK_PARENTS:
        mark_parents(atoms, job, (int)item);
        break;
    case REQUEST_ATOMS:
        request_atom(atoms, job, (int)item);
        break;
    }
}

#endif
