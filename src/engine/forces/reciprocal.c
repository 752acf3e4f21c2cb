/* Reciprocal space, on the ranks that have it. */
#include "engine/context.h"

#include "engine/atoms/box.h"

static bool has_reciprocal_space(const worker_context *context)
{
    const worker_team *team = &context->sharing.team;
    return context->model->method == LEYDEN_METHOD_PME &&
           (team->shares_grid || team->rank == team->grid_rank);
}

/* The matrix is built from the influence function. */
static bool needs_grid(const worker_context *context)
{
    return has_reciprocal_space(context) ||
           (context->model->num_electrodes > 0 &&
            context->device->group.rank == context->device->options.solver_rank);
}

/* A point takes at least the room of three reals: its sum, its transform and its weight. */
double grid_bytes(const worker_context *context, const pme_grid *grid)
{
    const worker_team *team = &context->sharing.team;
    const double points = (double)grid->size[0] * grid->size[1] * grid->size[2];
    const int parts = team->shares_grid && context->backend->is_cpu ? team->size : 1;
    return needs_grid(context) || context->rehearsal.is_on
               ? points * 3 * (double)context->kernels->real_size / parts
               : 0;
}

/* Collective. Linux grants more memory than it has, and kills the process that uses it. The ranks
 * of a node draw on the same memory. */
static leyden_status check_grid_memory(const worker_context *context, const pme_grid *grid)
{
    if (!context->backend->is_cpu)
        return LEYDEN_SUCCESS;
    const ranks node = ranks_of_node(&context->device->group);
    const double free_bytes = (double)context->backend->free_memory(context->state);
    double needed = grid_bytes(context, grid);
    TRY(ranks_reduce(&node, &needed, 1, MPI_DOUBLE, MPI_SUM));
    if (needed > free_bytes)
        return FAIL(
            LEYDEN_ERROR_MEMORY,
            "a PME grid of %d x %d x %d points needs at least %.1f GB of memory on the node "
            "of rank %d, which has %.1f GB free: raise the tolerance or the cutoff",
            grid->size[0], grid->size[1], grid->size[2], needed / 1e9, context->device->group.rank,
            free_bytes / 1e9);
    return LEYDEN_SUCCESS;
}

leyden_status plan_grid(worker_context *context, pme_grid grid)
{
    forget_recordings(context);
    context->grid = (pme_grid){{0}, 0};
    context->pme_box = (double_box){0};
    context->electrodes.has_reference = false;
    const bool is_needed = needs_grid(context) || context->rehearsal.is_on;
    const leyden_status status = check_grid_memory(context, &grid);
    if (is_needed && status == LEYDEN_SUCCESS)
        context->kernels->plan_pme(context->state, &context->atoms, &grid);
    TRY(settle(context, status));
    context->grid = grid;
    return LEYDEN_SUCCESS;
}

void follow_box(worker_context *context)
{
    const double_box *box = &context->current.frame.box;
    if (needs_grid(context) && box_distance(box, &context->pme_box) > 0) {
        begin_stage(context, STAGE_PME_TRANSFORMS);
        context->kernels->set_pme_box(context->state, box, context->pme.splitting);
        context->pme_box = *box;
    }
}

leyden_status fit_grid_to_box(worker_context *context)
{
    const double_box *box = &context->current.frame.box;
    if (context->model->method != LEYDEN_METHOD_PME)
        return LEYDEN_SUCCESS;
    if (!pme_grid_suits(&context->pme, box, &context->grid)) {
        pme_grid grid;
        TRY(choose_pme_grid(context->model, &context->pme, box, &grid));
        TRY(plan_grid(context, grid));
    }
    follow_box(context);
    return LEYDEN_SUCCESS;
}

void spread_charges(worker_context *context, atom_set set, bool add)
{
    if (!has_reciprocal_space(context))
        return;
    begin_stage(context, STAGE_PME_SPREAD);
    context->kernels->spread_charges(context->state, &context->atoms, set, add,
                                     context->largest_charge);
}

static void convolve(worker_context *context, bool with_virial)
{
    begin_stage(context, STAGE_PME_TRANSFORMS);
    context->kernels->convolve(context->state, &context->atoms, with_virial);
}

void add_grid_potentials(worker_context *context, atom_set at)
{
    if (!has_reciprocal_space(context))
        return;
    begin_stage(context, STAGE_PME_GATHER);
    context->kernels->gather_potentials(context->state, &context->atoms, at);
}

void find_grid_potentials(worker_context *context, atom_set at)
{
    if (has_reciprocal_space(context))
        convolve(context, false);
    add_grid_potentials(context, at);
}

void find_grid_forces(worker_context *context)
{
    if (!has_reciprocal_space(context))
        return;
    convolve(context, context->current.request & LEYDEN_VIRIAL);
    begin_stage(context, STAGE_PME_GATHER);
    context->kernels->gather_forces(context->state, &context->atoms,
                                    context->current.request & LEYDEN_ENERGY);
}
