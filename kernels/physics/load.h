/* What the start of an evaluation does for one atom or slot. */
#ifndef LEYDEN_PHYSICS_LOAD_H
#define LEYDEN_PHYSICS_LOAD_H

#include "physics/bounds.h"
#include "physics/host_arrays.h"
#include "physics/motion.h"
#include "physics/sites.h"
#include "physics/slots.h"
#include "physics/surroundings.h"

#define POSITION_LIMIT 1e8 /* nm; further out, wrapping would lose the digits that matter */

FORMULA bool is_usable(double_vector position)
{
    return fabs(position.x) < POSITION_LIMIT && fabs(position.y) < POSITION_LIMIT &&
           fabs(position.z) < POSITION_LIMIT;
}

FORMULA double_vector given_position(const frame_input *frame, int id)
{
    double_vector position = source_position(&frame->source, frame->location_of[id]);
    if (frame->around.boundary.is_wrapped)
        position.z = wrapped_height(&frame->around, position.z);
    return position;
}

FORMULA bool is_site(const atom_arrays *atoms, int id)
{
    return atoms->sites.recipes && atoms->sites.recipe_of[id] >= 0;
}

/* What a model's sites need. A kernel that gives this as a constant saves the instructions and the
 * registers of the other kinds. */
typedef enum site_kinds { NO_SITES, PLAIN_SITES, SHAPED_SITES } site_kinds;

FORMULA site_kinds kinds_of_sites(const atom_arrays *atoms)
{
    return !atoms->sites.recipes ? NO_SITES : atoms->sites.has_shapes ? SHAPED_SITES : PLAIN_SITES;
}

/* A site goes beside its first parent, wherever the host has wrapped the others to. */
FORMULA double_vector atom_position(const atom_arrays *atoms, const frame_input *frame, int id,
                                    site_kinds kinds)
{
    if (kinds == NO_SITES || !is_site(atoms, id))
        return given_position(frame, id);
    const site_recipe *recipe = &atoms->sites.recipes[atoms->sites.recipe_of[id]];
    const double_vector first = given_position(frame, recipe->parents[0]);
    site_arms arms = {{0, 0, 0}, {0, 0, 0}};
    arms.second =
        minimum_image(&frame->box, difference(given_position(frame, recipe->parents[1]), first));
    double_vector position = add_scaled(first, recipe->weights[1], arms.second);
    if (recipe->num_parents > 2) {
        arms.third = minimum_image(&frame->box,
                                   difference(given_position(frame, recipe->parents[2]), first));
        position = add_scaled(position, recipe->weights[2], arms.third);
    }
    if (kinds == SHAPED_SITES)
        position = add_scaled(position, 1, shape_offset(&recipe->shape, arms));
    if (recipe->slack == 0)
        return position;
    const double_vector offset =
        minimum_image(&frame->box, difference(given_position(frame, id), position));
    return squared_length(offset) < recipe->slack * recipe->slack ? add_scaled(position, 1, offset)
                                                                  : position;
}

FORMULA bool is_too_far_for_matrix(const atom_arrays *atoms, const frame_input *frame, int row,
                                   double_vector position)
{
    const double_vector saved = vector_at(atoms->matrix_positions, row);
    return squared_length(minimum_image(&frame->box, difference(position, saved))) >
           frame->electrode_limit;
}

/* Where the pair kernels see a position: wrapped into the box, or else near the origin, so that
 * floats keep their digits. Without a box the origin follows atom 0, in steps of 16 nm. */
FORMULA double_vector local_position(const atom_arrays *atoms, const frame_input *frame,
                                     double_vector position, site_kinds kinds)
{
    if (frame->box.periodic)
        return wrap_position(&frame->box, position);
    const double_vector first =
        atom_position(atoms, frame, 0, kinds == NO_SITES ? NO_SITES : PLAIN_SITES);
    const double_vector origin = {16 * rint(first.x / 16), 16 * rint(first.y / 16),
                                  16 * rint(first.z / 16)};
    return is_usable(first) ? difference(position, origin) : position;
}

/* An atom's point, and what is wrong with its position. A bad atom is put at the origin. A padding
 * slot takes the point of its set's last atom, and stores nothing else. */
