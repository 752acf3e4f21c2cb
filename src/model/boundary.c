/* What a model does along z. */
#include "model/boundary.h"

#include "model/arguments.h"
#include "status.h"

#include <math.h>

leyden_status leyden_model_set_boundary(leyden_model *model, leyden_boundary boundary)
{
    REQUIRE(model);
    if (boundary != LEYDEN_BOUNDARY_PERIODIC && boundary != LEYDEN_BOUNDARY_SLAB &&
        boundary != LEYDEN_BOUNDARY_FINITE_FIELD)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "%d is no leyden_boundary", (int)boundary);
    model->boundary = boundary;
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
