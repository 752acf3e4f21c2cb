/* What the cell does along z: periodic, a slab with vacuum above it, or a finite field. */
#include "engine/context.h"

#include "engine/atoms/box.h"
#include "model/boundary_place.h"
#include "physics/periodic.h"
#include "physics/surroundings.h"

#include <string.h>

/* nm. An atom that is this far from where the list was built has not come there by a step. */
#define JUMP_DISTANCE 0.3

/* What the correction leaves of a slab's images falls off as exp(-2 pi vacuum / L), for the widest
 * spacing L of the lattice's lines. Pairs must not reach an image either. */
static double slab_vacuum(const worker_context *context, const double_box *box)
{
    const leyden_model *model = context->model;
    const double widest = fmax(box->ax, box->by);
    const double vacuum =
        model->slab_vacuum > 0 ? model->slab_vacuum : -log(model->tolerance) * widest / (2 * PI);
    return fmax(vacuum, fmax(1.001 * model->cutoff, 2 * model->cutoff - box->cz));
}

surroundings surroundings_of(const worker_context *context, const double_box *box, double height)
{
    const leyden_model *model = context->model;
    const double *field = model->external_field;
    surroundings around = {.field = {field[0], field[1], field[2]},
                           .splitting = context->pme.splitting,
                           .electrolyte_charge = context->electrolyte_charge,
                           .is_slab = model->boundary == LEYDEN_BOUNDARY_SLAB,
                           .has_finite_field = model->boundary == LEYDEN_BOUNDARY_FINITE_FIELD,
                           .boundary = context->boundary.place,
                           .height = height};
    if (model->boundary == LEYDEN_BOUNDARY_PERIODIC)
        around.boundary.bottom = context->origin[2];
    if (around.has_finite_field) /* whose field an OpenMM System has as an external one */
        around.field.z = 0;
    if (around.splitting > 0)
        around.background = background_coefficient(around.splitting, box_volume(box));
    if (around.is_slab) {
        around.slab_scale = 2 * PI * COULOMB_CONSTANT / box_volume(box);
        around.slab_constant = box->cz * box->cz / 6;
    }
    return around;
}

leyden_status accept_box(worker_context *context, const double box[9])
{
    frame_input *frame = &context->current.frame;
    double_box reduced = {0};
    if (context->model->periodic) {
        if (!box)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "the model is periodic, and the box is NULL");
        TRY(model_check_box(context->model, box));
        reduced = reduce_box(make_box(box));
    }
    const double height = reduced.cz;
    if (context->model->boundary == LEYDEN_BOUNDARY_SLAB) {
        reduced.cz += slab_vacuum(context, &reduced);
        reduced.inverse_cz = 1 / reduced.cz;
    }
    if (box_distance(&reduced, &frame->box) > 0 || height != frame->around.height)
        forget_recordings(context);
    frame->box = reduced;
    frame->around = surroundings_of(context, &reduced, height);
    return LEYDEN_SUCCESS;
}

void sum_moments(worker_context *context, atom_set set)
{
    const atom_arrays *atoms = &context->atoms;
    context->backend->clear(context->state, atoms->moments + (size_t)set * NUM_MOMENTS,
                            NUM_MOMENTS * sizeof(exact_sum));
    context->backend->sum_moments(context->state, atoms, set, &context->current.frame.around);
}

/* Wrapping moves some atom by at least half a slab's vacuum, which is longer than the cutoff. */
float jump_limit(const worker_context *context)
{
    const double distance = fmin(JUMP_DISTANCE, context->model->cutoff / 2);
    return context->model->boundary == LEYDEN_BOUNDARY_PERIODIC || context->current.has_new_boundary
               ? INFINITY
               : (float)(distance * distance);
}

bool boundary_is_due(const worker_context *context)
{
    const evaluation *current = &context->current;
    return context->model->boundary != LEYDEN_BOUNDARY_PERIODIC && !current->has_new_boundary &&
           (current->has_jumped || current->moved.at_boundary);
}

void adopt_boundary(worker_context *context, boundary_place place)
{
    const boundary_place before = context->boundary.place;
    context->boundary.place = context->current.frame.around.boundary = place;
    if (place.first_side != before.first_side)
        context->electrodes.empty_capacitance = 0;
    if (place.first_side != before.first_side ||
        (place.first_side && place.bottom != before.bottom))
        context->electrodes.has_responses = false;
    if (place.first_side != before.first_side || place.bottom != before.bottom)
        forget_recordings(context);
}

static leyden_status find_boundary(worker_context *context, const double *positions,
                                   boundary_place *place)
{
    const leyden_model *model = context->model;
    const boundary_frame frame = {positions, context->current.frame.around.height,
                                  context->origin[2]};
    const int top = context->boundary.top_by_field;
    int escaped_atom = -1;
    const leyden_status status = context->current.has_jumped
                                     ? place_boundary(model, &frame, place, &escaped_atom)
                                     : follow_boundary(model, &frame, place, &escaped_atom);
    if (escaped_atom >= 0)
        return explain_escape(context, escaped_atom);
    if (status == LEYDEN_SUCCESS && place->first_side && top >= 0 && top != top_electrode(place))
        return FAIL(LEYDEN_ERROR_GEOMETRY,
                    "the System's field is that of a finite field with \"%s\" on top, and that "
                    "electrode is at the bottom: turn the field's sign, or to keep it as an "
                    "external field, set the boundary to periodic",
                    model->electrodes[top].name);
    return status;
}

/* Rank 0 decides, as unlike processors might round differently. */
leyden_status review_boundary(worker_context *context)
{
    const ranks *group = &context->device->group;
    boundary_state *boundary = &context->boundary;
    boundary_place place = boundary->place;
    memory_pool scratch = {.device = context->device};
    const double *positions = group->rank == 0 ? fetch_positions(context, &scratch) : NULL;
    const leyden_status status =
        positions ? find_boundary(context, positions, &place) : pool_status(&scratch);
    pool_release(&scratch);
    TRY(ranks_agree(group, status));
    TRY(ranks_broadcast(group, &place, sizeof place, 0));
    adopt_boundary(context, place);
    boundary->is_placed = context->current.has_new_boundary = true;
    if (place.is_wrapped && !boundary->has_told_of_wrapping)
        device_warn(context->device,
                    "the slab's positions are wrapped along z, so they are joined between z = %g "
                    "and %g nm; if they are as meant, set boundary_at_origin",
                    place.bottom, place.bottom + context->current.frame.around.height);
    boundary->has_told_of_wrapping |= place.is_wrapped;
    return LEYDEN_SUCCESS;
}

static leyden_status check_origin(worker_context *context, const double origin[3])
{
    TRY(enter_context(context));
    if (!origin || !isfinite(origin[0] + origin[1] + origin[2]))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the box's origin is NULL or not finite");
    return LEYDEN_SUCCESS;
}

leyden_status worker_set_origin(worker_context *context, const double origin[3])
{
    REQUIRE(context);
    const double bottom = origin ? origin[2] + 0.0 : 0;
    TRY(ranks_agree_on(&context->device->group, check_origin(context, origin),
                       extend_fingerprint(0, &bottom, sizeof bottom), "the origin that they set"));
    REQUIRE(origin);
    if (bottom != context->origin[2] && context->model->boundary == LEYDEN_BOUNDARY_FINITE_FIELD)
        context->boundary.is_placed = false;
    memcpy(context->origin, origin, sizeof context->origin);
    return LEYDEN_SUCCESS;
}
