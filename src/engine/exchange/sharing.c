/* Who does what: the ranks with duties of their own, the first slices, and their correction by
 * measured times. The slices move when a list is built, at first every few evaluations and then
 * ever more rarely. A CPU times every evaluation. Timing slows a GPU down, so that times only the
 * last few. */
#include "engine/context.h"

#include <math.h>

enum { SAMPLES = 4, EAGER_ROUNDS = 6, LONGEST_PAUSE = 1024 };

/* Less gain than this is within the noise of a measurement. */
#define LEAST_GAIN 0.015
/* Of the way to the balanced bounds. A whole step overshoots where devices differ. */
#define FIRST_DAMPING 0.8
#define LATER_DAMPING 0.5

/* For the first slices, in units of the time of all tiles, from docs/performance.md. */
#define GRID_PASS_TIME 0.3
#define ELECTRODE_ROW_WEIGHT 2.5
#define MATRIX_ENTRIES_PER_ATOM 3600.0

/* On a GPU the transforms stay on one rank and the whole grid travels twice, which pays only on the
 * links inside a node, and from three ranks on. With electrodes it does not: the other ranks have
 * tiles enough to do during the first pass. */
static bool should_share_grid(const worker_context *context, int size)
{
    const leyden_options *options = &context->device->options;
    const ranks *group = &context->device->group;
    if (options->sharing & LEYDEN_SHARE_GRID)
        return true;
    if (!(options->sharing & LEYDEN_SHARE_AUTO) || options->has_reciprocal_rank)
        return false;
    return context->backend->is_cpu ||
           (size > 2 && group->node_size == group->size && context->atoms.num_electrode_atoms == 0);
}

bool can_share_solve(const worker_context *context, int size)
{
    return size > 1 && context->device->options.sharing & LEYDEN_SHARE_SOLVE &&
           !context->use_double;
}

bool is_solver(const worker_context *context)
{
    return context->sharing.team.rank == context->device->options.solver_rank;
}

static double start_of_electrodes(const worker_context *context)
{
    return (double)context->atoms.first_electrode_slot / context->atoms.num_slots;
}

void take_slice(worker_context *context)
{
    const double *own = context->sharing.bounds + context->sharing.team.rank;
    context->share = (work_share){own[0], own[1]};
    context->slice = slice_of_tiles(context->share, context->atoms.num_slots / BLOCK_SIZE,
                                    context->model->cutoff > 0);
    context->list_has_room = false;
}

static void guess_bounds(worker_context *context)
{
    const sharing_state *sharing = &context->sharing;
    const int size = sharing->team.size;
    const double electrodes = start_of_electrodes(context),
                 rows = context->atoms.num_electrode_atoms;
    for (int rank = 0; rank <= size; rank++)
        sharing->balanced[rank] = (double)rank / size;
    for (int rank = 0; rank < size; rank++) {
        const double begin = sharing->balanced[rank], end = sharing->balanced[rank + 1];
        const bool has_grid = context->model->method == LEYDEN_METHOD_PME &&
                              !sharing->team.shares_grid && rank == sharing->team.grid_rank;
        const bool has_solve =
            !sharing->shares_solve && rank == context->device->options.solver_rank;
        sharing->loads[rank] =
            (rank_load){.before_solve = has_grid * GRID_PASS_TIME +
                                        has_solve * rows * rows /
                                            (MATRIX_ENTRIES_PER_ATOM * context->atoms.num_atoms),
                        .after_solve = has_grid && rows > 0 ? GRID_PASS_TIME : 0,
                        .electrolyte_rows = fmin(end, electrodes) - fmin(begin, electrodes),
                        .electrode_rows = ELECTRODE_ROW_WEIGHT *
                                          (fmax(end, electrodes) - fmax(begin, electrodes))};
    }
    balance_slices(size, sharing->loads, sharing->balanced, electrodes, sharing->bounds);
}

static leyden_status check_role(const char *role, int rank, int size)
{
    if (rank >= size)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "the %s rank is %d, and the workers' ranks run from 0 to %d", role, rank,
                    size - 1);
    return LEYDEN_SUCCESS;
}

