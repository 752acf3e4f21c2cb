/* What makes a box valid, and the starting box and positions that a model stores. */
#include "model/boundary.h"
#include "status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Boxes in the cube around a cutoff sphere. Each pair of atoms is computed in about half of them.
 */
#define MOST_IMAGES 1e5

static leyden_status check_box_shape(const double box[9])
{
    for (int vector = 0; vector < 3; vector++) {
        for (int axis = 0; axis < 3; axis++) {
            const double value = box[3 * vector + axis];
            const char *rule = NULL;
            if (!isfinite(value))
                rule = "finite";
            else if (axis == vector && value <= 0)
                rule = "positive";
            else if (axis > vector && value != 0)
                rule = "0: a lies along x, and b in the xy plane";
            if (rule)
                return FAIL(LEYDEN_ERROR_GEOMETRY,
                            "the %c component of box vector %c is %g nm, and must be %s",
                            "xyz"[axis], "abc"[vector], value, rule);
        }
    }
    return LEYDEN_SUCCESS;
}

leyden_status model_check_box(const leyden_model *model, const double box[9])
{
    TRY(check_box_shape(box));
    if (!model->periodic)
        return LEYDEN_SUCCESS;

    if (model->boundary == LEYDEN_BOUNDARY_SLAB && (box[6] != 0 || box[7] != 0))
        return FAIL(LEYDEN_ERROR_GEOMETRY,
                    "a slab needs box vector c along z, and it is (%g, %g, %g) nm", box[6], box[7],
                    box[8]);

    const double widths[3] = {box[0], box[4],
                              model->boundary == LEYDEN_BOUNDARY_SLAB ? HUGE_VAL : box[8]};
    double images = 1;
    for (int axis = 0; axis < 3; axis++)
        images *= fmax(1, 2 * model->cutoff / widths[axis]);
    if (images > MOST_IMAGES)
        return FAIL(LEYDEN_ERROR_GEOMETRY,
                    "the cutoff, %.9g nm, spans %.3g images of the box of %.9g x %.9g x %.9g nm, "
                    "and the limit is %g: "
                    "check the units of both, or whether the box has collapsed",
                    model->cutoff, images, box[0], box[4], box[8], MOST_IMAGES);
    return LEYDEN_SUCCESS;
}

void model_nearest_image(const leyden_model *model, int from, int to, double separation[3],
                         double shifts[3])
{
    for (int axis = 0; axis < 3; axis++) {
        separation[axis] =
            model->positions[3 * (size_t)to + axis] - model->positions[3 * (size_t)from + axis];
        shifts[axis] = 0;
    }
    if (!model->periodic || !model->has_box)
        return;
    for (size_t vector = model->boundary == LEYDEN_BOUNDARY_SLAB ? 2 : 3; vector-- > 0;) {
        const double *edge = &model->box[3 * vector];
        shifts[vector] = -round(separation[vector] / edge[vector]);
        for (int axis = 0; axis < 3; axis++)
            separation[axis] += shifts[vector] * edge[axis];
    }
}

static leyden_status store_positions(leyden_model *model, const double *positions)
{
    const size_t count = 3 * (size_t)model->num_atoms;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(positions[i]))
            return FAIL(LEYDEN_ERROR_GEOMETRY, "the position of atom %zu is not finite: %c is %g",
                        i / 3, "xyz"[i % 3], positions[i]);
    if (!model->positions)
        model->positions = calloc(model->num_atoms, 3 * sizeof *positions);
    if (!model->positions)
        return FAIL(LEYDEN_ERROR_MEMORY, "no memory for %d positions", model->num_atoms);
    memmove(model->positions, positions, count * sizeof *positions);
    return LEYDEN_SUCCESS;
}

/* The box is not held to the cutoff here, because replication may yet widen it. */
leyden_status leyden_model_set_configuration(leyden_model *model, const double box[9],
                                             const double *positions)
{
    REQUIRE(model);
    if (box)
        TRY(check_box_shape(box));
    if (positions)
        TRY(store_positions(model, positions));
    if (box) {
        memmove(model->box, box, sizeof model->box);
        model->has_box = true;
    }
    model_infer_boundary(model);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_set_origin(leyden_model *model, const double origin[3])
{
    REQUIRE(model);
    REQUIRE(origin);
    for (int axis = 0; axis < 3; axis++)
        if (!isfinite(origin[axis]))
            return FAIL(LEYDEN_ERROR_GEOMETRY, "the box's origin is not finite: %c is %g",
                        "xyz"[axis], origin[axis]);
    memmove(model->origin, origin, sizeof model->origin);
    return LEYDEN_SUCCESS;
}

const double *leyden_model_origin(const leyden_model *model)
{
    return model ? model->origin : NULL;
}

const double *leyden_model_box(const leyden_model *model)
{
    return model && model->has_box ? model->box : NULL;
}

const double *leyden_model_positions(const leyden_model *model)
{
    return model ? model->positions : NULL;
}
