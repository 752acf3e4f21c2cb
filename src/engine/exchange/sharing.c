/* The slices move at first every few evaluations, and then ever more rarely. A CPU times every
 * evaluation. Timing slows a GPU down, so a GPU times only the last few before a move. */
#include "engine/exchange/sharing.h"

#include "engine/exchange/duties.h"
#include "physics/grid_parts.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 4, EAGER_ROUNDS = 6, LONGEST_PAUSE = 1024 };

/* Less gain than this is within the noise of a measurement. */
#define LEAST_GAIN 0.015
/* Of the way to the balanced bounds. A whole step overshoots where devices differ. */
#define FIRST_DAMPING 0.8
#define LATER_DAMPING 0.5

/* For the first slices, in units of the time of all tiles, from docs/performance.md. */
#define GRID_PASS_TIME 0.3
#define ELECTRODE_ROW_WEIGHT 2.5
#define INVERSE_BYTES_PER_ATOM 7200.0

bool shares_inverse(const work_queue *queue)
{
    return queue->team.shares_solve && !queue->use_double;
}

tile_slice sharing_slice_of(const work_sharing *sharing, int rank)
{
    return slice_of_tiles((work_share){sharing->bounds[rank], sharing->bounds[rank + 1]},
                          &sharing->atoms->arrays, sharing->atoms->model->cutoff > 0);
}

void sharing_become(work_sharing *sharing, int rank)
{
    worker_team team = sharing->queue->team;
    team.rank = rank;
    queue_form_team(sharing->queue, team);
    const double *own = sharing->bounds + rank;
    sharing->share = (work_share){own[0], own[1]};
    sharing->slice = sharing_slice_of(sharing, rank);
}

static void guess_bounds(work_sharing *sharing)
{
    const int size = sharing->queue->team.size;
    const double rows = sharing->atoms->arrays.num_electrode_atoms;
    const double in_electrodes = rows / sharing->atoms->arrays.num_atoms;
    for (int rank = 0; rank <= size; rank++)
        sharing->balanced[rank] = (double)rank / size;
    for (int rank = 0; rank < size; rank++) {
        const index_range grid_ranks = sharing->queue->team.grid_ranks;
        const double grid_time =
            sharing->atoms->model->method == LEYDEN_METHOD_PME && is_within(grid_ranks, rank)
                ? GRID_PASS_TIME / length_of(grid_ranks)
                : 0;
        const bool has_solve =
            !shares_inverse(sharing->queue) && rank == sharing->queue->options->solver_rank;
        sharing->loads[rank] =
            (rank_load){.before_solve = grid_time + has_solve * usual_inverse_bytes(rows) /
                                                        (INVERSE_BYTES_PER_ATOM *
                                                         sharing->atoms->arrays.num_atoms),
                        .after_solve = rows > 0 ? grid_time : 0,
                        .electrolyte_rows = (1 - in_electrodes) / size,
                        .electrode_rows = ELECTRODE_ROW_WEIGHT * in_electrodes / size};
    }
    if (balance_slices(size, sharing->loads, sharing->balanced, sharing->bounds) < LEAST_GAIN)
        memcpy(sharing->bounds, sharing->balanced, ((size_t)size + 1) * sizeof *sharing->bounds);
}

static leyden_status check_role(const char *role, int rank, int size)
{
    if (rank >= size)
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "the %s rank is %d, and the workers' ranks run from 0 to %d", role, rank,
                    size - 1);
    return LEYDEN_SUCCESS;
}

leyden_status sharing_form_team(work_sharing *sharing, int rank, int size)
{
    const leyden_options *options = sharing->queue->options;
    TRY(check_role("solver", options->solver_rank, size));
    TRY(check_role("reciprocal", options->reciprocal_rank, size));
    memory_pool pool = {.device = sharing->queue->device};
    double *bounds =
        pool_allocate(&pool, LEYDEN_MEMORY_HOST, 2 * ((size_t)size + 1) * sizeof *bounds);
    rank_load *loads = pool_allocate(&pool, LEYDEN_MEMORY_HOST, (size_t)size * sizeof *loads);
    const leyden_status status = pool_status(&pool);
    pool_release(status == LEYDEN_SUCCESS ? &sharing->pool : &pool);
    TRY(status);
    const atom_arrays *atoms = &sharing->atoms->arrays;
    worker_team team = {.rank = rank, .size = size, .grid_ranks = {0, 1}};
    if (sharing->atoms->model->method == LEYDEN_METHOD_PME)
        team.grid_ranks =
            choose_grid_ranks(sharing->queue, size, atoms->num_atoms, grid_passes(atoms));
    team.shares_solve = choose_shared_solve(sharing->queue, size, atoms->num_electrode_atoms);
    queue_form_team(sharing->queue, team);
    *sharing = (work_sharing){.queue = sharing->queue,
                              .atoms = sharing->atoms,
                              .pool = pool,
                              .bounds = bounds,
                              .balanced = bounds + size + 1,
                              .loads = loads,
                              .countdown = SAMPLES + 1};
    guess_bounds(sharing);
    sharing_become(sharing, rank);
    return LEYDEN_SUCCESS;
}

