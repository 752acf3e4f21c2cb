/* Plans and queues the operations of PME. */
#include "engine/forces/reciprocal.h"

#include "engine/atoms/box.h"
#include "engine/exchange/duties.h"
#include "physics/grid_parts.h"
#include "physics/periodic.h"

static bool has_reciprocal_space(const reciprocal_space *space)
{
    const worker_team *team = &space->queue->team;
    return space->atoms->model->method == LEYDEN_METHOD_PME &&
           is_within(team->grid_ranks, team->rank);
}

/* The matrix is built from the influence function. */
static bool uses_grid(const reciprocal_space *space)
{
    return has_reciprocal_space(space) ||
           (space->atoms->model->num_electrodes > 0 &&
            space->queue->group->rank == space->queue->options->solver_rank);
}

/* A lone rank may come to rehearse any role. */
static bool holds_grid(const reciprocal_space *space)
{
    return uses_grid(space) || space->queue->group->size == 1;
}

/* A point takes at least the room of three reals: its sum, its transform and its weight. With
 * electrodes a GPU has about seven: two for the integers, the charges, the potentials, two spectra
 * and the weight. */
enum { LEAST_REALS_A_POINT = 3, USUAL_REALS_A_POINT = 7 };

/* Memory that is overcommitted is taken only for the rank's own part. */
static double grid_bytes(const reciprocal_space *space, const pme_grid *grid, int reals)
{
    const worker_team *team = &space->queue->team;
    const double points = (double)grid->size[0] * grid->size[1] * grid->size[2];
    const int parts = space->queue->traits.overcommits_memory ? length_of(team->grid_ranks) : 1;
    return holds_grid(space) ? points * reals * (double)space->queue->kernels->real_size / parts
                             : 0;
}

double reciprocal_memory(const reciprocal_space *space)
{
    const leyden_model *model = space->atoms->model;
    pme_grid grid = space->grid;
    if (grid.order == 0 && model->has_box) {
        const double_box box = make_box(model->box);
        (void)choose_pme_grid(model, &space->choice, &box, &grid);
    }
    return grid_bytes(space, &grid, USUAL_REALS_A_POINT);
}

/* Collective. Linux grants more memory than it has, and kills the process that uses it. The ranks
 * of a node draw on the same memory. */
static leyden_status check_grid_memory(const reciprocal_space *space, const pme_grid *grid)
{
    if (!space->queue->traits.overcommits_memory)
        return LEYDEN_SUCCESS;
    const ranks node = ranks_of_node(space->queue->group);
    const double free_bytes = (double)queue_free_memory(space->queue);
    double needed = grid_bytes(space, grid, LEAST_REALS_A_POINT);
    TRY(ranks_reduce(&node, &needed, 1, MPI_DOUBLE, MPI_SUM));
    if (needed > free_bytes)
        return FAIL(
            LEYDEN_ERROR_MEMORY,
            "a PME grid of %d x %d x %d points needs at least %.1f GB of memory on the node "
            "of rank %d, which has %.1f GB free: raise the tolerance or the cutoff",
            points_along(grid, 0), points_along(grid, 1), points_along(grid, 2), needed / 1e9,
            space->queue->group->rank, free_bytes / 1e9);
    return LEYDEN_SUCCESS;
}

bool reciprocal_needs_grid(const reciprocal_space *space)
{
    return space->atoms->model->method == LEYDEN_METHOD_PME &&
           !pme_grid_suits(&space->choice, &space->atoms->frame.box, &space->grid);
}

static leyden_status divide_grid(reciprocal_space *space, const pme_grid *grid)
{
    work_queue *queue = space->queue;
    const column_path path = path_of_cell(&space->cell, space->atoms->arrays.num_atoms);
    queue->team.grid_layers = choose_grid_layers(queue, &path);
    TRY(reserve_spectrum(queue, grid, &space->spectrum));
    return reserve_pencils(queue, grid, &space->lines);
}

leyden_status reciprocal_plan(reciprocal_space *space, pme_grid grid)
{
    grid = arrange_grid(&grid, &space->choice, &space->cell, space->atoms->arrays.num_atoms);
    leyden_status status = check_grid_memory(space, &grid);
    if (status == LEYDEN_SUCCESS)
        status = divide_grid(space, &grid);
    if (holds_grid(space) && status == LEYDEN_SUCCESS)
        ENQUEUE(space->queue, forces.plan_pme, &space->atoms->arrays, &grid);
    TRY(queue_settle(space->queue, status));
    space->grid = grid;
    return LEYDEN_SUCCESS;
}

leyden_status reciprocal_follow_team(reciprocal_space *space)
{
    return space->grid.order > 0 ? divide_grid(space, &space->grid) : LEYDEN_SUCCESS;
}

void reciprocal_follow_box(reciprocal_space *space)
{
    const double_box *box = &space->atoms->frame.box;
    if (space->grid.order > 0 && uses_grid(space) &&
        (!space->has_influence || box_distance(box, &space->box) > 0)) {
        begin_stage(space->queue, STAGE_PME_TRANSFORMS);
        ENQUEUE(space->queue, forces.set_pme_box, box, space->choice.splitting);
        space->box = *box;
        space->has_influence = true;
    }
}

static patch_reach reach_of_patch(const pme_grid *grid, grid_patch patch)
{
    patch_reach reach = {{0, 0}, {0, 0}};
    for (int axis = 0; axis < 2 && lines_in(patch) > 0; axis++) {
        const index_range range = axis == 0 ? patch.planes : patch.rows;
        const double size = grid->size[axis];
        const int lead = axis == 0 ? 0 : ROW_LEAD;
        reach.low[axis] = (range.begin + lead - grid->order + 1) / size;
        reach.high[axis] = (range.end + lead) / size;
    }
    return reach;
}