leyden_status form_team(worker_context *context, int rank, int size)
{
    const leyden_options *options = &context->device->options;
    sharing_state *sharing = &context->sharing;
    TRY(check_role("solver", options->solver_rank, size));
    TRY(check_role("reciprocal", options->reciprocal_rank, size));
    memory_pool pool = {.device = context->device};
    double *bounds =
        pool_allocate(&pool, LEYDEN_MEMORY_HOST, 2 * ((size_t)size + 1) * sizeof *bounds);
    rank_load *loads = pool_allocate(&pool, LEYDEN_MEMORY_HOST, (size_t)size * sizeof *loads);
    const leyden_status status = pool_status(&pool);
    pool_release(status == LEYDEN_SUCCESS ? &sharing->pool : &pool);
    TRY(status);
    const bool shares_grid =
        size > 1 && context->model->method == LEYDEN_METHOD_PME && should_share_grid(context, size);
    *sharing = (sharing_state){
        .team = {rank, size, shares_grid, options->reciprocal_rank, communicate, context},
        .shares_solve = can_share_solve(context, size),
        .pool = pool,
        .bounds = bounds,
        .balanced = bounds + size + 1,
        .loads = loads,
        .countdown = SAMPLES + 1};
    guess_bounds(context);
    take_slice(context);
    return LEYDEN_SUCCESS;
}

static bool balances(const worker_context *context)
{
    return context->device->options.balances && context->device->group.size > 1;
}

bool wants_sample(const worker_context *context)
{
    const int countdown = context->sharing.countdown;
    return balances(context) && context->evaluations > 0 &&
           (context->backend->is_cpu || (countdown > 0 && countdown <= SAMPLES));
}

/* A list takes about as long to build as its tiles take once. */
rank_load sampled_load(const worker_context *context, const trace *record)
{
    return load_of(record,
                   1 + (double)context->list_builds / (double)(context->evaluations + 2 * SAMPLES));
}

/* A CPU's speed varies with its neighbours, and the mean counts. Of a GPU's few samples the least
 * is the best, as whatever disturbs one makes it longer. */
void note_evaluation(worker_context *context, bool was_sampled)
{
    sharing_state *sharing = &context->sharing;
    if (was_sampled) {
        const rank_load sample = sampled_load(context, &context->timing.record);
        rank_load *own = &sharing->loads[sharing->team.rank];
        sharing->samples++;
        *own = context->backend->is_cpu || sharing->samples == 1
                   ? blend_loads(*own, sample, 1.0 / sharing->samples)
                   : lesser_load(*own, sample);
    }
    sharing->countdown -= sharing->countdown > 0;
}

bool move_bounds(worker_context *context)
{
    sharing_state *sharing = &context->sharing;
    const int size = sharing->team.size;
    if (!(balance_slices(size, sharing->loads, sharing->bounds, start_of_electrodes(context),
                         sharing->balanced) > LEAST_GAIN))
        return false;
    const double damping = sharing->rebalancings < 2 ? FIRST_DAMPING : LATER_DAMPING;
    for (int rank = 1; rank < size; rank++)
        sharing->bounds[rank] = fmax(
            sharing->bounds[rank] + damping * (sharing->balanced[rank] - sharing->bounds[rank]),
            sharing->bounds[rank - 1]);
    return true;
}

/* Rank 0 decides, as unlike processors might round the same sums differently. */
leyden_status rebalance(worker_context *context)
{
    sharing_state *sharing = &context->sharing;
    const ranks *group = &context->device->group;
    if (!balances(context) || sharing->countdown > 0)
        return LEYDEN_SUCCESS;
    sharing->samples = 0;
    const int pauses = ++sharing->rounds - EAGER_ROUNDS;
    sharing->countdown = SAMPLES + (pauses < 0 ? 1 : (int)fmin(ldexp(32, pauses), LONGEST_PAUSE));
    TRY(ranks_gather(group, sharing->loads, sizeof *sharing->loads));
    int stays = group->rank > 0 || !move_bounds(context);
    TRY(ranks_minimum(group, &stays));
    if (stays)
        return LEYDEN_SUCCESS;
    TRY(ranks_broadcast(group, sharing->bounds, (size_t)group->size * sizeof *sharing->bounds, 0));
    take_slice(context);
    widen_routes(context);
    sharing->rebalancings++;
    return LEYDEN_SUCCESS;
}
