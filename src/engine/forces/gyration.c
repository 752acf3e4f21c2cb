/* Radii of gyration: each rank sums its runs of members, and an all-reduce shares the sums. */
#include "engine/context.h"

#include "engine/queue/restriction.h"

#include <string.h>

leyden_status set_up_gyration(worker_context *context, memory_pool *scratch)
{
    const leyden_model *model = context->model;
    size_t num_members = 0, num_runs = 0;
    for (int g = 0; g < model->num_groups; g++) {
        num_members += (size_t)model->groups[g].count;
        num_runs += ((size_t)model->groups[g].count + RUN_SIZE - 1) / RUN_SIZE;
    }
    if (num_members == 0)
        return LEYDEN_SUCCESS;
    if (num_members > MAX_ATOMS)
        return FAIL(LEYDEN_ERROR_MODEL, "the gyration groups have %zu members, and the limit is %d",
                    num_members, MAX_ATOMS);
    const size_t group_bytes = (size_t)model->num_groups * sizeof(gyration_group);
    gyration_group *groups = pool_allocate(scratch, LEYDEN_MEMORY_HOST, group_bytes);
    gyration_run *runs = pool_allocate(scratch, LEYDEN_MEMORY_HOST, num_runs * sizeof *runs);
    int *ids = pool_allocate(scratch, LEYDEN_MEMORY_HOST, num_members * sizeof *ids);
    TRY(pool_status(scratch));
    for (int g = 0, run = 0, member = 0; g < model->num_groups; g++) {
        const model_group *group = &model->groups[g];
        groups[g] =
            (gyration_group){.first_run = run, .count = group->count, .strength = group->strength};
        for (int rest = group->count; rest > 0; rest -= RUN_SIZE, groups[g].num_runs++)
            runs[run++] =
                (gyration_run){g, member + group->count - rest, rest < RUN_SIZE ? rest : RUN_SIZE};
        memcpy(ids + member, group->atoms, (size_t)group->count * sizeof *ids);
        member += group->count;
    }

    memory_pool *pool = &context->pool;
    gyration_arrays *arrays = &context->groups;
    const size_t vector = 3 * sizeof(double);
    arrays->num_groups = model->num_groups;
    arrays->num_runs = (int)num_runs;
    arrays->groups = pool_upload(pool, groups, group_bytes);
    context->current.groups = pool_allocate(pool, LEYDEN_MEMORY_PINNED, group_bytes);
    arrays->runs = pool_upload(pool, runs, num_runs * sizeof *runs);
    arrays->member_ids = pool_upload(pool, ids, num_members * sizeof *ids);
    arrays->member_positions = pool_allocate(pool, LEYDEN_MEMORY_DEVICE, num_members * vector);
    arrays->partial_sums = pool_allocate(pool, LEYDEN_MEMORY_DEVICE, num_runs * vector);
    arrays->radii =
        pool_allocate(pool, LEYDEN_MEMORY_DEVICE, (size_t)model->num_groups * sizeof(double));
    return restriction_to_atoms(context->device, model->num_atoms, (int)num_members, ids,
                                &context->group_restriction);
}

static void find_moment(worker_context *context, gyration_moment moment, index_range runs)
{
    const gyration_arrays *groups = &context->groups;
    context->backend->sum_gyration(context->state, groups, moment, runs);
    sum_at_all(context, groups->partial_sums, (int64_t)3 * groups->num_runs);
    context->backend->finish_gyration(context->state, groups, moment);
}

void add_gyration_forces(worker_context *context)
{
    gyration_arrays *groups = &context->groups;
    if (groups->num_groups == 0)
        return;
    const index_range runs = slice_of_items(context->share, groups->num_runs, 1);
    use_lane(context, MAIN_LANE);
    begin_stage(context, STAGE_GYRATION);
    queue_restriction(context->group_restriction, context->atoms.positions,
                      groups->member_positions);
    find_moment(context, GYRATION_CENTRE, runs);
    find_moment(context, GYRATION_SPREAD, runs);
    if (groups->function.count > 0)
        context->backend->gyration_function(context->state, groups,
                                            context->expressions.gyration_uniforms);
    groups->with_virial = context->current.request & LEYDEN_VIRIAL;
    if (runs.begin < runs.end)
        context->backend->gyration_forces(context->state, &context->atoms, groups, runs);
}
