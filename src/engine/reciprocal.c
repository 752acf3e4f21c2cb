/* Reciprocal space, on the rank that has it. */
#include "engine/context.h"

#include "engine/box.h"

/* Floats resolve no more than this. */
#define LEAST_MIXED_TOLERANCE 1e-7

static bool has_reciprocal_space(const leyden_context *context)
{
    return context->model->method == LEYDEN_METHOD_PME &&
           context->device->group.rank == RECIPROCAL_RANK;
}

void set_up_reciprocal(leyden_context *context)
{
    const leyden_model *model = context->model;
    if (model->method != LEYDEN_METHOD_PME)
        return;
    double tolerance = model->tolerance;
    if (!context->use_double && tolerance < LEAST_MIXED_TOLERANCE) {
        device_warn(context->device, "a tolerance of %g needs double precision: using %g",
                    tolerance, LEAST_MIXED_TOLERANCE);
        tolerance = LEAST_MIXED_TOLERANCE;
    }
    context->pme = choose_pme(model, tolerance);
}

leyden_status fit_grid_to_box(leyden_context *context)
{
    const double_box *box = &context->current.frame.box;
    if (context->model->method != LEYDEN_METHOD_PME)
        return LEYDEN_SUCCESS;
    if (!pme_grid_suits(&context->pme, box, &context->grid)) {
        pme_grid grid;
        TRY(choose_pme_grid(context->model, &context->pme, box, &grid));
        forget_recordings(context);
        context->grid = (pme_grid){{0}, 0};
        context->pme_box = (double_box){0};
        context->electrodes.has_matrix = false;
        if (has_reciprocal_space(context))
            context->kernels->plan_pme(context->state, &context->atoms, &grid);
        TRY(settle(context, LEYDEN_SUCCESS));
        context->grid = grid;
    }
    if (has_reciprocal_space(context) && box_distance(box, &context->pme_box) > 0) {
        begin_stage(context, STAGE_PME_TRANSFORMS);
        context->kernels->set_pme_box(context->state, box, context->pme.splitting);
        context->pme_box = *box;
    }
    return LEYDEN_SUCCESS;
}

void solve_reciprocal(leyden_context *context, atom_set set)
{
    if (!has_reciprocal_space(context))
        return;
    const precision_table *kernels = context->kernels;
    const atom_arrays *atoms = &context->atoms;
    use_lane(context, RECIPROCAL_LANE);
    begin_stage(context, STAGE_PME_SPREAD);
    kernels->spread_charges(context->state, atoms, set, context->largest_charge);
    begin_stage(context, STAGE_PME_TRANSFORMS);
    kernels->convolve(context->state);
    begin_stage(context, STAGE_PME_GATHER);
    if (set == ELECTROLYTE_ATOMS && atoms->num_electrode_atoms > 0)
        kernels->gather_potentials(context->state, atoms);
    else
        kernels->gather_forces(context->state, atoms, context->current.request & LEYDEN_ENERGY);
}
