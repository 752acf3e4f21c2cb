/* What a model does along z. */
#include "model/boundary.h"

#include "model/arguments.h"
#include "model/boundary_place.h"
#include "status.h"

#include <math.h>

/* Forgives a field or a box that was written with five digits. */
#define FIELD_TOLERANCE 1e-4

leyden_status leyden_model_set_boundary(leyden_model *model, leyden_boundary boundary)
{
    REQUIRE(model);
    if (boundary != LEYDEN_BOUNDARY_PERIODIC && boundary != LEYDEN_BOUNDARY_SLAB &&
        boundary != LEYDEN_BOUNDARY_FINITE_FIELD)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%d is no leyden_boundary", (int)boundary);
    model->boundary = boundary;
    model->stated.boundary = true;
    if (model->boundary_source == BOUNDARY_FROM_FIELD)
        model->boundary_source = BOUNDARY_SET_ON_SYSTEM;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_boundary_at_origin(leyden_model *model, int enabled)
{
    REQUIRE(model);
    model->boundary_at_origin = enabled != 0;
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_slab_vacuum(leyden_model *model, double vacuum)
{
    REQUIRE(model);
    TRY(model_check_value("the slab's vacuum", vacuum, RANGE_NOT_NEGATIVE));
    model->slab_vacuum = vacuum;
    return LEYDEN_SUCCESS;
}

leyden_boundary leyden_model_boundary(const leyden_model *model)
{
    return model ? model->boundary : LEYDEN_BOUNDARY_PERIODIC;
}

const char *model_boundary_name(const leyden_model *model)
{
    return model->boundary == LEYDEN_BOUNDARY_SLAB ? "a slab" : "a finite field";
}

int leyden_model_boundary_is_ambiguous(const leyden_model *model)
{
    return model && model->boundary_source == BOUNDARY_FROM_FIELD && model->num_electrodes == 2 &&
           model->electrodes[0].potential == model->electrodes[1].potential &&
           model->external_field[2] == 0;
}

int model_top_by_field(const leyden_model *model)
{
    if (model->boundary_source == BOUNDARY_AS_SET || model->num_electrodes != 2 ||
        !model->has_box || model->external_field[2] == 0)
        return -1;
    const double drop = -model->external_field[2] * model->box[8];
    const double voltage = model->electrodes[1].potential - model->electrodes[0].potential;
    if (fabs(fabs(voltage / drop) - 1) > FIELD_TOLERANCE)
        return -1;
    return voltage / drop > 0;
}

void model_infer_boundary(leyden_model *model)
{
    if (model->boundary_source != BOUNDARY_FROM_FIELD)
        return;
    const int top = model_top_by_field(model);
    model->boundary = top < 0 ? LEYDEN_BOUNDARY_PERIODIC : LEYDEN_BOUNDARY_FINITE_FIELD;
    if (top < 0 || !model->positions)
        return;
    const boundary_frame frame = {model->positions, model->box[8], model->origin[2]};
    boundary_place place;
    if (place_boundary(model, &frame, &place, NULL) != LEYDEN_SUCCESS ||
        top_electrode(&place) != top)
        model->boundary = LEYDEN_BOUNDARY_PERIODIC;
}