FORMULA real4 load_atom(const atom_arrays *atoms, const frame_input *frame, int id, int slot,
                        bool padding, site_kinds kinds, motion *moved)
{
    /* A GPU waits for these two together with the position. */
    const real charge = padding ? 0 : (real)atoms->charges[id];
    const int row = slot >= atoms->first_electrode_slot ? atoms->matrix_row_of[id] : -1;
    double_vector position = atom_position(atoms, frame, id, kinds);
    const bool usable = is_usable(position);
    if (!usable)
        position.x = position.y = position.z = 0;
    const double_vector local = local_position(atoms, frame, position, kinds);
    const real4 point = {(real)local.x, (real)local.y, (real)local.z, charge};
    ((real4 *)atoms->points)[slot] = point;
    if (padding)
        return point;
    store_vector(atoms->positions, id, position);
    if (frame->purpose != LOAD_AND_MEASURE)
        return point;
    motion faults = {0, 0, 0, 0, 0, 0, 0, 0, 0};
    const bool is_placed = kinds != NO_SITES && is_site(atoms, id);
    faults.electrodes_moved = row >= 0 && is_too_far_for_matrix(atoms, frame, row, position);
    faults.at_boundary =
        is_at_boundary(&frame->around, row < 0 ? -1 : atoms->matrix_electrodes[row], position.z) &&
        !is_placed;
    faults.far_out =
        frame->reach > 0 && fmax(fabs(local.x), fmax(fabs(local.y), fabs(local.z))) > frame->reach;
    if (!usable && !is_placed)
        faults.bad_atom = atoms->num_atoms - id;
    faults.stale =
        faults.electrodes_moved || faults.at_boundary || faults.far_out || faults.bad_atom;
    if (faults.stale)
        fold_motion(moved, faults);
    return point;
}

/* A slot's points at the latest list and at the latest sort. */
typedef struct earlier_points {
    real4 listed, sorted;
} earlier_points;

FORMULA earlier_points earlier_points_of(const atom_arrays *atoms, int slot)
{
    const earlier_points points = {((const real4 *)atoms->listed_points)[slot],
                                   ((const real4 *)atoms->sorted_points)[slot]};
    return points;
}

/* Of a slot that is no padding. */
FORMULA void measure_motion(const frame_input *frame, earlier_points earlier, real4 point,
                            motion *moved)
{
    const real_box box = round_box(&frame->box), map = round_box(&frame->list_map);
    const real4 listed = earlier.listed, sorted = earlier.sorted;
    const real4 carried = {listed.x * map.ax + listed.y * map.bx + listed.z * map.cx,
                           listed.y * map.by + listed.z * map.cy, listed.z * map.cz, 0};
    motion own = {0, 0, 0, 0, 0, 0, 0, 0, 0};
    own.since_list = (float)squared_norm(nearest_image(&box, separation(point, carried)));
    own.since_sort = (float)squared_norm(nearest_image(&box, separation(point, sorted)));
    own.stale = own.since_list > frame->list_limit || own.since_sort > frame->sort_limit;
    fold_motion(moved, own);
}

FORMULA int atom_in_slot(const atom_arrays *atoms, int slot)
{
    return atoms
        ->atom_of[is_padding(atoms, slot) ? slots_of(atoms, set_of_slot(atoms, slot)).end - 1
                                          : slot];
}

FORMULA uint32_t order_checksum(int id, int slot)
{
    const uint32_t mixed = ((uint32_t)id * 0x9e3779b1U + (uint32_t)slot) * 0x85ebca6bU;
    return (mixed ^ mixed >> 15) * 0xc2b2ae35U;
}

/* What changes only with the order. */
FORMULA void renew_slot(const atom_arrays *atoms, int id, int slot, real4 point)
{
    const atom_parameters own = atoms->parameters[id];
    const real2 lennard_jones = {(real)own.size, (real)own.strength};
    ((real2 *)atoms->lennard_jones)[slot] = lennard_jones;
    ((real *)atoms->squared_widths)[slot] = (real)own.squared_width;
    ((real4 *)atoms->sorted_points)[slot] = point;
    for (int64_t i = 0, count = atoms->num_atom_values; i < count; i++)
        ((real *)atoms->slot_values)[slot * count + i] = (real)atoms->atom_values[id * count + i];
}

#endif
