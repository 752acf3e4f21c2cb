/* Sets up and queues the sums over gyration groups. */
#include "engine/forces/gyration.h"

#include "engine/queue/restriction.h"

#include <string.h>

leyden_status gyration_set_up(gyration_terms *terms, program function, memory_pool *scratch)
{
    const leyden_model *model = terms->atoms->model;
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

    memory_pool *pool = &terms->queue->pool;
    gyration_arrays *arrays = &terms->arrays;
    const size_t vector = 3 * sizeof(double);
    arrays->num_groups = model->num_groups;
    arrays->num_runs = (int)num_runs;
    arrays->groups = pool_upload(pool, groups, group_bytes);
    terms->groups = pool_allocate(pool, LEYDEN_MEMORY_PINNED, group_bytes);
    arrays->runs = pool_upload(pool, runs, num_runs * sizeof *runs);
    arrays->member_ids = pool_upload(pool, ids, num_members * sizeof *ids);
    arrays->member_positions = pool_allocate(pool, LEYDEN_MEMORY_DEVICE, num_members * vector);
    arrays->partial_sums = pool_allocate(pool, LEYDEN_MEMORY_DEVICE, num_runs * vector);
    arrays->radii =
        pool_allocate(pool, LEYDEN_MEMORY_DEVICE, (size_t)model->num_groups * sizeof(double));
    arrays->function = function;
    arrays->function_results =
        pool_allocate(pool, LEYDEN_MEMORY_DEVICE, ((size_t)model->num_groups + 1) * sizeof(double));
    return restriction_to_atoms(terms->queue->device, model->num_atoms, (int)num_members, ids,
                                &terms->restriction);
}

void gyration_release(gyration_terms *terms)
{
    leyden_restriction_destroy(terms->restriction);
}

static int members_before_run(const leyden_model *model, int run)
{
    int members = 0;
    for (const model_group *group = model->groups; run > 0; group++) {
        const int runs = (group->count + RUN_SIZE - 1) / RUN_SIZE;
        members += run < runs ? run * RUN_SIZE : group->count;
        run -= runs;
    }
    return members;
}

void gyration_declare_needs(const gyration_terms *terms, const worker_halo *halo)
{
    const index_range runs = slice_of_items(terms->sharing->share, terms->arrays.num_runs, 1);
    if (runs.begin == runs.end)
        return;
    const int first = members_before_run(terms->atoms->model, runs.begin);
    halo_add_atoms(halo, terms->arrays.member_ids + first,
                   members_before_run(terms->atoms->model, runs.end) - first, 1);
}

static void find_moment(gyration_terms *terms, gyration_moment moment, index_range runs)
{
    const gyration_arrays *groups = &terms->arrays;
    ENQUEUE(terms->queue, forces.sum_gyration, groups, moment, runs);
    sum_at_all(terms->queue, groups->partial_sums, (int64_t)3 * groups->num_runs);
    ENQUEUE(terms->queue, forces.finish_gyration, groups, moment);
}

void gyration_add_forces(gyration_terms *terms, const double *uniforms, bool with_virial)
{
    gyration_arrays *groups = &terms->arrays;
    if (groups->num_groups == 0)
        return;
    const index_range runs = slice_of_items(terms->sharing->share, groups->num_runs, 1);
    use_stream(terms->queue, MAIN_STREAM);
    begin_stage(terms->queue, STAGE_GYRATION);
    queue_restriction(terms->restriction, terms->atoms->arrays.positions, groups->member_positions);
    find_moment(terms, GYRATION_CENTRE, runs);
    find_moment(terms, GYRATION_SPREAD, runs);
    if (groups->function.count > 0)
        ENQUEUE(terms->queue, forces.gyration_function, groups, uniforms);
    groups->with_virial = with_virial;
    if (runs.begin < runs.end)
        ENQUEUE(terms->queue, forces.gyration_forces, &terms->atoms->arrays, groups, runs);
}

leyden_status gyration_fetch(gyration_terms *terms)
{
    const gyration_arrays *groups = &terms->arrays;
    if (!terms->has_groups && groups->num_groups > 0)
        TRY(device_download(terms->queue->device, terms->groups, groups->groups,
                            (size_t)groups->num_groups * sizeof(gyration_group)));
    terms->has_groups = true;
    return LEYDEN_SUCCESS;
}

leyden_status gyration_energy(gyration_terms *terms, double *energy)
{
    TRY(gyration_fetch(terms));
    if (terms->arrays.function.count > 0)
        TRY(device_download(terms->queue->device, energy, terms->arrays.function_results,
                            sizeof *energy));
    const gyration_group *groups = terms->groups;
    for (int g = 0; g < terms->arrays.num_groups; g++)
        *energy += groups[g].strength * groups[g].radius;
    return LEYDEN_SUCCESS;
}