void sharing_release(work_sharing *sharing)
{
    pool_release(&sharing->pool);
}

static bool balances(const work_sharing *sharing)
{
    return sharing->queue->options->balances && sharing->queue->group->size > 1;
}

bool sharing_wants_sample(const work_sharing *sharing)
{
    const int countdown = sharing->countdown;
    return balances(sharing) && sharing->atoms->past.evaluations > 0 &&
           (!sharing->queue->traits.is_asynchronous || (countdown > 0 && countdown <= SAMPLES));
}

/* Leaves out what is rare or the same on all ranks, and all waiting. A list takes about as long to
 * build as its tiles take once. */
rank_load sharing_load_of(const work_sharing *sharing, const trace *record)
{
    const schedule *past = &sharing->atoms->past;
    const double list_surcharge =
        1 + (double)past->list_builds / (double)(past->evaluations + 2 * SAMPLES);
    rank_load load = {0};
    for (int index = 0; index < record->count; index++) {
        const trace_step *step = &record->steps[index];
        const double seconds = record->seconds[index];
        if (step->kind != WORK_STEP || step->stage == STAGE_SORT || step->stage == STAGE_MATRIX ||
            step->stage == STAGE_NEIGHBOUR_LIST)
            continue;
        if (step->stage == STAGE_TILES)
            *(step->is_of_electrodes ? &load.electrode_rows : &load.electrolyte_rows) +=
                list_surcharge * seconds;
        else if (step->stage == STAGE_ELECTRODE_POTENTIALS)
            load.electrode_rows += seconds;
        else if (step->stage == STAGE_EXCEPTIONS)
            load.electrolyte_rows += seconds;
        else
            *(step->is_after_solve ? &load.after_solve : &load.before_solve) += seconds;
    }
    return load;
}

/* A CPU's speed varies with its neighbours, and the mean counts. Of a GPU's few samples the least
 * is the best, as whatever disturbs one makes it longer. */
void sharing_note_evaluation(work_sharing *sharing, const trace *sample)
{
    if (sample) {
        const rank_load load = sharing_load_of(sharing, sample);
        rank_load *own = &sharing->loads[sharing->queue->team.rank];
        sharing->samples++;
        *own = !sharing->queue->traits.is_asynchronous || sharing->samples == 1
                   ? blend_loads(*own, load, 1.0 / sharing->samples)
                   : lesser_load(*own, load);
    }
    sharing->countdown -= sharing->countdown > 0;
}

bool sharing_move_bounds(work_sharing *sharing)
{
    const int size = sharing->queue->team.size;
    if (!(balance_slices(size, sharing->loads, sharing->bounds, sharing->balanced) > LEAST_GAIN))
        return false;
    const double damping = sharing->rebalancings < 2 ? FIRST_DAMPING : LATER_DAMPING;
    for (int rank = 1; rank < size; rank++)
        sharing->bounds[rank] = fmax(
            sharing->bounds[rank] + damping * (sharing->balanced[rank] - sharing->bounds[rank]),
            sharing->bounds[rank - 1]);
    return true;
}

/* Rank 0 decides, as unlike processors might round the same sums differently. */
leyden_status sharing_rebalance(work_sharing *sharing, bool *has_moved)
{
    const ranks *group = sharing->queue->group;
    if (!balances(sharing) || sharing->countdown > 0)
        return LEYDEN_SUCCESS;
    sharing->samples = 0;
    const int pauses = ++sharing->rounds - EAGER_ROUNDS;
    sharing->countdown = SAMPLES + (pauses < 0 ? 1 : (int)fmin(ldexp(32, pauses), LONGEST_PAUSE));
    TRY(ranks_gather(group, sharing->loads, sizeof *sharing->loads));
    int stays = group->rank > 0 || !sharing_move_bounds(sharing);
    TRY(ranks_minimum(group, &stays));
    if (stays)
        return LEYDEN_SUCCESS;
    TRY(ranks_broadcast(group, sharing->bounds, (size_t)group->size * sizeof *sharing->bounds, 0));
    sharing_become(sharing, group->rank);
    *has_moved = true;
    sharing->rebalancings++;
    return LEYDEN_SUCCESS;
}
