/* The frame's box and surroundings, and the place of its boundary along z. */
#include "engine/atoms/boundary.h"

#include "engine/atoms/box.h"
#include "engine/atoms/diagnosis.h"
#include "model/boundary.h"
#include "model/boundary_place.h"
#include "physics/images.h"
#include "physics/surroundings.h"

#include <string.h>

/* nm. An atom that is this far from where the list was built has not come there by a step. */
#define JUMP_DISTANCE 0.3

void boundary_set_up(cell_boundary *boundary, atom_system *atoms, const leyden_model *original)
{
    boundary->atoms = atoms;
    boundary->top_by_field = model_top_by_field(original);
    memcpy(boundary->origin, original->origin, sizeof boundary->origin);
}

/* What the correction leaves of a slab's images falls off as exp(-2 pi vacuum / L), for the widest
 * spacing L of the lattice's lines. Pairs must not reach an image either. */
static double slab_vacuum(const leyden_model *model, const double_box *box)
{
    const double widest = fmax(box->ax, box->by);
    const double vacuum =
        model->slab_vacuum > 0 ? model->slab_vacuum : -log(model->tolerance) * widest / (2 * PI);
    return fmax(vacuum, fmax(1.001 * model->cutoff, 2 * model->cutoff - box->cz));
}

void boundary_set_frame(const cell_boundary *boundary, double_box box, double height,
                        ewald_splitting splitting)
{
    const leyden_model *model = boundary->atoms->model;
    surroundings around = {.has_external_field = model_has_external_field(model),
                           .splitting = splitting.alpha,
                           .electrolyte_charge = boundary->atoms->electrolyte_charge,
                           .is_slab = model->boundary == LEYDEN_BOUNDARY_SLAB,
                           .has_finite_field = model->boundary == LEYDEN_BOUNDARY_FINITE_FIELD,
                           .boundary = boundary->place,
                           .height = height};
    if (model->boundary == LEYDEN_BOUNDARY_PERIODIC)
        around.boundary.bottom = boundary->origin[2];
    if (around.splitting > 0)
        around.background = background_coefficient(splitting, box_volume(&box));
    if (around.is_slab) {
        around.slab_scale = 2 * PI * COULOMB_CONSTANT / box_volume(&box);
        around.slab_constant = box.cz * box.cz / 6;
    }
    boundary->atoms->frame.box = box;
    boundary->atoms->frame.around = around;
}

leyden_status boundary_accept_box(cell_boundary *boundary, const double box[9],
                                  ewald_splitting splitting)
{
    double_box reduced = {0};
    if (boundary->atoms->model->periodic) {
        if (!box)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "the model is periodic, and the box is NULL");
        TRY(model_check_box(boundary->atoms->model, box));
        reduced = reduce_box(make_box(box));
    }
    const double height = reduced.cz;
    if (boundary->atoms->model->boundary == LEYDEN_BOUNDARY_SLAB) {
        reduced.cz += slab_vacuum(boundary->atoms->model, &reduced);
        reduced.inverse_cz = 1 / reduced.cz;
    }
    boundary_set_frame(boundary, reduced, height, splitting);
    const double cutoff = boundary->atoms->model->cutoff;
    if (box_is_narrow(&reduced, cutoff) && !boundary->has_told_of_narrow_box) {
        device_warn(boundary->atoms->queue->device,
                    "the cutoff, %g nm, is more than half the box's least width, %g nm, so pairs "
                    "are summed "
                    "over their images, which is much slower",
                    cutoff, shortest_side(&reduced));
        boundary->has_told_of_narrow_box = true;
    }
    return LEYDEN_SUCCESS;
}

/* Wrapping moves some atom by at least half a slab's vacuum, which is longer than the cutoff. */
float boundary_jump_limit(const cell_boundary *boundary)
{
    const double distance = fmin(JUMP_DISTANCE, boundary->atoms->model->cutoff / 2);
    return boundary->atoms->model->boundary == LEYDEN_BOUNDARY_PERIODIC
               ? INFINITY
               : (float)(distance * distance);
}

static leyden_status find_boundary(const cell_boundary *boundary, bool has_jumped,
                                   const double *positions, boundary_place *place)
{
    const leyden_model *model = boundary->atoms->model;
    const boundary_frame frame = {positions, boundary->atoms->frame.around.height,
                                  boundary->origin[2]};
    const int top = boundary->top_by_field;
    int escaped_atom = -1;
    const leyden_status status = has_jumped ? place_boundary(model, &frame, place, &escaped_atom)
                                            : follow_boundary(model, &frame, place, &escaped_atom);
    if (escaped_atom >= 0)
        return explain_escape(boundary->atoms, escaped_atom);
    if (status == LEYDEN_SUCCESS && place->first_side && top >= 0 && top != top_electrode(place))
        return FAIL(LEYDEN_ERROR_GEOMETRY,
                    "the System's field is that of a finite field with \"%s\" on top, and that "
                    "electrode is at the bottom: turn the field's sign, or to keep it as an "
                    "external field, set the boundary to periodic",
                    model->electrodes[top].name);
    return status;
}

/* Rank 0 decides, as unlike processors might round differently. */
leyden_status boundary_review(cell_boundary *boundary, bool has_jumped)
{
    const ranks *group = boundary->atoms->queue->group;
    boundary_place place = boundary->place;
    memory_pool scratch = {.device = boundary->atoms->queue->device};
    const double *positions = group->rank == 0 ? fetch_positions(boundary->atoms, &scratch) : NULL;
    const leyden_status status =
        positions ? find_boundary(boundary, has_jumped, positions, &place) : pool_status(&scratch);
    pool_release(&scratch);
    TRY(ranks_agree(group, status));
    TRY(ranks_broadcast(group, &place, sizeof place, 0));
    boundary->place = boundary->atoms->frame.around.boundary = place;
    boundary->is_placed = true;
    if (place.is_wrapped && !boundary->has_told_of_wrapping)
        device_warn(boundary->atoms->queue->device,
                    "the slab's positions are wrapped along z, so they are joined between z = %g "
                    "and %g nm; if they are as meant, set boundary_at_origin",
                    place.bottom, place.bottom + boundary->atoms->frame.around.height);
    boundary->has_told_of_wrapping |= place.is_wrapped;
    return LEYDEN_SUCCESS;
}