grid_reach reciprocal_reach(const reciprocal_space *space)
{
    const worker_team *team = &space->queue->team;
    const pme_grid *grid = &space->grid;
    grid_reach reach = {.pencil = reach_of_patch(grid, pencil_of_rank(team, grid, team->rank)),
                        .planes = reach_of_patch(grid, whole_planes(team, grid, team->rank))};
    for (int axis = 0; axis < 2; axis++)
        store_vector(reach.gradients[axis], 0,
                     reciprocal_vector(&space->atoms->frame.box, grid->vectors.at[axis]));
    return reach;
}

/* A rank without a part of the grid goes through the exchanges with empty messages. */
void reciprocal_spread(const reciprocal_space *space, atom_set set, bool add)
{
    if (!has_reciprocal_space(space) && !shares_grid(&space->queue->team))
        return;
    begin_stage(space->queue, STAGE_PME_SPREAD);
    if (has_reciprocal_space(space))
        ENQUEUE(space->queue, forces.spread_charges, &space->atoms->arrays, set, add,
                space->atoms->largest_charge);
    if (set != ELECTROLYTE_ATOMS)
        return;
    /* In a graph, tiles that wait for nothing go ahead of the transforms, whatever the priorities.
     * No work would then be left to hide the grid's messages. */
    if (shares_grid(&space->queue->team) && space->queue->traits.is_asynchronous)
        order_streams(space->queue, RECIPROCAL_STREAM, TILE_STREAM);
    exchange_pencils(space->queue, &space->grid, &space->lines, FROM_PENCILS);
}

static void convolve(const reciprocal_space *space, spectrum_way way_back, bool with_virial)
{
    work_queue *queue = space->queue;
    const worker_team *team = &queue->team;
    const pme_grid *grid = &space->grid;
    const bool has_part = has_reciprocal_space(space);
    if (!has_part && !shares_grid(team))
        return;
    const spectrum_parts out = parts_of_spectrum(team, grid, &space->spectrum, TO_SHEETS);
    const spectrum_parts back = parts_of_spectrum(team, grid, &space->spectrum, way_back);
    begin_stage(queue, STAGE_PME_TRANSFORMS);
    forget_sheets(queue, grid, &space->spectrum);
    if (has_part)
        ENQUEUE(queue, forces.start_planes, &out);
    transpose_spectrum(queue, grid, &space->spectrum, TO_SHEETS);
    if (has_part)
        ENQUEUE(queue, forces.filter_sheets, &space->atoms->arrays, &back, with_virial);
    transpose_spectrum(queue, grid, &space->spectrum, way_back);
    if (has_part)
        ENQUEUE(queue, forces.finish_planes, &back);
    if (way_back == BACK_FOR_FORCES)
        exchange_pencils(queue, grid, &space->lines, TO_PENCILS);
}

void reciprocal_find_potentials(const reciprocal_space *space)
{
    convolve(space, BACK_FOR_POTENTIALS, false);
    if (!has_reciprocal_space(space))
        return;
    begin_stage(space->queue, STAGE_PME_GATHER);
    ENQUEUE(space->queue, forces.gather_potentials, &space->atoms->arrays, ELECTRODE_ATOMS);
}

void reciprocal_find_forces(const reciprocal_space *space, const tile_pass *pass)
{
    convolve(space, BACK_FOR_FORCES, pass->with_virial);
    if (!has_reciprocal_space(space))
        return;
    begin_stage(space->queue, STAGE_PME_GATHER);
    ENQUEUE(space->queue, forces.gather_forces, &space->atoms->arrays, pass->with_energy);
}

void reciprocal_add_potentials(const reciprocal_space *space, int64_t *potentials)
{
    if (!has_reciprocal_space(space))
        return;
    atom_arrays atoms = space->atoms->arrays;
    atoms.potentials = potentials;
    atoms.needed = NULL;
    begin_stage(space->queue, STAGE_PME_GATHER);
    ENQUEUE(space->queue, forces.gather_potentials, &atoms, ELECTROLYTE_ATOMS);
    ENQUEUE(space->queue, forces.gather_potentials, &atoms, ELECTRODE_ATOMS);
}

static void convolve_for_virial(const reciprocal_space *space, int component)
{
    const bool has_part = has_reciprocal_space(space);
    if (space->atoms->model->num_electrodes > 0)
        reciprocal_spread(space, ELECTRODE_ATOMS, true);
    if (has_part) {
        begin_stage(space->queue, STAGE_PME_TRANSFORMS);
        ENQUEUE(space->queue, forces.weigh_influence, component);
    }
    convolve(space, BACK_FOR_POTENTIALS, false);
    if (has_part)
        ENQUEUE(space->queue, forces.set_pme_box, &space->box, space->choice.splitting);
}

void reciprocal_add_share(const reciprocal_space *space, int share, int64_t *potentials)
{
    if (share != SHARE_OF_ENERGY)
        convolve_for_virial(space, share - SHARE_OF_VIRIAL);
    reciprocal_add_potentials(space, potentials);
}

double reciprocal_transform_bytes(const reciprocal_space *space)
{
    const worker_team *team = &space->queue->team;
    if (!is_within(team->grid_ranks, team->rank))
        return 0;
    const int *size = space->grid.size;
    const double lines = (double)size[0] * size[1];
    const double points = lines * size[2], waves = lines * space->grid.waves;
    const double reals = 2 * (points + 2 * waves) + waves;
    return reals * (double)space->queue->kernels->real_size / length_of(team->grid_ranks);
}
